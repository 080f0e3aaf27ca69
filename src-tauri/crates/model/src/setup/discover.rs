//! Looks for model servers on this computer.

use futures_util::future::join_all;
use umc_worker::Job;

use crate::http::{self, Address};
use crate::{Api, Choice, Timeouts};

/// The chat models of an Ollama or LM Studio on its usual loopback port.
pub fn discover(job: &Job) -> Vec<Choice> {
    discover_at(&[(Api::Ollama, "http://127.0.0.1:11434"), (Api::Openai, "http://127.0.0.1:1234/v1")], job)
}

/// The chat models of these servers. Any that isn't on this computer, or doesn't answer, is left out.
pub fn discover_at(servers: &[(Api, &str)], job: &Job) -> Vec<Choice> {
    let found = async { Ok(join_all(servers.iter().map(|&(api, url)| models(api, url))).await) };
    http::run(job, found).into_iter().flatten().flatten().flatten().collect()
}

async fn models(api: Api, url: &str) -> Option<Vec<Choice>> {
    let address = Address::parse(url).ok().filter(Address::is_loopback)?;
    let (path, list, name) =
        if api == Api::Ollama { ("/api/tags", "models", "name") } else { ("/v1/models", "data", "id") };
    let patience = Timeouts::default().probe;
    let response = address.send(address.client().ok()?.get(address.at(path)), patience).await.ok()?;
    let listing = http::json_body(response, patience).await.ok()?;
    let choices = listing[list]
        .as_array()?
        .iter()
        // A cloud model isn't what someone who looks on this computer wants.
        .filter(|model| model["remote_host"].as_str().is_none_or(str::is_empty))
        .filter(|model| !model["details"]["family"].as_str().is_some_and(|family| family.contains("bert")))
        .filter_map(|model| model[name].as_str())
        .filter(|model| !model.contains("embed") && !model.contains(char::is_control))
        .map(|model| Choice::Server { api, url: url.into(), model: model.into() });
    Some(choices.collect())
}
