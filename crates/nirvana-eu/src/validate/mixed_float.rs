//! Rules for instructions in which F and HF meet.

use super::rule::{Fault, Group, destination, rules, source, whole};
use super::subject::{Subject, is_accumulator};
use crate::isa::{Generation, Opcode, Region, Type};

pub static GROUP: Group = Group {
    applies: |s| s.mixed,
    rules: rules! {
        M1 Error ALL indirect_source {
            "Mixed float cannot read a source indirectly."
            fix "Move the source to a register of its own first."
            legal "mul (8|M0) r4.0<1>:f r6.0<8;8,1>:hf r8.0<8;8,1>:f"
            illegal "mul (8|M0) r4.0<1>:f r[a0.0]<8;8,1>:hf r8.0<8;8,1>:f"
        }
        M2 Error ALL wide_float_result {
            "Mixed float writes F in at most 8 channels. From Gen9 a `mov` may use more."
            fix "Split it into instructions of 8 channels."
            legal "mul (8|M0) r4.0<1>:f r6.0<8;8,1>:hf r8.0<8;8,1>:f"
            illegal "mul (16|M0) r4.0<1>:f r6.0<16;16,1>:hf r8.0<8;8,1>:f"
        }
        M3 Error FROM_9 wide_packed_half_result {
            "Mixed float, even a `mov`, writes packed HF in at most 8 channels."
            fix "Split it into instructions of 8 channels, or give the destination stride 2."
            legal "mov (16|M0) r4.0<2>:hf r6.0<8;8,1>:f"
            illegal "mov (16|M0) r4.0<1>:hf r6.0<8;8,1>:f"
        }
        M4 Error ALL unaligned_packed_half_result {
            "Mixed float writes packed HF from a 16-byte boundary, even in one channel."
            fix "Start the destination at subregister 0 or 8, or give it stride 2."
            legal "mov (1|M0) r4.3<2>:hf r6.0<0;1,0>:f"
            illegal "mov (1|M0) r4.3<1>:hf r6.0<0;1,0>:f"
        }
        M5 Error FROM_9 half_result_stride {
            "HF converted from F is written with stride 2, or packed from a 16-byte boundary."
            fix "Give the destination stride 2."
            legal "mov (4|M0) r4.0<2>:hf r6.0<4;4,1>:f"
            illegal "mov (4|M0) r4.0<4>:hf r6.0<4;4,1>:f"
        }
        M6 Error ALL unstrided_half_in_math {
            "In mixed `math`, an HF source has a horizontal stride of at least 2."
            fix "Spread the source to stride 2, or convert it to F first."
            legal "math.exp (8|M0) r4.0<1>:f r6.0<16;8,2>:hf"
            illegal "math.exp (8|M0) r4.0<1>:f r6.0<0;1,0>:hf"
        }
        M7 Error ALL accumulator_into_half {
            "Mixed float that reads the accumulator writes HF with stride 2."
            fix "Give the destination stride 2."
            legal "mac (8|M0) r4.0<2>:hf r6.0<8;8,1>:f r8.0<8;8,1>:f"
            illegal "mac (8|M0) r4.0<1>:hf r6.0<8;8,1>:f r8.0<8;8,1>:f"
        }
        M8 Error ALL offset_accumulator_into_packed_half {
            "Mixed float that writes packed HF reads a float accumulator from its start."
            fix "Give the destination stride 2."
            legal "mov (4|M0) r4.0<2>:hf acc0.4<4;4,1>:f"
            illegal "mov (4|M0) r4.0<1>:hf acc0.4<4;4,1>:f"
        }
        M9 Error TO_9 align16_unpacked_source {
            "Mixed float in Align16 reads only packed sources, with vertical stride 4."
            fix "Spread the source into a packed register, or use Align1."
            legal "mov (8|M0) r4.0<1>.xyzw:f r6.0<4>.xyzw:hf {Align16}"
            illegal "mov (8|M0) r4.0<1>.xyzw:f r6.0<0>.xyzw:hf {Align16}"
        }
        M10 Error TO_9 align16_too_wide {
            "Mixed float in Align16, even a `mov`, has at most 8 channels."
            fix "Split it into instructions of 8 channels."
            legal "mov (8|M0) r4.0<1>.xyzw:f r6.0<4>.xyzw:hf {Align16}"
            illegal "mov (16|M0) r4.0<1>.xyzw:f r6.0<4>.xyzw:hf {Align16}"
        }
        M11 Error TO_9 align16_accumulator {
            "Mixed float in Align16 does not read the accumulator."
            fix "Copy the accumulator to a general register first, or use Align1."
            legal "mul (8|M0) r4.0<1>.xyzw:f r6.0<4>.xyzw:hf r8.0<4>.xyzw:f {Align16}"
            illegal "mac (8|M0) r4.0<1>.xyzw:f r6.0<4>.xyzw:hf r8.0<4>.xyzw:f {Align16}"
        }
        M12 Error TO_9 align16_ternary_unaligned_half {
            "Mixed float with three sources keeps packed HF data on a 16-byte boundary."
            fix "Start the operand at subregister 0 or 8."
            legal "mad (8|M0) r4.8<1>:hf r6.0<2;1>:f r8.0<2;1>:f r10.0<1>:f"
            illegal "mad (8|M0) r4.4<1>:hf r6.0<2;1>:f r8.0<2;1>:f r10.0<1>:f"
        }
        U1 Error ALL ternary_wide_float_result {
            "Mixed float with three sources writes F in at most 8 channels."
            fix "Split it into instructions of 8 channels."
            legal "mad (8|M0) r4.0<1>:f r6.0<8;1>:hf r8.0<8;1>:hf r10.0<1>:f"
            illegal "mad (16|M0) r4.0<1>:f r6.0<8;1>:hf r8.0<8;1>:hf r10.0<1>:f"
        }
        U2 Error ALL ternary_wide_packed_half_result {
            "Mixed float with three sources writes packed HF in at most 8 channels."
            fix "Split it into instructions of 8 channels."
            legal "mad (8|M0) r4.0<1>:hf r6.0<8;1>:f r8.0<8;1>:f r10.0<1>:f"
            illegal "mad (16|M0) r4.0<1>:hf r6.0<8;1>:f r8.0<8;1>:f r10.0<1>:f"
        }
        U3 Error FROM_11 ternary_unaligned_packed_half_result {
            "Mixed float with three sources writes packed HF from a 16-byte boundary."
            fix "Start the destination at subregister 0 or 8."
            legal "mad (4|M0) r4.0<1>:hf r6.0<4;1>:f r8.0<4;1>:f r10.0<0>:f"
            illegal "mad (4|M0) r4.12<1>:hf r6.0<4;1>:f r8.0<4;1>:f r10.0<0>:f"
        }
        U7 Warning GEN12 against_intel_practice {
            "Intel's compiler keeps HF out of the last source of a mixed `mul` or `mad`, and \
             unless that source is a scalar starts it and the destination of a `mad` on a register."
            fix "Swap the factors, or move the operand to the start of a register."
            legal "mul (4|M0) r4.0<1>:f r6.0<4;4,1>:hf r8.0<4;4,1>:f"
            illegal "mul (4|M0) r4.0<1>:f r8.0<4;4,1>:f r6.0<4;4,1>:hf"
        }
    },
};

