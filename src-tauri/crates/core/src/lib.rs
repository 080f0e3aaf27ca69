//! The use cases, each written once: on [`App`] if it needs no key, on [`Engagement`] if it is about one
//! engagement, and else on [`Unlocked`]. The window and the command line only read arguments, put [`Question`]s
//! to the user, and show results.

mod consent;
mod conversation;
mod documents;
mod engagement;
mod error;
mod home;
mod memory;
mod record;
mod sharing;
pub mod view;

pub use consent::question::{Answer, Ask, Line, Need, Question};
pub use consent::screening::{MAX_MESSAGE_CHARS, MAX_NOTE_CHARS};
pub use conversation::proposing::form_prompt;
pub use engagement::Engagement;
pub use error::{Error, Result, sentence};
pub use home::access::{Key, make_recovery_key};
pub use home::app::{App, Unlocked};
pub use home::backup::backup_name;
pub use home::find::Find;
pub use home::folders::Folders;
pub use home::policy::{POLICY_FILE, Policy};
pub use memory::deadlines::doubts;
pub use record::export::{bundle_name, save_text, verify};
pub use record::files::word_name;
pub use sharing::{Call, Denial, Listener, Relay};
pub use umc_protocol::dates::spell;
pub use umc_protocol::text::{count, printable};
pub use umc_worker::Job;

/// The date on the user's own calendar.
pub(crate) fn day_of(time: jiff::Timestamp) -> jiff::civil::Date {
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).date()
}

pub(crate) fn today() -> jiff::civil::Date {
    day_of(jiff::Timestamp::now())
}
