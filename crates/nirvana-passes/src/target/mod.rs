//! What a device has and guarantees. Passes see these options, never a chip's name.

mod built_in;
mod file;
mod int64;

pub use int64::Int64Classes;

use nirvana_ir::{Modes, Op, Type};

/// The default is any device that runs the input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    pub assume: Assumptions,
    /// Types that must leave the module, together with their capabilities.
    pub remove: Features,
    /// Operations on 64-bit integers that are rewritten in terms of 32-bit ones.
    pub lower_int64: Int64Classes,
    /// Whether each 64-bit block parameter becomes two of 32 bits.
    pub split_phis64: bool,
    /// Integer arithmetic runs at no fewer bits than this. Below 16 it is no limit.
    pub min_integer_bits: u32,
    /// Operations that are rewritten in terms of simpler ones.
    pub lower_operations: OpSet,
    /// The widths, of 8, 16, 32 and 64, at which there is no rotate, as their sum.
    pub lower_rotate: u32,
    /// Whether division by a constant becomes multiplication.
    pub lower_constant_division: bool,
    /// Whether conversions that saturate or name a rounding mode become plain ones.
    pub lower_conversions: bool,
    pub multiply_add: MultiplyAdd,
    /// Whether arithmetic works on one lane at a time.
    pub scalar: bool,
    /// Whether a derivative with an undefined sign is cheaper, as on Mali.
    pub unsigned_derivatives: bool,
    /// Whether a discard can take a condition.
    pub conditional_discard: bool,
}

/// What the device and the application guarantee of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Assumptions {
    /// Each descriptor is bound, and covers its declared type.
    pub bound_descriptors: bool,
    /// Each descriptor is bound, and the hardware checks accesses to buffers.
    pub robust_buffer_access: bool,
    /// Memory in which a load out of range is checked, or has its fault suppressed.
    pub safe_loads: Modes,
}

bitflags::bitflags! {
    /// What a Vulkan device may lack. A narrow type can go from arithmetic and stay in memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u8 {
        const INT64 = 1 << 0;
        const INT16 = 1 << 1 | Self::INT16_ARITHMETIC.bits();
        const INT8 = 1 << 2 | Self::INT8_ARITHMETIC.bits();
        const FLOAT16 = 1 << 3 | Self::FLOAT16_ARITHMETIC.bits();
        const INT16_ARITHMETIC = 1 << 4;
        const INT8_ARITHMETIC = 1 << 5;
        const FLOAT16_ARITHMETIC = 1 << 6;
    }
}

impl Features {
    /// The feature that provides a scalar or vector type, if it needs one.
    pub fn of(ty: Type) -> Self {
        match ty.lane() {
            Type::U64 | Type::I64 => Self::INT64,
            Type::U16 | Type::I16 => Self::INT16,
            Type::U8 | Type::I8 => Self::INT8,
            Type::F16 => Self::FLOAT16,
            _ => Self::empty(),
        }
    }

    fn storage_part(self) -> Self {
        self - Self::INT16_ARITHMETIC - Self::INT8_ARITHMETIC - Self::FLOAT16_ARITHMETIC
    }

    /// Whether removing these features leaves no arithmetic on a type.
    pub fn removes_arithmetic(self, ty: Type) -> bool {
        self.intersects(Self::of(ty))
    }

    /// Whether removing these features leaves no use of a type at all.
    pub fn removes_storage(self, ty: Type) -> bool {
        self.intersects(Self::of(ty).storage_part())
    }
}

/// What becomes of `x * y + z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MultiplyAdd {
    /// It stays as it was written.
    #[default]
    Keep,
    /// A product that only a sum uses joins it, unless either must be exact.
    Fuse,
    /// A fused one becomes a product and a sum, where it may be rounded twice.
    Split,
}

/// A set of operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpSet([u64; Op::ALL.len().div_ceil(64)]);

impl OpSet {
    #[inline]
    pub fn contains(&self, op: Op) -> bool {
        self.0[op as usize / 64] >> (op as usize % 64) & 1 != 0
    }

    pub fn insert(&mut self, op: Op) {
        self.0[op as usize / 64] |= 1 << (op as usize % 64);
    }

    pub fn remove(&mut self, op: Op) {
        self.0[op as usize / 64] &= !(1 << (op as usize % 64));
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn iter(&self) -> impl Iterator<Item = Op> {
        Op::ALL.into_iter().filter(|&op| self.contains(op))
    }
}

impl FromIterator<Op> for OpSet {
    fn from_iter<I: IntoIterator<Item = Op>>(ops: I) -> Self {
        let mut set = Self::default();
        ops.into_iter().for_each(|op| set.insert(op));
        set
    }
}

/// Why a target's name or description was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct TargetError {
    /// The line of the description, counted from 1.
    pub line: Option<usize>,
    pub message: String,
}

impl TargetError {
    fn new(message: String) -> Self {
        Self { line: None, message }
    }

    /// Refuses a word, and offers the nearest of those that would do, or all of a few if none is near.
    fn unknown<S: AsRef<str>>(what: &str, word: &str, known: impl IntoIterator<Item = S>) -> Self {
        let start: String = word.chars().take(64).collect();
        let (typed, known) = (start.to_lowercase(), Vec::from_iter(known));
        let names: Vec<&str> = known.iter().map(S::as_ref).collect();
        let scored = names.iter().map(|&name| (strsim::damerau_levenshtein(&typed, name), name));
        let hint = match scored.min_by_key(|&(distance, _)| distance) {
            Some((distance, name))
                if 2 * distance <= name.len() || !(2..10).contains(&names.len()) =>
            {
                format!("did you mean `{name}`?")
            }
            _ => format!("the choices are {}", names.join(", ")),
        };
        Self::new(format!("unknown {what} `{}`; {hint}", start.escape_debug()))
    }
}

impl Target {
    pub fn has_rotate(&self, bits: u32) -> bool {
        self.lower_rotate & bits == 0
    }

    /// Whether an operation on this type outlives the lowerings, so that it is worth forming.
    #[inline]
    pub fn has(&self, op: Op, ty: Type) -> bool {
        let is_int64 = ty.is_int() && ty.bits() == 64;
        let lowered = self.lower_operations.contains(op)
            || (matches!(op, Op::Rotl | Op::Rotr) && !self.has_rotate(ty.bits()))
            || (is_int64 && self.lower_int64.intersects(Int64Classes::of(op)))
            || (matches!(op, Op::Fma | Op::Mad) && self.multiply_add == MultiplyAdd::Split);
        !lowered
    }

    /// Also removes the features in a list such as `int64,float16`.
    pub fn lower_features(&mut self, list: &str) -> Result<(), TargetError> {
        let names = list.split(',').map(str::trim);
        self.remove |= names.map(|name| file::flag("feature", name)).collect::<Result<_, _>>()?;
        Ok(())
    }
}
