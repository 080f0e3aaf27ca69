//! The two Windows installers, made by NSIS from `packaging/windows/installer.nsi`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::cmd;

use super::VERSION;
use crate::project::Project;

/// Microsoft's lasting address for the offline installer of WebView2 for x64.
const WEBVIEW2: &str = "https://go.microsoft.com/fwlink/?linkid=2124701";
/// What only a portable copy has.
const NOT_INSTALLED: [&str; 2] = ["data", "README.txt"];
const RUN_SCRIPT: [&str; 4] = ["-NoProfile", "-ExecutionPolicy", "Bypass", "-File"];

/// What the installers are made from.
pub struct Sources<'a> {
    /// The folder of a portable copy.
    pub folder: &'a Path,
    /// A program that installs the web view.
    pub webview2: &'a Path,
    /// More arguments for `makensis`.
    pub options: &'a [String],
}

/// Signs the programs of a portable copy, if there is a certificate, and makes its installers.
pub fn release(project: &Project, folder: &Path, stem: &str) -> Result<()> {
    let (shell, webview2) = (&project.shell, folder.with_file_name("webview2.exe"));
    cmd!(shell, "curl --fail --location --proto =https --output {webview2} {WEBVIEW2}").run()?;
    // Windows PowerShell can't load the modules of a newer one that started this.
    shell.set_var("PSModulePath", "");
    cmd!(shell, "powershell {RUN_SCRIPT...} packaging/windows/require-microsoft.ps1 {webview2}").run()?;
    let mut options = Vec::new();
    if shell.var("UMC_WINDOWS_THUMBPRINT").is_ok() {
        let script = shell.current_dir().join(r"packaging\windows\sign.ps1");
        for file in shell.read_dir(folder)? {
            if file.extension().is_some_and(|it| it == "exe" || it == "dll") {
                cmd!(shell, "powershell {RUN_SCRIPT...} {script} {file}").run()?;
            }
        }
        options.push(format!("-DSIGN=powershell {} \"{}\"", RUN_SCRIPT.join(" "), script.display()));
    }
    build(project, &Sources { folder, webview2: &webview2, options: &options }, stem)
}

/// Writes `STEM-machine-setup.exe` and `STEM-user-setup.exe`.
pub fn build(project: &Project, sources: &Sources, stem: &str) -> Result<()> {
    let Sources { folder, webview2, options } = *sources;
    let (shell, makensis) = (&project.shell, makensis(project)?);
    let (files, root) = (folder.with_file_name("files.nsh"), shell.current_dir());
    shell.write_file(&files, file_macros(project, folder)?)?;
    let (icon, script) = (root.join("icons").join("icon.ico"), root.join("packaging/windows/installer.nsi"));
    for (kind, machine) in [("machine", Some("-DMACHINE")), ("user", None)] {
        cmd!(shell, "{makensis} -V2 -WX -INPUTCHARSET UTF8 {options...} {machine...} -DVERSION={VERSION}")
            .args([("FILES", &*files), ("ICON", &icon), ("WEBVIEW2", webview2)].map(define))
            .arg(format!("-DOUTPUT={stem}-{kind}-setup.exe"))
            .arg(&script)
            .run()?;
    }
    Ok(())
}

fn define((name, path): (&str, &Path)) -> String {
    format!("-D{name}={}", path.display())
}

/// NSIS doesn't put itself on the path.
fn makensis(project: &Project) -> Result<PathBuf> {
    let shell = &project.shell;
    let usual = shell.var_os("ProgramFiles(x86)").map(|it| Path::new(&it).join(r"NSIS\makensis.exe"));
    let answers = |program: &PathBuf| cmd!(shell, "{program} -VERSION").read().is_ok();
    let found = [Some("makensis".into()), usual].into_iter().flatten().find(answers);
    found.context("the installers need NSIS 3.08 or later; `winget install NSIS.NSIS` installs it")
}

/// The macros that install a folder's files, and that remove just those.
fn file_macros(project: &Project, folder: &Path) -> Result<String> {
    let (mut install, mut remove) = (String::new(), String::new());
    let mut folders = vec![(folder.to_owned(), "$INSTDIR".to_owned())];
    while let Some((from, to)) = folders.pop() {
        install += &format!("SetOutPath \"{to}\"\n");
        for path in project.shell.read_dir(from)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if NOT_INSTALLED.contains(&name.as_str()) {
                continue;
            }
            // Each removal goes before the earlier ones, so that a folder is empty by its turn.
            if path.is_dir() {
                remove.insert_str(0, &format!("RMDir \"{to}\\{name}\"\n"));
                folders.push((path, format!("{to}\\{name}")));
            } else {
                install += &format!("File \"{}\"\n", path.display());
                remove.insert_str(0, &format!("Delete \"{to}\\{name}\"\n"));
            }
        }
    }
    Ok(format!("!macro InstallFiles\n{install}!macroend\n!macro RemoveFiles\n{remove}!macroend\n"))
}
