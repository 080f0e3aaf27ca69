//! Where the models that come with the app are.

use std::path::PathBuf;

/// The folder that `UMC_MODELS` names, then where each kind of package has its own.
pub fn model_folders() -> Vec<PathBuf> {
    let named = std::env::var_os("UMC_MODELS").filter(|value| !value.is_empty()).map(PathBuf::from);
    let shipped = std::env::current_exe()
        .into_iter()
        .flat_map(|program| ["models", "../Resources/models"].map(|it| program.with_file_name(it)));
    named.into_iter().chain(shipped).collect()
}
