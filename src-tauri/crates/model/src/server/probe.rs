//! Asks a server on this computer how much it can read, and whether it passes prompts to another host.
//! Only the model's name is sent. A server that knows none of these questions still works.

use std::time::Duration;

use reqwest::{RequestBuilder, StatusCode};
use serde_json::{Value, json};
use umc_record::Place;
use url::Url;

use super::dialect::{count, root, words};
use super::{LOCAL_CONTEXT, Server, complaint};
use crate::{Api, Dimensions, Error, Result, http};

const OLLAMA_CLOUD: &str = "ollama.com";
/// What LM Studio gives a model that it loads on demand.
const LM_STUDIO_CONTEXT: u32 = 4096;

/// Ollama trims a name's tag and puts it in lower case before it looks for this mark.
fn is_cloud_model(name: &str) -> bool {
    name.rsplit_once([':', '-']).is_some_and(|(_, end)| end.trim().eq_ignore_ascii_case("cloud"))
}

impl Server {
    /// `wanted` is the context that the user has set.
    pub(super) async fn probe(&mut self, wanted: Option<u32>) -> Result<()> {
        let name = self.usage.name.clone();
        if is_cloud_model(&name) {
            self.usage.place = Place::Remote { host: OLLAMA_CLOUD.into() };
        }
        if self.api == Api::Ollama {
            return self.probe_ollama(wanted).await;
        }
        let mut props = self.url("/props");
        props.query_pairs_mut().append_pair("model", &name);
        let (version, props, models, studio) = tokio::try_join!(
            self.get(self.url("/api/version")),
            self.get(props),
            self.get(self.url("/v1/models")),
            self.get(self.url("/api/v0/models")),
        )?;
        let studio = listed(&studio, &name);
        let context = count(&props["default_generation_settings"]["n_ctx"])
            .or(count(&listed(&models, &name)["max_model_len"]))
            .or(count(&studio["loaded_context_length"]))
            .or(count(&studio["max_context_length"])
                .map(|most| most.min(wanted.unwrap_or(LM_STUDIO_CONTEXT))));
        self.settle_context(context);
        if version["version"].is_string() {
            self.probe_ollama(wanted).await?;
        }
        Ok(())
    }

    /// The context size in the server's list of models. Each maker has a name of its own for it.
    pub(super) async fn listed_context(&self) -> Option<u32> {
        let url = super::dialect::models_url(self.api, &self.address)?;
        let (_, models) = self.ask(self.client.get(url), self.timeouts.probe).await.ok()?;
        let names = ["max_model_len", "context_length", "context_window", "max_context_length"];
        names.iter().find_map(|name| count(&listed(&models, &self.usage.name)[name]))
    }

    /// Silence is an error here, because the answer decides whether the user must be asked first.
    async fn probe_ollama(&mut self, wanted: Option<u32>) -> Result<()> {
        let show = self.client.post(self.url("/api/show")).json(&json!({"model": self.usage.name}));
        let (status, shown) = self.ask(show, self.timeouts.stall).await?;
        // A server that doesn't know the question, or the model, has no cloud model by that name either.
        if !status.is_success() && !matches!(status.as_u16(), 404 | 405 | 501) {
            return Err(complaint::error(Some(status), &shown, self.key.as_ref(), &[]));
        }
        if let Some(remote) = words(&shown["remote_host"]) {
            // It is Ollama that connects there, so this app's rules for an address don't apply.
            let url = Url::parse(remote).ok();
            let host = url.as_ref().and_then(Url::host_str).ok_or(Error::Garbled)?;
            self.usage.place = Place::Remote { host: host.trim_end_matches('.').into() };
        }
        let info = &shown["model_info"];
        if let Some(architecture) = words(&info["general.architecture"]) {
            // Ollama's other APIs can't set the context, and cut a long prompt silently.
            self.api = Api::Ollama;
            let setting = |name: &str| count(&info[format!("{architecture}.{name}")]);
            let fits = || Some(dimensions(&setting, &info["general.parameter_count"])?.context_that_fits());
            let asked = wanted.unwrap_or_else(|| fits().unwrap_or_default().max(LOCAL_CONTEXT));
            self.context = setting("context_length").map_or(asked, |most| most.min(asked));
        }
        Ok(())
    }

    fn url(&self, path: &str) -> Url {
        self.address.at(&format!("{}{path}", root(&self.address)))
    }

    /// Fails only if the server is down: what comes up there later is unknown.
    async fn get(&self, url: Url) -> Result<Value> {
        match self.ask(self.client.get(url), self.timeouts.probe).await {
            Err(error @ Error::Unreachable { .. }) => Err(error),
            answer => Ok(answer.map(|(_, body)| body).unwrap_or_default()),
        }
    }

    async fn ask(&self, request: RequestBuilder, patience: Duration) -> Result<(StatusCode, Value)> {
        let response = self.address.send(request.headers(self.headers.clone()), patience).await?;
        Ok((response.status(), http::json_body(response, patience).await?))
    }
}

/// Of a model that Ollama describes. Its weights are taken for a byte a parameter, which few exceed.
fn dimensions(setting: &dyn Fn(&str) -> Option<u32>, parameters: &Value) -> Option<Dimensions> {
    let even_share = || setting("embedding_length")?.checked_div(setting("attention.head_count")?);
    Some(Dimensions {
        weights: parameters.as_u64()?,
        layers: setting("block_count")?.into(),
        heads: setting("attention.head_count_kv")?.into(),
        head_width: setting("attention.key_length").or_else(even_share)?.into(),
    })
}

fn listed<'a>(models: &'a Value, name: &str) -> &'a Value {
    models["data"].as_array().into_iter().flatten().find(|model| model["id"] == name).unwrap_or(&Value::Null)
}
