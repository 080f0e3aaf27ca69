//! Which model the user picked, and where that is.

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use umc_record::Place;
use zeroize::Zeroizing;

use crate::http::Address;
use crate::{Error, Result};

/// A model, as settings keep it. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Choice {
    /// A GGUF file for the built-in engine.
    File {
        path: PathBuf,
    },
    Server {
        api: Api,
        url: String,
        model: String,
    },
}

impl Choice {
    /// Where the model runs, from its address alone, which this checks. A local Ollama may still
    /// turn out to relay: see [`Model::usage`](crate::Model::usage).
    pub fn place(&self) -> Result<Place> {
        match self {
            Self::File { .. } => Ok(Place::BuiltIn),
            Self::Server { url, .. } => Ok(Address::parse(url)?.place()),
        }
    }
}

/// The wire format that a server speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    Openai,
    Ollama,
    Anthropic,
}

impl FromStr for Api {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.trim().to_lowercase().as_str() {
            "openai" => Ok(Self::Openai),
            "ollama" => Ok(Self::Ollama),
            "anthropic" => Ok(Self::Anthropic),
            _ => Err(Error::UnknownApi(name.escape_debug().to_string())),
        }
    }
}

/// A server's key. It can't be printed or serialised.
#[derive(Clone)]
pub struct ApiKey(Zeroizing<String>);

impl ApiKey {
    /// Takes the key as pasted: space around it is ignored.
    pub fn new(key: String) -> Self {
        Self(Zeroizing::new(key))
    }

    pub(crate) fn expose(&self) -> &str {
        self.0.trim()
    }
}
