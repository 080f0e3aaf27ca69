//! The scripted server that other crates' tests rely on.

use umc_model::{Api, Error};
use umc_testkit::{DEFAULT_REPLY, ScriptedServer};
use umc_worker::Job;

use crate::{QUESTION, ask, ask_about, open};

#[test]
fn scripted_server_follows_its_script() {
    let (server, job) = (ScriptedServer::start(), Job::default());
    server.set_context(3000);
    let mut model = open(Api::Openai, &server.url());
    assert_eq!(model.context_tokens(), 3000);

    let stop = job.clone();
    server.push("In  May.\nZoë");
    server.push_error_after("In ");
    server.push_with(move || stop.cancel(), "In June.");
    assert_eq!(ask(&mut model).unwrap().text, "In  May.\nZoë");
    assert!(matches!(ask(&mut model), Err(Error::Server(_))));
    assert!(matches!(ask_about(&mut model, QUESTION, &job), Err(Error::Cancelled)));
    assert_eq!(ask(&mut model).unwrap().text, DEFAULT_REPLY);
    assert_eq!(server.requests().len(), 4);
    assert_eq!(server.requests()[0]["messages"][1]["content"], QUESTION);
}
