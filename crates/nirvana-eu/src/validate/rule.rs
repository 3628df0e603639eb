//! What a rule consists of, and how rules are declared.

use super::subject::Subject;
use crate::isa::Generation::{Gen8, Gen9, Gen9Lp, Gen11, Gen12};
use crate::isa::{Generations, Slot};

crate::isa::named_enum! {
    Severity {
        Error = "error",
        /// The rule rests only on what compilers do.
        Warning = "warning",
    }
}

#[derive(Debug)]
pub struct Rule {
    /// Stable across releases.
    pub code: &'static str,
    pub severity: Severity,
    pub generations: Generations,
    pub statement: &'static str,
    /// What would make a breach legal.
    pub remedy: &'static str,
    /// Assembly that keeps the rule, and assembly that breaks it.
    pub legal: &'static str,
    pub illegal: &'static str,
    /// Whether only a whole program can break it.
    pub whole_program: bool,
    pub(super) broken_by: fn(&Subject) -> Fault,
}

/// The operand at fault, if the rule is broken.
pub type Fault = Option<Slot>;

/// The rules of one subject, and the instructions that they can apply to.
pub struct Group {
    pub applies: fn(&Subject) -> bool,
    pub rules: &'static [Rule],
}

pub const ALL: Generations = Generations::ALL;
pub const GEN8: Generations = Generations::only(Gen8);
pub const GEN9: Generations = Generations(Gen9, Gen9Lp);
pub const GEN9LP: Generations = Generations::only(Gen9Lp);
pub const GEN11: Generations = Generations::only(Gen11);
pub const GEN12: Generations = Generations::only(Gen12);
pub const TO_9: Generations = Generations::until(Gen9Lp);
pub const TO_11: Generations = Generations::until(Gen11);
pub const FROM_9: Generations = Generations::since(Gen9);
pub const FROM_11: Generations = Generations::since(Gen11);

/// `CODE Severity GENERATIONS function`, then the statement, the remedy and the two examples.
/// A rule of whole programs has no function.
macro_rules! rules {
    ($($code:ident $severity:ident $generations:ident $($function:ident)? {
        $statement:literal fix $remedy:literal legal $legal:literal illegal $illegal:literal
    })*) => {
        &[$($crate::validate::Rule {
            code: stringify!($code),
            severity: $crate::validate::Severity::$severity,
            generations: $crate::validate::rule::$generations,
            statement: $statement,
            remedy: $remedy,
            legal: $legal,
            illegal: $illegal,
            whole_program: stringify!($($function)?).is_empty(),
            broken_by: [$($function,)? $crate::validate::rule::never as fn(&Subject) -> _][0],
        },)*]
    };
}
pub(super) use rules;

pub fn never(_: &Subject) -> Fault {
    None
}

pub fn whole(broken: bool) -> Fault {
    broken.then_some(Slot::Whole)
}

pub fn destination(broken: bool) -> Fault {
    broken.then_some(Slot::Destination)
}

pub fn source(index: usize, broken: bool) -> Fault {
    broken.then_some(Slot::source(index))
}
