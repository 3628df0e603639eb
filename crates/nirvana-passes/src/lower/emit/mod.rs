//! Writing a lowering as arithmetic: the walk that offers each instruction, and the [`Term`]s
//! in which its replacement is spelt.

mod operators;
mod term;

pub use term::{Term, Terms};

use crate::target::OpSet;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Builder, Flags, Handle, Module, Notes, Op, Type, Value};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// What the replacements of one pass share.
#[derive(Default)]
pub struct Walk {
    /// The operations that are being lowered, where an expansion has a choice of others.
    lacks: OpSet,
    pairs: RefCell<FxHashMap<[Type; 2], Type>>,
}

/// The place where terms add their instructions.
pub struct Emitter<'e> {
    builder: RefCell<Builder<'e>>,
    walk: &'e Walk,
}

impl<'e> Emitter<'e> {
    pub fn term(&'e self, value: Value) -> Term<'e> {
        Term { value, emitter: self }
    }
}

impl Walk {
    pub fn lacking(lacks: OpSet) -> Self {
        Self { lacks, ..Self::default() }
    }

    /// Adds instructions before `inst`, which `build` is given as a term.
    pub fn before<T>(&self, module: &mut Module, inst: Value, build: impl FnOnce(Term) -> T) -> T {
        let mut builder = module.before(inst);
        // The steps of an expansion need all their bits, even if its result does not.
        builder.flags -= Flags::RELAXED;
        let emitter = Emitter { builder: RefCell::new(builder), walk: self };
        build(emitter.term(inst))
    }

    /// Offers each instruction to `lower`, definitions before uses, and then whatever that built.
    /// `lower` gives the replacement, or the instruction itself if it changed it.
    pub fn run(&self, module: &mut Module, lower: impl FnMut(Term) -> Option<Term>) -> bool {
        self.run_on(module, |_, _| true, lower)
    }

    /// As [`run`](Self::run), on only the instructions that pass a quick test.
    pub fn run_on(
        &self,
        module: &mut Module,
        is_candidate: impl Fn(&Module, Value) -> bool,
        mut lower: impl FnMut(Term) -> Option<Term>,
    ) -> bool {
        let (cfg, mut changed) = (module.cfg(), false);
        for &block in cfg.blocks() {
            let mut inst = module[block].first();
            while inst.is_some() {
                let prev = module[inst].prev();
                let is_lowered = is_candidate(module, inst) && {
                    module.resolve_args(inst);
                    self.replace(module, inst, &mut lower)
                };
                if !is_lowered {
                    inst = module[inst].next();
                    continue;
                }
                changed = true;
                inst = if prev.is_some() { module[prev].next() } else { module[block].first() };
            }
        }
        module.resolve_aliases();
        changed
    }

    /// Offers one instruction to `lower`. The replacement may differ in signedness.
    pub fn replace(
        &self,
        module: &mut Module,
        inst: Value,
        lower: impl FnOnce(Term) -> Option<Term>,
    ) -> bool {
        let lowered = self.before(module, inst, |old| Some(lower(old)?.cast(old.ty()).value));
        if let Some(new) = lowered.filter(|&new| new != inst) {
            if module[inst].flags.contains(Flags::NON_UNIFORM) && module[new].block().is_some() {
                module[new].flags |= Flags::NON_UNIFORM;
            }
            module.replace(inst, new);
        }
        lowered.is_some()
    }

    /// A struct of two members, as some operations return.
    fn pair_type(&self, module: &mut Module, members: [Type; 2]) -> Type {
        let mut pairs = self.pairs.borrow_mut();
        *pairs.entry(members).or_insert_with(|| module.add_struct(&members, Notes::NONE))
    }
}

/// Every value that was ever made, in the order of memory, which is the quickest to scan.
pub fn all_values(module: &Module) -> impl Iterator<Item = Value> + use<> {
    (0..module.value_bound()).map(Value::from_index)
}

/// Every instruction, definitions before uses.
pub fn instructions<'m>(module: &'m Module, cfg: &'m Cfg) -> impl Iterator<Item = Value> + 'm {
    cfg.blocks().iter().flat_map(|&block| module.insts(block))
}

/// As [`instructions`], for a caller that changes the module on the way.
pub fn all_instructions(module: &Module) -> Vec<Value> {
    let mut all = Vec::with_capacity(module.value_bound());
    instructions(module, &module.cfg()).for_each(|inst| all.push(inst));
    all
}

/// The test for one operation.
pub fn is(op: Op) -> impl Fn(&Module, Value) -> bool {
    move |module, inst| module.op(inst) == op
}

/// Declares `OPERATIONS`, and `expand`, which rewrites each of them. The name between bars is
/// the instruction's.
macro_rules! expansions {
    (|$inst:ident| $($($op:ident)|+ ($($arg:ident),*) => $body:expr,)*) => {
        pub const OPERATIONS: &[nirvana_ir::Op] = &[$($(nirvana_ir::Op::$op),+),*];

        pub fn expand($inst: Term) -> Option<Term> {
            Some(match $inst.op() {
                $($(nirvana_ir::Op::$op)|+ => {
                    let [$($arg),*] = $inst.args();
                    $body
                })*
                _ => return None,
            })
        }
    };
}
pub(crate) use expansions;
