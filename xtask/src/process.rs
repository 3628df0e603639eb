//! Finding files, and running and timing other programs.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub fn project_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A file among the shared test inputs and measuring tools.
pub fn shared(path: &str) -> PathBuf {
    project_root().join("../shared").join(path)
}

/// Where `install-peers` puts SPIRV-Tools, glslang and lavapipe.
pub fn peers() -> PathBuf {
    std::env::var_os("PEERS").map_or_else(|| cache().join("nirvana-peers"), PathBuf::from)
}

pub fn cache() -> PathBuf {
    let home = || std::env::home_dir().unwrap_or_default().join(".cache");
    std::env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from)
}

/// The command under test: `$NIRVANA`, or else a fresh release build.
pub fn nirvana() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("NIRVANA") {
        return Ok(path.into());
    }
    let root = project_root();
    output(Command::new("cargo").args(["build", "--release", "-p", "nirvana"]).current_dir(&root))?;
    Ok(root.join("target/release/nirvana"))
}

/// Every file under `folder` with this extension, sorted.
pub fn files_under(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in path.read_dir()? {
                pending.push(entry?.path());
            }
        } else if path.extension().is_some_and(|e| e == extension) {
            found.push(path);
        }
    }
    ensure!(!found.is_empty(), "no .{extension} files under {}", folder.display());
    found.sort();
    Ok(found)
}

/// The standard output of a command that must succeed.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let ended = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let message = String::from_utf8_lossy(&ended.stderr);
    ensure!(ended.status.success(), "{command:?}: {}\n{message}", ended.status);
    Ok(ended.stdout)
}

/// The user and system time of the child processes that `work` waits for.
pub fn child_cpu_time(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let before = children_time();
    work()?;
    Ok(children_time() - before)
}

#[allow(unsafe_code)]
fn children_time() -> Duration {
    // SAFETY: `rusage` is plain data, and `getrusage` only writes to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    time(usage.ru_utime) + time(usage.ru_stime)
}
