//! Rules on the shape and extent of regions.

use super::rule::{Fault, Group, destination, rules, source};
use super::subject::Subject;
use crate::isa::{File, Generation, Opcode, REGISTER_BYTES, Region, Source};

pub static GROUP: Group = Group {
    applies: |s| s.is_arithmetic(),
    rules: rules! {
        R1 Error ALL wider_than_execution {
            "A region is no wider than the execution size."
            fix "Reduce the width to the execution size."
            legal "mov (4|M0) r4.0<1>:f r6.0<4;4,1>:f"
            illegal "mov (4|M0) r4.0<1>:f r6.0<8;8,1>:f"
        }
        R2 Error ALL single_row_stride {
            "A region of one row has a vertical stride of width times horizontal stride, unless \
             the horizontal stride is 0."
            fix "Set the vertical stride to width times horizontal stride."
            legal "mov (8|M0) r4.0<1>:w r6.0<16;8,2>:w"
            illegal "mov (8|M0) r4.0<1>:w r6.0<8;8,2>:w"
        }
        R3 Error ALL single_column_stride {
            "A region of width 1 has horizontal stride 0."
            fix "Set the horizontal stride to 0."
            legal "mov (4|M0) r4.0<1>:f r6.0<2;1,0>:f"
            illegal "mov (4|M0) r4.0<1>:f r6.0<2;1,2>:f"
        }
        R4 Error ALL single_element_strides {
            "One channel reads a region of width 1 with both strides 0."
            fix "Write the region as <0;1,0>."
            legal "mov (1|M0) r4.0<1>:f r6.2<0;1,0>:f"
            illegal "mov (1|M0) r4.0<1>:f r6.2<2;1,0>:f"
        }
        R5 Error ALL broadcast_width {
            "A region with both strides 0 has width 1."
            fix "Write the region as <0;1,0>."
            legal "mov (8|M0) r4.0<1>:f r6.0<0;1,0>:f"
            illegal "mov (8|M0) r4.0<1>:f r6.0<0;8,0>:f"
        }
        R6 Error ALL row_crosses_register {
            "No row of a region crosses into the next register."
            fix "Use narrower rows, so that the vertical stride makes the crossing."
            legal "mov (8|M0) r4.0<1>:f r6.4<4;4,1>:f"
            illegal "mov (8|M0) r4.0<1>:f r6.4<8;8,1>:f"
        }
        R7 Error ALL destination_stride_zero {
            "A destination other than `null` has a stride of at least 1."
            fix "Give the destination stride 1."
            legal "mov (1|M0) r4.0<1>:f r6.0<0;1,0>:f"
            illegal "mov (1|M0) r4.0<0>:f r6.0<0;1,0>:f"
        }
        R8 Error ALL source_too_long {
            "A source covers at most two adjacent registers."
            fix "Split the instruction in two."
            legal "mov (16|M0) r4.0<1>:f r6.0<4;4,1>:f"
            illegal "mov (16|M0) r4.0<1>:f r6.4<4;4,1>:f"
        }
        R9 Error ALL destination_too_long {
            "A destination covers at most two adjacent registers."
            fix "Split the instruction in two."
            legal "mov (16|M0) r4.0<1>:f 1.0:f"
            illegal "mov (32|M0) r4.0<1>:f 1.0:f"
        }
        R10 Error ALL uneven_destination {
            "A destination in two registers has half its elements in each. From Gen9 this holds \
             only for `math`."
            fix "Move the destination, or split the instruction at the register boundary."
            legal "math.log (4|M0) r4.6<1>:f r6.0<4;4,1>:f"
            illegal "math.log (4|M0) r4.5<1>:f r6.0<4;4,1>:f"
        }
        R11 Error GEN8 uneven_halves {
            "When two source registers feed one destination register, the destination is in one \
             half of it, or has half its elements in each."
            fix "Move the destination to a 16-byte boundary."
            legal "mov (4|M0) r4.2<1>:f r6.0<8;2,1>:f"
            illegal "mov (4|M0) r4.1<1>:f r6.0<8;2,1>:f"
        }
        R13 Error TO_9 align16_destination_stride {
            "An Align16 destination has stride 1."
            fix "Give the destination stride 1, or use Align1."
            legal "mov (4|M0) r4.0<1>.xy:f r6.0<4>.zwzw:f {Align16}"
            illegal "mov (4|M0) r4.0<2>.xy:f r6.0<4>.zwzw:f {Align16}"
        }
        R14 Error TO_9 align16_vertical_stride {
            "An Align16 source has a vertical stride of 0, 2 or 4."
            fix "Use vertical stride 4, or Align1."
            legal "mov (8|M0) r4.0<1>.xyzw:f r6.0<4>.xxzz:f {Align16}"
            illegal "mov (8|M0) r4.0<1>.xyzw:f r6.0<1>.xxzz:f {Align16}"
        }
        R16 Error ALL null_source {
            "A source is not `null`."
            fix "Name a register or an immediate."
            legal "not (8|M0) r4.0<1>:d r6.0<8;8,1>:d"
            illegal "not (8|M0) r4.0<1>:d null<8;8,1>:d"
        }
        R17 Error ALL address_per_row_misused {
            "Only an indirect source 0 can have an address for each row."
            fix "Give the region a vertical stride, or move the operand to source 0."
            legal "add (8|M0) r4.0<1>:d r[a0.0]<1,0>:d r6.0<8;8,1>:d"
            illegal "add (8|M0) r4.0<1>:d r6.0<8;8,1>:d r[a0.0]<1,0>:d"
        }
        R18 Error FROM_11 ternary_region {
            "With three sources, a source's vertical stride is at least its horizontal stride, and \
             the destination starts on an 8-byte boundary."
            fix "Use a region such as <8;1> or <0;0>, and move the destination."
            legal "mad (4|M0) r4.2<1>:f r6.0<4;1>:f r8.0<4;1>:f r10.0<1>:f"
            illegal "mad (4|M0) r4.1<1>:f r6.0<4;1>:f r8.0<4;1>:f r10.0<1>:f"
        }
        U9 Error ALL ternary_or_align16_too_long {
            "With three sources, or in Align16, an operand still covers at most two registers."
            fix "Split the instruction in two."
            legal "bfe (16|M0) r4.0<1>:d r6.0<0;0>:d r8.0<0;0>:d r10.0<1>:d"
            illegal "bfe (32|M0) r4.0<1>:d r6.0<0;0>:d r8.0<0;0>:d r10.0<1>:d"
        }
    },
};

