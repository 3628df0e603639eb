//! Functions, their blocks and the edges between them.

use super::{Parsed, Parser, Scope};
use crate::text::lex::is_word;
use crate::{Block, Case, Edge, Func, Merge, Op, Props, Type, Value};
use rustc_hash::FxHashMap;

/// A body that is still to be read.
pub struct Body<'a> {
    func: Func,
    start: usize,
    params: Scope<'a, Value>,
}

impl<'a> Parser<'a> {
    /// Makes every function, so that any line can name any of them.
    pub(super) fn name_functions(&mut self) -> Parsed<()> {
        for at in 2..self.tokens.len() {
            if self.peek_at(at - 1) == "fn" && self.peek_at(at).starts_with('@') {
                let func = self.module.add_function(Type::VOID, &[]);
                if self.functions.insert(self.peek_at(at), func).is_some() {
                    return self.defined_twice(at);
                }
            }
        }
        Ok(())
    }

    /// Reads a function up to its body, if it has one, and steps over that.
    pub(super) fn signature(&mut self) -> Parsed<Option<Body<'a>>> {
        let (name, func) = (self.peek(), self.function_name()?);
        self.expect("(")?;
        self.func = func;
        self.params(self.module[func].entry)?;
        self.func = Func::NONE;
        let params = std::mem::take(&mut self.locals);
        if self.eat("->") {
            self.module[func].result = self.ty()?;
        }
        self.function_attributes(func)?;
        self.module[func].notes = self.with_implied_name(self.module[func].notes, name);
        if !self.eat("{") {
            return Ok(None);
        }
        self.end_line()?;
        let start = self.at;
        while !self.eat("}") {
            if matches!(self.next(), "" | "{") {
                return self
                    .fail_at(start - 2, format!("the body of `{name}` has no closing brace"));
            }
        }
        Ok(Some(Body { func, start, params }))
    }

    /// The parameters after an opening parenthesis.
    fn params(&mut self, block: Block) -> Parsed<()> {
        let params = self.until(")", |parser, _| {
            let name =
                parser.take("a name such as `%x`", |text| text.starts_with('%').then_some(text))?;
            let param = parser.define(parser.at - 1)?;
            parser.expect(":")?;
            parser.module[param].ty = parser.ty()?;
            let mut attributes = parser.attributes(Op::Param, Block::NONE)?;
            attributes.notes = parser.with_implied_name(attributes.notes, name);
            parser.apply(param, &attributes);
            Ok(param)
        })?;
        self.module.set_params(block, &params);
        Ok(())
    }

    fn at_label(&self) -> bool {
        let after = [1, 2, 3].map(|ahead| self.peek_at(self.at + ahead));
        is_word(self.peek()) && matches!(after, [":", ..] | ["(", _, ":"] | ["(", ")", _])
    }

    fn skip_line(&mut self) {
        while self.peek() != "}" && self.next() != "\n" {}
    }

    /// Makes the blocks first, since an edge takes its constants' types from its target.
    fn name_blocks(&mut self, entry: Block) -> Parsed<()> {
        let start = self.at;
        while self.peek() != "}" {
            if self.at_label() {
                let block = if self.at == start { entry } else { self.module.add_block() };
                let label = self.next();
                if label == "none" || self.blocks.insert(label, block).is_some() {
                    return self.defined_twice(self.at - 1);
                }
                if block != entry && self.eat("(") {
                    self.params(block)?;
                }
                self.expect(":")?;
                self.end_line()?;
            } else {
                self.skip_line();
            }
        }
        self.at = start;
        Ok(())
    }

    pub(super) fn body(&mut self, body: Body<'a>) -> Parsed<()> {
        (self.func, self.at, self.locals) = (body.func, body.start, body.params);
        self.blocks = Scope::default();
        let mut block = self.module[body.func].entry;
        self.name_blocks(block)?;
        loop {
            if self.at_label() {
                block = self.blocks[self.peek()];
                self.skip_line();
            }
            self.block(block)?;
            if self.eat("}") {
                self.check_types_defined()?;
                return self.check_values_defined();
            }
            if !self.at_label() {
                return self.expected("a label or `}` after the block's terminator");
            }
        }
    }

    fn block(&mut self, block: Block) -> Parsed<()> {
        let mut marks = Vec::new();
        loop {
            if self.peek() == "}" || self.at_label() {
                return self.expected("a terminator, such as `branch` or `return`");
            }
            let (start, value) = (self.at, self.instruction(block)?);
            self.end_line()?;
            let op = self.module.op(value);
            if op.is(Props::CONSTANT) {
                return self.fail_at(
                    start,
                    "write a constant in place, or as a `const` outside the function",
                );
            }
            if matches!(op, Op::DebugDeclare | Op::DebugValue) {
                self.check_mark(start, value)?;
                marks.push(value);
                continue;
            }
            self.module.place(value, block, Value::NONE);
            marks.drain(..).for_each(|mark| self.module.add_mark(value, mark));
            if op.is(Props::TERMINATOR) {
                return Ok(());
            }
        }
    }

    fn label(&mut self) -> Parsed<Block> {
        let label = self.take("a label", |text| is_word(text).then_some(text))?;
        self.blocks.get(label).map_or_else(|| self.not_defined(self.at - 1), |&block| Ok(block))
    }

    fn label_or_none(&mut self) -> Parsed<Block> {
        if self.eat("none") { Ok(Block::NONE) } else { self.label() }
    }

    fn edge(&mut self) -> Parsed<Edge> {
        let target = self.label()?;
        if !self.eat("(") {
            return Ok(Edge::to(target));
        }
        let args = self.until(")", |parser, index| {
            let param = parser.module.params(target).get(index);
            parser.operand(param.map(|&param| parser.module.ty(param)))
        })?;
        Ok(Edge { target, args: self.module.list(&args) })
    }

    fn switch_edges(&mut self, selector: Type) -> Parsed<(Vec<Edge>, Vec<Case>)> {
        let (mut edges, mut cases) = (vec![self.edge()?], Vec::new());
        let mut by_target = FxHashMap::from_iter([(edges[0].target, 0)]);
        while self.eat(",") {
            let mut value = None;
            if self.peek_at(self.at + 1) == ":" {
                value = Some(self.scalar(if selector.is_int() { selector } else { Type::U64 })?);
                self.at += 1;
            }
            let (start, edge) = (self.at, self.edge()?);
            let index = *by_target.entry(edge.target).or_insert(edges.len());
            if index == edges.len() {
                edges.push(edge);
            } else if !edge.args.is_empty()
                && self.module[edge.args] != self.module[edges[index].args]
            {
                return self.fail_at(start, "cases that share a target share its arguments");
            }
            cases.extend(value.map(|value| Case { value, edge: index as u32 }));
        }
        Ok((edges, cases))
    }

    /// The edges and the merge that follow a terminator's operands.
    pub(super) fn successors(&mut self, block: Block, op: Op, first: Option<Value>) -> Parsed<()> {
        let (edges, cases) = match op {
            Op::Branch => (vec![self.edge()?], Vec::new()),
            Op::BranchIf => {
                let yes = self.edge()?;
                self.expect(",")?;
                (vec![yes, self.edge()?], Vec::new())
            }
            Op::Switch => {
                self.switch_edges(first.map_or(Type::U64, |value| self.module.ty(value)))?
            }
            _ => Default::default(),
        };
        self.module.set_edges(block, &edges);
        self.module.set_cases(block, &cases);
        if matches!(self.peek(), "merge" | "merge_if" | "merge_switch") {
            let merge = match (self.next(), self.label_or_none()?) {
                ("merge", merge) if self.eat("continue") => {
                    Merge::Loop { merge, continuing: self.label_or_none()? }
                }
                ("merge", merge) if op == Op::Switch => Merge::Switch(merge),
                ("merge_switch", merge) => Merge::Switch(merge),
                (_, merge) => Merge::If(merge),
            };
            self.module.set_merge(block, merge);
        }
        Ok(())
    }
}
