//! What only the Windows programs do, under Wine. `cargo xtask test windows` builds them, and runs these tests and
//! some of the others on them.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::Value;

use crate::support::*;
use crate::talk::Talk;

const WEBVIEW2: &str =
    r"HKLM\Software\WOW6432Node\Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}";
const ENTRY: &str = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\UMC Vault";
/// An installer starts Wine's desktop, which would hold its pipes open for as long as any program runs.
const NO_PIPES: &str = ">/dev/null 2>&1";

/// The installers' tests share one registry.
static REGISTRY: Mutex<()> = Mutex::new(());

fn staged(name: &str) -> PathBuf {
    windows_stage().expect("`cargo xtask test windows` runs this test").join(name)
}

/// A path under Wine's own folder, which holds `drive_c`.
fn in_prefix(path: &str) -> PathBuf {
    staged("../prefix").join(path)
}

fn wine(desk: &Desk, arguments: &str) -> Run {
    desk.shell(&format!("exec {:?} {arguments}", staged("wine")), "")
}

fn on_linux(desk: &Desk, arguments: &str) -> Run {
    desk.shell(&format!("exec {BUILT_UMC:?} {arguments}"), "").status(0)
}

#[test]
#[ignore = "needs Wine"]
fn vault_made_on_linux_does_the_main_job_on_windows_and_goes_back() {
    let mut desk = Desk::empty();
    desk.with_models = true;
    on_linux(&desk, "init");
    on_linux(&desk, "session new lease --client 'Ærø Mills'");
    on_linux(&desk, "session set lease --transcripts on --yes");
    on_linux(&desk, "note add lease 'Zoë never eats meat or fish.' --yes");
    on_linux(&desk, "note add lease 'The rent is 950.' --anchor --yes");

    let found = desk.json("recall lease 'Who needs a vegetarian menu?'");
    assert!(found["keywords_only"].is_null(), "{found}");
    assert_eq!(found["hits"][0]["text"], "Zoë never eats meat or fish.");
    fs::create_dir(desk.path("Akten für 東京")).unwrap();
    desk.write("Akten für 東京/memo.txt", "The boiler was serviced in May.\r\n");
    desk.ok(r"doc add lease 'Akten für 東京\memo.txt' --yes");
    // The engine opens a model by its path, with C's own functions.
    std::os::unix::fs::symlink(models().join(CHAT_MODEL), desk.path("Akten für 東京/small.gguf")).unwrap();
    let chat = desk.piped(r"chat lease --json --model 'Akten für 東京\small.gguf'", "Say hello.\r\n");
    let reply = chat.status(0).json()["reply"].clone();
    assert_ne!(reply.as_str().unwrap(), "");
    desk.ok(r"export lease --out 'Akten für 東京\bundle.zip' --with documents --yes");
    for _ in ["a new file", "over the old one"] {
        desk.ok(r"backup 'Akten für 東京\backup'");
    }

    on_linux(&desk, "check");
    on_linux(&desk, "verify 'Akten für 東京/bundle.zip'").says("For Ærø Mills (lease)");
    fs::remove_dir_all(desk.path("home")).unwrap();
    on_linux(&desk, "restore 'Akten für 東京/backup'");
    on_linux(&desk, "doc text lease memo.txt").says("The boiler was serviced in May.");
    let conversation = &on_linux(&desk, "conversation list lease --json").json()[0]["id"];
    let turns: Value = on_linux(&desk, &format!("conversation show lease {conversation} --json")).json();
    assert_eq!((&turns["turns"][0]["user"], &turns["turns"][0]["reply"]), (&"Say hello.".into(), &reply));
}

#[test]
#[ignore = "needs Wine"]
fn home_on_a_share_or_on_google_drives_disk_gets_a_warning() {
    let desk = Desk::empty();
    for home in ["drive_f/vault", "drive_g/Meine Ablage", "drive_n/vault"] {
        let _ = fs::remove_dir_all(in_prefix(home));
    }
    desk.run(r"init --home 'G:\Meine Ablage\vault'")
        .status(0)
        .says("is on Google Drive")
        .says(r"AppData\Local");
    desk.run(r"init --home 'N:\vault'").status(0).says("is on a network share");
    desk.run(r"check --home 'N:\vault'").status(0).says("is on a network share");
    assert!(!desk.run(r"init --home 'F:\vault'").status(0).err.contains("is on"));
}

