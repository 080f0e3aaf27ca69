//! Where the small models are, which come with a package or are fetched later.

use std::path::PathBuf;

/// Where the app and `cargo xtask` put the models that they fetch for this user. They can be fetched again.
pub fn fetched_models_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("umc-vault").join("models"))
}

/// The folder that `UMC_MODELS` names, where each kind of package has its own, and then those that were fetched.
pub fn model_folders() -> Vec<PathBuf> {
    let named = std::env::var_os("UMC_MODELS").filter(|value| !value.is_empty()).map(PathBuf::from);
    let shipped = std::env::current_exe()
        .into_iter()
        .flat_map(|program| ["models", "../Resources/models"].map(|it| program.with_file_name(it)));
    named.into_iter().chain(shipped).chain(fetched_models_folder()).collect()
}
