//! Finds dot products, and matrices times vectors, that were written out as sums of products.

use crate::opt::Uses;
use crate::opt::simplify::{Lane, trace_lane};
use crate::rules::FloatMode;
use nirvana_ir::{Builder, Flags, Module, Op, Swizzle, Value, Values};
use smallvec::SmallVec;

const MAX_TERMS: usize = 6;

/// A term `column * factor`, where the factor is the same in every lane.
#[derive(Clone, Copy)]
struct Product {
    term: Value,
    column: Value,
    factor: Lane,
}

/// A quick test that a sum may have two products of its own.
#[inline]
pub fn has_products(m: &Module, sum: Value, uses: &Uses) -> bool {
    let [x, y] = m.first_args(sum).map(|term| {
        let (op, is_own) = (m.op(term), uses.is_single(term));
        (is_own & (op == Op::FAdd), is_own & matches!(op, Op::FMul | Op::Scale))
    });
    x.0 | y.0 | (x.1 & y.1)
}

/// Builds a shorter way to a sum, if there is one.
pub fn contract(m: &mut Module, sum: Value, uses: &Uses, floats: &FloatMode) -> Option<Value> {
    let (ty, flags) = (m.ty(sum), m[sum].flags & Flags::ARITHMETIC);
    if m.op(sum) != Op::FAdd
        || uses[sum] == 0
        || !ty.is_float()
        || !floats.allows(flags, ty.bits()).contains(nirvana_rules::Needs::INEXACT)
    {
        return None;
    }
    let is_own = |value: Value| {
        uses.is_single(value)
            && m[value].block() == m[sum].block()
            && m[value].flags & !Flags::MARKED == m[sum].flags & !Flags::MARKED
    };
    let (mut terms, mut at) = (Values::from_slice(m.args(sum)), 0);
    while let Some(&term) = terms.get(at) {
        if m.op(term) == Op::FAdd && is_own(term) && terms.len() < MAX_TERMS {
            terms[at] = m.arg(term, 0);
            terms.insert(at + 1, m.arg(term, 1));
        } else {
            at += 1;
        }
    }
    let candidates = terms
        .iter()
        .copied()
        .filter(|&term| matches!(m.op(term), Op::FMul | Op::Scale) && is_own(term));
    if candidates.clone().count() < 2 {
        return None;
    }
    let candidates: Values = candidates.collect();
    let contracted = if ty.is_scalar() {
        dot(m, sum, &candidates, uses)
    } else {
        matrix_product(m, sum, &candidates, uses)
    };
    let (product, taken) = contracted?;
    let mut b = m.before(sum);
    let rest = terms.iter().filter(|term| !taken.contains(term));
    Some(rest.fold(product, |total, &term| b.fadd(total, term)))
}

/// Some lanes of a vector, in order; a shuffle unless they are all of it.
fn pick(b: &mut Builder, vector: Value, picks: &[u32]) -> Value {
    if is_whole(b, vector, picks) { vector } else { b.shuffle(vector, vector, picks) }
}

fn is_whole(m: &Module, vector: Value, picks: &[u32]) -> bool {
    picks.iter().copied().eq(0..m.ty(vector).lanes())
}

fn dot(m: &mut Module, sum: Value, candidates: &[Value], uses: &Uses) -> Option<(Value, Values)> {
    let sides = |term: Value| m.first_args(term).map(|side| trace_lane(m, side, 0));
    let is_constant = |lane: &Lane| {
        lane.vector.is_none() && lane.scalar.is_some() && m.op(lane.scalar) == Op::Const
    };
    let oriented = |&term: &Value| match sides(term) {
        [a, b]
            if a.vector.is_some()
                && (is_constant(&b) || (b.vector.is_some() && a.vector <= b.vector)) =>
        {
            Some((term, a, b))
        }
        [a, b] if b.vector.is_some() && (is_constant(&a) || a.vector.is_some()) => {
            Some((term, b, a))
        }
        _ => None,
    };
    let all: SmallVec<[_; MAX_TERMS]> = candidates.iter().filter_map(oriented).collect();
    let kin = |of: &(Value, Lane, Lane)| -> SmallVec<[_; MAX_TERMS]> {
        all.iter()
            .copied()
            .filter(|term| (term.1.vector, term.2.vector) == (of.1.vector, of.2.vector))
            .take(4)
            .collect()
    };
    let mut terms =
        all.iter().map(kin).max_by_key(|terms| terms.len()).filter(|terms| terms.len() >= 2)?;
    terms.sort_by_key(|term| term.1.index);
    let (x, y) = (terms[0].1.vector, terms[0].2.vector);
    let x_picks: SmallVec<[u32; 4]> = terms.iter().map(|term| term.1.index).collect();
    let y_picks: SmallVec<[u32; 4]> = terms.iter().map(|term| term.2.index).collect();
    let is_square = x == y && x_picks == y_picks;
    let shuffles = usize::from(!is_whole(m, x, &x_picks))
        + usize::from(y.is_some() && !is_square && !is_whole(m, y, &y_picks));
    let freed = terms
        .iter()
        .flat_map(|term| m.args(term.0))
        .filter(|&&side| m.op(side) == Op::Extract && uses.is_single(side))
        .count();
    if 1 + shuffles >= 2 * terms.len() - 1 + freed {
        return None;
    }
    let mut b = m.before(sum);
    let x = pick(&mut b, x, &x_picks);
    let y = match y.some() {
        Some(_) if is_square => x,
        Some(y) => pick(&mut b, y, &y_picks),
        None => {
            let (ty, lanes): (_, Values) =
                (b.ty(x), terms.iter().map(|term| term.2.scalar).collect());
            b.const_composite(ty, &lanes)
        }
    };
    Some((b.dot(x, y), terms.iter().map(|term| term.0).collect()))
}

