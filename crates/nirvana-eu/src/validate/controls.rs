//! The conditions, predicates, modifiers and registers that particular operations take.

use super::rule::{Fault, Group, destination, rules, source, whole};
use super::subject::{Subject, is_accumulator};
use crate::isa::{Condition, File, Opcode, Options, Region};

pub static GROUP: Group = Group {
    applies: |s| s.is_arithmetic() && s.opcode != Opcode::Mov,
    rules: rules! {
        C1 Error ALL comparison_without_condition {
            "`cmp` and `cmpn` have a condition."
            fix "Add a condition, such as (lt)f0.0."
            legal "cmp (8|M0) (lt)f0.0 null<1>:d r6.0<8;8,1>:d 0:d"
            illegal "cmp (8|M0) null<1>:d r6.0<8;8,1>:d 0:d"
        }
        C2 Error ALL select_without_one_choice {
            "`sel` has either a predicate or a condition."
            fix "Give it exactly one of the two."
            legal "(f0.0) sel (8|M0) r4.0<1>:d r6.0<8;8,1>:d 0:d"
            illegal "(f0.0) sel (8|M0) (lt)f0.0 r4.0<1>:d r6.0<8;8,1>:d 0:d"
        }
        C3 Error ALL conditional_select_controls {
            "`csel` has a condition and no predicate."
            fix "Add a condition, and remove any predicate."
            legal "csel (8|M0) (gt)f0.0 r4.0<1>:f r6.0<8;1>:f r8.0<8;1>:f r10.0<1>:f"
            illegal "csel (8|M0) r4.0<1>:f r6.0<8;1>:f r8.0<8;1>:f r10.0<1>:f"
        }
        C4 Error ALL insert_controls {
            "`bfi2` has neither a condition nor saturation."
            fix "Remove them, and test the result with a `cmp`."
            legal "bfi2 (8|M0) r4.0<1>:d r6.0<8;1>:d r8.0<8;1>:d r10.0<1>:d"
            illegal "bfi2 (8|M0) (sat)r4.0<1>:d r6.0<8;1>:d r8.0<8;1>:d r10.0<1>:d"
        }
        C5 Error ALL absolute_in_logic {
            "A logic operation has no (abs)."
            fix "Take the absolute value in a `mov` first."
            legal "not (8|M0) r4.0<1>:d r6.0<8;8,1>:d"
            illegal "not (8|M0) r4.0<1>:d (abs)r6.0<8;8,1>:d"
        }
        C6 Error ALL modified_accumulator_in_logic {
            "A logic operation reads the accumulator without a modifier."
            fix "Copy the accumulator to a general register first."
            legal "and (8|M0) r4.0<1>:d acc0.0<8;8,1>:d 7:d"
            illegal "and (8|M0) r4.0<1>:d ~acc0.0<8;8,1>:d 7:d"
        }
        C7 Error ALL arithmetic_condition_in_logic {
            "A logic operation does not test for overflow or for being unordered."
            fix "Use (eq) or (ne)."
            legal "or (8|M0) (ne)f0.0 r4.0<1>:d r6.0<8;8,1>:d 7:d"
            illegal "or (8|M0) (ov)f0.0 r4.0<1>:d r6.0<8;8,1>:d 7:d"
        }
        C8 Error ALL modified_division {
            "Integer division has no source modifiers."
            fix "Apply the modifier in a `mov` first."
            legal "math.iqot (8|M0) r4.0<1>:d r6.0<8;8,1>:d r8.0<8;8,1>:d"
            illegal "math.iqot (8|M0) r4.0<1>:d -r6.0<8;8,1>:d r8.0<8;8,1>:d"
        }
        C9 Error FROM_9 math_destination {
            "Float `math` writes a general register."
            fix "Write a general register, and move the result."
            legal "math.cos (8|M0) r4.0<1>:f r6.0<8;8,1>:f"
            illegal "math.cos (8|M0) acc0.0<1>:f r6.0<8;8,1>:f"
        }
        C10 Error FROM_9 accumulator_in_math {
            "Float `math`, other than a macro step, does not read the accumulator."
            fix "Copy the accumulator to a general register first."
            legal "math.cos (8|M0) r4.0<1>:f r6.0<8;8,1>:f"
            illegal "math.cos (8|M0) r4.0<1>:f acc0.0<8;8,1>:f"
        }
        C11 Error GEN9 vector_coefficients {
            "Source 0 of `line` and `pln` is a scalar region in Align1."
            fix "Write its region as <0;1,0>."
            legal "pln (8|M0) r4.0<1>:f r6.0<0;1,0>:f r8.0<8;8,1>:f"
            illegal "pln (8|M0) r4.0<1>:f r6.0<8;8,1>:f r8.0<8;8,1>:f"
        }
        C12 Error GEN12 two_accumulators_in_dot_product {
            "`dp4a` reads the accumulator in at most one of sources 0 and 1."
            fix "Copy one of them to a general register first."
            legal "dp4a (8|M0) r4.0<1>:d acc0.0<8;1>:d r8.0<8;1>:d r10.0<1>:d"
            illegal "dp4a (8|M0) r4.0<1>:d acc0.0<8;1>:d acc1.0<8;1>:d r10.0<1>:d"
        }
    },
};

fn is_float_math(s: &Subject) -> bool {
    s.opcode.is_math() && !s.opcode.is_integer_division()
}

fn comparison_without_condition(s: &Subject) -> Fault {
    whole(matches!(s.opcode, Opcode::Cmp | Opcode::Cmpn) && s.condition.is_none())
}

fn select_without_one_choice(s: &Subject) -> Fault {
    whole(s.opcode == Opcode::Sel && s.condition.is_some() == s.predicate.is_some())
}

fn conditional_select_controls(s: &Subject) -> Fault {
    whole(s.opcode == Opcode::Csel && (s.condition.is_none() || s.predicate.is_some()))
}

fn insert_controls(s: &Subject) -> Fault {
    whole(s.opcode == Opcode::Bfi2 && (s.condition.is_some() || s.has(Options::SATURATE)))
}

fn absolute_in_logic(s: &Subject) -> Fault {
    s.any_source(s.opcode.is_logic(), |source| source.abs)
}

fn modified_accumulator_in_logic(s: &Subject) -> Fault {
    s.any_source(s.opcode.is_logic(), |source| is_accumulator(source) && source.has_modifier())
}

fn arithmetic_condition_in_logic(s: &Subject) -> Fault {
    whole(
        s.opcode.is_logic()
            && matches!(s.condition, Some(Condition::Overflow | Condition::Unordered)),
    )
}

fn modified_division(s: &Subject) -> Fault {
    s.any_source(s.opcode.is_integer_division(), |source| source.has_modifier())
}

fn math_destination(s: &Subject) -> Fault {
    destination(is_float_math(s) && s.dst.place.is_architecture())
}

fn accumulator_in_math(s: &Subject) -> Fault {
    s.any_source(is_float_math(s) && !s.opcode.is_macro(), is_accumulator)
}

fn vector_coefficients(s: &Subject) -> Fault {
    source(0, matches!(s.opcode, Opcode::Line | Opcode::Pln) && s.src[0].region != Region::SCALAR)
}

fn two_accumulators_in_dot_product(s: &Subject) -> Fault {
    source(
        1,
        s.opcode == Opcode::Dp4a
            && s.src[..2].iter().all(|source| source.place.is(File::Accumulator)),
    )
}
