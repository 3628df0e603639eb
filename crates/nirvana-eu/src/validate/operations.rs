//! The types that particular operations take.

use super::rule::{Fault, Group, destination, rules, source, whole};
use super::subject::{Subject, is_accumulator};
use crate::isa::{Generation, Opcode, Options, Type};

pub static GROUP: Group = Group {
    applies: |s| s.is_arithmetic() && s.opcode != Opcode::Mov,
    rules: rules! {
        I1 Error FROM_9 add_of_two_kinds {
            "`add` does not take an integer together with a float."
            fix "Convert one source with a `mov` first."
            legal "add (8|M0) r4.0<1>:f r6.0<8;8,1>:f 1.0:f"
            illegal "add (8|M0) r4.0<1>:f r6.0<8;8,1>:f 1:d"
        }
        I2 Error FROM_9 integer_product_as_float {
            "`mul` makes a float only of floats."
            fix "Convert the sources first, or the product afterwards."
            legal "mul (8|M0) r4.0<1>:d r6.0<8;8,1>:w 3:w"
            illegal "mul (8|M0) r4.0<1>:f r6.0<8;8,1>:w 3:w"
        }
        I3 Error ALL dword_factor_second {
            "When `mul` takes a dword and a narrower integer, the dword comes first."
            fix "Swap the sources."
            legal "mul (4|M0) r4.0<1>:ud r6.0<4;4,1>:ud r8.0<4;4,1>:uw"
            illegal "mul (4|M0) r4.0<1>:ud r8.0<4;4,1>:uw r6.0<4;4,1>:ud"
        }
        I4 Error ALL truncated_product_tested {
            "A `mul` of a dword into 16 or 32 bits can neither saturate nor set a flag."
            fix "Test the product with a `cmp` afterwards."
            legal "mul (8|M0) r4.0<1>:d r6.0<8;8,1>:d 3:w"
            illegal "mul (8|M0) (eq)f0.0 r4.0<1>:d r6.0<8;8,1>:d 3:w"
        }
        I5 Error ALL integer_accumulator_factor {
            "`mul` does not read integers from the accumulator."
            fix "Copy the accumulator to a general register first."
            legal "mul (8|M0) r4.0<1>:w r6.0<8;8,1>:w 3:w"
            illegal "mul (8|M0) r4.0<1>:w acc0.0<8;8,1>:w 3:w"
        }
        I6 Error GEN12 modified_narrow_factor {
            "When `mul` takes a dword and a narrower integer, the narrower has no modifier."
            fix "Apply the modifier in a `mov` first, or negate the dword."
            legal "mul (4|M0) r4.0<1>:d r6.0<4;4,1>:d r8.0<4;4,1>:w"
            illegal "mul (4|M0) r4.0<1>:d r6.0<4;4,1>:d (abs)r8.0<4;4,1>:w"
        }
        I7 Error FROM_9 math_type {
            "`math` works on F and HF, apart from integer division and the DF of its macro steps."
            fix "Convert with a `mov` before or after."
            legal "math.exp (8|M0) r4.0<1>:f r6.0<8;8,1>:f"
            illegal "math.exp (8|M0) r4.0<1>:d r6.0<8;8,1>:f"
        }
        I8 Error FROM_9 division_type {
            "Integer division takes D or UD in source 0, and writes the same type."
            fix "Widen the operands to one dword type."
            legal "math.irem (8|M0) r4.0<1>:ud r6.0<8;8,1>:ud r8.0<8;8,1>:ud"
            illegal "math.irem (8|M0) r4.0<1>:d r6.0<8;8,1>:ud r8.0<8;8,1>:ud"
        }
        I9 Error FROM_9 average_type {
            "`avg` works on integers of at most 32 bits."
            fix "Add, then halve."
            legal "avg (8|M0) r4.0<1>:w r6.0<8;8,1>:w r8.0<8;8,1>:w"
            illegal "avg (8|M0) r4.0<1>:hf r6.0<8;8,1>:hf r8.0<8;8,1>:hf"
        }
        I10 Error ALL conditional_select_type {
            "`csel` works on F. From Gen11 it may instead be all HF, all words or all dwords."
            fix "Use `cmp` and a predicated `sel`."
            legal "csel (4|M0) (gt)f0.0 r4.0<1>:f r6.0<4;1>:f r8.0<4;1>:f r10.0<1>:f"
            illegal "csel (4|M0) (gt)f0.0 r4.0<1>:hf r6.0<4;1>:f r8.0<4;1>:f r10.0<1>:f"
        }
        I11 Error ALL insert_type {
            "The operands of `bfi2` are all D or all UD."
            fix "Give every operand the same dword type."
            legal "bfi2 (4|M0) r4.0<1>:ud r6.0<4;1>:ud r8.0<4;1>:ud r10.0<1>:ud"
            illegal "bfi2 (4|M0) r4.0<1>:ud r6.0<4;1>:d r8.0<4;1>:d r10.0<1>:d"
        }
        I12 Error FROM_11 rotate_type {
            "`rol` and `ror` rotate UD into UD, or UW into UW."
            fix "Give the destination and source 0 the same unsigned type."
            legal "ror (8|M0) r4.0<1>:uw r6.0<8;8,1>:uw 0x3:uw"
            illegal "ror (8|M0) r4.0<1>:w r6.0<8;8,1>:w 0x3:uw"
        }
        I13 Error GEN9 interpolation_type {
            "The operands of `lrp` are all F."
            fix "Convert to F, or use two `mad`s."
            legal "lrp (4|M0) r4.0<1>:f r6.0<2;1>:f r8.0<2;1>:f r10.0<1>:f"
            illegal "lrp (4|M0) r4.0<1>:f r6.0<2;1>:hf r8.0<2;1>:f r10.0<1>:f"
        }
        I14 Error ALL float_in_bit_operation {
            "Logic, shifts, bit fields, bit counts and carries work on integers."
            fix "Give the operand an integer type of the same size."
            legal "xor (8|M0) r4.0<1>:ud r6.0<8;8,1>:ud r8.0<8;8,1>:ud"
            illegal "xor (8|M0) r4.0<1>:f r6.0<8;8,1>:f r8.0<8;8,1>:f"
        }
        I15 Error ALL integer_in_float_operation {
            "Rounding, `frc`, `line`, `pln` and the float dot products read floats."
            fix "Convert the source to F first."
            legal "rndd (8|M0) r4.0<1>:f r6.0<8;8,1>:f"
            illegal "rndd (8|M0) r4.0<1>:f r6.0<8;8,1>:d"
        }
        I16 Error ALL bit_operation_size {
            "`bfe`, `bfrev`, `addc` and `subb` work on dwords."
            fix "Widen source 0 and the destination to dwords."
            legal "bfrev (8|M0) r4.0<1>:ud r6.0<8;8,1>:ud"
            illegal "bfrev (8|M0) r4.0<1>:uw r6.0<8;8,1>:uw"
        }
        I17 Error GEN8 dword_product_in_accumulator {
            "A `mul` of two dwords does not write the accumulator or another architecture register."
            fix "Read source 1 as its low word, as the `mul` before a `mach` does."
            legal "mul (8|M0) acc0.0<1>:d r6.0<8;8,1>:d r8.0<16;8,2>:uw"
            illegal "mul (8|M0) acc0.0<1>:d r6.0<8;8,1>:d r8.0<8;8,1>:d"
        }
        U4 Error FROM_9 wide_half_math {
            "`math` on HF has at most 8 channels."
            fix "Split it into instructions of 8 channels."
            legal "math.exp (8|M0) r4.0<1>:hf r6.0<8;8,1>:hf"
            illegal "math.exp (16|M0) r4.0<1>:hf r6.0<8;8,1>:hf"
        }
        U5 Error GEN8 half_math {
            "There is no `math` that is all HF."
            fix "Compute in F."
            legal "math.exp (8|M0) r4.0<1>:f r6.0<8;8,1>:f"
            illegal "math.exp (8|M0) r4.0<1>:hf r6.0<8;8,1>:hf"
        }
        U8 Warning FROM_9 wide_division {
            "Mesa's compiler divides integers in at most 8 channels."
            fix "Split it into instructions of 8 channels."
            legal "math.irem (8|M0) r4.0<1>:d r6.0<8;8,1>:d r8.0<8;8,1>:d"
            illegal "math.irem (16|M0) r4.0<1>:d r6.0<8;8,1>:d r8.0<8;8,1>:d"
        }
    },
};

