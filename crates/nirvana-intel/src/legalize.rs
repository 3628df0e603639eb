//! Makes every instruction legal. It knows no rule itself: it asks the validator what is at fault,
//! and tries another region, another order, a narrower instruction, or a copy of that operand.

use crate::compile::refuse;
use crate::machine::{Function, Item, Op, Virtual};
use nirvana_eu::{
    Condition, Destination, Format, Instruction, Opcode, Options, Place, Region, Slot, Source,
    Type, text, validate,
};
use nirvana_passes::Error;
use rustc_hash::FxHashMap;

/// Each operand can need a copy, at each width.
const MAX_DEPTH: u32 = 12;

pub fn legalize(f: &mut Function) -> Result<(), Error> {
    let items = std::mem::take(&mut f.items);
    f.items.reserve(items.len() + items.len() / 4);
    let mut legalizer = Legalizer { f, constants: FxHashMap::default() };
    for item in items {
        match item {
            Item::Op(op)
                if matches!(
                    op.inst.opcode.format(),
                    Format::Unary | Format::Binary | Format::Ternary
                ) =>
            {
                legalizer.emit(op, 0)?
            }
            // A constant's register is set only on the way here.
            Item::Label(_) => {
                legalizer.constants.clear();
                legalizer.f.items.push(item);
            }
            Item::Op(_) => legalizer.f.items.push(item),
        }
    }
    Ok(())
}

struct Legalizer<'a> {
    f: &'a mut Function,
    constants: FxHashMap<(u64, u32), Virtual>,
}

/// The instruction with the usual regions for its strides, or else with rows of one element.
fn shaped(mut inst: Instruction, usual: bool) -> Instruction {
    for source in &mut inst.src {
        if let Some(stride) = source.region.stride() {
            source.region = if usual || inst.exec_size == 1 {
                Region::strided(stride, source.ty, inst.exec_size)
            } else {
                Region::new(stride, 1, 0)
            };
        }
    }
    inst
}

/// The same for `count` channels from the `first`.
fn narrowed(mut op: Op, first: u8, count: u8) -> Op {
    let inst = &mut op.inst;
    inst.dst.place = inst.dst.place.advanced(inst.dst.element_offset(first.into()));
    for source in &mut inst.src {
        source.place = source.place.advanced(source.element_offset(first.into()));
    }
    (inst.exec_size, inst.first_channel) = (count, inst.first_channel + first);
    op
}

/// The same with its last two sources exchanged, if there is such an instruction.
fn exchanged(mut op: Op) -> Option<Op> {
    use Condition::{Greater, GreaterOrEqual, Less, LessOrEqual};
    let inst = &mut op.inst;
    match inst.opcode {
        Opcode::Add
        | Opcode::Mul
        | Opcode::Mad
        | Opcode::And
        | Opcode::Or
        | Opcode::Xor
        | Opcode::Avg => {}
        Opcode::Sel => inst.predicate.iter_mut().for_each(|predicate| predicate.invert ^= true),
        Opcode::Cmp => {
            let mirrors = [
                (Less, Greater),
                (Greater, Less),
                (LessOrEqual, GreaterOrEqual),
                (GreaterOrEqual, LessOrEqual),
            ];
            inst.condition = mirrors
                .iter()
                .find(|pair| Some(pair.0) == inst.condition)
                .map(|pair| pair.1)
                .or(inst.condition);
        }
        _ => return None,
    }
    let last = inst.sources().len() - 1;
    inst.src.swap(last - 1, last);
    op.src.swap(last - 1, last);
    Some(op)
}

