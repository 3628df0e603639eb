//! The meaning of operations whose lanes are not independent.

use super::{Number, Rounding, Shape};

/// Appends the lanes of a result, given those of each operand.
pub type Meaning<N> = fn(&[&[N]], Shape, &mut Vec<N>);

fn pairs<'a, N: Number>(args: &[&'a [N]]) -> impl Iterator<Item = (N, N)> + Clone + use<'a, N> {
    args[0].iter().copied().zip(args[1].iter().copied())
}

fn sum<N: Number>(terms: impl Iterator<Item = N>) -> N {
    terms.reduce(N::fadd).expect("a vector has lanes")
}

fn inner<N: Number>(x: &[N], y: &[N]) -> N {
    sum(pairs(&[x, y]).map(|(x, y)| x.fmul(y)))
}

pub fn bitcast<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    let from = args[0][0].width();
    if to.bits <= from {
        let parts = |x: N| (0..from / to.bits).map(move |n| x >> x.int((n * to.bits).into()));
        out.extend(args[0].iter().copied().flat_map(parts).map(|part| part.zext(to.bits)));
    } else {
        let shift = N::new(from.into(), to.bits);
        let join = |high: N, low: &N| (high << shift) | low.zext(to.bits);
        let groups = args[0].chunks((to.bits / from) as usize);
        out.extend(groups.map(|parts| parts.iter().rfold(shift.int(0), join)));
    }
}

pub fn add_carry<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    out.extend(pairs(args).map(|(x, y)| x + y));
    out.extend(pairs(args).map(|(x, y)| (x + y).ult(x).zext(to.bits)));
}

pub fn sub_borrow<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    out.extend(pairs(args).map(|(x, y)| x - y));
    out.extend(pairs(args).map(|(x, y)| x.ult(y).zext(to.bits)));
}

pub fn umul_extended<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.extend(pairs(args).map(|(x, y)| x * y));
    out.extend(pairs(args).map(|(x, y)| x.umul_high(y)));
}

pub fn smul_extended<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.extend(pairs(args).map(|(x, y)| x * y));
    out.extend(pairs(args).map(|(x, y)| x.smul_high(y)));
}

pub fn any<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.extend(args[0].iter().copied().reduce(|x, y| x | y));
}

pub fn all<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.extend(args[0].iter().copied().reduce(|x, y| x & y));
}

pub fn dot<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.push(inner(args[0], args[1]));
}

fn norm<N: Number>(x: &[N]) -> N {
    if let [only] = x { only.fabs() } else { inner(x, x).sqrt() }
}

pub fn length<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.push(norm(args[0]));
}

pub fn distance<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.push(norm(&pairs(args).map(|(x, y)| x.fsub(y)).collect::<Vec<_>>()));
}

pub fn normalize<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    let length = norm(args[0]);
    out.extend(args[0].iter().map(|x| x.fdiv(length)));
}

/// OpenCL also takes four lanes, and gives 0 in the last.
pub fn cross<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    let (x, y) = (args[0], args[1]);
    out.extend([(1, 2), (2, 0), (0, 1)].map(|(a, b)| x[a].fmul(y[b]).fsub(x[b].fmul(y[a]))));
    out.extend(x.get(3).map(|lane| lane.int(0)));
}

pub fn reflect<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    let cosine = inner(args[1], args[0]);
    out.extend(pairs(args).map(|(ray, normal)| ray.fsub(cosine.fadd(cosine).fmul(normal))));
}

pub fn refract<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    let (eta, cosine) = (args[2][0].float_to_float(to.bits), inner(args[1], args[0]));
    let (zero, one) = (eta.int(0), eta.float(1.0));
    let k = one.fsub(eta.fmul(eta).fmul(one.fsub(cosine.fmul(cosine))));
    let bend = eta.fmul(cosine).fadd(k.sqrt());
    let refracted = pairs(args).map(|(ray, normal)| eta.fmul(ray).fsub(bend.fmul(normal)));
    out.extend(refracted.map(|lane| k.flt(zero).select(zero, lane)));
}

pub fn face_forward<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    let cosine = inner(args[2], args[1]);
    out.extend(args[0].iter().map(|&x| cosine.flt(x.int(0)).select(x, x.fneg())));
}

