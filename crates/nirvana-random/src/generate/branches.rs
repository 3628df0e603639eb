//! Ifs, switches and early exits.

use super::places::Root;
use super::{Exits, Features, Generator, provided};
use nirvana_ir::spv::{capability, selection_control};
use nirvana_ir::{Block, Case, Edge, Merge, Op, Type, Value};

impl Generator {
    pub fn blocks<const N: usize>(&mut self) -> [Block; N] {
        [(); N].map(|()| self.module.add_block())
    }

    /// Ends the block, if control gets here.
    pub fn end(&mut self, op: Op, args: &[Value], edges: &[Edge], merge: Merge) {
        let Some(block) = std::mem::take(&mut self.block).some() else { return };
        self.module.terminate(block, op, args, edges);
        edges.iter().for_each(|edge| self.reached[edge.target] = true);
        if !self.is_kernel() {
            self.module.set_merge(block, merge);
        }
    }

    pub fn jump(&mut self, target: Block, args: &[Value]) {
        let edge = Edge { target, args: self.module.list(args) };
        self.end(Op::Branch, &[], &[edge], Merge::None);
    }

    pub fn fork(&mut self, condition: Value, yes: Block, no: Block, merge: Merge) {
        self.end(Op::BranchIf, &[condition], &[Edge::to(yes), Edge::to(no)], merge);
    }

    /// Goes on in a block, if anything leads there.
    pub fn enter(&mut self, block: Block) {
        self.block = if self.reached[block] { block } else { Block::NONE };
    }

    /// Builds an arm that ends at `merge`.
    fn arm(&mut self, block: Block, merge: Block, is_uniform: bool, body: impl FnOnce(&mut Self)) {
        self.enter(block);
        self.scoped(is_uniform, body);
        self.jump(merge, &[]);
    }

    fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let [then, merge] = self.blocks();
        self.fork(condition, then, merge, Merge::If(merge));
        self.arm(then, merge, false, body);
        self.enter(merge);
    }

    /// What `then` makes if the condition holds, and only then runs, or else `otherwise`.
    pub fn either(
        &mut self,
        condition: Value,
        ty: Type,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: Value,
    ) -> Value {
        let [arm, merge] = self.blocks();
        let result = self.module.add_param(merge, ty);
        let around = self.build().edge(merge, &[otherwise]);
        self.end(Op::BranchIf, &[condition], &[Edge::to(arm), around], Merge::If(merge));
        self.enter(arm);
        let value = self.scoped(false, then);
        self.jump(merge, &[value]);
        self.enter(merge);
        result
    }

    pub fn conditional(&mut self, ty: Type) -> Option<Value> {
        let (condition, otherwise) = (self.value(Type::BOOL), self.value(ty));
        Some(self.either(condition, ty, |g| g.value(ty), otherwise))
    }

    /// An integer that is the same for all invocations.
    pub fn uniform_word(&mut self) -> Option<Value> {
        let uniforms = self.interface.uniforms?;
        let path =
            [0, self.rng.u32(..3), self.rng.u32(..4)].map(|index| self.module.const_u32(index));
        let pointer = self.build().chain(uniforms.pointer, &path);
        Some(self.build().load(pointer))
    }

    /// Statements that observe their variables, and may end with an exit.
    pub fn body(&mut self, most: u32, exit_odds: u32) {
        let outer = self.roots.len();
        self.statements(most);
        self.observe_variables(outer);
        if self.block.is_some() && self.one_in(exit_odds) {
            self.exit();
        }
    }

    pub fn if_else(&mut self, _: Type) -> Option<()> {
        let uniform = self.one_in(4).then(|| self.uniform_word()).flatten();
        let condition = match uniform {
            Some(word) => self.with(Op::ULt, word, 6),
            None => self.value(Type::BOOL),
        };
        let ([yes, no, merge], header) = (self.blocks(), self.block);
        let no = if self.rng.bool() { no } else { merge };
        self.fork(condition, yes, no, Merge::If(merge));
        if self.one_in(6) && !self.is_kernel() {
            let hint = self.pick(&[selection_control::Flatten, selection_control::DontFlatten]);
            self.module[header].control = self.module.word_list(&[hint]);
        }
        for arm in [yes, no].into_iter().filter(|&arm| arm != merge) {
            self.arm(arm, merge, uniform.is_some(), |g| g.body(3, 5));
        }
        self.enter(merge);
        Some(())
    }

    pub fn small_if(&mut self, ty: Type) -> Option<()> {
        let root = self.root(|g, root| root.is_writable && g.holds(root.ty, ty))?;
        let condition = self.value(Type::BOOL);
        self.when(condition, |g| {
            let (pointer, value) = g.deeper(|g| (g.point_into(root, ty), g.value(ty)));
            g.build().store(pointer, value);
        });
        Some(())
    }

    /// A variable that holds nothing unless a condition is true, and is read only then.
    pub fn late_declaration(&mut self, ty: Type) -> Option<()> {
        let (variable, condition) = (self.local(ty), self.value(Type::BOOL));
        self.when(condition, |g| {
            let value = g.value(ty);
            g.build().store(variable, value);
        });
        self.statements(1);
        self.block.some().into_iter().for_each(|_| {
            self.when(condition, |g| {
                let outer = g.roots.len();
                g.roots.push(Root::whole(variable, ty));
                g.statements(2);
                g.observe_variables(outer);
            });
        });
        Some(())
    }

    /// A value whose only use is in a branch, into which it may or may not be free to sink.
    pub fn late_use(&mut self, ty: Type) -> Option<()> {
        let (condition, known) = (self.value(Type::BOOL), self.values.len());
        let value = match self.rng.u32(..3) {
            0 => self.bare_derivative().or_else(|| self.subgroup_integer(Type::U32))?,
            1 => self.place(ty, true).map(|pointer| self.build().load(pointer))?,
            _ => self.value(ty),
        };
        self.values.truncate(known);
        if self.rng.bool() {
            self.assignment(ty);
        }
        self.when(condition, |g| g.observe(value));
        Some(())
    }

    /// A return from the middle of a loop, as a search has.
    pub fn found(&mut self) {
        if self.has(Features::EXITS)
            && self.exits.may_leave
            && !self.is_in_main()
            && self.rng.bool()
        {
            let condition = self.value(Type::BOOL);
            self.when(condition, Self::leave);
            (self.has_left, self.is_uniform) = (true, false);
        }
    }

    /// A break, continue, return or discard, if the one drawn is allowed here.
    fn exit(&mut self) {
        let Exits { break_to, continue_to, may_leave, may_kill } = self.exits;
        let (may_exit, may_discard) =
            (self.has(Features::EXITS), may_kill && self.has(Features::DISCARDS));
        match self.rng.u32(..8) {
            0..3 if may_exit && break_to.is_some() => self.jump(break_to, &[]),
            3..5 if may_exit && continue_to.is_some() => self.jump(continue_to, &[]),
            5 if self.interface.may_demote => {
                self.module.header.require(capability::DemoteToHelperInvocation);
                self.build().emit(Op::Demote, Type::VOID, &[], 0);
            }
            2 | 6 if may_discard && may_leave => {
                let op = if self.module.header.version == 6 { Op::Terminate } else { Op::Kill };
                self.end(op, &[], &[], Merge::None);
                (self.has_left, self.has_killed) = (true, true);
            }
            _ if may_exit && may_leave => {
                self.leave();
                self.has_left = true;
            }
            _ => {}
        }
    }

    pub fn conditional_exit(&mut self, _: Type) -> Option<()> {
        provided(self.features.intersects(Features::EXITS | Features::DISCARDS))?;
        // An exit at the top of `main` would often leave the rest untested.
        provided(self.nesting > 0 || !self.is_in_main() || self.one_in(3))?;
        let condition = self.value(Type::BOOL);
        let target = self.pick(&[self.exits.break_to, self.exits.continue_to]);
        if target.is_some() && self.has(Features::EXITS) && self.one_in(3) {
            let [next] = self.blocks();
            self.fork(condition, target, next, Merge::None);
            self.enter(next);
        } else {
            self.when(condition, Self::exit);
        }
        Some(())
    }

    /// Builds something with other ways out.
    pub fn with_exits(&mut self, exits: Exits, inner: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.exits, exits);
        inner(self);
        self.exits = outer;
    }

    pub fn switch(&mut self, ty: Type) -> Option<()> {
        self.needs(Features::SWITCHES)?;
        let ty = if ty.is_int() && self.one_in(3) { ty.lane() } else { self.any_sign(Type::U32) };
        let any = self.value(ty);
        let selector = if self.one_in(4) { any } else { self.with(Op::IAnd, any, 7) };
        let [merge] = self.blocks();
        let mut arms: Vec<Block> =
            (0..self.rng.u32(1..=4)).map(|_| self.module.add_block()).collect();
        let default = if self.one_in(3) { merge } else { self.pick(&arms) };
        let (mut edges, mut cases) = (vec![Edge::to(default)], Vec::new());
        let mut numbers: Vec<u64> = (0..8).collect();
        self.rng.shuffle(&mut numbers);
        for &arm in &arms {
            edges.extend((arm != default).then_some(Edge::to(arm)));
            let edge = if arm == default { 0 } else { edges.len() as u32 - 1 };
            let count = self.rng.usize(usize::from(arm != default)..=2);
            cases.extend(numbers.drain(..count).map(|value| Case { value, edge }));
        }
        let header = self.block;
        self.end(Op::Switch, &[selector], &edges, Merge::Switch(merge));
        self.module.set_cases(header, &cases);
        arms.push(merge);
        self.with_exits(Exits { break_to: merge, ..self.exits }, |g| {
            for pair in arms.windows(2) {
                // SPIR-V does not say whether invocations meet again where a case falls through.
                let falls_through = g.one_in(4) && !g.has(Features::SUBGROUPS);
                g.arm(pair[0], if falls_through { pair[1] } else { merge }, false, |g| {
                    g.body(2, 6)
                });
            }
        });
        self.enter(merge);
        Some(())
    }

    /// `do { } while (false)`, or a switch with nothing but a default.
    pub fn once(&mut self, _: Type) -> Option<()> {
        self.needs(Features::EXITS | Features::LOOPS | Features::SWITCHES)?;
        let [header, body, latch, merge] = self.blocks();
        if self.rng.bool() {
            let zero = self.module.const_u32(0);
            self.end(Op::Switch, &[zero], &[Edge::to(body)], Merge::Switch(merge));
            self.with_exits(Exits { break_to: merge, ..self.exits }, |g| {
                g.arm(body, merge, false, |g| g.body(4, 4))
            });
        } else {
            self.jump(header, &[]);
            self.enter(header);
            self.end(Op::Branch, &[], &[Edge::to(body)], Merge::Loop { merge, continuing: latch });
            let exits = Exits { break_to: merge, continue_to: latch, ..self.exits };
            self.with_exits(exits, |g| g.arm(body, latch, false, |g| g.body(4, 4)));
            self.enter(latch);
            let never = self.module.const_bool(false);
            self.fork(never, header, merge, Merge::None);
        }
        self.enter(merge);
        Some(())
    }
}
