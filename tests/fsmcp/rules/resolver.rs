//! The resolver against the operating system, on generated trees of links.

use std::path::Path;

use fsmcp::error::Code;
use fsmcp::sandbox::{Policy, Resolver, Root, RootSource, Sandbox};
use proptest::prelude::*;

use crate::support::{Scratch, seeded};

/// `TOP` stands for the directory that holds the two allowed ones and one that is not.
fn path() -> impl Strategy<Value = String> {
    let start = prop::sample::select(&["", "", "", "TOP/project/", "TOP/home/", "TOP/project-not/", "../home/"][..]);
    let name = prop::sample::select(&["d", "d", "f", "l", "m", "l", "m", "..", "project"][..]);
    (start, prop::collection::vec(name, 1..4)).prop_map(|(start, names)| format!("{start}{}", names.join("/")))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_path_ends_where_the_system_says_or_is_refused(
        targets in prop::collection::vec(path(), 12),
        asked in prop::collection::vec(path(), 100),
    ) {
        let scratch = Scratch::new();
        let spell = |path: &str| path.replace("TOP", scratch.top.to_str().unwrap());
        let mut targets = targets.iter();
        for directory in [&scratch.root, &scratch.home, &scratch.outside].into_iter().flat_map(|top| [top.clone(), top.join("d")]) {
            std::fs::create_dir_all(&directory).unwrap();
            std::fs::write(directory.join("f"), "").unwrap();
            for (link, target) in ["l", "m"].into_iter().zip(&mut targets) {
                std::os::unix::fs::symlink(spell(target), directory.join(link)).unwrap();
            }
        }
        let job = fsmcp::job::Job::default();
        let sandbox = |tops: &[&Path]| {
            let roots: Vec<Root> = tops.iter().map(|top| Root::new(top, RootSource::CommandLine)).collect();
            Sandbox::new(&roots, &Policy::default()).unwrap()
        };
        let (narrow, whole) = (sandbox(&[&scratch.root, &scratch.home]), sandbox(&["/".as_ref()]));
        for path in asked.iter().map(|path| scratch.root.join(spell(path))) {
            let ends = |sandbox| Resolver::new(sandbox, &job, None).readable(&path).map(|place| place.path);
            let real = path.canonicalize().ok();
            // macOS's `realpath` takes `file/..`, which its `stat` does not.
            let real = real.filter(|_| path.exists());
            prop_assert_eq!(&ends(&whole).ok(), &real, "{:?}", path);
            match ends(&narrow) {
                Ok(end) => {
                    prop_assert!(end.starts_with(&scratch.root) || end.starts_with(&scratch.home));
                    prop_assert_eq!(Some(end), real, "{:?}", path);
                }
                Err(error) => prop_assert!(real.is_none() || error.code == Code::AccessDenied, "{path:?}: {error}"),
            }
        }
    }
}