#[test]
#[ignore = "needs Wine"]
fn window_without_its_web_view_says_so_and_ends() {
    let desk = Desk::empty();
    let (wine, program) = (staged("wine"), staged("portable/umc-desktop.exe"));
    desk.write(
        "run.sh",
        format!(
            "{wine:?} {program:?} & window=$!
             dialog=$(timeout 120 xdotool search --sync --onlyvisible --name '^UMC Vault$') || kill $window
             while xdotool windowfocus $dialog key Return; do sleep 1; done; wait $window"
        ),
    );
    desk.shell("xvfb-run -a sh run.sh", "").status(1);
    assert!(desk.path("home/window.lock").exists());
}

/// Installs silently, upgrades and uninstalls.
fn assert_installs(kind: &str, hive: &str, folder: &str, start_menu: &str) {
    let (desk, _alone) = (Desk::new(), REGISTRY.lock());
    let (installer, place) =
        (staged(&format!("umc-vault-{kind}-setup.exe")), in_prefix("drive_c").join(folder));
    let shortcut = in_prefix("drive_c").join(start_menu).join("Start Menu/Programs/UMC Vault.lnk");
    let (install, folder) =
        (format!("{installer:?} /S {NO_PIPES}"), format!(r"C:\{}", folder.replace('/', r"\")));
    let entry = || wine(&desk, &format!(r"reg query '{hive}\{ENTRY}'"));
    let _ = fs::remove_dir_all(&place);

    wine(&desk, &format!("reg delete '{WEBVIEW2}' /f"));
    desk.shell(&format!("WEBVIEW2_FAILS=1 {:?} {install}", staged("wine")), "").status(4);
    assert!(!place.exists());
    wine(&desk, &install).status(0);
    wine(&desk, &format!("reg query '{WEBVIEW2}'")).status(0);
    entry().status(0).says(&folder).says(env!("CARGO_PKG_VERSION"));
    assert!(shortcut.exists() && !place.join("data").exists());
    // The embedder is found beside the programs.
    let umc = format!(r"'{folder}\umc.exe'");
    wine(&desk, &format!("{umc} note add alder-lease 'The rent is 950.' --yes")).status(0);
    let found =
        wine(&desk, &format!("{umc} recall alder-lease 'What does it cost?' --json")).status(0).json();
    assert!(found["keywords_only"].is_null(), "{found}");

    fs::write(place.join("models/own.gguf"), "An administrator put this here.").unwrap();
    // `_?=` keeps the uninstaller from handing over to a copy of itself, so that it can be waited for.
    desk.write(
        "uninstall.cmd",
        format!("\"{folder}\\uninstall.exe\" /S _?={folder}\r\nexit %errorlevel%\r\n"),
    );
    let uninstall = format!("cmd /c uninstall.cmd {NO_PIPES}");
    let mut relay = Talk::start(&desk, &format!("exec {:?} {umc} mcp 0123456789abcdef", staged("wine")));
    relay.say(r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#, "}\n");
    wine(&desk, &install).status(3);
    wine(&desk, &uninstall).status(3);
    relay.end();
    wine(&desk, &install).status(0);
    wine(&desk, &format!("{umc} check")).status(0);

    wine(&desk, &uninstall).status(0);
    let left: Vec<_> = read_folder(&place).into_iter().map(|(path, _)| path).collect();
    assert_eq!(left, ["models/own.gguf", "uninstall.exe"].map(PathBuf::from));
    entry().status(1);
    assert!(!shortcut.exists());

    wine(&desk, &format!(r"{install} '/D=C:\Apps'")).status(0);
    wine(&desk, &install).status(0);
    entry().says(r"C:\Apps\umc-desktop.exe");
    assert!(!place.join("umc.exe").exists());
    wine(&desk, &format!(r"'C:\Apps\uninstall.exe' /S '_?=C:\Apps' {NO_PIPES}")).status(0);
}

#[test]
#[ignore = "needs Wine"]
fn machine_installer_puts_the_programs_in_program_files_without_a_question() {
    assert_installs("machine", "HKLM", "Program Files/UMC Vault", "ProgramData/Microsoft/Windows");
}

#[test]
#[ignore = "needs Wine"]
fn user_installer_stays_in_the_users_own_folders() {
    let user = Desk::empty().shell("id -un", "").out;
    let [folder, start_menu] = ["Local/UMC Vault", "Roaming/Microsoft/Windows"]
        .map(|path| format!("users/{}/AppData/{path}", user.trim()));
    assert_installs("user", "HKCU", &folder, &start_menu);
}