/// The lane that fills a vector, or a scalar itself.
fn splat_of(m: &Module, value: Value) -> Option<Lane> {
    if m.ty(value).is_vector() && !matches!(m.op(value), Op::Shuffle | Op::Construct) {
        return None;
    }
    let first = trace_lane(m, value, 0);
    let is_same = |lane: Lane| {
        (lane.vector, lane.index) == (first.vector, first.index)
            && (lane.vector.is_some() || lane.scalar == first.scalar)
    };
    (!first.is_undefined()
        && (1..m.ty(value).lanes()).all(|index| is_same(trace_lane(m, value, index))))
    .then_some(first)
}

fn matrix_product(
    m: &mut Module,
    sum: Value,
    candidates: &[Value],
    uses: &Uses,
) -> Option<(Value, Values)> {
    let ty = m.ty(sum);
    if m.header.is_kernel() || ty.lanes() > 4 || ty.bits() == 16 {
        return None;
    }
    let product = |&term: &Value| {
        let [x, y] = m.first_args(term);
        let from =
            |column, splat| splat_of(m, splat).map(|factor| Product { term, column, factor });
        from(x, y).or_else(|| from(y, x)).filter(|product| m.ty(product.column) == ty)
    };
    let all: SmallVec<[Product; MAX_TERMS]> = candidates.iter().filter_map(product).collect();
    // The factors must be lanes of one vector, or else all exist as scalars.
    let kin = |of: &Product| -> SmallVec<[Product; MAX_TERMS]> {
        let is_kin = |other: &Product| {
            if of.factor.vector.is_some() {
                other.factor.vector == of.factor.vector
            } else {
                other.factor.scalar.is_some()
            }
        };
        all.iter().copied().filter(is_kin).take(4).collect()
    };
    let mut products = all
        .iter()
        .map(kin)
        .max_by_key(|products| products.len())
        .filter(|products| products.len() >= 2)?;
    let vector = products[0].factor.vector;
    let is_one_vector =
        vector.is_some() && products.iter().all(|product| product.factor.vector == vector);
    if is_one_vector {
        products.sort_by_key(|product| product.factor.index);
    }
    let picks: SmallVec<[u32; 4]> = products.iter().map(|product| product.factor.index).collect();
    let splats = products
        .iter()
        .flat_map(|product| m.args(product.term).iter().filter(move |&&arg| arg != product.column));
    let freed = splats
        .filter(|&&splat| uses.is_single(splat) && (is_one_vector || m.ty(splat).is_vector()))
        .count();
    let added = 2 + usize::from(!is_one_vector || !is_whole(m, vector, &picks));
    if added >= 2 * products.len() - 1 + freed {
        return None;
    }

    // Columns that are all cut the same way from wider vectors can be cut once, afterwards.
    let first = products[0].column;
    let is_cut_alike = |product: &Product| {
        let column = product.column;
        m.op(column) == Op::Shuffle
            && m[column].imm == m[first].imm
            && m.arg(column, 0) == m.arg(column, 1)
            && m.ty(m.arg(column, 0)) == m.ty(m.arg(first, 0))
            && m.ty(m.arg(column, 0)).lanes() <= 4
    };
    let cut = products.iter().all(is_cut_alike).then(|| Swizzle(m[first].imm));
    let columns: Values = products
        .iter()
        .map(|product| if cut.is_some() { m.arg(product.column, 0) } else { product.column })
        .collect();
    let column = m.ty(columns[0]);
    let matrix_type =
        m.types.intern(nirvana_ir::TypeKind::Matrix { column, columns: columns.len() as u32 });
    let mut b = m.before(sum);
    let factors = if is_one_vector {
        pick(&mut b, vector, &picks)
    } else {
        let scalars: Values = products.iter().map(|product| product.factor.scalar).collect();
        b.construct(ty.with_lanes(scalars.len() as u32), &scalars)
    };
    let matrix = b.construct(matrix_type, &columns);
    let mut result = b.emit(Op::MatrixTimesVector, column, &[matrix, factors], 0);
    if let Some(cut) = cut {
        result = b.emit(Op::Shuffle, ty, &[result, result], cut.0);
    }
    Some((result, products.iter().map(|product| product.term).collect()))
}
