//! Loops. Each has a counter that its body cannot write, so each ends.

use super::places::Root;
use super::{Exits, Features, Generator, provided};
use nirvana_ir::spv::loop_control;
use nirvana_ir::{Block, Edge, Merge, Op, Type, Value};

const MAX_TRIPS: u32 = 6;
/// No loop starts where code already runs this often.
const MAX_WEIGHT: u32 = 40;

/// Where a loop tests its counter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    /// In a block of its own after the header, as glslang has it.
    AfterHeader,
    InHeader,
    /// `if (!more) break;`
    ByBreak,
    /// `do { } while (more);`
    AtEnd,
}

#[derive(Clone, Copy)]
struct Counter {
    variable: Value,
    step: Value,
    limit: Value,
    goes_on: Op,
    counts_down: bool,
    is_uniform: bool,
}

impl Generator {
    fn counter(&mut self, ty: Type) -> Counter {
        let ty = if (ty.is_int() || ty.is_float()) && self.one_in(3) {
            ty.lane()
        } else {
            self.any_sign(Type::U32)
        };
        let (trips, counts_down) = (self.rng.u32(..=MAX_TRIPS), self.one_in(4));
        if ty.is_float() {
            let [start, step, limit] =
                [0.0, 1.0, trips.into()].map(|x| self.module.const_float(ty, x));
            let variable = self.local_with(start);
            return Counter {
                variable,
                step,
                limit,
                goes_on: Op::FLt,
                counts_down: false,
                is_uniform: true,
            };
        }
        let (low, stride) = (self.rng.u64(2..5), self.pick(&[1, 1, 1, 2]));
        let low = if counts_down { low } else { low - 2 };
        let [low, step, high] =
            [low, stride, low + u64::from(trips)].map(|bits| self.module.constant(ty, bits));
        let (word, is_uniform) = match self.rng.u32(..4) {
            0 => (Some(self.value(Type::U32)), false),
            1 => (self.uniform_word(), true),
            _ => (None, true),
        };
        let high = word.map_or(high, |word| {
            let few = self.with(Op::UMod, word, MAX_TRIPS.into());
            let few = self.build().resize(few, ty, false);
            self.apply(Op::IAdd, &[low, few])
        });
        let (start, limit) = if counts_down { (high, low) } else { (low, high) };
        let goes_on = self.pick(&[Op::ULt, Op::SLt]);
        Counter { variable: self.local_with(start), step, limit, goes_on, counts_down, is_uniform }
    }

    /// Branches on the counter, in one of the ways to write that.
    fn test(&mut self, counter: Counter, more: Block, done: Block, merge: Merge) {
        let mut args = [self.build().load(counter.variable), counter.limit];
        args.rotate_left(counter.counts_down.into());
        match counter.goes_on.info().inverse.filter(|_| self.one_in(3)) {
            Some(inverse) => {
                let stops = self.apply(inverse, &args);
                self.fork(stops, done, more, merge);
            }
            None => {
                let goes_on = self.apply(counter.goes_on, &args);
                self.fork(goes_on, more, done, merge);
            }
        }
    }

    fn step(&mut self, counter: Counter) {
        let old = self.build().load(counter.variable);
        let op = match counter.counts_down {
            _ if self.ty(old).is_float() => Op::FAdd,
            true => Op::ISub,
            false => Op::IAdd,
        };
        let new = self.apply(op, &[old, counter.step]);
        self.build().store(counter.variable, new);
    }

    fn may_loop(&self) -> Option<()> {
        provided(self.has(Features::LOOPS) && self.trips <= MAX_WEIGHT)
    }

    /// Builds what runs many times, with these ways out.
    fn repeated(&mut self, exits: Exits, is_uniform: bool, inner: impl FnOnce(&mut Self)) {
        self.trips *= MAX_TRIPS;
        self.with_exits(exits, |g| g.scoped(is_uniform, inner));
        self.trips /= MAX_TRIPS;
    }

