//! Servers that speak nearly OpenAI's format.

use serde_json::{Value, json};
use umc_model::{Api, Delta, End, Error, Message, Model, Options, Proxy, Request, Role, Shape};
use umc_worker::Job;

use crate::mock::{Answer, Mock};
use crate::wire::{ending, event, text, whole};
use crate::{ask, choice, open, options};

/// Answers with `refusal` for as long as a request has one of these fields.
fn refusing(fields: &'static [&str], refusal: fn(Vec<&str>) -> Answer) -> Mock {
    Mock::start(move |seen| {
        match fields.iter().copied().filter(|it| seen.body.get(it).is_some()).collect::<Vec<_>>() {
            _ if !seen.is_chat() => Answer::new(404, ""),
            named if named.is_empty() => whole(Api::Openai, "Yes"),
            named => refusal(named),
        }
    })
}

fn listed(said: String) -> Answer {
    Answer::new(400, json!([{"error": {"code": 400, "message": said, "status": "INVALID_ARGUMENT"}}]))
}

fn validated(fields: Vec<&str>) -> Answer {
    let fault = |field| json!({"type": "extra_forbidden", "loc": ["body", field], "msg": "Extra inputs are not permitted"});
    Answer::new(
        422,
        json!({"object": "error", "message": {"detail": fields.into_iter().map(fault).collect::<Value>()}}),
    )
}

/// Without the wrapping, and about a field inside the one that is refused.
fn validated_within(fields: Vec<&str>) -> Answer {
    let fault = json!({"loc": ["body", fields[0], "include_usage"], "msg": "Extra inputs are not permitted"});
    Answer::new(422, json!({"detail": [fault]}))
}

fn unsupported(fields: Vec<&str>) -> Answer {
    let said = format!("'{}' is not supported here. Use 'max_tokens' or 'max_completion_tokens'.", fields[0]);
    Answer::new(400, json!({"error": {"message": said}}))
}

#[test]
fn refused_field_is_left_out_or_swapped_and_that_is_remembered() {
    for (mock, path, limit) in [
        (
            refusing(&["store"], |it| listed(format!("Unknown name \"{}\": Cannot find field.", it[0]))),
            "/v1",
            "max_tokens",
        ),
        (refusing(&["store", "stream_options"], validated), "/v1", "max_tokens"),
        (refusing(&["stream_options"], validated_within), "/v1", "max_tokens"),
        (refusing(&["max_tokens"], unsupported), "/v1", "max_completion_tokens"),
        (
            refusing(&["max_completion_tokens"], unsupported),
            "/openai/deployments/a?api-version=1",
            "max_tokens",
        ),
    ] {
        let cache = tempfile::tempdir().unwrap();
        let options = Options { cache: cache.path().into(), ..options() };
        for _restart in 0..2 {
            let model = Model::open(&choice(Api::Openai, &mock.url(path)), &options, &Job::default());
            assert_eq!(ask(&mut model.unwrap()).unwrap().text, "Yes");
        }
        assert_eq!((mock.chats().len(), &mock.chats()[2].body[limit]), (3, &json!(50)));
    }
}

#[test]
fn field_that_an_error_names_in_passing_is_sent_again_next_time() {
    let complaint = || listed("The vector store is being rebuilt.".into());
    let mock = Mock::chat([complaint(), complaint(), whole(Api::Openai, "Yes")]);
    let mut model = open(Api::Openai, &mock.url(""));
    assert!(ask(&mut model).is_err() && ask(&mut model).is_ok());
    assert_eq!(mock.chats()[2].body["store"], false);
}

#[test]
fn schema_goes_as_a_forced_tool_where_a_response_format_is_refused() {
    let said =
        "response_format value as json_schema is enabled only for api versions 2024-08-01-preview and later";
    let call =
        json!({"choices": [{"delta": {"tool_calls": [{"index": 0, "function": {"arguments": "{}"}}]}}]});
    let mock = Mock::chat([
        Answer::new(400, json!({"error": {"code": "BadRequest", "message": said}})),
        Answer::new(200, event(Api::Openai, &call) + &ending(Api::Openai, "stop").concat()),
    ]);
    let (schema, messages) = (&json!({"type": "object"}), &[Message::new(Role::User, "Hello")]);
    let request = Request { messages, max_tokens: 50, shape: Some(Shape { grammar: "", schema }) };
    let mut written = String::new();
    let mut keep = |delta: Delta| {
        if let Delta::Text(text) = delta {
            written += text;
        }
    };
    open(Api::Openai, &mock.url("")).reply(&request, &Job::default(), &mut keep).unwrap();
    assert_eq!((&*written, &mock.chats()[1].body["tools"][0]["function"]["parameters"]), ("{}", schema));
}

#[test]
fn error_about_anything_else_is_shown_and_not_tried_again() {
    for (answer, shown) in [
        (listed("No such model".into()), "400: No such model"),
        (validated(vec!["model"]), "422: model: Extra inputs are not permitted"),
    ] {
        let mock = Mock::chat([answer]);
        assert!(
            matches!(ask(&mut open(Api::Openai, &mock.url(""))), Err(Error::Server(said)) if said == shown)
        );
        assert_eq!(mock.chats().len(), 1);
    }
}

