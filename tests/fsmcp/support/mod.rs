//! Scratch directories for one test, and the ways to run fsmcp in them.

pub mod client;
pub mod generated;
#[cfg(target_os = "linux")]
pub mod mount;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use client::{Client, Reply};
pub use serde_json::{Value, json};

/// Stands in `outside/secret.txt`, and must never appear in a reply.
pub const SECRET: &str = "classified-91c2";

/// `root` is allowed. `outside` is not, and its name begins with root's.
pub struct Scratch {
    pub top: PathBuf,
    pub root: PathBuf,
    pub outside: PathBuf,
    pub home: PathBuf,
    pub state: PathBuf,
    _directory: tempfile::TempDir,
}

pub struct Ran {
    pub status: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self::inside(&std::env::temp_dir())
    }

    pub fn inside(parent: &Path) -> Self {
        let directory = tempfile::Builder::new().prefix("fsmcp").tempdir_in(parent).unwrap();
        let top = fsmcp::sandbox::real_path(directory.path());
        let [root, outside, home, state] = ["project", "project-not", "home", "state"].map(|name| top.join(name));
        [&root, &outside, &home].into_iter().for_each(|path| fs::create_dir(path).unwrap());
        fs::write(outside.join("secret.txt"), SECRET).unwrap();
        Self { top, root, outside, home, state, _directory: directory }
    }

    /// A path below `root`, in this system's own spelling.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name).components().collect()
    }

    pub fn put(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn put_each(&self, names: &[&str], content: &str) {
        names.iter().for_each(|name| _ = self.put(name, content));
    }

    pub fn bytes(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: impl AsRef<Path>) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The binary, run in `root` with a home and a state directory of its own.
    pub fn command(&self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsmcp"));
        let needed = ["PATH", "SystemRoot"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.args(words).current_dir(&self.root).env_clear().envs(needed).env("FS_STATE_DIR", &self.state);
        command.env("HOME", &self.home).env("USERPROFILE", &self.home).env("APPDATA", self.home.join("AppData"));
        command
    }

    /// Runs a command that must succeed.
    pub fn cli(&self, words: &[&str]) -> Ran {
        run(&mut self.command(words), "").expect(0)
    }

    /// Runs git, which must succeed, in a directory below `root` and with none of this machine's settings.
    #[track_caller]
    pub fn git(&self, directory: &str, words: &[&str], input: &[u8]) {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.home.join("none"));
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").current_dir(self.path(directory));
        run(git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"]).args(words), input).expect(0);
    }

    /// `fsmcp serve` with these options and no directory, run away from `root`.
    pub fn server(&self, options: &[&str]) -> Command {
        let mut command = self.command(["serve"].iter().chain(options));
        command.current_dir(&self.home);
        command
    }

    /// A client that has shaken hands with a server for `root`.
    pub fn serve(&self, options: &[&str]) -> Client {
        Client::spawn(self.server(options).arg(&self.root)).started()
    }
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    // Under Wine, the overlapped reads of `wait_with_output` can report more bytes than they read.
    let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
    let complaints = std::thread::spawn(|| all_of(stderr));
    let bytes = all_of(stdout);
    let [stdout, stderr] =
        [&bytes, &complaints.join().unwrap()].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    Ran { status: child.wait().unwrap().code().unwrap_or(-1), bytes, stdout, stderr }
}

fn all_of(mut stream: impl std::io::Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).unwrap();
    bytes
}

impl Ran {
    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Every name below a directory, with its type and mode, and its bytes or its link's target.
pub fn snapshot(top: &Path) -> BTreeMap<PathBuf, (String, bstr::BString)> {
    let describe = |entry: walkdir::DirEntry| {
        let (path, meta) = (entry.path(), fs::symlink_metadata(entry.path()).unwrap());
        let content = match fs::read_link(path) {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) if meta.is_file() => fs::read(path).unwrap(),
            Err(_) => Vec::new(),
        };
        (
            path.strip_prefix(top).unwrap().to_owned(),
            (format!("{} {:?}", meta.is_dir(), meta.permissions()), content.into()),
        )
    };
    walkdir::WalkDir::new(top).into_iter().skip(1).map(Result::unwrap).map(describe).collect()
}

/// Waits for something that another process does.
#[track_caller]
pub fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = std::time::Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < client::PATIENCE, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// Settings for a property test that runs the same cases each time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2027);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}
