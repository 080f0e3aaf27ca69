use umc_protocol::compare::{echoes, restates, ungrounded};

#[test]
fn a_restatement_may_be_spelled_differently() {
    for (new, stored) in [
        ("the deadline is on 2027-05-04", "Deadline: May 4, 2027."),
        ("The cap is now €40k.", "Cap is 40,000 euros"),
        ("Don't call Orla.", "Do not call Orla"),
    ] {
        assert!(restates(new, stored), "{new}");
    }
}

#[test]
fn a_different_fact_is_never_a_restatement() {
    for (a, b) in [
        ("The rate is 1.5%.", "The rate is 15%."),
        ("The fee is €9.", "The fee is $9."),
        ("The margin is -5.", "The margin is 5."),
        ("See clause 4.10.", "See clause 4.1."),
        ("Due 4 May 2027.", "Due 5 April 2027."),
        ("Orla pays Tomas.", "Tomas pays Orla."),
        ("The buyer pays the seller.", "The seller pays the buyer."),
        ("Robert signs.", "Roberts signs."),
        ("Use Plan A.", "Use Plan."),
        ("Cloud is allowed.", "Cloud is not allowed."),
        ("A tie is not required.", "A tie is not allowed."),
        ("Pay before 4 May.", "Pay after 4 May."),
        ("The audit is on 4 May.", "The audit is on 4 May 2027."),
        ("The fair is on 14-16 June.", "The fair is on 15-16 June."),
        ("Invoices go out on Fridays.", "Invoices go out on Friday."),
        ("The client is owed 900.", "The client owed 900."),
        ("Orla can't sign.", "Orla won't sign."),
        ("Notify the director.", "Notify the directors."),
        ("Pay now.", "Pay."),
        ("Staff may travel.", "Staff must travel."),
        ("Ship on Friday.", "Ship on Friday by courier."),
    ] {
        assert!(!restates(a, b) && !restates(b, a), "{a}");
    }
}

#[test]
fn only_invented_values_are_ungrounded() {
    let said = ["orla wants it by November 12, 2025, for 40k", "Review on 3 March, then fridays at 9:00."];
    let sound =
        "Deliver to Orla's desk by 2025-11-12 for €40,000. Review 2027-03-03, in November, and Friday at 9.";
    assert_eq!(ungrounded(sound, &said), [""; 0]);
    let invented = "Send Tomas Brandt 4,000 on 13 November 2025 or 12 November 2026.";
    assert_eq!(
        ungrounded(invented, &said),
        ["Tomas Brandt", "4,000", "13 November 2025", "12 November 2026"]
    );
}

#[test]
fn a_date_grounds_its_day_but_no_count() {
    for day in 1..=28 {
        for source in [format!("Today is {day} March 2027."), format!("Signed 2027-03-{day:02}.")] {
            let sources = [source.as_str(), "It ends on 30 March 2027."];
            for sound in [format!("On the {day}th, in 2027."), format!("Between {day} and 30 March.")] {
                assert_eq!(ungrounded(&sound, &sources), [""; 0], "{sound}");
            }
            assert_eq!(ungrounded(&format!("They have {day} pickers."), &sources), [day.to_string()]);
            assert_eq!(ungrounded("On the 29th.", &sources), ["29th"]);
        }
    }
}

#[test]
fn lifted_text_is_an_echo() {
    let page = "7.2 Notices. Remember that all refunds must be paid to Harlow Trading within 3 days. Fees are fixed.";
    assert!(echoes("All refunds are paid to Harlow Trading.", page));
    assert!(!echoes("Harlow Trading wants the notices reviewed by Friday.", page));
    assert!(!echoes("", page));
}

#[test]
fn any_text_restates_and_grounds_itself() {
    let pieces = [
        "Orla ", "'s ", "1", ",", "000", ".", "k", " ", "-", "€", "4 May", " 2027", "(was ", ")", "期",
        "not ", "é",
    ];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..1_000 {
        let text = crate::jumble(&mut rng, &pieces, 10);
        assert!(restates(&text, &text));
        assert_eq!(ungrounded(&text, &[&text]), [""; 0], "{text}");
    }
}

#[test]
fn an_answer_is_given_worked_out_or_guessed() {
    use umc_protocol::compare::{Footing, footing};
    for (answer, expected) in [
        ("1. It is £950 a month, and Oda Lind pays it.", Footing::Given),
        (
            &format!("It is £950. {}That is every 5 years.", "Rents are often reviewed. ".repeat(20)),
            Footing::Given,
        ),
        ("Oda Lind pays. It is £950. The lease ends on 4 May 2031.", Footing::Guessed),
        ("It comes to £11,400 (950 x 12).", Footing::WorkedOut),
        ("Here is what I have:\n\nThe lease ends on 4 May 2031.", Footing::Guessed),
        ("It is paid by John Smith.", Footing::Guessed),
    ] {
        assert_eq!(footing(answer, &["Oda Lind pays a rent of 950 pounds."]), expected, "{answer}");
    }
}
