//! The macOS disk image, made by Tauri's bundler from `tauri.conf.json`.

use anyhow::{Context, Result};
use serde_json::{Map, json};
use xshell::cmd;

use super::Contents;
use crate::project::{NPM, Project};

const BUNDLER: &str = "@tauri-apps/cli@2.13.0";

pub fn bundle(project: &Project, contents: &Contents) -> Result<()> {
    let Contents { programs, extras, documents, scratch, stem } = contents;
    let shell = &project.shell;
    // The bundler finds a second program by the name of its target.
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    shell.copy_file(&programs.umc, scratch.join(format!("umc-{host}")))?;

    // These stay out of `tauri.conf.json`, where every build would demand the files.
    let mut resources = Map::new();
    let completions = shell.read_dir(extras.join("completions"))?;
    let models = shell.read_dir(extras.join("models"))?;
    for file in documents.iter().chain(&completions).chain(&models) {
        resources.insert(file.display().to_string(), json!(file.strip_prefix(extras)?));
    }
    let settings = json!({"bundle": {"resources": resources, "externalBin": [scratch.join("umc")]}});
    let file = scratch.join("bundle.json");
    shell.write_file(&file, settings.to_string())?;

    let output = project.target.join("release/bundle/dmg");
    shell.remove_path(&output)?;
    cmd!(shell, "{NPM} exec --yes -- {BUNDLER} bundle --ci --bundles dmg --config {file}").run()?;
    let made = shell.read_dir(output)?.into_iter().find(|it| it.to_string_lossy().ends_with(".dmg"));
    Ok(shell.copy_file(made.context("the bundler made no package")?, format!("{stem}.dmg"))?)
}
