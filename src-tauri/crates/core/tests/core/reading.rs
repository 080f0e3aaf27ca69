//! Documents in a turn: whole, in passes or by passages, and what the log, the user and an erasure learn of it.

use serde_json::Value;
use umc_core::Engagement;
use umc_core::view::*;

use crate::world::*;

fn clause(number: u32) -> String {
    format!(
        "{number}. Duty {number}\n\nThe grower shall deliver {} crates of variety kind{number}x to the packer. {}\n\n",
        7_000 + number,
        "The fruit shall be sound, and shall be packed with all the care that is usual in the trade. "
            .repeat(5)
    )
}

/// Stores a document of so many clauses, and opens a new conversation.
fn file(world: &World, name: &str, clauses: u32) -> EntryNo {
    let text: String = (1..=clauses).map(clause).collect();
    let turn = world.engagement(A).paste_reply(&format!("{name} terms\n\n{text}"), &yes()).unwrap();
    let document = world.engagement(A).keep_reply(turn.id, name, &yes()).unwrap().id.unwrap();
    world.engagement(A).open_conversation(None).unwrap();
    document
}

/// A world whose model has so many tokens, with one document.
fn with_document(context: u32, clauses: u32) -> (World, Engagement, EntryNo) {
    let world = World::new();
    world.server.set_context(context);
    world.use_server();
    let (document, engagement) = (file(&world, "Supply", clauses), world.engagement(A));
    (world, engagement, document)
}

fn prompts(world: &World) -> Vec<String> {
    world.server.requests().iter().map(|request| messages(request).join("\n")).collect()
}

