//! One hardware thread: how it starts, and one step of it.

use super::branch::Flow;
use super::execute::{self, all_channels};
use super::message::{Spaces, Transfer};
use super::registers::{Registers, start};
use super::value::{Cells, low_bytes};
use super::workgroup::Workgroup;
use super::{Cause, Dispatch, Simulator};
use crate::isa::{
    Destination, File, Format, Generation, Instruction, Opcode, Options, Place, REGISTER_BYTES,
    Source, Swsb, Type,
};
use crate::send::{Descriptor, Message, Operation, SharedFunction};
use crate::swsb::{Access, Doubt, Scoreboard};
use crate::text::print_instruction;
use std::fmt::Write;

/// Threads' scratch spaces are this far apart, so that running off one does not land in another.
const SCRATCH_STRIDE: u32 = 4 << 20;
/// Above the buffers of code with 32-bit addresses.
const FIRST_SCRATCH: u32 = 0xc000_0000;
/// Not zero, so that a barrier message which loses it is seen.
const BARRIER_ID: u32 = 5 << 24;

pub struct Thread {
    pub index: u32,
    pub flow: Flow,
    pub ended: bool,
    /// How many of the workgroup's completed barriers it has waited for.
    barriers_passed: u64,
    dispatched: u32,
    registers: Registers,
    scratch: Cells,
    scoreboard: Scoreboard,
}

