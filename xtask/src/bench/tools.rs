//! Building the programs under test, and measuring a process.

use crate::process::{output, peers, project_root};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// The folder that holds a release build.
pub struct Tools(PathBuf);

impl Tools {
    /// One build makes all three, so that they share their dependencies.
    pub fn build(built: Option<&Path>) -> Result<Self> {
        if let Some(folder) = built {
            return Ok(Self(std::path::absolute(folder)?));
        }
        let root = project_root();
        let packages = ["nirvana", "nirvana-capi", "nirvana-timer"].map(|name| ["-p", name]);
        output(
            Command::new("cargo")
                .args(["build", "--release"])
                .args(packages.concat())
                .current_dir(&root),
        )?;
        let target =
            std::env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from);
        Ok(Self(target.join("release")))
    }

    pub fn nirvana(&self) -> PathBuf {
        self.0.join("nirvana")
    }

    pub fn timer(&self) -> PathBuf {
        self.0.join("nirvana-timer")
    }

    pub fn c_library(&self) -> PathBuf {
        self.0.join("libnirvana_c.so")
    }
}

/// Builds the WebAssembly package, and returns the script that times it.
pub fn wasm_timer() -> Result<PathBuf> {
    let package = project_root().join("crates/nirvana-capi/js");
    output(&mut Command::new(package.join("build")))?;
    Ok(package.join("timer.js"))
}

pub fn peer_command() -> PathBuf {
    peers().join("bin/spirv-opt")
}

pub fn peer_library() -> PathBuf {
    peers().join("lib/libSPIRV-Tools-opt.so")
}

/// What one process took, in seconds and bytes.
#[derive(Clone, Copy)]
pub struct Usage {
    pub cpu: f64,
    pub wall: f64,
    pub peak_memory: f64,
}

/// The least of each figure over some runs of a command that must succeed.
pub fn best_of(rounds: u32, command: &mut Command) -> Result<Usage> {
    (1..rounds).try_fold(measure(command)?, |best, _| {
        let next = measure(command)?;
        Ok(Usage {
            cpu: best.cpu.min(next.cpu),
            wall: best.wall.min(next.wall),
            peak_memory: best.peak_memory.min(next.peak_memory),
        })
    })
}

#[allow(unsafe_code, clippy::zombie_processes)]
fn measure(command: &mut Command) -> Result<Usage> {
    // Cargo's additions would send the loader through more folders than it sees in real use.
    command.env_remove("LD_LIBRARY_PATH").stdout(Stdio::null()).stderr(Stdio::null());
    // A child's peak memory starts at its parent's, so that is first brought down as far as it goes.
    // SAFETY: this only gives free memory back to the system.
    unsafe { libc::malloc_trim(0) };
    std::fs::write("/proc/self/clear_refs", "5").context("cannot reset the peak memory")?;
    let start = Instant::now();
    let child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    let mut status = -1;
    // SAFETY: `rusage` is plain data, and `wait4` only writes to it and to `status`.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    let wall = start.elapsed().as_secs_f64();
    ensure!(status == 0, "{command:?} failed");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6;
    let cpu = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    Ok(Usage { cpu, wall, peak_memory: usage.ru_maxrss as f64 * 1024.0 })
}
