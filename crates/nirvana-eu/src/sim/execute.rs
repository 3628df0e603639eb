//! An ordinary instruction across its channels: operands, predicate, flags and accumulator.

use super::Cause;
use super::arithmetic::{self, Number};
use super::float::{self, Controls};
use super::registers::{Registers, locate};
use super::value::Value;
use crate::isa::{
    File, Generation, Instruction, Opcode, Options, Place, PredicateMode, Register, Type,
};
use smallvec::SmallVec;

/// The numbers of the set bits.
pub fn channels(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let channel = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(channel)
    })
}

/// A bit for each channel of an instruction.
pub fn all_channels(instruction: &Instruction) -> u32 {
    ((1u64 << instruction.exec_size) - 1) as u32
}

fn flag_bit(instruction: &Instruction, channel: u32) -> u32 {
    (16 * u32::from(instruction.flag.0) + u32::from(instruction.first_channel) + channel) % 64
}

/// Which of the `enabled` channels pass the predicate, counted from the instruction's first.
pub fn predicate(
    registers: &mut Registers,
    instruction: &Instruction,
    enabled: u32,
) -> Result<Value, Cause> {
    use PredicateMode::*;
    let Some(predicate) = instruction.predicate else { return Ok(Value::known(enabled.into())) };
    let mut passed = Value::default();
    for channel in channels(enabled) {
        let bit = flag_bit(instruction, channel);
        let group = |size: u32| ((1u64 << size) - 1) << (bit & !(size - 1));
        let used = match predicate.mode {
            Normal => group(1),
            AnyV | AllV => group(1) | group(1).rotate_left(32),
            Any2H | All2H => group(2),
            Any4H | All4H => group(4),
            Any8H | All8H => group(8),
            Any16H | All16H => group(16),
            Any32H | All32H => group(32),
            X | Y | Z | W => return Cause::not_modelled("Align16 predicates"),
        };
        let all = matches!(predicate.mode, AllV | All2H | All4H | All8H | All16H | All32H);
        let flags = registers.flags(used);
        // One bit is enough to decide: a set one for "any", a clear one for "all".
        let deciding = used & if all { !flags.bits } else { flags.bits };
        let undecided = deciding & !flags.undefined == 0 && used & flags.undefined != 0;
        passed.bits |= u64::from((deciding != 0) ^ all ^ predicate.invert) << channel;
        passed.undefined |= u64::from(undecided) << channel;
    }
    Ok(passed)
}

/// What one channel produces.
struct Outcome {
    value: Value,
    /// Before it was cut to the destination's type.
    wide: i128,
    for_accumulator: Number,
    flag: Option<bool>,
}

struct Execution<'a> {
    instruction: &'a Instruction,
    generation: Generation,
    controls: Controls,
    /// The type that it computes in, if that is a float.
    float_type: Option<Type>,
}

pub fn run(
    registers: &mut Registers,
    instruction: &Instruction,
    generation: Generation,
    enabled: u32,
) -> Result<(), Cause> {
    let (opcode, dst) = (instruction.opcode, &instruction.dst);
    if opcode == Opcode::MathDivide {
        return divide(registers, instruction, generation, enabled);
    }
    if let (Opcode::Smov, Place::Immediate(chosen)) = (opcode, instruction.src[1].place) {
        return run(
            registers,
            &Instruction { opcode: Opcode::Mov, ..*instruction },
            generation,
            enabled & chosen as u32,
        );
    }
    let execution = Execution::new(instruction, generation, registers.controls())?;
    let passed = predicate(registers, instruction, enabled)?;
    let predicate_origin = registers.suspect;
    let running =
        if opcode == Opcode::Sel { enabled } else { (passed.bits | passed.undefined) as u32 };

    // Every channel reads before any writes.
    let mut outcomes = SmallVec::<[_; 32]>::new();
    for channel in channels(running & (u32::from(dst.write_mask) * 0x1111_1111)) {
        let mut outcome = execution.channel(registers, channel, passed.bits >> channel & 1 != 0)?;
        if passed.undefined >> channel & 1 != 0 {
            (outcome.value.undefined, registers.suspect) = (u64::MAX, predicate_origin);
        }
        outcomes.push((channel, outcome, registers.suspect));
    }
    let size = dst.ty.size() as usize;
    for (channel, outcome, origin) in outcomes {
        registers.suspect = origin;
        let undefined = !outcome.value.truncated(size).is_defined();
        if let Some(at) = registers.target(dst, channel)? {
            registers.set(at, size, outcome.value);
            registers.set_wide(at, outcome.wide);
        }
        if instruction.has(Options::ACC_WRITE) {
            let (at, number) = (execution.accumulator(channel)?, outcome.for_accumulator);
            registers.set(
                at,
                size,
                Value::known(number.to_bits(dst.ty, false, execution.controls))
                    .undefined_if(undefined),
            );
            registers.set_wide(at, number.integer());
        }
        if let Some(flag) = outcome.flag {
            registers.set_flag(
                flag_bit(instruction, channel),
                Value::known(flag.into()).undefined_if(undefined),
            );
        }
    }
    Ok(())
}

