//! The bits of a text's Bloom filter, in memory that is laid out for testing one bit of many filters.
//!
//! Eight filters of one size share a block, with their words interleaved, so one cache miss serves them all. Filters
//! that are made one after another are tested one after another too.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, Weak};

use crate::job::lock;

const LANES: u8 = 8;

/// One cache line, with the same word of each filter in a block.
#[derive(Default)]
#[repr(align(64))]
struct Row([AtomicU64; LANES as usize]);

/// A `Weak` to the rows themselves would keep their memory.
struct Block(Arc<[Row]>);

static BYTES: AtomicUsize = AtomicUsize::new(0);

impl Block {
    fn new(rows: usize) -> Self {
        BYTES.fetch_add(rows * size_of::<Row>(), Relaxed);
        Self((0..rows).map(|_| Row::default()).collect())
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        BYTES.fetch_sub(size_of_val(&*self.0), Relaxed);
    }
}

/// A lane that no filter has. A block goes when all its filters have.
type Vacancy = (Weak<Block>, u8);

/// By the number of rows.
static VACANCIES: Mutex<BTreeMap<usize, Vec<Vacancy>>> = Mutex::new(BTreeMap::new());

/// Gives a lane back when the last clone of its filter is dropped.
struct Lease(Arc<Block>, u8);

impl Drop for Lease {
    fn drop(&mut self) {
        let Self(block, lane) = self;
        lock(&VACANCIES).entry(block.0.len()).or_default().push((Arc::downgrade(block), *lane));
    }
}

/// Its size in bits is a power of two.
#[derive(Clone)]
pub struct Filter {
    rows: Arc<[Row]>,
    lane: u8,
    _lease: Arc<Lease>,
}

impl Filter {
    pub(super) fn new(words: &[u64]) -> Self {
        let mut vacancies = lock(&VACANCIES);
        let vacant = vacancies.entry(words.len()).or_default();
        let reused = std::iter::from_fn(|| vacant.pop()).find_map(|(block, lane)| Some((block.upgrade()?, lane)));
        let (block, lane) = reused.unwrap_or_else(|| {
            let block = Arc::new(Block::new(words.len()));
            vacant.extend((1..LANES).rev().map(|lane| (Arc::downgrade(&block), lane)));
            (block, 0)
        });
        drop(vacancies);
        for (row, word) in block.0.iter().zip(words) {
            row.0[usize::from(lane)].store(*word, Relaxed);
        }
        Self { rows: block.0.clone(), lane, _lease: Arc::new(Lease(block, lane)) }
    }

    /// The memory that all filters take, with their blocks' vacant lanes.
    pub fn bytes_of_all() -> usize {
        BYTES.load(Relaxed)
    }

    pub(super) fn may_hold(&self, hash: usize) -> bool {
        let row = &self.rows[(hash / 64) & (self.rows.len() - 1)];
        row.0[usize::from(self.lane)].load(Relaxed) & 1 << (hash % 64) != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_keep_their_own_bits_while_lanes_are_reused() {
        let with_bit = |bit: usize| {
            let mut words = [0; 4096];
            words[bit / 64] = 1 << (bit % 64);
            (bit, Filter::new(&words))
        };
        let mut filters: Vec<_> = (0..40).map(with_bit).collect();
        filters.retain(|(bit, _)| bit % 3 == 0);
        filters.extend((100..126).map(with_bit));
        for (bit, filter) in &filters {
            assert_eq!(Vec::from_iter((0..128).filter(|other| filter.may_hold(*other))), [*bit]);
        }
        let blocks: std::collections::HashSet<_> = filters.iter().map(|(_, filter)| filter.rows.as_ptr()).collect();
        assert_eq!(blocks.len(), 5);
    }
}
