//! Facts about a module that are worked out on demand, for all its functions at once, and cached.
//!
//! A pass asks for each once. What it holds stays as it was while the pass edits the module.

mod cfg;
mod constructs;
mod liveness;
mod loops;

pub use cfg::{Cfg, Pred};
pub use constructs::{Constructs, Nest};
pub use liveness::Liveness;
pub use loops::Loops;

use crate::Module;
use std::sync::{Arc, OnceLock};

bitflags::bitflags! {
    /// The analyses that are still right after a pass.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Keeps: u8 {
        /// Block order, predecessors, dominance, constructs and loops.
        const CONTROL_FLOW = 1;
        const LIVENESS = 2;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cache {
    cfg: OnceLock<Arc<Cfg>>,
    constructs: OnceLock<Arc<Constructs>>,
    loops: OnceLock<Arc<Loops>>,
    liveness: OnceLock<Arc<Liveness>>,
}

impl Cache {
    #[inline]
    pub fn clear(&mut self) {
        // Every other analysis starts from this one.
        if self.cfg.get().is_some() {
            self.drop_all();
        }
    }

    #[cold]
    fn drop_all(&mut self) {
        *self = Self::default();
    }
}

impl Module {
    pub fn cfg(&self) -> Arc<Cfg> {
        self.analyses.cfg.get_or_init(|| Cfg::new(self).into()).clone()
    }

    pub fn constructs(&self) -> Arc<Constructs> {
        self.analyses.constructs.get_or_init(|| Constructs::new(self, &self.cfg()).into()).clone()
    }

    pub fn loops(&self) -> Arc<Loops> {
        self.analyses.loops.get_or_init(|| Loops::new(self, &self.cfg()).into()).clone()
    }

    pub fn liveness(&self) -> Arc<Liveness> {
        self.analyses.liveness.get_or_init(|| Liveness::new(self, &self.cfg()).into()).clone()
    }

    /// Runs a pass that declares which analyses it keeps. Debug builds check the claim.
    pub fn run_keeping<T>(&mut self, keeps: Keeps, pass: impl FnOnce(&mut Self) -> T) -> T {
        let result = self.run_leaving_aliases(keeps, pass);
        self.resolve_aliases();
        result
    }

    /// As [`run_keeping`](Self::run_keeping), for when the next pass resolves aliases anyway.
    pub fn run_leaving_aliases<T>(&mut self, keeps: Keeps, pass: impl FnOnce(&mut Self) -> T) -> T {
        let checks = |kept| cfg!(debug_assertions) && keeps.contains(kept);
        let cfg = checks(Keeps::CONTROL_FLOW).then(|| self.cfg());
        let liveness =
            checks(Keeps::LIVENESS).then(|| Liveness::new(&self.resolved(), &self.cfg()));
        let result = pass(self);
        // Edits to the graph drop the analyses of it themselves.
        if !keeps.contains(Keeps::LIVENESS) {
            self.analyses.liveness.take();
        }
        assert!(cfg.is_none_or(|old| *old == Cfg::new(self)), "the pass changed control flow");
        let is_current = |old: Liveness| old == Liveness::new(&self.resolved(), &self.cfg());
        assert!(liveness.is_none_or(is_current), "the pass changed liveness");
        result
    }
}