/// The quotient, and the remainder in the registers after it.
fn divide(
    registers: &mut Registers,
    instruction: &Instruction,
    generation: Generation,
    enabled: u32,
) -> Result<(), Cause> {
    let mut remainder = Instruction { opcode: Opcode::MathRemainder, ..*instruction };
    remainder.dst.place =
        instruction.dst.place.advanced(32 * u32::from(instruction.exec_size.div_ceil(8)));
    let overwrites = |part: &Instruction, source| {
        part.written().zip(part.read(source)).is_none_or(|(w, r)| w.overlap(r).is_some())
    };
    let mut parts = [Instruction { opcode: Opcode::MathQuotient, ..*instruction }, remainder];
    parts.sort_by_key(|part| overwrites(part, 0) || overwrites(part, 1));
    if overwrites(&parts[0], 0) || overwrites(&parts[0], 1) {
        return Cause::not_modelled("a `math.idiv` whose two results both overwrite its sources");
    }
    parts.iter().try_for_each(|part| run(registers, part, generation, enabled))
}

impl<'a> Execution<'a> {
    fn new(
        instruction: &'a Instruction,
        generation: Generation,
        mut controls: Controls,
    ) -> Result<Self, Cause> {
        let types = instruction.sources().iter().map(|source| source.ty);
        let float_type = types.filter(|ty| ty.is_float()).max_by_key(|ty| ty.size());
        let float_type = if instruction.is_mixed_float() { Some(Type::F) } else { float_type };
        if float_type.is_some() && controls.is_alternative() {
            return Cause::not_modelled("the alternative float mode");
        }
        if instruction.opcode == Opcode::Mov || instruction.opcode.is_math() {
            controls = controls.keeping_half_denormals();
        }
        Ok(Self { instruction, generation, controls, float_type })
    }

    /// The accumulator that is not named lies as the destination does within its register.
    fn accumulator(&self, channel: u32) -> Result<usize, Cause> {
        let dst = &self.instruction.dst;
        let first =
            Register { file: File::Accumulator, number: 0, offset: dst.place.offset() as u8 };
        locate(first, dst.element_offset(channel), dst.ty.size() as usize)
    }

