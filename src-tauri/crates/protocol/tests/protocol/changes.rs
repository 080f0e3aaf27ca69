use umc_protocol::compare::{self, MAX_FACT_BYTES, ValueChanges, only_now, restates};

use crate::pairs::{assert_links, pairs};

fn predecessor(new: &str, is_update: bool, stored: &[&str]) -> Option<usize> {
    compare::predecessor(new, is_update, stored, None)
}

#[test]
fn without_an_embedder_most_changes_are_still_linked() {
    assert_links(0.85, 0.25, &mut |_| None);
    for (old, new) in pairs("same") {
        assert!(restates(new, old), "{new}");
    }
}

const STORED: &[&str] = &[
    "The lease draft is due on 4 May 2027.",
    "Phase 1 fee is 10 euros.",
    "Invoices go out on Fridays.",
    "Orla approves travel.",
    "Subcontractors are allowed.",
    "Orla's rate is 200.",
    "The site visit is on 9 June 2027.",
];

#[test]
fn a_contradiction_finds_its_predecessor() {
    for (new, old) in [
        ("The lease draft is due on 11 May 2027.", 0),
        ("Phase 1 fee is 20 euros.", 1),
        ("Invoices go out on Mondays.", 2),
        ("Tomas approves travel.", 3),
        ("Subcontractors are not allowed.", 4),
        ("We now meet on 16 June 2027 (was 9 June 2027).", 6),
    ] {
        assert_eq!(predecessor(new, false, STORED), Some(old), "{new}");
    }
}

#[test]
fn a_separate_fact_replaces_nothing() {
    for new in [
        "Phase 2 fee is 20 euros.",
        "Phase 2 fee is 10 euros.",
        "Tomas's rate is 300.",
        "Reports go out on Mondays.",
        "The budget draft is due on 11 May 2027.",
    ] {
        assert_eq!(predecessor(new, false, STORED), None, "{new}");
    }
}

#[test]
fn an_update_looks_harder() {
    let linked = |is_update| {
        let is_linked = |(old, new): &(&str, &str)| predecessor(new, is_update, &[old]).is_some();
        pairs("change").into_iter().filter(is_linked).count()
    };
    assert!(linked(true) > linked(false));
    assert_eq!(predecessor("Write in Welsh.", true, STORED), None);
}

#[test]
fn only_plain_changes_are_clear() {
    for (old, new) in [(1, "Phase 1 fee is 20 euros."), (4, "Subcontractors are not allowed.")] {
        let is_clear = |old: &&str| compare::clearly_changes(new, false, old);
        assert_eq!(Vec::from_iter(STORED.iter().copied().filter(is_clear)), [STORED[old]]);
    }
}

#[test]
fn a_sure_change_needs_no_embedder() {
    let mut embed = |_: &[Vec<&str>]| panic!("the embedder was asked");
    for (new, old) in [("Phase 1 fee is 20 euros.", 1), ("We go on 2 July (was 9 June 2027).", 6)] {
        assert_eq!(compare::predecessor(new, false, STORED, Some(&mut embed)), Some(old));
    }
}

#[test]
fn the_embedder_is_asked_once_and_about_few_facts() {
    let stored: Vec<_> = (0..50).map(|n| format!("Orla approves travel up to {n}.")).collect();
    let (stored, mut asked) = (Vec::from_iter(stored.iter().map(String::as_str)), Vec::new());
    // An answer that lacks vectors counts as none.
    let mut embed = |texts: &[Vec<&str>]| {
        asked.push(texts.len());
        Some(vec![Vec::new(); texts.len()])
    };
    assert_eq!(
        compare::predecessor("Orla no longer approves travel.", false, &stored, Some(&mut embed)),
        Some(49)
    );
    assert_eq!(asked, [9]);
}

#[test]
fn a_change_late_in_a_long_fact_is_found() {
    let start =
        "The packers must keep the lane clear of crates and ladders while pickers work there. ".repeat(6);
    let [old, new] = ["Orla", "Tomas"].map(|name| format!("{start}The warden is {name}."));
    assert_eq!(predecessor(&new, false, &[&old]), Some(0));
}

#[test]
fn a_fact_past_the_limit_is_only_the_same_as_itself() {
    let long = format!("Phase 1 fee is 20 euros.{}", " ".repeat(MAX_FACT_BYTES));
    assert_eq!(predecessor(&long, true, STORED), None);
    assert!(restates(&long, &long) && !restates(&long, long.trim()));
}

