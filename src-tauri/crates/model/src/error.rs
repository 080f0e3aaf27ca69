//! Why a model gave no answer.

use crate::wire::Failure;

/// The result of talking to a model.
pub type Result<T> = std::result::Result<T, Error>;

/// No variant holds a key or the text of a prompt.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it was cancelled")]
    Cancelled,
    #[error(
        "this is too long for the model to read; shorten the message, start a new conversation, or set the model's true context size"
    )]
    Overflow,

    #[error("the model file couldn't be read ({0}); check that it is still there, or choose it again")]
    Unreadable(#[source] std::io::Error),
    #[error("that file isn't a model in the GGUF format; choose another, or download it again")]
    NotGguf,
    #[error("the model's process couldn't be started ({0}); close other programs and try again")]
    WorkerStart(#[source] std::io::Error),
    #[error(
        "the model stopped unexpectedly, perhaps for lack of memory; try again, or choose a smaller model"
    )]
    WorkerDied,
    #[error(transparent)]
    Engine(Failure),

    #[error("\"{0}\" isn't a kind of server; use openai, ollama or anthropic")]
    UnknownApi(String),
    #[error("that isn't a server's address; it should begin with http:// or https://")]
    BadUrl,
    #[error("a server that isn't on this computer needs an address that begins with https://")]
    PlainHttp,
    #[error("the address can't hold a user name, a password or a key; enter the key on its own")]
    CredentialsInUrl,
    #[error("the API key holds characters that no key has; paste it again")]
    BadKey,
    #[error(
        "{host} couldn't be reached ({cause}); check that the server is running and the address is right"
    )]
    Unreachable { host: String, cause: String },
    #[error(
        "{host} couldn't be reached through the proxy {proxy} ({cause}); check the proxy in the settings, or ask \
         your IT department for its address and how to sign in to it"
    )]
    ThroughProxy { host: String, proxy: String, cause: String },
    #[error(
        "that isn't a proxy's address; write it as proxy.example:8080 (a set-up script's address won't do)"
    )]
    BadProxy,
    #[error(
        "the server tried to pass the request to another address, which isn't allowed; check the address"
    )]
    Redirected,
    #[error("the server refused access; check the API key and what it is allowed to use")]
    Unauthorized,
    #[error("the server is busy or a quota is used up; try again later")]
    Busy,
    #[error("the server reported an error ({0}); check its address and the model's name, or try again")]
    Server(String),
    #[error("the server's content filter stopped the reply; reword the message or choose another model")]
    Filtered,
    #[error("the answer took too long to come; try again")]
    Stalled,
    #[error("the connection ended before the answer did; try again")]
    CutOff,
    #[error("the server sent an empty reply; the conversation may be too long for it, or the address wrong")]
    Empty,
    #[error("the server's reply couldn't be understood; check that the right kind of server is chosen")]
    Garbled,
    #[error("the server's reply didn't end, so it was stopped; try again, or choose another model")]
    Endless,

    #[error("the download failed ({0}); check the connection and try again, and it goes on where it stopped")]
    Download(String),
    #[error("the download site gave no checksum for the model, so it wasn't downloaded; try again later")]
    NoDigest,
    #[error("the download didn't match its published checksum and was deleted; try again")]
    WrongDigest,
    #[error("this model is already being downloaded; wait for that to finish")]
    AlreadyDownloading,
    #[error("the model couldn't be saved ({0}); free some disk space or choose another folder")]
    Save(#[source] std::io::Error),
}

impl From<umc_worker::Cancelled> for Error {
    fn from(_: umc_worker::Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<umc_worker::Error> for Error {
    fn from(error: umc_worker::Error) -> Self {
        match error {
            umc_worker::Error::Start(cause) => Self::WorkerStart(cause),
            umc_worker::Error::Died => Self::WorkerDied,
            umc_worker::Error::TimedOut => Self::Stalled,
            umc_worker::Error::Cancelled(_) => Self::Cancelled,
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        if failure == Failure::Overflow { Self::Overflow } else { Self::Engine(failure) }
    }
}
