//! The small models behind search and scans. Packages have them; an install from source gets them here.

use std::path::{Path, PathBuf};

use umc_model::{Proxy, SHIPPED, SmallModel};
use umc_record::Place;

use crate::consent::confirm;
use crate::view::MissingModels;
use crate::{App, Ask, Error, Job, Need, Question, Result, count};

type Wanted = Vec<&'static SmallModel<'static>>;

impl App {
    /// What the user is going without, if anything.
    pub fn missing_models(&self) -> Option<MissingModels> {
        let is_here = |model: &SmallModel| model.files.iter().all(|it| self.folders.model(it.name).is_some());
        let missing: Wanted = SHIPPED.iter().filter(|model| !is_here(model)).collect();
        let losses = missing.iter().map(|model| model.without_it).collect::<Vec<_>>().join("; ");
        let lacks = format!("This installation lacks {}", count(missing.len(), "small model"));
        (!missing.is_empty()).then(|| MissingModels {
            warning: format!("{lacks}: {losses}."),
            may_download: self.permit_publishers(&missing).is_ok(),
        })
    }

    /// Gets those that are missing or damaged: from the folder `from`, or else from their publishers after a yes.
    /// With `to`, it is that folder that gets them all, as for another computer. Gives the folder.
    pub fn get_models(
        &self,
        from: Option<&Path>,
        to: Option<&Path>,
        ask: &dyn Ask,
        job: &Job,
    ) -> Result<PathBuf> {
        let folder = to.map_or_else(|| self.folders.small_models(), Path::to_owned);
        let wanted = self.wanted_in(&folder, to.is_none(), job)?;
        if wanted.is_empty() {
            return Ok(folder);
        }
        let got = match from {
            Some(from) => copy(&wanted, from, &folder, job),
            None => self.download(&wanted, &folder, ask, job),
        };
        // Even if only some came. New workers embed what has been saved so far.
        if let Ok(unlocked) = self.unlocked() {
            unlocked.restart_models()?;
        }
        got.map(|()| folder)
    }

    /// A damaged file in another folder is an error: it isn't the app's to replace, and it would hide a sound one.
    fn wanted_in(&self, folder: &Path, others_count: bool, job: &Job) -> Result<Wanted> {
        let mut wanted = Wanted::new();
        for model in SHIPPED {
            let mut is_whole = true;
            for file in model.files {
                let found = self.folders.model(file.name).filter(|_| others_count);
                match found.as_deref().and_then(Path::parent).filter(|&it| it != folder) {
                    None => is_whole &= file.is_in(folder, job)?,
                    Some(other) if file.is_in(other, job)? => {}
                    Some(other) => {
                        return Err(Error::DamagedModel(other.join(file.name).display().to_string()));
                    }
                }
            }
            if !is_whole {
                wanted.push(model);
            }
        }
        Ok(wanted)
    }

    fn permit_publishers(&self, models: &Wanted) -> Result<()> {
        models.iter().try_for_each(|model| self.policy()?.permit(&Place::Remote { host: model.host()? }))
    }

    fn download(&self, models: &Wanted, folder: &Path, ask: &dyn Ask, job: &Job) -> Result<()> {
        self.permit_publishers(models)?;
        let title = if models.len() == 1 { "Download this model?" } else { "Download these models?" };
        let mut question = Question::new(title, "Download", Need::OwnAct);
        for model in models {
            let SmallModel { name, licence, without_it, .. } = model;
            let megabytes = model.published.iter().map(|file| file.bytes).sum::<u64>().div_ceil(1_000_000);
            let host = model.host()?;
            question.say(format!(
                "{name} ({megabytes} MB, licence {licence}) comes from {host}. Without it, {without_it}."
            ));
        }
        confirm(ask, question.say("Nothing about you or your clients is sent."))?;
        // The user's own proxy is known only once the app is unlocked.
        let proxy = match self.unlocked() {
            Ok(unlocked) => unlocked.proxy()?,
            Err(_) => self.policy()?.proxy.as_deref().map(Proxy::parse).transpose()?,
        };
        models.iter().try_for_each(|model| Ok(model.download(proxy.clone(), folder, job)?))
    }
}

/// Takes all that `from` has, before it says what it hasn't.
fn copy(models: &Wanted, from: &Path, folder: &Path, job: &Job) -> Result<()> {
    let mut absent = Vec::new();
    for model in models {
        if !model.copy(from, folder, job)? {
            absent.extend(model.files.iter().map(|file| file.name));
        }
    }
    if absent.is_empty() { Ok(()) } else { Err(Error::ModelsNotInFolder(absent.join(", "))) }
}
