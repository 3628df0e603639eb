//! Where execution can go from each instruction.

use crate::isa::{Format, Instruction, Opcode, Options, Program};

/// Whether the next instruction can run straight after this one.
pub fn falls_through(instruction: &Instruction) -> bool {
    match instruction.opcode {
        Opcode::Illegal => false,
        Opcode::Jmpi | Opcode::Ret => instruction.predicate.is_some(),
        // A predicate chooses the channels that a last message carries, but the thread ends anyway.
        _ => !instruction.has(Options::END_OF_THREAD),
    }
}

/// The instructions that one jumps to, where that is known. An index may be the program's end.
pub fn jumps(program: &Program, index: usize) -> impl Iterator<Item = usize> {
    program.instructions[index]
        .branch_targets()
        .iter()
        .filter_map(|&target| program.index_of(target))
}

pub fn successors(program: &Program, index: usize) -> impl Iterator<Item = usize> {
    falls_through(&program.instructions[index])
        .then_some(index + 1)
        .into_iter()
        .chain(jumps(program, index))
}

/// The successors that matter to dependencies: the next instruction, and where the channels that
/// branch go on. Left out are the short cuts taken only when no channel is enabled, which pass over
/// what some other path runs, and the way back from a call.
pub fn channel_successors(program: &Program, index: usize) -> impl Iterator<Item = usize> {
    let instruction = &program.instructions[index];
    let landing = |which| program.index_of(*instruction.branch_targets().get(which)?);
    let jump = match instruction.opcode {
        Opcode::Endif | Opcode::Join | Opcode::Halt => None,
        // The channels go on after the `while`.
        Opcode::Break => landing(1).map(|end| program.instructions.len().min(end + 1)),
        Opcode::Cont | Opcode::Goto => landing(1),
        Opcode::Else if instruction.has(Options::BRANCH_CONTROL) => landing(1),
        _ => landing(0),
    };
    let leaves = matches!(instruction.opcode, Opcode::Call | Opcode::Calla)
        || instruction.opcode == Opcode::While && instruction.predicate.is_none();
    (falls_through(instruction) && !leaves).then_some(index + 1).into_iter().chain(jump)
}

/// For each instruction, and for the end, whether some path from the start leads there.
pub fn reachable(program: &Program) -> Vec<bool> {
    let mut reached = vec![false; program.instructions.len() + 1];
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut reached[index], true) && index < program.instructions.len() {
            pending.extend(successors(program, index));
        }
    }
    reached
}

/// The start of each basic block, and then the program's end.
pub fn block_starts(program: &Program) -> Vec<usize> {
    let mut starts = vec![0, program.instructions.len()];
    for (index, instruction) in program.instructions.iter().enumerate() {
        if instruction.opcode.format() == Format::Branch || !falls_through(instruction) {
            starts.push(index + 1);
            starts.extend(jumps(program, index).chain(channel_successors(program, index)));
        }
    }
    starts.sort_unstable();
    starts.dedup();
    starts
}
