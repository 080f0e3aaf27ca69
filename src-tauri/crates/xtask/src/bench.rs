//! Installs the peers, builds the programs, and hands over to `umc-bench`.

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::project::{LINUX, Profile, Project};
use crate::setup::{self, EMBEDDER, LAPTOP_MODEL, PYTHON_SOURCES};

pub fn run(project: &Project, options: &[&str]) -> Result<()> {
    ensure!(LINUX, "the benchmark runs only on Linux");
    let (shell, cache) = (&project.shell, project.cache.join("bench"));
    setup::for_testing(project)?;
    ensure!(
        setup::has_conda(project, "llama.cpp"),
        "a tokeniser comes from conda-forge; {}",
        setup::GET_CONDA
    );
    setup::debian(project, "fonts-urw-base35 tesseract-ocr tesseract-ocr-eng time")?;
    setup::node(project, "tests")?;
    shell.create_dir(&cache)?;
    let automation = project.build_for_automation(Profile::Release)?;
    let programs = project.build(Profile::Release, &["--bin", "umc-bench", "--bin", "empty-window"])?;
    setup::small_models(project, || Ok(programs.umc.clone()))?;
    let bench = programs.umc.with_file_name("umc-bench");
    let paths = [
        ("UMC_BENCH_CACHE", cache),
        ("UMC_LAPTOP_MODEL", setup::model(project, LAPTOP_MODEL)?),
        ("UMC_EMBEDDER", project.models.join(EMBEDDER)),
        ("UMC_LLAMA", setup::conda_programs(project, "llama.cpp")),
        ("UMC_MEM0_PYTHON", setup::python_in(project, "mem0", "mem0.txt")?),
        ("UMC_MEM0_DRIVER", shell.current_dir().join(PYTHON_SOURCES).join("mem0_driver.py")),
        ("UMC_FASTEMBED_PYTHON", setup::python_in(project, "fastembed", "fastembed.txt")?),
        ("UMC_FASTEMBED_DRIVER", shell.current_dir().join(PYTHON_SOURCES).join("fastembed_driver.py")),
        ("UMC_EMPTY_WINDOW", programs.umc.with_file_name("empty-window")),
        ("UMC_DESKTOP_AUTOMATION", automation),
        ("UMC_DESKTOP", programs.desktop),
        ("UMC_BIN", programs.umc),
    ];
    Ok(cmd!(shell, "{bench} {options...}").envs(paths).run()?)
}
