//! Functions, blocks and branches. Parameters become phis.

use super::Writer;
use super::declarations::literal;
use super::ghosts::Role;
use nirvana_ir::spv::op;
use nirvana_ir::{Block, Flags, Func, Handle, Inst, Loc, Merge, Op, Props, Type, Value};

impl Writer<'_> {
    pub(super) fn function(&mut self, func: Func) {
        let module = self.module;
        let (function, id) = (&module[func], self.function_ids[func.index()]);
        let params = module.params(function.entry);
        let signature = self.function_type(function.result, params.iter().map(|&it| module.ty(it)));
        let result = self.type_id(function.result);
        self.notes(id, function.notes);
        self.code.add(op::Function, [result, id, function.control, signature]);
        for &param in params {
            self.begin_result(param, &module[param]);
            self.close(op::FunctionParameter);
        }
        if module.is_defined(func) {
            self.func = func;
            self.body(self.cfg.blocks_of(func));
            (self.func, self.block) = (Func::NONE, Block::NONE);
        }
        self.code.add(op::FunctionEnd, []);
    }

    fn body(&mut self, blocks: &[Block]) {
        self.plan_blocks(blocks);
        let after_entry_label = self.code.words.len() + 2;
        for &block in blocks {
            (self.block, self.loc) = (block, Loc::NONE);
            self.code.add(op::Label, [self.labels[block.index()]]);
            if block == blocks[0] {
                self.function_definition();
            } else if !self.module[block].params().is_empty() {
                self.phis(block);
            }
            self.instructions(block);
        }
        self.write_ghosts();
        while let Some((at, value)) = self.phi_operands.pop() {
            self.code.words[at] = self.phi_operand(value);
        }
        if !self.locals.words.is_empty() {
            self.code
                .words
                .splice(after_entry_label..after_entry_label, self.locals.words.drain(..));
        }
    }

    fn phi_operand(&mut self, value: Value) -> u32 {
        if self.module.op(value) == Op::SampledImage {
            self.fail(value, "SPIR-V has no phi of a sampled image".into());
            return 0;
        }
        self.id(value)
    }

    fn phis(&mut self, block: Block) {
        let (module, ghosts) = (self.module, self.ghost_edges_to(block));
        for (position, &param) in module.params(block).iter().enumerate() {
            let inst = &module[param];
            if inst.op != Op::Param {
                continue;
            }
            self.begin_result(param, inst);
            for pred in self.cfg.preds(block) {
                let arg = module.resolve(pred.args(module)[position]);
                let id = self.value_ids[arg.index()];
                if id == 0 {
                    self.phi_operands.push((self.code.words.len(), arg));
                }
                self.code.words.extend_from_slice(&[id, self.labels[pred.block.index()]]);
            }
            for at in ghosts.clone() {
                let undef = self.undef(inst.ty);
                self.code.words.extend([undef, self.ghost_edges[at].1]);
            }
            self.close(op::Phi);
        }
    }

    fn instructions(&mut self, block: Block) {
        let module = self.module;
        let mut value = module[block].first();
        while value.is_some() {
            let inst = &module[value];
            if inst.flags.contains(Flags::MARKED) {
                self.marks(value);
            }
            if inst.loc != self.loc && inst.op != Op::Variable {
                self.move_to(inst.loc);
            }
            if inst.op.is(Props::TERMINATOR) {
                return self.terminator(value, inst);
            }
            self.instruction(value, inst);
            value = inst.next();
        }
        self.fail(module[block].last(), format!("the block {block:?} has no terminator"));
    }

    fn merge(&mut self, merge: Merge) {
        let block = self.block;
        let control = match &self.module[self.module[block].control] {
            [] => &[0],
            words => words,
        };
        let after = self.label_for(block, Role::Merge, merge.block());
        if merge.is_loop() {
            let continuing = self.label_for(block, Role::Continue, merge.continuing());
            self.code.add_with(op::LoopMerge, [after, continuing], control);
        } else {
            self.code.add_with(op::SelectionMerge, [after], &control[..1]);
        }
    }

    fn terminator(&mut self, value: Value, inst: &Inst) {
        let (module, block) = (self.module, self.block);
        let (edges, merge) = (module.edges(block), self.merge_of(block));
        if edges.is_empty() {
            return self.exit(value, inst);
        }
        if merge != Merge::None {
            self.merge(merge);
        }
        let first = self.labels[edges[0].target.index()];
        match (inst.op, merge) {
            (Op::Branch, Merge::Switch(_)) => {
                let selector = self.scalar(Type::U32, 0);
                self.code.add(op::Switch, [selector, first]);
            }
            (Op::Branch, Merge::If(_)) => {
                let (always, never) =
                    (self.scalar(Type::BOOL, 1), self.label_for(block, Role::Arm, Block::NONE));
                self.code.add(op::BranchConditional, [always, first, never]);
            }
            (Op::Branch, _) => self.code.add(op::Branch, [first]),
            (Op::BranchIf, _) => {
                let condition = self.id(module.arg(value, 0));
                let second = self.labels[edges[1].target.index()];
                self.code.add(op::BranchConditional, [condition, first, second]);
            }
            _ => {
                let selector = module.arg(value, 0);
                self.begin();
                self.operands(&[selector]);
                self.word(first);
                for case in module.cases(block) {
                    let (words, len) = literal(module.ty(selector), case.value);
                    self.code.words.extend_from_slice(&words[..len]);
                    self.word(self.labels[edges[case.edge as usize].target.index()]);
                }
                self.close(op::Switch);
            }
        }
    }

    fn exit(&mut self, value: Value, inst: &Inst) {
        let args = self.module.args(value);
        let opcode = match (inst.op, inst.op.info().spirv) {
            (Op::GenericExit, _) => return self.generic(value),
            (Op::Return, _) if args.is_empty() => op::Return,
            (Op::Return, _) => op::ReturnValue,
            (_, Some(opcode)) => opcode,
            (op, None) => return self.fail(value, format!("a `{op}` has nowhere to go")),
        };
        self.begin();
        self.operands(args);
        self.close(opcode);
    }
}
