//! Questions in everyday words, and the passages that the real embedder finds for them.

use crate::support::*;

#[test]
fn everyday_words_find_legal_clauses_and_still_find_other_papers() {
    let pairs = |set: &'static str| set.trim().lines().skip(1).map(|line| line.split_once(" | ").unwrap());
    let sets: Vec<_> = include_str!("everyday_words.txt").split("\n[").skip(1).collect();
    let mut desk = Desk::new();
    desk.with_models = true;
    // Twice, since a short paragraph would join the next one's passage.
    let texts = sets.iter().flat_map(|set| pairs(set)).map(|(_, text)| format!("{text} {text}"));
    desk.write("file.txt", (1..).zip(texts).map(|(at, it)| format!("{at}. {it}\n\n")).collect::<String>());
    desk.ok("doc add alder-lease file.txt --yes");
    for (set, least) in sets.into_iter().zip([11, 9]) {
        desk.write("topics.txt", pairs(set).map(|(question, _)| format!("{question}\n")).collect::<String>());
        let answers = desk.ok("recall alder-lease --topics topics.txt --limit 1 --json");
        let found = answers.lines().zip(pairs(set)).filter(|(hits, (_, text))| hits.contains(text)).count();
        assert!(found >= least, "{found} of {}", pairs(set).count());
    }
}
