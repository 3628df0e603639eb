//! A function's blocks, the branches between them, and its end.

use super::jumps::{self, Jump};
use super::operand::{Operand, Parts};
use super::{Selected, Selector, unsupported};
use crate::machine::Item;
use crate::prepare::loops;
use nirvana_eu::send::{Lengths, Message, Operation};
use nirvana_eu::{
    Condition, Destination, Flag, Generation, Instruction, Label, Opcode, Options, Place, Source,
    Target, Type,
};
use nirvana_ir::{Block, Edge, Func, Op, Props, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// When a block is left by an edge.
#[derive(Clone, Copy)]
enum When {
    Always,
    Is(Value, bool),
    Equals(Value, u64),
}

#[derive(Clone, Copy)]
struct Exit {
    when: When,
    /// `None` to end the thread.
    edge: Option<Edge>,
    to: usize,
}

/// Before Gen11, a `goto` forward moves the channels that fail its predicate, and none without one.
const NEVER: Flag = Flag(2);

impl Selector<'_> {
    pub(super) fn function(&mut self, function: Func) -> Selected {
        let m = self.m;
        let blocks = &loops::layout(m, function)[..];
        let positions: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let exits = (0..blocks.len())
            .map(|at| self.exits(blocks[at], at, blocks.len(), &|block| positions[&block]));
        let exits = exits.collect::<Selected<Vec<_>>>()?;
        let jumps = self.plan(&exits);
        let mut has_join = vec![false; blocks.len() + 1];
        jumps
            .iter()
            .filter(|jump| jump.by_channel && !jump.is_backward())
            .for_each(|jump| has_join[jump.to] = true);
        let mut last_back = vec![None; blocks.len()];
        for jump in jumps.iter().filter(|jump| jump.is_backward()) {
            last_back[jump.to] = Some(jump.from);
        }
        let labels: Vec<_> = has_join.iter().map(|_| self.f.program.new_label()).collect();

        self.block = blocks[0];
        self.start(function, blocks)?;
        let always_forward =
            |jump: &Jump| jump.by_channel && !jump.conditional && !jump.is_backward();
        if self.f.generation < Generation::Gen11 && jumps.iter().any(always_forward) {
            self.emit(Opcode::Mov, Self::flag_register(NEVER.0 / 2), &[Operand::dword(0)]);
        }
        let (mut jumps, mut loop_end) = (jumps.into_iter(), None);
        for (at, &label) in labels.iter().enumerate() {
            let Some(&block) = blocks.get(at) else {
                self.place(label, has_join[at]);
                break;
            };
            loop_end = loop_end.max(last_back[at]);
            (self.block, self.repeats) = (block, loop_end >= Some(at));
            self.place(label, has_join[at]);
            for inst in m.insts(block).filter(|&inst| !m.op(inst).is(Props::TERMINATOR)) {
                self.instruction(inst)?;
            }
            self.leave(at, &exits[at], &mut jumps, &labels)?;
        }
        self.end();
        Ok(())
    }

    /// The ways out of a block, in the order in which they are tried.
    fn exits(
        &self,
        block: Block,
        at: usize,
        end: usize,
        position: &dyn Fn(Block) -> usize,
    ) -> Selected<Vec<Exit>> {
        let (m, last) = (self.m, self.m[block].last());
        let exit = |when, index: usize| Exit {
            when,
            edge: Some(m.edges(block)[index]),
            to: position(m.edges(block)[index].target),
        };
        Ok(match m.op(last) {
            Op::Return | Op::Unreachable => vec![Exit { when: When::Always, edge: None, to: end }],
            Op::Branch => vec![exit(When::Always, 0)],
            Op::BranchIf => {
                // The edge to the next block, or else one that goes back, needs no condition.
                let cost = |index| {
                    (exit(When::Always, index).to != at + 1, exit(When::Always, index).to > at)
                };
                let taken = usize::from(cost(0) <= cost(1));
                vec![
                    exit(When::Is(m.arg(last, 0), taken == 0), taken),
                    exit(When::Always, 1 - taken),
                ]
            }
            Op::Switch => {
                let cases = m.cases(block).iter().filter(|case| case.edge != 0);
                cases
                    .map(|case| exit(When::Equals(m.arg(last, 0), case.value), case.edge as usize))
                    .chain([exit(When::Always, 0)])
                    .collect()
            }
            op => return unsupported(last, format_args!("`{op}`")),
        })
    }

    fn plan(&self, exits: &[Vec<Exit>]) -> Vec<Jump> {
        let mut jumps = Vec::new();
        for (from, exit) in exits
            .iter()
            .enumerate()
            .flat_map(|(from, exits)| exits.iter().map(move |exit| (from, exit)))
        {
            let divergent = match exit.when {
                When::Always if exit.to == from + 1 => continue,
                When::Always => false,
                When::Is(value, _) | When::Equals(value, _) => {
                    self.prepared.divergence.is_divergent(value)
                }
            };
            // Gen12 runs two threads as one, so that neither can jump alone.
            let by_channel = divergent || self.f.generation == Generation::Gen12;
            jumps.push(Jump {
                from,
                to: exit.to,
                conditional: !matches!(exit.when, When::Always),
                by_channel,
            });
        }
        jumps::settle(&mut jumps);
        jumps
    }

    fn place(&mut self, label: Label, join: bool) {
        self.f.items.push(Item::Label(label));
        self.flag = None;
        if self.prepared.between_threads.as_ref().is_some_and(|it| it.is_partial(self.block)) {
            self.f.may_idle.insert(label);
        }
        if join {
            self.push_plain(Instruction::branch(Opcode::Join, self.f.simd, &[]));
        }
    }

    /// The moves that pass an edge's arguments, ready to be made in any order.
    fn moves(&mut self, edge: Option<Edge>) -> Selected<Vec<(Operand, Operand)>> {
        let (m, mut moves) = (self.m, Vec::new());
        for (&param, &arg) in
            edge.iter().flat_map(|edge| m.params(edge.target).iter().zip(&m[edge.args]))
        {
            let (to, from) = (self.parts(param)?, self.parts(arg)?);
            if self.is_native_wide(param)
                && (!to[0].is_uniform() || from.iter().all(|part| part.is_uniform()))
            {
                moves.push((to[0].typed(Type::UQ), self.join(from[0], from[1])));
            } else {
                moves.extend(to.into_iter().zip(from));
            }
        }
        let written: FxHashSet<_> = moves.iter().map(|(to, _)| to.register()).collect();
        for (to, from) in &mut moves {
            if to.is_uniform() {
                *from = self.first_enabled(*from);
            }
            if from != to && written.contains(&from.register()) {
                *from = self.compute(Opcode::Mov, to.ty, &[*from]);
            }
        }
        Ok(moves)
    }

    fn leave(
        &mut self,
        at: usize,
        exits: &[Exit],
        jumps: &mut dyn Iterator<Item = Jump>,
        labels: &[Label],
    ) -> Selected {
        // A later block's parameters mean nothing to the channels that do not go there.
        let mut passed = FxHashSet::default();
        for exit in exits.iter().filter(|exit| exit.to > at && passed.insert(exit.to)) {
            for (to, from) in self.moves(exit.edge)? {
                self.emit(Opcode::Mov, to, &[from]);
            }
        }
        for exit in
            exits.iter().filter(|exit| !matches!(exit.when, When::Always) || exit.to != at + 1)
        {
            let Some(jump) = jumps.next() else { break };
            let moves = self.moves(exit.edge.filter(|_| jump.is_backward()))?;
            let (invert, uniform) = match exit.when {
                When::Always => (None, true),
                When::Is(value, wanted) => (
                    Some(self.test(value)? == wanted),
                    !self.prepared.divergence.is_divergent(value),
                ),
                When::Equals(value, case) => (Some(false), self.test_case(value, case)?),
            };
            for (to, from) in moves {
                let copy = self.emit(Opcode::Mov, to, &[from]);
                // A scalar that some channels leave behind is one that they no longer read.
                if let Some(invert) = invert.filter(|_| uniform || !to.is_uniform()) {
                    *copy = copy.predicated(Flag(0), invert);
                }
            }
            self.branch(jump, invert, labels[exit.to]);
        }
        Ok(())
    }

    /// Sets `f0` where a selector has a value, and returns whether that is uniform.
    fn test_case(&mut self, selector: Value, case: u64) -> Selected<bool> {
        let uniform = !self.prepared.divergence.is_divergent(selector);
        let mut parts = self.parts(selector)?;
        parts[0] = self.low(selector)?;
        parts.iter_mut().filter(|_| uniform).for_each(|part| *part = self.first_enabled(*part));
        let case = Operand::constant(case, Type::UQ);
        let sources = if let [low, high] = parts[..] {
            let differences = [(low, 0), (high, 4)].map(|(half, byte)| {
                self.compute(Opcode::Xor, Type::UD, &[half, case.piece(byte, Type::UD)])
            });
            [self.compute(Opcode::Or, Type::UD, &differences), Operand::dword(0)]
        } else {
            [parts[0], case.piece(0, parts[0].ty)]
        };
        self.set_flag(Condition::Equal, sources);
        Ok(uniform)
    }

    /// `invert` is `None` for a branch that is always taken.
    fn branch(&mut self, jump: Jump, invert: Option<bool>, target: Label) {
        let goto = Instruction::branch(Opcode::Goto, self.f.simd, &[target, target]);
        let (branch, predicate) = match (jump.by_channel, jump.is_backward()) {
            (false, _) => (
                Instruction::branch(Opcode::Jmpi, 1, &[target]),
                invert.map(|invert| (Flag(0), invert)),
            ),
            (true, false) if self.f.generation < Generation::Gen11 => {
                (goto, Some(invert.map_or((NEVER, false), |invert| (Flag(0), !invert))))
            }
            (true, backward) => {
                let goto = if backward { goto.with(Options::BRANCH_CONTROL) } else { goto };
                (goto, invert.map(|invert| (Flag(0), invert)))
            }
        };
        self.push_plain(predicate.map_or(branch, |(flag, invert)| branch.predicated(flag, invert)));
        if jump.by_channel && jump.is_backward() && jump.conditional {
            let after = self.f.program.new_label();
            self.place(after, true);
        }
    }

    /// Runs `access` once for each value that `key` has in some lane, giving it that value. `f0`
    /// holds the lanes that have it.
    pub(super) fn for_each_value(
        &mut self,
        key: Operand,
        access: impl FnOnce(&mut Self, Operand) -> Parts,
    ) -> Parts {
        let again = self.f.program.new_label();
        self.place(again, false);
        let value = self.first_enabled(key);
        self.set_flag(Condition::Equal, [key, value]);
        let results = access(self, value);
        self.branch(
            Jump { from: 0, to: 0, conditional: true, by_channel: true },
            Some(true),
            again,
        );
        results
    }

    fn end(&mut self) {
        // With no channel left, a `goto` or a `join` goes on to the next `join`.
        let mut next_join = self.f.program.new_label();
        let end = Item::Label(next_join);
        let mut after_join = false;
        for item in self.f.items.iter_mut().rev() {
            match item {
                Item::Label(label) if std::mem::take(&mut after_join) => next_join = *label,
                Item::Op(op) if matches!(op.inst.opcode, Opcode::Goto | Opcode::Join) => {
                    op.inst.targets[0] = Target::Label(next_join);
                    after_join = op.inst.opcode == Opcode::Join;
                }
                _ => {}
            }
        }
        self.f.items.push(end);

        let (last, header) = (Place::general(127), Source::packed(Place::general(0), Type::UD, 8));
        self.push_plain(
            Instruction::new(Opcode::Mov, 8, Destination::new(last, Type::UD), &[header])
                .with(Options::NO_MASK),
        );
        let operation = Operation::EndOfThread { keep_urb: self.f.generation < Generation::Gen11 };
        let message = Message::new(operation, Lengths { payloads: [1, 0], ..Lengths::default() })
            .unwrap_or(Message::NONE);
        let send =
            Instruction::send(self.f.generation, 8, Place::NULL, [last, Place::NULL], message);
        self.push_plain(send.with(Options::NO_MASK | Options::END_OF_THREAD));
    }
}
