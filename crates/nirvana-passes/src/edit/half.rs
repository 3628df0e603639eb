//! Marks float operations as relaxed, and does relaxed ones at 16 bits.
//!
//! A relaxed `fadd(x, y)` becomes `f2f(fadd(f2f(x), f2f(y)))`, and the conversions between two such
//! operations cancel. Memory, matrices, derivatives and images stay at 32 bits.

use super::notes::{decoration_of, retain_notes};
use super::{all_values, remove_unused};
use nirvana_ir::spv::{capability, decoration};
use nirvana_ir::{
    Block, Builder, Class, Flags, Module, Op, Props, Table, Type, TypeKind, Value, Values,
};

fn is_single(ty: Type) -> bool {
    ty.lane() == Type::F32
}

pub fn relax(module: &mut Module) -> bool {
    let (cfg, mut changed) = (module.cfg(), false);
    for &block in cfg.blocks() {
        let phis = if cfg.preds(block).is_empty() { &[] } else { module.params(block) };
        let values: Vec<Value> = phis.iter().copied().chain(module.insts(block)).collect();
        for value in values {
            let inst = &module[value];
            let is_float = match *module.types.kind(inst.ty) {
                TypeKind::Matrix { column, .. } => is_single(column),
                _ if inst.op.info().result == Class::Bool => {
                    is_single(module.ty(module.arg(value, 0)))
                }
                _ => is_single(inst.ty),
            };
            // A bitcast's result is its bits, and an atomic's is what memory holds.
            let is_exempt = inst.op == Op::Bitcast || inst.op.is(Props::EFFECTS);
            if is_float && !is_exempt && !inst.flags.contains(Flags::RELAXED) {
                module[value].flags |= Flags::RELAXED;
                changed = true;
            }
        }
    }
    changed
}

#[derive(Default)]
struct Halves {
    /// The 16-bit form of a value, and the block in which it was made.
    known: Table<Value, (Value, Block)>,
    widenings: Vec<Value>,
}

pub fn convert(module: &mut Module) -> bool {
    let mut halves = Halves::default();
    let phis = halves.narrow_phis(module);
    module.rewrite(|b, value| has_half_form(b, value).then(|| halves.narrow_operation(b, value)));
    let cfg = module.cfg();
    for &phi in &phis {
        for pred in cfg.preds(module[phi].block()) {
            let (args, at) =
                (module.edges(pred.block)[pred.edge as usize].args, module[phi].imm as usize);
            let (arg, end) = (module[args][at], module[pred.block].last());
            module[args][at] = halves.narrow(&mut module.before(end), arg);
        }
    }
    remove_unused(module, &halves.widenings);
    let mut changed = false;
    for value in all_values(module) {
        changed |= module[value].flags.contains(Flags::RELAXED);
        module[value].flags -= Flags::RELAXED;
    }
    retain_notes(module, |note| decoration_of(note) != Some(decoration::RelaxedPrecision))
        || changed
}

fn has_half_form(module: &Module, value: Value) -> bool {
    let (inst, args) = (&module[value], module.args(value));
    let is_arithmetic = inst.op.is(Props::FOLDS)
        && inst.op.info().operands().first() == Some(&Class::Float)
        && !inst.op.is(Props::CLASSIFIES)
        && !matches!(inst.op, Op::F2F | Op::QuantizeF16);
    let moves_lanes = matches!(
        inst.op,
        Op::Construct | Op::Extract | Op::Insert | Op::Shuffle | Op::Select | Op::Copy
    );
    let types = || args.iter().map(|&arg| module.ty(arg));
    inst.flags & (Flags::RELAXED | Flags::DECORATED) == Flags::RELAXED
        && (is_arithmetic || moves_lanes)
        && (is_single(inst.ty) || inst.ty.is_bool())
        && types().all(Type::is_numeric)
        && types().any(is_single)
}

impl Halves {
    fn narrow_operation(&mut self, b: &mut Builder, value: Value) -> Value {
        let inst = b[value];
        let mut args = Values::from_slice(b.args(value));
        for arg in &mut args {
            if is_single(b.ty(*arg)) {
                *arg = self.narrow(b, *arg);
            }
        }
        b.header.require(capability::Float16);
        if inst.ty.is_bool() {
            return b.emit(inst.op, inst.ty, &args, inst.imm);
        }
        let half = b.emit(inst.op, inst.ty.with_bits(16), &args, inst.imm);
        self.widen(b, half)
    }

    fn widen(&mut self, b: &mut Builder, half: Value) -> Value {
        let wide = b.f2f(half, b.ty(half).with_bits(32));
        self.widenings.push(wide);
        wide
    }

    fn narrow(&mut self, b: &mut Builder, value: Value) -> Value {
        let ty = b.ty(value).with_bits(16);
        if b.op(value) == Op::F2F && b.ty(b.arg(value, 0)) == ty {
            return b.arg(value, 0);
        }
        let lane = |lane| Some(Op::F2F.eval(&[b.const_lane(value, lane)?], 16)?.value);
        if let Some(lanes) = (0..ty.lanes()).map(lane).collect::<Option<Vec<_>>>() {
            return b.const_lanes(ty, &lanes);
        }
        if self.known[value].1 != b.block() {
            self.known[value] = (b.f2f(value, ty), b.block());
        }
        self.known[value].0
    }

    /// Gives each relaxed phi a 16-bit successor, and lists those. Their arguments are still wide.
    fn narrow_phis(&mut self, module: &mut Module) -> Vec<Value> {
        let (cfg, mut phis) = (module.cfg(), Vec::new());
        for &block in cfg.blocks().iter().filter(|&&block| !cfg.preds(block).is_empty()) {
            let (mut params, before) = (module.params(block).to_vec(), phis.len());
            for param in &mut params {
                let inst = module[*param];
                if is_single(inst.ty) && inst.flags.contains(Flags::RELAXED) {
                    let half = module.make(Op::Param, inst.ty.with_bits(16), &[], 0);
                    let wide = self.widen(&mut module.before(module[block].first()), half);
                    module.replace(std::mem::replace(param, half), wide);
                    phis.push(half);
                }
            }
            if phis.len() != before {
                module.set_params(block, &params);
                module.header.require(capability::Float16);
            }
        }
        phis
    }
}
