//! Whole compiled programs: through our text, through iga64's, and through the validator.

use super::corpus::{Compiled, GENERATIONS, Sample};
use super::iga64;
use crate::process::output;
use anyhow::{Context, Result, ensure};
use nirvana_eu::validate::{self, Scope, Severity};
use nirvana_eu::{Flag, Format, Generation, Instruction, Opcode, Options, Program, Target, text};
use std::collections::BTreeMap;
use std::fs;

/// The rules that Intel's compiler does break; `docs/eu.md` shows each.
const BROKEN_BY_OCLOC: [&str; 1] = ["T8"];

pub fn run(sample: Sample) -> Result<()> {
    let mut unexpected = Vec::new();
    for generation in GENERATIONS {
        for (compiler, programs) in
            [("Mesa", sample.mesa(generation)?), ("ocloc", sample.ocloc(generation)?)]
        {
            let (mut instructions, mut found) = (0, BTreeMap::<_, (usize, String)>::new());
            // Starting iga64 costs more than most programs, so it gets many at once.
            for batch in programs.chunks(100) {
                let mut joined = Vec::new();
                for compiled in batch {
                    let program = Program::decode(generation, &compiled.code)
                        .context(compiled.name.clone())?;
                    joined.extend(round_trip(generation, compiled).context(compiled.name.clone())?);
                    instructions += program.instructions.len();
                    for finding in validate::check(generation, &program, Scope::Program) {
                        let first = || format!("{} at {:#x}", compiled.name, finding.offset);
                        let key = (finding.rule.severity, finding.rule.code);
                        found.entry(key).or_insert_with(|| (0, first())).0 += 1;
                    }
                }
                agrees_with_iga64(generation, &joined)
                    .with_context(|| format!("from {}", batch[0].name))?;
            }
            println!(
                "Gen{generation} {compiler}: {} programs, {instructions} instructions",
                programs.len()
            );
            for ((severity, code), (count, first)) in found {
                println!("    {severity} {code}: {count}, first in {first}");
                if severity == Severity::Error
                    && !(compiler == "ocloc" && BROKEN_BY_OCLOC.contains(&code))
                {
                    unexpected.push(code);
                }
            }
        }
    }
    ensure!(unexpected.is_empty(), "compiled programs break {unexpected:?}");
    Ok(())
}

fn listing(generation: Generation, program: &Program) -> String {
    let mut listing = String::new();
    text::print(generation, program, text::Listing::default(), &mut listing);
    listing
}

/// Returns the code again, without any half instruction of padding.
fn round_trip(generation: Generation, compiled: &Compiled) -> Result<Vec<u8>> {
    let mut first = String::new();
    text::disassemble(generation, &compiled.code, text::Listing::default(), &mut first)?;
    let code = text::assemble(generation, &first)?;
    let rest = compiled.code.strip_prefix(&code[..]).context("the bytes changed")?;
    ensure!(rest.is_empty() || rest == [0; 8], "the code got shorter");
    ensure!(listing(generation, &Program::decode(generation, &code)?) == first, "the text changed");
    Ok(code)
}

fn agrees_with_iga64(generation: Generation, code: &[u8]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (input, result) = (scratch.path().join("input"), scratch.path().join("result"));
    let program = Program::decode(generation, code)?;
    let through_iga64 = |mode, bytes: &[u8]| {
        fs::write(&input, bytes)?;
        output(iga64(mode, generation).arg(&input).arg("-o").arg(&result))?;
        anyhow::Ok(fs::read(&result)?)
    };
    let from_our_text = through_iga64("-a", listing(generation, &program).as_bytes())?;
    same_instructions(generation, &program, &from_our_text).context("iga64 read our text")?;
    let from_its_text =
        text::assemble(generation, &String::from_utf8(through_iga64("-d", code)?)?)?;
    same_instructions(generation, &program, &from_its_text).context("we read iga64's text")
}

fn same_instructions(generation: Generation, original: &Program, code: &[u8]) -> Result<()> {
    let other = Program::decode(generation, code)?;
    let meaning = |program: &Program, index: usize| {
        let mut instruction = Instruction { unused_bits: 0, ..program.instructions[index] };
        if instruction.opcode == Opcode::Nop {
            instruction.options.remove(Options::COMPACTED);
        }
        // iga64 drops the predicate of a `sync`, both when it reads and when it writes.
        if instruction.opcode.format() == Format::Sync {
            (instruction.predicate, instruction.flag) = (None, Flag(0));
        }
        for target in &mut instruction.targets {
            *target =
                program.index_of(*target).map_or(*target, |landing| Target::Offset(landing as i32));
        }
        instruction
    };
    ensure!(
        original.instructions.len() == other.instructions.len(),
        "the number of instructions changed"
    );
    for index in 0..original.instructions.len() {
        let pair = [meaning(original, index), meaning(&other, index)];
        let shown = || pair.map(|instruction| text::print_instruction(generation, &instruction));
        ensure!(pair[0] == pair[1], "instruction {index} changed: {:#?}", shown());
    }
    Ok(())
}
