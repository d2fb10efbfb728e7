//! Random sequences of changes, undone in reverse, pass through exactly the trees that they made.

use proptest::prelude::*;

use super::other_file_system;
use crate::support::{Scratch, Value, json, seeded, snapshot};

/// So few names that steps keep meeting each other's results.
fn path() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["f", "g", "d", "e", "d/f", "d/g", "d/d", "d/d/f", "e/f", "e/d", "link"][..])
}

fn step() -> impl Strategy<Value = Value> {
    (0..8, path(), path(), "[xy\n]{0,4}").prop_map(|(kind, path, destination, text)| match kind {
        0 | 1 => json!({"op": "write", "path": path, "content": format!("x{text}")}),
        2 => json!({"op": "edit", "path": path, "oldText": "x", "newText": format!("x{text}"), "replaceAll": true}),
        3 => json!({"op": "mkdir", "path": path}),
        4 => json!({"op": "copy", "path": path, "destination": destination, "overwrite": true}),
        5 | 6 => json!({"op": "move", "path": path, "destination": destination, "overwrite": true}),
        _ => json!({"op": "delete", "path": path, "recursive": true}),
    })
}

fn call() -> impl Strategy<Value = (&'static str, Value)> {
    prop_oneof![
        4 => prop::collection::vec(step(), 1..9).prop_map(|steps| ("batch", json!({"changes": steps}))),
        1 => path().prop_map(|path| ("write_file", json!({"path": path, "content": "tail", "append": true}))),
        1 => Just(("replace", json!({"path": ".", "pattern": "x", "replacement": "xz"}))),
    ]
}

fn tree() -> Scratch {
    let scratch = Scratch::new();
    ["f", "d/f", "d/d/f"].into_iter().for_each(|name| _ = scratch.put(name, format!("x {name}\r\n")));
    super::set_mode(&scratch.path("d/f"), 0o711);
    super::set_mode(&scratch.path("d/d"), 0o700);
    #[cfg(unix)]
    std::os::unix::fs::symlink("f", scratch.path("link")).unwrap();
    scratch
}

proptest! {
    #![proptest_config(seeded(24))]

    /// A twin tree takes each step as a call of its own, which shows what a batch of the possible ones must give.
    #[test]
    fn undoing_in_reverse_restores_each_tree(calls in prop::collection::vec(call(), 3..8), is_far: bool, run_start in 0..4_usize) {
        let (mut scratch, twin, far) = (tree(), tree(), other_file_system());
        if is_far {
            scratch.state = far.path().join("state");
        }
        let (mut client, mut singly, mut earlier) = (scratch.serve(&[]), twin.serve(&["--no-undo"]), Vec::new());
        for (tool, mut arguments) in calls {
            match arguments.get_mut("changes").and_then(Value::as_array_mut) {
                Some(steps) => steps.retain(|step| !singly.call("batch", json!({"changes": [step]})).failed),
                None => _ = singly.call(tool, arguments.clone()),
            }
            let (before, reply) = (snapshot(&scratch.root), client.call(tool, arguments.clone()));
            prop_assert_eq!(snapshot(&scratch.root), snapshot(&twin.root), "{} {}", arguments, reply.text);
            if reply.text.contains("[fsmcp: change ") {
                earlier.push((reply.change(), before));
            }
        }
        let last = snapshot(&scratch.root);
        if let Some((change, tree)) = earlier.get(run_start) {
            let undo = client.ok("undo", json!({"since": change})).change();
            prop_assert_eq!(&snapshot(&scratch.root), tree);
            client.ok("undo", json!({"id": undo}));
            prop_assert_eq!(&snapshot(&scratch.root), &last);

        }
        for (change, tree) in earlier.into_iter().rev() {
            client.ok("undo", json!({"id": change}));
            prop_assert_eq!(snapshot(&scratch.root), tree);
        }
    }
}

#[cfg(debug_assertions)]
proptest! {
    #![proptest_config(seeded(12))]

    /// Each call and each undo is killed at some step, and may lose its temporary files to `git clean` too. Recovery
    /// leaves the tree as it was or as the twin has it, and whatever stands can still be undone.
    #[test]
    fn kills_leave_one_tree_or_the_other(calls in prop::collection::vec((call(), 1..45_usize, any::<bool>()), 4..9)) {
        use crate::faults::injection::with_fault;
        let (scratch, twin) = (tree(), tree());
        let (mut singly, mut earlier) = (twin.serve(&["--no-undo"]), Vec::new());
        // Makes a change, whether at the first try or at a second after its recovery, and gives its number.
        let make = |words: &[&str], step, cleans: bool| {
            let (before, known) = (snapshot(&scratch.root), super::history::listed(&scratch));
            with_fault(&scratch, "kill", step, words);
            for (path, _) in snapshot(&scratch.root).iter().filter(|_| cleans) {
                if path.file_name().unwrap().to_string_lossy().ends_with("-new.tmp") {
                    _ = std::fs::remove_file(scratch.path(path));
                }
            }
            if super::history::listed(&scratch) == known {
                assert_eq!(snapshot(&scratch.root), before, "{words:?} at step {step}");
                scratch.cli(words);
            }
            super::history::listed(&scratch).first().copied().filter(|id| !known.contains(id))
        };
        for ((tool, mut arguments), step, cleans) in calls {
            let is_possible = match arguments.get_mut("changes").and_then(Value::as_array_mut) {
                Some(steps) => {
                    steps.retain(|step| !singly.call("batch", json!({"changes": [step]})).failed);
                    !steps.is_empty()
                }
                None => tool == "replace" && !singly.call(tool, arguments.clone()).failed,
            };
            let before = snapshot(&scratch.root);
            if is_possible && let Some(change) = make(&["call", tool, &arguments.to_string()], step, cleans) {
                earlier.push((change.to_string(), before, step));
            }
            prop_assert_eq!(snapshot(&scratch.root), snapshot(&twin.root), "{} at step {}", arguments, step);
        }
        for (change, tree, step) in earlier.into_iter().rev() {
            make(&["undo", &change], step, false);
            prop_assert_eq!(snapshot(&scratch.root), tree);
        }
    }
}
