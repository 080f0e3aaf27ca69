//! What may be sent where: other computers, the clipboard, and the administrator's policy.

use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tiny_http::{Response, Server};
use umc_core::view::*;
use umc_core::{Answer, App, Error, Key, Policy};

use crate::world::*;

const HOST: &str = "relay.invalid";
const SECRET: &str = "Pay with card 4111 1111 1111 1111 today.";

/// An Ollama on loopback that says it relays to [`HOST`], which is never contacted.
struct Relay {
    server: Arc<Server>,
    chats: mpsc::Receiver<String>,
}

impl Relay {
    fn start(reply: &str, done_reason: &str) -> Self {
        let (server, (heard, chats)) = (Arc::new(Server::http("127.0.0.1:0").unwrap()), mpsc::channel());
        let answer =
            json!({"message": {"content": reply}, "done": true, "done_reason": done_reason, "eval_count": 9});
        let listener = server.clone();
        std::thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
                let mut response = json!({"remote_host": format!("https://{HOST}")});
                if request.url() == "/api/chat" {
                    heard.send(messages(&body).join("\n")).unwrap();
                    response = answer.clone();
                }
                request.respond(Response::from_string(format!("{response}\n"))).unwrap();
            }
        });
        Self { server, chats }
    }

    fn choice(&self) -> Choice {
        let url = format!("http://{}", self.server.server_addr());
        Choice::Server { api: Api::Ollama, url, model: "large".into() }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn under(world: &World, policy: Policy) -> App {
    let app = world.under(Ok(policy));
    app.unlock(Some(Key::new(PASSPHRASE, None))).unwrap();
    app
}

fn is_policy<T>(result: umc_core::Result<T>) -> bool {
    matches!(result, Err(Error::Policy(_)))
}

#[test]
fn another_computer_is_asked_about_for_each_engagement_and_gets_no_secrets() {
    let (world, relay) = (World::new(), Relay::start("Done.", "stop"));
    world.home().borrow_model(relay.choice()).unwrap();
    for answer in [Answer::Dismissed, Answer::CouldNotAsk, Answer::Yes(Via::YesOption)] {
        assert!(world.send(A, SECRET, &user(&[answer])).is_err());
    }
    assert!(relay.chats.try_recv().is_err());

    world.send(A, SECRET, &yes()).unwrap();
    let sent = relay.chats.try_recv().unwrap();
    assert!(sent.contains("Pay with card") && !sent.contains("4111 1111"));
    assert_eq!(world.home().model().unwrap().place, Some(Place::Remote { host: HOST.into() }));
    assert!(world.rows_of(A, Kind::ModelCall)[0].raw.contains(HOST));
    world.change(A, Change::Host { host: "second.invalid".into(), allow: true });
    world.send(A, "Again.", &user(&[])).unwrap();
    assert!(!relay.chats.try_recv().unwrap().contains("4111 1111"));

    assert!(world.send(B, "Hello.", &user(&[Answer::Dismissed])).is_err());
    assert!(world.send(A, "Off the record: a walrus.", &user(&[Answer::Dismissed])).is_err());
    assert!(relay.chats.try_recv().is_err());
    let user = yes();
    (0..2).for_each(|_| drop(world.send(A, "A walrus.", &user).unwrap()));
    assert_eq!(user.titles(), ["Send this off the record to another computer?"; 2]);
}

#[test]
fn the_second_call_goes_only_to_a_host_that_is_still_allowed() {
    let (world, relay) = (World::new(), Relay::start("Done.", "stop"));
    world.home().borrow_model(relay.choice()).unwrap();
    world.engagement(A).enter().unwrap();
    for (is_allowed, calls) in [(true, 2), (false, 1)] {
        world.send(A, &format!("The rent is {calls}00 euros."), &yes()).unwrap();
        if !is_allowed {
            world.change(A, Change::Host { host: HOST.into(), allow: false });
        }
        world.engagement(A).propose(&job()).unwrap();
        assert_eq!(relay.chats.try_iter().count(), calls);
        assert_eq!(world.engagement(A).chat().unwrap().turns.pop().unwrap().cards.len(), 1);
    }
}

#[test]
fn an_anchor_that_ran_out_of_room_is_refused_and_its_neighbour_kept() {
    let relay = Relay::start("ANCHOR: Crates are returnable.\nANCHOR: The rent must not exceed 4", "length");
    let world = World::new();
    world.home().borrow_model(relay.choice()).unwrap();
    let exchange = world.send(A, "Hello.", &yes()).unwrap();
    assert_eq!(exchange.cards.iter().map(Card::text).collect::<Vec<_>>(), ["Crates are returnable."]);
    assert_eq!((exchange.refused.len(), exchange.notices.len()), (1, 1));
}

#[test]
fn the_clipboard_bridge_asks_logs_masks_and_takes_a_reply_like_any_other() {
    let world = World::new();
    world.add(A, anchor("Crates are returnable."));
    world.add(B, anchor("The captain decides."));
    assert!(world.engagement(A).briefing(SECRET, &user(&[Answer::Dismissed])).is_err());
    assert!(world.rows_of(A, Kind::ModelCall).is_empty());
    let text = world.engagement(A).briefing(SECRET, &yes()).unwrap();
    assert!(text.contains("SAVE_NOTE") && text.contains("returnable") && text.contains("Pay with card"));
    assert!(!text.contains("4111 1111") && !text.contains("captain"));
    assert!(world.rows_of(A, Kind::ModelCall)[0].raw.contains("clipboard"));

    let reply = format!("ANCHOR: Labels are green.\n{}", request_context("haulage"));
    let rows = world.rows(A).len();
    assert_eq!(world.engagement(A).preview_reply(&reply).unwrap().cards.len(), 1);
    assert_eq!((world.rows(A).len(), world.engagement(A).chat().unwrap().turns.len()), (rows, 0));
    assert_eq!(world.engagement(A).paste_reply(&reply, &user(&[])).unwrap().user, SECRET);
    world.review(A, &[YES]);
    assert_eq!(world.memory(A), ["Crates are returnable.", "Labels are green."]);
    assert!(world.engagement(A).briefing("", &yes()).unwrap().contains("TOPIC_REQUESTED: haulage"));
}

#[test]
fn the_policys_proxy_outranks_the_users_and_leaves_it_as_it_was() {
    let world = World::new();
    let set = |home: &umc_core::Unlocked, proxy: &str| {
        home.set_settings(&Settings { proxy: Some(proxy.into()), ..home.settings().unwrap() })
    };
    set(&world.home(), "own.invalid:8080").unwrap();
    assert!(set(&world.home(), "http://wpad.invalid/proxy.pac").is_err());

    let managed = under(&world, Policy { proxy: Some("firm.invalid:3128".into()), ..Policy::default() });
    set(&managed.unlocked().unwrap(), "other.invalid:1").unwrap();
    let proxy = |app: &App| app.unlocked().unwrap().settings().unwrap().proxy.unwrap();
    assert_eq!(proxy(&managed), "firm.invalid:3128");
    assert_eq!(proxy(&under(&world, Policy::default())), "own.invalid:8080");
}

#[test]
fn a_policy_limits_the_network() {
    let (world, relay) = (World::new(), Relay::start("Done.", "stop"));
    let send = |app: &App| app.engagement(A).unwrap().send(Some("Hello."), &yes(), &job(), &mut |_| {});
    let offline = under(&world, Policy { no_network: true, ..Policy::default() });
    assert!(is_policy(send(&offline)) && world.server.requests().is_empty());
    assert!(offline.model_offers().downloads.is_empty());

    let listing = |host: &str| {
        let app = under(&world, Policy { allowed_hosts: Some(vec![host.into()]), ..Policy::default() });
        app.unlocked().unwrap().borrow_model(relay.choice()).unwrap();
        send(&app)
    };
    assert!(is_policy(listing("second.invalid")) && relay.chats.try_recv().is_err());
    listing(&HOST.to_uppercase()).unwrap();
}

#[test]
fn a_policy_fixes_locking_the_keyring_retention_and_transcripts() {
    let world = World::new();
    world.change(A, Change::Transcripts { keep: false });
    let text =
        "longest_idle_minutes = 5\nno_keyring = true\nleast_retention_days = 30\ntranscripts_required = true";
    std::fs::write(world.path("policy.toml"), text).unwrap();
    let app = under(&world, Policy::read(&world.path("policy.toml")).unwrap());

    app.unlocked().unwrap().set_settings(&Settings { idle_minutes: None, ..Settings::default() }).unwrap();
    assert!(app.should_lock(SystemTime::now() + Duration::from_mins(6), false));
    assert!(!app.should_lock(SystemTime::now(), false));
    assert!(is_policy(app.unlocked().unwrap().set_keyring(true, &user(&[]))));
    assert!(app.engagement(A).unwrap().overview().unwrap().session.profile.keep_transcripts);
    assert!(matches!(
        app.engagement(A).unwrap().destroy(&user(&[])),
        Err(Error::Vault(umc_vault::Error::Preserved(_)))
    ));
    for change in [Change::Transcripts { keep: false }, Change::Retention { until: None }] {
        assert!(is_policy(app.engagement(A).unwrap().change(change, &user(&[]))));
    }
    let sample = app.unlocked().unwrap().add_sample(&yes()).unwrap();
    app.engagement(&sample).unwrap().change(Change::Closed, &yes()).unwrap();
    assert!(app.engagement(&sample).unwrap().destroy(&yes()).unwrap().is_none());
}

#[test]
fn a_policy_that_cannot_be_read_keeps_the_app_locked() {
    let world = World::new();
    let path = world.path("policy.toml");
    assert_eq!(Policy::read(&path), Ok(Policy::default()));
    assert!(Policy::read(&world.path("home")).is_err());
    for text in ["no_netwrok = true", "no_network = \"yes\"", "no_network"] {
        std::fs::write(&path, text).unwrap();
        let app = world.under(Policy::read(&path));
        assert!(is_policy(app.unlock(Some(Key::new(PASSPHRASE, None)))), "{text}");
        assert!(app.status().policy_problem.is_some());
    }
}

#[test]
fn a_servers_key_is_stored_only_once_its_model_has_opened() {
    let world = World::new();
    let choice = Choice::Server { api: Api::Openai, url: world.server.url(), model: "scripted".into() };
    let choose = |key: &str, job| {
        world.home().use_model(Assistant::Model { choice: choice.clone() }, Some(key.into()), &job)
    };
    let cancelled = job();
    cancelled.cancel();
    assert!(choose("sk-first", cancelled).is_err());
    assert!(choose(&"k".repeat(16_001), job()).err().unwrap().to_string().contains("limit of 16000"));
    assert!(!world.home().model().unwrap().has_key);
    assert!(choose("sk-first", job()).unwrap().has_key);
}

#[test]
fn small_models_are_downloaded_only_after_a_yes_and_within_the_policy() {
    let world = World::new();
    let folder = tempfile::tempdir().unwrap();
    let get = |app: &App, user: &dyn umc_core::Ask| app.get_models(None, Some(folder.path()), user, &job());
    let asked = user(&[Answer::Dismissed]);
    assert!(matches!(get(&under(&world, Policy::default()), &asked), Err(Error::Declined)));
    assert_eq!(asked.titles(), ["Download these models?"]);
    let only_the_hub = Policy { allowed_hosts: Some(vec!["huggingface.co".into()]), ..Policy::default() };
    for policy in [Policy { no_network: true, ..Policy::default() }, only_the_hub] {
        let app = under(&world, policy);
        assert!(is_policy(get(&app, &user(&[]))) && !app.missing_models().unwrap().may_download);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
