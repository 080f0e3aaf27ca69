//! The release build, with the engine's libraries beside the programs.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::Cmd;

use crate::project::{LINUX, Project};

/// Whether the engine is built once for each kind of processor. Apple's all have the same instructions.
const PICKS_INSTRUCTIONS: bool = !cfg!(target_os = "macos");
/// Leaves out a large library that only llama.cpp's own tools use.
const WITHOUT_COMMON: &str = "set(LLAMA_BUILD_COMMON OFF)\n";

/// Runs a `cargo build` for release. Gives the engine's libraries, which it has put into `folder`.
pub fn build(project: &Project, cargo: Cmd, folder: &Path) -> Result<Vec<PathBuf>> {
    // Outside the checkout, because cmake remembers the path, and only once, because it watches the file.
    let settings = project.cache.join("release.cmake");
    if !project.shell.read_file(&settings).is_ok_and(|it| it == WITHOUT_COMMON) {
        project.shell.write_file(&settings, WITHOUT_COMMON)?;
    }
    let cargo = cargo.arg("--release").env("CMAKE_PROJECT_INCLUDE", settings).envs(environment(project));
    if !PICKS_INSTRUCTIONS {
        cargo.run()?;
        return Ok(Vec::new());
    }
    let cargo = cargo.args(["--features", "umc-engine/dynamic-backends"]);
    eprintln!("$ {cargo}");
    // Cargo's own progress and errors still go to the terminal.
    let mut cargo = std::process::Command::from(cargo.arg("--message-format=json-render-diagnostics"));
    let output = cargo.stderr(std::process::Stdio::inherit()).output()?;
    anyhow::ensure!(output.status.success(), "the release build failed");
    let built = engine_folder(&String::from_utf8_lossy(&output.stdout)).context("cargo built no engine")?;

    let (shell, mut libraries) = (&project.shell, Vec::new());
    for part in [if cfg!(windows) { "bin" } else { "lib" }, "backends"] {
        for library in shell.read_dir(built.join(part))? {
            let name = library.file_name().unwrap_or_default().to_string_lossy();
            if name.ends_with(DLL_SUFFIX) {
                let copy = folder.join(&*name);
                // The old file may be in use, or a link to the one that is copied.
                shell.remove_path(&copy)?;
                shell.copy_file(&library, &copy)?;
                libraries.push(copy);
            }
        }
    }
    Ok(libraries)
}

/// Where cargo's messages say that llama.cpp was built.
fn engine_folder(messages: &str) -> Option<PathBuf> {
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    messages
        .filter(|it| it["package_id"].as_str().is_some_and(|id| id.contains("#llama-cpp-sys-2@")))
        .find_map(|it| it["out_dir"].as_str().map(PathBuf::from))
}

/// The `CMAKE_` variables go to llama.cpp, which reads them only in its first build.
fn environment(project: &Project) -> Vec<(&'static str, String)> {
    let mut variables = Vec::new();
    let mut set = |name, value: &str| variables.push((name, value.to_owned()));
    if let (true, Some(home)) = (cfg!(unix), dirs::home_dir()) {
        set("RUSTC_WRAPPER", &project.shell.current_dir().join("packaging/release-rustc").to_string_lossy());
        // Without `GGML_BACKEND_DIR`, the libraries don't name the folder that they were built in.
        let of_libraries = if LINUX { " -s -UGGML_BACKEND_DIR" } else { "" };
        let flags = format!("-O3 -DNDEBUG{of_libraries} '-ffile-prefix-map={}=/build'", home.display());
        set("CMAKE_C_FLAGS_RELEASE", &flags);
        set("CMAKE_CXX_FLAGS_RELEASE", &flags);
    }
    if LINUX {
        // Each library is one file, and finds the others beside itself.
        set("CMAKE_PLATFORM_NO_VERSIONED_SONAME", "ON");
        set("CMAKE_INSTALL_RPATH", "$ORIGIN");
    }
    if cfg!(target_env = "msvc") {
        // A user without an administrator can't install Microsoft's C++ runtime.
        set("RUSTFLAGS", "-C target-feature=+crt-static");
        set("LLAMA_STATIC_CRT", "1");
        set("CMAKE_MSVC_RUNTIME_LIBRARY", "MultiThreaded");
        // The libraries pass open files to each other, so they share the C runtime that is part of Windows.
        for kind in ["CMAKE_SHARED_LINKER_FLAGS", "CMAKE_MODULE_LINKER_FLAGS"] {
            set(kind, "/NODEFAULTLIB:libucrt.lib /DEFAULTLIB:ucrt.lib");
        }
    }
    if cfg!(target_os = "macos") {
        // As in `tauri.conf.json`. Unset, the C code would ask for the builder's own version.
        set("MACOSX_DEPLOYMENT_TARGET", "13.3");
    }
    variables
}
