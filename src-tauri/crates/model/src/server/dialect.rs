//! Each provider's addresses, headers, request and events.

use reqwest::header::{HeaderMap, HeaderValue};
use serde_json::{Value, json};
use url::Url;
use zeroize::Zeroizing;

use super::Server;
use crate::http::Address;
use crate::{Api, ApiKey, End, Error, Request, Result, Role, Shape};

/// What a schema, or the tool that carries it, is called.
const SHAPE_NAME: &str = "answer";

/// What one event adds to a reply.
pub(super) struct Piece {
    pub(super) text: Option<String>,
    pub(super) reasoning: Option<String>,
    pub(super) end: Option<End>,
    pub(super) tokens: Option<u32>,
}

/// The path without the endpoint's own name, which people often paste too.
fn base(address: &Address) -> &str {
    let path = address.url().path().trim_end_matches('/');
    ["/chat/completions", "/messages", "/api/chat"]
        .iter()
        .find_map(|end| path.strip_suffix(end))
        .unwrap_or(path)
}

/// The path under which the server's `/v1` and `/api` sit.
pub(super) fn root(address: &Address) -> &str {
    base(address).trim_end_matches("/v1").trim_end_matches("/api")
}

fn is_azure(address: &Address) -> bool {
    let hosts =
        [".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com", ".azure-api.net"];
    hosts.iter().any(|end| address.host().ends_with(end))
        || address.url().path().contains("/openai/deployments/")
        || address.url().query().is_some()
}

pub(super) fn chat_url(api: Api, address: &Address) -> Url {
    address.at(&match (api, base(address)) {
        (Api::Ollama, _) => format!("{}/api/chat", root(address)),
        (Api::Anthropic, _) => format!("{}/v1/messages", base(address).trim_end_matches("/v1")),
        (Api::Openai, "") if is_azure(address) => "/openai/v1/chat/completions".into(),
        (Api::Openai, "") => "/v1/chat/completions".into(),
        (Api::Openai, base) => format!("{base}/chat/completions"),
    })
}

/// Where an OpenAI server lists its models.
pub(super) fn models_url(api: Api, address: &Address) -> Option<Url> {
    let chat = chat_url(api, address);
    Some(address.at(&format!("{}/models", chat.path().strip_suffix("/chat/completions")?)))
}

pub(super) fn headers(api: Api, address: &Address, key: Option<&ApiKey>) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    if api == Api::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
    }
    if let Some(key) = key.map(ApiKey::expose) {
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::BadKey);
        }
        let (name, scheme) = match api {
            Api::Anthropic => ("x-api-key", ""),
            Api::Openai if is_azure(address) => ("api-key", ""),
            _ => ("authorization", "Bearer "),
        };
        let mut value =
            HeaderValue::from_str(&Zeroizing::new([scheme, key].concat())).map_err(|_| Error::BadKey)?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}

