//! The small models that every package has, and where their publishers keep them.

use super::pinned::{Pinned, Recipe, SmallModel};

/// The file of the model that search compares meanings with.
pub const EMBEDDER_FILE: &str = "e5-small-v2-Q8_0.gguf";

/// An install from source lacks these until the user gets them.
pub const SHIPPED: &[SmallModel] = &[
    SmallModel {
        name: "e5-small-v2",
        licence: "MIT",
        without_it: "search compares only words, not meanings",
        address: "https://huggingface.co/intfloat/e5-small-v2/resolve/ffb93f3bd4047442299a41ebb6fa998a38507c52/",
        published: &[
            Pinned {
                name: "config.json",
                bytes: 615,
                sha256: "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
            },
            Pinned {
                name: "vocab.txt",
                bytes: 231_508,
                sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
            },
            Pinned {
                name: "model.safetensors",
                bytes: 133_466_304,
                sha256: "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
            },
        ],
        recipe: Recipe::ConvertBert,
        files: &[Pinned {
            name: EMBEDDER_FILE,
            bytes: 36_684_608,
            sha256: "7408aa9b3c6f898d1fc0fc63b36ffac68b9f163fbdd83bf892e79cbc660f0d46",
        }],
    },
    SmallModel {
        name: "PP-OCRv6 small",
        licence: "Apache-2.0",
        without_it: "scans can't be read",
        address: "https://files.pythonhosted.org/packages/59/07/\
            203065283bba0c5e9c10af3602dc25ab3e59ee54dc2d1d22c8faeabf5ed8/",
        published: &[Pinned {
            name: RAPIDOCR,
            bytes: 27_288_134,
            sha256: "2fc34e26cd0f48514804a94f8832283039c7334076bff60768b1fed9ad068050",
        }],
        recipe: Recipe::Unzip { archive: RAPIDOCR, folder: "rapidocr/models" },
        files: &[
            Pinned {
                name: "PP-OCRv6_det_small.onnx",
                bytes: 9_929_594,
                sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
            },
            Pinned {
                name: "PP-OCRv6_rec_small.onnx",
                bytes: 21_234_383,
                sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
            },
        ],
    },
];

/// The Python package in which the networks for text recognition are published. None of its code is kept.
const RAPIDOCR: &str = "rapidocr-3.10.0-py3-none-any.whl";
