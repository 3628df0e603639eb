//! Builds a rule's result, if the output can express it and it is no longer than what it replaces.
//!
//! Its length counts the bitcasts that mixed signedness needs and the splats that a scalar needs
//! among vectors, so no rule has to think of them.

use super::instance::Instance;
use crate::{Options, Output};
use nirvana_ir::{Class, Flags, Module, Op, Props, Scalar, ScalarKind, Table, Type, Value, Values};
use nirvana_rules::{Id, Kind, Needs, Rule, Term, is_lanewise};
use smallvec::SmallVec;

/// Gives the value that replaces the root, which is the root itself if it was changed in place.
pub fn replace(
    module: &mut Module,
    instance: &Instance,
    uses: &Table<Value, u32>,
    options: &Options,
) -> Option<Value> {
    let (root, needs) = (instance.value(0), instance.rule.needs);
    let flags = joint_flags(module, instance);
    // Another shader that computes the same invariant value may use its parts in other ways.
    let uses = (!flags.contains(Flags::INVARIANT)).then_some(uses);
    let (freed, survivors) = count_dead(module, instance, uses);
    let budget = freed - usize::from(needs.contains(Needs::SHRINKS));
    if needs.contains(Needs::SINGLE_USE) && survivors > 0 {
        return None;
    }
    let ty = module.ty(root);
    let mut plan = Plan { module, instance, options, budget, made: Values::new() };
    let new = plan.build(instance.rule.result, ty, Sign::Exact)?;
    let Plan { mut made, .. } = plan;
    let is_derivative = |module: &Module, value| module.op(value).is(Props::DERIVATIVE);
    let in_place = made[..] == [new] && !is_derivative(module, new);
    if in_place {
        made.pop();
        let (op, args) = (module.op(new), Values::from_slice(module.args(new)));
        module.morph(root, op, &args, 0);
        module[root].flags = (module[root].flags & Flags::MARKED) | flags_for(module, root, flags);
    }
    for value in made {
        // Where the root stands, the quad may no longer be whole.
        let mut matched = instance.pattern().filter(|_| is_derivative(module, value));
        let beside = matched
            .find(|(node, _)| matches!(node.term, Term::Apply(op, _) if op.is(Props::DERIVATIVE)));
        let before = beside.map_or(root, |(_, derivative)| derivative);
        drop(matched);
        (module[value].flags, module[value].loc) =
            (flags_for(module, value, flags), module[root].loc);
        module.place(value, module[before].block(), before);
    }
    let new = if in_place { root } else { new };
    super::keep_non_uniform(module, new, flags);
    Some(new)
}

/// The demands of any matched instruction, and the permissions of all. What is known of wrapping
/// does not carry over to other operations.
fn joint_flags(module: &Module, instance: &Instance) -> Flags {
    let root = instance.value(0);
    let arithmetic = instance.pattern().filter(|(node, _)| matches!(node.term, Term::Apply(..)));
    let joint = arithmetic.map(|(_, value)| module[value].flags);
    joint.fold(module[root].flags, Flags::merged) & (Flags::ARITHMETIC | Flags::NON_UNIFORM)
}

fn flags_for(module: &Module, inst: Value, mut flags: Flags) -> Flags {
    let (op, ty) = (module.op(inst), module.ty(inst));
    let on_floats = module.ty(module.arg(inst, 0)).is_float();
    if !on_floats || matches!(op, Op::Construct | Op::Bitcast) {
        flags -= Flags::FAST_MATH_MODE | Flags::EXACT;
    }
    // SPIR-V does not let an instruction have both.
    if flags.contains(Flags::EXACT) {
        flags -= Flags::FAST_MATH_MODE;
    }
    if ty.is_bool() {
        flags -= Flags::RELAXED;
    }
    flags
}

