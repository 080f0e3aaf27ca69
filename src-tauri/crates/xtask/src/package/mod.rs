//! Installers and portable archives, written into `dist/` with their checksums and bill of materials.

mod debian;
pub mod nsis;
mod parts;
mod tauri;

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use xshell::cmd;

use crate::project::{LINUX, Profile, Programs, Project};
use crate::setup::{self, SMALL_MODELS};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";
const BILL: &str = "bom.cdx.json";
/// Each shell, and the name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 4] =
    [("bash", "umc"), ("fish", "umc.fish"), ("powershell", "umc.ps1"), ("zsh", "_umc")];

/// What every kind of package is made from.
struct Contents {
    programs: Programs,
    /// Holds `models/`, `completions/` and the documents.
    extras: PathBuf,
    documents: [PathBuf; 4],
    /// An empty folder to work in.
    scratch: PathBuf,
    /// A package's path, less its extension.
    stem: String,
}

pub fn run(project: &Project) -> Result<()> {
    setup::for_building(project)?;
    let (shell, programs) = (&project.shell, project.build(Profile::Release, &[])?);
    setup::small_models(project, || Ok(programs.umc.clone()))?;
    warn_of_home_paths(&programs)?;
    let (dist, scratch) = (shell.current_dir().join("dist"), project.target.join("package"));
    for folder in [&dist, &scratch] {
        shell.remove_path(folder)?;
        shell.create_dir(folder)?;
    }
    let stem = dist.join(format!("umc-vault-{VERSION}-{OS}-{ARCH}")).display().to_string();
    let contents = gather(project, programs, scratch, stem)?;
    shell.copy_file(contents.extras.join(BILL), format!("{}.cdx.json", contents.stem))?;
    shell.copy_file(contents.extras.join(NOTICES), &dist)?;
    if cfg!(target_os = "macos") {
        tauri::bundle(project, &contents)?;
    } else {
        let folder = portable(project, &contents)?;
        if LINUX {
            debian::build(project, &contents)
        } else {
            nsis::release(project, &folder, &contents.stem)
        }?;
    }

    let mut sums = String::new();
    for file in shell.read_dir(&dist)? {
        let name = file.strip_prefix(&dist)?.display();
        sums += &format!("{}  {name}\n", sha256(&file)?);
        println!("{:>6.1} MB  dist/{name}", file.metadata()?.len() as f64 / 1e6);
    }
    Ok(shell.write_file(dist.join("SHA256SUMS"), sums)?)
}

fn gather(project: &Project, programs: Programs, scratch: PathBuf, stem: String) -> Result<Contents> {
    let (shell, extras, umc) = (&project.shell, scratch.join("extras"), &programs.umc);
    for name in SMALL_MODELS {
        shell.copy_file(project.models.join(name), shell.create_dir(extras.join("models"))?)?;
    }
    for (kind, name) in COMPLETIONS {
        let script = cmd!(shell, "{umc} completions {kind}").read()?;
        shell.write_file(extras.join("completions").join(name), script + "\n")?;
    }
    let parts = parts::list(project)?;
    shell.write_file(extras.join(NOTICES), parts::notices(&parts))?;
    shell.write_file(extras.join(BILL), format!("{:#}\n", parts::bill(&parts)))?;
    shell.copy_file("LICENSE", &extras)?;
    shell.copy_file("docs/it.md", &extras)?;
    let documents = [NOTICES, BILL, "LICENSE", "it.md"].map(|name| extras.join(name));
    Ok(Contents { programs, extras, documents, scratch, stem })
}

/// Writes the archive, and gives the folder that it holds.
fn portable(project: &Project, contents: &Contents) -> Result<PathBuf> {
    let Contents { programs, extras, documents, scratch, stem } = contents;
    let (shell, name) = (&project.shell, format!("umc-vault-{VERSION}"));
    let folder = scratch.join(&name);
    // The app keeps its data beside itself when it finds this folder.
    shell.create_dir(folder.join("data"))?;
    for file in documents.iter().chain(programs.files()) {
        shell.copy_file(file, &folder)?;
    }
    if LINUX {
        // The engine's threads need it, and a desktop without a compiler may not have it.
        shell.copy_file(cmd!(shell, "cc -print-file-name=libgomp.so.1").read()?, &folder)?;
    }
    shell.copy_file("packaging/portable.txt", folder.join("README.txt"))?;
    for part in ["models", "completions"] {
        for file in shell.read_dir(extras.join(part))? {
            shell.copy_file(file, shell.create_dir(folder.join(part))?)?;
        }
    }
    let archive = if cfg!(windows) {
        // By its full path, because Git brings a tar that can't write a zip.
        let system = shell.var("SystemRoot")?;
        cmd!(shell, "{system}/System32/tar.exe -a -cf {stem}-portable.zip")
    } else {
        cmd!(shell, "tar --owner=0 --group=0 --mode=u=rwX,go=rX --sort=name -czf {stem}-portable.tar.gz")
    };
    archive.arg("-C").arg(scratch).arg(name).run()?;
    Ok(folder)
}

fn warn_of_home_paths(programs: &Programs) -> Result<()> {
    let home = dirs::home_dir().context("this user has no home folder")?.join("");
    for program in programs.files() {
        let paths =
            String::from_utf8_lossy(&std::fs::read(program)?).matches(&*home.to_string_lossy()).count();
        if paths > 0 {
            eprintln!("warning: {} names {} in {paths} places", program.display(), home.display());
        }
    }
    Ok(())
}

fn sha256(file: &Path) -> Result<String> {
    Ok(Sha256::digest(std::fs::read(file)?).iter().map(|byte| format!("{byte:02x}")).collect())
}