fn add_of_two_kinds(s: &Subject) -> Fault {
    source(1, s.opcode == Opcode::Add && s.src[0].ty.is_float() != s.src[1].ty.is_float())
}

fn integer_product_as_float(s: &Subject) -> Fault {
    s.any_source(s.opcode == Opcode::Mul && s.dst.ty.is_float(), |source| source.ty.is_integer())
}

fn dword_factor_second(s: &Subject) -> Fault {
    source(1, s.opcode == Opcode::Mul && s.src[1].ty.is_dword() && s.src[0].ty.size() < 4)
}

fn truncated_product_tested(s: &Subject) -> Fault {
    let truncated =
        s.dst.ty.is_integer() && matches!(s.dst.ty.size(), 2 | 4) && s.reads_type(Type::is_dword);
    whole(
        s.opcode == Opcode::Mul && truncated && (s.has(Options::SATURATE) || s.condition.is_some()),
    )
}

fn integer_accumulator_factor(s: &Subject) -> Fault {
    s.any_source(s.opcode == Opcode::Mul, |source| is_accumulator(source) && source.ty.is_integer())
}

fn modified_narrow_factor(s: &Subject) -> Fault {
    s.any_source(s.opcode == Opcode::Mul && s.reads_type(Type::is_dword), |source| {
        source.ty.size() < 4 && source.has_modifier()
    })
}

