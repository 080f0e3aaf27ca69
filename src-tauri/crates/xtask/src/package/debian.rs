//! The .deb, laid out as Debian expects.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use super::{Contents, VERSION};
use crate::project::Project;
use crate::setup::SMALL_MODELS;

const MAX_BYTES: u64 = 130_000_000;

pub fn build(project: &Project, contents: &Contents) -> Result<()> {
    let Contents { programs, extras, documents, scratch, stem } = contents;
    let (shell, root) = (&project.shell, scratch.join("deb"));
    let icon = |size: &str, kind: &str| format!("share/icons/hicolor/{size}/apps/umc-desktop.{kind}");
    let mut files: Vec<(PathBuf, String)> = vec![
        (extras.join("completions/umc"), "share/bash-completion/completions/umc".into()),
        (extras.join("completions/umc.fish"), "share/fish/vendor_completions.d/umc.fish".into()),
        (extras.join("completions/_umc"), "share/zsh/vendor-completions/_umc".into()),
        ("packaging/umc-desktop.desktop".into(), "share/applications/umc-desktop.desktop".into()),
        ("icons/32x32.png".into(), icon("32x32", "png")),
        ("icons/128x128.png".into(), icon("128x128", "png")),
        ("icons/icon.svg".into(), icon("scalable", "svg")),
    ];
    files.extend(
        SMALL_MODELS.map(|name| (extras.join("models").join(name), format!("lib/umc-vault/models/{name}"))),
    );
    // The programs find the engine's libraries and the models beside themselves, so `bin` has only links.
    for file in programs.files() {
        let name = file.file_name().unwrap_or_default().display();
        files.push((file.clone(), format!("lib/umc-vault/{name}")));
    }
    for document in documents {
        let name = document.strip_prefix(extras)?.display();
        files.push((document.clone(), format!("share/doc/umc-vault/{name}")));
    }
    for (from, to) in files {
        let to = root.join("usr").join(to);
        shell.create_dir(to.parent().context("a packaged file has no folder")?)?;
        shell.copy_file(from, to)?;
    }
    let bin = shell.create_dir(root.join("usr/bin"))?;
    cmd!(shell, "ln -s ../lib/umc-vault/umc ../lib/umc-vault/umc-desktop {bin}").run()?;
    shell.write_file(root.join("DEBIAN/control"), control(project, contents)?)?;
    cmd!(shell, "chmod -R u=rwX,go=rX {root}").run()?;
    let package = PathBuf::from(format!("{stem}.deb"));
    cmd!(shell, "dpkg-deb --root-owner-group -Zxz --build {root} {package}").run()?;
    let bytes = package.metadata()?.len();
    ensure!(bytes <= MAX_BYTES, "the .deb has {bytes} bytes, and may have {MAX_BYTES}");
    Ok(())
}

fn control(project: &Project, contents: &Contents) -> Result<String> {
    let shell = &project.shell;
    let names = contents.programs.files().filter_map(|file| file.file_name());
    let files = names.map(|name| Path::new("deb/usr/lib/umc-vault").join(name));
    let _inside = shell.push_dir(&contents.scratch);
    // dpkg-shlibdeps runs only in what looks like a source package.
    shell.write_file("debian/control", "")?;
    // This tells it where the package begins, and so that the engine's libraries are the package's own.
    shell.create_dir("deb/DEBIAN")?;
    let depends = cmd!(shell, "dpkg-shlibdeps -O --warnings=0 {files...}").read()?;
    let depends = depends.strip_prefix("shlibs:Depends=").context("dpkg-shlibdeps named no libraries")?;
    let architecture = cmd!(shell, "dpkg --print-architecture").read()?;
    let size = cmd!(shell, "du -sk deb").read()?;
    let size = size.split_whitespace().next().unwrap_or_default();
    Ok(format!(
        "Package: umc-vault
Version: {VERSION}
Architecture: {architecture}
Maintainer: UMC Vault
Installed-Size: {size}
Depends: {depends}
Recommends: fonts-noto-core
Suggests: gnome-keyring
Section: utils
Priority: optional
Description: language model with an encrypted memory for each client
 A desktop app and a command line, umc, for working with a language model for
 many clients on one computer. It stores nothing unasked, and keeps a
 tamper-evident record.
"
    ))
}
