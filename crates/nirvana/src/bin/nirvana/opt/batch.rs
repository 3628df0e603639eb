//! A folder of modules, on several threads.

use super::{Arguments, Report, Worker};
use crate::{files, messages};
use anyhow::{Context, Result, ensure};
use nirvana::passes::Output;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The most input that is worked on at once, unless one file alone is larger.
const BYTES_IN_FLIGHT: u64 = 64 << 20;

struct Job {
    from: PathBuf,
    to: PathBuf,
    size: u64,
}

pub fn run(
    arguments: &Arguments,
    input: &Path,
    folder: &Path,
    report: &Report,
) -> Result<ExitCode> {
    let start = Instant::now();
    ensure!(!files::is_stream(input), "--out-dir needs a folder or a file as its input");
    let mut jobs = find_jobs(input, folder)?;
    ensure!(!jobs.is_empty(), "there is no .spv file under {}", input.display());
    if arguments.options.output == Output::Ir {
        jobs.iter_mut().for_each(|job| _ = job.to.set_extension("nir"));
    }
    // The jobs of one folder follow one another.
    let mut last = None;
    for folder in jobs.iter().filter_map(|job| job.to.parent()) {
        if last.replace(folder.as_os_str()) == Some(folder.as_os_str()) {
            continue;
        }
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
    }
    // The largest start first, so that no thread is left with one at the end.
    jobs.sort_unstable_by(|a, b| {
        b.size.cmp(&a.size).then_with(|| a.from.as_os_str().cmp(b.from.as_os_str()))
    });

    let shows_progress = !arguments.quiet && messages::is_terminal();
    let queue = Queue::new(&jobs, shows_progress);
    let work = || {
        let mut worker = Worker::new(arguments, report);
        while let Some(job) = queue.take() {
            let outcome = worker.convert(&job.from, &job.to);
            queue.finish(job, outcome.map_err(messages::error).is_ok());
        }
    };
    let threads = arguments.jobs.or_else(|| std::thread::available_parallelism().ok());
    std::thread::scope(|scope| {
        for _ in 1..threads.map_or(1, usize::from).min(jobs.len()) {
            // If the system has no more threads, those that started do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });

    let failed = queue.state.into_inner().unwrap_or_else(PoisonError::into_inner).failed;
    if !arguments.quiet {
        let (before, after) = report.sizes();
        messages::say(&format!(
            "{}optimised {} of {} files in {:.2} s: {before} bytes became {after}\n",
            if shows_progress { messages::CLEAR_LINE } else { "" },
            jobs.len() - failed,
            jobs.len(),
            start.elapsed().as_secs_f64(),
        ));
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Every `.spv` under `input`. Links to folders are not followed, and `output` is not entered.
fn find_jobs(input: &Path, output: &Path) -> Result<Vec<Job>> {
    let unreadable = |path: &Path| format!("cannot read {}", path.display());
    let facts = input.metadata().with_context(|| unreadable(input))?;
    if !facts.is_dir() {
        let to = output.join(input.file_name().unwrap_or_default());
        return Ok(vec![Job { from: input.to_owned(), to, size: facts.len() }]);
    }
    let earlier_output = output.canonicalize().ok();
    let (mut jobs, mut pending) = (Vec::new(), vec![(input.to_owned(), output.to_owned())]);
    while let Some((folder, out_folder)) = pending.pop() {
        for entry in folder.read_dir().with_context(|| unreadable(&folder))? {
            let entry = entry.with_context(|| unreadable(&folder))?;
            let (from, to) = (entry.path(), out_folder.join(entry.file_name()));
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if earlier_output.is_none() || from.canonicalize().ok() != earlier_output {
                    pending.push((from, to));
                }
            } else if from.extension().is_some_and(|end| end.eq_ignore_ascii_case("spv")) {
                // The entry's own facts come without a second look-up of the path.
                let facts = entry.metadata().ok().filter(|facts| facts.is_file());
                let size = facts.or_else(|| from.metadata().ok()).map_or(0, |facts| facts.len());
                jobs.push(Job { from, to, size });
            }
        }
    }
    Ok(jobs)
}

/// Hands out jobs in order, while the input in flight is within its bound.
struct Queue<'a> {
    jobs: &'a [Job],
    state: Mutex<State>,
    room: Condvar,
}

#[derive(Default)]
struct State {
    started: usize,
    finished: usize,
    failed: usize,
    bytes_in_flight: u64,
    waiting: usize,
    /// When to draw the progress bar next, if there is one.
    redraw: Option<Instant>,
}

impl<'a> Queue<'a> {
    fn new(jobs: &'a [Job], shows_progress: bool) -> Self {
        let state = State { redraw: shows_progress.then(Instant::now), ..State::default() };
        Self { jobs, state: Mutex::new(state), room: Condvar::new() }
    }

    fn take(&self) -> Option<&'a Job> {
        let mut state = self.state.lock().ok()?;
        loop {
            let job = self.jobs.get(state.started)?;
            if state.bytes_in_flight == 0 || state.bytes_in_flight + job.size <= BYTES_IN_FLIGHT {
                state.started += 1;
                state.bytes_in_flight += job.size;
                return Some(job);
            }
            state.waiting += 1;
            state = self.room.wait(state).ok()?;
            state.waiting -= 1;
        }
    }

    fn finish(&self, job: &Job, succeeded: bool) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.bytes_in_flight -= job.size;
        state.finished += 1;
        state.failed += usize::from(!succeeded);
        if state.waiting > 0 {
            self.room.notify_all();
        }
        if state.redraw.is_some_and(|due| due <= Instant::now()) {
            const WIDTH: usize = 40;
            let (done, all) = (state.finished, self.jobs.len());
            let bar = "=".repeat(done * WIDTH / all);
            messages::say(&format!("{}[{bar:WIDTH$}] {done}/{all}", messages::CLEAR_LINE));
            state.redraw = Some(Instant::now() + Duration::from_millis(100));
        }
    }
}
