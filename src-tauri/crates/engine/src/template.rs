//! A model's own Jinja chat template, rendered as Hugging Face's libraries do.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, ErrorKind, context};
use umc_model::wire::Failure;
use umc_model::{Message, Role};

use crate::Result;

const NAME: &str = "chat";

/// A chat template that is known to pass on every message, in order.
pub struct Template {
    environment: Environment<'static>,
    /// The template rejects a system message, drops it, or moves it to the last turn, where no prompt would
    /// share its start with the one before. So its text goes into the user's first message.
    folds_system: bool,
}

impl Template {
    /// `bos` and `eos` are the texts of the model's first and last tokens.
    pub fn new(source: &str, bos: &str, eos: &str) -> Result<Self> {
        let environment = environment(source, bos, eos).map_err(|_| Failure::Template)?;
        let mut template = Self { environment, folds_system: false };
        let roles = [Role::System, Role::User, Role::Assistant, Role::User];
        let trial: Vec<_> =
            roles.into_iter().zip(1..).map(|(role, n)| Message::new(role, format!("Q7x{n}"))).collect();
        for folds_system in [false, true] {
            template.folds_system = folds_system;
            let text = template.render(&trial).unwrap_or_default();
            let places: Option<Vec<_>> = trial.iter().map(|message| text.find(&message.text)).collect();
            if places.is_some_and(|places| places.is_sorted()) {
                return Ok(template);
            }
        }
        Err(Failure::Template)
    }

    /// The prompt, up to where the assistant's next reply begins.
    pub fn render(&self, messages: &[Message]) -> Result<String> {
        let mut messages = messages.to_vec();
        if self.folds_system && messages.first().is_some_and(|first| first.role == Role::System) {
            let system = messages.remove(0).text;
            match messages.first_mut().filter(|first| first.role == Role::User) {
                Some(first) => first.text = format!("{system}\n\n{}", first.text),
                None => messages.insert(0, Message::new(Role::User, system)),
            }
        }
        // Where a model offers the choice, it answers without reasoning first: that takes minutes on a laptop.
        let values =
            context!(messages => Serde(messages), add_generation_prompt => true, enable_thinking => false);
        self.environment
            .get_template(NAME)
            .and_then(|template| template.render(values))
            .map_err(|_| Failure::Template)
    }
}

fn environment(source: &str, bos: &str, eos: &str) -> std::result::Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.add_global("bos_token", bos.to_owned());
    environment.add_global("eos_token", eos.to_owned());
    environment.add_function("raise_exception", |why: String| -> std::result::Result<String, Error> {
        Err(Error::new(ErrorKind::InvalidOperation, why))
    });
    environment.add_function("strftime_now", |format: String| {
        jiff::fmt::strtime::format(format, &jiff::ZonedDateTime::now()).unwrap_or_default()
    });
    // `generation` blocks only mark text for training, and aren't Jinja.
    let mut source = source.to_owned();
    for open in ["{%", "{%-"] {
        source = source.replace(&format!("{open} generation "), &format!("{open} if true "));
        source = source.replace(&format!("{open} endgeneration "), &format!("{open} endif "));
    }
    environment.add_template_owned(NAME, source)?;
    Ok(environment)
}
