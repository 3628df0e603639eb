//! Makes random instances of each rule's pattern. Each must keep its value and its types, get no
//! longer, and come to rest; and each rule must fire on some.

use super::*;
use crate::Output;
use fastrand::Rng;
use nirvana_rules::{Id, Kind, Needs, Rule, Term, is_lanewise};

/// A value that is likely to meet some condition.
pub fn random_lane(rng: &mut Rng, ty: Type, moderate: bool) -> Scalar {
    let width = ty.bits();
    if ty.is_float() {
        let special = [-0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 65504.0, 1e-7];
        let value = match rng.u8(..8) {
            0 if !moderate => special[rng.usize(..special.len())],
            0..5 => [0.0, 1.0, -1.0, 2.0, 0.5, 3.0, -2.0][rng.usize(..7)],
            _ => rng.f64() * 8.0 - 4.0,
        };
        return Scalar::from_f64(value, width);
    }
    let power = 1u64 << rng.u32(..width);
    let bits = match rng.u8(..10) {
        0 => rng.u64(..2),
        1 => u64::from(width) - rng.u64(..2),
        2 => power,
        3 => power - 1,
        4 => power.wrapping_neg(),
        5 => u64::MAX,
        6..9 => rng.u64(..u64::from(width)),
        _ => rng.u64(..),
    };
    Scalar::new(bits, width)
}

struct Maker<'m> {
    rule: &'m Rule,
    rng: &'m mut Rng,
    sizing: &'m [u32],
    lanes: u32,
    program: Program,
    values: Vec<Option<Value>>,
}

impl Maker<'_> {
    fn random_constant(&mut self, ty: Type) -> Value {
        let moderate = self.rule.needs.contains(Needs::INEXACT);
        let mut lanes = vec![random_lane(self.rng, ty, moderate); ty.lanes() as usize];
        if self.rng.u8(..4) == 0 {
            lanes.fill_with(|| random_lane(self.rng, ty, moderate));
        }
        self.program.module.const_lanes(ty, &lanes)
    }

    /// An input, or if the rule asks what is known of it, something of which a little is.
    fn variable(&mut self, id: Id, ty: Type) -> Value {
        let mut value = self.program.input(ty);
        let asks = |node: &nirvana_rules::Node| matches!(node.term, Term::Query(_, of) if of == id);
        let ops: &[Op] = match ty.is_float() {
            true => &[Op::FMax, Op::FMin, Op::Floor, Op::Fract, Op::Step, Op::FMul, Op::FAdd],
            false => &[Op::IAnd, Op::IOr, Op::UShr, Op::Shl, Op::UMin, Op::IMul, Op::UMod],
        };
        for _ in 0..if self.rule.nodes.iter().any(asks) { self.rng.u8(1..3) } else { 0 } {
            let (op, constant) = (ops[self.rng.usize(..ops.len())], self.random_constant(ty));
            value =
                self.program.builder().apply(op, &[value, constant][..op.info().operands().len()]);
        }
        value
    }

    fn type_of(&mut self, id: Id, lanes: u32) -> Type {
        let signs = [ScalarKind::Unsigned, ScalarKind::Signed];
        let kind = match self.rule.node(id).kind {
            Kind::Bool => ScalarKind::Bool,
            Kind::Float => ScalarKind::Float,
            Kind::Int if !self.program.module.header.is_kernel() => signs[self.rng.usize(..2)],
            _ => ScalarKind::Unsigned,
        };
        Type::scalar(kind, self.sizing[usize::from(id)]).with_lanes(lanes)
    }

    fn value(&mut self, id: Id, lanes: u32) -> Option<Value> {
        if let Some(value) = self.values[usize::from(id)] {
            return Some(value);
        }
        let node = self.rule.node(id);
        let lanes = if self.rule.is_scalar(id) && node.term != Term::Uniform { 1 } else { lanes };
        let ty = self.type_of(id, lanes);
        let value = match node.term {
            Term::Input => self.variable(id, ty),
            Term::Known | Term::Uniform => self.random_constant(ty),
            Term::Fixed(expression) => self.value(expression, lanes)?,
            Term::Width(of) => {
                self.program.module.constant(ty, self.sizing[usize::from(of)].into())
            }
            Term::Splat(scalar) => {
                let scalar = self.value(scalar, 1)?;
                self.program.builder().splat(scalar, lanes)
            }
            Term::Apply(op, _) => self.operation(op, id, ty)?,
            literal => self.program.module.constant(ty, literal.literal(ty.bits())?.bits()),
        };
        self.values[usize::from(id)] = Some(value);
        Some(value)
    }

    fn operation(&mut self, mut op: Op, id: Id, ty: Type) -> Option<Value> {
        let node = self.rule.node(id);
        let lanes = if is_lanewise(op) { ty.lanes() } else { self.lanes };
        let operands = node.term.operands().iter().map(|&operand| self.value(operand, lanes));
        let mut args = operands.collect::<Option<Vec<_>>>()?;
        if node.constant {
            return fold(&mut self.program.module, op, ty, &args);
        }
        if op.is(Props::COMMUTATIVE) && self.rng.bool() {
            args.swap(0, 1);
        }
        let (mut b, mut wanted) = (self.program.builder(), vec![lanes; args.len()]);
        if b.header.is_kernel() && b.ty(args[0]).is_float() {
            b.flags = Flags::FAST_MATH | Flags::FAST;
        }
        if op == Op::FMul && b.ty(args[0]).lanes() != b.ty(args[1]).lanes() {
            args.sort_by_key(|&arg| b.ty(arg).is_scalar());
            op = Op::Scale;
        }
        for (lanes, class) in wanted.iter_mut().zip(op.info().operands()) {
            *lanes = if matches!(class, Class::Lane | Class::ScalarInt) { 1 } else { *lanes };
        }
        let needs_vector = matches!(op, Op::Scale | Op::Dot | Op::Any | Op::All);
        let fits = args.iter().zip(wanted).all(|(&arg, lanes)| b.ty(arg).lanes() == lanes);
        (fits && (lanes > 1 || !needs_vector) && (op != Op::Cross || lanes == 3))
            .then(|| b.apply_as(op, ty, &args))
    }
}

