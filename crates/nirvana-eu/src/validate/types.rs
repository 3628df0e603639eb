//! Rules that tie the destination's layout to the operands' types.

use super::rule::{Fault, Group, destination, rules, source};
use super::subject::{Subject, is_accumulator};
use crate::isa::{File, Generation, Opcode, Options, Type};

pub static GROUP: Group = Group {
    applies: |s| s.is_arithmetic(),
    rules: rules! {
        T1 Error ALL packed_bytes {
            "Packed bytes are written only by a plain `mov` from bytes."
            fix "Write with stride 2 or 4, then pack with a plain `mov`."
            legal "add (8|M0) r4.0<2>:b r6.0<8;8,1>:w 1:w"
            illegal "add (8|M0) r4.0<1>:b r6.0<8;8,1>:w 1:w"
        }
        T2 Error ALL narrow_destination_stride {
            "A destination narrower than the execution type steps by the size of that type. \
             Plain byte moves are exempt, and from Gen9 so is mixed float."
            fix "Make the stride the execution type's size divided by the destination type's."
            legal "mov (8|M0) r4.0<2>:uw r6.0<8;8,1>:ud"
            illegal "mov (8|M0) r4.0<1>:uw r6.0<8;8,1>:ud"
        }
        T3 Error ALL narrow_destination_alignment {
            "A destination narrower than the execution type is aligned to the size of that type; \
             bytes may lie one further on."
            fix "Start the destination at a multiple of the execution type's size."
            legal "mov (4|M0) r4.4<2>:uw r6.0<4;4,1>:ud"
            illegal "mov (4|M0) r4.3<2>:uw r6.0<4;4,1>:ud"
        }
        T4 Error ALL half_integer_stride {
            "Converting between HF and an integer writes one element to each dword."
            fix "Give the destination a stride of 4 bytes."
            legal "mov (8|M0) r4.0<2>:w r6.0<8;8,1>:hf"
            illegal "mov (8|M0) r4.0<1>:w r6.0<8;8,1>:hf"
        }
        T5 Error ALL half_integer_alignment {
            "Converting between HF and an integer writes from a dword boundary."
            fix "Start the destination at a multiple of 4 bytes."
            legal "mov (4|M0) r4.4<2>:w r6.0<4;4,1>:hf"
            illegal "mov (4|M0) r4.3<2>:w r6.0<4;4,1>:hf"
        }
        T6 Error FROM_11 byte_in_later_source {
            "Only source 0 can be of a byte type."
            fix "Swap the sources, or widen this one with a `mov`."
            legal "and (8|M0) r4.0<1>:uw r6.0<8;8,1>:ub r8.0<8;8,1>:uw"
            illegal "and (8|M0) r4.0<1>:uw r8.0<8;8,1>:uw r6.0<8;8,1>:ub"
        }
        T7 Error ALL vector_immediate_alignment {
            "A vector immediate needs a destination on a 16-byte boundary."
            fix "Start the destination at byte 0 or 16 of a register."
            legal "mov (4|M0) r4.4<1>:f 0x38302000:vf"
            illegal "mov (4|M0) r4.2<1>:f 0x38302000:vf"
        }
        T8 Error ALL vector_immediate_stride {
            "The destination steps by 2 bytes with a V or UV immediate, and by 4 with VF."
            fix "Unpack the immediate with a `mov` to packed W, UW or F first."
            legal "mov (8|M0) r4.0<1>:w 0x01234567:v"
            illegal "mov (8|M0) r4.0<1>:d 0x01234567:v"
        }
        T9 Error ALL sources_of_different_kinds {
            "The sources are all integers, all DF, or all narrower floats."
            fix "Convert one source with a `mov` first."
            legal "cmp (8|M0) (lt)f0.0 null<1>:f r6.0<8;8,1>:f 2.0:f"
            illegal "cmp (8|M0) (lt)f0.0 null<1>:f r6.0<8;8,1>:f 2:d"
        }
        T10 Error GEN11 native_float_misused {
            "The type NF is only for the accumulator, as the result or source 0 of a `mad`."
            fix "Use F."
            legal "mad (8|M0) acc0.0<1>:nf r6.0<8;1>:f r8.0<8;1>:f r10.0<1>:f"
            illegal "mad (8|M0) r4.0<1>:nf r6.0<8;1>:f r8.0<8;1>:f r10.0<1>:f"
        }
    },
};

