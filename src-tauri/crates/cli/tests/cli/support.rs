//! A user's desk: a home, a passphrase file and a folder to run `umc` in.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use serde_json::{Value, json};
use tempfile::TempDir;
use umc_record::{Profile, make_random};
use umc_vault::{Home, RecoveryKey};

use crate::reader;

pub const BUILT_UMC: &str = env!("CARGO_BIN_EXE_umc");
pub const PASSPHRASE: &str = "seven herons at dawn";
pub const CHAT_MODEL: &str = "SmolLM2-135M-Instruct-Q8_0.gguf";
const SESSIONS: [(&str, &str); 2] = [("alder-lease", "Alder Mills"), ("birch-audit", "Birch Foods")];

/// Relative paths, and what they hold.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// The recovery key and files of a home with [`SESSIONS`], made once. The first keeps transcripts.
static TEMPLATE: LazyLock<(String, Files)> = LazyLock::new(|| {
    let (dir, recovery) = (TempDir::new().unwrap(), RecoveryKey::make());
    let home = Home::create(dir.path(), PASSPHRASE, &recovery).unwrap();
    for ((id, client), keep_transcripts) in SESSIONS.into_iter().zip([true, false]) {
        let (id, client, title) = (id.into(), client.into(), "Advice".into());
        let profile = Profile { id, client, title, keep_transcripts, ..Profile::default() };
        home.create_session(profile, None).unwrap();
    }
    home.preferences().unwrap();
    drop(home);
    cheapen_passphrase(dir.path(), &recovery);
    (recovery.reveal().to_string(), read_folder(dir.path()))
});

/// Wraps the root key at the lowest cost that the format allows, a third of a new home's.
fn cheapen_passphrase(dir: &Path, recovery: &RecoveryKey) {
    let seal = |key: &[u8], label: &str, msg: &[u8]| {
        let (cipher, nonce) = (XChaCha20Poly1305::new_from_slice(key).unwrap(), make_random::<24>().unwrap());
        let sealed = cipher.encrypt(&nonce.into(), Payload { msg, aad: label.as_bytes() }).unwrap();
        hex::encode([&nonce[..], &sealed].concat())
    };
    let (mut keys, mut key, salt) = (reader::key_file(dir), [0; 32], [7; 16]);
    let root = reader::root_by_recovery_key(&keys, recovery);
    let argon2 = argon2::Argon2::from(argon2::Params::new(65_536, 2, 1, None).unwrap());
    argon2.hash_password_into(PASSPHRASE.as_bytes(), &salt, &mut key).unwrap();
    keys["passphrase"] = json!({ "memory_kib": 65_536, "passes": 2, "salt": hex::encode(salt), "root": seal(&key, "root", &root) });
    let line = format!("{keys}\n");
    let tag = seal(&root, &line, &[]);
    reader::edit_key_files(dir, |_| format!("umc-keys 1\n{tag}\n{line}"));
}

/// Everything under a folder: files, and the folders that hold them.
pub fn walk(dir: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(dir).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> = paths.flat_map(|path| [walk(&path), vec![path]].concat()).collect();
    all.sort();
    all
}

pub fn read_folder(dir: &Path) -> Files {
    let read = |path: PathBuf| (path.strip_prefix(dir).unwrap().to_owned(), fs::read(&path).unwrap());
    walk(dir).into_iter().filter(|path| path.is_file()).map(read).collect()
}

pub fn write_folder(dir: &Path, files: &Files) {
    for (path, bytes) in files {
        fs::create_dir_all(dir.join(path).parent().unwrap()).unwrap();
        fs::write(dir.join(path), bytes).unwrap();
    }
}

pub fn models() -> PathBuf {
    std::env::var_os("UMC_MODELS").expect("UMC_MODELS must name the folder of test models").into()
}

/// The folder that `cargo xtask test windows` prepares. With it, `$UMC` is the Windows program under Wine.
pub fn windows_stage() -> Option<PathBuf> {
    std::env::var_os("UMC_WINDOWS").map(Into::into)
}

