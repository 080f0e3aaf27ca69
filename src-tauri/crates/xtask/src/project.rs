//! Where things are, and the one way in which the programs are built.

use std::cell::RefCell;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

pub const LINUX: bool = cfg!(target_os = "linux");
pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// The whole workspace is selected, here and in every check: cargo would give a single package's
/// dependencies other features, and so build hundreds of them a second time.
const PROGRAMS: [&str; 6] = ["--locked", "--workspace", "--bin", "umc", "--bin", "umc-desktop"];

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

/// The two built programs.
pub struct Programs {
    pub umc: PathBuf,
    pub desktop: PathBuf,
    /// The engine, where it isn't linked in. These must stay beside the programs.
    pub libraries: Vec<PathBuf>,
}

impl Programs {
    /// All that goes into the programs' folder.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.umc, &self.desktop].into_iter().chain(&self.libraries)
    }
}

/// The checkout, and the folders outside it.
pub struct Project {
    /// Starts in the checkout's root, with `UMC_MODELS` set.
    pub shell: Shell,
    /// Holds all that set-up downloads, for every checkout of this user.
    pub cache: PathBuf,
    pub models: PathBuf,
    /// Cargo's target folder.
    pub target: PathBuf,
    /// The checks that couldn't be made, each with the package that it needs.
    pub left_out: RefCell<Vec<String>>,
}

impl Project {
    pub fn find() -> Result<Self> {
        // Read now and not at build time, since checkouts may share a target folder.
        let package = std::env::var_os("CARGO_MANIFEST_DIR").context("start this as `cargo xtask`")?;
        let shell = Shell::new()?;
        shell.change_dir(Path::new(&package).ancestors().nth(3).context("the checkout has no root")?);
        let cache = dirs::cache_dir().context("this user has no cache folder")?.join("umc-vault");
        let models = cache.join("models");
        shell.set_var("UMC_MODELS", &models);
        let program = std::env::current_exe()?;
        let target = program.ancestors().nth(2).context("xtask is outside a target folder")?.to_owned();
        Ok(Self { shell, cache, models, target, left_out: RefCell::default() })
    }

    /// Notes a check that can't be made without a package from conda-forge. `test` lists them at its end.
    pub fn leave_out(&self, check: &str, package: &str) {
        self.left_out.borrow_mut().push(format!("{check} ({package})"));
    }

    pub fn build(&self, profile: Profile, options: &[&str]) -> Result<Programs> {
        match profile {
            Profile::Debug => self.build_for_tests(options),
            Profile::Release => self.build_release(options),
        }
    }

    fn build_release(&self, options: &[&str]) -> Result<Programs> {
        let cargo = cmd!(self.shell, "cargo build {PROGRAMS...} {options...}");
        let libraries = crate::release::build(self, cargo, &self.target.join("release"))?;
        Ok(Programs { libraries, ..self.programs("release") })
    }

    /// A debug build that shares every dependency with `cargo test --workspace`.
    fn build_for_tests(&self, options: &[&str]) -> Result<Programs> {
        // Naming one test target brings in the features that the tests' dependencies ask for.
        cmd!(self.shell, "cargo build {PROGRAMS...} --test record {options...}").run()?;
        Ok(self.programs("debug"))
    }

    /// The build of the window that WebDriver can attach to. Build the ordinary one after it.
    pub fn build_for_automation(&self, profile: Profile) -> Result<PathBuf> {
        // It is written to the ordinary build's path, so it is moved aside.
        let built = self.build(profile, &["--features", "automation"])?.desktop;
        let automation = built.with_file_name("umc-desktop-automation");
        self.shell.remove_path(&automation)?;
        self.shell.hard_link(built, &automation)?;
        Ok(automation)
    }

    fn programs(&self, folder: &str) -> Programs {
        let program = |name| self.target.join(folder).join(format!("{name}{EXE_SUFFIX}"));
        Programs { umc: program("umc"), desktop: program("umc-desktop"), libraries: Vec::new() }
    }
}
