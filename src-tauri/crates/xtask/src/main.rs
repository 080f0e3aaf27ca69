//! `cargo xtask`: each task does all of its own set-up, then its work.

mod bench;
mod cross;
mod package;
mod project;
mod release;
mod setup;
mod test;

use std::process::ExitCode;

use anyhow::Result;
use xshell::cmd;

use crate::project::{Profile, Project};

const USAGE: &str = "\
Usage: cargo xtask TASK

  run [--debug]    Build the app and open it, with a model that runs on a laptop
  test [STEP...]   Run every check, or only those named
  bench [ROW...]   Time the app beside its peers; `bench --help` lists the options
  setup            Install all that `test` needs, and do no more
  package          Write this system's installer and portable archive into dist/";

fn run(project: &Project, profile: Profile) -> Result<()> {
    setup::for_building(project)?;
    let programs = project.build(profile, &[])?;
    setup::for_running(project, &programs);
    let app = programs.desktop;
    Ok(cmd!(project.shell, "{app}").run()?)
}

fn main() -> Result<ExitCode> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let project = &Project::find()?;
    match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["run"] => run(project, Profile::Release)?,
        ["run", "--debug"] => run(project, Profile::Debug)?,
        ["test", steps @ ..] => test::run(project, steps)?,
        ["bench", options @ ..] => bench::run(project, options)?,
        ["package"] => package::run(project)?,
        ["setup"] => setup::for_testing(project).and_then(|()| test::small_models(project))?,
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => {
            eprintln!("{USAGE}");
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}
