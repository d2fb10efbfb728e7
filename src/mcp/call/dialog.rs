//! A change under review, as a question inside the client. The call's thread asks it, and its session carries it.

use std::path::Path;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use crate::change::review::Verdict;
use crate::change::{Digest, Effect, summary};
use crate::context::Context;
use crate::display::{Shown, clipped, count, sanitized};
use crate::job::lock;

const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 2000;

#[derive(Clone)]
pub struct Question {
    pub message: String,
    /// Of the change that the message shows.
    pub digest: Arc<Digest>,
}

#[derive(Clone)]
pub struct Answer {
    pub digest: Arc<Digest>,
    /// None if no person saw the question.
    pub verdict: Option<Verdict>,
}

pub struct Dialog {
    /// Whether the answer comes while the call waits. Otherwise the call ends with its question, and is sent again
    /// with the answer.
    pub is_live: bool,
    question: watch::Sender<Option<Question>>,
    answer: Mutex<Option<Answer>>,
}

impl Dialog {
    pub fn new(is_live: bool, answer: Option<Answer>) -> Self {
        Self { is_live, question: watch::Sender::default(), answer: Mutex::new(answer) }
    }

    pub fn ask(&self, context: &Context, tool: &str, steps: &[Effect], digest: &Digest) {
        let digest = Arc::new(digest.clone());
        self.question.send_replace(Some(Question { message: message(context, tool, steps), digest }));
    }

    pub fn question(&self) -> Option<Question> {
        self.question.borrow().clone()
    }

    pub async fn asked(&self) -> Option<Question> {
        self.question.subscribe().wait_for(Option::is_some).await.ok()?.clone()
    }

    pub fn reply(&self, answer: Answer) {
        *lock(&self.answer) = Some(answer);
    }

    pub fn answer(&self) -> Option<Answer> {
        lock(&self.answer).clone()
    }
}

/// Some clients show only three lines, so the summary comes first.
fn message(context: &Context, tool: &str, steps: &[Effect]) -> String {
    let roots: Vec<_> = context.sandbox.roots().collect();
    let spell = |path: &Path| match roots[..] {
        [only] => path.strip_prefix(&only.path).unwrap_or(path).shown().into_owned(),
        _ => path.shown().into_owned(),
    };
    let mut lines = steps.iter().flat_map(|step| {
        let heading = (steps.len() > 1 || step.no_diff.is_some()).then(|| step.line(spell, true));
        let hunks = step.diff.iter().flat_map(|hunks| hunks.lines());
        heading.into_iter().chain(hunks.map(|line| sanitized(&clipped(line, LONGEST_LINE)).into_owned()))
    });
    let mut message = format!("Allow {tool}? {}", summary(steps, spell));
    for line in lines.by_ref().take(MOST_LINES) {
        message.extend(["\n", &line]);
    }
    match lines.count() {
        0 => message,
        left => format!("{message}\n… and {} not shown", count(left, "more line")),
    }
}
