//! Another system's standard library: the toolchain's own, one built from conda-forge's source, or rustup's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::cmd;

use super::Target;
use crate::project::Project;
use crate::setup;

const EMPTY_PACKAGE: &str =
    "[package]\nname = 'empty'\nedition = '2024'\n[workspace]\n[profile.release]\nopt-level = 1\n";

impl<'a> Target<'a> {
    /// `None` if there is no way to get the library.
    pub(super) fn install(project: &'a Project, name: &'static str) -> Result<Option<Self>> {
        let shell = &project.shell;
        let target = |sysroot| Ok(Some(Self { project, name, sysroot }));
        if Path::new(&cmd!(shell, "rustc --print target-libdir --target {name}").read()?).is_dir() {
            return target(None);
        }
        // The source comes before rustup, since it leaves the user's toolchain as it is.
        match from_source(project, name) {
            Ok(Some(sysroot)) => target(Some(sysroot)),
            _ if cmd!(shell, "rustup target add {name}").run().is_ok() => target(None),
            failed => failed.map(|_| None),
        }
    }
}

/// Builds the library into a sysroot in the cache, unless this compiler has done so already.
fn from_source(project: &Project, name: &str) -> Result<Option<PathBuf>> {
    let (shell, sysroot) = (&project.shell, project.cache.join("tools/rust-std"));
    let (compiler, libraries) =
        (cmd!(shell, "rustc -V").read()?, sysroot.join(format!("lib/rustlib/{name}/lib")));
    let stamp = libraries.with_file_name("installed.txt");
    if setup::is_done(project, &stamp, &compiler) {
        return Ok(Some(sysroot));
    }
    let version = compiler.split(' ').nth(1).context("rustc gave no version")?;
    let Some(prefix) = setup::conda(project, "rust-src", version, "unix*")? else { return Ok(None) };
    let source = prefix.join("lib/rustlib/src/rust/library");

    eprintln!("Building Rust's standard library for {name} into {}", sysroot.display());
    let scratch = shell.create_temp_dir()?;
    let built = scratch.path().join("target");
    let _scope = (shell.push_dir(scratch.path()), shell.push_env("RUSTC_BOOTSTRAP", "1"));
    shell.write_file("Cargo.toml", EMPTY_PACKAGE)?;
    shell.write_file("src/lib.rs", "")?;
    cmd!(
        shell,
        "cargo build --quiet --release -Zbuild-std=std,panic_unwind,panic_abort,test --target {name}"
    )
    .env("__CARGO_TESTS_ONLY_SRC_ROOT", &source)
    .envs([("CARGO_TARGET_DIR", &built), ("CARGO_BUILD_BUILD_DIR", &built)])
    .run()?;

    // Cargo doesn't notice a new standard library, and would keep what was built on the old one.
    shell.remove_path(super::folder(project)?.join(name))?;
    shell.remove_path(&libraries)?;
    shell.create_dir(&libraries)?;
    for file in shell.read_dir(built.join(name).join("release/deps"))? {
        if file.extension().is_some_and(|it| it == "rlib" || it == "rmeta") {
            shell.copy_file(file, &libraries)?;
        }
    }
    if name.ends_with("windows-gnu") {
        for object in ["rsbegin", "rsend"] {
            cmd!(
                shell,
                "rustc --target {name} --emit obj -o {libraries}/{object}.o {source}/rtstartup/{object}.rs"
            )
            .run()?;
        }
    }
    shell.write_file(stamp, compiler)?;
    Ok(Some(sysroot))
}
