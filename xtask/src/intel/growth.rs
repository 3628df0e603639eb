//! How the time and memory of `nirvana compile` grow, on the shapes of `make-stress`.

use super::{CHIPS, Selection};
use crate::bench::{SHAPES, stress};
use crate::eu::growth::Growth;
use anyhow::Result;
use std::process::Command;

pub fn run(selection: &Selection) -> Result<()> {
    let (binary, mut growth) = (crate::process::nirvana()?, Growth::default());
    for chip in &CHIPS {
        for &(shape, size) in SHAPES.iter().filter(|(shape, _)| selection.includes(chip, shape)) {
            let commands =
                [stress(shape, size / 10, false)?, stress(shape, size, false)?].map(|input| {
                    let mut command = Command::new(&binary);
                    command.args(["compile", "--target", chip.name, "--stats"]).arg(input);
                    command
                });
            growth.measure(&format!("{}/{shape} {size}", chip.name), commands)?;
        }
    }
    growth.finish()
}
