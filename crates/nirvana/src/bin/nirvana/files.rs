//! Reading inputs and writing outputs, where `-` is the standard stream.

use anyhow::{Context, Result};
use std::borrow::Cow;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

pub fn is_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn name(path: &Path) -> Cow<'_, str> {
    if is_stream(path) { "standard input".into() } else { path.to_string_lossy() }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read_stream = || {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = if is_stream(path) { read_stream() } else { fs::read(path) };
    bytes.with_context(|| format!("cannot read {}", name(path)))
}

/// The verified module in a file of SPIR-V or IR text.
pub fn load(path: &Path) -> Result<nirvana::ir::Module> {
    nirvana::load(&read(path)?).with_context(|| name(path).into_owned())
}

/// Replaces the file in one step, so that a failure leaves the old one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_stream(path) {
        let mut out = io::stdout().lock();
        let written = out.write_all(bytes).and_then(|()| out.flush());
        return written.context("cannot write standard output");
    }
    write_file(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return replace(path, bytes, None),
        old => old?,
    };
    if old.is_file() {
        if old.permissions().readonly() {
            // Renaming would get round the file's permissions.
            File::options().write(true).open(path)?;
        }
        return match replace(path, bytes, Some(old.permissions())) {
            // The file may be writable though its folder is not.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => fs::write(path, bytes),
            outcome => outcome,
        };
    }
    // Links such as /dev/stdout stand for an open file, which must stay the same file.
    let is_descriptor = path.starts_with("/dev") || path.starts_with("/proc");
    match path.canonicalize() {
        Ok(target) if old.is_symlink() && !is_descriptor => write_file(&target, bytes),
        _ => fs::write(path, bytes),
    }
}

fn replace(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    static PROCESS: OnceLock<u32> = OnceLock::new();
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    let process = PROCESS.get_or_init(std::process::id);
    let (draft, mut file) = loop {
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let draft = path.with_file_name(format!(".nirvana-{process}-{serial}.tmp"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => break (draft, file?),
        }
    };
    if let Some(permissions) = permissions {
        // Some file systems have no permissions to set.
        let _ = file.set_permissions(permissions);
    }
    let written = file.write_all(bytes);
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}