fn writes_packed_half(s: &Subject) -> bool {
    s.dst.ty == Type::HF && s.dst.stride == 1
}

fn is_unaligned(s: &Subject) -> bool {
    !s.dst.place.offset().is_multiple_of(16)
}

fn indirect_source(s: &Subject) -> Fault {
    s.any_source(true, |source| source.place.is_indirect())
}

fn wide_float_result(s: &Subject) -> Fault {
    let exempt = s.opcode == Opcode::Mov && s.generation >= Generation::Gen9;
    destination(s.basic && s.dst.ty == Type::F && s.exec_size > 8 && !exempt)
}

fn wide_packed_half_result(s: &Subject) -> Fault {
    destination(s.is_basic_align1() && writes_packed_half(s) && s.exec_size > 8)
}

fn unaligned_packed_half_result(s: &Subject) -> Fault {
    destination(s.is_basic_align1() && writes_packed_half(s) && is_unaligned(s))
}

fn half_result_stride(s: &Subject) -> Fault {
    let allowed = s.dst.stride == 2 || s.dst.stride == 1 && !is_unaligned(s);
    destination(s.converts_many() && !s.align16 && s.dst.ty == Type::HF && !allowed)
}

fn unstrided_half_in_math(s: &Subject) -> Fault {
    s.any_source(s.opcode.is_math() && !s.align16, |source| {
        source.ty == Type::HF && source.region.horizontal < 2
    })
}

fn accumulator_into_half(s: &Subject) -> Fault {
    destination(!s.align16 && s.dst.ty == Type::HF && s.dst.stride != 2 && s.reads_accumulator())
}

fn offset_accumulator_into_packed_half(s: &Subject) -> Fault {
    s.any_source(!s.align16 && writes_packed_half(s), |source| {
        is_accumulator(source) && source.ty.is_float() && source.place.offset() != 0
    })
}

fn align16_unpacked_source(s: &Subject) -> Fault {
    s.any_source(s.is_basic_align16() && !s.opcode.is_macro(), |source| source.region.vertical != 4)
}

fn align16_too_wide(s: &Subject) -> Fault {
    whole(s.is_basic_align16() && s.exec_size > 8)
}

fn align16_accumulator(s: &Subject) -> Fault {
    whole(s.is_basic_align16() && s.reads_accumulator())
}

fn align16_ternary_unaligned_half(s: &Subject) -> Fault {
    let applies = s.ternary && s.exec_size > 1;
    destination(applies && s.dst.ty == Type::HF && is_unaligned(s)).or(s.any_source(
        applies,
        |source| {
            source.ty == Type::HF
                && source.region != Region::SCALAR
                && source.place.offset() % 16 != 0
        },
    ))
}

fn ternary_wide_float_result(s: &Subject) -> Fault {
    destination(s.ternary && s.dst.ty == Type::F && s.exec_size > 8)
}

fn ternary_wide_packed_half_result(s: &Subject) -> Fault {
    destination(s.ternary && writes_packed_half(s) && s.exec_size > 8)
}

fn ternary_unaligned_packed_half_result(s: &Subject) -> Fault {
    destination(s.ternary && writes_packed_half(s) && is_unaligned(s))
}

fn against_intel_practice(s: &Subject) -> Fault {
    let (index, last) = (s.inputs.len() - 1, s.inputs.last()?);
    let vector_mad = s.opcode == Opcode::Mad && last.region != Region::SCALAR;
    source(index, matches!(s.opcode, Opcode::Mul | Opcode::Mad) && last.ty == Type::HF)
        .or(source(index, vector_mad && last.place.offset() != 0))
        .or(destination(vector_mad && s.dst.place.offset() != 0))
}