/// How many matched instructions die with the root, and how many outlive it although the result
/// does not use them.
fn count_dead(
    module: &Module,
    instance: &Instance,
    uses: Option<&Table<Value, u32>>,
) -> (usize, usize) {
    let (mut kept, mut dying_uses) = (0, [0; Rule::MAX_PATTERN]);
    mark_used(instance, instance.rule.result, &mut kept);
    let (mut dead, mut operations) = (0u32, 0u32);
    let mut pending: SmallVec<[Id; 8]> = smallvec::smallvec![0];
    while let Some(id) = pending.pop() {
        dead |= 1 << id;
        for &operand in instance.node(id).term.operands() {
            let (term, count) =
                (instance.node(operand).term, &mut dying_uses[usize::from(operand)]);
            let is_splat = matches!(instance.node(id).term, Term::Splat(_));
            if term.is_operation() && kept >> operand & 1 == 0 {
                operations |= 1 << operand;
                *count += if is_splat { module.ty(instance.value(id)).lanes() } else { 1 };
                if uses.is_some_and(|uses| uses[instance.value(operand)] == *count) {
                    pending.push(operand);
                }
            }
        }
    }
    (dead.count_ones() as usize, (operations & !dead).count_ones() as usize)
}

fn mark_used(instance: &Instance, id: Id, kept: &mut u32) {
    if instance.is_matched(id) {
        *kept |= 1 << id;
    } else if !instance.node(id).constant {
        instance.node(id).term.operands().iter().for_each(|&id| mark_used(instance, id, kept));
    }
}

/// Whether an operand must have the very type asked for, or may differ in signedness.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Exact,
    Either,
}

struct Plan<'p> {
    module: &'p mut Module,
    instance: &'p Instance<'p>,
    options: &'p Options,
    budget: usize,
    /// The new instructions, in no block yet.
    made: Values,
}