const TWO_REGISTERS: u32 = 2 * REGISTER_BYTES;

/// From Gen9 only the general registers bound a source's rows and extent.
fn has_register_bounds(s: &Subject, source: &Source) -> bool {
    source.place.is(File::General)
        || s.generation == Generation::Gen8 && source.place.is_architecture()
}

fn any_region(s: &Subject, broken: impl Fn(Region) -> bool) -> Fault {
    s.any_register(s.is_basic_align1(), |source| broken(source.region))
}

fn wider_than_execution(s: &Subject) -> Fault {
    any_region(s, |region| region.width > s.exec_size)
}

fn single_row_stride(s: &Subject) -> Fault {
    any_region(s, |region| {
        let row = u32::from(region.width) * u32::from(region.horizontal);
        region.width == s.exec_size
            && row != 0
            && !region.has_address_per_row()
            && u32::from(region.vertical) != row
    })
}

fn single_column_stride(s: &Subject) -> Fault {
    any_region(s, |region| region.width == 1 && region.horizontal != 0)
}

fn single_element_strides(s: &Subject) -> Fault {
    any_region(s, |region| {
        s.exec_size == 1
            && region.width == 1
            && !region.has_address_per_row()
            && region != Region::SCALAR
    })
}

fn broadcast_width(s: &Subject) -> Fault {
    any_region(s, |region| region.vertical == 0 && region.horizontal == 0 && region.width != 1)
}

