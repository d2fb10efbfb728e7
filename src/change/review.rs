//! Changes that await review. The waiting process holds a file lock on its proposal, so an unlocked one is stale.
#![expect(clippy::disallowed_methods, reason = "these are fsmcp's own files")]

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Effect;
use super::history::state_dir::{StateDir, create_private, numbers_in, private_file};
use crate::context::Context;
use crate::display::clipped;
use crate::error::{Code, Error, Result};
use crate::job::Job;

const POLL: Duration = Duration::from_millis(25);

#[derive(Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub id: u64,
    pub time: Timestamp,
    pub tool: String,
    pub steps: Vec<Effect>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approved,
    Rejected(String),
}

pub struct Reviews(StateDir);

impl Reviews {
    pub fn open(context: &Context) -> Result<Self> {
        StateDir::open(context).map(Self)
    }

    fn proposal_path(&self, id: u64) -> PathBuf {
        self.0.dir.join("reviews").join(id.to_string())
    }

    fn verdict_path(&self, id: u64) -> PathBuf {
        self.proposal_path(id).with_extension("verdict")
    }

    /// Runs `act` under the ledger's lock, which serialises proposals and verdicts across processes.
    fn with_lock<T>(&self, act: impl FnOnce(&mut u64) -> io::Result<T>) -> Result<T> {
        self.0.with_ledger(|ledger| act(&mut ledger.last_review)).map_err(|cause| self.0.failure(&cause))
    }

    /// Submits a change and blocks until it is approved, or else fails. `is_abandoned` says whether the client has
    /// disconnected.
    pub fn ask(&self, context: &Context, tool: &str, steps: &[Effect], is_abandoned: impl Fn() -> bool) -> Result<()> {
        // The call's deadline is paused during review, so waits for the ledger's lock need their own.
        let bounded = || Self(self.0.for_job(Job::new(context.settings.request_timeout)));
        let (id, _offer) = bounded().with_lock(|last| {
            *last = last.wrapping_add(1);
            _ = fs::remove_file(self.verdict_path(*last));
            let mut file = create_private(self.proposal_path(*last))?;
            let proposal = Proposal { id: *last, time: Timestamp::now(), tool: tool.to_owned(), steps: steps.to_vec() };
            file.write_all(&serde_json::to_vec(&proposal)?)?;
            // Shared, since Windows lets nobody read a file that is locked exclusively.
            file.lock_shared()?;
            Ok((*last, file))
        })?;
        let (job, timeout, started) = (&context.job, context.settings.review_timeout, Instant::now());
        job.begin("waiting for review");
        let has_time = || timeout.is_none_or(|timeout| started.elapsed() < timeout);
        while !self.verdict_path(id).exists() && has_time() && job.check().is_ok() && !is_abandoned() {
            std::thread::sleep(POLL);
            job.advance(1);
        }
        let verdict = bounded().with_lock(|_| Ok(self.withdraw(id)))?;
        job.check()?;
        let refusal = |cause: String, fix: &'static str| Err(Error::new(Code::Rejected, cause).hint(fix));
        match verdict {
            Some(Verdict::Approved) => Ok(()),
            Some(Verdict::Rejected(reason)) if reason.is_empty() => {
                refusal("The user rejected the change".to_owned(), "Ask what they would like instead.")
            }
            Some(Verdict::Rejected(reason)) => refusal(
                format!("The user rejected the change: {}", clipped(&reason, 4000)),
                "Take their reason into account.",
            ),
            None if has_time() => {
                refusal("The client's input ended before the change was reviewed".to_owned(), "Send it again.")
            }
            None => refusal(
                format!(
                    "The review timed out: nobody approved the change within {} s",
                    timeout.unwrap_or_default().as_secs_f64()
                ),
                "Ask the user to run fsmcp review in a terminal, then send it again.",
            ),
        }
    }

    fn withdraw(&self, id: u64) -> Option<Verdict> {
        let verdict = fs::read(self.verdict_path(id)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        _ = fs::remove_file(self.proposal_path(id));
        _ = fs::remove_file(self.verdict_path(id));
        verdict
    }

    /// Whether a proposal still waits. One whose process has died is cleared away.
    fn is_open(&self, id: u64) -> bool {
        let is_held = File::open(self.proposal_path(id)).is_ok_and(|file| file.try_lock().is_err());
        if !is_held {
            self.withdraw(id);
        }
        is_held && !self.verdict_path(id).exists()
    }

    /// The changes that wait, oldest first.
    pub fn waiting(&self) -> Result<Vec<Proposal>> {
        let ids = numbers_in(&self.0.dir.join("reviews"));
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let open: Vec<u64> = self.with_lock(|_| Ok(ids.into_iter().filter(|id| self.is_open(*id)).collect()))?;
        Ok(open
            .into_iter()
            .filter_map(|id| serde_json::from_slice(&fs::read(self.proposal_path(id)).ok()?).ok())
            .collect())
    }

    pub fn decide(&self, id: u64, verdict: &Verdict) -> Result<()> {
        let write =
            || private_file().create_new(true).open(self.verdict_path(id))?.write_all(&serde_json::to_vec(verdict)?);
        self.with_lock(|_| self.is_open(id).then(write).transpose())?.ok_or_else(|| {
            Error::new(
                Code::NotFound,
                format!("No change {id} is waiting for review: it may have timed out or been cancelled"),
            )
            .hint("fsmcp review --list shows those that wait.")
        })
    }
}
