//! Servers that fail, stall, or never stop.

use std::time::Duration;

use serde_json::json;
use umc_model::{Api, ApiKey, Error, Model, Options, Timeouts};
use umc_worker::Job;

use crate::mock::{Answer, Mock, Then};
use crate::wire::{ending, event, text, whole};
use crate::{APIS, KEY, QUESTION, ask, ask_about, choice, open, options};

const BRIEF: Duration = Duration::from_millis(50);

fn failure(api: Api, answer: Answer) -> Error {
    failure_within(api, answer, options().timeouts)
}

fn failure_within(api: Api, answer: Answer, timeouts: Timeouts) -> Error {
    let (url, options) = (Mock::chat([answer]).url(""), Options { timeouts, ..options() });
    ask(&mut Model::open(&choice(api, &url), &options, &Job::default()).unwrap()).unwrap_err()
}

fn complaint(status: u16, message: &str) -> Answer {
    Answer::new(status, json!({"error": {"message": message}}))
}

#[test]
fn server_that_is_down_is_named() {
    for api in APIS {
        // Nothing can listen on port 0.
        let error =
            Model::open(&choice(api, "http://127.0.0.1:0"), &options(), &Job::default()).err().unwrap();
        assert!(error.to_string().starts_with("127.0.0.1 couldn't be reached"), "{error}");
    }
}

#[test]
fn error_in_the_middle_of_a_stream_fails_the_reply() {
    let errors = [
        json!({"message": "slot lost"}),
        json!("slot lost"),
        json!({"type": "api_error", "message": "slot lost"}),
    ];
    for (api, error) in APIS.into_iter().zip(errors) {
        let stream = text(api, "Yes")
            + &event(api, &json!({"type": "error", "error": error}))
            + &ending(api, "stop").concat();
        assert!(matches!(failure(api, Answer::new(200, stream)), Error::Server(said) if said == "slot lost"));
    }
}

#[test]
fn empty_filtered_or_garbled_reply_is_an_error() {
    for api in APIS {
        assert!(matches!(failure(api, Answer::new(200, "")), Error::Empty));
        assert!(matches!(failure(api, Answer::new(200, ending(api, "stop").concat())), Error::Empty));
        assert!(matches!(failure(api, Answer::new(200, "data: <html>\n\n")), Error::Garbled));
        let filtered = text(api, "Ye") + &ending(api, "content_filter").concat();
        assert!(matches!(failure(api, Answer::new(200, filtered)), Error::Filtered));
    }
}

#[test]
fn stalled_server_times_out() {
    let usual = options().timeouts;
    for api in APIS {
        let silent = Answer::new(200, "").then(Then::Stall);
        assert!(matches!(failure_within(api, silent, Timeouts { first: BRIEF, ..usual }), Error::Stalled));
        let stuck = Answer::new(200, text(api, "Ye")).then(Then::Stall);
        assert!(matches!(failure_within(api, stuck, Timeouts { stall: BRIEF, ..usual }), Error::Stalled));
    }
}

#[test]
fn server_that_never_stops_is_stopped() {
    for api in APIS {
        let forever = |text| Answer::new(200, "").then(Then::Repeat(text));
        assert!(matches!(failure(api, forever(text(api, "again "))), Error::Endless));
        let timeouts = Timeouts { whole: BRIEF, ..options().timeouts };
        assert!(matches!(failure_within(api, forever(text(api, "")), timeouts), Error::Endless));
    }
    let one_line = Answer::new(200, "data: ").then(Then::Repeat("x".repeat(1 << 16)));
    assert!(matches!(failure(Api::Openai, one_line), Error::Endless));
}

#[test]
fn finished_reply_does_not_wait_for_the_connection_to_close() {
    let stream = text(Api::Openai, "Yes") + &ending(Api::Openai, "stop")[0];
    let mock = Mock::chat([Answer::new(200, stream).then(Then::Stall)]);
    assert_eq!(ask(&mut open(Api::Openai, &mock.url(""))).unwrap().text, "Yes");
}

