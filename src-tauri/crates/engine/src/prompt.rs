//! Messages to tokens. Only the template can write a control token; a message that spells one stays text.

use aho_corasick::AhoCorasick;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_2::token_type::LlamaTokenAttr;
use llama_cpp_2::vocab::LlamaVocab;
use umc_model::reasoning::TAGS;
use umc_model::wire::Failure;
use umc_model::{Message, Role};

use crate::memory::in_common;
use crate::{Result, Template};

/// A noncharacter, put inside each special token that a message spells. The text on its two sides is
/// tokenised apart, so neither holds the token, and all other text gets the tokens the model was trained on.
const BREAK: char = '\u{FDD0}';

pub(crate) struct Prompter<'m> {
    vocab: LlamaVocab<'m>,
    template: Template,
    special: AhoCorasick,
}

pub(crate) struct Prompt {
    pub(crate) tokens: Vec<LlamaToken>,
    /// The tag with which the template itself began the model's reasoning.
    pub(crate) opened: Option<&'static str>,
}

impl<'m> Prompter<'m> {
    pub(crate) fn new(model: &'m LlamaModel) -> Result<Self> {
        let vocab = model.vocab();
        let text = |token: LlamaToken| {
            (token.0 >= 0).then(|| vocab.text(token)?.to_str().ok()).flatten().unwrap_or("")
        };
        let source = model.chat_template(None).map_err(|_| Failure::Template)?;
        let source = source.to_str().map_err(|_| Failure::Template)?;
        let template = Template::new(source, text(vocab.bos()), text(vocab.eos()))?;
        // Some files class their turn markers as user-defined, as others do runs of spaces.
        let special = vocab.tokens().filter(|&token| {
            let class = vocab.attr(token);
            class.intersects(LlamaTokenAttr::Control | LlamaTokenAttr::Unknown)
                || (class.contains(LlamaTokenAttr::UserDefined) && text(token).starts_with(['<', '[']))
        });
        let special = AhoCorasick::new(special.map(text).filter(|text| !text.is_empty()))
            .map_err(|_| Failure::Damaged)?;
        Ok(Self { vocab, template, special })
    }

    /// With `skip_reasoning`, reasoning that the template opens is closed at once.
    pub(crate) fn prompt(&self, messages: &[Message], skip_reasoning: bool) -> Result<Prompt> {
        let messages: Vec<_> =
            messages.iter().map(|message| Message::new(message.role, self.defuse(&message.text))).collect();
        let mut text = self.template.render(&messages)?;
        let mut tags = TAGS.into_iter().find(|(open, _)| text.trim_end().ends_with(open));
        if let Some((_, close)) = tags.take_if(|_| skip_reasoning) {
            text.extend([close, "\n\n"]);
        }
        let mut tokens: Vec<_> =
            text.split(BREAK).flat_map(|part| self.vocab.tokenize(part.as_bytes(), false, true)).collect();
        if self.vocab.should_add_bos() && tokens.first() != Some(&self.vocab.bos()) {
            tokens.insert(0, self.vocab.bos());
        }
        Ok(Prompt { tokens, opened: tags.map(|(open, _)| open) })
    }

    /// The tokens that begin every prompt which begins with these messages.
    pub(crate) fn beginning(&self, messages: &[Message]) -> Result<Vec<LlamaToken>> {
        if messages.last().is_some_and(|last| last.role == Role::User) {
            return Ok(self.prompt(messages, false)?.tokens);
        }
        self.common(["a", "1"].map(|next| [messages, &[Message::new(Role::User, next)]].concat()))
    }

    /// The tokens that begin every prompt whose system message begins with `system`.
    pub(crate) fn start(&self, system: &str) -> Result<Vec<LlamaToken>> {
        self.common(["", "s", " a", "\na", "\n\na"].map(|more| {
            vec![Message::new(Role::System, [system, more].concat()), Message::new(Role::User, "a")]
        }))
    }

    fn common<const N: usize>(&self, variants: [Vec<Message>; N]) -> Result<Vec<LlamaToken>> {
        let mut common = self.prompt(&variants[0], false)?.tokens;
        for variant in &variants[1..] {
            let tokens = self.prompt(variant, false)?.tokens;
            common.truncate(in_common(&common, &tokens));
        }
        Ok(common)
    }

    fn defuse(&self, text: &str) -> String {
        let mut breaks: Vec<_> = self
            .special
            .find_overlapping_iter(text)
            .map(|found| text.ceil_char_boundary(found.start() + 1))
            .collect();
        breaks.sort_unstable();
        let (mut defused, mut from) = (String::new(), 0);
        for at in breaks {
            defused.push_str(&text[from..at]);
            defused.push(BREAK);
            from = at;
        }
        defused + &text[from..]
    }
}
