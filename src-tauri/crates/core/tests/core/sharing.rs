//! Other programs, over the real socket.

use std::time::{Duration, Instant};

use serde_json::json;
use umc_core::view::*;
use umc_core::{Answer, Call, Error, Folders, Key, Listener, Policy, Relay};

use crate::bundles::everything;
use crate::world::*;

const PROGRAM: &str = "Scribe";

fn about(topic: &str) -> Call {
    Call::Context { topic: topic.into() }
}

fn proposal(kind: &str, fact: &str) -> Call {
    Call::Propose { event: json!({ "type": kind, "fact": fact }) }
}

/// A program, and what it is told.
struct Client(Relay);

impl Client {
    fn call(&mut self, call: &Call) -> Result<String, String> {
        self.0.call(PROGRAM, call).map_err(|error| error.to_string())
    }

    fn read(&mut self, topic: &str) -> String {
        self.call(&about(topic)).unwrap()
    }

    fn propose(&mut self, fact: &str) -> Result<String, String> {
        self.call(&proposal("SAVE_NOTE", fact))
    }

    #[track_caller]
    fn is_denied(&mut self, words: &str) {
        for call in [about(""), proposal("SAVE_NOTE", "The gate code changes weekly.")] {
            let why = self.call(&call).unwrap_err();
            assert!(why.contains(words), "{why}");
        }
    }
}

fn soon<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        assert!(start.elapsed() < Duration::from_secs(15), "it never happened");
        match look() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}

impl World {
    fn listen(&self) -> Listener {
        let listener = Listener::new(self.app.clone(), || {});
        listener.follow_sharing().unwrap();
        listener
    }

    fn share(&self, ids: &[&str]) -> Listener {
        ids.iter().for_each(|id| self.change(id, Change::Sharing { on: true }));
        self.listen()
    }

    fn client_of(&self, shared_id: &str) -> Client {
        Client(Relay::new(&Folders::new(self.path("home"), vec![]), shared_id.into()))
    }

    fn client(&self, id: &str) -> Client {
        self.client_of(&self.app.relay_lines(&self.engagement(id)).unwrap().args[1])
    }

    fn programs(&self, id: &str) -> Vec<Program> {
        self.engagement(id).overview().unwrap().session.programs
    }

    /// Makes a call, and does something once it asks to connect.
    fn while_asking(&self, id: &str, client: &mut Client, act: impl FnOnce(u32)) -> Result<String, String> {
        std::thread::scope(|scope| {
            let call = scope.spawn(|| client.call(&about("")));
            act(soon(|| self.programs(id).into_iter().find(|it| it.stage == ProgramStage::New)).connection);
            call.join().unwrap()
        })
    }

    fn connect(&self, id: &str) -> Client {
        let mut client = self.client(id);
        let allow = |connection| self.engagement(id).admit_program(connection, &yes()).unwrap();
        self.while_asking(id, &mut client, allow).unwrap();
        client
    }

    fn apart(&self, id: &str) -> Vec<Card> {
        self.engagement(id).chat().unwrap().apart
    }

    fn socket(&self) -> Option<std::path::PathBuf> {
        std::fs::read_to_string(self.path("home/relay-address")).ok().map(Into::into)
    }
}

#[test]
fn a_programs_status_waits_beside_a_newer_one_and_its_withheld_steps_stay_in() {
    let world = World::new();
    let _listener = world.share(&[A]);
    let mut client = world.connect(A);
    let status =
        |summary| json!({ "type": "STATE_UPDATE", "summary": summary, "next_steps": ["Ring walrus"] });
    client.call(&Call::Propose { event: status("Stalled.") }).unwrap();
    world.turn(A, "Keys came.", &status("Keys came.").to_string());
    world.engagement(A).save_card(world.apart(A)[0].id, None, &yes()).unwrap();
    assert!(client.read("").contains("walrus"));
    let entry = world.rows_of(A, Kind::State)[0].number;
    world.engagement(A).withhold(&crate::bundles::privileged(entry)).unwrap();
    assert!(!client.read("").contains("walrus"));
}

