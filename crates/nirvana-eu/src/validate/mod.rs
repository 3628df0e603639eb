//! What is illegal, and why.
//!
//! Each rule is a small function with a stable code, listed with its wording and examples in the
//! file of its subject. [`violations`] and [`is_legal`] judge one instruction and never allocate;
//! [`check`] judges a program.

mod controls;
mod mixed_float;
mod operands;
mod operations;
mod program;
mod regions;
mod rule;
mod sends;
mod subject;
mod types;
mod wide;

pub use rule::{Rule, Severity};

use crate::binary::{self, DecodeError, Undecodable};
use crate::isa::{Generation, Instruction, Opcode, Program, Slot};
use rule::Group;
use subject::Subject;

static GROUPS: [&Group; 8] = [
    &operands::GROUP,
    &mixed_float::GROUP,
    &types::GROUP,
    &regions::GROUP,
    &wide::GROUP,
    &operations::GROUP,
    &controls::GROUP,
    &sends::GROUP,
];

/// Every rule, by subject.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|group| group.rules).chain(program::RULES)
}

/// The rule with this code, in either case.
pub fn rule(code: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.code.eq_ignore_ascii_case(code))
}

/// A rule that an instruction breaks, and the operand at fault.
#[derive(Clone, Copy, Debug)]
pub struct Violation {
    pub rule: &'static Rule,
    pub slot: Slot,
}

/// The rules that an instruction breaks on its own, warnings included.
pub fn violations(
    generation: Generation,
    instruction: &Instruction,
) -> impl Iterator<Item = Violation> {
    let subject = Subject::new(generation, instruction);
    let groups = GROUPS.iter().filter(move |group| (group.applies)(&subject));
    let rules = groups
        .flat_map(|group| group.rules)
        .filter(move |rule| rule.generations.contains(generation));
    rules.filter_map(move |rule| Some(Violation { rule, slot: (rule.broken_by)(&subject)? }))
}

/// Whether an instruction can be encoded and breaks no rule, leaving warnings aside.
pub fn is_legal(generation: Generation, instruction: &Instruction) -> bool {
    violations(generation, instruction)
        .all(|violation| violation.rule.severity == Severity::Warning)
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub slot: Slot,
    /// Which instruction, and its offset in bytes.
    pub index: usize,
    pub offset: u32,
    /// With offsets for targets. `None` if the bytes are no instruction, or the program is empty.
    pub instruction: Option<Instruction>,
    /// What the rule's wording cannot know, such as the dependency that is missing.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Each instruction alone.
    Each,
    /// Also control flow, the end of the thread and, on Gen12, dependencies.
    Program,
}

/// Collects the findings of one program.
struct Report<'a> {
    program: &'a Program,
    offsets: Vec<u32>,
    findings: Vec<Finding>,
}

impl Report<'_> {
    fn add(&mut self, rule: &'static Rule, slot: Slot, index: usize, detail: Option<String>) {
        let instruction = self.program.instructions.get(index);
        let instruction =
            instruction.map(|&plain| self.program.resolved(index, &self.offsets).unwrap_or(plain));
        self.findings.push(Finding {
            rule,
            slot,
            index,
            offset: self.offsets[index],
            instruction,
            detail,
        });
    }
}

/// Everything that is wrong with a program, in the order of its instructions.
pub fn check(generation: Generation, program: &Program, scope: Scope) -> Vec<Finding> {
    let instructions = &program.instructions;
    let mut report = Report { program, offsets: program.offsets(), findings: Vec::new() };
    // Compilers pad their code with zeros. In a whole program, only reaching them is a fault.
    let last = instructions.iter().rposition(|instruction| instruction.opcode != Opcode::Illegal);
    let code = &instructions[..last.map_or(instructions.len(), |last| last + 1)];
    for (index, instruction) in code.iter().enumerate() {
        if scope == Scope::Each || instruction.opcode != Opcode::Illegal {
            for Violation { rule, slot } in violations(generation, instruction) {
                let cause = instruction
                    .encode(generation)
                    .err()
                    .filter(|_| rule.code == operands::ENCODING);
                report.add(
                    rule,
                    slot,
                    index,
                    cause.map(|cause| format!("there is no encoding for {}", cause.what)),
                );
            }
        }
    }
    if scope == Scope::Program {
        program::check(generation, &mut report);
        report.findings.sort_by_key(|finding| finding.index);
    }
    report.findings
}

/// Like [`check`], for machine code. With [`Scope::Each`], bytes that are no instruction are a
/// finding; otherwise they are an error, as truncated code always is.
pub fn check_code(
    generation: Generation,
    code: &[u8],
    scope: Scope,
) -> Result<Vec<Finding>, DecodeError> {
    let error = match Program::decode(generation, code) {
        Ok(program) => return Ok(check(generation, &program, scope)),
        Err(error) => error,
    };
    let encoding = rule(operands::ENCODING).filter(|_| scope == Scope::Each).ok_or(error)?;
    let mut findings = Vec::new();
    for (index, (offset, decoded)) in binary::instructions(generation, code).enumerate() {
        let finding = |rule, slot, detail| Finding {
            rule,
            slot,
            index,
            offset: offset as u32,
            instruction: decoded.ok(),
            detail,
        };
        match decoded {
            Ok(instruction) => {
                findings.extend(
                    violations(generation, &instruction).map(|v| finding(v.rule, v.slot, None)),
                );
            }
            Err(cause @ Undecodable::Truncated) => {
                return Err(DecodeError { generation, offset, cause });
            }
            Err(cause) => findings.push(finding(encoding, Slot::Whole, Some(cause.to_string()))),
        }
    }
    Ok(findings)
}
