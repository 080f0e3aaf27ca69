//! Loading a GGUF file, and what both roles ask of it and of this computer.

use std::io;
use std::path::Path;

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use umc_model::wire::Failure;
pub(crate) use umc_model::{all_cores, performance_cores as cores};

use crate::{Result, instructions};

pub(crate) fn backend() -> io::Result<LlamaBackend> {
    instructions::choose().map_err(io::Error::other)?;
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
