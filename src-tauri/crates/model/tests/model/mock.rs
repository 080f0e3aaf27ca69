//! A loopback HTTP server whose every byte a test chooses.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Seen {
    pub method: String,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

impl Seen {
    pub fn is_chat(&self) -> bool {
        self.body["messages"].is_array()
    }
}

#[derive(Clone, Default)]
pub struct Answer {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    /// Each reaches the client as a chunk of its own.
    pub chunks: Vec<Vec<u8>>,
    pub then: Then,
}

#[derive(Clone, Default)]
pub enum Then {
    #[default]
    End,
    HangUp,
    Stall,
    Repeat(String),
}

impl Answer {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, chunks: vec![body.to_string().into_bytes()], ..Self::default() }
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn then(self, then: Then) -> Self {
        Self { then, ..self }
    }
}

pub struct Mock {
    address: SocketAddr,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Mock {
    pub fn start(answer: impl Fn(&Seen) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: listener.local_addr().unwrap(), seen: Arc::default() };
        let (seen, answer) = (Arc::clone(&mock.seen), Arc::new(answer));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (seen, answer) = (Arc::clone(&seen), Arc::clone(&answer));
                std::thread::spawn(move || {
                    let request = read(&stream)?;
                    seen.lock().unwrap().push(request.clone());
                    write(stream, &answer(&request))
                });
            }
        });
        mock
    }

    /// Gives these answers to chat requests in turn, then the last again, and 404 to all else.
    pub fn chat(answers: impl IntoIterator<Item = Answer>) -> Self {
        let (answers, asked) = (Vec::from_iter(answers), Mutex::new(0..));
        Self::start(move |seen| match seen.is_chat() {
            true => answers[asked.lock().unwrap().next().unwrap().min(answers.len() - 1)].clone(),
            false => Answer::new(404, "Not found"),
        })
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    pub fn chats(&self) -> Vec<Seen> {
        self.seen().into_iter().filter(Seen::is_chat).collect()
    }
}

fn read(stream: &TcpStream) -> io::Result<Seen> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let first: Vec<_> = head.first().ok_or(io::ErrorKind::UnexpectedEof)?.split(' ').collect();
    let fields = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> =
        fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body)?;
    Ok(Seen {
        method: first[0].into(),
        path: first[1].into(),
        headers,
        body: serde_json::from_slice(&body).unwrap_or_default(),
    })
}

fn write(mut stream: TcpStream, answer: &Answer) -> io::Result<()> {
    let framed = |chunk: &[u8]| [format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat();
    let headers: String = answer.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let mut bytes =
        format!("HTTP/1.1 {} X\r\n{headers}Transfer-Encoding: chunked\r\n\r\n", answer.status).into_bytes();
    bytes.extend(answer.chunks.iter().filter(|chunk| !chunk.is_empty()).flat_map(|chunk| framed(chunk)));
    stream.set_nodelay(true)?;
    stream.write_all(&bytes)?;
    match &answer.then {
        Then::End => stream.write_all(&framed(b"")),
        Then::HangUp => Ok(()),
        Then::Stall => stream.read(&mut [0]).map(drop),
        Then::Repeat(text) => loop {
            stream.write_all(&framed(text.as_bytes()))?;
        },
    }
}
