//! The system calls behind `Folder` on Windows. Symbolic links and junctions alike are links, and are never followed.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{mem, ptr};

use walkdir::OpenOptions;
use walkdir::cursor::Dir;
use walkdir::os::windows::{FileTypeExt, MetadataExt, OpenOptionsExt};
use windows_sys::Wdk::Storage::FileSystem::{
    FILE_INFORMATION_CLASS, FILE_RENAME_INFORMATION, FILE_RENAME_POSIX_SEMANTICS, FILE_RENAME_REPLACE_IF_EXISTS,
    FileLinkInformation, FileRenameInformation, FileRenameInformationEx, NtSetInformationFile,
};
use windows_sys::Win32::Foundation::{
    ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION, INVALID_HANDLE_VALUE, RtlNtStatusToDosError, WAIT_ABANDONED,
    WAIT_OBJECT_0, WAIT_TIMEOUT,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetKernelObjectSecurity, OWNER_SECURITY_INFORMATION, SetKernelObjectSecurity,
};
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_NOT_CONTENT_INDEXED, FILE_ATTRIBUTE_READONLY,
    FILE_ATTRIBUTE_REPARSE_POINT, FILE_ATTRIBUTE_SYSTEM, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS,
    FILE_FLAG_OPEN_REPARSE_POINT, FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_READ_ATTRIBUTES, FILE_SHARE_DELETE,
    FILE_SHARE_READ, FILE_SHARE_WRITE, FILE_WRITE_ATTRIBUTES, FILE_WRITE_DATA, FileBasicInfo,
    GetFinalPathNameByHandleW, READ_CONTROL, ReOpenFile, SetFileInformationByHandle, WRITE_DAC, WRITE_OWNER,
};
use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::{
    CreateMutexW, GetCurrentThread, ReleaseMutex, SetThreadPriority, THREAD_PRIORITY_LOWEST, WaitForSingleObject,
};

use crate::sandbox::path::syntax;
use crate::sandbox::{Entry, Kind, LockMode, Meta, Open, Owner, Stamp};

/// The name of a directory relative to its own handle.
pub const ITSELF: &str = "";

pub(in crate::sandbox) const FLUSHES_WHOLE_DEVICES: bool = false;

/// 100 ns ticks from the Windows epoch (1601) to the Unix epoch.
const EPOCH_IN_TICKS: i128 = 116_444_736_000_000_000;

fn no_follow() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.custom_flags(FILE_FLAG_OPEN_REPARSE_POINT);
    options
}

/// A colon would open an alternate data stream, and so bypass a rule on the file's name.
fn checked_name(name: &OsStr) -> io::Result<&OsStr> {
    if name.as_encoded_bytes().iter().any(|byte| b":\\/".contains(byte)) {
        Err(ErrorKind::InvalidFilename.into())
    } else {
        Ok(name)
    }
}

/// Retries sharing violations with backoff, since virus scanners and indexers briefly open each written file.
fn retry_while_busy<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_held = |cause: &io::Error| {
        [ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION].map(|code| Some(code as i32)).contains(&cause.raw_os_error())
    };
    for pause in [1, 4, 15, 60, 200] {
        match attempt() {
            Err(cause) if is_held(&cause) => std::thread::sleep(Duration::from_millis(pause)),
            outcome => return outcome,
        }
    }
    attempt().map_err(|cause| {
        if is_held(&cause) { io::Error::new(ErrorKind::ResourceBusy, "another program has it open") } else { cause }
    })
}

