//! Branches, calls and barriers.
//!
//! Invocations that part wait at the blocks that they branch to, and the earliest block in
//! structured order runs next. That makes them meet again at each merge and continue block.

use super::Active;
use crate::error::fail;
use crate::{Interpreter, Result};
use nirvana_ir::spv::{built_in, decoration, scope};
use nirvana_ir::{Block, Edge, Func, Modes, Module, Op, Value};
use smallvec::SmallVec;

/// Invocations that wait to enter a block. The least rank goes first.
struct Waiting {
    rank: u128,
    block: Block,
    mask: u64,
}

struct Frame {
    call: Value,
    /// The invocations that made the call.
    mask: u64,
    /// How many of the waiting belong to outer frames.
    outer_waiting: usize,
}

/// Where the invocations of a subgroup have got to.
pub struct Subgroup {
    first_seat: usize,
    next: Value,
    mask: u64,
    /// For each frame, in falling order of rank.
    waiting: SmallVec<[Waiting; 4]>,
    frames: SmallVec<[Frame; 4]>,
    pub helpers: u64,
    pub killed: u64,
}

impl Subgroup {
    pub fn new(module: &Module, func: Func, first_seat: usize, len: usize) -> Self {
        Self {
            first_seat,
            next: module[module[func].entry].first(),
            mask: u64::MAX >> (64 - len),
            waiting: SmallVec::new(),
            frames: SmallVec::new(),
            helpers: 0,
            killed: 0,
        }
    }

    fn active(&self) -> Active {
        Active { mask: self.mask, helpers: self.helpers, first_seat: self.first_seat }
    }

    fn outer_waiting(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.outer_waiting)
    }

    fn wait(&mut self, rank: u128, block: Block, mask: u64) {
        let outer = self.outer_waiting();
        match self.waiting[outer..].binary_search_by(|other| rank.cmp(&other.rank)) {
            Ok(at) => self.waiting[outer + at].mask |= mask,
            Err(at) => self.waiting.insert(outer + at, Waiting { rank, block, mask }),
        }
    }

    /// Finds invocations to run if none is running. Returns whether there are any.
    #[inline]
    fn schedule(&mut self, module: &Module) -> bool {
        while self.mask == 0 {
            if self.waiting.len() > self.outer_waiting() {
                let Some(Waiting { block, mask, .. }) = self.waiting.pop() else { break };
                (self.next, self.mask) = (module[block].first(), mask);
            } else {
                let Some(frame) = self.frames.pop() else { break };
                (self.next, self.mask) = (module[frame.call].next(), frame.mask & !self.killed);
            }
        }
        self.mask != 0
    }
}

