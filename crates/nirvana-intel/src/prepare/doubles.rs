//! Quotients, roots and roundings of 64-bit floats, from the fused multiply-add that Gen9 has.
//!
//! A 32-bit estimate on the significands is refined by Newton's method, and a last step on the
//! exact remainder rounds it to nearest. A subnormal quotient is rounded twice.

use super::carried::frexp;
use nirvana_ir::spv::capability;
use nirvana_ir::{Module, Op, Type};
use nirvana_passes::lower::{Term, Walk};

/// Takes scalars, and builds operations that the target's lowerings must see again.
pub fn expand(m: &mut Module) -> bool {
    m.header.has(capability::Float64) && Walk::default().run(m, expansion)
}

fn expansion(inst: Term) -> Option<Term> {
    if inst.ty() != Type::F64 {
        return None;
    }
    let x = || inst.arg(0).exactly();
    Some(match inst.op() {
        Op::FDiv => quotient(x(), inst.arg(1)),
        Op::NativeRecip => inst.float(1.0) / x(),
        Op::Sqrt => root(x()),
        Op::Rsqrt => inst.float(1.0) / x().sqrt(),
        Op::RoundEven => {
            // From here on a double has no fraction.
            let (size, whole) = (x().fabs(), 2f64.powi(52));
            size.flt(whole).select(((size + whole) - whole).copysign(x()), x())
        }
        Op::Floor => {
            let near = x().round_even();
            x().flt(near).select(near - 1.0, near)
        }
        Op::Ceil => -(-x()).floor(),
        Op::Trunc => x().fabs().floor().copysign(x()),
        Op::Fract => x() - x().floor(),
        _ => return None,
    })
}

fn fma<'e>(x: Term<'e>, y: Term<'e>, z: Term<'e>) -> Term<'e> {
    Term::apply(Op::Fma, &[x, y, z])
}

fn single(x: Term) -> Term {
    x.convert(Op::F2F, Type::F32)
}

fn double(x: Term) -> Term {
    x.convert(Op::F2F, Type::F64)
}

/// The refined significand at its exponent, unless the rough one is zero, infinite or NaN.
fn finish<'e>(rough: Term<'e>, refined: Term<'e>, exponent: Term<'e>) -> Term<'e> {
    let is_ordinary = rough.fabs().fge(0.25) & rough.fabs().flt(4.0);
    is_ordinary.select(Term::apply(Op::Ldexp, &[refined, exponent]), double(rough))
}

fn quotient<'e>(dividend: Term<'e>, divisor: Term<'e>) -> Term<'e> {
    let ([x, x_exponent], [y, y_exponent]) = (frexp(dividend), frexp(divisor));
    let estimate = Term::apply(Op::NativeRecip, &[single(y)]);
    let refine = |inverse, _| fma(inverse, fma(-y, inverse, y.float(1.0)), inverse);
    let inverse = (0..3).fold(double(estimate), refine);
    // Only for a significand of all ones does that settle on the wrong neighbour.
    let is_all_ones = y.fabs().feq(1f64.next_down());
    let inverse = is_all_ones.select(y.float(1f64.next_up()).copysign(y), inverse);
    let near = x * inverse;
    finish(single(x) * estimate, fma(fma(-y, near, x), inverse, near), x_exponent - y_exponent)
}

fn root(square: Term) -> Term {
    let [x, exponent] = frexp(square);
    let x = (exponent & 1).ieq(0).select(x, x + x);
    let estimate = double(single(x).rsqrt());
    let (mut near, mut half_inverse) = (x * estimate, estimate * 0.5);
    for _ in 0..2 {
        let error = fma(-half_inverse, near, x.float(0.5));
        (near, half_inverse) = (fma(near, error, near), fma(half_inverse, error, half_inverse));
    }
    finish(single(x).sqrt(), fma(fma(-near, near, x), half_inverse, near), exponent.sshr(1))
}