pub fn matrix_scale<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.extend(args[0].iter().map(|x| x.fmul(args[1][0])));
}

pub fn matrix_product<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    let left = args[0].chunks(to.rows);
    for right in args[1].chunks(left.len()) {
        let lane = |row: usize| sum(left.clone().zip(right).map(|(x, &y)| x[row].fmul(y)));
        out.extend((0..to.rows).map(lane));
    }
}

pub fn vector_times_matrix<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.extend(args[1].chunks(args[0].len()).map(|column| inner(args[0], column)));
}

pub fn transpose<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    let rows = args[0].len() / to.rows;
    out.extend((0..rows).flat_map(|row| args[0][row..].iter().step_by(rows)));
}

fn cofactor<N: Number>(matrix: &[N], column: usize, row: usize) -> N {
    let size = matrix.len().isqrt();
    let kept = (0..matrix.len()).filter(|at| at / size != column && at % size != row);
    let minor = determinant_of(&kept.map(|at| matrix[at]).collect::<Vec<_>>());
    if (column + row).is_multiple_of(2) { minor } else { minor.fneg() }
}

fn determinant_of<N: Number>(matrix: &[N]) -> N {
    if let [only] = matrix {
        return *only;
    }
    sum((0..matrix.len().isqrt()).map(|row| matrix[row].fmul(cofactor(matrix, 0, row))))
}

pub fn determinant<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.push(determinant_of(args[0]));
}

pub fn inverse<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    let (matrix, whole) = (args[0], determinant_of(args[0]));
    out.extend(
        (0..matrix.len()).map(|at| cofactor(matrix, at % to.rows, at / to.rows).fdiv(whole)),
    );
}

pub fn modf<N: Number>(args: &[&[N]], _: Shape, out: &mut Vec<N>) {
    out.extend(args[0].iter().map(|x| x.real("modf", |x| libm::modf(x).0)));
    out.extend(args[0].iter().map(|x| x.round(Rounding::Zero)));
}

pub fn frexp<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    out.extend(args[0].iter().map(|x| x.real("significand", |x| libm::frexp(x).0)));
    let exponent = |x: &N| x.real("exponent", |x| libm::frexp(x).1.into());
    out.extend(args[0].iter().map(|x| exponent(x).float_to_int(true, to.bits)));
}

/// The greatest integer of a normalised field, which stands for 1.
fn full_scale(signed: bool, width: u32) -> f64 {
    f64::from((1 << (width - u32::from(signed))) - 1)
}

fn pack_normalised<N: Number>(lanes: &[N], signed: bool, to: Shape, out: &mut Vec<N>) {
    let width = 32 / lanes.len() as u32;
    let field = |x: &N| {
        let clamped = x.fmax(x.float(if signed { -1.0 } else { 0.0 })).fmin(x.float(1.0));
        let scaled = clamped.fmul(x.float(full_scale(signed, width)));
        scaled.round(Rounding::Even).float_to_int(signed, width)
    };
    bitcast(&[&lanes.iter().map(field).collect::<Vec<_>>()], to, out);
}

fn unpack<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>, convert: impl Fn(N) -> N) {
    let start = out.len();
    bitcast(args, Shape { bits: 32 / to.rows as u32, ..to }, out);
    out[start..].iter_mut().for_each(|field| *field = convert(*field));
}

fn normalised<N: Number>(field: N, signed: bool) -> N {
    let x = field.int_to_float(signed, 32);
    x.fdiv(x.float(full_scale(signed, field.width()))).fmax(x.float(-1.0))
}

pub fn pack_snorm<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    pack_normalised(args[0], true, to, out);
}

pub fn pack_unorm<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    pack_normalised(args[0], false, to, out);
}

pub fn pack_half<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    bitcast(&[&[args[0][0].float_to_float(16), args[0][1].float_to_float(16)]], to, out);
}

pub fn unpack_snorm<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    unpack(args, to, out, |field| normalised(field, true));
}

pub fn unpack_unorm<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    unpack(args, to, out, |field| normalised(field, false));
}

pub fn unpack_half<N: Number>(args: &[&[N]], to: Shape, out: &mut Vec<N>) {
    unpack(args, to, out, |field| field.float_to_float(32));
}
