//! Installs what is missing, and says so. With everything in place this takes a moment and no network.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::project::{LINUX, NPM, Programs, Project};

/// Large enough for real work on a laptop. No test needs it.
pub const LAPTOP_MODEL: &str = "SmolLM2-1.7B-Instruct-Q4_0.gguf";
/// Quick, and too small for real work.
pub const TEST_MODEL: &str = "SmolLM2-135M-Instruct-Q8_0.gguf";
pub const EMBEDDER: &str = "e5-small-v2-Q8_0.gguf";
/// The networks that find and that read the lines of a scan.
pub const RECOGNITION: [&str; 2] = ["PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"];
/// The models that every package has.
pub const SMALL_MODELS: [&str; 3] = [EMBEDDER, RECOGNITION[0], RECOGNITION[1]];
pub const PYTHON_SOURCES: &str = "src-tauri/crates/xtask/python";
pub const GET_CONDA: &str = "install micromamba, mamba or conda";
const VENV_PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

const QUIETLY: [&str; 2] = ["--quiet", "--disable-pip-version-check"];

const DEBIAN_FOR_BUILDING: &str = "build-essential ca-certificates cmake libclang-dev libssl-dev \
    libwebkit2gtk-4.1-dev pkg-config python3-venv";
const DEBIAN_FOR_TESTING: &str = "age at-spi2-core chromium chromium-driver dbus-x11 faketime fonts-dejavu-core \
    fonts-droid-fallback fonts-noto-core gnome-keyring imagemagick iproute2 openbox openssh-client openssl \
    poppler-utils procps qemu-user strace unzip webkit2gtk-driver xauth xclip xdotool xvfb";
/// Name, version and build of each program from conda-forge.
const CONDA_FOR_TESTING: [(&str, &str, &str); 6] = [
    ("actionlint", "1.7.12", "*"),
    ("cargo-deny", "0.19.0", "*"),
    ("llama.cpp", "9222", "cpu*"),
    ("ollama", "0.24.0", "cpu*"),
    ("shellcheck", "0.11.0", "*"),
    ("verapdf", "1.31.79", "*"),
];

/// The compilers and libraries. The build script installs the page's packages.
pub fn for_building(project: &Project) -> Result<()> {
    debian(project, DEBIAN_FOR_BUILDING)
}

/// The models that a user wants. The app opens without them, so one that can't be had is only reported.
pub fn for_running(project: &Project, programs: &Programs) {
    if let Err(error) = small_models(project, || Ok(programs.umc.clone())) {
        eprintln!("{error}. The app will offer to try again.");
    }
    if let Err(error) = model(project, LAPTOP_MODEL) {
        let without_it = "You can choose another model in the app, or work with notes only";
        eprintln!("{}\n{error}. {without_it}. The next run tries again.", error.root_cause());
    }
}

/// Gets the models that every package has, in the way that a user would. `umc` is built only if one is missing.
pub fn small_models(project: &Project, build_umc: impl FnOnce() -> Result<PathBuf>) -> Result<()> {
    let folder = &project.models;
    if SMALL_MODELS.iter().all(|name| folder.join(name).exists()) {
        return Ok(());
    }
    let umc = build_umc()?;
    eprintln!("Downloading the models for search and scans from huggingface.co and PyPI");
    let get = cmd!(project.shell, "{umc} model get --yes --to {folder}").quiet();
    get.run().context("the models for search and scans are missing: they couldn't be downloaded")
}

/// The path of a chat model, which is downloaded and converted first if it isn't there.
pub fn model(project: &Project, name: &str) -> Result<PathBuf> {
    let file = project.models.join(name);
    let make = || -> Result<()> {
        let python = python(project, "models.txt")?;
        eprintln!("Downloading a model from huggingface.co, and converting it to {name}");
        Ok(cmd!(project.shell, "{python} {PYTHON_SOURCES}/make_gguf.py {file}").quiet().run()?)
    };
    if !file.exists() {
        make().with_context(|| format!("{name} is missing: it couldn't be downloaded or converted"))?;
    }
    Ok(file)
}

/// The compilers, the quick chat model, the checkers, and the outside programs that the tests call, which are put on
/// the shell's `PATH`.
pub fn for_testing(project: &Project) -> Result<()> {
    for_building(project)?;
    model(project, TEST_MODEL)?;
    debian(project, DEBIAN_FOR_TESTING)?;
    node(project, "ui")?;
    python(project, "models.txt")?;
    python(project, "tests.txt")?;
    // Last on the path, because these folders also hold copies of programs that the system has.
    let mut path: Vec<_> = std::env::split_paths(&project.shell.var_os("PATH").unwrap_or_default()).collect();
    path.push(venv_programs(project));
    if LINUX {
        for (name, version, build) in CONDA_FOR_TESTING {
            path.extend(conda(project, name, version, build)?.map(|prefix| prefix.join("bin")));
        }
    }
    project.shell.set_var("PATH", std::env::join_paths(path)?);
    Ok(())
}

