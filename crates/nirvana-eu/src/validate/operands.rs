//! Rules for every instruction: that it can be encoded, and that what it names exists.

use super::rule::{Fault, Group, destination, rules, source, whole};
use super::subject::Subject;
use crate::isa::{File, Footprint, GENERAL_REGISTERS, Generation, Opcode, Options, Place};

pub const ENCODING: &str = "E1";

pub static GROUP: Group = Group {
    applies: |_| true,
    rules: rules! {
        E1 Error ALL unencodable {
            "Every field holds a value that the generation defines."
            fix "Check the generation; move an operand that has no encoding into a register."
            legal "add (8|M0) r4.0<1>:d r6.0<8;8,1>:d 1:d"
            illegal "add (8|M0) r4.0<1>:d 1:d r6.0<8;8,1>:d"
        }
        E2 Error ALL illegal_operation {
            "`illegal`, which is all zeros, is only padding after the code."
            fix "Use `nop`."
            legal "nop"
            illegal "illegal"
        }
        E3 Error ALL missing_register {
            "Operands lie within registers that exist; the last general register is r127."
            fix "Choose another register."
            legal "mov (16|M0) r126.0<1>:f 0.0:f"
            illegal "mov (16|M0) r127.0<1>:f 0.0:f"
        }
        E4 Error ALL misaligned_element {
            "An operand starts at a multiple of its type's size."
            fix "Align the operand, or read it as bytes."
            legal "mov (1|M0) r4.0<1>:d r6.1<0;1,0>:d"
            illegal "mov (1|M0) r4.0<1>:d r6+2<0;1,0>:d"
        }
        E5 Error ALL channels_beyond_mask {
            "The channels end at or before the 32nd."
            fix "Start at an earlier channel."
            legal "mov (16|M16) r4.0<1>:w 0:w"
            illegal "mov (16|M24) r4.0<1>:w 0:w"
        }
        E6 Error ALL architecture_register_second {
            "Of the architecture registers, only the accumulator can be a source other than 0."
            fix "Swap the sources, or copy the register first."
            legal "and (1|M0) r4.0<1>:ud sr0.0<0;1,0>:ud r6.0<0;1,0>:ud"
            illegal "and (1|M0) r4.0<1>:ud r6.0<0;1,0>:ud sr0.0<0;1,0>:ud"
        }
        R12 Error GEN12 unaligned_channels {
            "The first channel is a multiple of the execution size."
            fix "Start at such a channel, or use fewer."
            legal "mov (16|M16) r4.0<1>:w 0:w"
            illegal "mov (16|M8) r4.0<1>:w 0:w"
        }
        R15 Error TO_11 wrong_access_mode {
            "Three-source instructions are Align16 on Gen8 and Gen9, and nothing is on Gen11."
            fix "Use the other access mode."
            legal "mad (8|M0) r4.0<1>:f r6.0<2;1>:f r8.0<2;1>:f r10.0<1>:f"
            illegal "mad (8|M0) r4.0<1>:f r6.0<2;1>:f r8.0<2;1>:f r10.0<1>:f {Align1}"
        }
    },
};

fn unencodable(s: &Subject) -> Fault {
    s.encode(s.generation).err().map(|cause| cause.slot)
}

fn illegal_operation(s: &Subject) -> Fault {
    whole(s.opcode == Opcode::Illegal)
}

fn register_count(generation: Generation, file: File) -> u32 {
    match file {
        File::General => GENERAL_REGISTERS,
        File::Accumulator if generation == Generation::Gen12 => 16,
        File::Accumulator => 10,
        File::MessageControl => 8,
        File::FlowControl => 5,
        File::Flag | File::State => 2,
        _ => 1,
    }
}

fn missing_register(s: &Subject) -> Fault {
    let is_missing = |place: Place, footprint: Option<Footprint>| {
        place.direct().is_some_and(|r| u32::from(r.number) >= register_count(s.generation, r.file))
            || footprint.is_some_and(|footprint| footprint.registers().end > GENERAL_REGISTERS)
    };
    // Footprints take time, and no region reaches the end from the lower registers.
    let is_high = |place: Place| place.direct().is_some_and(|register| register.number >= 96);
    let written = is_high(s.dst.place).then(|| s.written()).flatten();
    destination(is_missing(s.dst.place, written)).or_else(|| {
        s.inputs.iter().enumerate().find_map(|(index, input)| {
            source(
                index,
                is_missing(input.place, is_high(input.place).then(|| s.read(index)).flatten()),
            )
        })
    })
}

fn misaligned_element(s: &Subject) -> Fault {
    destination(!s.dst.place.offset().is_multiple_of(s.dst.ty.size()))
        .or(s.any_source(true, |source| source.place.offset() % source.ty.size() != 0))
}

fn channels_beyond_mask(s: &Subject) -> Fault {
    whole(u32::from(s.first_channel) + u32::from(s.exec_size) > 32)
}

fn architecture_register_second(s: &Subject) -> Fault {
    let is_forbidden =
        |place: Place| place.is_architecture() && !place.is_null() && !place.is(File::Accumulator);
    (1..s.inputs.len())
        .find_map(|index| source(index, s.is_arithmetic() && is_forbidden(s.inputs[index].place)))
}

fn unaligned_channels(s: &Subject) -> Fault {
    whole(!s.first_channel.is_multiple_of(s.exec_size))
}

fn wrong_access_mode(s: &Subject) -> Fault {
    whole(s.has(if s.generation == Generation::Gen11 { Options::ALIGN16 } else { Options::ALIGN1 }))
}