fn row_crosses_register(s: &Subject) -> Fault {
    s.any_register(s.is_basic_align1(), |source| {
        let (width, size) = (u32::from(source.region.width.max(1)), source.ty.size());
        let length = (width - 1) * u32::from(source.region.horizontal) * size + size;
        let general = has_register_bounds(s, source) || source.place.is_indirect();
        let mut starts = (0..u32::from(s.exec_size) / width)
            .map(|row| source.place.offset() + source.element_offset(row * width));
        general
            && !source.region.has_address_per_row()
            && starts.any(|start| start % REGISTER_BYTES + length > REGISTER_BYTES)
    })
}

fn destination_stride_zero(s: &Subject) -> Fault {
    destination(s.is_basic_align1() && s.dst.stride == 0 && !s.dst.place.is_null())
}

fn is_too_long(s: &Subject, source: &Source) -> bool {
    has_register_bounds(s, source) && s.furthest_byte(source) >= TWO_REGISTERS
}

/// Where the destination's last element starts, or 0 if it is `null`.
fn destination_end(s: &Subject) -> u32 {
    if s.dst.place.is_null() { 0 } else { s.destination_byte(s.last_channel()) }
}

fn source_too_long(s: &Subject) -> Fault {
    s.any_source(s.is_basic_align1(), |source| is_too_long(s, source))
}

fn destination_too_long(s: &Subject) -> Fault {
    destination(s.is_basic_align1() && destination_end(s) >= TWO_REGISTERS)
}

/// Whether a boundary cuts the destination anywhere but in the middle.
fn splits_unevenly(s: &Subject, boundary: u32) -> bool {
    let middle = u32::from(s.exec_size / 2).max(1);
    let is_cut = s.destination_byte(0) < boundary && destination_end(s) >= boundary;
    is_cut && (s.destination_byte(middle - 1) >= boundary || s.destination_byte(middle) < boundary)
}

fn uneven_destination(s: &Subject) -> Fault {
    let applies = s.is_basic_align1() && (s.generation == Generation::Gen8 || s.opcode.is_math());
    destination(applies && destination_end(s) < TWO_REGISTERS && splits_unevenly(s, REGISTER_BYTES))
}

fn uneven_halves(s: &Subject) -> Fault {
    let spans_two = |source: &Source| {
        source.place.direct().is_some() && s.furthest_byte(source) >= REGISTER_BYTES
    };
    let gathers = s.is_basic_align1()
        && destination_end(s) < REGISTER_BYTES
        && s.inputs.iter().any(spans_two);
    destination(gathers && splits_unevenly(s, REGISTER_BYTES / 2))
}

fn align16_destination_stride(s: &Subject) -> Fault {
    destination(s.is_basic_align16() && s.dst.stride != 1 && !s.dst.place.is_null())
}

fn align16_vertical_stride(s: &Subject) -> Fault {
    s.any_register(s.is_basic_align16() && !s.opcode.is_macro(), |source| {
        !matches!(source.region.vertical, 0 | 2 | 4)
    })
}

fn null_source(s: &Subject) -> Fault {
    s.any_source(true, |source| source.place.is_null())
}

fn address_per_row_misused(s: &Subject) -> Fault {
    s.inputs.iter().enumerate().find_map(|(index, input)| {
        let allowed = input.place.is_indirect() && (index == 0 || s.opcode == Opcode::Movi);
        source(index, input.region.has_address_per_row() && !allowed)
    })
}

fn ternary_region(s: &Subject) -> Fault {
    let applies = s.ternary && !s.align16;
    destination(applies && !s.dst.place.offset().is_multiple_of(8))
        .or(s.any_register(applies, |source| source.region.vertical < source.region.horizontal))
}

fn ternary_or_align16_too_long(s: &Subject) -> Fault {
    // An Align16 destination is packed whatever its stride says.
    let packed_end = s.dst.place.offset() + s.last_channel() * s.dst.ty.size();
    let end = if s.align16 { destination_end(s).min(packed_end) } else { destination_end(s) };
    let applies = s.ternary || s.align16;
    destination(applies && end >= TWO_REGISTERS)
        .or(s.any_source(applies, |source| is_too_long(s, source)))
}