    pub fn counted_loop(&mut self, ty: Type) -> Option<()> {
        self.may_loop()?;
        let (counter, [header, first, body, latch, merge]) = (self.counter(ty), self.blocks());
        let test = self.pick(&[
            Test::AfterHeader,
            Test::AfterHeader,
            Test::InHeader,
            Test::ByBreak,
            Test::AtEnd,
        ]);
        let construct = Merge::Loop { merge, continuing: latch };
        self.jump(header, &[]);
        self.enter(header);
        if test == Test::InHeader {
            self.test(counter, body, merge, construct);
        } else {
            let next = if test == Test::AtEnd { body } else { first };
            self.end(Op::Branch, &[], &[Edge::to(next)], construct);
            self.enter(first);
        }
        if test == Test::AfterHeader {
            self.test(counter, body, merge, Merge::None);
        } else if test == Test::ByBreak {
            let [leave] = self.blocks();
            self.test(counter, body, leave, Merge::If(body));
            self.enter(leave);
            self.jump(merge, &[]);
        }
        if self.rng.bool() && !self.is_kernel() {
            let hint =
                self.pick(&[loop_control::Unroll, loop_control::Unroll, loop_control::DontUnroll]);
            self.module[header].control = self.module.word_list(&[hint]);
        }

        // A loop that nothing leaves early keeps its invocations together.
        let is_uniform = counter.is_uniform && self.rng.bool();
        let exits = if is_uniform {
            Exits::default()
        } else {
            Exits { break_to: merge, continue_to: latch, ..self.exits }
        };
        let root = Root::read_only(counter.variable, self.ty(counter.step));
        self.enter(body);
        self.repeated(exits, is_uniform, |g| {
            g.roots.push(root);
            g.found();
            g.body(4, 16);
        });
        self.jump(latch, &[]);
        self.enter(latch);
        if self.block.is_some() {
            // A call here may kill, though the continue construct itself may not.
            let exits = Exits { may_kill: exits.may_kill, ..Exits::default() };
            if self.one_in(5) {
                self.repeated(exits, is_uniform, |g| {
                    g.call_any(ty).or_else(|| g.assignment(ty));
                });
            }
            self.step(counter);
            if test == Test::AtEnd {
                self.test(counter, header, merge, Merge::None)
            } else {
                self.jump(header, &[])
            }
        }
        self.enter(merge);
        if self.one_in(3) {
            self.roots.push(root);
        }
        Some(())
    }

    /// A loop in SSA form, as an optimising front end leaves it. Two values change places in it.
    pub fn value_loop(&mut self, ty: Type) -> Option<()> {
        self.may_loop()?;
        let (start, [header, merge]) =
            ([self.module.const_u32(0), self.value(ty), self.value(ty)], self.blocks());
        let (limit, word) = (self.index(MAX_TRIPS), self.leaf(ty));
        let [count, x, y] = [Type::U32, ty, ty].map(|ty| self.module.add_param(header, ty));
        self.jump(header, &start);
        self.enter(header);
        let changed = if ty.is_int() { self.apply(Op::IAdd, &[x, word]) } else { x };
        let (next, goes_on) = (self.with(Op::IAdd, count, 1), self.apply(Op::ULt, &[count, limit]));
        let back = self.build().edge(header, &[next, y, changed]);
        self.end(
            Op::BranchIf,
            &[goes_on],
            &[back, Edge::to(merge)],
            Merge::Loop { merge, continuing: header },
        );
        self.enter(merge);
        self.values.extend([count, changed, y]);
        self.observe(x);
        Some(())
    }

    /// Blocks that jump among themselves until the fuel runs out. Most such cycles have two ways in.
    pub fn gotos(&mut self, _: Type) -> Option<()> {
        self.needs(Features::GOTOS).and(self.may_loop())?;
        let (full, [done]) = (self.module.const_u32(MAX_TRIPS), self.blocks());
        let fuel = self.local_with(full);
        let nodes: Vec<Block> = (0..self.rng.u32(2..=4)).map(|_| self.module.add_block()).collect();
        let condition = self.value(Type::BOOL);
        self.fork(condition, nodes[0], nodes[1], Merge::None);
        for (at, &node) in nodes.iter().enumerate() {
            self.enter(node);
            self.repeated(Exits::default(), false, |g| {
                let ([onward], left) = (g.blocks(), g.build().load(fuel));
                let (less, is_empty) = (g.with(Op::ISub, left, 1), g.with(Op::IEq, left, 0));
                g.build().store(fuel, less);
                g.fork(is_empty, done, onward, Merge::None);
                g.enter(onward);
                g.body(2, 1);
                let (next, condition) =
                    (nodes.get(at + 1).copied().unwrap_or(done), g.value(Type::BOOL));
                match g.pick(&nodes) {
                    other if other == next => g.jump(next, &[]),
                    other => g.fork(condition, next, other, Merge::None),
                }
            });
        }
        self.enter(done);
        Some(())
    }
}
