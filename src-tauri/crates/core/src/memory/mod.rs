//! Notes and anchors: storing, finding and removing them.

mod alike;
pub(crate) mod anchors;
pub(crate) mod crowding;
pub(crate) mod deadlines;
mod embedding;
pub(crate) mod facts;
pub(crate) mod finding;
pub(crate) mod follow_ups;
mod import;
pub(crate) mod notes;
mod reimport;
mod removal;
mod reranking;
pub(crate) mod search;
mod search_box;
pub(crate) mod tasks;
