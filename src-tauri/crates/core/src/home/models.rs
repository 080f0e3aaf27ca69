//! Which model is in use, and opening it.

use std::path::Path;

use umc_model::{ApiKey, Choice, Model, Options, Proxy};
use umc_protocol::prompt;
use umc_record::Place;

use crate::consent::confirm;
use crate::consent::screening::within;
use crate::home::folders::file_name;
use crate::view::{Assistant, ModelFile, ModelOffers, ModelStatus};
use crate::{App, Ask, Error, Job, Need, Question, Result, Unlocked};

const ASSISTANT: &str = "assistant";
/// Of the model that was last opened.
const CONTEXT_TOKENS: &str = "assistant-context";
const PLACE: &str = "assistant-place";
/// A chat model below this size can't do real work.
const TRIAL_BYTES: u64 = 600 << 20;
/// For a server's address, its model's name, and its key.
const MAX_SERVER_FIELD_CHARS: usize = 16_000;

/// A key belongs to the address that it was given for, and is sent nowhere else.
fn key_name(choice: &Choice) -> Option<String> {
    match choice {
        Choice::Server { url, .. } => Some(format!("api-key/{}", url.trim_end_matches('/'))),
        Choice::File { .. } => None,
    }
}

/// A context size belongs to the model that it was set for.
fn context_name(choice: &Choice) -> Result<String> {
    Ok(format!("context/{}", serde_json::to_string(choice)?))
}

/// An empty one stands for none.
fn api_key(text: String) -> Option<ApiKey> {
    (!text.is_empty()).then(|| ApiKey::new(text))
}

fn hub_host() -> &'static str {
    umc_model::HUB.trim_start_matches("https://")
}

fn model_file(path: &Path) -> ModelFile {
    let bytes = path.metadata().map_or(u64::MAX, |file| file.len());
    ModelFile {
        name: file_name(&path.with_extension("")),
        choice: Choice::File { path: path.to_owned() },
        megabytes: (bytes / 1_000_000) as u32,
        trial: bytes < TRIAL_BYTES,
    }
}

impl App {
    /// The models that are here, with those that are only good for a try last, and those that could be downloaded.
    pub fn model_offers(&self) -> ModelOffers {
        let mut files: Vec<_> = self.folders.chat_models().iter().map(|path| model_file(path)).collect();
        files.sort_by_key(|file| file.trial);
        let may_download = self.permit_hub().is_ok();
        ModelOffers { files, downloads: if may_download { umc_model::recommended() } else { Vec::new() } }
    }

    /// Looks for Ollama and LM Studio on this computer.
    pub fn discover_models(&self, job: &Job) -> Result<Vec<Choice>> {
        self.policy()?.permit(&Place::LocalProgram { host: "localhost".into() })?;
        Ok(umc_model::discover(job))
    }

    fn permit_hub(&self) -> Result<()> {
        self.policy()?.permit(&Place::Remote { host: hub_host().into() })
    }
}

impl Unlocked {
    pub(crate) fn assistant(&self) -> Result<Option<Assistant>> {
        let borrowed = self.with_state(|state| state.borrowed_model.clone())?;
        Ok(borrowed.or(self.stored(ASSISTANT)?))
    }

    /// The model in use, for work that needs one.
    pub(crate) fn chosen_model(&self) -> Result<Choice> {
        match self.assistant()? {
            Some(Assistant::Model { choice }) => Ok(choice),
            _ => Err(Error::NoModel),
        }
    }

    /// The policy's, or else the user's. Without either, the system's applies.
    pub(super) fn proxy(&self) -> Result<Option<Proxy>> {
        Ok(self.settings()?.proxy.as_deref().map(Proxy::parse).transpose()?)
    }

    /// After a change to which models are used, or how they run.
    pub(super) fn restart_models(&self) -> Result<()> {
        self.last_active()?.map_or(Ok(()), |id| self.engagement(&id).replace_workers())
    }

    fn stored_key(&self, choice: &Choice) -> Result<Option<ApiKey>> {
        let key = key_name(choice).map(|name| self.stored::<String>(&name)).transpose()?;
        Ok(key.and_then(api_key))
    }

    pub(crate) fn open_model(&self, choice: &Choice, job: &Job) -> Result<Model> {
        self.open_with_key(choice, self.stored_key(choice)?, job)
    }

    fn open_with_key(&self, choice: &Choice, key: Option<ApiKey>, job: &Job) -> Result<Model> {
        if let Choice::Server { url, model, .. } = choice {
            within("server's address", MAX_SERVER_FIELD_CHARS, url)?;
            within("model's name", MAX_SERVER_FIELD_CHARS, model)?;
        }
        self.policy()?.permit(&choice.place()?)?;
        let options = Options {
            key,
            system: prompt::SYSTEM,
            aside: crate::conversation::proposing::fixed_start(),
            cache: self.app.folders.cache(),
            context: self.stored(&context_name(choice)?)?,
            threads: self.threads()?,
            proxy: self.proxy()?,
            ..Options::default()
        };
        let model = Model::open(choice, &options, job)?;
        // A program on this computer may turn out to relay to another.
        self.policy()?.permit(&model.usage().place)?;
        if self.context_tokens()? != model.context_tokens() {
            // A full disk costs only the accuracy of a warning.
            let _ = self.home()?.set_setting(CONTEXT_TOKENS, &model.context_tokens());
        }
        Ok(model)
    }

