//! Comparisons, booleans in the flag register, and choosing by them.

use super::arithmetic::Kind::{self, Float, Signed, Unsigned};
use super::operand::{Base, Operand, Parts};
use super::{Selected, Selector, unsupported};
use nirvana_eu::Condition::{self, Equal, Greater, GreaterOrEqual, Less, NotEqual};
use nirvana_eu::{Flag, Opcode, Options, Place, Type};
use nirvana_ir::{Op, Value};

/// The one `cmp` that decides an operation, and whether its answer is the opposite.
fn as_one_test(op: Op) -> Option<(Condition, Kind, bool)> {
    Some(match op {
        Op::IEq => (Equal, Signed, false),
        Op::INe => (NotEqual, Signed, false),
        Op::ULt => (Less, Unsigned, false),
        Op::UGe => (GreaterOrEqual, Unsigned, false),
        Op::SLt => (Less, Signed, false),
        Op::SGe => (GreaterOrEqual, Signed, false),
        Op::FEq => (Equal, Float, false),
        Op::FNeU | Op::IsNan => (NotEqual, Float, false),
        Op::FLt => (Less, Float, false),
        Op::FGe => (GreaterOrEqual, Float, false),
        Op::FLtU => (GreaterOrEqual, Float, true),
        Op::FGeU => (Less, Float, true),
        _ => return None,
    })
}

impl Selector<'_> {
    fn compared(&mut self, inst: Value, kind: Kind) -> Selected<[Operand; 2]> {
        let args = self.m.args(inst);
        let mut source =
            |arg| if kind == Float { self.modified(arg, kind) } else { self.plain(arg, kind) };
        Ok([source(args[0])?, source(args[args.len() - 1])?])
    }

    /// A boolean.
    pub(super) fn compare(&mut self, condition: Condition, sources: [Operand; 2]) -> Operand {
        let ty = if sources[0].ty.is_float() || sources[0].ty.size() == 8 {
            sources[0].ty
        } else {
            Type::D
        };
        let result = self.fresh_for(&sources, ty);
        self.emit(Opcode::Cmp, result, &sources).condition = Some(condition);
        self.flag = None;
        if ty == Type::HF {
            self.compute(Opcode::Mov, Type::D, &[result.typed(Type::W)])
        } else {
            result
        }
        .typed(Type::UD)
    }

    pub(super) fn comparison(&mut self, inst: Value) -> Selected<Operand> {
        let op = self.m.op(inst);
        let (result, opposite) = match (op, as_one_test(op)) {
            (_, Some((condition, kind, opposite))) => {
                let sources = self.compared(inst, kind)?;
                let result = self.compare(condition, sources);
                self.flag = (!result.is_uniform()).then_some((inst, opposite));
                (result, opposite)
            }
            (Op::FNe | Op::FEqU, _) => {
                let sources = self.compared(inst, Float)?;
                let sides = [Less, Greater].map(|condition| self.compare(condition, sources));
                (self.compute(Opcode::Or, Type::UD, &sides), op == Op::FEqU)
            }
            (Op::IsInf, _) => {
                let x = self.plain(self.m.arg(inst, 0), Float)?;
                let infinity = [0x7c00, 0x7f80_0000, 0x7ff << 52][x.ty.size().ilog2() as usize - 1];
                (
                    self.compare(
                        Equal,
                        [Operand { abs: true, ..x }, Operand::constant(infinity, x.ty)],
                    ),
                    false,
                )
            }
            _ => return unsupported(inst, format_args!("`{op}`")),
        };
        Ok(if opposite { self.compute(Opcode::Not, Type::UD, &[result]) } else { result })
    }

    /// Sets `f0` in the enabled lanes, and in all lanes if the sources are uniform.
    pub(super) fn set_flag(&mut self, condition: Condition, sources: [Operand; 2]) {
        let ty = if sources[0].ty.size() == 1 { Type::W } else { sources[0].ty };
        let null = Operand::new(Base::Physical(Place::NULL), ty.size().max(4) as u8, ty);
        let test = self.emit(Opcode::Cmp, null, &sources);
        test.condition = Some(condition);
        test.options.set(Options::NO_MASK, sources.iter().all(|source| source.is_uniform()));
        self.flag = None;
    }

    /// Puts a boolean in `f0` as [`set_flag`](Self::set_flag) does, in all lanes if it is not
    /// divergent. Returns whether the flag holds its opposite.
    pub(super) fn test(&mut self, value: Value) -> Selected<bool> {
        if let Some(inner) =
            self.operand_of(value, Op::Not).filter(|&inner| self.m.op(inner) != Op::Not)
        {
            return self.test(inner).map(|opposite| !opposite);
        }
        let (mut mask, must_be_uniform) =
            (self.scalar(value)?, !self.prepared.divergence.is_divergent(value));
        let is_local = self.m[value].block() == self.block;
        let opposite = match (self.flag, as_one_test(self.m.op(value)).filter(|_| is_local)) {
            _ if must_be_uniform && !mask.is_uniform() => {
                mask = self.first_enabled(mask);
                self.set_flag(NotEqual, [mask, Operand::dword(0)]);
                false
            }
            (Some((held, opposite)), _) if held == value => opposite,
            (_, Some((condition, kind, opposite))) => {
                let sources = self.compared(value, kind)?;
                self.set_flag(condition, sources);
                opposite
            }
            _ => {
                match self
                    .just_defined(mask)
                    .filter(|last| last.opcode.is_logic() && !mask.is_uniform())
                {
                    Some(last) => last.condition = Some(NotEqual),
                    None => self.set_flag(NotEqual, [mask, Operand::dword(0)]),
                }
                false
            }
        };
        self.flag = Some((value, opposite));
        Ok(opposite)
    }

    /// `yes` where `f0` is set, and `no` elsewhere.
    pub(super) fn pick(&mut self, uniform: bool, yes: Operand, no: Operand) -> Operand {
        let result = self.fresh(uniform && yes.is_uniform() && no.is_uniform(), Type::UD);
        let choice = self.emit(Opcode::Sel, result, &[yes, no]);
        *choice = choice.predicated(Flag(0), false);
        result.typed(yes.ty)
    }

    pub(super) fn select(&mut self, inst: Value) -> Selected<Parts> {
        let [condition, yes, no] = self.m.first_args(inst);
        let (mask, yes, no) = (self.scalar(condition)?, self.parts(yes)?, self.parts(no)?);
        let choose = |(yes, no): (Operand, Operand)| {
            Ok(match (yes.as_constant(), no.as_constant()) {
                _ if yes == no => yes,
                (Some(_), Some(0)) => {
                    self.compute(Opcode::And, Type::UD, &[mask, yes]).typed(yes.ty)
                }
                (Some(0), Some(_)) if mask.as_constant().is_none() => {
                    self.compute(Opcode::And, Type::UD, &[mask.negated(), no]).typed(yes.ty)
                }
                _ if self.test(condition)? => self.pick(mask.is_uniform(), no, yes),
                _ => self.pick(mask.is_uniform(), yes, no),
            })
        };
        yes.into_iter().zip(no).map(choose).collect()
    }
}
