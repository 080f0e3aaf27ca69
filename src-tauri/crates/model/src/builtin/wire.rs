//! The messages between the app and the engine's workers. Each order is answered by any number of
//! `Progress` and `Text` messages and then exactly one other, before the next order is sent.

use std::num::NonZeroU8;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use umc_record::Digest;
use zeroize::Zeroizing;

use crate::{Finish, Message};

/// The tokens that the engine has for a prompt that it reads aside, with its reply.
pub const ASIDE_CONTEXT: u32 = 2_048;

/// From the app.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// The chat worker's first order.
    LoadChat(Load),
    Count(Vec<Message>),
    Warm(Vec<Message>),
    /// From now on, what was saved in this engagement's folder isn't read again.
    SaveIn {
        folder: PathBuf,
        key: Zeroizing<[u8; 32]>,
    },
    /// Saves there what has been read of the prompts that begin with these messages.
    Save(Vec<Message>),
    Reply {
        messages: Vec<Message>,
        max_tokens: u32,
        grammar: Option<String>,
    },
    /// The embedding worker's first order. It has no answer: a failure answers each later order instead.
    LoadEmbedder {
        path: PathBuf,
    },
    Embed(Vec<String>),
    Align {
        query: String,
        texts: Vec<String>,
    },
    /// Texts, each as its words.
    EmbedWords(Vec<Vec<String>>),
    /// Ends the order in hand early, if there is one. It has no answer of its own.
    Stop,
}

/// The model that a chat worker serves.
#[derive(Serialize, Deserialize)]
pub struct Load {
    pub path: PathBuf,
    pub digest: Digest,
    pub system: String,
    pub aside: Vec<Message>,
    pub cache: PathBuf,
    pub threads: Option<NonZeroU8>,
    /// In tokens. By default, what this computer has the memory for.
    pub context: Option<u32>,
}

/// From a worker.
#[derive(Serialize, Deserialize)]
pub enum Answer {
    Progress { done: u64, total: u64 },
    Text(String),
    Loaded { context: u32 },
    Counted(u32),
    Done,
    Finished(Finish),
    Vectors(Vec<Vec<f32>>),
    Scores(Vec<f32>),
    WordVectors(Vec<Vec<Vec<f32>>>),
    Instructions(Vec<String>),
    Failed(Failure),
}

/// Why the engine couldn't carry out an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Failure {
    #[error(
        "this build of the engine needs a processor with AVX2, FMA, F16C and BMI2; install one of UMC Vault's \
         packages, which run on older ones too, or use a model server"
    )]
    Processor,
    #[error("the engine's libraries beside the program are missing or blocked; install UMC Vault again")]
    Libraries,
    #[error("the model file is damaged, incomplete or too new for this app; copy or download it again")]
    Damaged,
    #[error("that model makes search vectors and can't hold a conversation; choose a chat model")]
    NotChat,
    #[error("that model can't be used for search; choose an e5 embedding model")]
    NotEmbedder,
    #[error("the model file has no chat template that works here; choose an \"instruct\" or \"chat\" model")]
    Template,
    #[error(
        "the model couldn't run, most likely for lack of memory; close other programs or choose a smaller one"
    )]
    Memory,
    #[error("the grammar for the reply isn't valid")]
    Grammar,
    #[error("the prompt is longer than the model's context")]
    Overflow,
    #[error("it was stopped")]
    Stopped,
}
