//! llama.cpp, as it runs inside a worker. The app's side, and the messages, are in `umc-model`.

mod align;
mod bert;
mod chat;
mod dispatch;
mod draft;
mod embed;
mod inbox;
mod instructions;
mod load;
mod memory;
mod plain;
mod prompt;
mod sampler;
mod saved;
mod spread;
mod start;
mod template;

pub use chat::serve_chat;
pub use dispatch::serve_if_worker;
pub use embed::serve_embed;
pub use plain::{BestAt, Plain, Written};
pub use start::ENGINE_VERSION;
pub use template::Template;

type Result<T> = std::result::Result<T, umc_model::wire::Failure>;
