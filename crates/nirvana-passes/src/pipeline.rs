//! The order of the passes behind `-O` and `-Os`.

use crate::opt::{self, History, Promotion, Uses};
use crate::{Context, Error, Goal, Pass};
use nirvana_ir::Module;

/// Nested loops unroll one level a round; little else needs more than three.
const MAX_ROUNDS: usize = 8;

/// Optimises a module for the context's goal.
pub fn optimize(m: &mut Module, cx: &mut Context) -> Result<(), Error> {
    let growth = opt::growth_budget(m);
    cx.run(&opt::INLINE, m)?;
    let locals = promote_locals(m, cx);
    let (uses, history) = Default::default();
    Pipeline { m, cx, uses, history, locals, growth, unrolled: false }.run_all()
}

fn promote_locals(m: &mut Module, cx: &mut Context) -> Promotion {
    cx.run_as(&opt::SSA, m, |m, _| opt::build_ssa(m, true), |done| done.changed)
}

/// What the passes tell one another, so that each runs only when it may have work.
struct Pipeline<'a> {
    m: &'a mut Module,
    cx: &'a mut Context,
    uses: Uses,
    history: History,
    locals: Promotion,
    growth: usize,
    /// Whether the round before this one unrolled a loop.
    unrolled: bool,
}

impl Pipeline<'_> {
    fn run_all(&mut self) -> Result<(), Error> {
        self.run(&opt::INVARIANCE)?;
        // Rules that need use counts get them only from the second round on.
        let mut round = 0;
        while self.round(round)? || round == 0 {
            round += 1;
            if round == MAX_ROUNDS {
                // What follows needs exact counts, and the last round has changed them.
                self.sweep();
                break;
            }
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

    /// Returns whether another round may find more.
    fn round(&mut self, round: usize) -> Result<bool, Error> {
        let is_new_code = round == 0 || self.unrolled;
        let mut again = false;
        let simplify = |m: &mut Module, cx: &mut Context| {
            opt::simplify(m, cx, &mut self.uses, &mut self.history)
        };
        self.cx.run_as(&opt::SIMPLIFY, self.m, simplify, |&changed| changed);
        let made_tables =
            is_new_code && self.locals.has_tables && self.run(&opt::CONSTANT_TABLES)?;
        if made_tables
            || (self.unrolled && self.locals.has_obstacles())
            || self.locals.is_outdated(self.m)
        {
            self.locals = promote_locals(self.m, self.cx);
            again |= self.locals.changed;
        }
        again |= self.sweep();
        again |= is_new_code && self.run_counted(&opt::VECTORIZE, opt::vectorize);
        self.unrolled = false;
        if self.has_branches() {
            again |= self.reshape(round, is_new_code)?;
        }
        Ok(again)
    }

    /// The passes over control flow. Returns whether they changed it.
    fn reshape(&mut self, round: usize, is_new_code: bool) -> Result<bool, Error> {
        if is_new_code {
            self.run(&opt::SPECULATE)?;
        }
        let mut changed = self.run(&opt::SPLIT_PARAMS)?;
        changed |= self.run(&opt::NARROW_SWITCHES)?;
        changed |= self.run(&opt::FLATTEN)?;
        changed |= self.run(&opt::CLEAN_CFG)?;
        if self.m.cfg().has_cycles() {
            changed |= self.run(&opt::LOOP_CONSTANTS)?;
            changed |= round > 0 && self.run(&opt::DEAD_LOOPS)?;
            let unroll = |m: &mut Module, cx: &mut Context| opt::unroll(m, cx, &mut self.growth);
            self.unrolled = round + 1 < MAX_ROUNDS
                && self.cx.run_as(&opt::UNROLL, self.m, unroll, |&changed| changed);
        }
        Ok(changed || self.unrolled)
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

    /// Removes dead code and counts uses. Returns whether lanes were cut out.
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
