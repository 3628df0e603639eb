//! The validator against Mesa's, instruction by instruction.

use super::{intel_peer, neighbours};
use anyhow::{Context, Result, ensure};
use nirvana_eu::Generation::{self, Gen8, Gen12};
use nirvana_eu::send::SharedFunction;
use nirvana_eu::validate::{self, Severity};
use nirvana_eu::{Format, Instruction, Opcode, Options, Place, Program, Source, Type, text};
use std::collections::BTreeMap;
use std::fs;

/// Mesa's listing takes time quadratic in the errors of one file.
const FILE_LENGTH: usize = 512;
const CRASH: &str = "nothing, since it crashes";

pub fn run(count: usize, seed: u64) -> Result<()> {
    let mut disagreements = 0;
    for &generation in Generation::ALL {
        let instructions =
            neighbours::generate(generation, count, seed, |i| !unknown_to_mesa(generation, i));
        let verdicts = mesa_errors(generation, &instructions, FILE_LENGTH)?;
        let (mut legal, mut illegal, mut misread, mut crashed) = (0, 0, 0, 0);
        let mut stricter = BTreeMap::<&str, usize>::new();
        let mut differing = BTreeMap::<String, (usize, &Instruction)>::new();
        for (instruction, theirs) in instructions.iter().zip(verdicts) {
            let rules =
                validate::violations(generation, instruction).map(|violation| violation.rule);
            let ours: Vec<_> = rules
                .filter(|rule| rule.severity == Severity::Error)
                .map(|rule| rule.code)
                .collect();
            // After these the two have different ideas of the operands, and other rules follow.
            let premise = ours.iter().find(|&&code| matches!(code, "E4" | "T9" | "S8"));
            let shared = ours
                .iter()
                .find(|code| premise.is_none() && !beyond_mesa(generation, instruction, code));
            match (theirs, premise.or(ours.first()), shared) {
                (Some(error), Some(_), _) if error == CRASH => crashed += 1,
                (None, None, _) => legal += 1,
                (Some(_), Some(_), _) => illegal += 1,
                (None, Some(code), None) => *stricter.entry(code).or_default() += 1,
                _ if mesa_misreads(generation, instruction) => misread += 1,
                (None, _, Some(code)) => {
                    differing.entry(format!("only we say {code}")).or_insert((0, instruction)).0 +=
                        1
                }
                (Some(error), None, _) => {
                    differing
                        .entry(format!("only Mesa says {error}"))
                        .or_insert((0, instruction))
                        .0 += 1
                }
            }
        }
        let differ: usize = differing.values().map(|(count, _)| count).sum();
        let extra: usize = stricter.values().sum();
        println!(
            "Gen{generation}: {legal} legal to both, {illegal} illegal to both, {misread} that Mesa misreads, {crashed} illegal on which it crashes, {differ} disagreements"
        );
        println!("    stricter on {extra}: {stricter:?}");
        for (what, (count, example)) in differing {
            println!(
                "    {count} times {what}\n        {}",
                text::print_instruction(generation, example)
            );
        }
        disagreements += differ;
    }
    ensure!(disagreements == 0, "the validators disagree");
    Ok(())
}

/// Whether Mesa does not apply this rule to this instruction. `docs/eu.md` lists the same.
fn beyond_mesa(generation: Generation, instruction: &Instruction, code: &str) -> bool {
    let ternary = instruction.opcode.format() == Format::Ternary;
    let split = instruction.opcode.is_split_send(generation);
    match code {
        "E3" | "E4" | "E5" | "E6" | "M12" | "T9" | "T10" | "R17" | "R18" => true,
        "I14" | "I15" | "I16" | "S7" | "S8" | "S9" | "S10" => true,
        "M7" | "M8" | "R16" | "I10" | "I13" | "D2" => ternary,
        "S1" | "S4" => split,
        "S5" | "S6" => !split && generation > Gen8,
        "D10" | "D11" => instruction.sources().iter().all(|source| source.place.is_immediate()),
        "T4" | "T5" => {
            generation == Gen8 && instruction.sources().iter().any(|source| source.ty.is_vector())
        }
        _ => code.starts_with('U'),
    }
}

