//! The system calls behind `Folder` on Windows. Symbolic links and junctions alike are links, and are never followed.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle, RawHandle};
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
    ERROR_ACCESS_DENIED, ERROR_INVALID_PARAMETER, ERROR_LOCK_VIOLATION, ERROR_MORE_DATA, ERROR_SHARING_VIOLATION,
    RtlNtStatusToDosError, WAIT_ABANDONED, WAIT_OBJECT_0, WAIT_TIMEOUT,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetKernelObjectSecurity, OWNER_SECURITY_INFORMATION, SE_DACL_AUTO_INHERIT_REQ,
    SE_DACL_AUTO_INHERITED, SetKernelObjectSecurity,
};
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_ATTRIBUTE_COMPRESSED, FILE_ATTRIBUTE_ENCRYPTED, FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_NORMAL,
    FILE_ATTRIBUTE_NOT_CONTENT_INDEXED, FILE_ATTRIBUTE_READONLY, FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS,
    FILE_ATTRIBUTE_REPARSE_POINT, FILE_ATTRIBUTE_SYSTEM, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS,
    FILE_FLAG_OPEN_REPARSE_POINT, FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_READ_ATTRIBUTES, FILE_SHARE_DELETE,
    FILE_SHARE_READ, FILE_SHARE_WRITE, FILE_WRITE_ATTRIBUTES, FILE_WRITE_DATA, FileBasicInfo, FileStreamInfo,
    GetFileInformationByHandleEx, GetFinalPathNameByHandleW, READ_CONTROL, SetFileInformationByHandle, VOLUME_NAME_DOS,
    VOLUME_NAME_NT, WRITE_DAC, WRITE_OWNER,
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
fn retry_while_busy<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(
        &[ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION],
        &[1, 4, 15, 60, 200],
        "another program has it open",
        attempt,
    )
}

/// Tries again after each pause, in milliseconds, for as long as the error has one of the `codes`.
fn retry<T>(
    codes: &[u32],
    pauses: &[u64],
    likely: &'static str,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    let is_held = |cause: &io::Error| cause.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)));
    for pause in pauses {
        match attempt() {
            Err(cause) if is_held(&cause) => std::thread::sleep(Duration::from_millis(*pause)),
            outcome => return outcome,
        }
    }
    attempt().map_err(|cause| if is_held(&cause) { io::Error::new(ErrorKind::ResourceBusy, likely) } else { cause })
}

