//! Which accesses may touch the same memory.
//!
//! Buffers, storage images and device addresses may all overlap, whatever their bindings, unless a
//! variable is `Restrict`. So may `Block` variables in shared memory, and a stage's payloads.

use nirvana_ir::spv::decoration;
use nirvana_ir::{Flags, Modes, Module, Op, Props, TypeKind, Value};

/// A set of regions of memory. Accesses to disjoint sets are independent; variables that cannot
/// overlap are spread over several regions, so most of those are told apart as well.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Regions(u32);

impl std::ops::BitOr for Regions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Regions {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Regions {
    pub const COUNT: usize = 32;
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);
    const LOCAL: Self = Self(0xffff);
    const OUTPUT: Self = Self(0xf << 16);
    const SHARED: Self = Self(0xf << 20);
    const RESTRICTED: Self = Self(0xf << 24);
    const DEVICE: Self = Self(1 << 28);
    const OTHER: Self = Self(1 << 29);
    const BEYOND_INVOCATION: Self = Self(!Self::LOCAL.0);

    /// One of these regions, whose number is a power of two.
    fn pick(self, variable: Value) -> Self {
        Self(1 << (self.0.trailing_zeros() + variable.0 % self.0.count_ones()))
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether other invocations can reach some of it, beyond a stage's outputs.
    pub fn is_shared(self) -> bool {
        !(Self::LOCAL | Self::OUTPUT).0 & self.0 != 0
    }

    #[inline]
    pub fn each(self) -> impl Iterator<Item = usize> {
        let remaining =
            std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        remaining.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }

    fn of_modes(modes: Modes) -> Self {
        let table = [
            (Modes::LOCAL, Self::LOCAL),
            (Modes::OUTPUT, Self::OUTPUT),
            (Modes::SHARED, Self::SHARED),
            (Modes::DEVICE, Self::DEVICE | Self::RESTRICTED),
            (Modes::PAYLOAD | Modes::CONSTANT, Self::OTHER),
            (Modes::OTHER, Self::BEYOND_INVOCATION),
        ];
        let met = table.into_iter().filter(|(kind, _)| modes.intersects(*kind));
        met.fold(Self::NONE, |all, (_, regions)| all | regions)
    }

    /// Where a pointer can point.
    #[inline]
    pub fn behind(m: &Module, pointer: Value) -> Self {
        let root = m.root(pointer);
        match m.mode(root) {
            Modes::FUNCTION | Modes::PRIVATE => Self::LOCAL.pick(root),
            Modes::OUTPUT => Self::OUTPUT.pick(root),
            Modes::SHARED if is_alone(m, root) => Self::SHARED.pick(root),
            Modes::STORAGE_BUFFER if is_alone(m, root) => Self::RESTRICTED.pick(root),
            Modes::STORAGE_BUFFER => Self::DEVICE,
            _ => Self::of_modes(m.modes_behind(pointer)),
        }
    }

    /// What may have changed once an instruction has run, by its doing or by that of others.
    #[inline]
    pub fn written_by(m: &Module, inst: Value) -> Self {
        let op = m.op(inst);
        if !op.is(Props::WRITES | Props::FENCE) {
            return Self::NONE;
        }
        let own = match op {
            _ if op.is(Props::OPAQUE) => Self::ALL,
            _ if !op.is(Props::WRITES) => Self::NONE,
            _ if op.is(Props::DESCRIPTOR) => Self::DEVICE,
            _ => Self::behind(m, m.resolve(m.arg(inst, 0))),
        };
        if op.is(Props::FENCE | Props::ATOMIC) { own | Self::BEYOND_INVOCATION } else { own }
    }
}

/// Whether no other variable can reach a variable's memory.
fn is_alone(m: &Module, variable: Value) -> bool {
    match m.mode(variable) {
        Modes::FUNCTION | Modes::PRIVATE | Modes::OUTPUT => true,
        Modes::SHARED => {
            let ty = m.types.pointee(m.ty(variable));
            ty.is_some_and(|ty| m.decoration(m.types.notes(ty), decoration::Block).is_none())
        }
        Modes::STORAGE_BUFFER => m[variable].flags.contains(Flags::RESTRICT),
        _ => false,
    }
}

/// An index as a value and a constant that is added to it.
fn split_index(m: &Module, index: Value) -> (Value, u64) {
    if let Some(constant) = m.as_const(index) {
        return (Value::NONE, constant);
    }
    if m.op(index) == Op::IAdd
        && let Some(constant) = m.as_const(m.arg(index, 1))
    {
        return (m.arg(index, 0), constant);
    }
    (index, 0)
}

/// Whether two pointers, whose regions meet, may overlap. Each index must have had the same value
/// for both, which holds if no back edge was taken between them.
pub fn may_overlap(m: &Module, a: Value, b: Value) -> bool {
    let (root_a, root_b) = (m.root(a), m.root(b));
    if root_a != root_b {
        let are_variables = m.op(root_a) == Op::Variable && m.op(root_b) == Op::Variable;
        return !(are_variables && (is_alone(m, root_a) || is_alone(m, root_b)));
    }
    let (op, base) = (m.op(a), m.args(a).first());
    if !op.is(Props::ADDRESS) || m.op(b) != op || m.args(b).first() != base {
        return true;
    }
    // Two elements of an array of descriptors can be one buffer, bound at any two offsets.
    let is_array =
        |ty| matches!(m.types.kind(ty), TypeKind::Array { .. } | TypeKind::RuntimeArray { .. });
    let picks_descriptor = m.mode(m.arg(a, 0)).intersects(Modes::DEVICE)
        && m.types.pointee(m.ty(root_a)).is_none_or(is_array);
    if picks_descriptor && !m.header.is_kernel() && m.args(a).get(1) != m.args(b).get(1) {
        return true;
    }
    let mut indices = m.args(a).iter().zip(m.args(b)).skip(1);
    let differ = |(&a, &b): (&Value, &Value)| {
        let ((base_a, offset_a), (base_b, offset_b)) = (split_index(m, a), split_index(m, b));
        base_a == base_b && offset_a != offset_b && m.ty(a).bits() == m.ty(b).bits()
    };
    // A kernel may index past an inner array's end, so only the first index that differs counts.
    if m.header.is_kernel() {
        let mut differing = indices.filter(|(a, b)| a != b);
        return !(differing.next().is_some_and(differ)
            && differing.next().is_none()
            && m.args(a).len() == m.args(b).len());
    }
    !indices.any(differ)
}