/// Installs system packages, named with spaces between them. Does nothing on Windows and macOS.
pub fn debian(project: &Project, names: &str) -> Result<()> {
    let shell = &project.shell;
    let format = "${Package} ${db:Status-Status}\n";
    let Ok(known) = cmd!(shell, "dpkg-query --show --showformat {format}").read() else {
        if LINUX {
            eprintln!("This isn't Debian. If a step fails, install this system's equivalents of: {names}");
        }
        return Ok(());
    };
    let installed: Vec<_> = known.lines().filter_map(|line| line.strip_suffix(" installed")).collect();
    let missing: Vec<_> = names.split(' ').filter(|name| !installed.contains(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("Installing Debian packages: {}", missing.join(" "));
    let as_root = if cmd!(shell, "id -u").read()? == "0" { None } else { Some("sudo") };
    let apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", "-o", "DPkg::Lock::Timeout=300"];
    cmd!(shell, "env {as_root...} {apt...} update")
        .run()
        .and_then(|()| {
            cmd!(shell, "env {as_root...} {apt...} install -y --no-install-recommends {missing...}").run()
        })
        .context("the packages above weren't installed; have an administrator install them, then try again")
}

/// Installs the npm packages of a folder, if its lock file is newer than they are.
pub fn node(project: &Project, folder: &str) -> Result<()> {
    let _inside = project.shell.push_dir(folder);
    let modified = |path| project.shell.current_dir().join(path).metadata().and_then(|it| it.modified());
    let locked = modified("package-lock.json").with_context(|| format!("{folder} has no lock file"))?;
    if !modified("node_modules/.package-lock.json").is_ok_and(|installed| installed >= locked) {
        eprintln!("Installing the npm packages of {folder}/");
        cmd!(project.shell, "{NPM} ci --no-audit --no-fund").run()?;
    }
    Ok(())
}

pub fn venv_programs(project: &Project) -> PathBuf {
    project.cache.join("venv").join(VENV_PROGRAMS)
}

pub fn conda_programs(project: &Project, name: &str) -> PathBuf {
    project.cache.join("tools").join(name).join("bin")
}

/// The venv's Python, once it has the packages in that list.
fn python(project: &Project, list: &str) -> Result<PathBuf> {
    python_in(project, "venv", list)
}

/// The same, for the venv of that name.
pub fn python_in(project: &Project, venv: &str, list: &str) -> Result<PathBuf> {
    let (shell, folder) = (&project.shell, project.cache.join(venv));
    let source = format!("{PYTHON_SOURCES}/{list}");
    let python = folder.join(VENV_PROGRAMS).join("python");
    let (stamp, wanted) = (folder.join(list), shell.read_file(&source)?);
    if !is_done(project, &stamp, &wanted) {
        eprintln!("Installing the Python packages in {source} into {}", folder.display());
        let system = if cfg!(windows) { "python" } else { "python3" };
        if cmd!(shell, "{python} -m pip --version").ignore_stderr().read().is_err() {
            cmd!(shell, "{system} -m venv {folder}").run().context("this needs Python 3.11 or later")?;
        }
        cmd!(shell, "{python} -m pip install {QUIETLY...} -r {source}").run()?;
        shell.write_file(stamp, wanted)?;
    }
    Ok(python)
}

/// Installs a package from conda-forge, and gives its folder. Without a conda client it gives nothing, and the
/// caller leaves its check out. CI may leave nothing out, so there that is an error.
pub fn conda(project: &Project, name: &str, version: &str, build: &str) -> Result<Option<PathBuf>> {
    let (shell, prefix) = (&project.shell, project.cache.join("tools").join(name));
    let (stamp, wanted) = (prefix.join("installed.txt"), format!("{name}={version}={build}"));
    if is_done(project, &stamp, &wanted) {
        return Ok(Some(prefix));
    }
    let answers = |&client: &&str| cmd!(shell, "{client} --version").read().is_ok();
    let Some(client) = ["micromamba", "mamba", "conda"].into_iter().find(answers) else {
        let is_ci = shell.var("CI").is_ok_and(|it| !["", "0", "false"].contains(&it.to_lowercase().as_str()));
        ensure!(!is_ci, "CI makes every check, so it needs {name} from conda-forge; {GET_CONDA}");
        return Ok(None);
    };
    eprintln!("Installing {name} {version} from conda-forge into {}", prefix.display());
    let task = if prefix.join("conda-meta").exists() { "install" } else { "create" };
    cmd!(shell, "{client} {task} -y -q -p {prefix} --override-channels -c conda-forge {wanted}").run()?;
    shell.write_file(stamp, wanted)?;
    Ok(Some(prefix))
}

/// Whether [`for_testing`] has installed this one of its packages from conda-forge.
pub fn has_conda(project: &Project, name: &str) -> bool {
    let path = project.shell.var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder == conda_programs(project, name) && folder.is_dir())
}

/// Whether `stamp` shows that this very installation was finished before.
pub fn is_done(project: &Project, stamp: &Path, wanted: &str) -> bool {
    project.shell.read_file(stamp).is_ok_and(|done| done == wanted)
}
