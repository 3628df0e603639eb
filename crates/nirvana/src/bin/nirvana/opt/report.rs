//! `--stats`, `--time-report` and `--print-all`.

use super::Arguments;
use crate::messages;
use nirvana::Optimizer;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

thread_local! {
    /// When this thread began its present pass.
    static PASS_START: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Figures summed over every file and thread.
#[derive(Clone, Default)]
pub struct Report(Arc<Mutex<Totals>>);

#[derive(Default)]
struct Totals {
    is_timed: bool,
    counts: BTreeMap<&'static str, u64>,
    times: BTreeMap<&'static str, Duration>,
    bytes_in: usize,
    bytes_out: usize,
}

impl Report {
    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn attach(&self, optimizer: &mut Optimizer, arguments: &Arguments) {
        let &Arguments { stats, print_all, time_report, .. } = arguments;
        if stats {
            optimizer.keep_stats();
        }
        self.totals().is_timed = time_report;
        if print_all || time_report {
            let report = self.clone();
            optimizer.observe(move |pass, module| {
                if let Some(start) = PASS_START.get() {
                    *report.totals().times.entry(pass).or_default() += start.elapsed();
                }
                if print_all {
                    let text = nirvana::ir::text::print(module);
                    messages::say(&format!("; IR after {pass}\n{text}\n"));
                }
                report.start_module();
            });
        }
    }

    pub fn start_module(&self) {
        PASS_START.set(self.totals().is_timed.then(Instant::now));
    }

    pub fn finish_module(&self, optimizer: &mut Optimizer, bytes_in: usize, bytes_out: usize) {
        let mut totals = self.totals();
        totals.bytes_in += bytes_in;
        totals.bytes_out += bytes_out;
        for (name, count) in optimizer.take_stats().0 {
            *totals.counts.entry(name).or_default() += count;
        }
    }

    /// The bytes read and written for the files that succeeded.
    pub fn sizes(&self) -> (usize, usize) {
        let totals = self.totals();
        (totals.bytes_in, totals.bytes_out)
    }

    pub fn print(&self, arguments: &Arguments) {
        let (totals, mut text) = (self.totals(), String::new());
        if arguments.stats {
            text += &format!("{:>10}  bytes in\n", totals.bytes_in);
            text += &format!("{:>10}  bytes out\n", totals.bytes_out);
            text.extend(totals.counts.iter().map(|(name, n)| format!("{n:>10}  {name}\n")));
        }
        let mut times: Vec<_> = totals.times.iter().collect();
        times.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
        for (pass, time) in times {
            text += &format!("{:>10.3} ms  {pass}\n", time.as_secs_f64() * 1e3);
        }
        messages::say(&text);
    }
}