impl Interpreter<'_> {
    /// Runs a subgroup to its end, or past the next workgroup barrier, which it gives.
    pub(crate) fn resume(&mut self, subgroup: &mut Subgroup) -> Result<Option<Value>> {
        let module = self.module;
        while subgroup.schedule(module) {
            let inst = subgroup.next;
            subgroup.next = module[inst].next();
            if self.step(inst, subgroup).map_err(|error| error.at(module, inst))? {
                return Ok(Some(inst));
            }
        }
        Ok(None)
    }

    /// Returns whether the subgroup must wait for the rest of its workgroup.
    #[inline]
    fn step(&mut self, inst: Value, subgroup: &mut Subgroup) -> Result<bool> {
        let (module, active) = (self.module, subgroup.active());
        let Some(left) = self.steps_left.checked_sub(active.mask.count_ones().into()) else {
            fail!(StepLimit, "still running after {} steps", self.options.step_limit);
        };
        self.steps_left = left;
        match module.op(inst) {
            Op::Branch | Op::BranchIf | Op::Switch => self.branch(inst, subgroup)?,
            Op::Call => self.enter(inst, subgroup)?,
            Op::Return => {
                for seat in active.seats() {
                    self.scratch.clear();
                    module.args(inst).iter().for_each(|&result| self.append(result, seat));
                    subgroup.frames.last().inspect(|frame| self.set(frame.call, seat));
                }
                subgroup.mask = 0;
            }
            Op::Unreachable => fail!(Undefined, "it was reached"),
            Op::GenericExit => fail!(Unsupported, "the interpreter does not run this instruction"),
            Op::Kill | Op::Terminate | Op::TerminateIf => {
                subgroup.killed |= self.chosen(inst, active)?;
                subgroup.mask &= !subgroup.killed;
            }
            Op::Demote | Op::DemoteIf => {
                let mask = self.chosen(inst, active)?;
                subgroup.helpers |= mask;
                self.tell_helpers(Active { mask, ..active })?;
            }
            Op::ControlBarrier => {
                let execution = self.scalar(module.arg(inst, 0), active.first_seat).bits;
                return Ok(execution <= scope::Workgroup.into());
            }
            Op::Generic => return self.generic(inst, active),
            _ => self.execute(inst, active)?,
        }
        Ok(false)
    }

    /// A helper may branch on anything, since nothing that it does can be seen.
    fn condition(&self, value: Value, seat: usize, active: Active) -> Result<u64> {
        let lane = self.scalar(value, seat);
        if active.is_helper(seat) { Ok(lane.bits) } else { self.defined(lane, "condition") }
    }

    /// The invocations for which an instruction's condition holds, if it has one.
    fn chosen(&self, inst: Value, active: Active) -> Result<u64> {
        let Some(&condition) = self.module.args(inst).first() else { return Ok(active.mask) };
        active.members().try_fold(0, |mask, member| {
            Ok(mask
                | (self.condition(condition, active.first_seat + member, active)? & 1) << member)
        })
    }

    fn tell_helpers(&mut self, demoted: Active) -> Result<()> {
        let module = self.module;
        for &input in module.globals.iter().filter(|&&value| module.mode(value) == Modes::INPUT) {
            if module.decoration_word(input, decoration::BuiltIn)
                == Some(built_in::HelperInvocation)
            {
                self.scratch.clear();
                self.scratch.push(true.into());
                let (pointer, ty) = (self.scalar(input, 0), nirvana_ir::Type::BOOL);
                demoted.seats().try_for_each(|seat| self.store(pointer, ty, seat))?;
            }
        }
        Ok(())
    }

    fn branch(&mut self, inst: Value, subgroup: &mut Subgroup) -> Result<()> {
        let (module, active) = (self.module, subgroup.active());
        let block = module[inst].block();
        for member in active.members() {
            let seat = active.first_seat + member;
            let edge = match module.op(inst) {
                Op::Branch => 0,
                Op::BranchIf => !self.condition(module.arg(inst, 0), seat, active)? as u32 & 1,
                _ if module.cases(block).is_empty() => 0,
                _ => {
                    let selector = self.condition(module.arg(inst, 0), seat, active)?;
                    let case = module.cases(block).iter().find(|case| case.value == selector);
                    case.map_or(0, |case| case.edge)
                }
            };
            let Edge { target, args } = module.edges(block)[edge as usize];
            self.scratch.clear();
            module[args].iter().for_each(|&arg| self.append(arg, seat));
            self.set_params(target, seat);
            subgroup.wait(self.rank(block, target), target, 1 << member);
        }
        subgroup.mask = 0;
        Ok(())
    }

    /// A kernel's loops are not in one piece. So deeper loops go first there, and a trip ends for
    /// all invocations before the next begins.
    #[inline]
    fn rank(&self, from: Block, to: Block) -> u128 {
        let position = self.cfg.position(to) as u128;
        let Some(loops) = &self.loops else { return position };
        let enters = loops.innermost(to) == to && !loops.contains(to, from);
        let repeats = self.cfg.dominates(to, from);
        let shallowness = !(loops.depth(to) - u32::from(enters));
        let earliest = u128::from(self.earliest[to]);
        u128::from(shallowness) << 65 | u128::from(repeats) << 64 | earliest << 32 | position
    }

    /// Shares the scratch lanes out among a block's parameters.
    #[inline]
    fn set_params(&mut self, block: Block, seat: usize) {
        let mut given = self.scratch.iter();
        for &param in self.module.params(block) {
            let span = self.span(param, seat);
            self.lanes[span].iter_mut().zip(&mut given).for_each(|(to, from)| *to = *from);
        }
    }

    /// Gives a function the arguments in the scratch lanes.
    pub(crate) fn pass_arguments(&mut self, func: Func, seat: usize) -> Result<()> {
        let entry = self.module[func].entry;
        self.set_params(entry, seat);
        for at in 0..self.copies.len() {
            let (param, copy) = self.copies[at];
            if self.module[param].block() == entry {
                let size = self.memory.object(copy).size as u64;
                self.copy_bytes(copy.into(), self.scalar(param, seat), size, seat)?;
                self.fill(param, seat, copy.into());
            }
        }
        Ok(())
    }

    fn enter(&mut self, call: Value, subgroup: &mut Subgroup) -> Result<()> {
        let (module, callee) = (self.module, self.module[call].callee());
        if !module.is_defined(callee) {
            let name = module.name(module[callee].notes, nirvana_ir::Note::WHOLE);
            fail!(Input, "the function {:?} is imported; link it first", name.unwrap_or_default());
        }
        if subgroup.frames.iter().any(|frame| module[frame.call].callee() == callee) {
            fail!(Unsupported, "the call is recursive");
        }
        for seat in subgroup.active().seats() {
            self.scratch.clear();
            module.args(call).iter().for_each(|&arg| self.append(arg, seat));
            self.pass_arguments(callee, seat)?;
        }
        let outer_waiting = subgroup.waiting.len();
        subgroup.frames.push(Frame { call, mask: subgroup.mask, outer_waiting });
        subgroup.next = module[module[callee].entry].first();
        Ok(())
    }
}
