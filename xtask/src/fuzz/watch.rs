//! Caps on time and memory. Either ends the process, so the running input is kept in a file.

use anyhow::{Result, ensure};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

const MAX_TIME: Duration = Duration::from_secs(10);
const MAX_MEMORY: libc::rlim_t = 1 << 30;

static INPUTS_BEGUN: AtomicU64 = AtomicU64::new(0);

pub struct Watch {
    file: File,
    path: PathBuf,
}

impl Watch {
    pub fn start(name: &str, fallback: &Path) -> Result<Self> {
        cap_memory()?;
        // Writing to a disk would take as long as most inputs do.
        let in_memory = Path::new("/dev/shm");
        let path = if in_memory.is_dir() { in_memory } else { fallback }.join(name);
        let (file, shown) = (File::create(&path)?, path.canonicalize()?);
        eprintln!("If this aborts, the input at fault is {}", shown.display());
        std::thread::spawn(move || {
            loop {
                let before = INPUTS_BEGUN.load(Relaxed);
                std::thread::sleep(MAX_TIME);
                if INPUTS_BEGUN.load(Relaxed) == before {
                    eprintln!("{} has run for over {MAX_TIME:?}", shown.display());
                    std::process::exit(1);
                }
            }
        });
        Ok(Self { file, path })
    }

    pub fn begin(&self, input: &[u8]) -> Result<()> {
        INPUTS_BEGUN.fetch_add(1, Relaxed);
        self.file.write_all_at(input, 0)?;
        Ok(self.file.set_len(input.len() as u64)?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(std::fs::remove_file(self.path)?)
    }
}

#[allow(unsafe_code)]
fn cap_memory() -> Result<()> {
    let limit = libc::rlimit { rlim_cur: MAX_MEMORY, rlim_max: MAX_MEMORY };
    // SAFETY: `setrlimit` only reads the limit.
    let status = unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) };
    ensure!(status == 0, "cannot cap memory: {}", std::io::Error::last_os_error());
    Ok(())
}
