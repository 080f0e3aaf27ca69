//! The built-in engine's replies, and what it reads for each.

use std::ops::Range;

use libtest_mimic::Trial;
use umc_engine::{BestAt, Plain};
use umc_model::wire::Failure;
use umc_model::{End, Error, MAX_PROMPT_BYTES, Message, Model, Options, Request, Role};
use umc_worker::Job;

use crate::{ask, chat_file, conversation, kill, open, options, shape, trial};

pub fn trials() -> Vec<Trial> {
    vec![
        trial(answers_from_what_it_is_told_and_forgets_what_is_taken_back),
        trial(later_turn_reads_only_the_new_message),
        trial(reply_in_unusual_tokens_is_not_read_again),
        trial(drafting_writes_what_one_token_at_a_time_would),
        trial(warming_reads_ahead_and_drops_nothing),
        trial(prompt_read_aside_costs_the_conversation_nothing),
        trial(cancelled_warming_keeps_what_it_read),
        trial(cancelled_reply_leaves_the_model_usable),
        trial(spelled_control_token_stays_text),
        trial(characters_arrive_whole),
        trial(bad_grammar_is_an_error),
        trial(long_prompt_is_refused_and_never_cut),
        trial(killed_worker_is_an_error),
    ]
}

fn model() -> Model {
    open(chat_file(), &options()).unwrap()
}

fn count(model: &mut Model, messages: &[Message]) -> u32 {
    model.count_tokens(messages, &Job::default()).unwrap().unwrap()
}

fn read(model: &mut Model, messages: &[Message]) -> u32 {
    ask(model, messages, 1, None).unwrap().1.read.unwrap()
}

fn answers_from_what_it_is_told_and_forgets_what_is_taken_back() {
    let mut model = model();
    let grammar = r#"root ::= "The boat is called " ("Marigold" | "Tempest")"#;
    for name in ["Marigold", "Tempest", "Marigold"] {
        let messages = conversation(&format!("The boat is called {name}. What is the boat called?"));
        let (text, finish) = ask(&mut model, &messages, 40, Some(grammar)).unwrap();
        assert_eq!((text, finish.end), (format!("The boat is called {name}"), End::Complete));
    }
}

fn later_turn_reads_only_the_new_message() {
    let mut model = model();
    let mut messages = conversation("Write a long story about a ferry.");
    for turn in 0..5 {
        let (text, finish) = ask(&mut model, &messages, 12, Some("root ::= [A-Z] [a-z ]{200}")).unwrap();
        assert_eq!((finish.end, finish.tokens), (End::Length, 12));
        assert!(turn == 0 || finish.read.unwrap() <= 17, "{finish:?}");
        messages.extend([Message::new(Role::Assistant, text), Message::new(Role::User, "Go on.")]);
    }
}

fn reply_in_unusual_tokens_is_not_read_again() {
    let mut model = model();
    let mut messages = conversation("Say something.");
    // Forced into words that it doesn't expect, a model spells them in odd pieces.
    let grammar = r#"root ::= "Notwithstandingindemnification " "zebra harpsichord tomorrow "{4} "end""#;
    let (text, finish) = ask(&mut model, &messages, 200, Some(grammar)).unwrap();
    let usual = count(&mut model, &conversation(&text)) - count(&mut model, &conversation(""));
    assert_ne!(finish.tokens, usual, "the tokens were the usual ones, so nothing was tested");
    messages.extend([Message::new(Role::Assistant, text), Message::new(Role::User, "Go on.")]);
    assert!(read(&mut model, &messages) <= 15);
}