    /// How much the model can read, as far as is known without opening it.
    pub(crate) fn context_tokens(&self) -> Result<u32> {
        Ok(self.stored::<Option<u32>>(CONTEXT_TOKENS)?.unwrap_or(umc_model::LOCAL_CONTEXT))
    }

    /// Where a model runs, as far as is known without asking it. Only a program on this computer can be
    /// somewhere other than its address says.
    fn place_of(&self, choice: &Choice) -> Result<Option<Place>> {
        let addressed = choice.place().ok();
        if !matches!(addressed, Some(Place::LocalProgram { .. })) {
            return Ok(addressed);
        }
        let opened =
            self.with_state(|state| state.opened_model.clone())?.filter(|(opened, _)| opened == choice);
        Ok(opened.map(|(_, place)| place).or(self.stored(PLACE)?).or(addressed))
    }

    /// The model in use.
    pub fn model(&self) -> Result<ModelStatus> {
        let assistant = self.assistant()?;
        let mut status = ModelStatus {
            assistant,
            name: String::new(),
            place: None,
            trial: false,
            has_key: false,
            context: None,
            missing: self.app.missing_models(),
        };
        match &status.assistant {
            None | Some(Assistant::NotesOnly) => status.name = "Notes only".into(),
            Some(Assistant::Clipboard) => {
                (status.name, status.place) = ("Your chat site".into(), Some(Place::Clipboard))
            }
            Some(Assistant::Model { choice }) => {
                (status.name, status.trial) = match choice {
                    Choice::File { path } => (model_file(path).name, model_file(path).trial),
                    Choice::Server { model, .. } => (model.clone(), false),
                };
                status.place = self.place_of(choice)?;
                status.context = self.stored(&context_name(choice)?)?;
                status.has_key = self.stored_key(choice)?.is_some();
            }
        }
        Ok(status)
    }

    /// Stores a way of working, and any new key, once its model has opened.
    pub fn use_model(&self, assistant: Assistant, key: Option<String>, job: &Job) -> Result<ModelStatus> {
        let mut place = None;
        if let Assistant::Model { choice } = &assistant {
            let model = match key_name(choice).zip(key.as_deref().map(str::trim)) {
                None => self.open_model(choice, job)?,
                Some((name, key)) => {
                    within("key", MAX_SERVER_FIELD_CHARS, key)?;
                    let model = self.open_with_key(choice, api_key(key.into()), job)?;
                    self.home()?.set_setting(&name, key)?;
                    model
                }
            };
            place = Some(model.usage().place);
        }
        self.home()?.set_setting(ASSISTANT, &assistant)?;
        self.home()?.set_setting(PLACE, &place)?;
        self.with_state(|state| state.opened_model = None)?;
        self.restart_models()?;
        self.model()
    }

    /// How many tokens the model in use takes at once. It is opened to find out.
    pub fn model_context(&self, job: &Job) -> Result<u32> {
        Ok(self.open_model(&self.chosen_model()?, job)?.context_tokens())
    }

    /// Sets that size, or with `None` leaves it to the app. Gives what the model then has, which may be less.
    /// A size with which it doesn't open isn't kept.
    pub fn set_context_tokens(&self, tokens: Option<u32>, job: &Job) -> Result<u32> {
        if tokens.is_some_and(|it| !umc_model::CONTEXT_SIZES.contains(&it)) {
            return Err(Error::BadContextSize);
        }
        let name = context_name(&self.chosen_model()?)?;
        let before: Option<u32> = self.stored(&name)?;
        self.home()?.set_setting(&name, &tokens)?;
        let opened = self.model_context(job);
        if opened.is_err() {
            self.home()?.set_setting(&name, &before)?;
        }
        self.restart_models()?;
        opened
    }

    /// Uses a model until the app is locked, without changing the stored one.
    pub fn borrow_model(&self, choice: Choice) -> Result<()> {
        let place = choice.place()?;
        self.with_state(|state| {
            state.borrowed_model = Some(Assistant::Model { choice: choice.clone() });
            state.opened_model = Some((choice, place));
        })
    }

    /// Downloads a recommended model, after a yes, and uses it.
    pub fn download_model(&self, id: &str, ask: &dyn Ask, job: &Job) -> Result<ModelStatus> {
        self.app.permit_hub()?;
        let model = umc_model::recommended()
            .into_iter()
            .find(|it| it.id == id)
            .ok_or(Error::NoSuch("model to download"))?;
        let mut question = Question::new("Download this model?", "Download", Need::OwnAct);
        let gigabytes = model.bytes as f64 / 1e9;
        question.say(format!(
            "{} ({gigabytes:.1} GB, licence {}) comes from {}.",
            model.name,
            model.licence,
            hub_host()
        ));
        confirm(ask, question.say("Nothing about you or your clients is sent."))?;
        let path =
            umc_model::download(umc_model::HUB, self.proxy()?, &model, self.app.folders.downloads(), job)?;
        self.use_model(Assistant::Model { choice: Choice::File { path } }, None, job)
    }
}
