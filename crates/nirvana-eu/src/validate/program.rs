//! Rules that only a whole program can break: its control flow, its end, and its dependencies.

use super::rule::rules;
use super::subject::Subject;
use super::{Report, Rule};
use crate::flow;
use crate::isa::{Generation, Instruction, Opcode, Options, Slot, TokenUse};
use crate::swsb::{self, HazardKind, Wait};

pub static RULES: &[Rule] = rules! {
    P1 Error ALL {
        "A branch goes to the start of an instruction of the program."
        fix "Name the target with a label."
        legal "(W&f0.0) jmpi next\nnext:\nnop"
        illegal "(W&f0.0) jmpi 20\nnop"
    }
    P2 Error ALL {
        "`if`, `else` and `endif` nest, and each `if` and `else` points at its own."
        fix "Close each `if` with one `endif`, after at most one `else`, and point UIP at it."
        legal "(f0.0) if (8|M0) end end\nnop\nend:\nendif (8|M0) next\nnext:"
        illegal "(f0.0) if (8|M0) end end\nnop\nend:"
    }
    P3 Error ALL {
        "`while` goes back, to a point within the same `if`; `break` and `cont` lie in a loop and \
         have its `while` as UIP; other structured branches go forward."
        fix "Correct the targets."
        legal "top:\n(f0.0) break (8|M0) end end\nend:\nwhile (8|M0) top"
        illegal "(f0.0) break (8|M0) end end\ntop:\nnop\nend:\nwhile (8|M0) top"
    }
    P4 Error ALL {
        "Every path ends the thread, or returns, before the code ends."
        fix "Finish with a send that has {EOT}."
        legal "(W) send (8|M0) null r127 0x27 0x02000010 {EOT}"
        illegal "(W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud"
    }
    W1 Error GEN12 {
        "An instruction waits, by a distance, for an in-order instruction that it depends on."
        fix "Add that distance, or a shorter one."
        legal "mov (8|M0) r4.0<1>:d 1:d\nnot (8|M0) r6.0<1>:d r4.0<8;8,1>:d {@1}"
        illegal "mov (8|M0) r4.0<1>:d 1:d\nnot (8|M0) r6.0<1>:d r4.0<8;8,1>:d {@2}"
    }
    W2 Error GEN12 {
        "An instruction waits, by its token, for a send or `math` that it depends on."
        fix "Add that wait, here or on a `sync.nop` before."
        legal "math.exp (8|M0) r4.0<1>:f r6.0<8;8,1>:f {$3}\nfrc (8|M0) r8.0<1>:f r4.0<8;8,1>:f {$3.dst}"
        illegal "math.exp (8|M0) r4.0<1>:f r6.0<8;8,1>:f {$3}\nfrc (8|M0) r8.0<1>:f r4.0<8;8,1>:f {$3.src}"
    }
    W3 Error GEN12 {
        "Each send and `math` takes a token, unless it ends the thread, and nothing else does."
        fix "Write {$n} on a send or `math`, and {$n.src} or {$n.dst} elsewhere."
        legal "math.exp (8|M0) r4.0<1>:f r6.0<8;8,1>:f {$0}"
        illegal "math.exp (8|M0) r4.0<1>:f r6.0<8;8,1>:f"
    }
    W4 Warning GEN12 {
        "Mesa's compiler also keeps W1 along a jump forward. Intel's counts on the jump taking \
         long enough."
        fix "Add the distance as counted along the jump."
        legal "mov (8|M0) r4.0<1>:d 1:d\n(W&f0.0) jmpi on\nsync.nop null {@1}\non:\nnot (8|M0) r6.0<1>:d r4.0<8;8,1>:d {@2}"
        illegal "mov (8|M0) r4.0<1>:d 1:d\n(W&f0.0) jmpi on\nsync.nop null {@1}\non:\nnot (8|M0) r6.0<1>:d r4.0<8;8,1>:d"
    }
};

pub fn check(generation: Generation, report: &mut Report) {
    targets(report);
    let enclosing_if = conditionals(report);
    loops(report, &enclosing_if);
    end_of_thread(report);
    if generation == Generation::Gen12 {
        dependencies(report);
        tokens(report);
    }
}

impl Report<'_> {
    fn fault(&mut self, code: &str, slot: Slot, index: usize, detail: impl Into<String>) {
        if let Some(rule) = RULES.iter().find(|rule| rule.code == code) {
            self.add(rule, slot, index, Some(detail.into()));
        }
    }

    /// JIP and UIP as indices, where they are known.
    fn landings(&self, index: usize) -> [Option<usize>; 2] {
        let targets = self.program.instructions[index].branch_targets();
        [0, 1].map(|which| self.program.index_of(*targets.get(which)?))
    }
}

fn targets(report: &mut Report) {
    let program = report.program;
    for (index, instruction) in program.instructions.iter().enumerate() {
        for (name, &target) in ["JIP", "UIP"].iter().zip(instruction.branch_targets()) {
            // An absolute address is outside what can be known here.
            if instruction.opcode != Opcode::Calla && program.index_of(target).is_none() {
                let size = report.offsets[program.instructions.len()];
                report.fault(
                    "P1",
                    Slot::Whole,
                    index,
                    format!("{name} is no instruction of these {size} bytes"),
                );
            }
        }
    }
}