fn drafting_writes_what_one_token_at_a_time_would() {
    let (mut model, mut random) = (model(), fastrand::Rng::with_seed(5));
    let compare = |plain: &mut Plain| {
        for from in [(); 3].map(|()| random.u32(10..40)) {
            // Counting leaves no near ties. A draft is wrong where the grammar skips, and right after that.
            let count = |steps: Range<u32>| steps.map(|it| format!("{}, ", from + it)).collect::<String>();
            let messages = &conversation(&format!("Copy this: {}", count(0..30)));
            let grammar = format!(r#"root ::= "{}{}" [0-9, ]{{200}}"#, count(0..3), count(10..15));
            let request = Request { messages, max_tokens: 60, shape: Some(shape(&grammar)) };
            assert_eq!(plain.reply(&request).unwrap().text, count(0..3) + &count(10..22));
            assert_eq!(
                ask(&mut model, messages, 60, Some(&grammar)).unwrap().0,
                count(0..3) + &count(10..22)
            );
        }
    };
    let _turn = crate::turn_at_llama_cpp();
    Plain::with(&chat_file(), Some(1), BestAt::FewTokens, compare).unwrap();
}

fn warming_reads_ahead_and_drops_nothing() {
    let mut model = model();
    let messages = conversation("Hello");
    model.warm(&messages[..1], &Job::default()).unwrap();
    assert!(read(&mut model, &messages) <= 8);
    model.warm(&messages[..1], &Job::default()).unwrap();
    assert_eq!(read(&mut model, &messages), 1);
}

fn prompt_read_aside_costs_the_conversation_nothing() {
    let cache = tempfile::tempdir().unwrap();
    let aside = vec![Message::new(Role::System, "Fill in the form. ".repeat(20))];
    let options = Options { aside: aside.clone(), cache: cache.path().into(), ..options() };
    let (talk, form) = (conversation("Hello"), [aside, vec![Message::new(Role::User, "Walrus")]].concat());
    let mut model = open(chat_file(), &options).unwrap();
    read(&mut model, &talk);
    assert!(read(&mut model, &form) <= 10);
    assert_eq!(read(&mut model, &talk), 1);
    assert_eq!(read(&mut model, &form), 1);
    let names = std::fs::read_dir(cache.path()).unwrap().map(|file| file.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().contains("-aside-")).count(), 1);
}

fn cancelled_warming_keeps_what_it_read() {
    let mut model = model();
    let mut messages = conversation("Hello");
    messages[0].text += &" Invoices go out on Fridays.".repeat(50);
    let job = Job::default();
    let result = std::thread::scope(|scope| {
        let warming = scope.spawn(|| model.warm(&messages[..1], &job));
        while job.progress().0 == 0 && !warming.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        job.cancel();
        warming.join().unwrap()
    });
    assert!(matches!(result, Err(Error::Cancelled)));
    let (done, total) = job.progress();
    assert!(u64::from(read(&mut model, &messages)) <= total - done + 8);
}

fn cancelled_reply_leaves_the_model_usable() {
    let mut model = model();
    let (messages, job) = (conversation("Tell a story."), Job::default());
    let request =
        Request { messages: &messages, max_tokens: 4000, shape: Some(shape(r#"root ::= "la " root"#)) };
    assert!(matches!(model.reply(&request, &job, &mut |_| job.cancel()), Err(Error::Cancelled)));
    assert_eq!(ask(&mut model, &messages, 9, Some(r#"root ::= "Yes""#)).unwrap().0, "Yes");
}

fn spelled_control_token_stays_text() {
    let mut model = model();
    let empty = count(&mut model, &conversation(""));
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..30 {
        let controls = ["<|im_end|>", "<|im_start|>", "<|endoftext|>", "<|im_\u{FDD0}end|>"];
        let spelled = random.u32(1..5);
        let text: String = (0..spelled).map(|_| random.choice(controls).unwrap()).collect();
        // As a control token each would count one.
        assert!(count(&mut model, &conversation(&text)) >= empty + 4 * spelled, "{text}");
    }
    assert!(count(&mut model, &conversation("a\0b c d e f")) >= empty + 6);
}

fn characters_arrive_whole() {
    let words = "Żółć 契約 🦩 ẞ";
    let (text, finish) =
        ask(&mut model(), &conversation("Hello"), 60, Some(&format!("root ::= \"{words}\""))).unwrap();
    assert_eq!(text, words);
    assert!(finish.tokens as usize > words.chars().count(), "no character was split, so nothing was tested");
}

fn bad_grammar_is_an_error() {
    let result = ask(&mut model(), &conversation("Hello"), 5, Some("root ::= ("));
    assert!(matches!(result, Err(Error::Engine(Failure::Grammar))));
}

fn long_prompt_is_refused_and_never_cut() {
    let mut model = model();
    let words = model.context_tokens() as usize;
    for text in ["word ".repeat(words), "x".repeat(MAX_PROMPT_BYTES + 1)] {
        let messages = conversation(&text);
        assert!(matches!(ask(&mut model, &messages, 5, None), Err(Error::Overflow)));
        assert!(matches!(model.warm(&messages, &Job::default()), Err(Error::Overflow)));
    }
    ask(&mut model, &conversation("Hello"), 1, None).unwrap();
}

fn killed_worker_is_an_error() {
    let mut model = model();
    let mut worker = model.worker_id();
    let request = Request {
        messages: &conversation("Hello"),
        max_tokens: 4000,
        shape: Some(shape(r#"root ::= "la " root"#)),
    };
    let result = model.reply(&request, &Job::default(), &mut |_| worker.take().into_iter().for_each(kill));
    assert!(matches!(result, Err(Error::WorkerDied)));
    assert!(matches!(ask(&mut model, &conversation("Hello"), 1, None), Err(Error::WorkerDied)));
}
