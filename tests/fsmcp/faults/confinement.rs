//! Runs fsmcp with less memory, fewer descriptors or no privileges, as far as the system can see to that.

use std::process::Command;

#[derive(Clone, Copy)]
pub enum Cap {
    Descriptors,
    /// Bytes of writable memory, threads' whole stacks included.
    Memory,
    #[cfg(unix)]
    FileSize,
}

#[cfg(unix)]
pub fn capped(command: &mut Command, cap: Cap, most: u64) -> &mut Command {
    use rustix::process::{Resource, Rlimit, setrlimit};
    let resource = match cap {
        Cap::Descriptors => Resource::Nofile,
        Cap::Memory if cfg!(target_os = "linux") => Resource::Data,
        Cap::Memory => return command,
        Cap::FileSize => Resource::Fsize,
    };
    let set = move || Ok(setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?);

    // SAFETY: the closure makes one system call and allocates nothing.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, set) }
}

#[cfg(not(unix))]
pub fn capped(command: &mut Command, _: Cap, _: u64) -> &mut Command {
    command
}

/// Makes permissions bind the superuser too, who stays the owner of the test's files.
#[cfg(unix)]
pub fn unprivileged(command: &mut Command) -> &mut Command {
    #[cfg(target_os = "linux")]
    // SAFETY: the closure only makes system calls with integers. They fail for a user who has nothing to drop.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            (0..64).for_each(|capability: libc::c_ulong| _ = libc::prctl(libc::PR_CAPBSET_DROP, capability));
            Ok(())
        })
    };
    command
}
