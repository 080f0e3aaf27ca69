//! Which of the processor's instructions the engine runs with.

use std::ffi::CStr;
use std::io;

use umc_model::wire::Answer;
#[cfg(any(feature = "dynamic-backends", target_arch = "x86_64"))]
use umc_model::wire::Failure;

use crate::{Result, inbox, load};

/// Loads the best of the builds that lie beside the program. It must come before llama.cpp starts, which would
/// otherwise look for one in the working directory.
#[cfg(feature = "dynamic-backends")]
pub(crate) fn choose() -> Result<()> {
    let is_loaded = || !llama_cpp_2::list_llama_ggml_backend_devices().is_empty();
    if !is_loaded() {
        let program = std::env::current_exe().map_err(|_| Failure::Libraries)?;
        let folder = program.parent().filter(|it| it.to_str().is_some()).ok_or(Failure::Libraries)?;
        llama_cpp_2::llama_backend::load_backends_from_path(folder);
    }
    if is_loaded() { Ok(()) } else { Err(Failure::Libraries) }
}

/// The one build that is linked in is compiled for these instructions, and would crash without them.
#[cfg(not(feature = "dynamic-backends"))]
pub(crate) fn choose() -> Result<()> {
    #[cfg(target_arch = "x86_64")]
    if !(is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("f16c")
        && is_x86_feature_detected!("bmi2"))
    {
        return Err(Failure::Processor);
    }
    Ok(())
}

/// The instructions in use once llama.cpp has started, under its names for them.
#[expect(unsafe_code, reason = "the bindings have no safe form of this call")]
pub(crate) fn in_use() -> Vec<String> {
    // SAFETY: it gives a string that stays until it is called again, and nothing else calls it.
    let report = unsafe { CStr::from_ptr(llama_cpp_sys_2::llama_print_system_info()) }.to_string_lossy();
    // As in "CPU : SSE3 = 1 | AVX = 1 | ".
    let names = report.split('|').filter_map(|part| part.trim().strip_suffix(" = 1")?.rsplit(' ').next());
    names.map(String::from).collect()
}

/// Answers with them.
pub(crate) fn serve() -> io::Result<()> {
    let _backend = load::backend()?;
    inbox::conclude(Ok(Answer::Instructions(in_use())))
}
