//! Getting models. Nothing here runs unless the user asks for it.

mod bert;
mod discover;
mod download;
mod gguf;
mod pinned;
mod recommend;
mod shipped;

pub use discover::{discover, discover_at};
pub use download::{HUB, download};
pub use pinned::{Pinned, Recipe, SmallModel};
pub use recommend::{Recommendation, recommended, recommended_for, total_memory};
pub use shipped::{EMBEDDER_FILE, SHIPPED};