#[test]
fn the_socket_exists_only_while_something_is_shared_and_nothing_names_the_client() {
    let world = World::new();
    let (listener, mut client) = (world.listen(), world.client(A));
    assert_eq!(world.socket(), None);
    client.is_denied("closed or locked, or shares nothing");

    let refusing = user(&[Answer::Dismissed]);
    world.engagement(A).change(Change::Sharing { on: true }, &refusing).unwrap_err();
    assert!(refusing.asked()[0].pages().concat().contains("another computer"));
    listener.follow_sharing().unwrap();
    assert_eq!(world.socket(), None);

    world.change(B, Change::Sharing { on: true });
    listener.follow_sharing().unwrap();
    let socket = world.socket().unwrap();
    #[cfg(unix)]
    for (path, mode) in [(socket.as_path(), 0o600), (socket.parent().unwrap(), 0o700)] {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(path.metadata().unwrap().mode() & 0o777, mode);
    }
    let lines = world.app.relay_lines(&world.engagement(B)).unwrap().json;
    let readable = format!("{lines} {}", socket.display()).to_lowercase();
    assert!(!readable.contains(B) && !readable.contains("marram"), "{readable}");
    for mut unshared in [client, world.client_of(B)] {
        unshared.is_denied("no engagement is shared under this id");
    }

    let mut client = world.connect(B);
    world.change(B, Change::Closed);
    client.is_denied("no engagement is shared");
    listener.follow_sharing().unwrap();
    assert!(world.socket().is_none() && !socket.exists());
    world.change(B, Change::Reopened);
    listener.follow_sharing().unwrap();
    client.is_denied("shares nothing");
}

#[test]
#[cfg(windows)]
fn a_pipe_that_no_living_window_vouches_for_is_told_nothing() {
    let world = World::new();
    let (_listener, address) = (world.share(&[A]), world.path("home/relay-address"));
    world.connect(A);
    // As a killed window leaves it: the same name, in a file that nobody holds.
    std::fs::rename(&address, world.path("held")).unwrap();
    std::fs::copy(world.path("held"), &address).unwrap();
    world.client(A).is_denied("closed or locked");
}

#[test]
fn each_connection_needs_its_own_yes_and_one_that_was_ended_opens_no_dialog() {
    let world = World::new();
    world.add(A, anchor("The lease ends in May."));
    let (_listener, engagement, mut client) = (world.share(&[A]), world.engagement(A), world.client(A));
    let refusing = user(&[Answer::Dismissed]);
    let refuse = |connection| drop(engagement.admit_program(connection, &refusing).unwrap_err());
    assert!(world.while_asking(A, &mut client, refuse).unwrap_err().contains("refused or ended"));
    assert_eq!(quoted(&refusing.asked()[0]), [PROGRAM]);
    assert!(world.programs(A).is_empty());

    client.call(&about("")).unwrap_err();
    client.is_denied("is being asked");
    let [Program { connection, stage: ProgramStage::Asking, .. }] = world.programs(A)[..] else { panic!() };
    engagement.admit_program(connection, &user(&[Answer::Yes(Via::YesOption)])).unwrap_err();
    client.call(&about("")).unwrap_err();
    engagement.change(Change::Program { name: PROGRAM.into() }, &yes()).unwrap_err();
    assert!(world.rows_of(A, Kind::ModelCall).is_empty());

    engagement.admit_program(connection, &yes()).unwrap();
    assert!(client.read("").contains("The lease ends in May."));
    // The same name is no pass, and a yes to one engagement is none to another.
    let end = |connection| engagement.end_program(connection).unwrap();
    world.while_asking(A, &mut world.client(A), end).unwrap_err();
    world.engagement(B).admit_program(connection, &user(&[])).unwrap();
    end(connection);
    client.call(&about("")).unwrap_err();
    drop(client);
    soon(|| world.programs(A).is_empty().then_some(()));
}

