//! Joins chains of extracts and inserts into SPIR-V's instructions with several indices.
//!
//! `extract(extract(x, i), j)` becomes `OpCompositeExtract x i j`, and
//! `insert(x, insert(extract(x, i), y, j), i)` becomes `OpCompositeInsert y x i j`. A step with no
//! other use is not written.

use super::{Words, Writer};
use nirvana_ir::spv::op;
use nirvana_ir::{Block, Flags, Func, Handle, Inst, Module, Op, Value};

/// The longest run of steps that are left out, which keeps writing linear.
const MAX_DEPTH: u8 = 16;

#[derive(Default)]
pub(super) struct Plan {
    /// The function that it was last made for.
    func: Func,
    /// For each value: 0 if nothing uses it, `MAX_DEPTH` if something needs its id, and else how
    /// many steps it is from a written one.
    depths: Vec<u8>,
}

impl Plan {
    #[inline]
    fn skips(&self, value: Value) -> bool {
        self.depths.get(value.index()).is_some_and(|depth| (1..MAX_DEPTH).contains(depth))
    }

    #[inline]
    fn need(&mut self, values: &[Value]) {
        values.iter().for_each(|value| self.depths[value.index()] = MAX_DEPTH);
    }

    /// Notes that `user` can do without `step`, if that is an `op` which says nothing more.
    fn pass_through(&mut self, module: &Module, user: Value, step: Value, op: Op) {
        let inst = &module[step];
        let is_bare = !inst.flags.intersects(Flags::DECORATED | Flags::NON_UNIFORM);
        if inst.op != op || inst.block().is_none() || !is_bare {
            return self.need(&[step]);
        }
        let depth = if self.skips(user) { self.depths[user.index()] + 1 } else { 1 };
        self.depths[step.index()] = self.depths[step.index()].max(depth);
    }

    /// Walks backwards, so that each value's uses are seen before it.
    fn make(&mut self, module: &Module, blocks: &[Block]) {
        self.depths.resize(module.value_bound(), 0);
        for &block in blocks.iter().rev() {
            module.edges(block).iter().for_each(|edge| self.need(&module[edge.args]));
            let mut value = module[block].last();
            while value.is_some() {
                let inst = &module[value];
                match (inst.op, &module[inst.args()]) {
                    (Op::Extract, &[whole]) => self.pass_through(module, value, whole, Op::Extract),
                    (Op::Insert, &[whole, part]) => self.insert(module, value, whole, part),
                    (_, args) => self.need(args),
                }
                value = inst.prev();
            }
        }
    }

    fn insert(&mut self, module: &Module, value: Value, whole: Value, part: Value) {
        if self.skips(value) {
            self.pass_through(module, value, whole, Op::Extract);
        } else {
            self.need(&[whole]);
        }
        let puts_back = module.op(part) == Op::Insert && {
            let old = module.arg(part, 0);
            module.op(old) == Op::Extract
                && (module.arg(old, 0), module[old].imm) == (whole, module[value].imm)
        };
        if puts_back {
            self.pass_through(module, value, part, Op::Insert);
        } else {
            self.need(&[part]);
        }
    }
}

impl Writer<'_> {
    #[inline]
    pub(super) fn extract(&mut self, value: Value, inst: &Inst) {
        let module = self.module;
        // Every chain starts with the extract of a composite, so most functions need no plan.
        if !inst.ty.is_scalar() && inst.block().is_some() {
            if std::mem::replace(&mut self.fusion.func, self.func) != self.func {
                self.fusion.make(module, self.cfg.blocks_of(self.func));
            }
            if self.fusion.skips(value) {
                return;
            }
        }
        let mut whole = module.arg(value, 0);
        if !self.fusion.skips(whole) {
            let words = [self.type_id(inst.ty), self.define(value, inst), self.id(whole)];
            return self
                .code
                .add(op::CompositeExtract, [words[0], words[1], words[2], inst.imm as u32]);
        }
        self.begin_result(value, inst);
        let mut path = Words::new();
        while self.fusion.skips(whole) {
            path.push(module[whole].imm as u32);
            whole = module.arg(whole, 0);
        }
        self.operands(&[whole]);
        path.iter().rev().for_each(|&index| self.word(index));
        self.word(inst.imm as u32);
        self.close(op::CompositeExtract);
    }

    pub(super) fn insert(&mut self, value: Value, inst: &Inst) {
        if self.fusion.skips(value) {
            return;
        }
        let module = self.module;
        let [whole, mut part] = module.first_args(value);
        let mut path = Words::new();
        while self.fusion.skips(part) {
            path.push(module[part].imm as u32);
            part = module.arg(part, 1);
        }
        self.begin_result(value, inst);
        self.operands(&[part, whole]);
        self.word(inst.imm as u32);
        path.iter().for_each(|&index| self.word(index));
        self.close(op::CompositeInsert);
    }
}
