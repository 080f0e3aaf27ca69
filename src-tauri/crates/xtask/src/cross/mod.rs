//! Building on Linux for Windows and macOS: to lint their code, and to run the Windows programs under Wine.

mod lint;
mod sysroot;
mod windows;
mod wine;

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Cmd, cmd};

pub use self::lint::lint;
pub use self::windows::test_under_wine;
use crate::project::Project;

const SOURCES: &str = "src-tauri/crates/xtask/cross";
/// The crates that no user gets, and whose dependencies would cost minutes.
const PACKAGES: [&str; 7] =
    ["--workspace", "--exclude", "umc-fuzz", "--exclude", "umc-bench", "--exclude", "xtask"];

/// Another system, once its standard library is here.
struct Target<'a> {
    project: &'a Project,
    name: &'static str,
    /// Where that library is, if the toolchain doesn't have it.
    sysroot: Option<PathBuf>,
}

/// A target folder apart, so that a long build here doesn't lock the ordinary one.
fn folder(project: &Project) -> Result<PathBuf> {
    Ok(project.shell.create_dir(project.target.join("cross"))?.canonicalize()?)
}

impl Target<'_> {
    fn cargo(&self, task: &str) -> Result<Cmd<'_>> {
        let (Self { project, name, sysroot }, folder) = (self, folder(self.project)?);
        let flags = format!("CARGO_TARGET_{}_RUSTFLAGS", name.to_uppercase().replace('-', "_"));
        let cargo =
            cmd!(project.shell, "cargo {task} --locked --config {SOURCES}/cargo.toml --profile cross");
        Ok(cargo
            .args(["--target", name])
            .args(PACKAGES)
            .envs([("CARGO_TARGET_DIR", &folder), ("CARGO_BUILD_BUILD_DIR", &folder)])
            .envs(sysroot.iter().map(|it| (&flags, format!("--sysroot={}", it.display())))))
    }
}