/// Whether Mesa's validator takes the bits of one field for another, so that a differing verdict
/// says nothing.
fn mesa_misreads(generation: Generation, instruction: &Instruction) -> bool {
    let Instruction { opcode, dst, src: [first, second, _], .. } = instruction;
    let bits = |source: &Source| if let Place::Immediate(bits) = source.place { bits } else { 0 };
    // It reads an address as a register number.
    second.place.is_indirect() && generation > Gen8
        || generation == Gen12 && (dst.place.is_indirect() || first.place.is_indirect())
        // It reads the byte offset of an Align16 destination as 1 in place of 16.
|| instruction.has(Options::ALIGN16) && dst.place.offset() == 16 && generation > Gen8
// On Gen8 it reads an address for each row as a vertical stride.
|| generation == Gen8 && first.region.has_address_per_row()
// It reads bits of an immediate as an addressing mode, or as source modifiers.
|| generation == Gen8 && instruction.is_mixed_float() && second.place.is_immediate()
        || opcode.is_integer_division() && second.place.is_immediate()
        || *opcode == Opcode::Not && first.ty.size() == 8 && bits(first) >> 13 & 1 != 0
}

/// What Mesa no longer has, or never had, though Intel's tools do.
fn unknown_to_mesa(generation: Generation, instruction: &Instruction) -> bool {
    let opcode = instruction.opcode;
    opcode.is_macro()
        || matches!(opcode, Opcode::Movi | Opcode::Smov)
        || matches!(opcode, Opcode::Sad2 | Opcode::Sada2) && generation > Gen8
        || instruction.dst.ty == Type::NF
        || instruction.sources().iter().any(|source| source.ty == Type::NF)
        || instruction.message.function == SharedFunction::CheckRefinement
}

/// Mesa's first error for each instruction. Files on which it crashes are tried again in pieces.
fn mesa_errors(
    generation: Generation,
    instructions: &[Instruction],
    file_length: usize,
) -> Result<Vec<Option<String>>> {
    let scratch = tempfile::tempdir()?;
    for (index, chunk) in instructions.chunks(file_length).enumerate() {
        let code = chunk.iter().copied().collect::<Program>().encode(generation)?;
        fs::write(scratch.path().join(format!("{index:06}.bin")), code)?;
    }
    let ended = intel_peer(generation).arg("--validate").arg(scratch.path()).output()?;
    let listings = String::from_utf8_lossy(&ended.stdout);
    let heading = format!("// {}", scratch.path().display());
    let (mut errors, mut crashed) = (Vec::new(), Vec::new());
    for (chunk, listing) in instructions.chunks(file_length).zip(listings.split(&heading).skip(1)) {
        if listing.contains("ERROR: intel-peer") {
            ensure!(listing.contains("crashed"), "intel-peer failed: {listing}");
            crashed.extend(errors.len()..errors.len() + chunk.len());
            errors.extend(chunk.iter().map(|_| Some(CRASH.to_owned())));
            continue;
        }
        for line in listing.lines() {
            if let Some((_, error)) = line.split_once("ERROR: ") {
                errors
                    .last_mut()
                    .context("an error before any instruction")?
                    .get_or_insert(error.to_owned());
            } else if line.ends_with(';') {
                errors.push(None);
            }
        }
    }
    ensure!(
        errors.len() == instructions.len(),
        "Mesa listed {} of {} instructions",
        errors.len(),
        instructions.len()
    );
    if file_length > 1 && !crashed.is_empty() {
        let again: Vec<_> = crashed.iter().map(|&index| instructions[index]).collect();
        for (index, error) in
            crashed.into_iter().zip(mesa_errors(generation, &again, file_length / 8)?)
        {
            errors[index] = error;
        }
    }
    Ok(errors)
}
