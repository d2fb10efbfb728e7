//! Bounds the memory that one plan holds.

use crate::display;
use crate::error::{Code, Error, Result};
use crate::limits::{PLAN_BYTES, RECOPIED_ENTRIES};

/// A step's fixed cost: itself, its overlay node and its line in the preview.
const STEP_BYTES: u64 = 600;
/// How many times a step's path is held.
const COPIES_OF_A_PATH: u64 = 3;

pub struct Budget {
    limit: u64,
    bytes: u64,
    recopied: u64,
}

impl Budget {
    /// Any one file that `--max-file-size` admits must fit.
    pub fn new(max_file_size: u64) -> Self {
        Self { limit: PLAN_BYTES.max(max_file_size.saturating_mul(2)), bytes: 0, recopied: 0 }
    }

    pub fn add_step(&mut self, path_bytes: usize) -> Result<()> {
        self.add_content(STEP_BYTES + COPIES_OF_A_PATH * path_bytes as u64)
    }

    pub fn add_content(&mut self, bytes: u64) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes <= self.limit {
            return Ok(());
        }
        let limit = display::size(self.limit);
        Err(Error::new(Code::Limit, format!("The change's steps and new content are past the limit of {limit}"))
            .hint("Make it in several smaller calls."))
    }

    pub fn release_content(&mut self, bytes: u64) {
        self.bytes = self.bytes.saturating_sub(bytes);
    }

    /// Counts a copy of something that an earlier step made. Only those let a short batch grow exponentially.
    pub fn add_recopied(&mut self) -> Result<()> {
        self.recopied += 1;
        if self.recopied <= RECOPIED_ENTRIES {
            return Ok(());
        }
        let cause = "The change copies what its own earlier steps made or moved, past the limit of 50,000 such entries";
        Err(Error::new(Code::Limit, cause).hint("Make that copy in a call of its own."))
    }
}
