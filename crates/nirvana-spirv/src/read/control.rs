//! Functions, blocks and branches. Phis become parameters and the arguments of edges.

use super::globals::{literal_bits, misplaced};
use super::ids::{Kind, defined_twice};
use super::{Reader, Result, exactly, leading, operands, wrong_count};
use nirvana_ir::spv::{self, op};
use nirvana_ir::{
    Block, Case, Edge, Func, Handle, List, Location, Merge, Op, Table, Type, TypeKind, Value,
};

/// What is kept while a function is read.
#[derive(Default)]
pub(super) struct Body {
    pub func: Func,
    entry: Block,
    param_types: List<Type>,
    /// Each block after the entry: its id, and where it was first named.
    labels: Vec<(u32, usize)>,
    /// Each phi's parameter, and where it stands.
    phis: Vec<(Value, usize)>,
    /// The edges with arguments, as target, source and arguments.
    incoming: Vec<(Block, Block, List<Value>)>,
    /// The block whose switch last named a target, and the index of that edge.
    switch_edges: Table<Block, (Block, u32)>,
}

impl Body {
    pub fn with_capacity(blocks: usize) -> Self {
        Self { labels: Vec::with_capacity(blocks), ..Self::default() }
    }
}

impl Reader<'_> {
    pub(super) fn begin_function(&mut self, words: &[u32]) -> Result {
        let [result, id, control, signature] = exactly(words)?;
        let result = self.ids.ty(result)?;
        let param_types = match *self.module.types.kind(self.ids.ty(signature)?) {
            TypeKind::Function { result: declared, params } if declared == result => params,
            _ => return Err(invalid!("%{signature} is not a function type with its result")),
        };
        let annotation = self.annotation_of(id)?;
        annotation.check_members(0)?;
        let (notes, func) = (self.as_notes(annotation), self.module.add_function(result, &[]));
        let function = &mut self.module[func];
        (function.control, function.notes) = (control, notes);
        let body = &mut self.body;
        (body.func, body.entry, body.param_types) = (func, function.entry, param_types);
        self.ids.define(id, Kind::Function, func.0).map(drop)
    }

    /// An instruction in a function but in no block.
    #[inline(never)]
    pub(super) fn between_blocks(&mut self, opcode: u32, words: &[u32]) -> Result {
        match opcode {
            op::Label => self.begin_block(exactly::<1>(words)?[0]),
            op::FunctionParameter => self.parameter(words),
            op::FunctionEnd => exactly::<0>(words).and_then(|_| self.end_function()),
            op::Line | op::NoLine => self.line(opcode, words),
            op::ExtInst => self.extended(opcode, words),
            op::Nop => Ok(()),
            _ => operands::instruction(opcode).and(Err(invalid!("it stands in no block"))),
        }
    }

    fn parameter(&mut self, words: &[u32]) -> Result {
        let [ty, id] = exactly(words)?;
        let (ty, entry) = (self.ids.ty(ty)?, self.body.entry);
        if self.module[self.body.param_types].get(self.module.params(entry).len()) != Some(&ty) {
            return Err(invalid!("the function's type has no such parameter"));
        }
        if self.module.is_defined(self.body.func) {
            return Err(misplaced());
        }
        let param = self.module.add_param(entry, ty);
        self.define(id, param)?;
        let access = self.module.declared_access(self.module.notes_of(param));
        self.module[param].flags |= access;
        Ok(())
    }

    fn begin_block(&mut self, id: u32) -> Result {
        if !self.module.is_defined(self.body.func) {
            self.block = self.body.entry;
            return self.ids.define(id, Kind::Label, self.block.0).map(drop);
        }
        self.block = self.target(id)?;
        if self.module[self.block].last().is_some() { Err(defined_twice(id)) } else { Ok(()) }
    }

    /// The block that a branch or a merge names, which is made when it is first named.
    #[inline]
    fn target(&mut self, id: u32) -> Result<Block> {
        match self.ids.find(id, Kind::Label).map(Block) {
            Some(block) if block > self.body.entry => Ok(block),
            Some(_) => Err(invalid!("%{id} is the entry block, or in another function")),
            None if self.ids.kind(id) != Kind::Undefined => Err(self.ids.misuse(id, Kind::Label)),
            None => {
                let block = self.module.add_block();
                self.body.labels.push((id, self.offset));
                self.ids.define(id, Kind::Label, block.0).map(|_| block)
            }
        }
    }

    pub(super) fn phi(&mut self, words: &[u32]) -> Result {
        let ([ty, id], pairs) = leading(words)?;
        if pairs.len() % 2 != 0 {
            return Err(wrong_count());
        }
        if self.module[self.block].first().is_some() || self.block == self.body.entry {
            return Err(invalid!("a phi stands only at the start of a block with predecessors"));
        }
        // The block gets its whole list later: debug marks among phis would make growing it slow.
        let param = self.module.make(Op::Param, self.object_type(ty)?, &[], 0);
        self.module.set_params(self.block, &[param]);
        self.module[param].loc = self.loc;
        self.body.phis.push((param, self.offset));
        self.define(id, param)
    }

    pub(super) fn merge(&mut self, opcode: u32, words: &[u32]) -> Result {
        let next = self.words.get(self.offset + words.len() + 1).map_or(0, |word| word & 0xffff);
        let ([merge], rest) = leading(words)?;
        let merge = self.target(merge)?;
        let (merge, kind, control) = match (opcode, next) {
            (op::SelectionMerge, op::BranchConditional) => {
                (Merge::If(merge), spv::Kind::SelectionControl, rest)
            }
            (op::SelectionMerge, op::Switch) => {
                (Merge::Switch(merge), spv::Kind::SelectionControl, rest)
            }
            (op::LoopMerge, op::Branch | op::BranchConditional) => {
                let ([continuing], control) = leading(rest)?;
                let continuing = self.target(continuing)?;
                (Merge::Loop { merge, continuing }, spv::Kind::LoopControl, control)
            }
            _ => return Err(invalid!("no fitting branch follows it")),
        };
        // A kernel's merges are hints, and need not describe its structure.
        if self.module.header.is_kernel() {
            return Ok(());
        }
        self.module.set_merge(self.block, merge);
        if control != [0] {
            operands::check(kind, control)?;
            self.module[self.block].control = self.module.word_list(control);
        }
        Ok(())
    }

    pub(super) fn terminator(&mut self, opcode: u32, words: &[u32]) -> Result {
        match (opcode, words) {
            (op::Branch, &[target]) => {
                let target = self.target(target)?;
                self.end(Op::Branch, &[], &[Edge::to(target)]);
            }
            // Branch weights are a hint, and are dropped.
            (op::BranchConditional, &[condition, yes, no] | &[condition, yes, no, _, _]) => {
                let condition = self.ids.value(condition)?;
                let (yes, no) = (self.target(yes)?, self.target(no)?);
                if yes != no {
                    self.end(Op::BranchIf, &[condition], &[Edge::to(yes), Edge::to(no)]);
                    return Ok(());
                }
                if self.module[self.block].merge() == Merge::If(yes) {
                    self.module.set_merge(self.block, Merge::None);
                }
                self.end(Op::Branch, &[], &[Edge::to(yes)]);
            }
            (op::Switch, _) => self.switch(words)?,
            (op::Return, []) => self.end(Op::Return, &[], &[]),
            (op::ReturnValue, &[value]) => self.end(Op::Return, &[self.ids.value(value)?], &[]),
            (op::Kill, []) => self.end(Op::Kill, &[], &[]),
            (op::TerminateInvocation, []) => self.end(Op::Terminate, &[], &[]),
            (op::Unreachable, []) => self.end(Op::Unreachable, &[], &[]),
            _ => return Err(wrong_count()),
        }
        Ok(())
    }

    fn switch(&mut self, words: &[u32]) -> Result {
        let ([selector_id, default], pairs) = leading(words)?;
        let selector = self.ids.value(selector_id)?;
        let ty = self.module.ty(selector);
        if self.is_opaque(ty) {
            return Err(unsupported!("a switch on an integer of an unusual width"));
        }
        if !ty.is_int() || !ty.is_scalar() {
            return Err(invalid!("its selector %{selector_id} is not an integer"));
        }
        let width = ty.bits().div_ceil(32) as usize;
        let (mut edges, mut cases) = (Vec::new(), Vec::with_capacity(pairs.len() / 2));
        self.switch_edge(default, &mut edges)?;
        for pair in pairs.chunks(width + 1) {
            let (literal, target) = pair.split_at(pair.len() - 1);
            let value = literal_bits(ty, literal)?;
            cases.push(Case { value, edge: self.switch_edge(target[0], &mut edges)? });
        }
        self.module.set_cases(self.block, &cases);
        self.end(Op::Switch, &[selector], &edges);
        Ok(())
    }

    /// The index of the one edge to a label.
    fn switch_edge(&mut self, id: u32, edges: &mut Vec<Edge>) -> Result<u32> {
        let target = self.target(id)?;
        let known = &mut self.body.switch_edges[target];
        if known.0 != self.block {
            *known = (self.block, edges.len() as u32);
            edges.push(Edge::to(target));
        }
        Ok(known.1)
    }

    #[inline]
    fn end(&mut self, op: Op, args: &[Value], edges: &[Edge]) {
        self.emit(op, Type::VOID, args, 0);
        self.module.set_edges(self.block, edges);
        self.end_block();
    }

    #[inline]
    pub(super) fn end_block(&mut self) {
        self.block = Block::NONE;
        if self.loc.is_some() {
            self.move_to(Location::default());
        }
    }

    fn end_function(&mut self) -> Result {
        let entry = self.body.entry;
        if self.module.params(entry).len() != self.body.param_types.len() {
            return Err(invalid!("the function has fewer parameters than its type"));
        }
        for (index, &(id, offset)) in self.body.labels.iter().enumerate() {
            if self.module[Block::from_index(entry.index() + 1 + index)].last().is_none() {
                self.offset = offset;
                return Err(invalid!("%{id} is not a block of this function"));
            }
        }
        if !self.body.phis.is_empty() {
            let end = self.offset;
            self.list_params();
            self.make_edge_arguments();
            for index in 0..self.body.phis.len() {
                self.fill_edge_arguments(index)?;
            }
            self.offset = end;
        }
        self.body.labels.clear();
        self.body.phis.clear();
        self.body.func = Func::NONE;
        Ok(())
    }

    fn list_params(&mut self) {
        self.args.clear();
        for (at, &(param, _)) in self.body.phis.iter().enumerate() {
            let block = self.module[param].block();
            self.args.push(param);
            if self.body.phis.get(at + 1).is_none_or(|next| self.module[next.0].block() != block) {
                self.module.set_params(block, &self.args);
                self.args.clear();
            }
        }
    }

    fn make_edge_arguments(&mut self) {
        self.body.incoming.clear();
        // Each argument takes two words of a phi, so an invalid module cannot claim more room.
        let mut room = self.words.len();
        for block in (self.body.entry.index()..self.module.block_bound()).map(Block::from_index) {
            for index in 0..self.module.edges(block).len() {
                let target = self.module.edges(block)[index].target;
                let count = self.module[target].params().len();
                if count > 0 {
                    self.args.clear();
                    self.args.resize(count.min(room), Value::NONE);
                    room -= self.args.len();
                    let args = self.module.list(&self.args);
                    self.module.set_edge_args(block, index, args);
                    self.body.incoming.push((target, block, args));
                }
            }
        }
        self.body.incoming.sort_unstable_by_key(|edge| (edge.0, edge.1));
    }

    fn fill_edge_arguments(&mut self, phi: usize) -> Result {
        let param;
        (param, self.offset) = self.body.phis[phi];
        let (block, position) = (self.module[param].block(), self.module[param].imm as usize);
        let incoming = &self.body.incoming;
        let incoming = &incoming[incoming.partition_point(|edge| edge.0 < block)..];
        let incoming = &incoming[..incoming.partition_point(|edge| edge.0 == block)];
        let mut filled = 0;
        for &[value, parent] in self.current()?.1[2..].as_chunks().0 {
            let source = Block(self.ids.get(parent, Kind::Label)?);
            let Ok(edge) = incoming.binary_search_by_key(&source, |edge| edge.1) else {
                return Err(invalid!("%{parent} does not branch to its block"));
            };
            if let Some(arg) = self.module[incoming[edge].2].get_mut(position) {
                filled += usize::from(arg.is_none());
                *arg = self.ids.value(value)?;
            }
        }
        if filled < incoming.len() {
            return Err(invalid!("it lacks a value for a predecessor of its block"));
        }
        Ok(())
    }
}