    fn channel(
        &self,
        registers: &mut Registers,
        channel: u32,
        passed: bool,
    ) -> Result<Outcome, Cause> {
        let instruction = self.instruction;
        let (mut values, mut numbers) = ([Value::default(); 3], [Number::Integer(0); 3]);
        for (index, source) in instruction.sources().iter().enumerate() {
            values[index] = registers.read(source, channel)?;
            numbers[index] = Number::of(values[index].bits, source.ty, self.controls)
                .modified(source, instruction.opcode);
        }
        let [a, b, c] = numbers;
        let defined = values.iter().all(|value| value.is_defined());
        let mut outcome = match (instruction.opcode, instruction.condition) {
            (Opcode::Cmp | Opcode::Cmpn, Some(condition)) => {
                let holds = instruction.opcode == Opcode::Cmpn && b.is_nan()
                    || a.satisfies(condition, b)?;
                let wide = -i128::from(holds);
                let value = Value::known(wide as u64).undefined_if(!defined);
                return Ok(Outcome {
                    value,
                    wide,
                    for_accumulator: Number::Integer(wide),
                    flag: Some(holds),
                });
            }
            (Opcode::Sel, Some(condition)) => {
                return Ok(self.converted(if a.wins(condition, b)? { a } else { b }, !defined));
            }
            (Opcode::Sel, None) => return Ok(self.moved(usize::from(!passed), values, numbers)),
            (Opcode::Csel, Some(condition)) => {
                let mut outcome = self.moved(
                    usize::from(!c.satisfies(condition, Number::Integer(0))?),
                    values,
                    numbers,
                );
                outcome.value = outcome.value.undefined_if(!values[2].is_defined());
                return Ok(outcome);
            }
            (Opcode::Mov, _) => self.moved(0, values, numbers),
            _ => self.computed(registers, channel, values, numbers)?,
        };
        outcome.flag = match instruction.condition {
            // The result is already the correctly rounded one, so the refinement is skipped.
            _ if instruction.opcode.is_math() && instruction.opcode.is_macro() => Some(true),
            Some(condition) => {
                let result = Number::of(outcome.value.bits, instruction.dst.ty, self.controls);
                Some(result.satisfies(condition, Number::Integer(0))?)
            }
            None => None,
        };
        Ok(outcome)
    }

    fn converted(&self, number: Number, undefined: bool) -> Outcome {
        let bits = number.to_bits(
            self.instruction.dst.ty,
            self.instruction.has(Options::SATURATE),
            self.controls,
        );
        let wide = if let Number::Integer(wide) = number {
            wide
        } else {
            arithmetic::extend(bits, self.instruction.dst.ty)
        };
        Outcome {
            value: Value::known(bits).undefined_if(undefined),
            wide,
            for_accumulator: number,
            flag: None,
        }
    }

    /// One source as the result. Between equal types and without modifiers, no bit changes.
    fn moved(&self, index: usize, values: [Value; 3], numbers: [Number; 3]) -> Outcome {
        let (source, dst, value) =
            (&self.instruction.src[index], &self.instruction.dst, values[index]);
        let mut outcome = self.converted(numbers[index], !value.is_defined());
        if !source.has_modifier() && !self.instruction.has(Options::SATURATE) {
            if source.ty == dst.ty {
                outcome.value = value;
            } else if source.ty.is_integer() && dst.ty.is_integer() {
                outcome.value.undefined = arithmetic::extend(value.undefined, source.ty) as u64;
            }
        }
        outcome
    }

    fn computed(
        &self,
        registers: &mut Registers,
        channel: u32,
        values: [Value; 3],
        numbers: [Number; 3],
    ) -> Result<Outcome, Cause> {
        let instruction = self.instruction;
        let (ty, rounding) = (instruction.dst.ty, self.controls.rounding());
        let (mut accumulator, mut wide) = (Value::default(), 0);
        if instruction.opcode.reads_accumulator() {
            let at = self.accumulator(channel)?;
            (accumulator, wide) = (registers.get(at, ty.size() as usize), registers.wide(at));
        }
        let undefined = !accumulator.is_defined() || values.iter().any(|value| !value.is_defined());
        if let Some(float_type) = self.float_type {
            let mut real = arithmetic::float(
                instruction.opcode,
                numbers,
                float::decode(accumulator.bits, ty),
                rounding,
            )?;
            if float_type != ty {
                real = float::decode(real.encode(float_type, rounding), float_type).into();
            }
            return Ok(self.converted(Number::Float(real), undefined));
        }
        let integers = numbers.map(Number::integer);
        let (result, for_accumulator) =
            arithmetic::integer(instruction, self.generation, integers, wide)?;
        let mut outcome = self.converted(Number::Integer(result), undefined);
        if undefined && ty.is_integer() && !instruction.has(Options::SATURATE) {
            outcome.value.undefined = arithmetic::undefined_bits(instruction, values, integers);
        }
        Ok(Outcome { for_accumulator: Number::Integer(for_accumulator), ..outcome })
    }
}
