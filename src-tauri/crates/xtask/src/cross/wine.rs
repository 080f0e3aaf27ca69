//! A Windows of the project's own, under Wine.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Cmd, cmd};

use super::SOURCES;
use crate::project::Project;
use crate::setup;

pub const COMPILER: &str = "x86_64-w64-mingw32-g++-posix";
/// Without Mono and Gecko, which Wine would offer to download, and without entries in the user's own menus.
const OVERRIDES: &str = "mscoree,mshtml,winemenubuilder.exe=";
/// An ordinary disk, one that is labelled as Google Drive's, and a network drive.
const DRIVES: [(&str, &str); 3] = [("f:", "hd"), ("g:", "hd"), ("n:", "network")];

/// Its server runs until this is dropped, which saves a second at each start of a program.
pub struct Wine<'a> {
    project: &'a Project,
    prefix: PathBuf,
}

impl<'a> Wine<'a> {
    pub fn start(project: &'a Project) -> Result<Self> {
        let (shell, wine) = (&project.shell, Self { project, prefix: project.cache.join("wine/prefix") });
        let (stamp, version) =
            (wine.prefix.join("installed.txt"), wine.command("wine").arg("--version").read()?);
        let version = format!("{version} {DRIVES:?}");
        let is_new = !setup::is_done(project, &stamp, &version);
        if is_new {
            shell.remove_path(&wine.prefix)?;
            shell.create_dir(&wine.prefix)?;
            wine.in_background("wineboot", "--init")?;
            wine.add_drives()?;
            wine.in_background("wineserver", "--wait")?;
        }
        wine.in_background("wineserver", "--persistent")?;
        // Its services start now. Otherwise they would inherit a test's pipes, and hold them open.
        wine.in_background("wineboot", "--init")?;
        wine.add_stand_ins()?;
        shell.write_file(stamp, version)?;
        Ok(wine)
    }

    pub fn environment(&self) -> [(&'static str, &Path); 4] {
        [
            ("WINEPREFIX", &self.prefix),
            // Debian's Wine looks for its server there. With a test's own folder it would start a second one.
            ("TMPDIR", &self.prefix),
            ("WINEDEBUG", "-all".as_ref()),
            ("WINEDLLOVERRIDES", OVERRIDES.as_ref()),
        ]
    }

    fn command(&self, program: &str) -> Cmd<'_> {
        cmd!(self.project.shell, "{program}").envs(self.environment()).env_remove("DISPLAY")
    }

    /// Waits for a program, but not for those that it leaves running.
    fn in_background(&self, program: &str, argument: &str) -> Result<()> {
        let mut command = std::process::Command::from(self.command(program).arg(argument));
        command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).status()?;
        Ok(())
    }

    /// Wine sees them from its next start.
    fn add_drives(&self) -> Result<()> {
        for (drive, kind) in DRIVES {
            let folder = self.project.shell.create_dir(self.prefix.join(format!("drive_{}", &drive[..1])))?;
            let link = self.prefix.join("dosdevices").join(drive);
            cmd!(self.project.shell, "ln -s {folder} {link}").quiet().run()?;
            let key = r"HKLM\Software\Wine\Drives";
            self.command("wine").args(["reg", "add", key, "/v", drive, "/d", kind, "/f"]).quiet().run()?;
        }
        Ok(self.project.shell.write_file(self.prefix.join("drive_g/.windows-label"), "Google Drive\n")?)
    }

    /// Builds what Wine lacks and the tests need.
    fn add_stand_ins(&self) -> Result<()> {
        let (shell, system) = (&self.project.shell, self.prefix.join("drive_c/windows/system32"));
        let (random, openssl) = (system.join("bcryptprimitives.dll"), system.join("openssl.exe"));
        if !random.exists() {
            cmd!(shell, "{COMPILER} -x c -shared -o {random} {SOURCES}/bcryptprimitives.c").run()?;
        }
        Ok(cmd!(shell, "{COMPILER} -x c -o {openssl} {SOURCES}/openssl.c -lbcrypt").run()?)
    }
}

impl Drop for Wine<'_> {
    /// Ends the programs of this prefix, and no others.
    fn drop(&mut self) {
        let _ = self.in_background("wineserver", "--kill");
    }
}
