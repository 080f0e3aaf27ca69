//! Getting the small models, from a mock of their publisher or from a folder.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use serde_json::{Map, json};
use umc_model::{Error, Pinned, Recipe, SHIPPED, SmallModel};
use umc_record::Digest;
use umc_worker::Job;

use crate::mock::{Answer, Mock, Then};

type Files = Vec<(&'static str, Vec<u8>)>;

/// What llama.cpp's own Python package, `gguf` 0.19, writes for [`tiny_bert`].
const TINY_GGUF: Pinned = Pinned {
    name: "tiny-Q8_0.gguf",
    bytes: 2336,
    sha256: "7c899777ae921641de8fde27b185393b1f8822e0630be453e1652def44ebf501",
};

/// One layer, with weights that include a block of zeros and ties in rounding.
fn tiny_bert() -> Files {
    let shapes: [(&str, &[usize]); 8] = [
        ("embeddings.LayerNorm.bias", &[3]),
        ("embeddings.position_embeddings.weight", &[2, 32]),
        ("embeddings.word_embeddings.weight", &[7, 32]),
        ("encoder.layer.0.attention.output.dense.weight", &[1, 64]),
        ("encoder.layer.0.attention.self.key.weight", &[3, 32]),
        ("encoder.layer.0.output.LayerNorm.weight", &[32]),
        ("encoder.layer.0.output.dense.weight", &[2, 32]),
        ("pooler.dense.weight", &[1, 32]),
    ];
    let (mut list, mut data) = (Map::new(), Vec::new());
    for (name, shape) in shapes {
        let start = data.len();
        for at in 0..shape.iter().product::<usize>() {
            let weight = match at {
                0 => 127.0,
                1..32 => at as f32 - 15.5,
                32..64 => 0.0,
                _ => ((start + at) * 7919 % 1000) as f32 / 512.0 - 1.0,
            };
            data.extend(weight.to_le_bytes());
        }
        list.insert(
            name.into(),
            json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]}),
        );
    }
    let list = serde_json::to_vec(&list).unwrap();
    let config = json!({
        "num_hidden_layers": 1, "max_position_embeddings": 2, "hidden_size": 32, "intermediate_size": 64,
        "num_attention_heads": 4, "layer_norm_eps": 1e-12, "type_vocab_size": 2, "vocab_size": 7,
    });
    vec![
        ("config.json", config.to_string().into()),
        ("vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\nrent\n##al\n[\n".into()),
        ("model.safetensors", [&(list.len() as u64).to_le_bytes()[..], &list, &data].concat()),
    ]
}

fn pinned(files: &Files) -> &'static [Pinned<'static>] {
    let pin = |(name, content): &(&'static str, Vec<u8>)| Pinned {
        name,
        bytes: content.len() as u64,
        sha256: Digest::of(content).to_string().leak(),
    };
    files.iter().map(pin).collect::<Vec<_>>().leak()
}

fn tiny_model() -> SmallModel<'static> {
    SmallModel { address: "", published: pinned(&tiny_bert()), files: &[TINY_GGUF], ..SHIPPED[0] }
}

/// Asked for a whole file, it does `then` after sending half.
fn publisher(files: Files, then: Option<Then>) -> Mock {
    Mock::start(move |seen| {
        let (_, content) = files.iter().find(|(name, _)| seen.path == format!("/v1/{name}")).unwrap();
        let (first, rest) = content.split_at(content.len() / 2);
        let answer = |status, part: &[u8]| Answer { status, chunks: vec![part.into()], ..Answer::default() };
        match (seen.headers.contains_key("range"), &then) {
            (true, _) => answer(206, rest),
            (false, Some(then)) => answer(200, first).then(then.clone()),
            (false, None) => answer(200, content),
        }
    })
}

fn download(model: SmallModel, from: &Mock, to: &Path) -> umc_model::Result<()> {
    SmallModel { address: &from.url("/v1/"), ..model }.download(None, to, &Job::default())
}

fn holds_only(folder: &Path, file: Pinned) -> bool {
    fs::read_dir(folder).unwrap().count() == 1 && file.is_in(folder, &Job::default()).unwrap()
}

#[test]
fn published_bert_becomes_the_gguf_that_the_reference_writes() {
    let folder = tempfile::tempdir().unwrap();
    download(tiny_model(), &publisher(tiny_bert(), None), folder.path()).unwrap();
    assert!(holds_only(folder.path(), TINY_GGUF));
}

#[test]
fn broken_download_resumes_and_fetches_no_file_twice() {
    let (publisher, folder) = (publisher(tiny_bert(), Some(Then::HangUp)), tempfile::tempdir().unwrap());
    for _ in tiny_bert() {
        assert!(matches!(download(tiny_model(), &publisher, folder.path()), Err(Error::Download(_))));
        assert!(!folder.path().join(TINY_GGUF.name).exists());
    }
    download(tiny_model(), &publisher, folder.path()).unwrap();
    assert!(holds_only(folder.path(), TINY_GGUF) && publisher.seen().len() == 6);
}

#[test]
fn a_changed_byte_in_any_file_is_refused_from_either_source() {
    let mut random = fastrand::Rng::with_seed(21);
    for changed in (0..3).cycle().take(9) {
        let (mut files, [from, to]) = (tiny_bert(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
        let content = &mut files[changed].1;
        let at = random.usize(..content.len());
        content[at] ^= random.u8(1..);
        files.iter().for_each(|(name, content)| fs::write(from.path().join(name), content).unwrap());
        assert!(!tiny_model().copy(from.path(), to.path(), &Job::default()).unwrap());
        assert!(matches!(
            download(tiny_model(), &publisher(files, None), to.path()),
            Err(Error::WrongDigest)
        ));
        assert!(!to.path().join(TINY_GGUF.name).exists());
    }
}

#[test]
fn folder_may_hold_the_publishers_files_or_the_apps() {
    let [first, second, third] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    tiny_bert().iter().for_each(|(name, content)| fs::write(first.path().join(name), content).unwrap());
    for (from, to) in [(&first, &second), (&second, &third)] {
        assert!(tiny_model().copy(from.path(), to.path(), &Job::default()).unwrap());
        assert!(holds_only(to.path(), TINY_GGUF));
    }
    assert_eq!(fs::read_dir(first.path()).unwrap().count(), 3);
}

#[test]
fn only_the_named_file_is_taken_from_an_archive_and_only_if_it_is_right() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["kit/models/finder.onnx", "kit/setup.py"] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(name.as_bytes()).unwrap();
    }
    let published = vec![("kit.whl", archive.finish().unwrap().into_inner())];
    let model = |content: &str| SmallModel {
        published: pinned(&published),
        recipe: Recipe::Unzip { archive: "kit.whl", folder: "kit/models" },
        files: pinned(&vec![("finder.onnx", content.into())]),
        ..tiny_model()
    };
    let (publisher, folder) = (publisher(published.clone(), None), tempfile::tempdir().unwrap());
    assert!(matches!(download(model("another"), &publisher, folder.path()), Err(Error::WrongDigest)));
    let right = model("kit/models/finder.onnx");
    download(right, &publisher, folder.path()).unwrap();
    assert!(holds_only(folder.path(), right.files[0]));
}
