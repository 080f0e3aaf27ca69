//! The sections of the guard's word lists, which are in `../lists`.

use std::sync::LazyLock;

use crate::lexicon::{Lexicon, Tags};

/// Names a password, passphrase or security answer.
pub const PASSWORD: Tags = 1 << 0;
/// Names a key or token.
pub const KEY: Tags = 1 << 1;
/// Names a key only now and then.
pub const MAYBE_KEY: Tags = 1 << 2;
/// Starts a user name and password.
pub const LOGIN: Tags = 1 << 3;
/// Names a short secret number.
pub const PIN: Tags = 1 << 4;
/// Names a short secret number when a `LOCK` is near.
pub const CODE: Tags = 1 << 5;
/// What a code opens, or how it arrives.
pub const LOCK: Tags = 1 << 6;
/// Names a payment card.
pub const CARD: Tags = 1 << 7;
/// Names a bank account.
pub const ACCOUNT: Tags = 1 << 8;
/// Names a bank's routing number.
pub const BRANCH: Tags = 1 << 9;
/// Names a government number.
pub const ID: Tags = 1 << 10;
/// Names a number that is no secret.
pub const LABEL: Tags = 1 << 11;
/// Makes the number before it a quantity.
pub const UNIT: Tags = 1 << 12;
/// A digit in words.
pub const DIGIT: Tags = 1 << 13;
/// Says that the value comes next.
pub const IS: Tags = 1 << 14;
/// May lead to a value, or to anything else.
pub const TO: Tags = 1 << 15;
/// Starts a phrase that says which one is meant.
pub const OF: Tags = 1 << 16;
/// May stand between a cue and its value.
pub const FILLER: Tags = 1 << 17;
/// Joins two values or clauses.
pub const AND: Tags = 1 << 18;
/// An ordinary word, and so not a password.
pub const COMMON: Tags = 1 << 19;
/// A phrase that only looks like a cue.
pub const HARMLESS: Tags = 1 << 20;
/// States a legal case by itself.
pub const CASE: Tags = 1 << 21;
/// States a legal case when it is somebody's.
pub const MAYBE_CASE: Tags = 1 << 22;
/// Hints at a legal case.
pub const COURT: Tags = 1 << 23;
/// States somebody's health by itself.
pub const HEALTH: Tags = 1 << 24;
/// An illness, medicine or treatment.
pub const CONDITION: Tags = 1 << 25;
/// Stands for a person or party.
pub const PERSON: Tags = 1 << 26;
/// Gives a condition or case to somebody.
pub const HAS: Tags = 1 << 27;
/// Shows that law or medicine is the line of business.
pub const TRADE: Tags = 1 << 28;
/// Shows that what follows has not happened.
pub const SUPPOSE: Tags = 1 << 29;
/// Makes the cue before it a subject of talk: "password policy".
pub const TOPIC: Tags = 1 << 30;

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let lists = [
        include_str!("../lists/secrets.txt"),
        include_str!("../lists/grammar.txt"),
        include_str!("../lists/cases.txt"),
        include_str!("../lists/health.txt"),
    ];
    let sections = [
        ("password", PASSWORD),
        ("key", KEY),
        ("maybe key", MAYBE_KEY),
        ("login", LOGIN),
        ("pin", PIN),
        ("code", CODE),
        ("lock", LOCK),
        ("card", CARD),
        ("account", ACCOUNT),
        ("branch", BRANCH),
        ("id", ID),
        ("label", LABEL),
        ("unit", UNIT),
        ("digit", DIGIT),
        ("is", IS),
        ("to", TO),
        ("of", OF),
        ("filler", FILLER),
        ("and", AND),
        ("common", COMMON),
        ("harmless", HARMLESS),
        ("case", CASE),
        ("maybe case", MAYBE_CASE),
        ("court", COURT),
        ("health", HEALTH),
        ("condition", CONDITION),
        ("person", PERSON),
        ("has", HAS),
        ("trade", TRADE),
        ("suppose", SUPPOSE),
        ("topic", TOPIC),
    ];
    Lexicon::new(&lists, &sections)
});
