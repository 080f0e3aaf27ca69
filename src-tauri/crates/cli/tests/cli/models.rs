//! With the real embedder and the real built-in engine.

use std::fs;

use crate::process::found_in;
use crate::support::*;
use crate::talk::Talk;

/// What a search by meaning must see past.
fn ordinary_notes() -> String {
    let who = ["Ines", "Tomas", "Priya", "Walter", "Mei", "Oskar", "Farah", "Dylan", "Greta", "Kofi"];
    let what = [
        "signs off invoices above the agreed cap",
        "wants drafts as tracked changes",
        "keeps the minutes of board meetings",
        "handles the warehouse insurance renewal",
        "asked for a summary of the lease terms",
        "prefers calls in the early morning",
        "manages payroll at the northern branch",
        "is reviewing supplier contracts this quarter",
        "holds the keys to the archive room",
        "books trains and hotels for site visits",
        "approves press statements before release",
        "maintains the shareholder register",
        "negotiates with the landlord about repairs",
        "prepares the quarterly tax return",
        "runs the office move in autumn",
        "tracks overdue customer payments",
        "owns the trademark filings abroad",
        "arranges laptops for new staff",
        "chairs the pension committee",
        "checks translations of product manuals",
    ];
    what.iter().flat_map(|what| who.map(|who| format!("{who} {what}.\n"))).collect()
}

#[test]
fn note_is_found_among_200_by_a_question_that_shares_no_word_with_it() {
    let mut desk = Desk::new();
    desk.with_models = true;
    let (notes, note) = (ordinary_notes(), "Henrik never eats meat or fish.");
    let (first, rest) = notes.split_at(notes.find("Ines approves").unwrap());
    desk.write("notes.csv", format!("fact\n{first}{note}\n{rest}"));
    assert_eq!(desk.json("note import alder-lease notes.csv --yes")["saved"], 201);
    let found = desk.json("recall alder-lease 'Who needs a vegetarian menu?' --limit 3");
    assert!(found["keywords_only"].is_null());
    assert_eq!(found["hits"][0]["text"], note);
}

#[test]
fn clause_is_found_with_its_page_and_a_removed_document_leaves_nothing() {
    let mut desk = Desk::new();
    desk.with_models = true;
    desk.ok(&format!("doc add alder-lease '{}' --yes", document("long-contract.pdf")));
    let hit = &desk.json("recall alder-lease 'Who pays if a flood ruins our inventory?'")["hits"][0];
    assert!(hit["page"] == 73 && hit["document"] == "long-contract.pdf", "{hit}");

    let vault = desk.vault("alder-lease");
    let traces = || {
        let count = |table| format!("(SELECT count(*) FROM {table})");
        let sum = ["passages", "words", "vectors", "document_pages", "document_files"].map(count).join(" + ");
        let rows: u32 = vault.connect().query_row(&format!("SELECT {sum}"), [], |row| row.get(0)).unwrap();
        let pages = String::from_utf8_lossy(&vault.decrypted()).to_lowercase();
        [rows > 0, pages.contains("ingress"), pages.contains("long-contract")]
    };
    assert_eq!(traces(), [true; 3]);
    desk.ok("doc remove alder-lease long-contract.pdf --yes");
    assert_eq!(traces(), [false; 3]);
}

#[test]
fn default_run_opens_no_internet_socket() {
    let mut desk = Desk::empty();
    desk.with_models = true;
    // `chat` takes the best model that it finds, so it is shown only the small ones.
    desk.write(
        "run.sh",
        "set -e; mkdir small; ln -s \"$UMC_MODELS\"/e5-* \"$UMC_MODELS\"/*-135M-* small; UMC_MODELS=$PWD/small
         \"$UMC\" init; \"$UMC\" session new lease --client 'Alder Mills'
         \"$UMC\" note add lease 'The rent is 950.' --anchor --yes
         echo 'Say hello.' | \"$UMC\" chat lease --json >turn
         \"$UMC\" recall lease rent; \"$UMC\" export lease --out a.zip --yes",
    );
    desk.shell("strace -f --seccomp-bpf -o trace -e trace=socket,execve sh run.sh", "").status(0);
    let [turn, trace] = ["turn", "trace"].map(|name| fs::read_to_string(desk.path(name)).unwrap());
    assert_ne!(serde_json::from_str::<serde_json::Value>(&turn).unwrap()["reply"].as_str().unwrap(), "");
    assert!(trace.contains("--worker=chat") && trace.contains("--worker=embed"));
    assert!(!trace.contains("AF_INET"), "{trace}");
}

