//! Cuts a response into whole events, however its bytes arrive.

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt, future};
use reqwest::Response;
use sse_stream::SseStream;

use crate::{Api, Error, Result};

/// Far above the longest reply with its framing.
const MAX_STREAM_BYTES: usize = 32 << 20;

/// The text of each event: server-sent events, or Ollama's lines. An unfinished last event is dropped.
pub(super) fn of(api: Api, response: Response) -> BoxStream<'static, Result<String>> {
    let mut total = 0;
    let chunks = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|_| Error::CutOff)?;
        total += chunk.len();
        if total > MAX_STREAM_BYTES { Err(Error::Endless) } else { Ok(chunk) }
    });
    let events = stream::once(async move {
        let (first, rest) = chunks.boxed().into_future().await;
        let is_json = matches!(&first, Some(Ok(chunk)) if chunk.starts_with(b"{"));
        let chunks = stream::iter(first).chain(rest);
        if api == Api::Ollama {
            let mut line = Vec::new();
            let lines =
                chunks.map_ok(Some).chain(stream::iter([Ok(None)])).map_ok(move |chunk| match chunk {
                    Some(chunk) => stream::iter(finished_lines(&mut line, &chunk)),
                    None => stream::iter(Vec::from_iter(whole_json(&line).map(Ok))),
                });
            lines.try_flatten().boxed()
        } else if is_json {
            // Some gateways ignore `stream`, and answer in one piece.
            let body = chunks.map_ok(Vec::from).try_concat();
            stream::once(async { whole_json(&body.await?).ok_or(Error::CutOff) }).boxed()
        } else {
            SseStream::from_bytes_stream(chunks)
                .map_ok(|event| event.data.unwrap_or_default())
                .map_err(|error| match error {
                    sse_stream::Error::Body(cause) => cause.downcast().map_or(Error::CutOff, |ours| *ours),
                    _ => Error::Garbled,
                })
                .boxed()
        }
    });
    events.flatten().try_filter(|data| future::ready(!data.trim().is_empty())).boxed()
}

fn whole_json(bytes: &[u8]) -> Option<String> {
    serde_json::from_slice::<serde_json::Value>(bytes).ok().map(|value| value.to_string())
}

fn finished_lines(line: &mut Vec<u8>, chunk: &[u8]) -> Vec<Result<String>> {
    let mut lines = Vec::new();
    for part in chunk.split_inclusive(|&byte| byte == b'\n') {
        line.extend_from_slice(part);
        if part.ends_with(b"\n") {
            lines.push(String::from_utf8(std::mem::take(line)).map_err(|_| Error::Garbled));
        }
    }
    lines
}