impl Plan<'_> {
    fn make(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        let header = &self.module.header;
        let computes = |&arg: &Value| header.can_compute(self.module.ty(arg));
        let is_possible = self.made.len() < self.budget
            && header.can_compute(ty)
            && args.iter().all(computes)
            && self.can_express(op, ty);
        let value = is_possible.then(|| self.module.make(op, ty, args, 0))?;
        self.made.push(value);
        Some(value)
    }

    fn can_express(&self, op: Op, ty: Type) -> bool {
        use Op::*;
        let (info, is_kernel) = (op.info(), self.module.header.is_kernel());
        let is_ir = self.options.output == Output::Ir;
        let is_encoded = match op {
            Rotl => is_ir || is_kernel,
            Rotr | DdxUnsigned | DdyUnsigned => is_ir,
            BitFieldInsert | BitFieldUExtract | BitFieldSExtract => !is_kernel && ty.bits() == 32,
            Ordered | Unordered | IsFinite | SignBitSet => is_kernel,
            _ => info.spirv.or(if is_kernel { info.opencl } else { info.glsl }).is_some(),
        };
        is_encoded && self.options.target.has(op, ty)
    }

    /// The value of a node, as the type `want`.
    fn build(&mut self, id: Id, want: Type, sign: Sign) -> Option<Value> {
        let (node, lanes) = (self.instance.node(id), self.instance.lanes(self.module, id));
        if lanes != 1 && lanes != want.lanes() {
            return None;
        }
        if node.constant {
            return self.constant(id, lanes, want);
        }
        if lanes != want.lanes() {
            let scalar = self.build(id, want.lane(), Sign::Exact)?;
            let parts = [scalar; Type::MAX_LANES as usize];
            return self.make(Op::Construct, want, &parts[..want.lanes() as usize]);
        }
        let value = match node.term {
            Term::Apply(op, _) if !self.instance.is_matched(id) => {
                self.operation(op, node.term.operands(), want, sign)?
            }
            _ => self.instance.value(id),
        };
        self.convert(value, want, sign)
    }

    fn convert(&mut self, value: Value, want: Type, sign: Sign) -> Option<Value> {
        let ty = self.module.ty(value);
        if ty == want || sign == Sign::Either && ty.is_int() && want.is_int() {
            return Some(value);
        }
        want.is_numeric().then(|| self.make(Op::Bitcast, want, &[value]))?
    }

    fn constant(&mut self, id: Id, lanes: u32, want: Type) -> Option<Value> {
        if !want.is_numeric() || !self.module.header.can_compute(want) {
            return None;
        }
        let lane = |at| self.instance.evaluate(self.module, id, at);
        let lanes = (0..lanes).map(lane).collect::<Option<SmallVec<[Scalar; 4]>>>()?;
        Some(match lanes[..] {
            [only] => self.module.constant(want, only.bits()),
            _ => self.module.const_lanes(want, &lanes),
        })
    }

    /// The type of a node with a number of lanes. An integer takes the signedness of `like`.
    fn type_of(&self, id: Id, lanes: u32, like: Type) -> Type {
        let node = self.instance.node(id);
        let matched = node.sized_as.map_or(like, |id| self.module.ty(self.instance.value(id)));
        let kind = match node.kind {
            Kind::Bool => ScalarKind::Bool,
            Kind::Float => ScalarKind::Float,
            Kind::Int if like.is_int() && like.bits() == matched.bits() => like.scalar_kind(),
            Kind::Int if matched.is_int() => matched.scalar_kind(),
            Kind::Int => ScalarKind::Unsigned,
            Kind::Open => matched.scalar_kind(),
        };
        Type::scalar(kind, self.instance.bits(self.module, id)).with_lanes(lanes)
    }

    fn operation(&mut self, op: Op, operands: &[Id], want: Type, sign: Sign) -> Option<Value> {
        let (info, module) = (op.info(), &*self.module);
        let is_scalar = |id| self.instance.lanes(module, id) == 1;
        match (op, operands) {
            (Op::U2U | Op::S2S | Op::F2F, &[x]) if self.instance.bits(module, x) == want.bits() => {
                return self.build(x, want, sign);
            }
            (Op::FMul, &[x, y]) if want.is_vector() && is_scalar(x) != is_scalar(y) => {
                let ordered = if is_scalar(y) { [x, y] } else { [y, x] };
                return self.operation(Op::Scale, &ordered, want, sign);
            }
            (Op::Dot, _) if self.instance.vector_lanes(module) == 1 => return None,
            // OpenCL has its geometric functions for up to four lanes.
            _ if !is_lanewise(op) && self.instance.vector_lanes(module) > 4 => return None,
            _ => {}
        }
        let is_unsigned = matches!(info.result, Class::Uint | Class::AnyUint);
        let ty = match operands {
            _ if is_unsigned => want.unsigned(),
            // Taking the operand's signedness saves a bitcast.
            &[x, ..] if info.result == Class::Same && sign == Sign::Either => {
                if self.instance.is_matched(x) { module.ty(self.instance.value(x)) } else { want }
            }
            _ => want,
        };
        let ty = if ty.lanes() == want.lanes() { ty } else { want };
        let lanes = if is_lanewise(op) { want.lanes() } else { self.instance.vector_lanes(module) };
        let mut args = Values::new();
        for (at, (&id, class)) in operands.iter().zip(info.operands()).enumerate() {
            let own = self.type_of(id, lanes, ty);
            let (own, sign) = match class {
                Class::Uint => (own.unsigned(), Sign::Exact),
                Class::Same => (ty, Sign::Exact),
                Class::Lane | Class::ScalarInt => (own.lane(), Sign::Either),
                Class::Any if op == Op::Select && at > 0 => (ty, Sign::Exact),
                Class::Any if op == Op::Select && self.module.header.version >= 4 => {
                    (own.with_lanes(self.instance.lanes(self.module, id)), Sign::Exact)
                }
                _ => (own, Sign::Either),
            };
            args.push(self.build(id, own, sign)?);
        }
        match op {
            Op::Bitcast => self.convert(args[0], want, sign),
            _ => self.make(op, ty, &args),
        }
    }
}
