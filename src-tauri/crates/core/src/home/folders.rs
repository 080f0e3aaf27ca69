//! Where the data and the models are.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use umc_model::EMBEDDER_FILE;

use super::disk::unsafe_place;
use crate::{Error, Result};

/// Left in a synced or shared folder when the user takes the offer of a local one.
const USE_LOCAL_MARKER: &str = "use-local-folder";

/// The folders that one run of the app uses.
#[derive(Clone, Debug)]
pub struct Folders {
    asked_for: PathBuf,
    local: PathBuf,
    models: Vec<PathBuf>,
    /// Outside the home, because the worker that reads scans knows of no home.
    fetched: Option<PathBuf>,
}

impl Folders {
    /// Exactly these folders.
    pub fn new(home: PathBuf, models: Vec<PathBuf>) -> Self {
        Self { local: home.clone(), asked_for: home, models, fetched: None }
    }

    /// The home that was named, else a `data` folder beside the program, else the user's local data folder.
    pub fn find(home: Option<PathBuf>) -> Result<Self> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let program = std::env::current_exe()?;
        let beside = program.parent().unwrap_or(&program);
        let named =
            home.or_else(|| variable("UMC_HOME")).or(Some(beside.join("data")).filter(|it| it.is_dir()));
        let local = dirs::data_local_dir().map(|folder| folder.join("umc-vault"));
        let local = local
            .or_else(|| named.clone())
            .ok_or(Error::NoSuch("data folder; name one in the variable UMC_HOME"))?;
        let (models, fetched) = (umc_worker::model_folders(), umc_worker::fetched_models_folder());
        Ok(Self {
            asked_for: std::path::absolute(named.unwrap_or_else(|| local.clone()))?,
            local,
            models,
            fetched,
        })
    }

    /// The folder of the vaults.
    pub fn home(&self) -> &Path {
        if self.asked_for.join(USE_LOCAL_MARKER).exists() { &self.local } else { &self.asked_for }
    }

    /// Makes this the only window on the home, for as long as the result is kept. Other programs need no such claim.
    pub fn claim_window(&self) -> Result<Option<File>> {
        let path = self.home().join("window.lock");
        if !path.exists() && std::fs::create_dir_all(self.home()).is_ok() {
            let _ = crate::save_text(&path, "");
        }
        // A folder that can't be written to has no window to disturb, and says so itself at the unlock.
        let Ok(file) = File::open(path) else { return Ok(None) };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::AlreadyOpen),
            _ => Ok(Some(file)),
        }
    }

    /// The user's local data folder, unless that is no safer.
    pub(crate) fn local(&self) -> Option<&Path> {
        unsafe_place(&self.local).is_none().then_some(&self.local)
    }

    pub(crate) fn use_local(&self) -> Result<()> {
        std::fs::create_dir_all(&self.asked_for)?;
        crate::save_text(
            &self.asked_for.join(USE_LOCAL_MARKER),
            "The vaults are in the user's local data folder.\n",
        )
    }

    /// Client-free files that can be made again.
    pub(crate) fn cache(&self) -> PathBuf {
        self.home().join("cache")
    }

    pub(crate) fn downloads(&self) -> PathBuf {
        self.home().join("models")
    }

    /// Where the models for search and scans go, if the app came without them.
    pub(crate) fn small_models(&self) -> PathBuf {
        self.fetched.clone().unwrap_or_else(|| self.downloads())
    }

    fn model_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.models.iter().cloned().chain([self.downloads()])
    }

    /// The first file of this name in the folders of models.
    pub(crate) fn model(&self, name: &str) -> Option<PathBuf> {
        self.model_folders().map(|folder| folder.join(name)).find(|path| path.is_file())
    }

    pub(crate) fn embedder(&self) -> Option<PathBuf> {
        self.model(EMBEDDER_FILE)
    }

    /// Every GGUF file but the embedder, by name.
    pub(crate) fn chat_models(&self) -> Vec<PathBuf> {
        let files = self.model_folders().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let mut paths: Vec<_> = files
            .filter(|file| file.file_name() != EMBEDDER_FILE)
            .filter_map(|file| std::path::absolute(file.path()).ok())
            .filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gguf")))
            .collect();
        paths.sort_by_key(|path| file_name(path));
        paths.dedup_by_key(|path| file_name(path));
        paths
    }
}

/// The last part of a path, as it is shown and stored.
pub(crate) fn file_name(path: &Path) -> String {
    umc_protocol::text::clean(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}
