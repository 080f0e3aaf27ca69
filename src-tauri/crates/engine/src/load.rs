//! Loading a GGUF file, and what both roles ask of it and of this computer.

use std::io;
use std::path::Path;

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use umc_model::wire::Failure;

use crate::Result;

pub(crate) fn backend() -> io::Result<LlamaBackend> {
    let mut backend = LlamaBackend::init().map_err(io::Error::other)?;
    backend.void_logs();
    Ok(backend)
}

pub(crate) fn model(backend: &LlamaBackend, path: &Path, params: &LlamaModelParams) -> Result<LlamaModel> {
    LlamaModel::load_from_file(backend, path, params).map_err(|_| Failure::Damaged)
}

/// A value that the file gives under its architecture's name.
pub(crate) fn setting(model: &LlamaModel, name: &str) -> Option<String> {
    let architecture = model.meta_val_str("general.architecture").ok()?;
    model.meta_val_str(&format!("{architecture}.{name}")).ok()
}

/// Whether the model reduces a text to one vector.
pub(crate) fn pools(model: &LlamaModel) -> bool {
    setting(model, "pooling_type").is_some_and(|kind| kind != "0")
}

/// Physical cores, since a second thread on a core only slows matrix work, within what this process may use.
pub(crate) fn cores() -> usize {
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    sysinfo::System::physical_core_count().map_or(allowed, |physical| physical.clamp(1, allowed))
}
