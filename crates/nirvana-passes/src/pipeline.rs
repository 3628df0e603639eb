//! The order of the passes behind `-O` and `-Os`.
//!
//! `simplify` resolves aliases as it walks, so the passes just before it leave theirs, and the passes
//! between them look through aliases.

use crate::opt::{self, Promotion, Tidied, Uses};
use crate::{Context, Error, Goal, Pass};
use nirvana_ir::Module;

/// Nested loops unroll one level a round; little else needs more than three.
const MAX_ROUNDS: usize = 8;

/// Optimises a module for the context's goal.
pub fn optimize(m: &mut Module, cx: &mut Context) -> Result<(), Error> {
    let growth = opt::growth_budget(m);
    cx.run(&opt::INLINE, m)?;
    let locals = promote_locals(m, cx);
    cx.run_as(&opt::INVARIANCE, m, |m, _| opt::propagate_invariance(m), |&changed| changed);
    Pipeline { m, cx, uses: Uses::default(), locals, growth, unrolled: false }.run_all()
}

fn promote_locals(m: &mut Module, cx: &mut Context) -> Promotion {
    cx.run_as(&opt::SSA, m, |m, _| opt::build_ssa(m, true), |done| done.changed)
}

/// What a round leaves for another to look at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Left {
    Nothing,
    Selects,
    More,
}

/// What the passes tell one another, so that each runs only when it may have work.
struct Pipeline<'a> {
    m: &'a mut Module,
    cx: &'a mut Context,
    uses: Uses,
    locals: Promotion,
    growth: usize,
    /// Whether the round before this one unrolled a loop.
    unrolled: bool,
}

impl Pipeline<'_> {
    fn run_all(&mut self) -> Result<(), Error> {
        for round in 0..MAX_ROUNDS {
            let left = self.round(round)?;
            // Most rules wait for the second round. By the third, new selects seldom fold.
            let worth_another = match round {
                0 => Left::Nothing,
                1 => Left::Selects,
                _ => Left::More,
            };
            if left >= worth_another && round + 1 < MAX_ROUNDS {
                continue;
            }
            // What follows needs exact counts.
            if left > Left::Nothing {
                self.m.resolve_aliases();
                self.sweep();
            }
            break;
        }
        if self.has_branches() {
            self.run(&opt::HOIST)?;
            self.run_counted(&opt::SINK, |m, _, uses| opt::sink(m, uses));
        }
        self.run_counted(&opt::DEAD_DECLARATIONS, |m, cx, uses| {
            opt::remove_dead_declarations(m, &cx.options, Some(uses))
        });
        if self.cx.options.goal == Goal::Size {
            self.run(&opt::DEAD_MEMBERS)?;
            self.run(&opt::MERGE_TYPES)?;
        }
        Ok(())
    }

    fn round(&mut self, round: usize) -> Result<Left, Error> {
        let is_new_code = round == 0 || self.unrolled;
        let mut again = false;
        self.run_counted(&opt::SIMPLIFY, opt::simplify);
        if is_new_code && self.locals.has_tables {
            again |= self.run(&opt::CONSTANT_TABLES)?;
        }
        if again
            || (self.unrolled && self.locals.has_obstacles())
            || self.locals.is_outdated(self.m)
        {
            self.locals = promote_locals(self.m, self.cx);
            self.m.resolve_aliases();
            again |= self.locals.changed;
        }
        again |= self.sweep();
        again |= is_new_code && self.run_counted(&opt::VECTORIZE, opt::vectorize);
        self.unrolled = false;
        let left =
            if self.has_branches() { self.reshape(round, is_new_code)? } else { Left::Nothing };
        Ok(if again { Left::More } else { left })
    }

    /// The passes over control flow.
    fn reshape(&mut self, round: usize, is_new_code: bool) -> Result<Left, Error> {
        if is_new_code {
            self.run(&opt::SPECULATE)?;
        }
        let mut again = self.run(&opt::SPLIT_PARAMS)?;
        again |= self.run(&opt::NARROW_SWITCHES)?;
        let mut flattened = self.run(&opt::FLATTEN)?;
        let tidied = self.tidy();
        again |= tidied == Tidied::Values && !flattened;
        // Tidier blocks give `simplify` nothing to do, but more of them may flatten.
        if round > 0 && !again && !flattened && tidied == Tidied::Blocks {
            flattened = self.run(&opt::FLATTEN)?;
            if flattened {
                self.tidy();
            }
        }
        if self.m.cfg().has_cycles() {
            again |=
                self.run_counted(&opt::LOOP_CONSTANTS, |m, _, _| opt::propagate_loop_constants(m));
            again |= round > 0
                && self.run_counted(&opt::DEAD_LOOPS, |m, _, _| opt::remove_dead_loops(m));
            let unroll = |m: &mut Module, cx: &mut Context| opt::unroll(m, cx, &mut self.growth);
            self.unrolled = round + 1 < MAX_ROUNDS
                && self.cx.run_as(&opt::UNROLL, self.m, unroll, |&changed| changed);
        }
        // Each trip leaves several blocks, which every pass of the next round would walk.
        if self.unrolled {
            self.tidy();
        }
        Ok(match (again || self.unrolled, flattened) {
            (true, _) => Left::More,
            (_, true) => Left::Selects,
            _ => Left::Nothing,
        })
    }

    fn tidy(&mut self) -> Tidied {
        self.cx.run_as(&opt::CLEAN_CFG, self.m, |m, _| opt::tidy(m), |&done| done > Tidied::Nothing)
    }

    fn run(&mut self, pass: &Pass) -> Result<bool, Error> {
        self.cx.run(pass, self.m)
    }

    fn run_counted(
        &mut self,
        pass: &Pass,
        run: fn(&mut Module, &mut Context, &mut Uses) -> bool,
    ) -> bool {
        self.cx.run_as(pass, self.m, |m, cx| run(m, cx, &mut self.uses), |&changed| changed)
    }

    /// Removes dead code and counts uses. Returns whether that left work for `simplify`.
    fn sweep(&mut self) -> bool {
        let swept = self.cx.run_as(
            &opt::DEAD_CODE,
            self.m,
            |m, _| opt::remove_dead_code(m),
            |done| done.changed,
        );
        self.uses = swept.uses;
        swept.trimmed
    }

    fn has_branches(&self) -> bool {
        self.m.functions().iter().any(|&func| !self.m.edges(self.m[func].entry).is_empty())
    }
}
