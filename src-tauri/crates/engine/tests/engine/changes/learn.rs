//! Learning the judge of changed facts from the labelled facts beside this file.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use umc_protocol::compare::{Embed, Fact};

use super::descent::{Example, fit};
use super::network::Network;
use super::sets::{Matter, others};

/// How many of the words that most sets use become signs of their own.
const COMMON_WORDS: usize = 64;
/// How many facts of other matters each matter is set against. In use, most pairs are of this kind.
const STRANGERS: usize = 64;

/// The name and text of each file of the judge.
pub fn learn(sets: &[Vec<Matter>], embed: Embed) -> [(&'static str, String); 3] {
    let mut rng = Rng::with_seed(1);
    let pairs: Vec<_> = sets.iter().flat_map(|set| pairs(set, &mut rng)).collect();
    let texts = sets.iter().flatten().flat_map(Matter::all);
    let mut facts: BTreeMap<_, _> = texts.map(|text| (text, Fact::new(text))).collect();
    let common = common_words(sets, &facts);
    let common: Vec<_> = common.iter().map(String::as_str).collect();
    let mut weights = |facts: &BTreeMap<_, Fact>| {
        let example = |&(old, new, is_change)| Example {
            pair: Fact::signs(&facts[old], &facts[new], &common),
            is_change,
        };
        written(&fit(&Vec::from_iter(pairs.iter().map(example)), &mut rng))
    };
    let by_wording = weights(&facts);
    for fact in facts.values_mut() {
        fact.set_meaning(embed(&[fact.words()]).unwrap().remove(0));
    }
    [("words.txt", common.join("\n") + "\n"), ("wording.txt", by_wording), ("meaning.txt", weights(&facts))]
}

/// Stored facts and new ones, with whether each is a change.
fn pairs(set: &[Matter], rng: &mut Rng) -> Vec<(&'static str, &'static str, bool)> {
    let mut pairs = Vec::new();
    for (at, matter) in set.iter().enumerate() {
        for &version in &matter.versions {
            for other in matter.all().filter(|&other| other != version) {
                let is_change = matter.versions.contains(&other);
                pairs.extend([(version, other, is_change), (other, version, is_change)]);
            }
        }
        let own: Vec<_> = matter.all().collect();
        let strangers: Vec<_> = others(set, at).flat_map(Matter::all).collect();
        for _ in 0..STRANGERS {
            pairs.push((strangers[rng.usize(..strangers.len())], own[rng.usize(..own.len())], false));
        }
    }
    pairs
}

fn common_words(sets: &[Vec<Matter>], facts: &BTreeMap<&str, Fact>) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for set in sets {
        let used: BTreeSet<_> =
            set.iter().flat_map(Matter::all).flat_map(|text| facts[text].keys()).collect();
        used.into_iter().for_each(|word| *counts.entry(word).or_default() += 1);
    }
    let mut words = Vec::from_iter(counts);
    words.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    words.into_iter().take(COMMON_WORDS).map(|(word, _)| word.to_owned()).collect()
}

fn written(network: &Network) -> String {
    network.rows.iter().map(|row| row.map(|weight| format!("{weight:.3}")).join(" ") + "\n").collect()
}
