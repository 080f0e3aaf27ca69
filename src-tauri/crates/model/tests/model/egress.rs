//! Where a prompt may go. Addresses off this computer are only ever parsed here.

use umc_model::{Api, Error};
use umc_record::Place;

use crate::mock::{Answer, Mock};
use crate::wire::whole;
use crate::{APIS, ask, choice, options};

fn place(url: &str) -> umc_model::Result<Place> {
    choice(Api::Openai, url).place()
}

#[test]
fn only_loopback_counts_as_this_computer() {
    for url in
        ["http://localhost:9", "http://127.0.0.1", "https://127.8.0.1", "http://[::1]:9/v1", "http://127.1"]
    {
        assert!(matches!(place(url), Ok(Place::LocalProgram { .. })), "{url}");
    }
    for host in
        ["localhost.example", "127.0.0.1.example", "firm.localhost", "192.0.2.7", "0.0.0.0", "[2001:db8::1]"]
    {
        assert_eq!(place(&format!("https://{host}/v1")).unwrap(), Place::Remote { host: host.into() });
        assert!(matches!(place(&format!("http://{host}/v1")), Err(Error::PlainHttp)), "{host}");
    }
    assert_eq!(
        place("https://LLM.Firm.Example.:8443/v1").unwrap(),
        Place::Remote { host: "llm.firm.example".into() }
    );
}

#[test]
fn address_with_a_secret_or_another_scheme_is_refused() {
    for url in
        ["https://ann:pw@firm.example", "http://localhost@firm.example", "https://firm.example/v1?key=abc"]
    {
        assert!(matches!(place(url), Err(Error::CredentialsInUrl)), "{url}");
    }
    for url in ["", "localhost:11434", "firm.example", "ftp://localhost", "file:///v1", "https://"] {
        assert!(matches!(place(url), Err(Error::BadUrl)), "{url}");
    }
}

#[test]
fn redirect_is_never_followed() {
    let elsewhere = Mock::chat([whole(Api::Openai, "Yes")]);
    for (api, status) in APIS.into_iter().zip([307, 308, 302]) {
        let target = elsewhere.url("/v1/chat/completions");
        let mock = Mock::start(move |_| Answer::new(status, "").with("location", &target));
        let opened = umc_model::Model::open(&choice(api, &mock.url("")), &options(), &Default::default());
        assert!(matches!(opened.and_then(|mut model| ask(&mut model)), Err(Error::Redirected)));
    }
    assert!(elsewhere.seen().is_empty());
}

#[test]
fn loopback_never_goes_through_a_proxy() {
    // Proxies come from the environment, so another test runs in a process that has one.
    let proxy = Mock::start(|_| Answer::new(502, ""));
    let run = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "wire::address_as_people_paste_it_reaches_the_endpoint"])
        .envs(["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name, proxy.url(""))))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&run.stdout).contains("ok. 1 passed"));
    assert!(proxy.seen().is_empty());
}