fn path_of(handle: BorrowedHandle, volume: u32) -> io::Result<PathBuf> {
    let mut buffer = vec![0; 32_768];
    // SAFETY: the handle is open, and the buffer is as long as is said.
    let length =
        unsafe { GetFinalPathNameByHandleW(handle.as_raw_handle(), buffer.as_mut_ptr(), buffer.len() as u32, volume) };
    match length as usize {
        length if (1..buffer.len()).contains(&length) => Ok(OsString::from_wide(&buffer[..length]).into()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// A drive that the mount manager does not know, as WinFsp, Dokan and ImDisk make, has only a device's name.
fn final_path(handle: BorrowedHandle) -> io::Result<PathBuf> {
    path_of(handle, VOLUME_NAME_DOS).or_else(|_| {
        let mut path = OsString::from(r"\\?\GLOBALROOT");
        path.push(path_of(handle, VOLUME_NAME_NT)?);
        Ok(path.into())
    })
}

/// Opens a real path, and fails if the handle turns out to be elsewhere, as after a link on the way.
pub(in crate::sandbox) fn open_root(path: &Path) -> io::Result<Dir> {
    let dir = Dir::open(path)?;
    let folded = |path: &Path| syntax::fold(&syntax::slashed(&path.components().collect::<PathBuf>())).into_owned();
    let is_there = match path_of(dir.as_handle(), VOLUME_NAME_DOS) {
        Ok(found) => folded(&plain_spelling(found)) == folded(path),
        // With no letter to compare, the handle must be at the same path below where its volume is mounted.
        Err(_) => {
            let above = path.ancestors().map_while(|level| Some((level, Dir::open(level).ok()?)));
            let (top, mount) =
                above.take_while(|(_, other)| share_mount(&dir, other)).last().ok_or(ErrorKind::NotFound)?;
            let expected = path_of(mount.as_handle(), VOLUME_NAME_NT)?.join(path.strip_prefix(top).unwrap_or(path));
            folded(&path_of(dir.as_handle(), VOLUME_NAME_NT)?) == folded(&expected)
        }
    };
    if is_there { Ok(dir) } else { Err(ErrorKind::NotADirectory.into()) }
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
        is_offline: found.file_attributes() & FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS != 0,
        allocated: found.file_size(),
        links: found.number_of_links().unwrap_or(1).into(),
    }
}

pub(in crate::sandbox) fn rights(dir: &Dir, name: &OsStr, meta: &Meta) -> [bool; 3] {
    let may = |access| !open_entry(dir, name, access).is_err_and(|cause| cause.kind() == ErrorKind::PermissionDenied);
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
    // `junction::exists` would miss one whose target is gone.
    let is_junction = |like: &Entry| {
        final_path(like.parent.dir().as_handle()).and_then(|dir| junction::get_target(dir.join(&like.name))).is_ok()
    };
    // Unlike a symbolic link, a junction needs no special right.
    if like.is_some_and(is_junction) {
        junction::create(target, path)
    } else if original.is_some_and(|original| original.file_type().is_symlink_dir()) {
        std::os::windows::fs::symlink_dir(target, path)
    } else {
        std::os::windows::fs::symlink_file(target, path)
    }
}

pub(in crate::sandbox) fn make_special(_: &Dir, _: &OsStr, _: &Meta) -> io::Result<()> {
    Err(io::Error::new(ErrorKind::Unsupported, "a socket or device cannot be copied"))
}

/// Opens an entry of any kind itself, with just these rights.
fn open_entry(dir: &Dir, name: &OsStr, access: u32) -> io::Result<File> {
    let flags = FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS;
    dir.open_file_with(checked_name(name)?, OpenOptions::new().access_mode(access).custom_flags(flags))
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
    // A link to a file that cannot be deleted could not be removed again either.
    let access = if class == FileLinkInformation { FILE_WRITE_ATTRIBUTES | DELETE } else { DELETE };
    let file = open_entry(dir, name, access)?;
    let relative: Vec<u16> = checked_name(new_name)?.encode_wide().collect();
    match set_name_of(&file, to.as_raw_handle(), &relative, class, flags) {
        // A network share takes no directory handle ([MS-FSCC] FileRenameInformation), so there it is a whole path.
        Err(cause) if cause.raw_os_error() == Some(ERROR_INVALID_PARAMETER as i32) => {
            let path = final_path(to.as_handle())?.join(new_name);
            let whole: Vec<u16> = r"\??\".encode_utf16().chain(path.as_os_str().encode_wide().skip(4)).collect();
            set_name_of(&file, ptr::null_mut(), &whole, class, flags)
        }
        outcome => outcome,
    }
}

fn set_name_of(
    file: &File,
    root: RawHandle,
    wide: &[u16],
    class: FILE_INFORMATION_CLASS,
    flags: u32,
) -> io::Result<()> {
    let length = size_of::<FILE_RENAME_INFORMATION>() + size_of_val(wide);
    let mut buffer = vec![0_u64; length.div_ceil(8)];
    let record = buffer.as_mut_ptr().cast::<FILE_RENAME_INFORMATION>();
    // SAFETY: the buffer is zeroed, aligned for the record and long enough for the name after it, and both handles
    // stay open for the call, which is synchronous.
    let status = unsafe {
        (*record).Anonymous.Flags = flags;
        (*record).RootDirectory = root;
        (*record).FileNameLength = size_of_val(wide) as u32;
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

/// False for a file that another program holds against deletion, or that has what a new file would lack: encryption,
/// compression or named streams.
pub(in crate::sandbox) fn is_replaceable(file: &Entry) -> bool {
    let is_plain = |file: File| {
        let attributes = metadata_of(&file).map_or(0, |found| found.file_attributes());
        attributes & (FILE_ATTRIBUTE_ENCRYPTED | FILE_ATTRIBUTE_COMPRESSED) == 0 && !has_named_streams(&file)
    };
    open_entry(file.parent.dir(), &file.name, DELETE | FILE_READ_ATTRIBUTES).is_ok_and(is_plain)
}

fn has_named_streams(file: &File) -> bool {
    let mut buffer = [0_u64; 128];
    // SAFETY: the handle is open, and the buffer is aligned for the records and as long as is said.
    let is_listed = unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileStreamInfo,
            buffer.as_mut_ptr().cast(),
            size_of_val(&buffer) as u32,
        )
    } != 0;
    // A record begins with the offset of the next, and the unnamed stream has one of its own.
    if is_listed {
        buffer[0] as u32 != 0
    } else {
        io::Error::last_os_error().raw_os_error() == Some(ERROR_MORE_DATA as i32)
    }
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
    let attempt = || {
        retry_while_busy(|| {
            set_name(dir, name, to, new_name, FileRenameInformationEx, flags | FILE_RENAME_POSIX_SEMANTICS)
                .or_else(|_| set_name(dir, name, to, new_name, FileRenameInformation, flags))
        })
    };
    if !meta_at(dir, name).is_ok_and(|meta| meta.kind == Kind::Directory) {
        return attempt();
    }
    // A directory cannot be renamed while a virus scanner is still reading a new file in it.
    let likely = "access is denied, most likely because another program has a file in it open";
    retry(&[ERROR_ACCESS_DENIED], &[5, 20, 75, 200, 400, 800, 1500], likely, attempt)
}

pub(in crate::sandbox) fn remove(dir: &Dir, name: &OsStr, kind: Kind) -> io::Result<()> {
    let is_directory = kind == Kind::Directory
        || kind == Kind::Link && dir.symlink_metadata(checked_name(name)?)?.file_type().is_symlink_dir();
    let attempt = || {
        retry_while_busy(|| {
            if is_directory { dir.remove_dir(checked_name(name)?) } else { dir.remove_file(checked_name(name)?) }
        })
    };
    attempt().or_else(|refusal| {
        // OneDrive gives its directories the read-only attribute, which forbids their removal.
        let attributes = dir.symlink_metadata(name)?.file_attributes();
        if refusal.kind() != ErrorKind::PermissionDenied || attributes & FILE_ATTRIBUTE_READONLY == 0 {
            return Err(refusal);
        }
        let cleared = FILE_BASIC_INFO { FileAttributes: FILE_ATTRIBUTE_NORMAL, ..FILE_BASIC_INFO::default() };
        set_basic_info(open_entry(dir, name, FILE_WRITE_ATTRIBUTES)?.as_handle(), &cleared)?;
        attempt()
    })
}

pub(in crate::sandbox) fn share_mount(left: &Dir, right: &Dir) -> bool {
    let volume = |dir: &Dir| dir.self_metadata().ok().and_then(|found| found.volume_serial_number());
    volume(left) == volume(right)
}

fn reopen(file: &File, access: u32) -> io::Result<OwnedHandle> {
    reopen_sharing(file, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
}

/// Opens the empty name relative to the handle, since `ReOpenFile` refuses directories.
fn reopen_sharing(file: &File, access: u32, sharing: u32) -> io::Result<OwnedHandle> {
    let mut options = OpenOptions::new();
    options.access_mode(access).share_mode(sharing);
    options.custom_flags(FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
    Dir::from(file.as_handle().try_clone_to_owned()?).open_file_with(ITSELF, &options).map(Into::into)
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
    // The control flags are the descriptor's second 16-bit word. Without the request, the list stops inheriting.
    if (wanted[0] >> 16) as u16 & SE_DACL_AUTO_INHERITED != 0 {
        wanted[0] |= u64::from(SE_DACL_AUTO_INHERIT_REQ) << 16;
    }
    let handle = reopen(to, access | READ_CONTROL)?;
    // SAFETY: the handle is open, and the descriptor is one that the system wrote.
    if unsafe { SetKernelObjectSecurity(handle.as_raw_handle(), part, wanted.as_mut_ptr().cast()) } != 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// Fields of zero are left as they are.
fn set_basic_info(handle: BorrowedHandle, basic: &FILE_BASIC_INFO) -> io::Result<()> {
    let size = mem::size_of_val(basic) as u32;
    // SAFETY: the handle is open, and the record is of the class and size that are said.
    let is_set =
        unsafe { SetFileInformationByHandle(handle.as_raw_handle(), FileBasicInfo, ptr::from_ref(basic).cast(), size) };
    if is_set != 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Gives `to` the attributes of `from`, and for a replacement its creation time, owner and access list. A copy inherits
/// those from its new directory, as in Explorer.
pub fn copy_attributes(from: &File, _: &Meta, to: &File, owner: Owner) -> io::Result<()> {
    const KEPT: u32 =
        FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED;
    let found = metadata_of(from)?;
    let created = if owner == Owner::Ours { 0 } else { found.creation_time() as i64 };
    let basic = FILE_BASIC_INFO {
        FileAttributes: found.file_attributes() & KEPT,
        CreationTime: created,
        ..FILE_BASIC_INFO::default()
    };
    if basic.FileAttributes != 0 || created != 0 {
        let set = reopen(to, FILE_WRITE_ATTRIBUTES).and_then(|handle| set_basic_info(handle.as_handle(), &basic));
        if owner == Owner::Required {
            set?;
        }
    }
    if owner == Owner::Ours {
        return Ok(());
    }
    let owned = copy_security(from, to, OWNER_SECURITY_INFORMATION, WRITE_OWNER);
    match owned.and(copy_security(from, to, DACL_SECURITY_INFORMATION, WRITE_DAC)) {
        // NTFS has an error of its own for another's owner. As a refusal, it leads to a write in place.
        Err(_) if owner == Owner::Required => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "its owner and access list could not be kept"))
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

pub fn release_freed_memory() {}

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
    let file = open_entry(entry.parent.dir(), &entry.name, FILE_READ_ATTRIBUTES).ok()?;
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
