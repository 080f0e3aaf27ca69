//! Where the networks for text recognition are. Only the worker loads them.

use std::path::PathBuf;

/// The networks that find and that read lines of text, in a folder of models.
pub const RECOGNITION_FILES: [&str; 2] = ["PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"];

pub(crate) fn files() -> Option<[PathBuf; 2]> {
    let folders = umc_worker::model_folders();
    let [finder, reader] =
        RECOGNITION_FILES.map(|name| folders.iter().map(|it| it.join(name)).find(|file| file.is_file()));
    Some([finder?, reader?])
}

/// The bytes of both networks, or 0 if one is missing. It tells a copy that was cut short from a whole one.
pub fn networks_size() -> u64 {
    files().iter().flatten().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum()
}