/// Floats may differ as far as the default mode allows, and a derivative's sign may be lost.
fn refines(old: Scalar, new: Option<Scalar>, ty: Type, exact: bool) -> bool {
    let Some(new) = new else { return false };
    let (x, y) = (old.to_f64(), new.to_f64());
    old == new
        || ty.is_float()
            && (x.is_nan() && y.is_nan() || !exact && (x - y).abs() < 1e-6 * (1.0 + x.abs()))
}

fn compare(rule: &Rule, before: &Program, after: &Program, rng: &mut Rng, exact: bool) {
    let module = &before.module;
    for _ in 0..8 {
        let mut random = |&param: &Value| -> Lanes {
            let ty = module.ty(param);
            (0..ty.lanes()).map(|_| Some(random_lane(rng, ty, !exact))).collect()
        };
        let inputs: Vec<_> = module.params(before.block).iter().map(&mut random).collect();
        let Some(old) = before.run(&inputs) else { continue };
        let is_finite = |inst| {
            let mut lanes = old[inst].iter().flatten();
            !module.ty(inst).is_float() || lanes.all(|lane| lane.to_f64().abs() < 1e6)
        };
        let mut values = module.insts(before.block).flat_map(|inst| module.args(inst));
        if !exact && !values.all(|&value| is_finite(value)) {
            continue;
        }
        let new = after.run(&inputs).unwrap_or_else(|| panic!("{} is undefined", rule.name));
        for (&old, &new) in old[before.result()].iter().zip(&new[after.result()]) {
            let same = old.is_none_or(|old| refines(old, new, module.ty(before.result()), exact));
            assert!(same, "{}: {old:?} became {new:?} on {inputs:?}", rule.name);
        }
    }
}

/// Whether the rule fired on one random instance.
fn try_once(rule: &Rule, sizing: &[u32], rng: &mut Rng) -> bool {
    let is_kernel = rng.u8(..4) == 0;
    let (lanes, mut program) = (rng.u32(1..4), Program::new(is_kernel));
    program.module.header.version = rng.u32(3..5);
    let values = vec![None; rule.nodes.len()];
    let mut maker = Maker { rule, rng, sizing, lanes, program, values };
    let root_lanes = if maker.rng.u8(..4) == 0 { 1 } else { lanes };
    let Some(root) = maker.value(0, root_lanes) else { return false };
    let mut before = maker.program;
    before.finish(root);

    let exact_float = !rule.needs.intersects(Needs::FLOAT_MODE);
    let mut options = Options { exact_float, ..Options::default() };
    options.output = if rng.bool() { Output::Ir } else { Output::SpirV };
    options.target.unsigned_derivatives = rng.bool();
    let mut after = Program { module: before.module.clone(), ..before };
    let fired = after.simplify(&options);
    assert!(after.len() <= before.len(), "{} makes code longer", rule.name);
    assert_eq!(after.module.ty(after.result()), before.module.ty(root), "{}", rule.name);
    if verify(&before.module).is_ok() {
        verify(&after.module).unwrap_or_else(|error| panic!("{}: {error}", rule.name));
    }
    compare(rule, &before, &after, rng, exact_float);
    fired.0.contains_key(rule.name.as_str())
}

#[test]
fn every_rule_fires_and_keeps_the_value() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/rules/algebra");
    let mut silent = Vec::new();
    for rule in nirvana_rules::load(folder.as_ref()).unwrap() {
        let (mut rng, mut sizings) = (Rng::with_seed(1), rule.sizings());
        if rule.needs.intersects(Needs::FLOAT_MODE) {
            // Only wide floats keep the errors of other rounding small enough to compare.
            let is_wide = |(node, &bits): (&nirvana_rules::Node, &u32)| {
                node.kind != Kind::Float || bits == 64
            };
            sizings.retain(|sizing| rule.nodes.iter().zip(sizing).all(is_wide));
        }
        let attempts =
            (0..4000).filter(|at| try_once(&rule, &sizings[at % sizings.len()], &mut rng));
        if attempts.take(24).count() == 0 {
            silent.push(rule.name);
        }
    }
    assert!(silent.is_empty(), "these rules never fire: {silent:?}");
}