fn math_type(s: &Subject) -> Fault {
    s.any_type(s.opcode.is_math() && !s.opcode.is_integer_division(), |ty| {
        !(matches!(ty, Type::F | Type::HF) || ty == Type::DF && s.opcode.is_macro())
    })
}

fn division_type(s: &Subject) -> Fault {
    let applies = s.opcode.is_integer_division();
    source(0, applies && !s.src[0].ty.is_dword())
        .or(destination(applies && s.dst.ty != s.src[0].ty))
}

fn average_type(s: &Subject) -> Fault {
    s.any_type(s.opcode == Opcode::Avg, |ty| ty.is_float() || ty.size() > 4)
}

fn conditional_select_type(s: &Subject) -> Fault {
    s.any_type(s.opcode == Opcode::Csel, |ty| {
        let like_result = ty.size() == s.dst.ty.size() && ty.is_float() == s.dst.ty.is_float();
        if s.generation < Generation::Gen11 {
            ty != Type::F
        } else {
            !like_result || !matches!(ty.size(), 2 | 4)
        }
    })
}

fn insert_type(s: &Subject) -> Fault {
    s.any_type(s.opcode == Opcode::Bfi2, |ty| !ty.is_dword() || ty != s.dst.ty)
}

fn rotate_type(s: &Subject) -> Fault {
    let applies = matches!(s.opcode, Opcode::Rol | Opcode::Ror);
    destination(applies && !matches!(s.dst.ty, Type::UD | Type::UW))
        .or(source(0, applies && s.src[0].ty != s.dst.ty))
}

fn interpolation_type(s: &Subject) -> Fault {
    s.any_type(s.opcode == Opcode::Lrp, |ty| ty != Type::F)
}

fn float_in_bit_operation(s: &Subject) -> Fault {
    use Opcode::*;
    let shifts = matches!(s.opcode, Shl | Shr | Asr | Rol | Ror);
    let others =
        matches!(s.opcode, Bfe | Bfi1 | Bfrev | Cbit | Fbh | Fbl | Lzd | Addc | Subb | Mach | Dp4a);
    s.any_type(s.opcode.is_logic() || shifts || others, Type::is_float)
}

fn integer_in_float_operation(s: &Subject) -> Fault {
    use Opcode::*;
    let applies =
        matches!(s.opcode, Frc | Rndd | Rnde | Rndu | Rndz | Line | Pln | Dp2 | Dp3 | Dp4 | Dph);
    s.any_source(applies, |source| source.ty.is_integer())
}

fn bit_operation_size(s: &Subject) -> Fault {
    use Opcode::*;
    let applies = matches!(s.opcode, Bfe | Bfrev | Addc | Subb);
    destination(applies && s.dst.ty.size() != 4).or(source(0, applies && s.src[0].ty.size() != 4))
}

fn dword_product_in_accumulator(s: &Subject) -> Fault {
    destination(s.is_dword_multiply() && s.dst.place.is_architecture() && !s.dst.place.is_null())
}

fn wide_half_math(s: &Subject) -> Fault {
    s.any_type(s.opcode.is_math() && s.exec_size > 8, |ty| ty == Type::HF)
}

fn half_math(s: &Subject) -> Fault {
    s.any_type(s.opcode.is_math() && !s.mixed, |ty| ty == Type::HF)
}

fn wide_division(s: &Subject) -> Fault {
    whole(s.opcode.is_integer_division() && s.exec_size > 8)
}
