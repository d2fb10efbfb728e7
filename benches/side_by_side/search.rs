//! Content search beside ripgrep: the first in a server, from the terminal, and later ones.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::fff::Fff;
use crate::race::{Contender, print_heading, race, run_command, shown};
use crate::server::Server;
use crate::setup::Setup;

const LITERALS: [&str; 11] = [
    "pm_resume_early",
    "tcp_v4_connect",
    "ext4_journal_start",
    "watchdog timeout",
    "kvm_arch_vcpu_load",
    "inode_lock_shared",
    "out of sync",
    "drm_gem_object_lookup",
    "sock_alloc_send",
    "rcu_barrier_tasks",
    "nothing_is_called_this",
];
const REGEXES: [&str; 11] = [
    r"xfs_\w+_verify_read",
    r"usb_(get|put)_intf",
    r"spin_lock_\w+\(&rq->",
    r"^static int bpf_\w+_init",
    r"hrtimer_(start|cancel)_range",
    r"nvme_\w+_timeout",
    r"EXPORT_SYMBOL\(kmem\w+\)",
    r"btrfs_.*_qgroup_limit",
    r"i2c_smbus_(read|write)_block",
    r"vmalloc_(user|node)\(",
    r"sched_set\w+_nocheck",
];

const GLOBS: [&str; 11] = [
    "*usb*.h",
    "*sched*.c",
    "*.rs",
    "Kconfig.debug",
    "*i2c*.yaml",
    "*.lds.S",
    "*netfilter*",
    "bpf*.h",
    "*xfs*",
    "*.awk",
    "*timer*.c",
];

#[derive(Clone, Copy)]
struct Query<'a> {
    path: &'a Path,
    pattern: &'a str,
    is_regex: bool,
}

/// Holds all contenders to the same number of matching lines for each pattern.
#[derive(Default)]
struct Referee<'p> {
    lines: RefCell<HashMap<String, usize>>,
    /// A copy of the tree for ripgrep, which the events of a watched one would slow.
    unwatched: Option<&'p Path>,
}

impl Referee<'_> {
    fn judge(&self, query: Query, time: Duration, lines: usize) -> Duration {
        assert_eq!(
            *self.lines.borrow_mut().entry(query.pattern.to_owned()).or_insert(lines),
            lines,
            "for {}",
            query.pattern
        );
        time
    }

    fn tool(&self, server: &mut Server, query: Query) -> Duration {
        let lifted = 1 << 30;
        let (time, reply) = server.call("search", json!({"root_path": query.path, "pattern": query.pattern, "regex": query.is_regex, "max_results": lifted, "max_file_size": lifted}));
        self.judge(
            query,
            time,
            reply.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit())).count(),
        )
    }

    fn command(&self, mut command: Command, query: Query) -> Duration {
        let (time, printed) = run_command(command.args(["--", query.pattern]).current_dir(query.path));
        self.judge(query, time, printed.lines().count())
    }

    fn terminal(&self, setup: &Setup, query: Query) -> Duration {
        self.command(setup.fsmcp(["search"].into_iter().chain(query.is_regex.then_some("--regex"))), query)
    }

    /// Races `ours` with ripgrep, set to fsmcp's defaults: in any case, with hidden files and without `.git`.
    fn race<'a>(
        &self,
        setup: &Setup,
        work: &str,
        target: Option<f64>,
        query: impl Fn(usize) -> Query<'a>,
        mut ours: impl FnMut(Query) -> Duration,
    ) {
        let ours: Contender = ("fsmcp", Box::new(|round| ours(query(round))));
        let ripgrep = setup.ripgrep.iter().map(|ripgrep| -> Contender {
            let run = |round| {
                let mut command = Command::new(ripgrep.clone());
                command.args(["--no-config", "--ignore-case", "--line-number", "--hidden", "--glob", "!.git"]);
                command.args((!query(round).is_regex).then_some("--fixed-strings"));
                self.command(command, Query { path: self.unwatched.unwrap_or(query(round).path), ..query(round) })
            };
            ("ripgrep", Box::new(run))
        });
        race(work, target, 10, [ours].into_iter().chain(ripgrep).collect());
    }
}

pub fn run(setup: &Setup) {
    print_heading();
    let small = [
        ("node_modules", setup.node_modules.as_ref(), "setTimeout"),
        ("a small repository", Some(&setup.repository), "Sandbox"),
    ];
    for (name, path, pattern) in small {
        let Some(path) = path else { continue };
        let (referee, query) = (Referee::default(), |_| Query { path, pattern, is_regex: false });
        referee.race(setup, &format!("First search of {name}, tool"), None, query, |query| {
            referee.tool(&mut setup.ours(&[]), query)
        });
        referee
            .race(setup, &format!("Search of {name}, terminal"), None, query, |query| referee.terminal(setup, query));
    }
    let (Some(path), referee) = (&setup.linux, Referee::default()) else { return };
    let literal = |round: usize| Query { path, pattern: LITERALS[round], is_regex: false };
    let regex = |round: usize| Query { path, pattern: REGEXES[round], is_regex: true };
    referee.race(setup, "First search of Linux, tool", Some(1.0), literal, |query| {
        referee.tool(&mut setup.ours(&[]), query)
    });
    referee.race(setup, "Search of Linux, terminal", Some(1.0), literal, |query| referee.terminal(setup, query));
    referee
        .race(setup, "Search of Linux for a regex, terminal", Some(1.0), regex, |query| referee.terminal(setup, query));
}

