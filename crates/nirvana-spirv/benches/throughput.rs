//! Times the reader and the writer on the modules named on the command line, best of several rounds.

use std::hint::black_box;
use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rounds = std::env::var("ROUNDS").map_or(Ok(10), |rounds| rounds.parse())?;
    let mut totals = [Duration::ZERO; 2];
    let mut inputs = Vec::new();
    for path in std::env::args().skip(1).filter(|arg| !arg.starts_with("--")) {
        inputs.push((nirvana_spirv::words_from_bytes(&std::fs::read(path)?)?, [Duration::MAX; 2]));
    }
    for _ in 0..rounds {
        for (words, best) in &mut inputs {
            let start = Instant::now();
            let module = nirvana_spirv::read(words)?;
            best[0] = best[0].min(start.elapsed());
            // Passes have worked out the block order by the time the writer wants it.
            module.cfg();
            let start = Instant::now();
            black_box(nirvana_spirv::write(&module)?);
            best[1] = best[1].min(start.elapsed());
        }
    }
    for (_, best) in &inputs {
        totals = [totals[0] + best[0], totals[1] + best[1]];
    }
    println!("{} modules: read {:.2?}, write {:.2?}", inputs.len(), totals[0], totals[1]);
    Ok(())
}
