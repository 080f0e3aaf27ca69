//! The saved state of a prompt's client-free start. It is the only state that reaches the disk unsealed, and
//! it is written before its memory has read anything else.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use llama_cpp_2::token::LlamaToken;
use umc_model::wire::Load;
use umc_record::Digest;
use umc_worker::Job;

use crate::Result;
use crate::memory::Memory;

/// The version of the llama.cpp bindings. Another version's saved state isn't used.
pub const ENGINE_VERSION: &str = "0.1.161";

/// Brings a new memory to the end of `tokens`, whose file has `name` in its own. A cache that is damaged or
/// can't be written costs only time.
pub(crate) fn reach(memory: &mut Memory, name: &str, tokens: &[LlamaToken], load: &Load) -> Result<()> {
    let Load { digest: model_digest, cache, .. } = load;
    let prefix = format!("{:.24}-{name}-", model_digest.to_string());
    // A file's name vouches for all that it depends on, and for its content.
    let rightful_path = |file: &Path| -> Option<PathBuf> {
        let content = umc_model::digest_of(&File::open(file).ok()?, &Job::default()).ok()?;
        let all = Digest::of(format!("{model_digest} {ENGINE_VERSION} {tokens:?} {content}").as_bytes());
        Some(cache.join(format!("{prefix}{:.32}", all.to_string())))
    };
    let files = fs::read_dir(cache).into_iter().flatten().flatten();
    for path in
        files.filter(|file| file.file_name().to_string_lossy().starts_with(&prefix)).map(|file| file.path())
    {
        if rightful_path(&path).as_ref() == Some(&path) && memory.restore(&path, tokens) {
            return Ok(());
        }
        let _ = fs::remove_file(path);
    }
    memory.warm(tokens)?;
    // Temporary files are made readable by their owner only.
    if let Ok(file) =
        fs::create_dir_all(cache).and_then(|()| tempfile::NamedTempFile::with_prefix_in(&prefix, cache))
    {
        let file = file.into_temp_path();
        if memory.save(&file, tokens)
            && let Some(path) = rightful_path(&file)
        {
            let _ = file.persist(path);
        }
    }
    Ok(())
}