pub fn document(name: &str) -> String {
    format!("{}/../documents/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// One field of each object in a list.
pub fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}

pub struct Desk {
    dir: TempDir,
    /// Whether `umc` is told where the models are.
    pub with_models: bool,
}

impl Desk {
    /// With no home yet.
    pub fn empty() -> Self {
        let desk = Self { dir: TempDir::new().unwrap(), with_models: false };
        desk.write("passphrase", format!("{PASSPHRASE}\n"));
        fs::create_dir(desk.path("tmp")).unwrap();
        desk
    }

    /// With a home that holds alder-lease and birch-audit, and its recovery key in the file `recovery`.
    pub fn new() -> Self {
        let desk = Self::empty();
        desk.write("recovery", &TEMPLATE.0);
        write_folder(&desk.path("home"), &TEMPLATE.1);
        desk
    }

    pub fn copy(&self) -> Self {
        let desk = Self::empty();
        write_folder(desk.dir.path(), &read_folder(self.dir.path()));
        desk
    }

    /// With a copy of a folder of `tests/fixtures`.
    pub fn with_fixtures(name: &str) -> Self {
        let (desk, fixtures) = (Self::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
        write_folder(&desk.path(""), &read_folder(&fixtures.join(name)));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// A session's file and its key.
    pub fn vault(&self, id: &str) -> reader::Database {
        let home = Home::unlock(&self.path("home"), PASSPHRASE).unwrap();
        let listing = home.sessions().unwrap().into_iter().find(|it| it.profile.id == id).unwrap();
        reader::vault(&self.path("home"), &RecoveryKey::parse(&TEMPLATE.0).unwrap(), &listing.vault)
    }

    /// A shell's command line, in which `$UMC` is the program.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        // On one processor, since the engine's threads spin while they wait for each other on a busy computer.
        let pin = "taskset -pc $(cut -d' ' -f39 /proc/$$/stat) $$ >/dev/null\n";
        let line = if self.with_models { pin.to_owned() + line } else { line.to_owned() };
        command.args(["-c", &line]).current_dir(self.dir.path()).stdin(Stdio::null()).env_clear();
        let umc = windows_stage().map_or(BUILT_UMC.into(), |stage| stage.join("umc"));
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("UMC", umc).env("TZ", "UTC");
        command.env("UMC_HOME", self.path("home")).env("UMC_PASSPHRASE_FILE", self.path("passphrase"));
        command.env("HOME", self.path("tmp")).env("TMPDIR", self.path("tmp"));
        command.envs(self.with_models.then(|| ("UMC_MODELS", models())));
        command
    }

    pub fn shell(&self, line: &str, input: &str) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
        let output = self.command(line).stdin(file).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_ne!(output.status.code(), Some(127), "a program that this test needs is missing: {err}");
        Run { line: line.into(), status: output.status.code(), out, err }
    }

    pub fn piped(&self, arguments: &str, input: &str) -> Run {
        self.shell(&format!("exec \"$UMC\" {arguments}"), input)
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.piped(arguments, "")
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.run(arguments).status(0).out
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("--json {arguments}")).status(0).json()
    }

    /// A command that must end with status 1, and say so in these words.
    #[track_caller]
    pub fn refused(&self, arguments: &str, words: &str) -> Run {
        self.run(arguments).status(1).says(words)
    }

    /// The texts in a session's memory.
    #[track_caller]
    pub fn notes(&self, id: &str) -> Vec<String> {
        column(&self.json(&format!("note list {id}")), "text").into_iter().map(Into::into).collect()
    }
}

/// A finished command. It has no status if it was killed.
#[derive(Debug)]
pub struct Run {
    pub line: String,
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.out.contains(words) || self.err.contains(words), "no {words:?} in {self:#?}");
        self
    }

    /// Each line of output as JSON.
    #[track_caller]
    pub fn lines(&self) -> Vec<Value> {
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{}: {line}", self.line));
        self.out.lines().map(parse).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let [value] = self.lines().try_into().unwrap();
        value
    }
}