#[test]
fn a_lock_off_the_record_and_the_end_of_sharing_each_cut_a_program_off() {
    let mut world = World::new();
    let (listener, mut client) = (world.share(&[A]), world.connect(A));
    world.engagement(A).set_off_record(true).unwrap();
    world.turn(A, "The founder may resign.", "Noted.");
    client.is_denied("off the record");
    world.engagement(A).set_off_record(false).unwrap();
    assert!(!client.read("founder").contains("resign"));

    world.app.lock().unwrap();
    listener.follow_sharing().unwrap();
    client.is_denied("is locked; ask the user to unlock it");
    world.unlock();
    let why = world.while_asking(A, &mut client, |_| world.app.lock().unwrap()).unwrap_err();
    assert!(why.contains("locked"), "{why}");

    listener.stop();
    client.is_denied("closed or locked");
    world.kill_and_restart();
    let _listener = world.listen();
    let allow = |connection| world.engagement(A).admit_program(connection, &yes()).unwrap();
    world.while_asking(A, &mut client, allow).unwrap();
    world.change(A, Change::Sharing { on: false });
    world.change(A, Change::Sharing { on: true });
    assert!(world.programs(A).is_empty());
    assert!(world.apart(A).is_empty());
}

#[test]
fn the_policy_forbids_sharing_and_so_does_no_network() {
    let mut world = World::new();
    world.change(A, Change::Sharing { on: true });
    for policy in
        [Policy { no_sharing: true, ..Policy::default() }, Policy { no_network: true, ..Policy::default() }]
    {
        world.app = world.under(Ok(policy));
        world.app.unlock(Some(Key::new(PASSPHRASE, None))).unwrap();
        let _listener = world.listen();
        assert_eq!(world.socket(), None);
        let sharing = world.engagement(B).change(Change::Sharing { on: true }, &user(&[]));
        assert!(matches!(sharing, Err(Error::Policy(_))));
    }
    world.change(A, Change::Sharing { on: false });
}