pub(super) fn body(server: &Server, request: &Request) -> Value {
    let (model, messages, max_tokens) = (&server.usage.name, request.messages, request.max_tokens);
    let mut body = match server.api {
        Api::Openai => {
            // OpenAI's newer models refuse the old name, and other servers ignore the new one.
            let newer = is_azure(&server.address) || server.address.host().ends_with("api.openai.com");
            let mut limits = ["max_tokens", "max_completion_tokens"];
            limits.rotate_left(usize::from(newer));
            let limit =
                limits.into_iter().find(|it| server.quirks.takes(it)).map(|it| (it, json!(max_tokens)));
            let optional = [("store", json!(false)), ("stream_options", json!({"include_usage": true}))];
            let mut body = json!({"model": model, "messages": messages, "stream": true});
            for (field, value) in optional.into_iter().chain(limit).filter(|it| server.quirks.takes(it.0)) {
                body[field] = value;
            }
            body
        }
        Api::Ollama => json!({
            "model": model, "messages": messages, "stream": true, "truncate": false, "shift": false,
            "options": {"num_ctx": server.context, "num_predict": max_tokens},
        }),
        Api::Anthropic => {
            let (system, turns): (Vec<_>, Vec<_>) =
                messages.iter().partition(|message| message.role == Role::System);
            let system: String = system.iter().map(|message| message.text.as_str()).collect();
            json!({"model": model, "system": system, "messages": turns, "stream": true, "max_tokens": max_tokens})
        }
    };
    if let Some(Shape { schema, .. }) = request.shape {
        match server.api {
            // Older Azure versions take a schema only as that of a tool.
            Api::Openai if !server.quirks.takes("response_format") => {
                body["tools"] =
                    json!([{"type": "function", "function": {"name": SHAPE_NAME, "parameters": schema}}]);
                body["tool_choice"] = json!({"type": "function", "function": {"name": SHAPE_NAME}});
            }
            Api::Openai => {
                let named = json!({"name": SHAPE_NAME, "strict": true, "schema": schema});
                body["response_format"] = json!({"type": "json_schema", "json_schema": named});
            }
            Api::Ollama => body["format"] = schema.clone(),
            Api::Anthropic => {
                body["tools"] = json!([{"name": SHAPE_NAME, "input_schema": schema}]);
                body["tool_choice"] = json!({"type": "tool", "name": SHAPE_NAME});
            }
        }
    }
    body
}

pub(super) fn piece(api: Api, event: &Value) -> Result<Piece> {
    let (text, reasoning, reason, tokens) = match api {
        Api::Openai => {
            let choice = &event["choices"][0];
            let delta = choice.get("delta").unwrap_or(&choice["message"]);
            let reasoning = joined(&delta["reasoning_content"]).or(joined(&delta["reasoning"]));
            let chunks = delta["content"].as_array().into_iter().flatten();
            let reasoning =
                chunks.filter_map(|it| joined(&it["thinking"])).chain(reasoning).reduce(|a, b| a + &b);
            let text = joined(&delta["content"]).or(joined(&delta["refusal"]));
            let text = text.or(joined(&delta["tool_calls"][0]["function"]["arguments"]));
            (text, reasoning, words(&choice["finish_reason"]), &event["usage"]["completion_tokens"])
        }
        Api::Ollama => {
            let message = &event["message"];
            let reason = (event["done"] == true).then(|| words(&event["done_reason"]).unwrap_or("stop"));
            (joined(&message["content"]), joined(&message["thinking"]), reason, &event["eval_count"])
        }
        Api::Anthropic => {
            let delta = &event["delta"];
            let tokens = &event["usage"]["output_tokens"];
            let text = joined(&delta["text"]).or(joined(&delta["partial_json"]));
            (text, joined(&delta["thinking"]), words(&delta["stop_reason"]), tokens)
        }
    };
    Ok(Piece { text, reasoning, end: reason.map(end).transpose()?, tokens: count(tokens) })
}

/// A reason that isn't known to mean a whole reply means one that was cut short.
fn end(reason: &str) -> Result<End> {
    // Some add details after a colon.
    match reason.split(':').next().unwrap_or_default().trim().to_lowercase().as_str() {
        "stop" | "end_turn" | "stop_sequence" | "eos" | "eos_token" | "complete" | "tool_use"
        | "tool_calls" => Ok(End::Complete),
        "content_filter" | "refusal" | "safety" => Err(Error::Filtered),
        "error" | "abort" => Err(Error::CutOff),
        _ => Ok(End::Length),
    }
}

/// A text, or that of a list of chunks.
fn joined(value: &Value) -> Option<String> {
    let chunks = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let text: String = chunks.iter().filter_map(|chunk| words(chunk).or(words(&chunk["text"]))).collect();
    Some(text).filter(|text| !text.is_empty())
}

pub(super) fn words(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

pub(super) fn count(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok().filter(|&count| count > 0)
}