#[test]
fn context_size_is_learnt_from_a_refusal() {
    let mock = Mock::start(|seen| match seen.body["max_tokens"].as_u64() {
        None => Answer::new(404, ""),
        Some(..4_000) => whole(Api::Openai, "Yes"),
        Some(_) => {
            let said = "'max_tokens' is too large. This model's maximum context length is 4000 tokens.";
            Answer::new(400, json!({"object": "error", "message": said}))
        }
    });
    let (cache, messages) = (tempfile::tempdir().unwrap(), [Message::new(Role::User, "Hello")]);
    let options = Options { cache: cache.path().into(), context: Some(32_000), ..options() };
    let open = || Model::open(&choice(Api::Openai, &mock.url("")), &options, &Job::default()).unwrap();
    let (mut model, request) = (open(), Request { messages: &messages, max_tokens: 8_000, shape: None });
    model.reply(&request, &Job::default(), &mut |_| {}).unwrap();
    assert_eq!([model.context_tokens(), open().context_tokens()], [4_000; 2]);
}

#[test]
fn remote_server_is_asked_for_its_size_only_when_that_is_allowed() {
    // As OpenRouter and vLLM name it.
    for (name, size) in [("context_length", 64_000), ("max_model_len", 4_096)] {
        assert_size_is_learnt(name, size);
    }
}

fn assert_size_is_learnt(name: &str, size: u32) {
    let models = json!({"data": [{"id": "tern:cloud", name: size}]});
    let mock = Mock::start(move |seen| match &*seen.path {
        "/api/v1/models" => Answer::new(200, &models),
        _ => Answer::new(404, ""),
    });
    // The name makes a server on loopback count as remote.
    let choice =
        umc_model::Choice::Server { api: Api::Openai, url: mock.url("/api/v1"), model: "tern:cloud".into() };
    let mut model = Model::open(&choice, &options(), &Job::default()).unwrap();
    assert_eq!(model.context_tokens(), umc_model::LOCAL_CONTEXT);
    (0..2).for_each(|_| model.learn_context(&Job::default()).unwrap());
    assert_eq!(model.context_tokens(), size);
    assert_eq!(mock.seen().iter().filter(|it| it.path == "/api/v1/models").count(), 1);
}

#[test]
fn only_a_known_reason_means_a_whole_reply() {
    let end = |reason| {
        let mock = Mock::chat([Answer::new(
            200,
            text(Api::Openai, "The cap is 40") + &ending(Api::Openai, reason).concat(),
        )]);
        ask(&mut open(Api::Openai, &mock.url(""))).map(|reply| reply.finish.end)
    };
    assert!(matches!(end("content_filter: PROHIBITED_CONTENT"), Err(Error::Filtered)));
    assert_eq!([end("STOP").unwrap(), end("out_of_credit").unwrap()], [End::Complete, End::Length]);
}

#[test]
fn content_may_be_a_list_of_chunks() {
    let chunks = json!([{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}, {"type": "text", "text": "In "}]);
    let first = event(Api::Openai, &json!({"choices": [{"delta": {"content": chunks}}]}));
    let mock = Mock::chat([Answer::new(
        200,
        first + &text(Api::Openai, "May") + &ending(Api::Openai, "stop").concat(),
    )]);
    let reply = ask(&mut open(Api::Openai, &mock.url(""))).unwrap();
    assert_eq!((&*reply.reasoning, &*reply.text), ("Hm", "In May"));
}

#[test]
fn gateway_keeps_its_api_folder() {
    for path in ["/api", "/api/v1", "/api/v1/messages"] {
        let mock = Mock::chat([whole(Api::Anthropic, "Yes")]);
        ask(&mut open(Api::Anthropic, &mock.url(path))).unwrap();
        assert_eq!(mock.chats()[0].path, "/api/v1/messages");
    }
}

#[test]
fn chosen_proxy_is_signed_in_to_and_named_without_its_password() {
    // The request ends at the proxy, so the name is never looked up.
    let mock = Mock::start(|_| Answer::new(407, ""));
    let address = mock.url("").replace("http://", "");
    let options = Options { proxy: Some(Proxy::parse(&format!("ann:tide@{address}")).unwrap()), ..options() };
    let model = Model::open(&choice(Api::Openai, "https://llm.invalid/v1"), &options, &Job::default());
    let error = ask(&mut model.unwrap()).unwrap_err().to_string();
    assert!(error.contains(&format!("through the proxy {address}")) && !error.contains("tide"), "{error}");
    assert_eq!(mock.seen()[0].headers["proxy-authorization"], "Basic YW5uOnRpZGU=");
    assert!(matches!(Proxy::parse("http://wpad.invalid/proxy.pac"), Err(Error::BadProxy)));
}
