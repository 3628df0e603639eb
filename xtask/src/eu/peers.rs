//! The commands of Intel's assembler and compiler and of Mesa's driver, for a generation.

use crate::process::shared;
use nirvana_eu::Generation;
use std::process::Command;

/// `iga64 -a` or `iga64 -d`.
pub fn iga64(mode: &str, generation: Generation) -> Command {
    let platform = if generation == Generation::Gen12 { "12p1" } else { generation.name() };
    let mut command = Command::new("iga64");
    command.args([mode, &format!("-p={platform}")]);
    command
}

pub fn intel_peer(generation: Generation) -> Command {
    let mut command = Command::new(shared("tools/intel-peer"));
    command.args(["-d", mesa_device(generation)]);
    command
}

/// `ocloc compile` or `ocloc disasm`.
pub fn ocloc(verb: &str, generation: Generation) -> Command {
    let mut command = Command::new("ocloc");
    command.args([verb, "-device", ocloc_device(generation)]);
    command
}

/// Compiles the SPIR-V file that is named next.
pub fn ocloc_from_spirv(generation: Generation) -> Command {
    let mut command = ocloc("compile", generation);
    command.args(["-q", "-spirv_input", "--format", "zebin", "-output_no_suffix", "-file"]);
    command
}

pub fn mesa_device(generation: Generation) -> &'static str {
    ["bdw", "skl", "bxt", "icl", "tgl"][generation as usize]
}

pub fn ocloc_device(generation: Generation) -> &'static str {
    ["bdw", "skl", "bxt", "icllp", "tgllp"][generation as usize]
}
