//! Just enough WebDriver to use a page in headless Chromium.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::shell;

pub struct Browser {
    driver: Child,
    _output: BufReader<ChildStdout>,
    port: u16,
    session: String,
}

impl Browser {
    pub fn start() -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = driver.expect("install chromium and chromium-driver");
        let mut output = BufReader::new(driver.stdout.take().unwrap());
        let port =
            output.by_ref().lines().map_while(Result::ok).find_map(|line| {
                line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok()
            });
        let mut browser = Self { driver, _output: output, port: port.unwrap(), session: "/session".into() };
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync";
        let is_root = shell(".".as_ref(), "id -u").unwrap().trim() == "0";
        let args: Vec<_> = flags.split(' ').chain(is_root.then_some("--no-sandbox")).collect();
        let wanted = json!({"goog:chromeOptions": {"args": args}, "timeouts": {"implicit": 60_000}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        let answer = self.request("POST", path, &body.to_string()).unwrap();
        assert!(answer["value"].get("error").is_none(), "{answer}");
        answer["value"].clone()
    }

    /// Waits for an element, and returns the path of its commands.
    pub fn find(&self, selector: &str) -> String {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        format!("/element/{}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap())
    }

    pub fn type_into(&self, selector: &str, text: &str) {
        self.post(&(self.find(selector) + "/value"), json!({"text": text}));
    }

    pub fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    fn request(&self, method: &str, path: &str, body: &str) -> Option<Value> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).ok()?;
        let head = format!("{method} {}{path} HTTP/1.1\r\nHost: localhost", self.session);
        stream
            .write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .ok()?;
        let mut answer = BufReader::new(stream);
        answer.by_ref().lines().map_while(Result::ok).find(String::is_empty)?;
        serde_json::Deserializer::from_reader(answer).into_iter().next()?.ok()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.request("DELETE", "", "");
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}
