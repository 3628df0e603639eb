//! Operations on one invocation's values that only move lanes or form pointers.

use super::Active;
use crate::error::fail;
use crate::{Interpreter, Lane, Result};
use nirvana_ir::{Op, Props, Swizzle, Value};

impl Interpreter<'_> {
    /// Runs an instruction whose result depends on its operands alone.
    #[inline]
    pub(crate) fn compute(&mut self, inst: Value, seat: usize) -> Result<()> {
        let (module, op, imm) = (self.module, self.module.op(inst), self.module[inst].imm);
        let args = module.args(inst);
        self.scratch.clear();
        match op {
            Op::Select => self.select(inst, seat),
            _ if op.is(Props::FOLDS) && op.is(Props::PER_COMPONENT) => {
                return self.per_component(inst, Active { mask: 1, helpers: 0, first_seat: seat });
            }
            Op::Bitcast if self.width(module.ty(inst)) == self.width(module.ty(args[0])) => {
                self.append(args[0], seat);
            }
            _ if op.is(Props::FOLDS) => self.across_lanes(op, args, module.ty(inst), seat),
            Op::Copy | Op::CopyLogical | Op::Construct | Op::ConstComposite => {
                args.iter().for_each(|&arg| self.append(arg, seat));
            }
            Op::SampledImage => {
                let [image, sampler] = module.first_args(inst).map(|arg| self.scalar(arg, seat));
                let both = Lane::from(image.bits & 0xffff_ffff | sampler.bits >> 32 << 32);
                self.scratch.push(both.tainted(image.poison().or(sampler.poison())));
            }
            Op::TexelsResident => self.scratch.push(true.into()),
            Op::ToGeneric | Op::FromGeneric | Op::Image => self.append(args[0], seat),
            Op::Extract => {
                let from = self.span(args[0], seat).start + self.first_lane(args[0], imm);
                let to = self.span(inst, seat);
                self.lanes.copy_within(from..from + to.len(), to.start);
            }
            Op::Insert => {
                let (whole, part) = (self.span(args[0], seat), self.span(args[1], seat));
                let start = self.span(inst, seat).start;
                let at = start + self.first_lane(args[0], imm);
                self.lanes.copy_within(whole, start);
                self.lanes.copy_within(part, at);
            }
            Op::Shuffle => {
                let sources = self.span(args[0], seat).chain(self.span(args[1], seat));
                for lane in 0..module.ty(inst).lanes() {
                    let source = sources.clone().nth(Swizzle(imm).get(lane) as usize);
                    self.scratch.push(source.map_or(Lane::poisoned(inst), |at| self.lanes[at]));
                }
            }
            Op::ExtractDynamic | Op::InsertDynamic => self.dynamic_lane(inst, seat),
            _ => {
                let Some(lane) = self.address_arithmetic(inst, seat) else {
                    fail!(Unsupported, "the interpreter does not run this instruction");
                };
                self.scratch.push(lane);
            }
        }
        self.set(inst, seat);
        Ok(())
    }

    fn first_lane(&self, whole: Value, index: u64) -> usize {
        let ty = self.module.ty(whole);
        self.layouts.part(self.module, ty, index, Default::default()).first_lane as usize
    }

    /// Poison in the operand that is not chosen does no harm.
    fn select(&mut self, inst: Value, seat: usize) {
        let [condition, yes, no] = self.module.first_args(inst).map(|arg| self.span(arg, seat));
        for (lane, (yes, no)) in yes.zip(no).enumerate() {
            let condition = self.lanes[condition.start + lane.min(condition.len() - 1)];
            let chosen = self.lanes[if condition.bits & 1 == 1 { yes } else { no }];
            self.scratch.push(chosen.tainted(condition.poison()));
        }
    }

    fn dynamic_lane(&mut self, inst: Value, seat: usize) {
        let args = self.module.args(inst);
        let index = self.scalar(args[args.len() - 1], seat);
        self.append(args[0], seat);
        match index.get().filter(|&index| index < self.scratch.len() as u64) {
            None => self.scratch.fill(Lane::poisoned(index.poison().unwrap_or(inst))),
            Some(index) if args.len() == 2 => self.scratch[0] = self.scratch[index as usize],
            Some(index) => self.scratch[index as usize] = self.scalar(args[1], seat),
        }
    }
}
