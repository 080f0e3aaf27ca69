//! Vectors from the real e5 model.

use std::fs;

use libtest_mimic::Trial;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use umc_model::wire::Failure;
use umc_model::{Embedder, Error};
use umc_worker::Job;

use crate::{chat_file, embedder_file, kill, trial};

pub fn trials() -> Vec<Trial> {
    vec![
        trial(query_is_nearest_to_the_passage_that_answers_it),
        trial(vector_does_not_depend_on_its_neighbours),
        trial(alignment_finds_the_answer_inside_a_long_passage),
        trial(vectors_agree_with_llama_cpp),
        trial(damaged_file_is_an_error),
        trial(any_text_gives_a_unit_vector),
        trial(id_follows_the_content_of_the_file),
        trial(cancelled_batch_leaves_the_embedder_usable),
        trial(wrong_model_or_killed_worker_is_an_error),
    ]
}

fn embedder() -> Embedder {
    Embedder::open(embedder_file(), &Job::default()).unwrap()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn query_is_nearest_to_the_passage_that_answers_it() {
    let (mut embedder, job) = (embedder(), &Job::default());
    let notes =
        ["Invoices are payable within thirty days.", "She can't eat peanuts.", "The lease ends in March."];
    let vectors = embedder.passages(&notes, job).unwrap();
    for (answer, question) in
        ["billing terms", "food allergy", "when does the tenancy expire"].iter().enumerate()
    {
        let query = embedder.query(question, job).unwrap();
        let nearest = (0..3).max_by(|&a, &b| dot(&query, &vectors[a]).total_cmp(&dot(&query, &vectors[b])));
        assert_eq!(nearest, Some(answer));
    }
    assert!(dot(&embedder.query(notes[0], job).unwrap(), &vectors[0]) < 0.99, "the prefixes differ");
}

fn vector_does_not_depend_on_its_neighbours() {
    let (mut embedder, job) = (embedder(), &Job::default());
    let mut random = fastrand::Rng::with_seed(3);
    let words = ["ferry ", "tax ", "June ", "audit ", "owl ", "clause ", "Lisbon ", "refund "];
    let texts: Vec<String> =
        (0..40).map(|_| (0..random.usize(1..12)).map(|_| random.choice(words).unwrap()).collect()).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    for (text, vector) in texts.iter().zip(embedder.passages(&texts, job).unwrap()) {
        assert_eq!(embedder.passages(&[text], job).unwrap()[0], vector, "{text}");
    }
}

fn alignment_finds_the_answer_inside_a_long_passage() {
    let (mut embedder, job) = (embedder(), &Job::default());
    let filler =
        "Notices must be in writing. Headings are for convenience. Each copy is an original. ".repeat(3);
    let texts = [
        format!("{filler}The tenant shall paint the walls each spring."),
        format!("{filler}The tenant may keep one dog on the premises."),
        String::new(),
    ];
    let texts = texts.each_ref().map(String::as_str);
    for (answer, question) in ["Who redecorates?", "Are pets allowed?"].into_iter().enumerate() {
        let scores = embedder.align(question, &texts, job).unwrap();
        assert!(scores[answer] > scores[1 - answer] && scores[2].is_finite(), "{question} {scores:?}");
    }
    assert!(embedder.align("", &[], job).unwrap().is_empty());
}

/// Stored vectors may have come from llama.cpp's own BERT, under the same id.
fn vectors_agree_with_llama_cpp() {
    let _turn = crate::turn_at_llama_cpp();
    let mut backend = LlamaBackend::init().unwrap();
    backend.void_logs();
    let model = LlamaModel::load_from_file(&backend, embedder_file(), &LlamaModelParams::default()).unwrap();
    let params = LlamaContextParams::default().with_embeddings(true).with_n_threads_batch(1);
    let (mut context, mut embedder) = (model.new_context(&backend, params).unwrap(), embedder());
    let long: String = (1..20).map(|it| format!("{it}. The tenant pays £{it},400 for Unit {it}. ")).collect();
    for text in ["", "Frau Schröder prefers calls on Fridays.", &long] {
        let tokens = model.vocab().tokenize(format!("passage: {text}").as_bytes(), true, false);
        let mut batch = LlamaBatch::new(tokens.len(), 1);
        batch.add_sequence(&tokens, 0, true).unwrap();
        context.decode(&mut batch).unwrap();
        let theirs = context.embeddings_seq_ith(0).unwrap();
        let ours = &embedder.passages(&[text], &Job::default()).unwrap()[0];
        assert!(dot(ours, theirs) / dot(theirs, theirs).sqrt() > 0.998, "{text}");
    }
}

fn damaged_file_is_an_error() {
    let (folder, job) = (tempfile::tempdir().unwrap(), &Job::default());
    let (path, whole) = (folder.path().join("damaged"), fs::read(embedder_file()).unwrap());
    let mut miscounted = whole.clone();
    miscounted[8..24].fill(0xff);
    for bytes in [&whole[..20], &whole[..100_000], &whole[..whole.len() - 4_000], &miscounted] {
        fs::write(&path, bytes).unwrap();
        let vector = Embedder::open(&path, job).unwrap().query("rent", job);
        assert!(matches!(vector, Err(Error::Engine(Failure::Damaged))), "{} bytes", bytes.len());
    }
}

fn any_text_gives_a_unit_vector() {
    let (mut embedder, job) = (embedder(), &Job::default());
    let long = "契約 é ".repeat(20_000);
    let vectors = embedder.passages(&["", " ", "\0", "[SEP] [CLS]", "🦩", &long], job).unwrap();
    assert_eq!(vectors.len(), 6);
    assert!(vectors.iter().all(|vector| vector.len() == 384 && (dot(vector, vector) - 1.0).abs() < 1e-4));
    assert!(embedder.passages(&[], job).unwrap().is_empty());
}

fn id_follows_the_content_of_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = fs::read(embedder_file()).unwrap();
    let id_of = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        Embedder::open(folder.path().join(name), &Job::default()).unwrap().id().to_owned()
    };
    assert_eq!(id_of("copy", &bytes), embedder().id());
    bytes[20_000_001] ^= 1;
    assert_ne!(id_of("changed", &bytes), embedder().id());
}

fn cancelled_batch_leaves_the_embedder_usable() {
    let (mut embedder, job) = (embedder(), Job::default());
    let before = embedder.query("rent", &job).unwrap();
    std::thread::scope(|scope| {
        let work =
            scope.spawn(|| embedder.passages(&vec!["The rent is due on the first day."; 50_000], &job));
        std::thread::sleep(std::time::Duration::from_millis(50));
        job.cancel();
        assert!(matches!(work.join().unwrap(), Err(Error::Cancelled)));
    });
    assert_eq!(embedder.query("rent", &Job::default()).unwrap(), before);
}

fn wrong_model_or_killed_worker_is_an_error() {
    let job = &Job::default();
    let mut wrong = Embedder::open(chat_file(), job).unwrap();
    for _ in 0..2 {
        assert!(matches!(wrong.query("rent", job), Err(Error::Engine(Failure::NotEmbedder))));
    }
    let mut embedder = embedder();
    kill(embedder.worker_id());
    assert!(matches!(embedder.query("rent", job), Err(Error::WorkerDied)));
}
