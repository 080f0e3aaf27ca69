//! The Windows programs, built with MinGW and tested under Wine.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, cmd};

use super::wine::{COMPILER, Wine};
use super::{SOURCES, Target};
use crate::package::nsis;
use crate::project::Project;
use crate::setup::{self, EMBEDDER};

const TARGET: &str = "x86_64-pc-windows-gnu";
/// Official builds of NSIS make 32-bit installers, for which Wine would need a second architecture.
const NSIS_TARGET: &str = "-XTarget amd64-unicode";
/// How the names of the command line's tests begin that run on `umc.exe`: those about files, locks, pipes and
/// workers. Many of the others watch a Linux process, and the rest would show nothing new.
const COMMAND_LINE_TESTS: [&str; 13] = [
    "windows::",
    "chat::off_the_record",
    "conversation::",
    "disks::home_in_a_synced",
    "documents::a_protected_pdf",
    "documents::attachments_are",
    "drafts::comparison_in_word",
    "format_1::",
    "mcp::",
    "memory::closing",
    "passphrase::a_passphrase_file_is",
    "record::recovery_key",
    "record::writers",
];
/// It runs first and alone: Wine has one desktop, which keeps the display of the program that started it.
const WINDOW_TEST: &str = "windows::window_without";

pub fn test_under_wine(project: &Project) -> Result<()> {
    setup::debian(project, "g++-mingw-w64-x86-64-posix nsis perl wine wine64")?;
    let target = Target::install(project, TARGET)?;
    let target = target.with_context(|| format!("this needs rustup, or else {}", setup::GET_CONDA))?;
    // Naming a test brings in the features that the tests' dependencies ask for.
    cargo(&target, "build")?.args(["--bin", "umc", "--bin", "umc-desktop", "--test", "vault"]).run()?;
    crate::test::small_models(project)?;
    let wine = Wine::start(project)?;
    let stage = stage(project, &wine)?;

    let from_linux = |filters: &[&str]| {
        let test = cmd!(project.shell, "cargo test --locked --workspace --test cli -- --include-ignored");
        test.args(filters).env("UMC_WINDOWS", &stage).run()
    };
    let window = from_linux(&[WINDOW_TEST]);
    let command_line = from_linux(&[&COMMAND_LINE_TESTS[..], &["--skip", WINDOW_TEST]].concat());
    let as_windows_programs = |arguments: &[&str]| -> Result<()> {
        let runner = ("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", stage.join("wine"));
        Ok(cargo(&target, "test")?.args(arguments).envs([runner]).run()?)
    };
    let vault = as_windows_programs(&["--test", "vault"]);
    let named_pipe = as_windows_programs(&["--test", "core", "sharing::"]);
    vault.and(named_pipe).and(Ok(window.and(command_line)?))
}

/// With what llama.cpp's build script needs.
fn cargo<'a>(target: &'a Target, task: &str) -> Result<Cmd<'a>> {
    let shell = &target.project.shell;
    // CMake remembers this path, so it must outlast the checkout.
    let settings = super::folder(target.project)?.join("llama.cmake");
    shell.copy_file(format!("{SOURCES}/llama.cmake"), &settings)?;
    // For another system, libclang doesn't find even its own `stdbool.h`.
    let headers = format!("-idirafter {}", cmd!(shell, "{COMPILER} -print-file-name=include").read()?);
    let cargo = target.cargo(task)?.env("CMAKE_PROJECT_INCLUDE", settings);
    Ok(cargo.env("BINDGEN_EXTRA_CLANG_ARGS_x86_64_pc_windows_gnu", headers))
}

/// A folder with a portable copy, its installers, and the scripts `wine` and `umc`, which need no environment.
fn stage(project: &Project, wine: &Wine) -> Result<PathBuf> {
    let (shell, stage) = (&project.shell, project.cache.join("wine/stage"));
    let built = super::folder(project)?.join(TARGET).join("cross");
    shell.remove_path(&stage)?;
    let portable = shell.create_dir(stage.join("portable"))?;
    for name in ["umc.exe", "umc-desktop.exe", "WebView2Loader.dll"] {
        shell.copy_file(built.join(name), &portable)?;
    }
    shell.create_dir(portable.join("data"))?;
    shell.copy_file(project.models.join(EMBEDDER), shell.create_dir(portable.join("models"))?)?;

    let webview2 = stage.join("webview2.exe");
    cmd!(shell, "makensis -V2 {NSIS_TARGET} -DOUTPUT={webview2} {SOURCES}/webview2.nsi").run()?;
    let options = [NSIS_TARGET.into(), "-DCOMPRESS=off".into()];
    let sources = nsis::Sources { folder: &portable, webview2: &webview2, options: &options };
    nsis::build(project, &sources, &stage.join("umc-vault").to_string_lossy())?;

    let variables = wine.environment().map(|(name, value)| format!("{name}='{}'", value.display())).join(" ");
    // Wine decodes arguments and file names by the locale.
    script(project, &stage.join("wine"), &format!("{variables} LC_CTYPE=C.UTF-8 exec wine"))?;
    script(
        project,
        &stage.join("umc"),
        &format!("exec {:?} {:?}", stage.join("wine"), built.join("umc.exe")),
    )?;
    Ok(stage)
}

fn script(project: &Project, path: &Path, command: &str) -> Result<()> {
    project.shell.write_file(path, format!("#!/bin/sh\n{command} \"$@\"\n"))?;
    Ok(cmd!(project.shell, "chmod +x {path}").quiet().run()?)
}
