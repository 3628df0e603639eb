//! The modules that are measured: a folder of them, and generated ones.

use super::report::{Row, TOTAL, Unit};
use crate::process::{cache, files_under, output, shared};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Corpus {
    pub files: Vec<PathBuf>,
    /// For each file, the folder below the root that it is in, and its instruction count.
    facts: Vec<(String, usize)>,
}

impl Corpus {
    pub fn find(folder: &Path, sample: Option<usize>) -> Result<Self> {
        let all = files_under(folder, "spv")?;
        let count = sample.unwrap_or(all.len()).clamp(1, all.len());
        let files: Vec<_> =
            (0..count).map(|index| all[index * all.len() / count].clone()).collect();
        let facts = files.iter().map(|file| {
            let family = file.parent().and_then(|parent| parent.strip_prefix(folder).ok());
            let family = family.map(|path| path.to_string_lossy().into_owned());
            Ok((family.unwrap_or_default(), body_instructions(&std::fs::read(file)?)))
        });
        Ok(Self { facts: facts.collect::<Result<_>>()?, files })
    }

    pub fn instructions(&self) -> usize {
        self.facts.iter().map(|(_, instructions)| instructions).sum()
    }

    /// Sums two times for each file, by family and in total. A file counts only if it has both.
    pub fn rows(
        &self,
        first: &[Option<f64>],
        second: &[Option<f64>],
        [family_goal, total_goal]: [Option<f64>; 2],
    ) -> Vec<Row> {
        #[derive(Default)]
        struct Sum {
            times: [f64; 2],
            instructions: usize,
            left_out: usize,
        }
        let mut sums = BTreeMap::<&str, Sum>::new();
        for ((family, instructions), times) in self.facts.iter().zip(first.iter().zip(second)) {
            for case in [family, TOTAL].into_iter().filter(|case| !case.is_empty()) {
                let sum = sums.entry(case).or_default();
                let (Some(first), Some(second)) = times else {
                    sum.left_out += 1;
                    continue;
                };
                sum.times = [sum.times[0] + first, sum.times[1] + second];
                sum.instructions += instructions;
            }
        }
        let row = |(case, sum): (&str, Sum)| {
            let mut note =
                format!("{:.0} ns an instruction", sum.times[0] * 1e9 / sum.instructions as f64);
            if sum.left_out > 0 {
                note += &format!("; {} files failed on one side and are left out", sum.left_out);
            }
            let goal = if case == TOTAL { total_goal } else { family_goal };
            Row { note, ..Row::new(case, sum.times, Unit::Seconds, goal) }
        };
        sums.into_iter().map(row).collect()
    }

    /// The row of [`rows`](Self::rows) that sums all files, under another name.
    pub fn total(
        &self,
        case: &str,
        first: &[Option<f64>],
        second: &[Option<f64>],
        goal: Option<f64>,
    ) -> Row {
        let total =
            self.rows(first, second, [None, goal]).into_iter().find(|row| row.case == TOTAL);
        Row { case: case.to_owned(), ..total.expect("a corpus has files") }
    }
}

/// The instructions from a little-endian module's first function on.
fn body_instructions(bytes: &[u8]) -> usize {
    let words = bytes.as_chunks::<4>().0;
    let first_word = |at: usize| words.get(at).map(|word| (at, u32::from_le_bytes(*word)));
    let starts = std::iter::successors(first_word(5), |(at, word)| {
        first_word(at + (word >> 16).max(1) as usize)
    });
    starts.skip_while(|(_, word)| word & 0xffff != nirvana_ir::spv::op::Function).count()
}

/// A module from `make-stress`. It is cached, since large ones take long to compile.
pub fn stress(shape: &str, size: usize, debug: bool) -> Result<PathBuf> {
    let folder = cache().join("nirvana-bench");
    let path = folder.join(format!("{shape}-{size}{}.spv", if debug { "-debug" } else { "" }));
    if !path.exists() {
        std::fs::create_dir_all(&folder)?;
        let mut make = Command::new(shared("tools/make-stress"));
        make.args([shape, &size.to_string(), "-o", "-"]).args(debug.then_some("--debug"));
        std::fs::write(&path, output(&mut make)?)?;
    }
    Ok(path)
}
