//! What a server has turned out not to take. It is noted among the client-free files, so that only the first
//! message pays for finding it out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use umc_record::Digest;

/// Servers get upgraded, so they are asked afresh after this long.
const REMEMBERED_FOR: Duration = Duration::from_hours(7 * 24);

/// The fields of an OpenAI request that a reply can be had without.
const OPTIONAL: [&str; 5] =
    ["store", "stream_options", "max_tokens", "max_completion_tokens", "response_format"];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Quirks {
    #[serde(skip)]
    file: Option<PathBuf>,
    refused: BTreeSet<String>,
    /// Named in an error of the request that is under way. An error may name a field in passing.
    #[serde(skip)]
    suspected: BTreeSet<String>,
    /// The context size that it gave when a request went over it.
    pub context: Option<u32>,
}

impl Quirks {
    pub fn of(url: &str, model: &str, cache: &Path) -> Self {
        let name = format!("server-{}.json", Digest::of(format!("{url}\n{model}").as_bytes()));
        let file = Some(cache.join(name)).filter(|_| cache != "");
        let read = |file: &Path| {
            let is_recent = file.metadata().ok()?.modified().ok()?.elapsed().ok()? < REMEMBERED_FOR;
            serde_json::from_slice(&std::fs::read(file).ok().filter(|_| is_recent)?).ok()
        };
        Self { file: file.clone(), ..file.as_deref().and_then(read).unwrap_or_default() }
    }

    pub fn takes(&self, field: &str) -> bool {
        !self.refused.contains(field) && !self.suspected.contains(field)
    }

    /// Notes each optional field of a request that an error names, and says whether there was one.
    pub fn note_refusal(&mut self, said: &str, request: &Value) -> bool {
        let words: Vec<_> = said.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let named =
            OPTIONAL.into_iter().filter(|field| request.get(field).is_some() && words.contains(field));
        let before = self.suspected.len();
        self.suspected.extend(named.map(Into::into));
        self.suspected.len() > before
    }

    /// Ends a request. The fields that it went without stay out only if that helped.
    pub fn conclude(&mut self, was_accepted: bool) {
        let suspected = std::mem::take(&mut self.suspected);
        if was_accepted && !suspected.is_empty() {
            self.refused.extend(suspected);
            self.save();
        }
    }

    /// A file that can't be written costs one more try next time.
    pub fn save(&self) {
        if let (Some(file), Ok(json)) = (&self.file, serde_json::to_vec(self)) {
            let _ = file.parent().map(std::fs::create_dir_all);
            let _ = std::fs::write(file, json);
        }
    }
}
