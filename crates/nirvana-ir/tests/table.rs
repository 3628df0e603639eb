//! What the opcode table claims of each operation follows from the meaning that it gives it.

use nirvana_ir::{Class, Number, Op, Props, Scalar};

const FLOATS: [f64; 9] =
    [0.0, -0.0, 1.0, -1.5, 0.1, 65504.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

fn is_float(op: Op) -> bool {
    op.info().operands()[0] == Class::Float
}

/// Triples of edge and random operands, at every width.
fn samples(op: Op) -> impl Iterator<Item = [Scalar; 3]> {
    let widths: &[u32] = match op.info().operands()[0] {
        Class::Bool => &[1],
        Class::Float => &[16, 32, 64],
        _ if matches!(op, Op::UMulWide | Op::SMulWide) => &[8, 16, 32],
        _ => &[8, 16, 32, 64],
    };
    let mut rng = fastrand::Rng::with_seed(op as u64);
    widths.iter().flat_map(|&width| [width; 1000]).map(move |width| {
        let sign = 1 << (width - 1);
        [(); 3].map(|()| match rng.bool() {
            true if is_float(op) => Scalar::from_f64(FLOATS[rng.usize(..FLOATS.len())], width),
            true => Scalar::new([0, 1, u64::MAX, sign, sign - 1][rng.usize(..5)], width),
            false => Scalar::new(rng.u64(..), width),
        })
    })
}

/// The result, with every NaN made the same one.
fn eval(op: Op, args: &[Scalar]) -> Scalar {
    let width = if matches!(op, Op::UMulWide | Op::SMulWide) { 2 } else { 1 } * args[0].width();
    let value = op.eval(&args[..op.info().operands().len()], width).expect("it folds").value;
    if op.info().result == Class::Float { Scalar::from_f64(value.to_f64(), width) } else { value }
}

fn with(props: Props) -> Vec<Op> {
    let all = props | Props::FOLDS | Props::PER_COMPONENT;
    let ops: Vec<Op> =
        Op::ALL.into_iter().filter(|op| op.props().contains(all) && *op != Op::Select).collect();
    assert!(ops.len() > 4);
    ops
}

#[test]
fn commutative_operands_can_change_places() {
    for op in with(Props::COMMUTATIVE) {
        for [x, y, z] in samples(op) {
            assert_eq!(eval(op, &[x, y, z]), eval(op, &[y, x, z]), "{op} {x:?} {y:?}");
        }
    }
}

#[test]
fn associative_operations_can_be_regrouped() {
    for op in with(Props::ASSOCIATIVE) {
        for [x, y, z] in samples(op) {
            let (left, right) =
                (eval(op, &[eval(op, &[x, y]), z]), eval(op, &[x, eval(op, &[y, z])]));
            assert_eq!(left, right, "{op} {x:?} {y:?} {z:?}");
        }
    }
}

#[test]
fn a_selection_gives_one_of_its_operands() {
    for op in with(Props::SELECTION) {
        for [x, y, _] in samples(op) {
            assert!(
                [x, y].map(|one| eval(op, &[one, one])).contains(&eval(op, &[x, y])),
                "{op} {x:?} {y:?}"
            );
        }
    }
}

#[test]
fn an_inverse_is_true_exactly_when_the_operation_is_false() {
    for (op, inverse) in Op::ALL.into_iter().filter_map(|op| Some((op, op.info().inverse?))) {
        assert_eq!(inverse.info().inverse, Some(op));
        for args in samples(op) {
            assert_eq!(eval(op, &args), !eval(inverse, &args), "{op} {args:?}");
        }
    }
}

#[test]
fn no_two_operations_share_a_name_or_an_encoding() {
    let mut seen = std::collections::HashSet::new();
    for op in Op::ALL {
        let info = op.info();
        assert_eq!(Op::named(op.name()), Some(op));
        for (set, number) in [(0, info.spirv), (0, info.mirror), (1, info.glsl), (2, info.opencl)] {
            assert!(number.is_none() || seen.insert((set, number)), "{op}");
        }
    }
}

/// Stored text names operations, so the reference lists them all and none that has gone.
#[test]
fn the_reference_lists_the_table() {
    let reference = include_str!("../../../docs/ir.md");
    let section =
        reference.split("\n## ").find(|section| section.starts_with("Operations")).unwrap();
    let rows = section.lines().filter(|line| line.starts_with("| ") && line.contains('`'));
    let cells = rows.filter_map(|row| row.split('|').nth(2));
    let listed: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let missing: Vec<&str> =
        Op::ALL.map(Op::name).into_iter().filter(|name| !listed.contains(name)).collect();
    let unknown: Vec<&&str> = listed.iter().filter(|name| Op::named(name).is_none()).collect();
    assert!(
        missing.is_empty() && unknown.is_empty(),
        "docs/ir.md lacks {missing:?} and has {unknown:?}"
    );
}