#[test]
fn cancel_ends_any_wait_and_leaves_the_model_usable() {
    let api = Api::Openai;
    for answer in [
        Answer::new(200, "").then(Then::Stall),
        Answer::new(200, "").then(Then::Repeat(": ping\n\n".into())),
        complaint(429, "wait").with("retry-after", 59),
    ] {
        let mock = Mock::chat([answer, whole(api, "Yes")]);
        let (mut model, job) = (open(api, &mock.url("")), Job::default());
        std::thread::scope(|scope| {
            let asking = scope.spawn(|| ask_about(&mut model, QUESTION, &job));
            while mock.chats().is_empty() {
                std::thread::sleep(BRIEF);
            }
            job.cancel();
            assert!(matches!(asking.join().unwrap(), Err(Error::Cancelled)));
        });
        assert_eq!(ask(&mut model).unwrap().text, "Yes");
    }
}

#[test]
fn passing_faults_are_retried_as_the_server_asks() {
    // The usual wait is too long to be taken, so only the server's own time lets a retry happen.
    let options =
        Options { timeouts: Timeouts { retry: Duration::from_hours(1), ..options().timeouts }, ..options() };
    for (status, name, wait) in [
        (408, "retry-after", "0"),
        (409, "retry-after", "0.01"),
        (429, "retry-after-ms", "5"),
        (503, "retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"),
    ] {
        let mock = Mock::chat([complaint(status, "later").with(name, wait), whole(Api::Openai, "Yes")]);
        let mut model = Model::open(&choice(Api::Openai, &mock.url("")), &options, &Job::default()).unwrap();
        assert_eq!(ask(&mut model).unwrap().text, "Yes");
    }
}

#[test]
fn retries_are_few_and_only_for_passing_faults() {
    for (answer, requests) in [
        (complaint(500, "oops"), 3),
        (complaint(429, "quota").with("retry-after", 3600), 1),
        (complaint(400, "bad"), 1),
        (complaint(401, "who"), 1),
        (complaint(500, "the input exceeds the context length"), 1),
    ] {
        let mock = Mock::chat([answer]);
        ask(&mut open(Api::Openai, &mock.url(""))).unwrap_err();
        assert_eq!(mock.chats().len(), requests);
    }
}

#[test]
fn prompt_that_does_not_fit_is_an_overflow() {
    for error in [
        json!({"error": {"message": "Too many.", "code": "context_length_exceeded"}}),
        json!({"object": "error", "message": "This model's maximum context length is 4096 tokens."}),
        json!({"type": "error", "error": {"message": "prompt is too long: 9 tokens > 8 maximum"}}),
    ] {
        assert!(matches!(failure(Api::Openai, Answer::new(400, error)), Error::Overflow));
    }
    let mock = Mock::chat([whole(Api::Openai, "Yes")]);
    let result = ask_about(&mut open(Api::Openai, &mock.url("")), &"word ".repeat(20_000), &Job::default());
    assert!(matches!(result, Err(Error::Overflow)) && mock.chats().is_empty());
}

#[test]
fn error_never_quotes_the_key_or_the_prompt() {
    for quoted in [KEY, &KEY[..12], QUESTION] {
        for (status, padding) in [(400, 0), (401, 0), (400, 130)] {
            let error =
                failure(Api::Openai, complaint(status, &format!("{} bad: {quoted}", "x".repeat(padding))));
            let shown = format!("{error} {error:?}");
            assert!(!shown.contains("7Hq2") && !shown.contains("Harrow"), "{shown}");
        }
    }
}

#[test]
fn servers_words_are_one_short_plain_line() {
    let said = format!("no\r\nsuch\u{1b}\u{202e} model\0 {}", "é".repeat(9000));
    let Error::Server(shown) = failure(Api::Openai, complaint(404, &said)) else { panic!() };
    assert!(shown.starts_with("404: no such model é") && shown.len() < 170, "{shown}");
}

#[test]
fn key_with_a_line_break_is_refused() {
    let mock = Mock::chat([]);
    let options = Options { key: Some(ApiKey::new("abc\r\ndef".into())), ..options() };
    let result = Model::open(&choice(Api::Openai, &mock.url("")), &options, &Job::default());
    assert!(matches!(result, Err(Error::BadKey)) && mock.seen().is_empty());
}
