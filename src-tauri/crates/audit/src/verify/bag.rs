//! The BagIt layer: a signature over manifests that list exactly the files in the zip.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use hex::FromHex;
use umc_record::{Digest, Namespace, Signer};

use super::archive::Archive;
use crate::Error;
use crate::format::*;
use crate::signed::is_signed;

/// A zip whose manifests are signed. Each file is compared with them as it is read.
pub struct Bag<'a, R> {
    pub archive: Archive<'a, R>,
    pub signer: Signer,
    pub listed: BTreeMap<String, Digest>,
}

impl<'a, R: Read + Seek> Bag<'a, R> {
    pub fn open(mut archive: Archive<'a, R>) -> Result<Self, Error> {
        let signers = archive.text(SIGNERS)?;
        let signer = signers
            .strip_prefix(PRINCIPAL)
            .and_then(|key| Signer::parse(key).ok())
            .filter(|signer| signer.to_openssh().is_ok_and(|key| signers == format!("{PRINCIPAL}{key}\n")))
            .ok_or_else(|| Error::file(SIGNERS, "doesn't hold exactly one key"))?;
        let tag_manifest = archive.text(TAG_MANIFEST)?;
        if !is_signed(&signer, Namespace::Bundle, &tag_manifest, &archive.text(TAG_SIGNATURE)?) {
            let fault = "isn't a signature of tagmanifest-sha256.txt by the key in data/allowed_signers";
            return Err(Error::file(TAG_SIGNATURE, fault));
        }

        let mut bag = Self { archive, signer, listed: BTreeMap::new() };
        bag.list(TAG_MANIFEST, &tag_manifest, |name| TAG_FILES.contains(&name))?;
        let manifest = bag.text(MANIFEST)?;
        bag.list(MANIFEST, &manifest, |name| PAYLOAD.contains(&name) || document_entry(name).is_some())?;
        let (files, listed) = (&bag.archive.files, &bag.listed);
        let is_known =
            |name: &str| listed.contains_key(name) || [TAG_MANIFEST, TAG_SIGNATURE].contains(&name);
        if let Some(extra) = files.keys().find(|name| !is_known(name)) {
            return Err(Error::file(extra, "was added: the signed manifest doesn't list it"));
        }
        if bag.text(BAGIT)? != BAGIT_TEXT {
            return Err(Error::file(BAGIT, "doesn't declare BagIt 1.0"));
        }
        bag.text(SIGNERS)?;
        Ok(bag)
    }

    fn list(&mut self, manifest: &str, text: &str, belongs: impl Fn(&str) -> bool) -> Result<(), Error> {
        for line in text.split_terminator('\n') {
            let (digest, name) = line
                .split_once("  ")
                .and_then(|(digest, name)| Some((Digest(FromHex::from_hex(digest).ok()?), name)))
                .ok_or_else(|| Error::file(manifest, "is malformed"))?;
            if !self.archive.files.contains_key(name) {
                return Err(Error::file(name, "is missing"));
            }
            if !belongs(name) || self.listed.insert(name.into(), digest).is_some() {
                return Err(Error::file(name, "is listed twice, or has no place in a bundle"));
            }
        }
        Ok(())
    }

    /// A small file, whole and as it was signed.
    pub fn text(&mut self, name: &str) -> Result<String, Error> {
        let text = self.archive.text(name)?;
        self.compare(name, Digest::of(text.as_bytes())).map(|()| text)
    }

    pub fn compare(&self, name: &str, found: Digest) -> Result<(), Error> {
        if self.listed.get(name) == Some(&found) {
            return Ok(());
        }
        Err(Error::file(name, "has been changed since the bundle was signed"))
    }
}
