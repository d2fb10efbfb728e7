//! An LRU cache of workers' replies, so that paging through a document or reading a file's symbols parses it once.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::child;
use super::worker::Task;
use crate::error::Result;
use crate::job::{Job, lock};

const MOST_ENTRIES: usize = 1024;

/// The reply to a task, as text. The key is a hash of the content, which cannot go stale as a path or an mtime can.
pub fn run(cache: &Mutex<Cache>, task: Task, bytes: &[u8], job: &Job) -> Result<Arc<str>> {
    let key = xxh3_128_with_seed(bytes, xxh3_64(task.to_string().as_bytes()));
    if let Some(text) = lock(cache).get(key) {
        return Ok(text);
    }
    let text: Arc<str> = String::from_utf8_lossy(&child::run(task, bytes, job)?).into();
    lock(cache).put(key, text.clone());
    Ok(text)
}

pub struct Cache {
    /// The most recently used comes last.
    entries: VecDeque<(u128, Arc<str>)>,
    most_bytes: usize,
}

impl Cache {
    pub const fn new(most_bytes: usize) -> Self {
        Self { entries: VecDeque::new(), most_bytes }
    }

    fn get(&mut self, key: u128) -> Option<Arc<str>> {
        let place = self.entries.iter().rposition(|(known, _)| *known == key)?;
        let (_, text) = self.entries.remove(place)?;
        self.entries.push_back((key, text.clone()));
        Some(text)
    }

    /// The newest text stays whatever its size, because the longest documents are those that get paged.
    fn put(&mut self, key: u128, text: Arc<str>) {
        self.entries.retain(|(known, _)| *known != key);
        let mut bytes = text.len() + self.entries.iter().map(|(_, text)| text.len()).sum::<usize>();
        while (bytes > self.most_bytes || self.entries.len() >= MOST_ENTRIES)
            && let Some((_, oldest)) = self.entries.pop_front()
        {
            bytes -= oldest.len();
        }
        self.entries.push_back((key, text));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_the_least_recently_used_and_keeps_the_newest() {
        let mut cache = Cache::new(8);
        cache.put(1, "aaaa".into());
        cache.put(2, "bbbb".into());
        assert_eq!(cache.get(1).as_deref(), Some("aaaa"));
        cache.put(3, "cccc".into());
        assert_eq!([1, 2, 3].map(|key| cache.get(key).is_some()), [true, false, true]);
        cache.put(4, "longer than the cache".into());
        assert_eq!([1, 3, 4].map(|key| cache.get(key).is_some()), [false, false, true]);
    }
}