/// Matches `if`, `else` and `endif`. Returns for each instruction the `if` or `else` whose arm
/// it is in.
fn conditionals(report: &mut Report) -> Vec<Option<usize>> {
    let instructions = &report.program.instructions;
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    let mut enclosing = Vec::with_capacity(instructions.len());
    for (index, instruction) in instructions.iter().enumerate() {
        enclosing.push(open.last().map(|&(start, other)| other.unwrap_or(start)));
        match (instruction.opcode, open.last_mut()) {
            (Opcode::If, _) => open.push((index, None)),
            (Opcode::Else, Some((_, other @ None))) => *other = Some(index),
            (Opcode::Else, _) => {
                report.fault("P2", Slot::Whole, index, "there is no `if` for this `else`")
            }
            (Opcode::Endif, Some(&mut (start, other))) => {
                open.pop();
                conditional_targets(report, start, other, index);
            }
            (Opcode::Endif, None) => {
                report.fault("P2", Slot::Whole, index, "there is no `if` for this `endif`")
            }
            _ => {}
        }
    }
    for (start, _) in open {
        report.fault("P2", Slot::Whole, start, "there is no `endif` for this `if`");
    }
    enclosing
}

fn conditional_targets(report: &mut Report, start: usize, other: Option<usize>, end: usize) {
    let jips =
        [Some((start, other.map_or(end, |other| other + 1))), other.map(|other| (other, end))];
    for (index, wanted_jip) in jips.into_iter().flatten() {
        let [jip, uip] = report.landings(index);
        // With `.b`, JIP is a place inside the arm where channels join.
        let joins = report.program.instructions[index].has(Options::BRANCH_CONTROL);
        let jip_fits = |jip| jip == wanted_jip || joins && (index + 1..end).contains(&jip);
        let uip_matters = index == start || joins;
        let wanted = match () {
            () if !jip.is_none_or(jip_fits) => ("JIP", wanted_jip),
            () if uip_matters && uip.is_some_and(|uip| uip != end) => ("UIP", end),
            () => continue,
        };
        report.fault(
            "P2",
            Slot::Whole,
            index,
            format!("{} should be offset {:#x}", wanted.0, report.offsets[wanted.1]),
        );
    }
}

fn loops(report: &mut Report, enclosing_if: &[Option<usize>]) {
    let instructions = &report.program.instructions;
    let closes_loop_around = |report: &Report, end: usize, index: usize| {
        let is_while = instructions.get(end).is_some_and(|i| i.opcode == Opcode::While);
        is_while && index < end && report.landings(end)[0].is_none_or(|top| top <= index)
    };
    for (index, instruction) in instructions.iter().enumerate() {
        let [Some(jip), uip] = report.landings(index) else { continue };
        let detail = match instruction.opcode {
            Opcode::While if jip > index => "it goes forward",
            Opcode::While if enclosing_if[jip] != enclosing_if[index] => {
                "the loop and an `if` overlap"
            }
            Opcode::Break | Opcode::Cont
                if uip.is_some_and(|uip| !closes_loop_around(report, uip, index)) =>
            {
                "UIP is not the `while` of a loop around it"
            }
            Opcode::Break | Opcode::Cont | Opcode::Halt if uip.is_some_and(|uip| uip < jip) => {
                "UIP is before JIP"
            }
            Opcode::Break | Opcode::Cont | Opcode::Halt | Opcode::Endif if jip <= index => {
                "JIP does not go forward"
            }
            _ => continue,
        };
        report.fault("P3", Slot::Whole, index, detail);
    }
}

fn end_of_thread(report: &mut Report) {
    let program = report.program;
    let is_beyond_code = |index| {
        program.instructions.get(index).is_none_or(|i: &Instruction| i.opcode == Opcode::Illegal)
    };
    if is_beyond_code(0) {
        return report.fault("P4", Slot::Whole, 0, "the program has no code");
    }
    let (reached, mut ends) = (flow::reachable(program), false);
    let mut last = 0;
    for (index, instruction) in
        program.instructions.iter().enumerate().filter(|&(index, _)| reached[index])
    {
        if flow::successors(program, index).any(is_beyond_code) {
            report.fault("P4", Slot::Whole, index, "execution runs on beyond the code");
            ends = true;
        }
        let leaves = instruction.opcode != Opcode::Call && instruction.branches_by_register();
        ends |= leaves || instruction.has(Options::END_OF_THREAD);
        last = index;
    }
    if !ends {
        report.fault("P4", Slot::Whole, last, "no path reaches the end of the thread");
    }
}

fn dependencies(report: &mut Report) {
    for (index, hazard) in swsb::missing(report.program) {
        let register = hazard.register;
        let (ours, theirs) = match hazard.kind {
            HazardKind::ReadAfterWrite => ("reads", "writing"),
            HazardKind::WriteAfterWrite => ("writes", "writing"),
            HazardKind::WriteAfterRead => ("writes", "reading"),
        };
        let (earlier, wait) = (report.offsets[hazard.earlier], hazard.wait);
        let detail = format!(
            "it {ours} r{register}, which the instruction at {earlier:#x} may still be {theirs}; wait for {{{wait}}}"
        );
        let code = match wait {
            Wait::Distance(_) if hazard.across_jump => "W4",
            Wait::Distance(_) => "W1",
            _ => "W2",
        };
        report.fault(code, hazard.slot, index, detail);
    }
}

fn tokens(report: &mut Report) {
    for (index, instruction) in report.program.instructions.iter().enumerate() {
        let takes = instruction.swsb.token.is_some_and(|token| token.usage == TokenUse::Set);
        if takes && !instruction.opcode.is_out_of_order() {
            report.fault("W3", Slot::Whole, index, "an in-order instruction cannot take a token");
        } else if !takes
            && instruction.opcode.is_out_of_order()
            && !instruction.has(Options::END_OF_THREAD)
        {
            report.fault("W3", Slot::Whole, index, "it takes no token, so nothing can wait for it");
        }
    }
}
