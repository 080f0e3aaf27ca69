//! Exporting every engagement at once: a bundle each, and a signed index.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use umc_audit::Written;
use umc_record::Profile;

use crate::consent::confirm;
use crate::home::folders::file_name;
use crate::record::export::{bundle_name, exported, save_text, unread_attachments};
use crate::record::log::between;
use crate::view::{EngagementPreview, ExportPreview, Exported, Filter, Via, Withheld};
use crate::{Ask, Engagement, Error, Job, Need, Question, Result, Unlocked, count, today};

/// How many of each engagement's latest entries the preview holds.
const PREVIEW_ROWS: usize = 20;
const NAMES_ANOTHER: &str = "Confidential";

impl Engagement {
    /// The filter for one of the bundles, which withholds the entries that name another client, and its preview.
    fn discreet_filter(&self, filter: &Filter, job: &Job) -> Result<(Filter, ExportPreview)> {
        let mut filter = Filter { withheld: Vec::new(), ..filter.clone() };
        let mut preview = self.preview_export(&filter, job)?;
        if !preview.other_client.is_empty() {
            let named = preview.other_client.iter();
            filter.withheld =
                named.map(|row| Withheld { entry: row.number, reason: NAMES_ANOTHER.into() }).collect();
            preview = self.preview_export(&filter, job)?;
        }
        Ok((filter, preview))
    }

    fn export_one(
        &self,
        profile: &Profile,
        filter: &Filter,
        folder: &Path,
        via: Via,
        job: &Job,
    ) -> Result<(PathBuf, Written)> {
        // Again, since entries may have been added while the question was open.
        let (filter, _) = self.discreet_filter(filter, job)?;
        let named = self.with_store(|store| {
            Ok(store.naming()?.for_bundle(profile.clone(), &store.checkpoint()?.origin))
        })?;
        let path = unused(folder, &bundle_name(&format!("{} - {}", named.client, named.id), false));
        let written = self.write_bundle(&filter, None, &path, via, job)?;
        Ok((path, written))
    }
}

impl Unlocked {
    /// The engagements that have entries between the filter's dates.
    fn with_entries(&self, filter: &Filter) -> Result<Vec<Profile>> {
        if filter.from.zip(filter.to).is_some_and(|(from, to)| from > to) {
            return Err(Error::Backwards);
        }
        let mut profiles = Vec::new();
        for row in self.engagements()?.into_iter().filter(|row| !row.sample) {
            let any = self
                .engagement(&row.profile.id)
                .open()
                .and_then(|it| Ok(it.log(&between(filter.from, filter.to, 1))?));
            if !any.map_err(|error| error.of(&row.profile))?.is_empty() {
                profiles.push(row.profile);
            }
        }
        Ok(profiles)
    }

    /// What [`Self::export_all`] would disclose of each engagement.
    pub fn preview_export_all(&self, filter: &Filter, job: &Job) -> Result<Vec<EngagementPreview>> {
        let preview = |profile: Profile| {
            let (_, mut preview) =
                self.engagement(&profile.id).discreet_filter(filter, job).map_err(|it| it.of(&profile))?;
            preview.rows.truncate(PREVIEW_ROWS);
            Ok(EngagementPreview {
                session: profile.id,
                client: profile.client,
                title: profile.title,
                preview,
            })
        };
        self.with_entries(filter)?.into_iter().map(preview).collect()
    }

    /// One bundle for each engagement that was active between the filter's dates, and a signed index of them.
    pub fn export_all(
        &self,
        filter: &Filter,
        folder: &Path,
        ask: &dyn Ask,
        job: &Job,
    ) -> Result<Vec<Exported>> {
        let previews = self.preview_export_all(filter, job)?;
        if previews.is_empty() {
            return Err(Error::NoSuch("engagement with entries in that period"));
        }
        let via = confirm(ask, &question(&previews, filter, folder))?;
        let (mut bundles, mut done) = (Vec::new(), Vec::new());
        for preview in previews {
            let engagement = self.engagement(&preview.session);
            let profile = engagement.profile()?;
            let (path, written) =
                engagement.export_one(&profile, filter, folder, via, job).map_err(|it| it.of(&profile))?;
            done.push(exported(&path, &written));
            bundles.push((file_name(&path), written));
        }
        let index = umc_audit::index(&bundles, &self.home()?.signing_key()?, Timestamp::now())?;
        save_text(&unused(folder, &format!("Index {}.txt", today())), &index)?;
        Ok(done)
    }
}

fn question(previews: &[EngagementPreview], filter: &Filter, folder: &Path) -> Question {
    let disclosed = previews.iter().map(|it| it.preview.total()).sum();
    let withheld: u32 = previews.iter().map(|it| it.preview.withheld_count).sum();
    let mut question = Question::new("Export every engagement?", "Export", Need::OwnAct);
    question.say(format!(
        "This writes {}, each covering {}.",
        count(previews.len(), "bundle"),
        filter.describe()
    ));
    question.say(format!("In all, it discloses {} and withholds {withheld}.", count(disclosed, "entry")));
    if let Some(warning) =
        unread_attachments(previews.iter().map(|it| it.preview.unread_attachments.len()).sum())
    {
        question.say(warning);
    }
    question.say("They aren't encrypted. Each is named after its client, and the index lists them all.");
    question.quote("They are saved in:", [folder.display().to_string()]);
    question
}

/// A path in the folder that replaces nothing.
fn unused(folder: &Path, name: &str) -> PathBuf {
    folder.join(crate::documents::free_name(name, |name| folder.join(name).exists()))
}
