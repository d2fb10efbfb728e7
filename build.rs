//! Links the Linux binary so that it starts sooner.

use std::env;
use std::io::Write;
use std::process::{Command, Stdio};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=packaging/startup.ld");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    if variable("CARGO_CFG_TARGET_OS") != "linux" || variable("CARGO_CFG_TARGET_ENV") != "gnu" {
        return;
    }
    if !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        // Without a fixed address, the loader patches some 60,000 pointers, most in the tables of a worker's parsers.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, libgcc_s need not be loaded.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    // The script gathers the functions that a start runs, which halves the pages that it touches.
    let script = format!("-T{}/packaging/startup.ld", variable("CARGO_MANIFEST_DIR"));
    if variable("PROFILE") == "release" && lld_takes(&script) == Some(true) {
        println!("cargo::rustc-link-arg-bins={script}");
    }
}

/// Links an empty program with the script and a flag of lld's. GNU ld takes many minutes over the script, and mold
/// refuses it.
fn lld_takes(script: &str) -> Option<bool> {
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.args(["-", "--target", &env::var("TARGET").ok()?, "--out-dir"]).arg(env::var_os("OUT_DIR")?);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split_terminator('\x1f'));
    rustc.args([&format!("-Clink-arg={script}"), "-Clink-arg=-Wl,--no-warn-symbol-ordering"]);
    let mut child = rustc.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    child.stdin.take()?.write_all(b"fn main() {}").ok()?;
    Some(child.wait().ok()?.success())
}