#[test]
fn workers_forget_what_was_off_the_record_and_are_replaced_when_they_die() {
    let mut desk = Desk::new();
    desk.with_models = true;
    desk.write("broken.gguf", "This is no model.");
    desk.piped("chat alder-lease --model broken.gguf", "Hello\n").status(1).says("GGUF format");
    // With a document, each message is also a search.
    desk.write("memo.txt", "The boiler was serviced in May.");
    desk.ok("doc add alder-lease memo.txt --yes");

    let mut talk = Talk::piped(&desk, &format!("chat alder-lease --json --model {CHAT_MODEL}"));
    let remembers =
        |talk: &Talk, role| talk.workers(role).into_iter().any(|pid| found_in(pid, &["quokkaberry"])[0]);
    talk.say("/off", "Off the record");
    talk.say("Is quokkaberry a fruit? Say yes or no.", "}\n");
    assert!(remembers(&talk, "chat") && talk.workers("embed").len() == 1);
    talk.say("/on", "Back on the record");
    assert!(!remembers(&talk, "chat") && !remembers(&talk, "embed"));
    assert!(!talk.say("Say hello.", "}\n").contains("\"error\""));
    assert!(!remembers(&talk, "chat") && !remembers(&talk, "embed"));

    let [worker] = talk.workers("chat")[..] else { panic!("there should be one chat worker") };
    desk.shell(&format!("kill -9 {worker}"), "").status(0);
    let failed = talk.say("Say hello.", "}\n");
    assert!(failed.contains("stopped"), "{failed}");
    assert!(!talk.say("Say hello.", "}\n").contains("\"error\""));
    assert_eq!(talk.end(), Some(1));
    for (path, bytes) in read_folder(&desk.path("home")) {
        let search = aho_corasick::AhoCorasick::new(["quokkaberry", "Alder Mills", "boiler"]).unwrap();
        assert!(!search.is_match(&bytes), "{path:?}");
    }
}

#[test]
fn engine_names_its_instructions_and_runs_on_the_threads_that_are_set() {
    let desk = Desk::new();
    let engine = desk.json("model engine");
    let most = engine["most_threads"].as_u64().unwrap();
    assert!(engine["automatic"] == true && (1..=most).contains(&engine["threads"].as_u64().unwrap()));
    let wanted = if cfg!(target_arch = "x86_64") { "AVX2" } else { "NEON" };
    assert!(engine["instructions"].as_array().unwrap().contains(&wanted.into()), "{engine}");
    for wrong in [0, most + 1] {
        desk.run(&format!("model engine --threads {wrong}")).status(1).says(&format!("from 1 to {most}"));
    }

    // A worker has one thread that reads its orders, besides those that run the model.
    let chat = format!("chat alder-lease --json --model '{}'", models().join(CHAT_MODEL).display());
    for threads in [most.min(2), 1] {
        assert_eq!(desk.json(&format!("model engine --threads {threads}"))["threads"], threads);
        let mut talk = Talk::piped(&desk, &chat);
        talk.say("Say hello.", "}\n");
        let running = fs::read_dir(format!("/proc/{}/task", talk.workers("chat")[0])).unwrap().count();
        assert_eq!(running as u64, threads + 1);
        talk.end();
    }
    assert_eq!(desk.json("model engine --auto"), engine);
}

#[test]
fn a_damaged_small_model_in_another_folder_is_named() {
    let desk = Desk::new();
    let get_with = |folder: &std::path::Path| {
        desk.shell(&format!("UMC_MODELS='{}' \"$UMC\" model get", folder.display()), "")
    };
    get_with(&models()).status(0).says("are installed");
    let damaged = "shelf/e5-small-v2-Q8_0.gguf";
    fs::create_dir(desk.path("shelf")).unwrap();
    desk.write(damaged, "GGUF, cut short");
    get_with(&desk.path("shelf")).status(1).says(&format!("{} is damaged", desk.path(damaged).display()));
}

#[test]
fn install_without_the_small_models_says_so_and_takes_them_from_a_folder() {
    let (desk, from) = (Desk::new(), models());
    desk.ok("note add alder-lease 'Henrik never eats meat or fish.' --yes");
    let recall = "--json recall alder-lease 'Who needs a vegetarian menu?'";
    for command in [recall, "model list", "chat alder-lease"] {
        desk.run(command).says("only words, not meanings; scans can't be read. To mend that: umc model get");
    }
    desk.run("model get").status(1).says("needs your yes");

    // What is sound is taken, and the rest is named.
    let embedder = "e5-small-v2-Q8_0.gguf";
    fs::create_dir(desk.path("stick")).unwrap();
    fs::copy(from.join(embedder), desk.path("stick").join(embedder)).unwrap();
    desk.write("stick/PP-OCRv6_det_small.onnx", "Something else.");
    desk.run("model get --from stick").status(1).says("no sound copy of PP-OCRv6_det_small.onnx");
    let found = desk.run(recall).says("lacks 1 small model: scans can't be read").json();
    assert!(
        found["keywords_only"].is_null() && found["hits"][0]["text"].as_str().unwrap().contains("Henrik")
    );

    // A damaged one is replaced.
    desk.write(&format!("tmp/.cache/umc-vault/models/{embedder}"), "GGUF, cut short");
    desk.ok(&format!("model get --from '{}'", from.display()));
    let run = desk.run(recall);
    assert!(!run.err.contains("lacks") && run.json()["keywords_only"].is_null());
    assert!(desk.json("model list")["in_use"]["missing"].is_null());
    // This scan has no words, which only the networks can tell.
    let scan = format!("doc add alder-lease '{}' --yes", document("scan.pdf"));
    desk.run(&scan).status(1).says("No text could be recognised");
    // With nothing to get, nothing is asked.
    desk.ok("model get");
}
