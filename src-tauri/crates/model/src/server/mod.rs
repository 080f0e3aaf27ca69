//! A model behind an HTTP API: one path that sends, retries and streams. What differs between
//! providers is in `dialect`.

mod complaint;
mod dialect;
mod events;
mod probe;
mod quirks;

use std::time::Duration;

use futures_util::StreamExt;
use reqwest::header::HeaderMap;
use reqwest::{Client, Response};
use serde_json::Value;
use umc_record::{ModelUse, Place};
use umc_worker::Job;

use self::quirks::Quirks;
use crate::http::{self, Address};
use crate::model::bytes_in;
use crate::{Api, ApiKey, Delta, End, Error, Finish, Options, Request, Result, Timeouts};

/// The context assumed of a server on this computer that doesn't give its own.
pub const LOCAL_CONTEXT: u32 = 8192;
/// The context assumed of a remote server.
const REMOTE_CONTEXT: u32 = 32_768;
/// The same for hosts whose current chat models all have more, by how their names end.
const KNOWN_CONTEXTS: [(&str, u32); 3] =
    [("api.anthropic.com", 200_000), ("api.openai.com", 128_000), (".openai.azure.com", 128_000)];

const RETRIES: u32 = 2;
const LONGEST_RETRY_WAIT: Duration = Duration::from_mins(1);
/// How long the token count may take to follow the end of the reply.
const TRAILER_WAIT: Duration = Duration::from_secs(1);
/// No prose averages more bytes a token, so a prompt above this can't fit.
const MAX_PROMPT_BYTES_A_TOKEN: usize = 6;
/// For a prompt's size at the most, with what a chat template adds to it.
const FEWEST_BYTES_A_TOKEN: usize = 3;
const TEMPLATE_TOKENS: u32 = 64;
/// A reply above this has ignored `max_tokens`.
const MAX_REPLY_BYTES_A_TOKEN: usize = 64;

pub(crate) struct Server {
    pub(crate) usage: ModelUse,
    pub(crate) context: u32,
    api: Api,
    address: Address,
    client: Client,
    headers: HeaderMap,
    key: Option<ApiKey>,
    timeouts: Timeouts,
    quirks: Quirks,
    /// The context that the user has set.
    wanted: Option<u32>,
    /// Whether it has been asked about itself.
    is_probed: bool,
}

fn assumed_context(api: Api, address: &Address) -> u32 {
    match address.place() {
        Place::Remote { host } if api != Api::Ollama => {
            KNOWN_CONTEXTS.iter().find(|(end, _)| host.ends_with(end)).map_or(REMOTE_CONTEXT, |known| known.1)
        }
        _ => LOCAL_CONTEXT,
    }
}

impl Server {
    pub(crate) fn open(api: Api, url: &str, model: &str, options: &Options, job: &Job) -> Result<Self> {
        let address = Address::parse(url)?.through(options.proxy.clone());
        let key = options.key.clone().filter(|key| !key.expose().is_empty());
        let mut server = Self {
            usage: ModelUse { name: model.trim().to_owned(), place: address.place(), sha256: None },
            context: options.context.unwrap_or_else(|| assumed_context(api, &address)),
            api,
            client: address.client()?,
            headers: dialect::headers(api, &address, key.as_ref())?,
            address,
            key,
            timeouts: options.timeouts,
            quirks: Quirks::of(url, model, &options.cache),
            wanted: options.context,
            is_probed: false,
        };
        server.settle_context(None);
        if matches!(server.usage.place, Place::LocalProgram { .. }) {
            http::run(job, server.probe(options.context))?;
            server.is_probed = matches!(server.usage.place, Place::LocalProgram { .. });
        }
        Ok(server)
    }

    /// Takes the least of the size that the server lists, the user's, and the one that it has refused to go over.
    fn settle_context(&mut self, listed: Option<u32>) {
        let size = listed.into_iter().chain(self.wanted).min().unwrap_or(self.context);
        self.context = size.min(self.quirks.context.unwrap_or(size));
    }

    /// Asks a remote server for its context size, once. One that doesn't say keeps the assumed one.
    pub(crate) fn learn_context(&mut self, job: &Job) -> Result<()> {
        if !self.is_probed {
            let listed = http::run(job, async { Ok(self.listed_context().await) })?;
            self.settle_context(listed);
            self.is_probed = true;
        }
        Ok(())
    }

    pub(crate) fn reply(
        &mut self,
        request: &Request,
        job: &Job,
        emit: &mut dyn FnMut(Delta),
    ) -> Result<Finish> {
        // Some servers drop the middle of a long prompt without saying so.
        if bytes_in(request.messages) > self.context as usize * MAX_PROMPT_BYTES_A_TOKEN {
            return Err(Error::Overflow);
        }
        let patience = self.timeouts.whole;
        let exchange = async {
            let response = self.post(*request).await?;
            self.quirks.conclude(true);
            self.read(response, request, job, emit).await
        };
        let outcome =
            http::run(job, async { http::within(patience, exchange).await.unwrap_or(Err(Error::Endless)) });
        self.quirks.conclude(false);
        outcome
    }

