//! Arithmetic, by the opcode table, and how poison spreads through it.

use super::Active;
use super::convert::{convert, rounding};
use crate::error::fail;
use crate::lane::first_poison;
use crate::{Interpreter, Lane, Result};
use nirvana_ir::spv::decoration;
use nirvana_ir::{Flags, Number, Op, Props, Scalar, Shape, Type, TypeKind, Value};
use std::array::from_fn;

/// The most operands that an arithmetic operation has.
const MAX_ARGS: usize = 4;

/// How many leading operands an operation is monotone in, bit by bit. Running it with their unknown
/// bits clear and then set shows just which bits of the result are unknown.
fn monotone_operands(op: Op) -> usize {
    use Op::*;
    match op {
        IAnd | IOr | And | Or | BitFieldInsert | BitSelect => 2,
        U2U | S2S | Shl | UShr | SShr | Rotl | Rotr | BitFieldUExtract | BitFieldSExtract => 1,
        ExtractU8 | ExtractI8 | ExtractU16 | ExtractI16 => 1,
        Bitcast | PackDouble2x32 | UnpackDouble2x32 | Transpose | Any | All => 1,
        _ => 0,
    }
}

/// Whether an operation breaks its promise not to wrap.
fn wraps(op: Op, flags: Flags, args: &[Scalar], result: Scalar) -> bool {
    let breaks = |flag, value: fn(Scalar) -> i128| {
        let (x, y) = (value(args[0]), value(args[args.len() - 1]));
        let exact = match op {
            Op::IAdd => Some(x + y),
            Op::ISub => Some(x - y),
            Op::IMul => x.checked_mul(y),
            Op::INeg => Some(-x),
            Op::Shl => Some(x << (y & 63)),
            _ => return false,
        };
        flags.contains(flag) && exact != Some(value(result))
    };
    breaks(Flags::NO_SIGNED_WRAP, |x| x.signed().into())
        || breaks(Flags::NO_UNSIGNED_WRAP, |x| x.bits().into())
}

/// One lane of an operation that is defined for all operands, which have the result's width.
pub fn apply(op: Op, args: &[Lane], width: u32) -> Lane {
    let mut numbers = [Scalar::from_bool(false); MAX_ARGS];
    numbers.iter_mut().zip(args).for_each(|(number, lane)| *number = lane.number(width));
    let outcome = op.eval(&numbers[..args.len()], width).expect("the table gives its value");
    Lane::from(outcome.value).tainted(first_poison(args))
}

