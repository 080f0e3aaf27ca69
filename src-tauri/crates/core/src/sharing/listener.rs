//! The window's end of the socket, which exists only while an engagement is shared.

use std::io::{self, BufReader};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use umc_protocol::guard::mask_secrets;
use umc_protocol::text::{clean, clip};

use super::calls::Withholdings;
use super::socket::{self, Socket};
use super::wire::{self, Answer, Hello, MAX_CALL_BYTES};
use super::{Call, Denial};
use crate::{App, Engagement, Error, Result};

const NAME_CHARS: usize = 40;
const AFTER_FAILURE: Duration = Duration::from_millis(200);

type Changed = Arc<dyn Fn() + Send + Sync>;

/// Answers other programs. Clones are the same listener.
#[derive(Clone)]
pub struct Listener {
    app: App,
    changed: Changed,
    listening: Arc<Mutex<Option<Listening>>>,
}

/// Dropping it closes the socket.
struct Listening {
    address: socket::Address,
    is_over: Arc<AtomicBool>,
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::SeqCst);
        // Only a connection ends the wait for one.
        let _ = self.address.connect();
    }
}

impl Listener {
    /// It doesn't listen yet. `changed` is called when a program asks, connects, reads, proposes or goes.
    pub fn new(app: App, changed: impl Fn() + Send + Sync + 'static) -> Self {
        Self { app, changed: Arc::new(changed), listening: Arc::default() }
    }

    /// Opens the socket if an engagement is shared, and closes it if none is. While the app is locked it stays as
    /// it was, so that a program can be told why it gets nothing.
    pub fn follow_sharing(&self) -> Result<()> {
        let mut listening = self.listening.lock();
        let is_wanted = match self.app.unlocked().and_then(|it| it.shared()) {
            Err(Error::Locked) => return Ok(()),
            Err(Error::Policy(_)) => false,
            shared => !shared?.is_empty(),
        };
        // The system may have tidied it away.
        listening.take_if(|it| !is_wanted || !it.address.exists());
        if is_wanted && listening.is_none() {
            *listening = Some(self.listen()?);
        }
        Ok(())
    }

    /// Closes the socket, for an app that is ending.
    pub fn stop(&self) {
        self.listening.lock().take();
    }

    fn listen(&self) -> Result<Listening> {
        let (socket, address) = Socket::open(self.app.folders().home())?;
        let is_over = Arc::new(AtomicBool::new(false));
        let (app, changed, ends) = (self.app.clone(), self.changed.clone(), is_over.clone());
        std::thread::spawn(move || {
            loop {
                let stream = socket.accept();
                if ends.load(Ordering::SeqCst) {
                    return;
                }
                let (app, changed, ends) = (app.clone(), changed.clone(), ends.clone());
                let serving = stream.and_then(|stream| {
                    std::thread::Builder::new().spawn(move || serve(&app, stream, &*changed, &ends))
                });
                if serving.is_err() {
                    std::thread::sleep(AFTER_FAILURE);
                }
            }
        });
        Ok(Listening { address, is_over })
    }
}

/// One connection. Dropping it tells its engagement that it has gone.
struct Caller<'a> {
    id: u32,
    name: String,
    engagement: Option<Engagement>,
    withheld: Withholdings,
    changed: &'a dyn Fn(),
}

impl Drop for Caller<'_> {
    fn drop(&mut self) {
        let id = self.id;
        if let Some(engagement) = &self.engagement {
            let _ = engagement.with_state(|state| state.connections.remove(id));
            (self.changed)();
        }
    }
}

impl Caller<'_> {
    fn answer(&mut self, app: &App, shared_id: &str, call: Call) -> Result<String> {
        let engagement = self.engagement.insert(app.unlocked()?.shared_as(shared_id)?);
        engagement.answer_program((self.id, &self.name), call, &mut self.withheld, self.changed)
    }
}

fn serve(app: &App, stream: socket::Stream, changed: &dyn Fn(), is_over: &AtomicBool) -> io::Result<()> {
    static LAST_ID: AtomicU32 = AtomicU32::new(0);
    let mut stream = BufReader::new(stream);
    let Hello { shared_id, program } = wire::read(&mut stream, MAX_CALL_BYTES)?;
    let name = Some(clip(&mask_secrets(&clean(&program)), NAME_CHARS)).filter(|name| !name.is_empty());
    let name = name.unwrap_or("an unnamed program".into());
    let mut caller = Caller {
        id: LAST_ID.fetch_add(1, Ordering::SeqCst),
        name,
        engagement: None,
        withheld: Withholdings::default(),
        changed,
    };
    loop {
        let call = wire::read::<serde_json::Value>(&mut stream, MAX_CALL_BYTES)?;
        if is_over.load(Ordering::SeqCst) {
            return Ok(());
        }
        let call = serde_json::from_value(call).map_err(|_| Denial::Unreadable.into());
        let answer: Answer = match call.and_then(|call| caller.answer(app, &shared_id, call)) {
            Err(Error::Locked) => Err(Denial::Locked.to_string()),
            answer => answer.map_err(|error| error.to_string()),
        };
        wire::write(stream.get_mut(), &answer)?;
    }
}
