//! Clippy on the code for Windows and macOS. It links nothing, so the C libraries aren't built for them.

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::cmd;

use super::Target;
use crate::project::Project;
use crate::setup;

/// The targets that are shipped.
const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// Each package that builds a C library, and the name that it `links` by.
const C_LIBRARIES: [(&str, &str); 3] =
    [("libsqlite3-sys", "sqlite3"), ("llama-cpp-sys-2", "llama"), ("openssl-sys", "openssl")];
/// The same for one that has no bindings, and that Linux doesn't use.
const OBJECTIVE_C_LIBRARY: &str = "objc2_exception_helper_0_1";

pub fn lint(project: &Project) -> Result<()> {
    // For its resource compiler, which the window's build script calls.
    setup::debian(project, "gcc-mingw-w64-x86-64-posix")?;
    let stand_ins = super::folder(project)?.join("stand-ins.toml");
    project.shell.write_file(&stand_ins, stand_ins_from_linux(project)?)?;
    for name in TARGETS {
        let Some(target) = Target::install(project, name)? else {
            project.leave_out(&format!("Linting the code for {name}"), "rust-src");
            continue;
        };
        let clippy = target.cargo("clippy")?.env("RC", "x86_64-w64-mingw32-windres");
        clippy.arg("--config").arg(&stand_ins).args(["--all-targets", "--", "-D", "warnings"]).run()?;
    }
    Ok(())
}

/// Cargo's settings that skip each C library's build script, and use the bindings that it made for Linux.
fn stand_ins_from_linux(project: &Project) -> Result<String> {
    // With the arguments of the `clippy` step, so that nothing is checked again.
    let clippy = cmd!(project.shell, "cargo clippy --locked --workspace --all-targets --quiet");
    let messages = clippy.args(["--message-format=json", "--", "-D", "warnings"]).ignore_status().read()?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let scripts: Vec<_> = messages.filter(|it| it["reason"] == "build-script-executed").collect();

    let mut settings = String::new();
    for target in TARGETS {
        settings += &format!("[target.{target}.{OBJECTIVE_C_LIBRARY}]\n");
        for (package, library) in C_LIBRARIES {
            let id = format!("#{package}@");
            let script =
                scripts.iter().find(|it| it["package_id"].as_str().is_some_and(|it| it.contains(&id)));
            let script = script.with_context(|| format!("{package} wasn't built for Linux"))?;
            let (cfgs, folder) = (&script["cfgs"], &script["out_dir"]);
            settings +=
                &format!("[target.{target}.{library}]\nrustc-cfg = {cfgs}\nrustc-env.OUT_DIR = {folder}\n");
        }
    }
    Ok(settings)
}
