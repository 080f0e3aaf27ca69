//! Destroying an engagement, and the certificates that say so.

use jiff::Timestamp;
use umc_record::Profile;

use crate::consent::confirm;
use crate::view::Certificate;
use crate::{App, Ask, Error, Need, Question, Result, today};

const CERTIFICATES: &str = "certificates";

impl App {
    /// Deletes a session's key and file. The sample, and a vault too damaged to sign, leave no certificate.
    pub fn destroy(&self, id: &str, ask: &dyn Ask) -> Result<Option<Certificate>> {
        let listing = self.listing(id)?;
        let profile = self.profile(id).unwrap_or(listing.profile);
        if let Some(why) = profile.preservation(today()) {
            return Err(umc_vault::Error::Preserved(why).into());
        }
        let question = Question::new("Destroy this engagement?", "Destroy for good", Need::OwnAct);
        let mut question = question.about(&profile);
        question
            .gap()
            .say("Its memory, documents and whole record will be lost for good: its key is deleted.");
        confirm(ask, question.say("Backups and exports made before now still hold it."))?;

        let (time, prepared_by) = (Timestamp::now(), self.settings()?.name);
        let signed = self.with_session(id, |it| {
            Ok(umc_audit::certificate(&profile, &it.checkpoint()?, &it.signing_key()?, time, &prepared_by)?)
        });
        let is_sample = self.is_sample(&listing.vault)?;
        let Profile { client, title, .. } = profile;
        let certificate = signed.ok().filter(|_| !is_sample);
        let certificate =
            certificate.map(|text| Certificate { vault: listing.vault, client, title, time, text });
        // Kept first, and listed only once the vault is gone, so that a crash loses neither half.
        if let Some(new) = &certificate {
            self.update_stored(CERTIFICATES, |all: &mut Vec<Certificate>| {
                all.retain(|old| old.vault != new.vault);
                all.push(new.clone());
            })?;
        }
        self.end_conversation(id)?;
        self.home()?.destroy(id, today())?;
        Ok(certificate)
    }

    /// The certificates of destroyed sessions.
    pub fn certificates(&self) -> Result<Vec<Certificate>> {
        let living = self.home()?.sessions()?;
        let mut certificates: Vec<Certificate> = self.stored(CERTIFICATES)?;
        certificates.retain(|certificate| living.iter().all(|listing| listing.vault != certificate.vault));
        Ok(certificates)
    }

    /// Writes one of [`Self::certificates`] to a file.
    pub fn save_certificate(&self, vault: &str, path: &std::path::Path) -> Result<()> {
        let certificate = self.certificates()?.into_iter().find(|certificate| certificate.vault == vault);
        crate::save_text(path, &certificate.ok_or(Error::NoSuch("certificate"))?.text)
    }
}
