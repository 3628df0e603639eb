//! `nirvana-timer ENGINE ROUNDS FLAGS...` times one library on the files that standard input lists.
//!
//! It is apart from `xtask` so that a release build of it is quick. For each file it prints the
//! least thread CPU time in nanoseconds and the output's size in bytes, or `failed`. A round visits
//! every file once, so that no run finds the caches and branch predictors trained on its input.
//!
//! `ENGINE` is `rust`, `prepared` (a variant for the `--spec` flags), or the path of a
//! library that exports the `spvOptimizer` functions.

mod c_api;

use anyhow::{Context, Result, bail};
use nirvana::{Code, Input, Optimizer, Options, Prepared};
use std::time::Duration;

/// Works on the module with this index, and returns the size of the output.
type Engine<'a> = Box<dyn FnMut(usize) -> Option<usize> + 'a>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [engine, rounds, flags @ ..] = &arguments[..] else {
        bail!("usage: nirvana-timer ENGINE ROUNDS FLAGS... < FILES");
    };
    let read = |path: String| -> Result<Vec<u32>> {
        let bytes = std::fs::read(&path).context(path)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    };
    let modules = std::io::stdin().lines().map(|path| read(path?)).collect::<Result<Vec<_>>>()?;
    let mut engine = engine_named(engine, flags, &modules)?;
    let mut best = vec![(Duration::MAX, None); modules.len()];
    for _ in 0..rounds.parse::<u32>()? {
        for (index, best) in best.iter_mut().enumerate() {
            let start = thread_time();
            let size = engine(index);
            *best = (best.0.min(thread_time() - start), size);
        }
    }
    for (time, size) in best {
        match size {
            Some(size) => println!("{} {size}", time.as_nanos()),
            None => println!("failed"),
        }
    }
    Ok(())
}

fn engine_named<'a>(name: &str, flags: &[String], modules: &'a [Vec<u32>]) -> Result<Engine<'a>> {
    Ok(match name {
        "rust" => {
            let mut optimizer = Optimizer::new(Options::from_flags(flags)?);
            Box::new(move |index| {
                match optimizer.compile(&Input::SpirV(modules[index][..].into())).ok()?.code {
                    Code::SpirV(words) => Some(words.len() * 4),
                    Code::Text(text) => Some(text.len()),
                }
            })
        }
        "prepared" => {
            let mut options = Options::from_flags(flags)?;
            let values = std::mem::take(&mut options.specialization);
            let prepared = modules.iter().map(|words| Prepared::new(words, options.clone()));
            let prepared = prepared.collect::<Result<Vec<_>, _>>()?;
            Box::new(move |index| Some(prepared[index].variant(&values).ok()?.len() * 4))
        }
        path => {
            let library = c_api::Library::open(path, flags)?;
            Box::new(move |index| library.run(&modules[index]))
        }
    })
}

fn thread_time() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes to `now`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}
