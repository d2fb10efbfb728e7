//! Tools that no other server has, through both doors and beside a Unix command, on a small and a large part of Linux.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::race::{median, run_command, shown};
use crate::setup::Setup;

const ROUNDS: usize = 3;

struct Work {
    name: &'static str,
    tool: &'static str,
    /// An `@` stands for the directory that holds the inputs.
    arguments: Value,
    command: &'static str,
    /// What the reply and the command's output must hold.
    expected: &'static str,
    /// A line for the shell. One that changes files flushes them, as fsmcp does.
    peer: Option<&'static str>,
}

#[rustfmt::skip]
fn works() -> Vec<Work> {
    let work = |name, tool, arguments, command, expected, peer| Work { name, tool, arguments, command, expected, peer };
    vec![
        work("Outline a C file", "outline", json!({"path": "@/one.c"}), "outline one.c", "static", Some("ctags -x one.c")),
        work("Outline a tree", "outline", json!({"path": "@/tree"}), "outline tree", "Kconfig", Some("find tree")),
        work("Find a definition", "search", json!({"path": "@/tree", "pattern": "ext4_iget", "output": "definitions"}), "search --definitions ext4_iget tree", "ext4.h", Some("ctags -R -x tree | grep ext4_iget")),
        work("Search, naming functions", "search", json!({"path": "@/tree", "pattern": "kmem_cache_create", "output": "symbols"}), "search --symbols kmem_cache_create tree", "ext4_init_es", Some("git grep --no-index -p kmem_cache_create tree")),
        work("Rename a constant", "replace", json!({"path": "@/work", "pattern": "EINVAL", "replacement": "EBUSY"}), "replace EINVAL EBUSY work", "acl.c", Some("grep -rl EINVAL work | xargs sed -i s/EINVAL/EBUSY/g && sync")),
        work("Apply a patch", "apply_patch", json!({"path": "@/tree.patch", "directory": "@/work"}), "apply tree.patch --directory work", "acl.c", Some("patch -d work -p1 -i ../tree.patch && sync")),
        work("Compare two trees", "diff", json!({"left": "@/tree", "right": "@/patched"}), "diff tree patched", "fail(1)", Some("diff -ru tree patched")),
        work("Copy a tree", "copy", json!({"source": "@/tree", "destination": "@/work/copy"}), "copy tree work/copy", "copy", Some("cp -a tree work/copy && sync")),
        work("Delete a tree", "delete", json!({"path": "@/work", "recursive": true}), "delete -r work", "work", Some("rm -r work && sync")),
        work("Pack a tar.gz", "archive", json!({"action": "pack", "path": "@/tree", "destination": "@/work/new.tar.gz"}), "archive pack tree work/new.tar.gz", "new.tar.gz", Some("tar czf work/new.tar.gz tree && sync")),
        work("Unpack it", "archive", json!({"action": "unpack", "path": "@/tree.tar.gz", "destination": "@/work"}), "archive unpack tree.tar.gz work", "tree", Some("tar xf tree.tar.gz -C work && sync")),
        work("Read a DOCX", "read_text_file", json!({"path": "@/work/text.docx"}), "read work/text.docx", "Paragraph 7 of", None),
        work("Edit it", "edit_file", json!({"path": "@/work/text.docx", "oldText": "Paragraph 7 of", "newText": "Part of"}), "edit work/text.docx --old 'Paragraph 7 of' --new 'Part of'", "Part of", None),
        work("Read an XLSX", "read_text_file", json!({"path": "@/work/table.xlsx"}), "read work/table.xlsx", "row 7", None),
        work("Set a cell in it", "edit_file", json!({"path": "@/work/table.xlsx", "cell": "B7", "newText": "changed"}), "edit work/table.xlsx --cell B7 --new changed", "changed", None),
    ]
}

pub fn run(setup: &Setup) {
    let Some(linux) = &setup.linux else { return };
    for (tree, file, rows) in
        [("fs/ext4", "kernel/kthread.c", 500), ("fs", "drivers/net/ethernet/broadcom/tg3.c", 50_000)]
    {
        let inputs = Inputs { setup, directory: &setup.scratch.join(format!("unix-{rows}")) };
        inputs.make(&linux.join(tree), &linux.join(file), rows);
        println!("{tree}, {file}, {} paragraphs and {rows} rows:\n", rows / 10);
        println!("| Work | A new server | Terminal | Unix command |\n|---|--:|--:|---|");
        for work in works() {
            inputs.time(&work);
        }
        println!();
    }
}

struct Inputs<'a> {
    setup: &'a Setup,
    directory: &'a Path,
}

impl Inputs<'_> {
    /// Runs a line in the shell, in which `$FSMCP` is the program.
    fn shell(&self, line: &str) -> (Duration, String) {
        let fsmcp = self.setup.fsmcp([""; 0]);
        let settings = fsmcp.get_envs().filter_map(|(name, value)| Some((name, value?)));
        let mut shell = Command::new("sh");
        run_command(
            shell.args(["-c", line]).envs(settings).env("FSMCP", fsmcp.get_program()).current_dir(self.directory),
        )
    }

    fn make(&self, tree: &Path, file: &Path, rows: usize) {
        let paragraph =
            |n| format!("Paragraph {n} of a report, with **bold** words and enough others to fill a line.\n\n");
        self.setup.put(self.directory.join("text.md"), (0..rows / 10).map(paragraph).collect::<String>());
        let row = |n| format!("{n},row {n},{}.25,2027-01-01\n", n * 7);
        self.setup.put(self.directory.join("table.csv"), (0..rows).map(row).collect::<String>());
        self.shell(&format!(
            "cp -a {tree:?} tree && cp {file:?} one.c && cp -a tree patched && tar czf tree.tar.gz tree"
        ));
        self.shell("grep -rl EINVAL patched | xargs sed -i 's/-EINVAL;/fail(1);/'");
        self.shell(
            "diff -ru tree patched | sed 's,^--- tree/,--- a/,; s,^+++ patched/,+++ b/,; /^diff /d' > tree.patch",
        );
        self.shell("$FSMCP write text.docx < text.md && $FSMCP write table.xlsx < table.csv");
    }

    fn time(&self, work: &Work) {
        let measure = |run: &dyn Fn() -> Duration| {
            let afresh = |_| {
                self.shell("rm -rf work && cp -a tree work && cp text.docx table.xlsx work && sync");
                run()
            };
            shown(median((0..ROUNDS).map(afresh).collect()))
        };
        let arguments = work.arguments.to_string().replace('@', self.directory.to_str().unwrap());
        let by_server = measure(&|| {
            let mut server = self.setup.ours(&["--tools", "all"]);
            server.time(work.tool, serde_json::from_str(&arguments).unwrap(), |reply| reply.contains(work.expected))
        });
        let by_terminal = measure(&|| {
            let (time, printed) = self.shell(&format!("exec $FSMCP {}", work.command));
            assert!(printed.contains(work.expected), "{}", work.name);
            time
        });
        let peer = work.peer.and_then(|line| {
            let program = line.split(' ').next()?;
            let is_installed = !self.shell(&format!("command -v {program} || true")).1.is_empty();
            is_installed.then(|| format!("`{}`, {}", line.replace('|', "\\|"), measure(&|| self.shell(line).0)))
        });
        println!("| {} | {by_server} | {by_terminal} | {} |", work.name, peer.unwrap_or_default());
    }
}
