//! [`Number`]s that are SMT-LIB terms, so that the opcode table itself writes the formulas.

use nirvana_ir::{Number, Rounding};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

/// A bit vector in the formula that [`Formula::of`] is building.
#[derive(Clone, Copy)]
pub struct Symbol {
    id: usize,
    width: u32,
}

/// How float sums, products and quotients are put to the solver.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Floats {
    /// The sign is exact, and the magnitude is an unknown function of the operands' magnitudes.
    /// What holds for every such function holds for the real one, and is far quicker to prove.
    BySymmetry,
    #[default]
    InFull,
}

#[derive(Default)]
pub struct Formula {
    floats: Floats,
    declarations: BTreeSet<String>,
    terms: Vec<String>,
    ids: HashMap<String, usize>,
}

thread_local! {
    static FORMULA: RefCell<Formula> = RefCell::default();
}

impl Formula {
    /// The commands that assert the boolean that `build` gives.
    pub fn of(floats: Floats, build: impl FnOnce() -> Symbol) -> String {
        FORMULA.set(Self { floats, ..Self::default() });
        let root = build();
        let Self { declarations, terms, .. } = FORMULA.take();
        let lets = terms.iter().enumerate().map(|(id, term)| format!("(let ((t{id} {term}))\n"));
        let (lets, ends) = (lets.collect::<String>(), ")".repeat(terms.len()));
        format!("{}(assert {lets}(= {root} #b1){ends})\n", String::from_iter(declarations))
    }
}

impl std::fmt::Display for Symbol {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "t{}", self.id)
    }
}

fn term(width: u32, text: String) -> Symbol {
    FORMULA.with_borrow_mut(|Formula { terms, ids, .. }| {
        let id = *ids.entry(text).or_insert_with_key(|text| {
            terms.push(text.clone());
            terms.len() - 1
        });
        Symbol { id, width }
    })
}

fn boolean(condition: String) -> Symbol {
    term(1, format!("(ite {condition} #b1 #b0)"))
}

/// The exponent's and the significand's widths.
fn format_of(width: u32) -> &'static str {
    match width {
        16 => "5 11",
        32 => "8 24",
        _ => "11 53",
    }
}

/// The encoding of a float term, with the one NaN that `Scalar` gives.
fn encode(width: u32, float: String) -> Symbol {
    let nan = Symbol::new(0, width).float(f64::NAN);
    term(width, format!("(let ((f {float})) (ite (fp.isNaN f) {nan} (fp.to_ieee_bv f)))"))
}

impl Symbol {
    /// The value of a function that the solver knows nothing of. With no operands, a variable.
    pub fn unknown(name: &str, operands: &[Self], width: u32) -> Self {
        let sorts: String = operands.iter().map(|x| format!("(_ BitVec {})", x.width)).collect();
        let declaration = format!("(declare-fun {name} ({sorts}) (_ BitVec {width}))\n");
        FORMULA.with_borrow_mut(|formula| formula.declarations.insert(declaration));
        let operands: String = operands.iter().map(|x| format!(" {x}")).collect();
        term(width, if operands.is_empty() { name.into() } else { format!("({name}{operands})") })
    }

    fn binary(self, name: &str, other: Self) -> Self {
        term(self.width, format!("({name} {self} {other})"))
    }

    fn decoded(self) -> String {
        format!("((_ to_fp {}) {self})", format_of(self.width))
    }

    fn arithmetic(name: &str, operands: &[Self]) -> Self {
        let floats: String = operands.iter().map(|x| x.decoded()).collect();
        encode(operands[0].width, format!("(fp.{name} RNE {floats})"))
    }

    fn magnitude(name: &str, operands: &[Self]) -> Option<Self> {
        let width = operands[0].width;
        let is_abstract = FORMULA.with_borrow(|formula| formula.floats == Floats::BySymmetry);
        is_abstract.then(|| Self::unknown(&format!("{name}{width}"), operands, width).fabs())
    }

    fn with_sign(self, sign: Self) -> Self {
        self.is_nan().select(self.float(f64::NAN), self.copysign(sign))
    }

    fn high_product(self, other: Self, extend: fn(Self, u32) -> Self) -> Self {
        let product = extend(self, 2 * self.width) * extend(other, 2 * self.width);
        term(self.width, format!("((_ extract {} {}) {product})", product.width - 1, self.width))
    }

    fn resize(self, width: u32, extension: &str) -> Self {
        match width.checked_sub(self.width) {
            Some(more) => term(width, format!("((_ {extension}_extend {more}) {self})")),
            None => term(width, format!("((_ extract {} 0) {self})", width - 1)),
        }
    }

    fn bit(self, at: u32) -> Self {
        term(1, format!("((_ extract {at} {at}) {self})"))
    }

    /// The bits of a float as an unsigned integer that is ordered as the float is.
    fn ordinal(self) -> Self {
        self.sign_bit().select(!self, self | self.sign_mask())
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $name:literal $($other:ident)?;)*) => {$(
        impl std::ops::$operator for Symbol {
            type Output = Self;

            fn $method(self $(, $other: Self)?) -> Self {
                let operands = [self $(, $other)?].map(|x| format!(" {x}")).concat();
                term(self.width, format!("({}{operands})", $name))
            }
        }
    )*};
}

operators! {
    Add add "bvadd" other;
    Sub sub "bvsub" other;
    Mul mul "bvmul" other;
    Neg neg "bvneg";
    Not not "bvnot";
    BitAnd bitand "bvand" other;
    BitOr bitor "bvor" other;
    BitXor bitxor "bvxor" other;
    Shl shl "bvshl" other;
    Shr shr "bvlshr" other;
}

