//! A value that knows where to put the instructions computed from it.

use super::Emitter;
use nirvana_ir::{Builder, Class, Flags, Module, Op, Props, Scalar, Swizzle, Type, Value, Values};
use smallvec::SmallVec;
use std::cell::{Ref, RefMut};

/// How many instructions [`Term::part`] looks through, which keeps its callers linear.
const MAX_LOOK_BACK: usize = 16;

/// Arithmetic on terms emits instructions. It folds constants, and takes apart what it just put
/// together, so that one lowering can feed another without leaving a trail.
#[derive(Clone, Copy)]
pub struct Term<'e> {
    pub value: Value,
    pub(super) emitter: &'e Emitter<'e>,
}

pub type Terms<'e> = SmallVec<[Term<'e>; 4]>;

impl<'e> Term<'e> {
    pub fn module(self) -> Ref<'e, Module> {
        Ref::map(self.emitter.builder.borrow(), |builder| &**builder)
    }

    pub fn builder(self) -> RefMut<'e, Builder<'e>> {
        self.emitter.builder.borrow_mut()
    }

    /// Another value, at the same place.
    pub fn with(self, value: Value) -> Self {
        Self { value, ..self }
    }

    pub fn build(self, build: impl FnOnce(&mut Builder) -> Value) -> Self {
        self.with(build(&mut self.builder()))
    }

    pub fn op(self) -> Op {
        self.module().op(self.value)
    }

    pub fn ty(self) -> Type {
        self.module().ty(self.value)
    }

    pub fn imm(self) -> u64 {
        self.module()[self.value].imm
    }

    pub fn flags(self) -> Flags {
        self.module()[self.value].flags
    }

    pub fn bits(self) -> u32 {
        self.ty().bits()
    }

    pub fn arg(self, index: usize) -> Self {
        let module = self.module();
        self.with(module.resolve(module.arg(self.value, index)))
    }

    pub fn args<const N: usize>(self) -> [Self; N] {
        std::array::from_fn(|index| self.arg(index))
    }

    pub fn all_args(self) -> Terms<'e> {
        let (module, mut args) = (self.module(), Terms::new());
        module.args(self.value).iter().for_each(|&arg| args.push(self.with(module.resolve(arg))));
        args
    }

    /// Whether the result or an operand has such a type.
    pub fn touches(self, is_wanted: impl Fn(Type) -> bool) -> bool {
        let module = self.module();
        is_wanted(module.ty(self.value))
            || module.args(self.value).iter().any(|&arg| is_wanted(module.ty(arg)))
    }

    /// The value of a constant whose lanes are all equal.
    pub fn known(self) -> Option<Scalar> {
        self.module().as_splat(self.value)
    }

    pub fn is_kernel(self) -> bool {
        self.module().header.is_kernel()
    }

    /// Whether an operation is one that the current pass leaves alone.
    pub fn can_use(self, op: Op) -> bool {
        !self.emitter.walk.lacks.contains(op)
    }

    /// Forbids the optimiser to rearrange the float arithmetic that is emitted from now on.
    pub fn exactly(self) -> Self {
        self.builder().flags |= Flags::EXACT;
        self
    }

    pub fn constant(self, ty: Type, bits: u64) -> Self {
        self.build(|b| b.constant(ty, bits))
    }

    /// A constant of this term's type.
    pub fn int(self, bits: u64) -> Self {
        self.constant(self.ty(), bits)
    }

    pub fn float(self, value: f64) -> Self {
        self.build(|b| b.float_like(self.value, value))
    }

    pub fn word(self, value: u32) -> Self {
        self.constant(Type::U32, value.into())
    }

    /// An instruction exactly as given.
    pub fn emit(self, op: Op, ty: Type, args: &[Self], imm: u64) -> Self {
        self.build(|b| b.emit(op, ty, &values(args), imm))
    }

    /// This instruction again, with its flags and decorations, on other operands.
    pub fn again(self, ty: Type, args: &[Self]) -> Self {
        self.build(|b| {
            let (old, notes) = (b[self.value], b.notes_of(self.value));
            let copy = b.emit(old.op, ty, &values(args), old.imm);
            b[copy].flags = old.flags - Flags::MARKED;
            if old.flags.contains(Flags::DECORATED) {
                b.set_notes(copy, notes);
            }
            copy
        })
    }

    /// Changes one operand of this instruction.
    pub fn set_arg(self, index: usize, arg: Self) -> Self {
        self.builder().args_mut(self.value)[index] = arg.value;
        self
    }

    /// An arithmetic operation whose operands decide its type. A scalar serves all lanes.
    pub fn apply(op: Op, args: &[Self]) -> Self {
        let (mut args, mut spread) = (args, Terms::new());
        let lanes = args.iter().map(|arg| arg.ty().lanes()).max().unwrap_or(1);
        if lanes > 1 && op.is(Props::PER_COMPONENT) {
            spread.extend_from_slice(args);
            for (arg, class) in spread.iter_mut().zip(op.info().operands()) {
                if !matches!(class, Class::Lane | Class::ScalarInt | Class::Any) {
                    *arg = arg.splat(lanes);
                }
            }
            args = &spread;
        }
        let ty = match op.info().result {
            Class::Bool => args[0].ty().bools(),
            Class::Lane => args[0].ty().lane(),
            _ => args[usize::from(op == Op::Select)].ty(),
        };
        Self::apply_as(op, ty, args)
    }

    pub fn apply_as(op: Op, ty: Type, args: &[Self]) -> Self {
        let folded = Self::fold(op, ty, args).map(|term| term.cast(ty));
        folded.unwrap_or_else(|| args[0].build(|b| b.apply_as(op, ty, &values(args))))
    }

    /// The result of an integer operation that constant operands settle.
    fn fold(op: Op, ty: Type, args: &[Self]) -> Option<Self> {
        let known: [_; 2] = std::array::from_fn(|at| args.get(at)?.known());
        let is = |at: usize, bits| known[at].map(Scalar::bits) == Some(bits);
        match op {
            Op::Select if args[1].value == args[2].value => return Some(args[1]),
            Op::Select => return Some(args[if known[0]?.is_true() { 1 } else { 2 }]),
            Op::IAdd | Op::IOr | Op::IXor | Op::Or if is(0, 0) => return Some(args[1]),
            Op::IAdd | Op::ISub | Op::IOr | Op::IXor | Op::Or if is(1, 0) => return Some(args[0]),
            Op::Shl | Op::UShr | Op::SShr if is(0, 0) || is(1, 0) => return Some(args[0]),
            Op::IMul | Op::UMulHigh | Op::IAnd | Op::And if is(0, 0) || is(1, 0) => {
                return Some(args[0].int(0));
            }
            Op::IMul | Op::And if is(1, 1) => return Some(args[0]),
            _ if ty.is_float() || args[0].ty().is_float() => return None,
            _ => {}
        }
        known[0]?;
        let known: SmallVec<[_; 4]> = args.iter().map(|arg| arg.known()).collect::<Option<_>>()?;
        Some(args[0].constant(ty, op.eval(&known, ty.bits())?.value.bits()))
    }

    /// A conversion to a type with this term's lanes.
    pub fn convert(self, op: Op, to: Type) -> Self {
        let to = to.with_lanes(self.ty().lanes());
        if matches!(op, Op::U2U | Op::S2S | Op::F2F) && to.bits() == self.bits() {
            return self.cast(to);
        }
        Self::apply_as(op, to, &[self])
    }

    /// An integer as the type `to`, truncated or extended.
    pub fn resize(self, to: Type, signed: bool) -> Self {
        self.convert(if signed { Op::S2S } else { Op::U2U }, to)
    }

    /// An unsigned count or index in the type of `like`.
    pub fn like(self, like: Self) -> Self {
        self.resize(like.ty(), false).splat(like.ty().lanes())
    }

    /// The same bits as another type.
    pub fn cast(self, ty: Type) -> Self {
        if self.ty() == ty {
            return self;
        }
        let through = self.op() == Op::Bitcast && self.arg(0).ty().is_numeric() && ty.is_numeric();
        let source = if through { self.arg(0) } else { self };
        self.build(|b| b.bitcast(source.value, ty))
    }

    pub fn unsigned(self) -> Self {
        self.cast(self.ty().unsigned())
    }

    /// A scalar in each of a number of lanes. A vector stays as it is.
    pub fn splat(self, lanes: u32) -> Self {
        if lanes == 1 || !self.ty().is_scalar() {
            return self;
        }
        self.construct(self.ty().with_lanes(lanes), (0..lanes).map(|_| self))
    }

    /// A composite with one term for each part; a scalar "composite" is its one part.
    pub fn construct(self, ty: Type, parts: impl IntoIterator<Item = Self>) -> Self {
        let as_part = |(at, part): (usize, Self)| {
            let part_type = self.module().types.part(ty, at as u32).unwrap_or(ty);
            part.cast(part_type).value
        };
        let parts: Values = parts.into_iter().enumerate().map(as_part).collect();
        let is_constant = |&part: &Value| self.module().op(part) == Op::Const;
        if ty.is_vector() && parts.iter().all(is_constant) {
            return self.build(|b| b.const_composite(ty, &parts));
        }
        self.build(|b| b.construct(ty, &parts))
    }

    /// A pointer to a part of what this one points to.
    pub fn chain(self, indices: &[Self]) -> Self {
        self.build(|b| b.chain(self.value, &values(indices)))
    }

    /// The type of a struct of two members.
    pub fn pair_type(self, members: [Type; 2]) -> Type {
        self.emitter.walk.pair_type(&mut self.builder(), members)
    }

    pub fn part_count(self) -> u32 {
        self.module().part_count(self.ty()).unwrap_or(1)
    }

    /// The lanes of a vector, or the columns of a matrix. A scalar is its one lane.
    pub fn parts(self) -> Terms<'e> {
        (0..self.part_count()).map(|index| self.part(index)).collect()
    }

    /// A part of a composite. A scalar is each of its own lanes.
    pub fn part(mut self, mut index: u32) -> Self {
        for _ in 0..MAX_LOOK_BACK {
            let Some(ty) = self.module().types.part(self.ty(), index) else { return self };
            let is_flat = self.module().args(self.value).len() == self.part_count() as usize;
            match self.op() {
                Op::Construct | Op::ConstComposite if is_flat => return self.arg(index as usize),
                Op::Construct if self.ty().is_vector() => {
                    for part in self.all_args() {
                        self = part;
                        let Some(rest) = index.checked_sub(part.ty().lanes()) else { break };
                        index = rest;
                    }
                }
                Op::Null => return self.build(|b| b.zero(ty)),
                Op::Undef => return self.build(|b| b.undef(ty)),
                Op::Insert if self.imm() == index.into() => return self.arg(1),
                Op::Insert => self = self.arg(0),
                Op::Shuffle => {
                    let (pick, first) = (Swizzle(self.imm()).get(index), self.arg(0).ty().lanes());
                    (self, index) = match pick {
                        Swizzle::UNDEFINED => return self.build(|b| b.undef(ty)),
                        _ if pick < first => (self.arg(0), pick),
                        _ => (self.arg(1), pick - first),
                    };
                }
                _ => break,
            }
        }
        self.build(|b| b.extract(self.value, index))
    }
}

fn values(terms: &[Term]) -> Values {
    let mut values = Values::new();
    terms.iter().for_each(|term| values.push(term.value));
    values
}
