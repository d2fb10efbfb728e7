//! Each diff, applied to the old content, gives the new.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::seeded;

/// Applies hunks strictly: every position, count and line of context must be right.
fn apply(old: &str, hunks: &str) -> String {
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let (mut new, mut read) = (Vec::<String>::new(), 0);
    for hunk in format!("\n{hunks}").replace("\n@@ -", "\n\0").split('\0').skip(1) {
        let (header, body) = hunk.split_once(" @@\n").unwrap();
        let numbers: Vec<usize> = header.split([',', ' ']).map(|number| number.parse().unwrap()).collect();
        let [old_start, new_start] = [0, 2].map(|at| numbers[at] - usize::from(numbers[at + 1] > 0));
        new.extend(old[read..old_start].iter().map(|line| (*line).to_owned()));
        read = old_start;
        assert_eq!(new.len(), new_start);
        for line in body.replace("\n\\ No newline at end of file\n", "\0").split_inclusive(['\n', '\0']) {
            let (sign, line) = line.trim_end_matches('\0').split_at(1);
            if sign != "+" {
                assert_eq!(old[read], line);
                read += 1;
            }
            new.extend((sign != "-").then(|| line.to_owned()));
        }
        assert_eq!((read - old_start, new.len() - new_start), (numbers[1], numbers[3]));
    }
    new.concat() + &old[read..].concat()
}

fn lines(most: usize) -> impl Strategy<Value = Vec<&'static str>> {
    let long = "a longer line, so that equal starts and ends fill whole blocks\n";
    vec(select(vec!["a\n", "b\n", "a\r\n", "\n", "-- x\n", "@@ y\n", "é", long]), 0..most)
}

proptest! {
    #![proptest_config(seeded(600))]

    /// Long runs of distinct lines are where a diff is cut into parts.
    #[test]
    fn a_diff_of_far_apart_changes_applies_and_is_small(changes in vec((any::<Index>(), 0..4_usize, lines(4)), 1..8)) {
        let old: Vec<String> = (0..600).map(|line| format!("line number {line} of many\n")).collect();
        let mut new: Vec<&str> = old.iter().map(String::as_str).collect();
        for (place, removed, added) in &changes {
            let at = place.index(new.len() + 1);
            new.splice(at..new.len().min(at + removed), added.iter().copied());
        }
        let (old, new) = (old.concat(), new.concat());
        let hunks = fsmcp::text::diff::text_hunks(&old, &new).unwrap();
        prop_assert!(hunks.lines().count() <= 18 * changes.len());
        prop_assert_eq!(apply(&old, &hunks), new);
    }

    #[test]
    fn a_diff_applies(old in lines(120), changes in vec((any::<Index>(), 0..4_usize, lines(4)), 0..5)) {
        let mut new = old.clone();
        for (place, removed, added) in changes {
            let at = place.index(new.len() + 1);
            new.splice(at..new.len().min(at + removed), added);
        }
        let (old, new) = (old.concat(), new.concat());
        let hunks = fsmcp::text::diff::text_hunks(&old, &new).unwrap();
        prop_assert_eq!(hunks.is_empty(), old == new);
        prop_assert_eq!(apply(&old, &hunks), new);
    }
}
