//! Talking to a model: the app's side of the built-in engine's workers, and the HTTP providers.
//! llama.cpp itself lives in `umc-engine`. Every call blocks, and returns soon after its job is cancelled.

mod builtin;
mod chat;
mod choice;
mod context;
mod cores;
mod error;
mod http;
mod model;
mod proxy;
pub mod reasoning;
mod server;
mod setup;

pub use builtin::{Embedder, digest_of, instructions, wire};
pub use chat::{Delta, End, Finish, Message, Request, Role, Shape};
pub use choice::{Api, ApiKey, Choice};
pub use context::{CONTEXT_SIZES, Dimensions};
pub use cores::{all_cores, most_threads, performance_cores, performance_cores_under};
pub use error::{Error, Result};
pub use model::{MAX_PROMPT_BYTES, Model, Options, Timeouts};
pub use proxy::Proxy;
pub use server::LOCAL_CONTEXT;
pub use setup::{
    EMBEDDER_FILE, HUB, Pinned, Recipe, Recommendation, SHIPPED, SmallModel, discover, discover_at, download,
    recommended, recommended_for, total_memory,
};