/// A server that has its index, beside ripgrep, fd and fff.
pub fn warm(setup: &Setup) {
    let Some(linux) = &setup.linux else { return };
    // Each gets a copy that can be written to, and without the `/*` in Debian's `.gitignore`, which fff obeys.
    let [path, for_fff] = &["linux", "linux-for-fff"].map(|name| {
        run_command(Command::new("cp").arg("-a").arg(linux).arg(setup.scratch.join(name)));
        setup.put(format!("{name}/.gitignore"), "");
        setup.scratch.join(name)
    });
    run_command(&mut Command::new("sync"));
    print_heading();
    let referee = Referee { unwatched: Some(for_fff), ..Referee::default() };
    let built_in = indexing_time(setup, path);
    // The log that tells when the index is ready would slow each call.
    let warmed = |options: &[&str]| {
        let mut server = setup.ours(options);
        server.call("search", json!({"root_path": path, "pattern": "a first search"}));
        std::thread::sleep(2 * built_in);
        server
    };
    let mut server = warmed(&[]);
    let literal = |round: usize| Query { path, pattern: LITERALS[round], is_regex: false };
    let regex = |round: usize| Query { path, pattern: REGEXES[round], is_regex: true };
    referee.race(setup, "A new literal", Some(50.0), literal, |query| referee.tool(&mut server, query));
    referee.race(setup, "A new regex", Some(25.0), regex, |query| referee.tool(&mut server, query));
    let find = |server: &mut Server, round: usize| {
        server.time("search_files", json!({"path": path, "pattern": GLOBS[round]}), |reply| reply.contains("linux"))
    };
    let fd = setup.fd.iter().map(|fd| -> Contender {
        (
            "fd",
            Box::new(move |round| {
                run_command(Command::new(fd).args(["--hidden", "--glob", GLOBS[round]]).current_dir(path)).0
            }),
        )
    });
    let ours: Contender = ("fsmcp", Box::new(|round| find(&mut server, round)));
    race("Find by name", Some(16.0), 10, [ours].into_iter().chain(fd).collect());
    paging(&mut server, path);
    let memory = server.memory();
    if let Some(mut fff) = Fff::start(setup, for_fff) {
        let ours: Contender = ("fsmcp", Box::new(|round| referee.tool(&mut server, literal(round))));
        race(
            "A new literal",
            Some(2.0),
            10,
            vec![ours, ("fff", Box::new(|round| fff.ask("plain", LITERALS[round]).0))],
        );
        let ours: Contender = ("fsmcp", Box::new(|round| find(&mut server, round)));
        race(
            "Find by name",
            Some(2.0),
            10,
            vec![ours, ("fff", Box::new(|round| fff.ask("glob", &format!("**/{}", GLOBS[round])).0))],
        );
        freshness((&mut server, path), (&mut fff, for_fff));
    }
    drop(server);
    let rules = ["--deny", "*.pem", "--deny", "secrets/**", "--protect", "*.lock", "--writable", "drivers/**"];
    let mut server = warmed(&rules);
    referee.race(setup, "A new literal under four rules", None, literal, |query| referee.tool(&mut server, query));
    println!("\nLinux was indexed in {}, and fsmcp's memory was then {memory}.", shown(built_in));
}

fn paging(server: &mut Server, path: &Path) {
    let server = RefCell::new(server);
    let page = |offset: usize, most: usize| {
        server.borrow_mut().call(
            "search",
            json!({"root_path": path, "pattern": "spin_lock_bh", "offset": offset, "max_results": most}),
        )
    };
    let lines =
        page(0, 1 << 30).1.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit())).count();
    let pages: Contender = ("fsmcp", Box::new(|_| (0..lines).step_by(100).map(|offset| page(offset, 100).0).sum()));
    race(
        &format!("{lines} lines in pages of 100"),
        Some(0.5),
        10,
        vec![pages, ("one pass", Box::new(|_| page(0, 1 << 30).0))],
    );
}

/// How often the very next search sees what another process has appended.
fn freshness((server, path): (&mut Server, &Path), (fff, for_fff): (&mut Fff, &Path)) {
    let append = |path: &Path, word: String| {
        let mut file = std::fs::File::options().append(true).open(path.join("kernel/fork.c")).unwrap();
        std::io::Write::write_all(&mut file, format!("// {word}\n").as_bytes()).map(|()| word).unwrap()
    };
    let is_found = |round| {
        server
            .call("search", json!({"root_path": path, "pattern": append(path, format!("quokka{round}"))}))
            .1
            .contains("fork.c")
    };
    let ours = (0..10).map(is_found).filter(|is| *is).count();
    let theirs = (0..10).filter(|round| fff.ask("plain", &append(for_fff, format!("wombat{round}"))).1 > 0).count();
    println!("| The next search sees an append | {ours} of 10 | fff, {theirs} of 10 |  |  |  |");
}

/// How long a server takes to index a tree after its first search.
fn indexing_time(setup: &Setup, path: &Path) -> Duration {
    let log = setup.put("index.log", "");
    let mut server = setup.ours(&["--log-level", "debug", "--log-file", log.to_str().unwrap()]);
    server.call("search", json!({"root_path": path, "pattern": "a first search"}));
    let started = Instant::now();
    while !std::fs::read_to_string(&log).unwrap().contains("indexed") {
        assert!(started.elapsed() < Duration::from_secs(300), "the index was never built");
        std::thread::sleep(Duration::from_millis(20));
    }
    started.elapsed()
}
