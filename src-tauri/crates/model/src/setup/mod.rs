//! Getting a first model. Nothing here runs unless the user asks for it.

mod discover;
mod download;
mod recommend;

pub use discover::{discover, discover_at};
pub use download::{HUB, download};
pub use recommend::{Recommendation, recommended, recommended_for, total_memory};