fn bytes(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn scratch_base(thread: u32) -> u32 {
    FIRST_SCRATCH + thread * SCRATCH_STRIDE
}

impl Thread {
    pub fn new(
        generation: Generation,
        dispatch: &Dispatch,
        [x, y, z]: [u32; 3],
        index: u32,
        allow_unwritten: bool,
    ) -> Self {
        let mut registers = Registers::new(allow_unwritten);
        let scratch_size = dispatch.scratch_bytes.max(1024).next_power_of_two().ilog2() - 10;
        registers.fill(
            0,
            &bytes(&[0, x, BARRIER_ID, scratch_size, 0, scratch_base(index) | index, y, z]),
        );
        if let Some(payload) = dispatch.payloads.get(index as usize) {
            let mut whole = payload.clone();
            whole.resize(payload.len().next_multiple_of(REGISTER_BYTES as usize), 0);
            registers.fill(REGISTER_BYTES as usize, &whole);
        }
        // Seven threads share an EU, whose number has its own bits in each generation.
        let (slot, unit) = (index % 7, index / 7);
        let position = slot
            | if generation >= Generation::Gen11 {
                (unit & 3) << 4 | unit >> 2 << 7
            } else {
                unit << 8
            };
        let dispatched = dispatch.mask(index);
        registers.fill(start(File::State), &bytes(&[position, 0, dispatched, dispatched]));
        registers.fill(start(File::Control), &[0; 12]);
        Self {
            index,
            flow: Flow::new(dispatched),
            ended: false,
            barriers_passed: 0,
            dispatched,
            registers,
            scratch: Cells::undefined(dispatch.scratch_bytes as usize),
            scoreboard: Scoreboard::default(),
        }
    }

    /// The channels that the execution mask lets run, counted from the instruction's first.
    fn enabled(&self, instruction: &Instruction) -> u32 {
        let mask = if instruction.has(Options::NO_MASK) {
            u32::MAX
        } else {
            self.flow.active >> instruction.first_channel
        };
        mask & all_channels(instruction)
    }

    /// Runs the next instruction, or returns false if it has to wait for other threads.
    pub fn step(&mut self, simulator: &Simulator, group: &mut Workgroup) -> Result<bool, Cause> {
        let index = self.flow.next;
        let mut instruction =
            simulator.program.instructions.get(index).ok_or(Cause::OutsideProgram)?;
        if matches!(instruction.opcode, Opcode::Wait | Opcode::SyncBarrier) {
            if self.barriers_passed == group.barriers_completed {
                return Ok(false);
            }
            self.barriers_passed += 1;
        }
        self.registers.reader = simulator.offsets[index];
        let (written, resolved) =
            (instruction, self.with_descriptors(instruction, simulator.generation)?);
        instruction = resolved.as_ref().unwrap_or(instruction);
        if let Some(access) = simulator.accesses.get(index) {
            let known = resolved.or_else(|| self.with_direct_operands(written));
            let access = known.map_or(*access, |known| Access::of(&known, Doubt::Least));
            if let Some(hazard) = self.scoreboard.execute(instruction, &access, index) {
                return Err(Cause::MissingDependency {
                    earlier: simulator.offsets[hazard.earlier],
                    wait: hazard.wait,
                });
            }
        }
        match (instruction.opcode.format(), instruction.opcode) {
            (Format::Branch, _) => {
                return self
                    .flow
                    .branch(simulator, &mut self.registers, instruction)
                    .map(|()| true);
            }
            (_, Opcode::Illegal) => return Err(Cause::OutsideProgram),
            (_, Opcode::SyncHost) => return Cause::not_modelled("`sync.host`"),
            (Format::Bare | Format::Sync | Format::Wait, _) => {}
            (Format::Send, _) => self.send(instruction, group)?,
            _ => {
                if instruction.sources().iter().any(|source| source.place.is(File::ChannelEnable)) {
                    // It knows nothing of the dispatch mask, and moves with the first channel.
                    let mask = (self.flow.active | !self.dispatched) >> instruction.first_channel;
                    self.registers.fill(start(File::ChannelEnable), &mask.to_le_bytes());
                }
                let enabled = self.enabled(instruction);
                execute::run(&mut self.registers, instruction, simulator.generation, enabled)?;
            }
        }
        self.flow.go_to(index + 1);
        Ok(true)
    }

    /// Passes through an instruction for its partner's sake. Only an unmasked one does anything,
    /// or waits for anything.
    pub fn idle(
        &mut self,
        simulator: &Simulator,
        group: &mut Workgroup,
        index: usize,
    ) -> Result<(), Cause> {
        let instruction = &simulator.program.instructions[index];
        if !instruction.has(Options::NO_MASK) || instruction.opcode.format() == Format::Branch {
            self.scoreboard.execute(
                &Instruction::bare(instruction.opcode),
                &Access::default(),
                index,
            );
            return Ok(());
        }
        let own = std::mem::replace(&mut self.flow, Flow::new(0));
        self.flow.next = index;
        self.step(simulator, group)?;
        self.flow = own;
        Ok(())
    }

    /// Lets every in-order instruction finish.
    pub fn drain(&mut self) {
        let wait = Instruction {
            swsb: Swsb { distance: 1, token: None },
            ..Instruction::bare(Opcode::SyncNop)
        };
        self.scoreboard.execute(&wait, &Access::default(), 0);
    }

    /// A send whose descriptors are in `a0`, with their values in place.
    fn with_descriptors(
        &mut self,
        instruction: &Instruction,
        generation: Generation,
    ) -> Result<Option<Instruction>, Cause> {
        let Message { mut function, descriptor, extended } = instruction.message;
        if descriptor.immediate().and(extended.immediate()).is_some() {
            return Ok(None);
        }
        // With no channel to send for, the descriptor may have been computed from nothing.
        let idle = self.enabled(instruction) == 0;
        let mut fetch = |descriptor| match descriptor {
            Descriptor::Immediate(bits) => Ok(bits),
            Descriptor::Register(dword) => {
                let value = self.registers.get(start(File::Address) + 4 * usize::from(dword), 4);
                if idle { Ok(value.bits) } else { self.registers.require(value, "a descriptor") }
                    .map(|bits| bits as u32)
            }
        };
        let (descriptor, extended_bits) = (fetch(descriptor)?, fetch(extended)?);
        if generation < Generation::Gen12 && extended.immediate().is_none() {
            function = SharedFunction::ALL[extended_bits as usize & 0xf];
        }
        Ok(Some(Instruction {
            message: Message::immediate(function, descriptor, extended_bits & !0x3f),
            ..*instruction
        }))
    }

    /// The instruction with the registers that its indirect operands name just now.
    fn with_direct_operands(&mut self, instruction: &Instruction) -> Option<Instruction> {
        if !instruction.dst.place.is_indirect()
            && !instruction.src.iter().any(|source| source.place.is_indirect())
        {
            return None;
        }
        let mut direct = *instruction;
        let single = direct.src.iter_mut().filter(|source| !source.region.has_address_per_row());
        for place in single.map(|source| &mut source.place).chain([&mut direct.dst.place]) {
            if let Place::Indirect { address, offset } = *place {
                let pointer = self.registers.pointed_at(address.into(), offset);
                if pointer.is_defined() && pointer.bits < start(File::Accumulator) as u64 {
                    *place = Place::general(0).advanced(pointer.bits as u32);
                }
            }
        }
        Some(direct)
    }

    fn send(&mut self, instruction: &Instruction, group: &mut Workgroup) -> Result<(), Cause> {
        let enabled = self.enabled(instruction);
        let passed = execute::predicate(&mut self.registers, instruction, enabled)?;
        let enabled = self.registers.require(passed, "a send's predicate")? as u32;
        if instruction.has(Options::END_OF_THREAD) {
            self.ended = true;
            if self.flow.waiting != 0 {
                return Err(Cause::LostChannels(self.flow.waiting));
            }
        }
        let message = instruction.message;
        match message.operation().zip(message.lengths()) {
            _ if enabled == 0 => Ok(()),
            None => Cause::not_modelled(format_args!("this message: {message}")),
            Some((Operation::Barrier, _)) => {
                let header = instruction.src[0].place.advanced(8);
                let id = self.registers.read(&Source::scalar(header, Type::UD), 0)?;
                if self.registers.require(id, "a barrier's id")? as u32 & 0x0f00_0000 != BARRIER_ID
                {
                    return Cause::not_modelled("a barrier other than the one that r0.2 names");
                }
                group.arrive();
                Ok(())
            }
            Some((operation, lengths)) => {
                let base = u64::from(scratch_base(self.index));
                let scratch_addresses = base..base + u64::from(SCRATCH_STRIDE);
                let spaces = Spaces {
                    memory: group.memory,
                    shared: &mut group.shared,
                    scratch: &mut self.scratch,
                    scratch_addresses,
                };
                Transfer {
                    spaces,
                    registers: &mut self.registers,
                    instruction,
                    lengths,
                    enabled,
                    reply: Vec::new(),
                }
                .run(operation)
            }
        }
    }

    /// An instruction that has just run under the mask `active`, and what its destination holds.
    pub fn trace_line(&mut self, simulator: &Simulator, index: usize, active: u32) -> String {
        let instruction = &simulator.program.instructions[index];
        let mut line =
            format!("{:#06x} {active:08x} {}", simulator.offsets[index], simulator.listing(index));
        let (mut dst, mut count) = (instruction.dst, u32::from(instruction.exec_size));
        if instruction.opcode.is_send() {
            let resolved = self.with_descriptors(instruction, simulator.generation).ok().flatten();
            count =
                8 * u32::from(resolved.unwrap_or(*instruction).message.reply_length().unwrap_or(0));
            dst = Destination::new(dst.place, Type::UD);
        }
        let size = dst.ty.size() as usize;
        for channel in 0..count {
            let Ok(Some(at)) = self.registers.target(&dst, channel) else { break };
            let value = self.registers.peek(at, size);
            line.push_str(if channel == 0 { " => " } else { " " });
            _ = match value.is_defined() {
                true => write!(line, "{:x}", value.bits),
                false if value.undefined != low_bytes(size) => write!(line, "{:x}?", value.bits),
                false => write!(line, "?"),
            };
        }
        if instruction.condition.is_some() {
            let flags = self.registers.flags(0);
            _ = write!(line, " flags {:016x}", flags.bits & !flags.undefined);
        }
        line
    }
}

impl Simulator {
    pub(super) fn listing(&self, index: usize) -> String {
        let instruction = self
            .program
            .instructions
            .get(index)
            .and_then(|_| self.program.resolved(index, &self.offsets).ok());
        instruction.map_or_else(
            || "the end of the code".to_owned(),
            |found| print_instruction(self.generation, &found),
        )
    }
}
