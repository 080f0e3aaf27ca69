//! The reply parser and the guard on text that is made to be slow. Their time should follow its length.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use umc_protocol::{guard, reply};

use crate::Options;
use crate::figures::{Goal, compare, median_of, since};

const BYTES: usize = 1_000_000;
/// Each is repeated to fill the text.
const PIECES: [&str; 16] = [
    "{",
    "[{\"",
    "{\"type\":\"SAVE_NOTE\",\"fact\":\"",
    "{\"type\":\"SAVE_NOTE\",\"fact\":\"x\"}\n",
    "{'a':[\n",
    "ANCHOR: x\n",
    "SAVE_NOTE\n",
    "```\n",
    "<think>",
    "* ",
    "1 ",
    "4111-",
    "password is ",
    "a@b.",
    "DE89 ",
    "é\u{200b}",
];

pub fn run(options: &Options) -> Result<()> {
    let readers: [(_, fn(&str)); _] = [
        ("Reply parser", |text| drop(black_box(reply::parse(text, "matter")))),
        ("Guard", |text| drop(black_box(guard::mask(text, false)))),
    ];
    for (name, read) in readers {
        let time = |piece: &str, bytes: usize| {
            let text = piece.repeat(bytes / piece.len());
            median_of(0..options.runs.min(3), |_| {
                let started = Instant::now();
                read(&text);
                Ok(since(started))
            })
        };
        let mut worst = ("", 0.0);
        for piece in PIECES {
            let taken = time(piece, BYTES)?;
            if taken > worst.1 {
                worst = (piece, taken);
            }
        }
        let (what, tenth) = (format!("{name}, 1 MB of {:?}", worst.0), time(worst.0, BYTES / 10)?);
        compare(&what, worst.1, "ms", ("a tenth as much", tenth), Goal::None);
    }
    Ok(())
}
