//! Keeps apart the reasoning that a model writes, between tags, at the start of its reply.

use crate::Delta;

/// The opening and closing tags that model families use.
pub const TAGS: [(&str, &str); 4] = [
    ("<think>", "</think>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel>thought", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|channel|>final<|message|>"),
];

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Start,
    Reasoning {
        close: &'static str,
    },
    Answer,
}

/// Holds back only what may still turn out to be a tag.
#[derive(Default)]
pub(crate) struct Splitter {
    state: State,
    held: String,
}

impl Splitter {
    pub(crate) fn push(&mut self, text: &str, emit: &mut dyn FnMut(Delta)) {
        self.held.push_str(text);
        loop {
            match self.state {
                State::Start => {
                    self.held.drain(..self.held.len() - self.held.trim_start().len());
                    if let Some((open, close)) = TAGS.iter().find(|(open, _)| self.held.starts_with(open)) {
                        self.held.drain(..open.len());
                        self.state = State::Reasoning { close };
                    } else if TAGS.iter().any(|(open, _)| open.starts_with(&self.held)) {
                        return;
                    } else {
                        self.state = State::Answer;
                    }
                }
                State::Reasoning { close } => {
                    let Some(at) = self.held.find(close) else {
                        let begun = (1..close.len()).rev().find(|&n| self.held.ends_with(&close[..n]));
                        return self.release(self.held.len() - begun.unwrap_or(0), emit);
                    };
                    self.release(at, emit);
                    self.held.drain(..close.len());
                    self.state = State::Start;
                }
                State::Answer => return self.release(self.held.len(), emit),
            }
        }
    }

    pub(crate) fn finish(mut self, emit: &mut dyn FnMut(Delta)) {
        self.release(self.held.len(), emit);
    }

    fn release(&mut self, length: usize, emit: &mut dyn FnMut(Delta)) {
        let text = self.held.drain(..length);
        match (text.as_str(), self.state) {
            ("", _) => {}
            (text, State::Reasoning { .. }) => emit(Delta::Reasoning(text)),
            (text, _) => emit(Delta::Text(text)),
        }
    }
}
