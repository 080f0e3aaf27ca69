//! Builds the page that the window shows, so that `cargo build` and `cargo install` need no other step.

use std::error::Error;
use std::path::Path;
use std::process::Command;

fn npm(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).current_dir("ui").status();
    match status.map_err(|error| format!("building the window needs Node and npm: {error}"))?.success() {
        true => Ok(()),
        false => Err(format!("`npm {}` failed in ui/", arguments.join(" ")).into()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    for source in ["ui/src", "ui/index.html", "ui/package-lock.json", "ui/vite.config.ts"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let modified = |path: &str| Path::new(path).metadata().and_then(|file| file.modified()).ok();
    if modified("ui/node_modules/.package-lock.json") < modified("ui/package-lock.json") {
        npm(&["ci", "--no-audit", "--no-fund"])?;
    }
    npm(&["run", "build"])?;
    Ok(tauri_build::try_build(tauri_build::Attributes::new())?)
}