#[test]
fn only_what_is_true_now_is_kept() {
    for (news, now) in [
        ("The visit is on 21 March (was 14 March).", "The visit is on 21 March."),
        ("The visit [previously: 14 March] is on 21 March", "The visit is on 21 March"),
        ("The fee is 1,200; it was 1,000.", "The fee is 1,200."),
        ("The fee is 1,200. Previously 1,000.", "The fee is 1,200."),
        ("The fee is €990 a month, up from €950 a month.", "The fee is €990 a month."),
        ("The visit is on May 9, 2031 – was May 3, 2031", "The visit is on May 9, 2031"),
        ("The visit moved from 14 March to 21 March.", "The visit moved to 21 March."),
        ("The cap was raised to 50k from 40k.", "The cap was raised to 50k."),
        ("The visit is 17 October, not the 9th.", "The visit is 17 October."),
        ("Notice is 3 months instead of 6 weeks.", "Notice is 3 months."),
        ("The fee is 1,200, was 1,000.", "The fee is 1,200."),
        ("The agent is Piet (was Ines Duarte).", "The agent is Piet."),
    ] {
        assert_eq!(only_now(news, false, None), now);
    }
    for fact in [
        "The lease (was signed in Ghent) runs 9 years.",
        "The supplier is Tarn Ltd (formerly Oakline Ltd).",
        "Orla, who chairs the board, was appointed in 2029.",
        "The deed, dated 4 May, was signed.",
        "The fee, 2% of 900, was 18.",
        "The deed is final. It was signed on 4 May.",
        "The office moved from Leeds to York.",
        "The rent is raised to 990 from 1 May.",
        "The term runs from 1 May to 30 June.",
        "Write instead of phoning.",
        "(was 14 March)",
    ] {
        assert_eq!(only_now(fact, false, None), fact);
    }
    let news = "Disputes go to court (was arbitration in Geneva).";
    assert_eq!(only_now(news, false, Some("Disputes go to arbitration in Geneva.")), "Disputes go to court.");
    assert_eq!(only_now(news, true, None), "Disputes go to court.");
}

#[test]
fn other_texts_get_the_new_date_or_amount() {
    let moved = ValueChanges::between("Pay €40,000 by 3 May 2031.", "Pay €45,000 by 9 May 2031.");
    assert_eq!(
        moved.apply("Raise 40k before May 3; 3 bids are in."),
        "Raise €45,000 before 9 May 2031; 3 bids are in."
    );
    for other in ["Meet on 3 May 2032.", "It costs $40,000.", "It costs €400,000.", "Meet on 13 May 2031."]
    {
        assert_eq!(moved.apply(other), other);
    }
    let longer = ValueChanges::between("Notice is 6 weeks.", "Notice is 6 months.");
    assert_eq!(longer.apply("Give 6 weeks of notice to 6 staff."), "Give 6 months of notice to 6 staff.");
    assert_eq!(ValueChanges::between("Rent is 900.", "Rent is 950.").apply("Pay £900."), "Pay £950.");
    assert_eq!(ValueChanges::between("We need 3.", "We need 4.").apply("Call 3 banks."), "Call 3 banks.");
}

#[test]
fn any_text_can_be_compared() {
    let pieces = [
        "Orla ",
        "'s ",
        "1",
        ",",
        "000",
        ". ",
        " ",
        "€",
        "4 May",
        " 2027",
        "(was ",
        ")",
        "期",
        ", not ",
        "é",
        "is ",
        "moved from ",
        " to ",
        "weeks",
        ": ",
        "%",
        "the ",
    ];
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..1_000 {
        let [one, other] = [(); 2].map(|()| crate::jumble(&mut rng, &pieces, 10));
        let is_update = rng.bool();
        let mut vectors = |words: &Vec<&str>| words.iter().map(|_| vec![rng.f32().round(); 3]).collect();
        let mut embed = |texts: &[Vec<&str>]| Some(texts.iter().map(&mut vectors).collect());
        assert!(compare::predecessor(&one, is_update, &[&other], Some(&mut embed)).is_none_or(|it| it == 0));
        assert!(only_now(&one, true, Some(&other)).len() <= one.len());
        assert_eq!(ValueChanges::between(&one, &one).apply(&other), other);
        ValueChanges::between(&one, &other).apply(&one);
    }
}