fn is_raw_byte_move(s: &Subject) -> bool {
    let from = &s.src[0];
    let plain = s.opcode == Opcode::Mov && !s.has(Options::SATURATE) && !from.has_modifier();
    plain && from.ty.size() == 1 && s.dst.ty.size() == 1
}

fn writes_packed_bytes(s: &Subject) -> bool {
    s.converts_many() && s.dst.ty.size() == 1 && s.dst.stride == 1
}

fn packed_bytes(s: &Subject) -> Fault {
    destination(writes_packed_bytes(s) && !is_raw_byte_move(s))
}

fn narrows(s: &Subject) -> bool {
    // On Gen8, packed bytes are a matter for T1 alone.
    let exempt = if s.generation == Generation::Gen8 { writes_packed_bytes(s) } else { s.mixed };
    s.converts_many() && s.execution_bytes > s.dst.ty.size() && !exempt
}

fn narrow_destination_stride(s: &Subject) -> Fault {
    destination(narrows(s) && !is_raw_byte_move(s) && s.destination_step() != s.execution_bytes)
}

fn narrow_destination_alignment(s: &Subject) -> Fault {
    let slack = u32::from(s.dst.ty.size() == 1);
    destination(narrows(s) && !s.align16 && s.dst.place.offset() % s.execution_bytes > slack)
}

fn converts_half_and_integer(s: &Subject) -> bool {
    let to_half = s.dst.ty == Type::HF && s.reads_type(Type::is_integer);
    let from_half = s.dst.ty.is_integer() && s.reads_type(|ty| ty == Type::HF);
    s.converts_many() && !s.align16 && (to_half || from_half)
}

fn half_integer_stride(s: &Subject) -> Fault {
    destination(converts_half_and_integer(s) && s.destination_step() != 4)
}

fn half_integer_alignment(s: &Subject) -> Fault {
    destination(converts_half_and_integer(s) && !s.dst.place.offset().is_multiple_of(4))
}

fn byte_in_later_source(s: &Subject) -> Fault {
    (1..s.inputs.len()).find_map(|index| source(index, s.inputs[index].ty.size() == 1))
}

fn vector_immediate(s: &Subject) -> Option<Type> {
    s.inputs.iter().map(|source| source.ty).find(|ty| ty.is_vector())
}

fn vector_immediate_alignment(s: &Subject) -> Fault {
    vector_immediate(s).and(destination(!s.dst.place.offset().is_multiple_of(16)))
}

fn vector_immediate_stride(s: &Subject) -> Fault {
    destination(s.destination_step() != vector_immediate(s)?.size())
}

fn sources_of_different_kinds(s: &Subject) -> Fault {
    let kind = |ty: Type| (ty.is_float(), ty == Type::DF);
    let first = s.src[0].ty;
    // I1 already says this of `add`, and these two take indices in source 1.
    let said = |ty: Type| {
        s.opcode == Opcode::Add
            && s.generation > Generation::Gen8
            && ty.is_float() != first.is_float()
    };
    let applies = !matches!(s.opcode, Opcode::Movi | Opcode::Smov);
    s.any_source(applies, |source| kind(source.ty) != kind(first) && !said(source.ty))
}

fn native_float_misused(s: &Subject) -> Fault {
    let in_mad = s.opcode == Opcode::Mad;
    destination(s.dst.ty == Type::NF && !(in_mad && s.dst.place.is(File::Accumulator))).or_else(
        || {
            let misused = |index: usize| {
                s.inputs[index].ty == Type::NF
                    && !(in_mad && index == 0 && is_accumulator(&s.inputs[index]))
            };
            (0..s.inputs.len()).find_map(|index| source(index, misused(index)))
        },
    )
}