impl Legalizer<'_> {
    /// The instruction in a legal shape, or the operand at fault.
    fn judge(&self, op: &Op) -> Result<Instruction, Slot> {
        let fault = |inst: &Instruction| {
            validate::violations(self.f.generation, inst).next().map(|violation| violation.slot)
        };
        let usual = shaped(op.inst, true);
        let Some(slot) = fault(&usual) else { return Ok(usual) };
        let columns = shaped(op.inst, false);
        if columns != usual && fault(&columns).is_none() { Ok(columns) } else { Err(slot) }
    }

    fn emit(&mut self, mut op: Op, depth: u32) -> Result<(), Error> {
        let mut slot = match self.judge(&op) {
            Ok(inst) => {
                self.f.items.push(Item::Op(Op { inst, ..op }));
                return Ok(());
            }
            Err(_) if depth > MAX_DEPTH => {
                return refuse(format!(
                    "internal error: cannot legalise {}",
                    text::print_instruction(self.f.generation, &op.inst)
                ));
            }
            Err(slot) => slot,
        };
        // What is wrong with only four channels is not a matter of width.
        let size = op.inst.exec_size;
        let narrow = |op| self.judge(&narrowed(op, 0, size.min(4)));
        match narrow(op) {
            Ok(_) if size > 4 => {
                return [0, size / 2]
                    .into_iter()
                    .try_for_each(|first| self.emit(narrowed(op, first, size / 2), depth + 1));
            }
            Ok(_) => {}
            Err(fault) => slot = fault,
        }
        if let Some(other) = exchanged(op).filter(|&other| narrow(other).is_ok()) {
            return self.emit(other, depth + 1);
        }
        if matches!(slot, Slot::Whole | Slot::Destination) {
            return self.through_temporary(op, depth + 1);
        }
        let index = slot as usize - Slot::Source0 as usize;
        (op.src[index], op.inst.src[index]) = self.copy_source(&op, index, depth + 1)?;
        self.emit(op, depth + 1)
    }

    fn temporary(&mut self, exec_size: u8, step: u32) -> Virtual {
        self.f.add_virtual(u32::from(exec_size) * step, if exec_size == 1 { 16 } else { 32 })
    }

    /// A move for the same channels.
    fn copy(like: &Instruction, dst: Destination, source: Source) -> Instruction {
        let copy = Instruction::new(Opcode::Mov, like.exec_size, dst, &[source])
            .with(like.options & Options::NO_MASK);
        Instruction { first_channel: like.first_channel, ..copy }
    }

    /// The source in a packed register of its own, and no narrower than a word.
    fn copy_source(
        &mut self,
        op: &Op,
        index: usize,
        depth: u32,
    ) -> Result<(Option<Virtual>, Source), Error> {
        let source = op.inst.src[index];
        let ty = match source.ty {
            Type::B => Type::W,
            Type::UB => Type::UW,
            ty => ty,
        };
        let (start, scalar) = (Place::general(0), source.region.stride() == Some(0));
        let key =
            if let Place::Immediate(bits) = source.place { Some((bits, ty.size())) } else { None };
        let known = key.and_then(|key| self.constants.get(&key).copied());
        let register = known.unwrap_or_else(|| {
            if scalar {
                self.f.add_virtual(ty.size().max(4), ty.size().max(4))
            } else {
                self.temporary(op.inst.exec_size, ty.size().max(4))
            }
        });
        if known.is_none() {
            let like = if scalar {
                Instruction::bare(Opcode::Mov).with(Options::NO_MASK)
            } else {
                op.inst
            };
            let inst = Self::copy(
                &like,
                Destination::new(start, ty),
                Source { negate: false, abs: false, ..source },
            );
            self.emit(Op { inst, dst: Some(register), src: [op.src[index], None, None] }, depth)?;
            self.constants.extend(key.map(|key| (key, register)));
        }
        Ok((
            Some(register),
            Source { place: start, ty, region: Region::new((!scalar).into(), 1, 0), ..source },
        ))
    }

    /// Writes the result as the execution type would have it, and moves it from there.
    fn through_temporary(&mut self, op: Op, depth: u32) -> Result<(), Error> {
        let (inst, ty) = (op.inst, op.inst.dst.ty);
        let step = inst.execution_size_bytes().max(ty.size()).max(4);
        let register = self.temporary(inst.exec_size, step);
        let dst = Destination::new(Place::general(0), ty).with_stride((step / ty.size()) as u8);
        self.emit(Op { inst: Instruction { dst, ..inst }, dst: Some(register), ..op }, depth)?;
        if inst.dst.place.is_null() {
            return Ok(());
        }
        let mut back =
            Self::copy(&inst, inst.dst, Source::new(dst.place, ty, Region::new(dst.stride, 1, 0)));
        (back.predicate, back.flag) =
            (inst.predicate.filter(|_| inst.opcode != Opcode::Sel), inst.flag);
        self.emit(Op { inst: back, dst: op.dst, src: [Some(register), None, None] }, depth)
    }
}