/// One list of each model call in the log.
fn logged(world: &World, list: &str) -> Vec<Vec<EntryNo>> {
    let pattern = regex::Regex::new(&format!(r#""{list}":\s*(\[[^\]]*\])"#)).unwrap();
    let of_row = |row: LogRow| pattern.captures(&row.raw).map(|it| serde_json::from_str(&it[1]).unwrap());
    world.rows_of(A, Kind::ModelCall).into_iter().map(|row| of_row(row).unwrap_or_default()).collect()
}

#[test]
fn a_clause_that_is_named_is_not_lost_among_others() {
    let (world, _, _) = with_document(8_192, 60);
    assert!(world.turn(A, "Who delivers the crates?", "The grower.").read[0].passages > 3);
    assert!(world.turn(A, "How many crates are in clause 41?", "Many.").read[0].passages <= 3);
    assert!(prompts(&world).last().unwrap().contains("kind41x"));
}

#[test]
fn an_attached_document_goes_whole_and_a_second_question_only_adds_to_the_prompt() {
    let (mut world, engagement, document) = with_document(16_000, 20);
    let other = file(&world, "Haulage", 2);
    engagement.attach(&[document]).unwrap();
    let turn = world.turn(A, "Who delivers the crates?", "The grower.");
    let first = world.last_messages();
    assert!((7_001..=7_020).all(|crates| first[1].contains(&crates.to_string())));
    assert!(first[0].contains("Haulage.md") && !first[1].contains("Haulage"));
    assert_eq!(Vec::from_iter(turn.read.iter().map(ToString::to_string)), ["all of Supply.md"]);
    assert_eq!((logged(&world, "sent"), logged(&world, "named")), (vec![vec![document]], vec![vec![other]]));

    world.kill_and_restart();
    assert_eq!(world.engagement(A).chat().unwrap().attached, [document]);
    world.turn(A, "Who packs them?", "The packer.");
    assert!(world.last_messages().starts_with(&first));

    world.engagement(A).attach(&[]).unwrap();
    assert!(world.turn(A, "Write a limerick about herons.", "No.").read.is_empty());
    assert!(!prompts(&world)[2].contains("7001"));
    assert_eq!((&logged(&world, "sent")[2], &logged(&world, "retold")[2]), (&vec![], &vec![document]));
}

#[test]
fn a_document_that_is_too_long_is_read_in_passes_that_miss_nothing() {
    for (context, clauses) in [(2_048, 90), (4_096, 40)] {
        let (world, engagement, document) = with_document(context, clauses);
        let note =
            "The walrus clause says that the fruit is to be sound, and is to be packed with care. ".repeat(3);
        (0..99).for_each(|_| world.server.push(&format!("{note}\nANCHOR: Made in a pass.")));
        let mut parts = Vec::new();
        let mut show = |it: Streaming| parts.extend(it.reading.map(|it| (it.part, it.parts)));
        let turn = engagement.send(Some("Summarise this contract."), &user(&[]), &job(), &mut show).unwrap();

        let ([read], prompts) = (&turn.read[..], prompts(&world)) else { panic!("{:?}", turn.read) };
        assert_eq!((read.read_as, read.passages), (ReadAs::Passes, read.of));
        parts.dedup();
        assert_eq!(parts, Vec::from_iter((1..=read.parts).map(|part| (part, read.parts))));
        for crates in (7_001..=7_000 + clauses).map(|it| it.to_string()) {
            assert_eq!(
                prompts[..prompts.len() - 1].iter().filter(|it| it.contains(&crates)).count(),
                1,
                "{crates}"
            );
        }
        assert!(prompts.iter().all(|it| umc_protocol::prompt::estimate_tokens(it) < context));
        let last = prompts.last().unwrap();
        assert!(
            last.contains(&format!("[D{document} #1-")) && last.contains(&format!("{}] The walrus", read.of))
        );
        assert_eq!(prompts.len() > read.parts as usize + 1, context == 2_048, "notes on notes");
        assert_eq!(logged(&world, "sent"), vec![vec![document]; prompts.len()]);
        assert_eq!(turn.cards.len(), 1, "only the answer proposes");
        assert!(turn.cards[0].flags.concat().contains("model's words"));
    }
}

#[test]
fn notes_serve_one_turn_and_an_erasure_leaves_nothing_of_them_or_the_document() {
    let (world, engagement, document) = with_document(4_096, 40);
    world.server.push("A note about the walrus.");
    let turn = world.send(A, "Summarise @Supply", &user(&[])).unwrap();
    assert!(engagement.given(turn.id).unwrap().last().unwrap().text.contains("walrus"));
    assert!(!world.next_prompt(A).contains("walrus") && !world.file(A).contains("walrus"));

    engagement.attach(&[document]).unwrap();
    engagement.erase(document, &yes()).unwrap();
    let after = world.next_prompt(A) + &world.shown(A);
    assert!(["walrus", "7001", "Supply.md"].iter().all(|it| !after.contains(it)), "{after}");
    assert!(!world.last_messages().concat().contains("Summarise"));
}

#[test]
fn stop_ends_the_passes_and_a_part_without_notes_is_not_counted_as_read() {
    let (world, _, _) = with_document(4_096, 40);
    let turn = world.interrupt(A, "Summarise the contract", "Notes.", |job| job.cancel()).unwrap();
    assert!(turn.stopped && turn.prose.is_empty() && turn.read.is_empty() && prompts(&world).len() <= 1);

    let (world, _, _) = with_document(4_096, 40);
    world.server.push("...");
    world.server.push(&(0..900).map(|n| format!("Point {n}. ")).collect::<String>());
    let turn = world.send(A, "Summarise the contract", &user(&[])).unwrap();
    assert!((1..turn.read[0].of).contains(&turn.read[0].passages));
    assert!(turn.notices.concat().contains("notes on 1 part ran long"), "{:?}", turn.notices);
}

#[test]
fn a_summary_has_the_opening_and_is_followed_by_the_notes_that_it_leaves_out() {
    let (world, _, document) = with_document(4_096, 40);
    let parts = world.turn(A, "Summarise the contract", "Notes.").read[0].parts;
    assert!(prompts(&world).last().unwrap().contains("Supply terms"));
    (0..parts).for_each(|part| world.server.push(&format!("Orchard {part}00 pays levy {part}77.")));
    let Exchange { prose, notices, .. } = world.retry(A, "Orchard 100 pays levy 177.");
    assert!(notices.concat().contains(&format!("only 1 of the {parts} parts")), "{notices:?}");
    assert!((0..parts).all(|part| prose.matches(&format!("Orchard {part}00")).count() == 1), "{prose}");
    assert_eq!(prose.matches(&format!("[D{document} #")).count(), parts as usize - 1);
    assert!(!world.next_prompt(A).contains("Orchard 200"), "later prompts don't carry them");
}

#[test]
fn passages_fill_a_briefing_to_8000_characters_and_no_further() {
    let (_world, engagement, _) = with_document(4_096, 40);
    for message in ["How many crates of kind23x?".to_owned(), "How many crates of kind23x? ".repeat(30)] {
        let chars = engagement.briefing(&message, &yes()).unwrap().chars().count();
        assert!((7_300..=8_000).contains(&chars), "{chars}");
    }
}

#[test]
fn passes_off_the_record_log_one_turn_and_leave_nothing() {
    let (world, engagement, _) = with_document(4_096, 40);
    engagement.set_off_record(true).unwrap();
    assert!(world.turn(A, "Summarise the contract for the narwhal.", "A walrus.").read[0].parts > 1);
    engagement.set_off_record(false).unwrap();
    assert_eq!((world.rows_of(A, Kind::OffRecord).len(), world.rows_of(A, Kind::ModelCall).len()), (1, 0));
    let after = world.next_prompt(A) + &world.shown(A) + &world.file(A);
    assert!(!after.contains("walrus") && !after.contains("narwhal"));
}

#[test]
fn an_answer_from_some_passages_says_so_and_can_be_had_from_all() {
    let (world, engagement, document) = with_document(4_096, 40);
    let turn = world.turn(A, "How many crates of kind23x?", "7023 crates.");
    let read = &turn.read[0];
    assert_eq!(prompts(&world)[0].matches(&format!("[D{document} #")).count(), read.passages as usize);
    assert!(read.passages < read.of && prompts(&world)[0].contains(&format!("of the {} passages", read.of)));
    assert!(engagement.passages_given(turn.id, document).unwrap()[0].passages[0].contains("7023"));

    engagement.save_reply(turn.id, &world.path("reply.docx"), &job()).unwrap();
    assert!(crate::word::xml(&world.path("reply.docx")).contains(&format!("Rests on {} of", read.passages)));

    let again =
        engagement.send_in_place_of(None, Some(document), None, &user(&[]), &job(), &mut |_| {}).unwrap();
    assert_eq!((again.read[0].passages, engagement.chat().unwrap().turns.len()), (read.of, 1));
}

#[test]
fn a_question_whether_a_document_has_something_is_not_left_to_general_knowledge() {
    let (world, _, _) = with_document(4_096, 40);
    for (question, is_general) in [("Is there a duty to deliver crates?", false), ("What is a packer?", true)]
    {
        world.turn(A, question, "Yes.");
        assert_eq!(world.last_messages().last().unwrap().contains("general knowledge"), is_general);
    }
}

#[test]
fn a_figure_that_the_document_lacks_is_marked_however_the_question_is_put() {
    let (world, _, _) = with_document(4_096, 40);
    for question in [
        "Is there a fee for late kind23x",
        "Can the packer charge for late kind23x",
        "Must the grower pay for late kind23x？ Be brief.",
        "Could you find the fee for late kind23x",
    ] {
        let turn = world.turn(A, question, "Yes, 55,000 euros.");
        assert!(
            turn.prose.contains("55,000") && turn.notices.concat().contains("isn't on file"),
            "{question}"
        );
    }
    world.server.push("It is 55,000 euros.");
    assert_eq!(world.turn(A, "How much is that fee?", "It isn't stated.").prose, "It isn't stated.");
    assert!(world.turn(A, "Can the grower deliver crates of kind23x?", "Yes, 7023.").notices.is_empty());
    for (request, offer) in [("Draft an offer for kind23x.", "81"), ("Can you draft one for kind23x?", "82")]
    {
        assert!(world.turn(A, request, &format!("We offer {offer},000 euros.")).notices.is_empty());
    }
}

#[test]
fn a_summary_of_one_of_several_documents_asks_which() {
    let (world, _, _) = with_document(16_000, 3);
    file(&world, "Haulage", 2);
    assert!(world.turn(A, "Summarise the contract.", "Hm.").notices[0].contains("which document"));
    let turn = world.turn(A, "Summarise the haulage contract.", "Fine.");
    assert_eq!(Vec::from_iter(turn.read.iter().map(ToString::to_string)), ["all of Haulage.md"]);
    assert_eq!(world.turn(A, "Make it shorter.", "Fine.").read[0].read_as, ReadAs::Whole);
}

#[test]
fn citations_and_quotations_are_set_against_the_document() {
    let (world, engagement, document) = with_document(4_096, 40);
    let turn = world.turn(A, "How many crates of kind23x?", "Some.");
    let (given, of) = (turn.read[0].numbers[0], turn.read[0].of);
    let unseen = (1..=of).rfind(|it| !turn.read[0].numbers.contains(it)).unwrap();
    let reply = format!(
        "It must “deliver 7023 crates” [D{document} #{given}].\nSee “pay for the crates” [D{document} #{unseen}, #999; D77 p1].\n\
         There are 7023 crates of kind23x.\nYou asked “how many crates”."
    );
    let turn = world.retry(A, &reply);
    let parts = engagement.sourced_reply(turn.id).unwrap();
    let marks: Vec<_> = parts.iter().filter(|it| !matches!(it, ReplyPart::Text { .. })).collect();
    let [
        ReplyPart::Cited { sources: sound },
        ReplyPart::Misquoted { words, .. },
        ReplyPart::Cited { sources },
        ReplyPart::Closest { source },
    ] = &marks[..]
    else {
        panic!("{marks:#?}")
    };
    assert!(sound[0].passages[0].contains("7023") && sound[0].doubt.is_none() && *source == sound[0]);
    assert_eq!(words, "pay for the crates");
    let doubts: Vec<_> = sources.iter().map(|it| (it.document, it.doubt.as_deref())).collect();
    let on_file = Some(document);
    assert_eq!(
        doubts,
        [(on_file, Some("not given to the model")), (on_file, Some("no such place")), (None, None)]
    );
}

#[test]
fn a_briefing_holds_all_of_an_attached_document_and_otherwise_says_how_little() {
    let (_world, engagement, document) = with_document(4_096, 40);
    let asked = yes();
    let briefing = engagement.briefing("How many crates of kind23x are sound?", &asked).unwrap();
    assert!(briefing.contains("7023") && briefing.chars().count() <= 8_000);
    assert!(quoted(&asked.asked()[0]).concat().contains("passages of Supply.md"));
    engagement.attach(&[document]).unwrap();
    let briefing = engagement.briefing("Who packs?", &yes()).unwrap();
    assert!((7_001..=7_040).all(|crates| briefing.contains(&crates.to_string())));
}

#[test]
fn a_context_size_is_the_users_to_set_for_each_model() {
    let world = World::new();
    assert!(world.home().set_context_tokens(Some(12), &job()).is_err());
    assert_eq!(world.home().set_context_tokens(Some(2_048), &job()).unwrap(), 2_048);
    world.turn(A, "Hello.", "Hello.");
    let request: &Value = &world.server.requests()[0];
    assert!(request["max_tokens"].as_u64().or(request["max_completion_tokens"].as_u64()).unwrap() < 2_048);

    let choice = Choice::Server { api: Api::Openai, url: world.server.url(), model: "another".into() };
    assert_eq!(world.home().use_model(Assistant::Model { choice }, None, &job()).unwrap().context, None);
    world.use_server();
    assert_eq!(world.home().model().unwrap().context, Some(2_048));
}

#[test]
fn an_email_is_read_with_the_attachments_that_are_meant() {
    let world = World::new();
    let parent = Some(world.add_text(A, "m1.eml", "Her view is enclosed."));
    world.add_read(
        A,
        "view.txt",
        "The walrus claim will fail.",
        umc_vault::Reading { parent, ..Default::default() },
    );
    let read = |message| Vec::from_iter(world.turn(A, message, "Done.").read.iter().map(ToString::to_string));
    assert_eq!(read("Summarise this email"), ["all of m1.eml"]);
    assert_eq!(read("Summarise m1.eml and its attachment"), ["all of m1.eml", "all of view.txt"]);
    world.add_text(A, "m2.eml", "Nothing came with this.");
    let turn = world.turn(A, "Summarise m2.eml and its attachment", "Done.");
    assert!(turn.notices.concat().contains("No attachment is on file"));
}
