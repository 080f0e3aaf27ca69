//! How a new fact relates to what is stored and to what was said. Each judgement errs towards asking the user.

mod changes;
mod judge;
mod old_values;
mod outline;
mod sameness;
mod sources;
mod terms;

pub use changes::{Embed, clearly_changes, predecessor};
pub use judge::Fact;
pub use old_values::{ValueChanges, only_now, without_was};
pub use sameness::restates;
pub(crate) use sameness::{Words, repeats};
pub use sources::{Footing, adds_to, echoes, footing, is_covered, may_answer, rests_on, ungrounded};
pub(crate) use terms::{Class, Term, content, terms};

/// Longer texts are only ever the same as themselves, and replace nothing.
pub const MAX_FACT_BYTES: usize = 4_000;

/// Words that tell of a change, and not of what changed.
const CHANGE: &str = "now instead longer moved changed updated revised extended postponed corrected slipped pushed \
    adjourned rescheduled replaced switched raised increased reduced lowered cut decided \
    new become became gone taken took anymore";
