//! Unlocking, settings, policy, models, backups, and the views that span engagements.

pub(crate) mod access;
mod agenda;
pub(crate) mod app;
pub(crate) mod backup;
mod carry;
mod disk;
mod engagements;
mod engine;
pub(crate) mod find;
pub(crate) mod folders;
mod history;
mod models;
pub(crate) mod names;
pub(crate) mod policy;
mod preferences;
mod prompts;
mod sample;
mod settings;
mod side_by_side;
mod small_models;
mod trial;
