//! Receipts, certificates and indexes: a title, `Name: value` lines, and an SSH signature over them.

use hex::FromHex;
use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;
use umc_record::{Checkpoint, Digest, FORMAT, Namespace, Profile, Signer, SigningKey};

use crate::text::one_line;
use crate::{Artifact, Error, Written};

/// The largest receipt, certificate or index: room for some 20,000 bundles.
pub const MAX_SIGNED_BYTES: u64 = 4 << 20;
const BEGIN: &str = "-----BEGIN SSH SIGNATURE-----\n";

/// A bundle as an index lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Indexed {
    pub file: String,
    #[ts(type = "string")]
    pub sha256: Digest,
    pub fingerprint: String,
    /// Whether the file lay beside the index, and so was compared with its digest.
    pub found: bool,
}

/// A receipt for a checkpoint. It holds no content and no name.
pub fn receipt(checkpoint: &Checkpoint, key: &SigningKey, now: Timestamp) -> Result<String, Error> {
    let about = "Keep this file. It holds no content, but shows whether the record is later rewritten.";
    sign(Artifact::Receipt, about, &checkpoint_fields(checkpoint), key, now)
}

/// A certificate that a session was destroyed, with its record's last checkpoint.
pub fn certificate(
    profile: &Profile,
    checkpoint: &Checkpoint,
    key: &SigningKey,
    now: Timestamp,
    prepared_by: &str,
) -> Result<String, Error> {
    let about =
        "This engagement's key and vault were destroyed. Earlier backups and exports are not affected.";
    let mut fields = vec![
        ("Client", profile.client.clone()),
        ("Engagement", profile.title.clone()),
        ("Session", profile.id.clone()),
        ("Prepared-By", prepared_by.into()),
    ];
    fields.extend(checkpoint_fields(checkpoint));
    sign(Artifact::Certificate, about, &fields, key, now)
}

/// An index of bundles, by file name. It shows that several clients exist, so it goes into no bundle.
pub fn index(bundles: &[(String, Written)], key: &SigningKey, now: Timestamp) -> Result<String, Error> {
    let about = "Each Bundle line gives a file's SHA-256, the fingerprint of its signing key, and its name.";
    let line = |(file, written): &(String, Written)| match is_file_name(file) {
        true => Ok(("Bundle", format!("{} {} {file}", written.sha256, written.fingerprint))),
        false => Err(Error::Request("an index takes plain file names, without folders".into())),
    };
    sign(Artifact::Index, about, &bundles.iter().map(line).collect::<Result<Vec<_>, _>>()?, key, now)
}

fn is_file_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(['/', '\\', ':']) && one_line(name).trim() == name
}

fn checkpoint_fields(checkpoint: &Checkpoint) -> [(&'static str, String); 3] {
    let Checkpoint { origin, size, root } = checkpoint;
    [("Origin", origin.clone()), ("Entries", size.to_string()), ("Root", root.to_string())]
}

fn namespace(what: Artifact) -> Namespace {
    match what {
        Artifact::Bundle => Namespace::Bundle,
        // A receipt has more than three lines, so it can't pass for a bare checkpoint.
        Artifact::Receipt => Namespace::Checkpoint,
        Artifact::Certificate => Namespace::Certificate,
        Artifact::Index => Namespace::Index,
    }
}

fn sign(
    what: Artifact,
    about: &str,
    fields: &[(&str, String)],
    key: &SigningKey,
    now: Timestamp,
) -> Result<String, Error> {
    let signer = key.signer();
    let mut text = format!("UMC Vault {what}\nFormat: {FORMAT}\nAbout: {about}\nIssued: {now:.0}\n");
    let closing = [("Fingerprint", signer.fingerprint()), ("Signer", signer.to_openssh()?)];
    for (name, value) in fields.iter().chain(&closing) {
        // Mail programs drop the spaces at the end of a line.
        text += format!("{name}: {}", one_line(value).trim()).trim_end();
        text.push('\n');
    }
    text += &key.sign(namespace(what), text.as_bytes())?;
    if text.len() as u64 > MAX_SIGNED_BYTES {
        return Err(Error::Limit(MAX_SIGNED_BYTES >> 20, "MiB in a signed file"));
    }
    Ok(text)
}

/// Whether `signature` is the signer's. Nothing signs its armour or version, so those are compared too.
pub fn is_signed(signer: &Signer, namespace: Namespace, message: &str, signature: &str) -> bool {
    signature.strip_prefix(BEGIN).is_some_and(|rest| rest.starts_with("U1NIU0lHAAAAAQ"))
        && signature.ends_with("\n-----END SSH SIGNATURE-----\n")
        && signer.verify(namespace, message.as_bytes(), signature).is_ok()
}

/// A receipt, certificate or index whose signature holds.
pub struct Signed {
    pub what: Artifact,
    pub signer: Signer,
    message: String,
}

impl Signed {
    /// Reads one, also after a mail program or an editor has changed its line ends.
    pub fn open(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n") + "\n";
        let what = [Artifact::Receipt, Artifact::Certificate, Artifact::Index]
            .into_iter()
            .find(|what| text.starts_with(&format!("UMC Vault {what}\n")))
            .ok_or(Error::Unrecognised)?;
        let format = values(&text, "Format").next().and_then(|format| format.parse().ok());
        if let Some(newer) = format.filter(|format| *format > FORMAT) {
            return Err(umc_record::Error::NewerFormat(newer).into());
        }
        let read = || {
            let (message, signature) = text.split_at(text.rfind(BEGIN)?);
            let signer = Signer::parse(values(message, "Signer").next()?).ok()?;
            let holds = format == Some(FORMAT)
                && values(message, "Fingerprint").eq([signer.fingerprint()])
                && is_signed(&signer, namespace(what), message, signature);
            holds.then(|| Self { what, signer, message: message.into() })
        };
        read().ok_or(Error::Altered(what))
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        values(&self.message, name).next()
    }

    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let [origin, size, root] = ["Origin", "Entries", "Root"].map(|name| self.field(name));
        Checkpoint::parse(&format!("{}\n{}\n{}\n", origin?, size?, root?)).ok()
    }

    pub fn bundles(&self) -> Option<Vec<Indexed>> {
        let read = |line: &str| {
            let (sha256, rest) = line.split_once(' ')?;
            let (fingerprint, file) = rest.split_once(' ').filter(|(_, file)| is_file_name(file))?;
            let sha256 = Digest(FromHex::from_hex(sha256).ok()?);
            Some(Indexed { file: file.into(), sha256, fingerprint: one_line(fingerprint), found: false })
        };
        values(&self.message, "Bundle").map(read).collect()
    }
}

fn values<'a>(text: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| line.strip_prefix(name)?.strip_prefix(": "))
}