    /// Retries happen only here, before any of the reply has been shown.
    async fn post(&mut self, mut request: Request<'_>) -> Result<Response> {
        let url = dialect::chat_url(self.api, &self.address);
        let mut retries = 0;
        loop {
            let body = dialect::body(self, &request);
            let post = self.client.post(url.clone()).headers(self.headers.clone()).json(&body);
            let response = self.address.send(post, self.timeouts.first).await?;
            let status = response.status();
            if status.is_success() {
                return Ok(response);
            }
            let wait = retry_after(&response).unwrap_or(self.timeouts.retry * (1 << retries));
            let said = http::json_body(response, self.timeouts.probe).await.unwrap_or_default();
            let error = complaint::error(Some(status), &said, self.key.as_ref(), request.messages);
            if matches!(status.as_u16(), 400 | 422)
                && self.adapt(&error, &complaint::said(&said), &body, &mut request)
            {
                continue;
            }
            let passing =
                matches!(status.as_u16(), 408 | 409 | 429 | 500..) && !matches!(error, Error::Overflow);
            if !passing || retries == RETRIES || wait > LONGEST_RETRY_WAIT {
                return Err(error);
            }
            retries += 1;
            tokio::time::sleep(wait).await;
        }
    }

    /// Learns from a refusal, and says whether the request is now worth another try.
    fn adapt(&mut self, error: &Error, said: &str, body: &Value, request: &mut Request) -> bool {
        if !matches!(error, Error::Overflow) {
            return self.api == Api::Openai && self.quirks.note_refusal(said, body);
        }
        let Some(size) = complaint::context_size(said).filter(|size| *size < self.context) else {
            return false;
        };
        let prompt = (bytes_in(request.messages) / FEWEST_BYTES_A_TOKEN) as u32 + TEMPLATE_TOKENS;
        request.max_tokens = request.max_tokens.min(size.saturating_sub(prompt));
        (self.context, self.quirks.context) = (size, Some(size));
        self.quirks.save();
        request.max_tokens >= size / 8
    }

    async fn read(
        &self,
        response: Response,
        request: &Request<'_>,
        job: &Job,
        emit: &mut dyn FnMut(Delta),
    ) -> Result<Finish> {
        let mut events = events::of(self.api, response);
        let (mut end, mut tokens, mut pieces, mut bytes) = (None, None, 0, 0);
        let mut patience = self.timeouts.first;
        loop {
            job.check()?;
            let data = match http::within(patience, events.next()).await.and_then(Option::transpose) {
                Ok(Some(data)) => data,
                Err(error) if end.is_none() => return Err(error),
                _ => break,
            };
            if data.trim() == "[DONE]" {
                end = end.or(Some(End::Complete));
                break;
            }
            let event: Value = serde_json::from_str(&data).map_err(|_| Error::Garbled)?;
            if !event["error"].is_null() || !event[0]["error"].is_null() || event["object"] == "error" {
                return Err(complaint::error(None, &event, self.key.as_ref(), request.messages));
            }
            let piece = dialect::piece(self.api, &event)?;
            for delta in
                [piece.reasoning.as_deref().map(Delta::Reasoning), piece.text.as_deref().map(Delta::Text)]
                    .into_iter()
                    .flatten()
            {
                let (Delta::Text(text) | Delta::Reasoning(text)) = delta else { continue };
                (pieces, bytes, patience) = (pieces + 1, bytes + text.len(), self.timeouts.stall);
                if bytes > request.max_tokens as usize * MAX_REPLY_BYTES_A_TOKEN {
                    return Err(Error::Endless);
                }
                emit(delta);
            }
            (end, tokens) = (piece.end.or(end), piece.tokens.or(tokens));
            if end.is_some() {
                if piece.tokens.is_some() {
                    break;
                }
                patience = TRAILER_WAIT;
            }
        }
        match end {
            None | Some(End::Complete) if pieces == 0 => Err(Error::Empty),
            None => Err(Error::CutOff),
            Some(end) => Ok(Finish { end, tokens: tokens.unwrap_or(pieces), read: None }),
        }
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    if let Some(millis) = http::header(response, "retry-after-ms").and_then(|text| text.parse().ok()) {
        return Some(Duration::from_millis(millis));
    }
    let text = http::header(response, "retry-after")?;
    if let Ok(seconds) = text.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let then = jiff::fmt::rfc2822::parse(text).ok()?.timestamp();
    Some(jiff::Timestamp::now().duration_until(then).try_into().unwrap_or_default())
}