#[test]
fn a_read_is_logged_and_holds_nothing_withheld_erased_or_of_another_engagement() {
    let world = World::new();
    let kept = world.add(A, anchor("The lease ends in May."));
    let withheld = world.add(A, anchor("Our floor in the settlement is 90,000."));
    world.add(A, note("Told the board. Our floor in the settlement is 90,000. They agreed.", Scope::Project));
    let erased = world.add(A, note("The bookkeeper was dismissed.", Scope::Project));
    world.add(B, anchor("The slipway needs dredging."));
    world.engagement(A).withhold(&Withheld { entry: withheld, reason: "Privileged".into() }).unwrap();
    let (_listener, mut orchard, mut ferry) = (world.share(&[A, B]), world.connect(A), world.connect(B));
    world.engagement(A).erase(erased, &yes()).unwrap();

    for topic in ["", "floor of the settlement", "bookkeeper", "slipway dredging"] {
        let block = orchard.read(topic).replace(&format!("TOPIC_REQUESTED: {topic}"), "");
        assert!(block.contains("The lease ends in May.") && block.contains("withholds"), "{block}");
        for word in ["90,000", "board", "bookkeeper", "slipway", "Marram", B] {
            assert!(!block.contains(word), "{word}: {block}");
        }
    }
    let block = ferry.read("lease");
    assert!(block.contains("dredging") && !block.contains("May") && !block.contains("Quillon"), "{block}");
    assert!(!block.contains("withholds"));
    assert_eq!(world.home().last_active().unwrap().as_deref(), Some(A));

    let read = world.rows_of(A, Kind::ModelCall).pop().unwrap();
    assert_eq!(read.sentence, format!("“Scribe” read entry {kept} through MCP."));
    let bundle = world.exported(A, &everything());
    assert!(
        bundle.contains("Let “Scribe” connect, confirmed in a dialog") && bundle.contains(r#""at":"mcp""#)
    );
    assert!(bundle.contains(r#""version": 2"#), "an older verifier must call it newer, not malformed");
}

#[test]
fn a_connection_follows_what_is_withheld_and_disclosed_between_its_reads() {
    let world = World::new();
    let floor = world.add(A, anchor("Our floor in the settlement is 90,000."));
    let (_listener, mut program) = (world.share(&[A]), world.connect(A));
    let mut is_given = || [program.read(""), program.read("")].map(|block| block.contains("90,000"));
    assert_eq!(is_given(), [true; 2]);
    world.engagement(A).withhold(&Withheld { entry: floor, reason: "Privileged".into() }).unwrap();
    assert_eq!(is_given(), [false; 2]);
    world.engagement(A).lift_withholding(floor, &yes(), &umc_core::Job::default()).unwrap();
    assert_eq!(is_given(), [true; 2]);
}

#[test]
fn a_withheld_document_is_neither_quoted_nor_named() {
    let world = World::new();
    let turn = world.turn(A, "Draft a memo.", "The cider press is leased from Tolley until the autumn.");
    let memo = world.engagement(A).keep_reply(turn.id, "Machinery", &yes()).unwrap().id.unwrap();
    let (_listener, mut client) = (world.share(&[A]), world.connect(A));
    let block = client.read("cider press");
    assert!(block.contains("leased from Tolley") && block.contains("Machinery"), "{block}");
    assert!(
        world.rows_of(A, Kind::ModelCall).pop().unwrap().sentence.contains(&format!("read entry {memo}"))
    );

    world.engagement(A).withhold(&Withheld { entry: memo, reason: "Privileged".into() }).unwrap();
    for block in [client.read("cider press"), client.read("")] {
        assert!(!block.contains("Tolley") && !block.contains("Machinery"), "{block}");
    }
}

#[test]
fn a_read_and_a_proposal_leave_a_reply_and_its_taking_back_alone() {
    let world = World::new();
    let (_listener, mut orchard, mut ferry) = (world.share(&[A, B]), world.connect(A), world.connect(B));
    let calls = |_: &_| {
        for client in [&mut orchard, &mut ferry] {
            client.read("harvest");
            client.propose("The harvest starts in September.").unwrap();
        }
    };
    let turn = world.interrupt(A, "When do the pickers come?", "They come in late summer.", calls).unwrap();
    assert_eq!((turn.prose.as_str(), turn.stopped), ("They come in late summer.", false));
    assert!(!orchard.read("").contains("pickers"));
    assert!(world.rows_of(A, Kind::Transcript).is_empty(), "the newest turn must stay out of the log");
    assert!(!world.next_prompt(A).contains("September"));
}

#[test]
fn a_proposal_is_screened_and_compared_and_only_the_dialog_stores_it() {
    let world = World::new();
    world.add(A, anchor("The budget is $40,000."));
    let (_listener, mut client) = (world.share(&[A]), world.connect(A));
    let change = proposal("ANCHOR_UPDATED", "The budget is $55,000 (was $40,000).");
    assert!(client.call(&change).unwrap().starts_with("waiting"));
    // Whether a name is another client's can't be told from the answer.
    assert_eq!(
        client.propose("Marram Ferries ships the fruit."),
        client.propose("Tolley Haulage has the vans.")
    );
    assert!(client.propose("The budget is $40,000.").unwrap().starts_with("not offered"));
    let why = client.propose("The portal password is hunter2!x9Q").unwrap_err();
    assert!(why.contains("never stored") && !world.file(A).contains("hunter2"), "{why}");
    assert!(client.propose(&"word ".repeat(900)).unwrap_err().contains("4000 characters"));
    assert!(client.propose(&"word ".repeat(20_000)).unwrap_err().contains("bytes for a call"));
    client.propose("").unwrap_err();
    client
        .call(&Call::Propose { event: json!({ "type": "REQUEST_CONTEXT", "topic": "budget" }) })
        .unwrap_err();
    assert_eq!(world.rows_of(A, Kind::Refused).len(), 3);

    let cards = world.apart(A);
    assert_eq!(cards.len(), 3);
    assert_eq!(cards[0].similar.as_ref().unwrap().text, "The budget is $40,000.");
    assert_eq!(cards[0].source, Some(CardSource::Program { name: PROGRAM.into() }));
    assert!(cards[1].flags[0].contains("Marram Ferries"));
    assert_eq!(world.memory(A), ["The budget is $40,000."]);

    let reviewer = yes();
    world.engagement(A).review_cards(&[cards[0].id], &reviewer).unwrap();
    assert!(quoted(&reviewer.asked()[0]).contains(&PROGRAM));
    assert_eq!(world.memory(A), ["The budget is $55,000."]);
    world.engagement(A).decline_card(cards[2].id).unwrap();
    assert!(client.propose("Tolley Haulage has the vans.").unwrap().starts_with("not offered"));
}

#[test]
fn a_proposed_status_is_dated_from_today() {
    let world = World::new();
    let (_listener, mut client) = (world.share(&[A]), world.connect(A));
    let event = json!({ "type": "STATE_UPDATE", "summary": "The draft is out.", "deadline": "tomorrow" });
    let tomorrow = || {
        jiff::Timestamp::now()
            .to_zoned_datetime(jiff::tz::TimeZone::system())
            .date()
            .tomorrow()
            .unwrap()
            .to_string()
    };
    let before = tomorrow();
    client.call(&Call::Propose { event }).unwrap();
    let card = json!(world.apart(A)).to_string();
    assert!(card.contains(&before) || card.contains(&tomorrow()), "{card}");
}

#[test]
fn proposals_outlast_a_kill_only_where_conversations_are_kept() {
    let mut world = World::new();
    world.change(B, Change::Transcripts { keep: false });
    let _listener = world.share(&[A, B]);
    for id in [A, B] {
        let mut client = world.connect(id);
        for fact in
            ["The pump was serviced in March.", "Invoices go out on Fridays.", "Invoices go out on Fridays."]
        {
            client.propose(fact).unwrap();
        }
        world.engagement(id).open_conversation(None).unwrap();
        assert_eq!(world.apart(id).len(), 2);
    }
    assert!(!world.file(B).contains("Invoices"));
    let staying = user(&[Answer::Dismissed]);
    world.app.quit(&staying).unwrap_err();
    assert_eq!(staying.titles(), ["Quit with unsaved work?"]);

    world.kill_and_restart();
    assert!(world.apart(B).is_empty());
    let cards = world.apart(A);
    assert_eq!(
        cards.iter().map(Card::text).collect::<Vec<_>>(),
        ["The pump was serviced in March.", "Invoices go out on Fridays."]
    );
    world.engagement(A).review_cards(&[cards[0].id], &yes()).unwrap();
    world.kill_and_restart();
    assert_eq!((world.apart(A).len(), world.memory(A).len()), (1, 1));
    world.change(A, Change::Transcripts { keep: false });
    assert!(!world.file(A).contains("Invoices") && world.apart(A).len() == 1);
}

#[test]
fn an_erase_by_another_process_reaches_the_proposals_that_wait() {
    let world = World::new();
    let old = world.add(A, anchor("The rent is 950 a month."));
    let (_listener, mut client) = (world.share(&[A]), world.connect(A));
    client.call(&proposal("ANCHOR_UPDATED", "The rent is 990 a month.")).unwrap();
    client
        .propose("Tell the auditor this: The rent is 950 a month. She asked twice about the cellar.")
        .unwrap();
    let other = world.under(Ok(Policy::default()));
    other.unlock(Some(Key::new(PASSPHRASE, None))).unwrap();
    other.engagement(A).unwrap().erase(old, &yes()).unwrap();
    let shown = json!(world.apart(A)).to_string();
    assert!(shown.contains("990") && !shown.contains("950 a"), "{shown}");
}

#[test]
fn calls_past_the_limits_are_refused() {
    let world = World::new();
    let (_listener, mut client) = (world.share(&[A]), world.connect(A));
    let mut answers = (0..21).map(|number| client.propose(&format!("Crate {number} is oak.")));
    assert!(answers.by_ref().take(20).all(|answer| answer.is_ok()));
    assert!(answers.next().unwrap().unwrap_err().contains("20 proposals a minute"));
    assert!(client.call(&about(&"x".repeat(4001))).unwrap_err().contains("4000 characters"));
    let why = (0..61).find_map(|_| client.call(&about("")).err()).unwrap();
    assert!(why.contains("60 reads a minute"), "{why}");

    // A lock starts the minute afresh.
    for round in 1..=5 {
        world.app.lock().unwrap();
        world.unlock();
        client = world.connect(A);
        let mut answers = (0..20).map(|number| client.propose(&format!("Crate {round}{number:02} is oak.")));
        let why = answers.find_map(Result::err).unwrap_or_default();
        assert_eq!(why.contains("100 proposals that wait"), round == 5, "{why}");
    }
    let _others: Vec<_> = (1..8).map(|_| world.connect(A)).collect();
    world.client(A).is_denied("8 programs");
}
