//! Every check, quickest first. One that fails doesn't stop the others.

use std::time::Instant;

use anyhow::{Result, bail, ensure};
use xshell::cmd;

use crate::cross;
use crate::project::{LINUX, NPM, Profile, Project};
use crate::setup::{self, PYTHON_SOURCES};

struct Step {
    name: &'static str,
    linux_only: bool,
    run: fn(&Project) -> Result<()>,
}

const STEPS: [Step; 10] = [
    Step { name: "format", linux_only: false, run: format },
    Step { name: "python", linux_only: false, run: python },
    Step { name: "scripts", linux_only: true, run: scripts },
    Step { name: "dependencies", linux_only: true, run: dependencies },
    Step { name: "ui", linux_only: false, run: ui },
    Step { name: "clippy", linux_only: false, run: clippy },
    Step { name: "other-systems", linux_only: true, run: cross::lint },
    Step { name: "rust", linux_only: false, run: rust },
    Step { name: "end-to-end", linux_only: true, run: end_to_end },
    Step { name: "windows", linux_only: true, run: cross::test_under_wine },
];
/// Steps that take too long for every run.
const ONLY_IF_NAMED: [&str; 1] = ["windows"];

/// Tests that call programs which set-up installs only on Linux.
const NEED_LINUX_TOOLS: [&str; 6] = [
    "outside_tools::",
    "page::",
    "report::",
    "servers::",
    "encrypted_bundle_opens_with_its_passphrase_alone",
    "text_is_in_the_bundle_exactly_when_the_preview_says_so",
];

/// Tests that call a program from conda-forge: the package, the test, and what it checks.
const NEED_CONDA: [(&str, &str, &str); 3] = [
    ("llama.cpp", "servers::llama_server_", "Turns against a real llama-server"),
    ("ollama", "servers::ollama_", "Turns against a real Ollama"),
    ("verapdf", "report::report_is_pdf_a_", "That the report is valid PDF/A"),
];

/// Runs the steps named, or the usual ones.
pub fn run(project: &Project, wanted: &[&str]) -> Result<()> {
    let names = STEPS.map(|step| step.name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(name)) {
        bail!("there is no step `{unknown}`; choose from: {}", names.join(", "));
    }
    setup::for_testing(project)?;
    let (mut summary, mut failed) = (String::new(), Vec::new());
    for Step { name, linux_only, run } in STEPS {
        if !wanted.contains(&name) && (!wanted.is_empty() || ONLY_IF_NAMED.contains(&name)) {
            continue;
        }
        let (started, left_out) = (Instant::now(), project.left_out.borrow().len());
        let verdict = match (LINUX || !linux_only).then(|| run(project)) {
            None => "Linux only",
            Some(Ok(())) if project.left_out.borrow().len() > left_out => "ok in part",
            Some(Ok(())) => "ok",
            Some(Err(error)) => {
                eprintln!("{name}: {error:#}");
                failed.push(name);
                "FAILED"
            }
        };
        summary += &format!("\n{name:<14}{verdict:<11}{:>4} s", started.elapsed().as_secs());
    }
    eprintln!("{summary}");
    if let left_out @ [_, ..] = project.left_out.borrow().as_slice() {
        eprintln!("\nThese checks were left out. To make them too, {}.", setup::GET_CONDA);
        left_out.iter().for_each(|check| eprintln!("  {check}"));
    }
    ensure!(failed.is_empty(), "repeat what failed with `cargo xtask test {}`", failed.join(" "));
    Ok(())
}

/// Whether a check that needs this package can be made. If not, it is listed as left out.
fn can_check(project: &Project, check: &str, package: &str) -> bool {
    let is_here = setup::has_conda(project, package);
    if !is_here {
        project.leave_out(check, package);
    }
    is_here
}

fn format(project: &Project) -> Result<()> {
    Ok(cmd!(project.shell, "cargo fmt --all --check").run()?)
}

fn python(project: &Project) -> Result<()> {
    let (shell, programs) = (&project.shell, setup::venv_programs(project));
    let _inside = shell.push_dir(PYTHON_SOURCES);
    let cache = project.target.join("mypy");
    cmd!(shell, "{programs}/ruff check --no-cache").run()?;
    cmd!(shell, "{programs}/ruff format --no-cache --check").run()?;
    Ok(cmd!(shell, "{programs}/mypy --cache-dir {cache} .").run()?)
}

fn scripts(project: &Project) -> Result<()> {
    if can_check(project, "Linting the shell scripts", "shellcheck") {
        cmd!(project.shell, "shellcheck .ci/run packaging/release-rustc").run()?;
    }
    if can_check(project, "Linting the workflow", "actionlint") {
        cmd!(project.shell, "actionlint .github/workflows/ci.yml").run()?;
    }
    Ok(())
}

fn dependencies(project: &Project) -> Result<()> {
    let (shell, programs) = (&project.shell, setup::conda_programs(project, "cargo-deny"));
    if can_check(project, "The dependencies' licences, duplicates and sources", "cargo-deny") {
        // Advisories are left out: they need the network, and change while the code doesn't.
        cmd!(shell, "{programs}/cargo-deny --locked --workspace check licenses bans sources").run()?;
    }
    let tree = cmd!(shell, "cargo tree --locked --package umc --edges normal,build --prefix none").read()?;
    let of_window = |line: &&str| ["tauri", "wry", "webkit", "gtk"].iter().any(|it| line.starts_with(it));
    match tree.lines().find(of_window) {
        Some(line) => bail!("`umc` must build without a web view, but depends on {line}"),
        None => Ok(()),
    }
}

fn npm_scripts(project: &Project, folder: &str, scripts: &[&str]) -> Result<()> {
    setup::node(project, folder)?;
    let _inside = project.shell.push_dir(folder);
    scripts.iter().try_for_each(|script| Ok(cmd!(project.shell, "{NPM} run {script}").run()?))
}

fn ui(project: &Project) -> Result<()> {
    npm_scripts(project, "ui", &["lint", "check", "test"])
}

fn clippy(project: &Project) -> Result<()> {
    Ok(cmd!(project.shell, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?)
}

/// Apart from the rest of set-up, so that the steps that only read the code needn't build it.
pub fn small_models(project: &Project) -> Result<()> {
    setup::small_models(project, || Ok(project.build(Profile::Debug, &[])?.umc))
}

fn rust(project: &Project) -> Result<()> {
    small_models(project)?;
    let skips: Vec<_> = if LINUX {
        let impossible = NEED_CONDA.iter().filter(|(package, _, check)| !can_check(project, check, package));
        impossible.map(|(_, test, _)| *test).collect()
    } else {
        NEED_LINUX_TOOLS.into()
    };
    let skips = skips.into_iter().flat_map(|name| ["--skip", name]);
    Ok(cmd!(project.shell, "cargo test --locked --workspace --no-fail-fast -- {skips...}").run()?)
}

fn end_to_end(project: &Project) -> Result<()> {
    small_models(project)?;
    let shell = &project.shell;
    let automation = project.build_for_automation(Profile::Debug)?;
    let shipped = project.build(Profile::Debug, &[])?;
    let _programs = [
        shell.push_env("UMC_BIN", shipped.umc),
        shell.push_env("UMC_DESKTOP", shipped.desktop),
        shell.push_env("UMC_DESKTOP_AUTOMATION", automation),
    ];
    npm_scripts(project, "tests", &["lint", "test"])
}
