//! The sandbox in force, as the client's roots come and change.
#![expect(deprecated, reason = "2026-07-28 deprecates roots, but clients still send them")]

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::ListRootsResult;
use rmcp::{Peer, RoleServer};
use tokio::sync::watch;
use tokio::time::Instant;

use crate::error::Result;
use crate::job::lock;
use crate::sandbox::{Root, Sandbox, root_from_uri};
use crate::settings::Settings;
use crate::shown::{Shown, clipped};

/// How long calls wait for the client to name its roots.
const PATIENCE: Duration = Duration::from_secs(5);
const MOST_ROOTS: usize = 1000;

#[derive(Clone, Default)]
struct Asking {
    /// Only the answer to the latest question counts.
    question: u64,
    /// Until when calls wait for it.
    until: Option<Instant>,
    /// Empty while a question is open, since any of the earlier roots may have been withdrawn.
    uris: Arc<[String]>,
}

struct Built {
    uris: Arc<[String]>,
    /// Each URI's directory. It is looked for only until it is found, so a link put there later leads nowhere.
    found: Vec<Option<Root>>,
    sandbox: Arc<Sandbox>,
}

pub(super) struct Roots {
    settings: Arc<Settings>,
    asking: watch::Sender<Asking>,
    built: Mutex<Built>,
}

pub(super) fn uris_in(answer: ListRootsResult) -> Arc<[String]> {
    answer.roots.into_iter().take(MOST_ROOTS).map(|root| root.uri).collect()
}

impl Roots {
    pub fn new(settings: Arc<Settings>, sandbox: Arc<Sandbox>) -> Self {
        Self {
            settings,
            asking: watch::Sender::default(),
            built: Mutex::new(Built { uris: Arc::default(), found: Vec::new(), sandbox }),
        }
    }

    /// Makes calls wait for an answer that is yet to be asked for, and gives the question's number.
    pub fn expect_answer(&self) -> u64 {
        self.asking.send_modify(|asking| {
            *asking =
                Asking { question: asking.question + 1, until: Some(Instant::now() + PATIENCE), uris: Arc::default() }
        });
        self.asking.borrow().question
    }

    /// An answer that comes after calls have stopped waiting still counts.
    pub async fn ask(&self, peer: &Peer<RoleServer>) {
        let question = self.expect_answer();
        let mut changes = self.asking.subscribe();
        let answer = tokio::select! {
            answer = peer.list_roots() => answer,
            _ = changes.wait_for(|asking| asking.question != question) => return,
        };
        let uris = answer
            .map(uris_in)
            .inspect_err(|_| tracing::warn!("the client did not name its roots"))
            .unwrap_or_default();
        self.asking.send_if_modified(|asking| {
            (asking.question == question).then(|| *asking = Asking { question, until: None, uris }).is_some()
        });
    }

    /// The roots of the handshake, once they are known or can no longer be waited for.
    pub async fn answered(&self, closing: &watch::Receiver<bool>) -> Arc<[String]> {
        if self.asking.borrow().until.is_some() {
            let (mut changes, mut closing, latest) =
                (self.asking.subscribe(), closing.clone(), Instant::now() + PATIENCE);
            let until =
                || self.asking.borrow().until.map(|until| until.min(latest)).filter(|until| *until > Instant::now());
            while let Some(until) = until() {
                tokio::select! {
                    _ = changes.changed() => {}
                    () = tokio::time::sleep_until(until) => {}
                    _ = closing.wait_for(|closing| *closing) => break,
                }
            }
        }
        self.asking.borrow().uris.clone()
    }

    /// Touches the disk when the roots are new, so it runs with the call and not on the event loop.
    pub fn sandbox(&self, uris: Arc<[String]>) -> Result<Arc<Sandbox>> {
        let mut built = lock(&self.built);
        if built.uris == uris && built.found.iter().all(Option::is_some) {
            return Ok(built.sandbox.clone());
        }
        let known = |uri: &String| {
            built.uris.iter().zip(&built.found).find(|(earlier, _)| *earlier == uri).map(|(_, found)| found.clone())
        };
        let find = |uri: &String| match known(uri) {
            Some(Some(root)) => Some(root),
            // One that appears later must be a directory itself, or a link could be planted to widen the sandbox.
            Some(None) => root_from_uri(uri).filter(|root| root.path == root.given),
            None => {
                let found = root_from_uri(uri);
                if found.is_none() {
                    tracing::warn!("the client's root {} is not a directory", clipped(&uri.shown(), 300));
                }
                found
            }
        };
        let found: Vec<Option<Root>> = uris.iter().map(find).collect();
        if found != built.found {
            let (settings, client) = (&self.settings, found.iter().flatten().cloned().collect::<Vec<_>>());
            built.sandbox =
                Arc::new(built.sandbox.with_roots(&settings.dirs, &client, settings.roots, &settings.policy)?);
        }
        (built.uris, built.found) = (uris, found);
        Ok(built.sandbox.clone())
    }
}