fn final_path(handle: BorrowedHandle) -> io::Result<PathBuf> {
    let mut buffer = vec![0; 32_768];
    // SAFETY: the handle is open, and the buffer is as long as is said.
    match unsafe { GetFinalPathNameByHandleW(handle.as_raw_handle(), buffer.as_mut_ptr(), buffer.len() as u32, 0) }
        as usize
    {
        length if (1..buffer.len()).contains(&length) => Ok(OsString::from_wide(&buffer[..length]).into()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Opens a real path, and fails if the handle turns out to be elsewhere, as after a link on the way.
pub(in crate::sandbox) fn open_root(path: &Path) -> io::Result<Dir> {
    let dir = Dir::open(path)?;
    let folded = |path: &Path| syntax::fold(&syntax::slashed(&path.components().collect::<PathBuf>())).into_owned();
    if folded(&plain_spelling(final_path(dir.as_handle())?)) == folded(path) {
        Ok(dir)
    } else {
        Err(ErrorKind::NotADirectory.into())
    }
}

pub(in crate::sandbox) fn enter_dir(dir: &Dir, name: &OsStr) -> io::Result<Dir> {
    open_dir(dir, name)
}

pub(in crate::sandbox) fn open_dir(dir: &Dir, name: &OsStr) -> io::Result<Dir> {
    let child = dir.open_dir_with(checked_name(name)?, no_follow().read(true))?;
    if Kind::of(child.self_metadata()?.file_type()) == Kind::Directory {
        Ok(child)
    } else {
        Err(ErrorKind::NotADirectory.into())
    }
}

pub(in crate::sandbox) fn open_dir_file(dir: &Dir, name: &OsStr) -> io::Result<File> {
    Ok(OwnedHandle::from(open_dir(dir, name)?).into())
}

pub(in crate::sandbox) fn open_file(dir: &Dir, name: &OsStr, how: Open) -> io::Result<File> {
    let open = |mut options: OpenOptions| {
        match how {
            Open::Read => options.read(true),
            Open::Append => options.access_mode(FILE_GENERIC_WRITE & !FILE_WRITE_DATA | FILE_READ_ATTRIBUTES),
            Open::Write => options.access_mode(FILE_GENERIC_READ | FILE_GENERIC_WRITE),
            Open::Create | Open::CreatePrivate => options.read(true).write(true).create_new(true),
        };
        retry_while_busy(|| dir.open_file_with(checked_name(name)?, &options))
    };
    let file = open(no_follow())?;
    let found = metadata_of(&file)?;
    if found.file_attributes() & FILE_ATTRIBUTE_REPARSE_POINT == 0 || found.is_symlink() {
        return Ok(file);
    }
    // A OneDrive or deduplicated file is a reparse point, and must be opened through its filter driver.
    let filtered = open(OpenOptions::new())?;
    if meta_of(&filtered)?.stamp.identity == meta(&found).stamp.identity {
        Ok(filtered)
    } else {
        Err(ErrorKind::NotFound.into())
    }
}

pub(in crate::sandbox) fn meta_at(dir: &Dir, name: &OsStr) -> io::Result<Meta> {
    Ok(meta(&dir.symlink_metadata(checked_name(name)?)?))
}

fn metadata_of(file: &File) -> io::Result<walkdir::Metadata> {
    // The standard library does not give a file's index, and walkdir gives it for any handle.
    Dir::from(file.as_handle().try_clone_to_owned()?).self_metadata()
}

pub fn meta_of(file: &File) -> io::Result<Meta> {
    metadata_of(file).map(|found| meta(&found))
}

fn meta(found: &walkdir::Metadata) -> Meta {
    let (kind, nanoseconds) = (Kind::of(found.file_type()), |ticks: u64| (i128::from(ticks) - EPOCH_IN_TICKS) * 100);
    // On a directory the read-only attribute only marks a customised folder.
    let is_read_only = kind == Kind::File && found.file_attributes() & FILE_ATTRIBUTE_READONLY != 0;
    Meta {
        kind,
        stamp: Stamp {
            identity: (found.volume_serial_number().unwrap_or(0).into(), found.file_index().unwrap_or(0)),
            size: found.file_size(),
            modified: nanoseconds(found.last_write_time()),
            changed: nanoseconds(found.change_time().unwrap_or(found.last_write_time())),
        },
        mode: if is_read_only { 0o444 } else { 0o666 },
        owner: (0, 0),
        allocated: found.file_size(),
        links: found.number_of_links().unwrap_or(1).into(),
    }
}

pub(in crate::sandbox) fn rights(dir: &Dir, name: &OsStr, meta: &Meta) -> [bool; 3] {
    let may = |access| {
        let opened = dir.open_file_with(
            name,
            OpenOptions::new()
                .access_mode(access)
                .custom_flags(FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS),
        );
        !opened.is_err_and(|cause| cause.kind() == ErrorKind::PermissionDenied)
    };
    let is_program = Path::new(name)
        .extension()
        .is_some_and(|ending| ["exe", "com", "bat", "cmd"].iter().any(|known| ending.eq_ignore_ascii_case(known)));
    [may(FILE_GENERIC_READ), may(FILE_GENERIC_WRITE), is_program || meta.kind == Kind::Directory]
}

#[expect(clippy::disallowed_methods, reason = "the text is only resolved again, name by name")]
pub(in crate::sandbox) fn read_link(dir: &Dir, name: &OsStr) -> io::Result<PathBuf> {
    final_path(dir.as_handle())?.join(checked_name(name)?).read_link()
}

pub(in crate::sandbox) fn make_dir(dir: &Dir, name: &OsStr, _private: bool) -> io::Result<()> {
    dir.create_dir(checked_name(name)?)
}

/// Whether this process may change its mode, which here is only the read-only attribute.
pub fn is_ours(_: &Meta) -> bool {
    true
}

/// Windows makes links only by path, and needs to know whether one leads to a directory.
pub(in crate::sandbox) fn make_link(dir: &Dir, name: &OsStr, target: &Path, like: Option<&Entry>) -> io::Result<()> {
    let path = final_path(dir.as_handle())?.join(checked_name(name)?);
    let original = like.map(|like| like.parent.dir().symlink_metadata(&like.name)).transpose()?;
    if original.is_some_and(|original| original.file_type().is_symlink_dir()) {
        std::os::windows::fs::symlink_dir(target, path)
    } else {
        std::os::windows::fs::symlink_file(target, path)
    }
}

pub(in crate::sandbox) fn make_special(_: &Dir, _: &OsStr, _: &Meta) -> io::Result<()> {
    Err(io::Error::new(ErrorKind::Unsupported, "a socket or device cannot be copied"))
}

/// Renames or hard-links an entry into `to`. Both calls take a struct of the same layout.
fn set_name(
    dir: &Dir,
    name: &OsStr,
    to: &Dir,
    new_name: &OsStr,
    class: FILE_INFORMATION_CLASS,
    flags: u32,
) -> io::Result<()> {
    let access = if class == FileLinkInformation { FILE_WRITE_ATTRIBUTES } else { DELETE };
    let file = dir.open_file_with(
        checked_name(name)?,
        OpenOptions::new().access_mode(access).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS),
    )?;
    let wide: Vec<u16> = checked_name(new_name)?.encode_wide().collect();
    let length = size_of::<FILE_RENAME_INFORMATION>() + size_of_val(&wide[..]);
    let mut buffer = vec![0_u64; length.div_ceil(8)];
    let record = buffer.as_mut_ptr().cast::<FILE_RENAME_INFORMATION>();
    // SAFETY: the buffer is zeroed, aligned for the record and long enough for the name after it, and both handles
    // stay open for the call, which is synchronous.
    let status = unsafe {
        (*record).Anonymous.Flags = flags;
        (*record).RootDirectory = to.as_raw_handle();
        (*record).FileNameLength = size_of_val(&wide[..]) as u32;
        ptr::copy_nonoverlapping(wide.as_ptr(), (&raw mut (*record).FileName).cast(), wide.len());
        NtSetInformationFile(file.as_raw_handle(), &mut IO_STATUS_BLOCK::default(), record.cast(), length as u32, class)
    };
    // SAFETY: it only maps one number to another.
    if status >= 0 {
        Ok(())
    } else {
        Err(io::Error::from_raw_os_error(unsafe { RtlNtStatusToDosError(status) } as i32))
    }
}

pub(in crate::sandbox) fn hard_link(dir: &Dir, name: &OsStr, to: &Dir, new_name: &OsStr) -> io::Result<()> {
    set_name(dir, name, to, new_name, FileLinkInformation, 0)
}

pub const CAN_EXCHANGE: bool = false;

pub(in crate::sandbox) fn exchange(_: &Dir, _: &OsStr, _: &Dir, _: &OsStr) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// Only trying shows what an access list allows.
pub(in crate::sandbox) fn is_writable(_: &Dir) -> bool {
    true
}

pub(in crate::sandbox) fn is_mounted_file(_: &Dir, _: &OsStr) -> bool {
    false
}

pub fn allocated(meta: &std::fs::Metadata) -> u64 {
    meta.len()
}

/// NTFS files have holes only if a program asks for them, and a copy fills them, as Explorer's does.
pub fn is_sparse(_: &File) -> bool {
    false
}

pub fn next_data(_: &File, from: u64) -> io::Result<Option<std::ops::Range<u64>>> {
    Ok(Some(from..u64::MAX))
}

/// Tells which files other programs have open for writing.
#[derive(Default)]
pub struct Writers {}

impl Writers {
    /// An open that does not share writing fails while a writer has the file.
    pub fn has_open(&self, file: &Entry) -> bool {
        let sharing = FILE_SHARE_READ | FILE_SHARE_DELETE;
        let probe = file.open(Open::Read).and_then(|(file, _)| reopen_sharing(&file, FILE_GENERIC_READ, sharing));
        probe.is_err_and(|cause| cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32))
    }

    /// Windows does not tell where another process will write.
    pub fn offset_in(&self, _: &Entry) -> Option<u64> {
        None
    }
}

pub(in crate::sandbox) fn rename(dir: &Dir, name: &OsStr, to: &Dir, new_name: &OsStr, replace: bool) -> io::Result<()> {
    let flags = if replace { FILE_RENAME_REPLACE_IF_EXISTS } else { 0 };
    // POSIX semantics replace a file that others still have open. FAT and older systems lack them.
    retry_while_busy(|| {
        set_name(dir, name, to, new_name, FileRenameInformationEx, flags | FILE_RENAME_POSIX_SEMANTICS)
            .or_else(|_| set_name(dir, name, to, new_name, FileRenameInformation, flags))
    })
}

pub(in crate::sandbox) fn remove(dir: &Dir, name: &OsStr, kind: Kind) -> io::Result<()> {
    let is_directory = kind == Kind::Directory
        || kind == Kind::Link && dir.symlink_metadata(checked_name(name)?)?.file_type().is_symlink_dir();
    retry_while_busy(|| {
        if is_directory { dir.remove_dir(checked_name(name)?) } else { dir.remove_file(checked_name(name)?) }
    })
}

pub(in crate::sandbox) fn share_mount(left: &Dir, right: &Dir) -> bool {
    let volume = |dir: &Dir| dir.self_metadata().ok().and_then(|found| found.volume_serial_number());
    volume(left) == volume(right)
}

fn reopen(file: &File, access: u32) -> io::Result<OwnedHandle> {
    reopen_sharing(file, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
}

fn reopen_sharing(file: &File, access: u32, sharing: u32) -> io::Result<OwnedHandle> {
    let flags = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
    // SAFETY: the handle is open, and the one that comes back is ours alone.
    unsafe {
        match ReOpenFile(file.as_raw_handle(), access, sharing, flags) {
            INVALID_HANDLE_VALUE => Err(io::Error::last_os_error()),
            handle => Ok(OwnedHandle::from_raw_handle(handle)),
        }
    }
}

/// One part of a file's security descriptor. FAT has none.
fn security(file: &File, part: u32) -> Option<Vec<u64>> {
    let (mut descriptor, mut needed) = (vec![0_u64; 8192], 0);
    // SAFETY: the handle is open, and the buffer has the 64 KiB that are said, which no descriptor's part exceeds.
    let is_read = unsafe {
        GetKernelObjectSecurity(file.as_raw_handle(), part, descriptor.as_mut_ptr().cast(), 65_536, &mut needed)
    } != 0;
    is_read.then_some(descriptor)
}

fn copy_security(from: &File, to: &File, part: u32, access: u32) -> io::Result<()> {
    let Some(mut wanted) = security(from, part).filter(|wanted| Some(wanted) != security(to, part).as_ref()) else {
        return Ok(());
    };
    let handle = reopen(to, access | READ_CONTROL)?;
    // SAFETY: the handle is open, and the descriptor is one that the system wrote.
    if unsafe { SetKernelObjectSecurity(handle.as_raw_handle(), part, wanted.as_mut_ptr().cast()) } != 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// Gives `to` the attributes of `from`, and for a replacement its owner and access list. A copy inherits those from
/// its new directory, as in Explorer.
pub fn copy_attributes(from: &File, _: &Meta, to: &File, owner: Owner) -> io::Result<()> {
    const KEPT: u32 =
        FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED;
    let attributes = metadata_of(from)?.file_attributes() & KEPT;
    if attributes != 0 {
        // Times of zero are left as they are.
        let (basic, handle) = (
            FILE_BASIC_INFO { FileAttributes: attributes, ..FILE_BASIC_INFO::default() },
            reopen(to, FILE_WRITE_ATTRIBUTES)?,
        );
        // SAFETY: the handle is open, and the record is of the class and size that are said.
        if unsafe {
            SetFileInformationByHandle(
                handle.as_raw_handle(),
                FileBasicInfo,
                (&raw const basic).cast(),
                mem::size_of_val(&basic) as u32,
            )
        } == 0
        {
            return Err(io::Error::last_os_error());
        }
    }
    if owner == Owner::Ours {
        return Ok(());
    }
    let owned = copy_security(from, to, OWNER_SECURITY_INFORMATION, WRITE_OWNER);
    match owned.and(copy_security(from, to, DACL_SECURITY_INFORMATION, WRITE_DAC)) {
        Err(cause) if owner == Owner::Required => {
            Err(io::Error::new(cause.kind(), "its owner and access list could not be kept"))
        }
        _ => Ok(()),
    }
}

/// Only a file's write bits have a counterpart.
pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    let found = file.metadata()?;
    let mut permissions = found.permissions();
    permissions.set_readonly(mode & 0o222 == 0);
    if found.is_file() { file.set_permissions(permissions) } else { Ok(()) }
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}

pub(in crate::sandbox) fn flush_many(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Windows may not update the mtime until the writer closes the file, so no file is indexed.
pub fn stamp_is_reliable(_: &File) -> bool {
    false
}

pub fn lower_thread_priority() {
    // SAFETY: the pseudo-handle always means this thread.
    unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST) };
}

pub fn prepare_process() {}

/// One directory's part of a `TreeLock`. Windows cannot lock a directory, so an exclusive lock is one named mutex for
/// the whole login session, and a shared lock is a no-op.
#[derive(Debug)]
pub(in crate::sandbox) struct DirLock(Option<OwnedHandle>);

impl DirLock {
    pub(in crate::sandbox) fn open(_: &Path) -> io::Result<Option<Self>> {
        Ok(Some(Self(None)))
    }

    pub(in crate::sandbox) fn device(_: &Path) -> Option<u64> {
        None
    }

    /// Does not block. Returns false if a conflicting lock is held.
    pub(in crate::sandbox) fn try_take(&mut self, mode: LockMode) -> io::Result<bool> {
        if mode == LockMode::Shared {
            return Ok(true);
        }
        let name: Vec<u16> = "Local\\fsmcp-changes\0".encode_utf16().collect();
        // SAFETY: the name ends in NUL.
        let mutex = ptr::NonNull::new(unsafe { CreateMutexW(ptr::null(), 0, name.as_ptr()) });
        // SAFETY: the handle that came back is ours alone.
        let mutex = unsafe { OwnedHandle::from_raw_handle(mutex.ok_or_else(io::Error::last_os_error)?.as_ptr()) };
        // SAFETY: the handle is open.
        match unsafe { WaitForSingleObject(mutex.as_raw_handle(), 0) } {
            // A mutex whose holder died is taken like any other.
            WAIT_OBJECT_0 | WAIT_ABANDONED => self.0 = Some(mutex),
            WAIT_TIMEOUT => {}
            _ => return Err(io::Error::last_os_error()),
        }
        Ok(self.0.is_some())
    }
}

impl Drop for DirLock {
    fn drop(&mut self) {
        if let Some(mutex) = &self.0 {
            // SAFETY: the handle is open. On any thread but the owner's this fails, and the mutex is freed when the
            // owner ends.
            unsafe { ReleaseMutex(mutex.as_raw_handle()) };
        }
    }
}

/// A path without the `\\?\` that the system puts before it.
pub(in crate::sandbox) fn plain_spelling(path: PathBuf) -> PathBuf {
    path.to_str().and_then(|text| syntax::plain_windows_path(text).ok()).map_or(path, PathBuf::from)
}

/// The long form of an 8.3 short name such as `ENV~1`, which rules would not match.
pub(in crate::sandbox) fn long_name(entry: &Entry) -> Option<OsString> {
    if !entry.name.as_encoded_bytes().contains(&b'~') {
        return None;
    }
    let mut options = OpenOptions::new();
    options.access_mode(FILE_READ_ATTRIBUTES).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS);
    let file = entry.parent.dir().open_file_with(&entry.name, &options).ok()?;
    final_path(file.as_handle()).ok()?.file_name().map(OsStr::to_owned)
}

/// Whether standard input holds data or has ended without any. None while it is open and empty.
pub fn peek_input() -> Option<bool> {
    let (input, mut waiting) = (io::stdin(), 0);
    // SAFETY: the handle is borrowed for the call, and the one pointer that is not null is to a live u32.
    let is_open_pipe = unsafe {
        PeekNamedPipe(input.as_raw_handle(), ptr::null_mut(), 0, ptr::null_mut(), &raw mut waiting, ptr::null_mut())
    } != 0;
    if is_open_pipe {
        return (waiting > 0).then_some(true);
    }
    let redirected = input.as_handle().try_clone_to_owned().and_then(|handle| File::from(handle).metadata());
    Some(redirected.is_ok_and(|meta| meta.len() > 0))
}