impl Interpreter<'_> {
    /// Runs a per-component operation in each of some seats.
    pub(super) fn per_component(&mut self, inst: Value, active: Active) -> Result<()> {
        match self.module.args(inst).len() {
            1 => self.with_operands::<1>(inst, active),
            2 => self.with_operands::<2>(inst, active),
            3 => self.with_operands::<3>(inst, active),
            _ => self.with_operands::<MAX_ARGS>(inst, active),
        }
    }

    fn with_operands<const N: usize>(&mut self, inst: Value, active: Active) -> Result<()> {
        let (module, args) = (self.module, self.module.first_args::<N>(inst));
        let nirvana_ir::Inst { op, ty, flags, .. } = module[inst];
        let (widths, width) = (args.map(|arg| module.ty(arg).bits()), ty.bits());
        if widths.contains(&0) || width == 0 {
            fail!(Unsupported, "the interpreter does arithmetic only on scalars and vectors");
        }
        let device = self.options.device;
        let unusual = Flags::DECORATED | Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP;
        let is_plain = !flags.intersects(unusual)
            && !op.is(Props::PARTIAL | Props::POISONS)
            && device.is_exact(module.ty(args[0]))
            && device.is_exact(ty);
        // A scalar serves all lanes.
        let steps = args.map(|arg| usize::from(module.ty(arg).is_vector()));
        for seat in active.seats() {
            let starts = args.map(|arg| self.span(arg, seat).start);
            for (lane, to) in self.span(inst, seat).enumerate() {
                let lanes: [&Lane; N] = from_fn(|at| &self.lanes[starts[at] + lane * steps[at]]);
                self.lanes[to] = if is_plain && lanes.iter().all(|lane| lane.unknown == 0) {
                    let numbers: [Scalar; N] = from_fn(|at| lanes[at].number(widths[at]));
                    op.eval(&numbers, width).expect("the table gives its value").value.into()
                } else {
                    let lanes: [Lane; N] =
                        from_fn(|at| device.operand(*lanes[at], module.ty(args[at])));
                    device.result(op, self.one_lane(inst, &lanes, &widths)?, ty)
                };
            }
        }
        Ok(())
    }

    #[inline]
    fn one_lane(&self, inst: Value, args: &[Lane], widths: &[u32]) -> Result<Lane> {
        let nirvana_ir::Inst { op, ty, flags, .. } = self.module[inst];
        let mut numbers = [Scalar::from_bool(false); MAX_ARGS];
        (0..args.len()).for_each(|at| numbers[at] = args[at].number(widths[at]));
        let numbers = &numbers[..args.len()];
        let outcome = op.eval(numbers, ty.bits()).expect("the table gives its value");
        let (result, inherited) = (Lane::from(outcome.value), first_poison(args));
        if flags.contains(Flags::DECORATED) {
            let rounding =
                self.module.decoration_word(inst, decoration::FPRoundingMode).map(rounding);
            let notes = self.module.notes_of(inst);
            let saturates =
                self.module.decoration(notes, decoration::SaturatedConversion).is_some();
            if let Some(converted) = convert(op, numbers[0], ty.bits(), rounding, saturates) {
                return Ok(Lane::from(converted).tainted(inherited));
            }
        }
        if let Some(undefined) = outcome.undefined {
            if self.options.lenient && undefined.is_true() {
                return Ok(result.tainted(inherited.or(Some(inst))));
            }
            if let ([_, divisor], false) = (args, self.options.lenient) {
                self.defined(*divisor, "divisor")?;
            }
            match numbers {
                _ if !undefined.is_true() => {}
                [x] if inherited.is_none() => fail!(Undefined, "{} is out of range", x.to_f64()),
                [_, y] if y.bits() == 0 => fail!(Undefined, "division by zero"),
                [_, _] => fail!(Undefined, "the quotient overflows"),
                _ => {}
            }
        }
        let promises = flags.intersects(Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP);
        if outcome.poison.is_some_and(Scalar::is_true)
            || (promises && wraps(op, flags, numbers, outcome.value))
        {
            return Ok(result.tainted(inherited.or(Some(inst))));
        }
        let Some(origin) = inherited else { return Ok(result) };
        // Poison that arithmetic made spoils whatever it meets. Any other is just unknown bits.
        let spoils =
            |lane: &Lane| lane.poison().is_some_and(|v| self.module.op(v).is(Props::FOLDS));
        if first_poison(&args[monotone_operands(op)..]).is_some() || args.iter().any(spoils) {
            return Ok(result.tainted(inherited));
        }
        let [low, high] = [false, true].map(|set| {
            let extreme = |(lane, &width): (&Lane, _)| lane.extreme(width, set);
            let numbers: smallvec::SmallVec<[_; 4]> =
                args.iter().zip(widths).map(extreme).collect();
            op.eval(&numbers, ty.bits()).map_or(outcome.value, |outcome| outcome.value)
        });
        Ok(Lane::between(low, high, origin))
    }

    /// Appends to the scratch lanes the result, of type `ty`, of an operation that mixes lanes.
    pub(super) fn across_lanes(&mut self, op: Op, args: &[Value], ty: Type, seat: usize) {
        let shape = Shape { bits: self.width(ty), rows: self.column(ty).lanes() as usize };
        let [mut operands, mut results] = std::mem::take(&mut self.numbers);
        let mut evaluate = |set: bool, results: &mut Vec<Scalar>| {
            operands.clear();
            let mut bounds = [0; MAX_ARGS + 1];
            for (at, &arg) in args.iter().enumerate() {
                let width = self.width(self.module.ty(arg));
                let number = |lane: &Lane| match lane.get() {
                    Some(bits) => Scalar::new(bits, width),
                    None => lane.extreme(width, set),
                };
                operands.extend(self.read(arg, seat).iter().map(number));
                bounds[at + 1] = operands.len();
            }
            let parts: [&[Scalar]; MAX_ARGS] =
                from_fn(|at| operands.get(bounds[at]..bounds[at + 1]).unwrap_or(&[]));
            op.eval_lanes().expect("the table gives its value")(
                &parts[..args.len()],
                shape,
                results,
            );
        };
        results.clear();
        evaluate(false, &mut results);
        let count = results.len();
        match args.iter().find_map(|&arg| first_poison(self.read(arg, seat))) {
            None if self.options.device.error.is_some() => {
                let device = self.options.device;
                self.scratch.extend(results.iter().map(|&x| device.result(op, x.into(), ty)));
            }
            None => self.scratch.extend(results.iter().map(|&number| Lane::from(number))),
            Some(origin) if monotone_operands(op) > 0 => {
                evaluate(true, &mut results);
                let lane = |at| Lane::between(results[at], results[count + at], origin);
                self.scratch.extend((0..count).map(lane));
            }
            Some(origin) => {
                // The members of a struct are two results of a per-component operation.
                let is_pair = matches!(self.module.types.kind(ty), TypeKind::Struct { .. });
                for (at, &number) in results.iter().enumerate() {
                    let own = |&arg| self.read(arg, seat).get(at % shape.rows)?.poison();
                    let poison = if is_pair { args.iter().find_map(own) } else { Some(origin) };
                    self.scratch.push(Lane::from(number).tainted(poison));
                }
            }
        }
        self.numbers = [operands, results];
    }
}
