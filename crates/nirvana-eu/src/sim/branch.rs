//! Control flow. As in the hardware, each channel that is off waits at an instruction of its own,
//! and comes back when the thread gets there.

use super::execute::{all_channels, channels, predicate};
use super::registers::Registers;
use super::value::Value;
use super::{Cause, Simulator};
use crate::isa::{Generation, Instruction, Opcode, Options, Source, Type};

pub struct Flow {
    /// The index of the next instruction.
    pub next: usize,
    pub active: u32,
    pub waiting: u32,
    waits_at: [usize; 32],
}

/// The channels that a branch is about. The others go wherever the thread does.
fn covered(instruction: &Instruction) -> u32 {
    if instruction.exec_size == 1 {
        u32::MAX
    } else {
        all_channels(instruction) << instruction.first_channel
    }
}

impl Flow {
    pub fn new(active: u32) -> Self {
        Self { next: 0, active, waiting: 0, waits_at: [0; 32] }
    }

    /// Goes to an instruction, and takes back the channels that wait there.
    pub fn go_to(&mut self, index: usize) {
        let arrived = self.waiting_at(index);
        (self.next, self.active, self.waiting) =
            (index, self.active | arrived, self.waiting & !arrived);
    }

    fn waiting_at(&self, index: usize) -> u32 {
        let here =
            channels(self.waiting).filter(|&channel| self.waits_at[channel as usize] == index);
        here.fold(0, |mask, channel| mask | 1 << channel)
    }

    fn park(&mut self, mask: u32, index: usize) {
        channels(mask).for_each(|channel| self.waits_at[channel as usize] = index);
        (self.active, self.waiting) = (self.active & !mask, self.waiting | mask);
    }

    /// The active channels that pass a branch's predicate. A branch of one channel decides for all.
    fn taken(&self, registers: &mut Registers, instruction: &Instruction) -> Result<u32, Cause> {
        let (first, uniform) = (instruction.first_channel, instruction.exec_size == 1);
        let passed = predicate(
            registers,
            instruction,
            if uniform { 1 } else { (self.active & covered(instruction)) >> first },
        )?;
        let passed = registers.require(passed, "a branch")? as u32;
        Ok(if uniform { self.active * passed } else { passed << first })
    }

    pub fn branch(
        &mut self,
        simulator: &Simulator,
        registers: &mut Registers,
        instruction: &Instruction,
    ) -> Result<(), Cause> {
        let (here, after) = (self.next, self.next + 1);
        let target = |which: usize| {
            simulator.program.index_of(instruction.targets[which]).ok_or(Cause::OutsideProgram)
        };
        let opcode = instruction.opcode;
        if opcode != Opcode::Ret && instruction.branches_by_register() {
            return Cause::not_modelled(format_args!("`{opcode}` to a register"));
        }
        let present = self.active & covered(instruction);
        // Where the channels that branch go, and which they are.
        let (landing, leaving) = match opcode {
            Opcode::Jmpi => {
                let passed = predicate(registers, instruction, 1)?;
                self.go_to(if registers.require(passed, "a branch")? != 0 {
                    target(0)?
                } else {
                    after
                });
                return Ok(());
            }
            Opcode::Ret => return self.leave_call(simulator, registers, instruction),
            Opcode::Endif | Opcode::Join => (after, 0),
            Opcode::If => (target(0)?, present & !self.taken(registers, instruction)?),
            Opcode::Else => (target(instruction.has(Options::BRANCH_CONTROL).into())?, present),
            Opcode::Break => (target(1)? + 1, self.taken(registers, instruction)?),
            // Before Gen11, the predicate of a forward `goto` chooses the channels that stay.
            Opcode::Goto if simulator.generation < Generation::Gen11 && target(1)? > here => {
                (target(1)?, present & !self.taken(registers, instruction)?)
            }
            Opcode::Cont | Opcode::Halt | Opcode::Goto => {
                (target(1)?, self.taken(registers, instruction)?)
            }
            Opcode::While | Opcode::Call => (target(0)?, self.taken(registers, instruction)?),
            _ => return Cause::not_modelled(format_args!("`{opcode}`")),
        };
        if opcode == Opcode::If && instruction.has(Options::BRANCH_CONTROL) {
            return Cause::not_modelled("`if.b`");
        }
        let next = if landing <= here || opcode == Opcode::Call {
            if leaving == 0 {
                after
            } else {
                if opcode == Opcode::Call
                    && let Some(at) = registers.target(&instruction.dst, 0)?
                {
                    registers.set(
                        at,
                        8,
                        Value::known(
                            u64::from(leaving) << 32 | u64::from(simulator.offsets[after]),
                        ),
                    );
                }
                self.park(self.active & !leaving, after);
                landing
            }
        } else {
            self.park(leaving, landing);
            if (self.active | self.waiting_at(after)) & covered(instruction) == 0 {
                target(0)?
            } else {
                after
            }
        };
        self.go_to(next);
        Ok(())
    }

    /// `call` left the way back and the calling channels in two dwords.
    fn leave_call(
        &mut self,
        simulator: &Simulator,
        registers: &mut Registers,
        instruction: &Instruction,
    ) -> Result<(), Cause> {
        let link = registers.read(&Source::scalar(instruction.src[0].place, Type::UQ), 0)?;
        let link = registers.require(link, "a return address")?;
        let back =
            simulator.offsets.binary_search(&(link as u32)).map_err(|_| Cause::OutsideProgram)?;
        self.park(self.taken(registers, instruction)?, back);
        let inside = (link >> 32) as u32 & !self.waiting_at(back);
        self.go_to(if inside == 0 { back } else { self.next + 1 });
        Ok(())
    }
}