impl Number for Symbol {
    fn new(bits: u64, width: u32) -> Self {
        term(width, format!("(_ bv{} {width})", nirvana_ir::Scalar::new(bits, width).bits()))
    }

    fn width(self) -> u32 {
        self.width
    }

    fn zext(self, width: u32) -> Self {
        self.resize(width, "zero")
    }

    fn sext(self, width: u32) -> Self {
        self.resize(width, "sign")
    }

    fn ashr(self, count: Self) -> Self {
        self.binary("bvashr", count)
    }

    fn udiv(self, divisor: Self) -> Self {
        self.binary("bvudiv", divisor)
    }

    fn urem(self, divisor: Self) -> Self {
        self.binary("bvurem", divisor)
    }

    fn sdiv(self, divisor: Self) -> Self {
        self.binary("bvsdiv", divisor)
    }

    fn srem(self, divisor: Self) -> Self {
        self.binary("bvsrem", divisor)
    }

    fn umul_high(self, other: Self) -> Self {
        self.high_product(other, Self::zext)
    }

    fn smul_high(self, other: Self) -> Self {
        self.high_product(other, Self::sext)
    }

    fn count_ones(self) -> Self {
        (0..self.width).fold(self.int(0), |sum, at| sum + self.bit(at).zext(self.width))
    }

    fn leading_zeros(self) -> Self {
        let above = |at: u32| self.int((self.width - 1 - at).into());
        let all = self.int(self.width.into());
        (0..self.width).fold(all, |lower, at| self.bit(at).select(above(at), lower))
    }

    fn reverse_bits(self) -> Self {
        let bits: String = (0..self.width).map(|at| format!(" {}", self.bit(at))).collect();
        term(self.width, format!("(concat{bits})"))
    }

    fn equals(self, other: Self) -> Self {
        boolean(format!("(= {self} {other})"))
    }

    fn ult(self, other: Self) -> Self {
        boolean(format!("(bvult {self} {other})"))
    }

    fn slt(self, other: Self) -> Self {
        boolean(format!("(bvslt {self} {other})"))
    }

    fn select(self, yes: Self, no: Self) -> Self {
        term(yes.width, format!("(ite (= {self} #b1) {yes} {no})"))
    }

    fn fadd(self, other: Self) -> Self {
        let (x, y, subtracts) = (self.fabs(), other.fabs(), (self ^ other).sign_bit());
        let Some(magnitude) = Self::magnitude("add", &[x.umax(y), x.umin(y), subtracts]) else {
            return Self::arithmetic("add", &[self, other]);
        };
        let sign = x.equals(y).select(self & other, x.ult(y).select(other, self));
        let cancels = x.equals(y) & subtracts & x.is_finite();
        let magnitude = cancels.select(x.int(0), magnitude);
        x.umax(y).is_nan().select(x.float(f64::NAN), magnitude.with_sign(sign))
    }

    fn fmul(self, other: Self) -> Self {
        let (x, y) = (self.fabs(), other.fabs());
        Self::magnitude("mul", &[x.umax(y), x.umin(y)])
            .map_or_else(|| Self::arithmetic("mul", &[self, other]), |m| m.with_sign(self ^ other))
    }

    fn fdiv(self, other: Self) -> Self {
        Self::magnitude("div", &[self.fabs(), other.fabs()])
            .map_or_else(|| Self::arithmetic("div", &[self, other]), |m| m.with_sign(self ^ other))
    }

    fn fma(self, factor: Self, addend: Self) -> Self {
        Self::arithmetic("fma", &[self, factor, addend])
    }

    fn sqrt(self) -> Self {
        Self::magnitude("sqrt", &[self])
            .map_or_else(|| Self::arithmetic("sqrt", &[self]), |root| root.with_sign(self))
    }

    fn round(self, rounding: Rounding) -> Self {
        let mode = match rounding {
            Rounding::Down => "RTN",
            Rounding::Up => "RTP",
            Rounding::Zero => "RTZ",
            Rounding::Even => "RNE",
            Rounding::Away => "RNA",
        };
        encode(self.width, format!("(fp.roundToIntegral {mode} {})", self.decoded()))
    }

    fn feq(self, other: Self) -> Self {
        (self.equals(other) & !self.is_nan()) | (self | other).fabs().is_zero()
    }

    fn flt(self, other: Self) -> Self {
        let is_tied = self.is_nan() | other.is_nan() | (self | other).fabs().is_zero();
        !is_tied & self.ordinal().ult(other.ordinal())
    }

    fn float_to_float(self, width: u32) -> Self {
        encode(width, format!("((_ to_fp {}) RNE {})", format_of(width), self.decoded()))
    }

    fn int_to_float(self, signed: bool, width: u32) -> Self {
        let name = if signed { "to_fp" } else { "to_fp_unsigned" };
        encode(width, format!("((_ {name} {}) RNE {self})", format_of(width)))
    }

    fn float_to_int(self, signed: bool, width: u32) -> Self {
        let name = if signed { "sbv" } else { "ubv" };
        term(width, format!("((_ fp.to_{name} {width}) RTZ {})", self.decoded()))
    }

    fn real(self, name: &'static str, _: fn(f64) -> f64) -> Self {
        Self::unknown(&format!("real_{name}{}", self.width), &[self], self.width)
    }

    fn real2(self, other: Self, name: &'static str, _: fn(f64, f64) -> f64) -> Self {
        Self::unknown(&format!("real_{name}{}", self.width), &[self, other], self.width)
    }
}
