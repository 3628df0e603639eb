//! Rules for 64-bit data, which on low-power Gen9 also bind a `mul` of two dwords.

use super::rule::{Fault, Group, destination, rules, source, whole};
use super::subject::Subject;
use crate::isa::{File, Opcode, Options, Place, Region, Source, Type};

pub static GROUP: Group = Group {
    applies: |s| {
        s.is_arithmetic() && (s.any_type(true, is_wide).is_some() || s.is_dword_multiply())
    },
    rules: rules! {
        D1 Error FROM_11 double_float {
            "There is no DF."
            fix "Compute in F, or emulate doubles with integers."
            legal "add (4|M0) r4.0<1>:f r6.0<4;4,1>:f r8.0<4;4,1>:f"
            illegal "add (4|M0) r4.0<1>:df r6.0<4;4,1>:df r8.0<4;4,1>:df"
        }
        D2 Error FROM_11 wide_integer {
            "There is no Q or UQ."
            fix "Work on the two dwords of each value."
            legal "not (8|M0) r4.0<1>:ud r6.0<8;8,1>:ud"
            illegal "not (4|M0) r4.0<1>:uq r6.0<4;4,1>:uq"
        }
        D3 Error TO_9 byte_conversion {
            "Nothing converts between bytes and 64 bits."
            fix "Convert by way of a dword."
            legal "mov (2|M0) r4.0<1>:df r6.0<0;1,0>:ud"
            illegal "mov (2|M0) r4.0<1>:df r6.0<0;1,0>:ub"
        }
        D4 Error TO_9 half_conversion {
            "Nothing converts between HF and 64 bits."
            fix "Convert by way of F."
            legal "mov (2|M0) r4.0<1>:q r6.0<0;1,0>:f"
            illegal "mov (2|M0) r4.0<1>:q r6.0<0;1,0>:hf"
        }
        D5 Error TO_9 align16_widening {
            "Align16 widens to 64 bits in at most 2 channels."
            fix "Use Align1."
            legal "mov (2|M0) r4.0<1>.xyzw:q r6.0<4>.xyzw:d {Align16}"
            illegal "mov (8|M0) r4.0<1>.xyzw:q r6.0<4>.xyzw:d {Align16}"
        }
        D6 Error GEN9 replicated_source {
            "An Align16 three-source instruction cannot replicate a 64-bit source."
            fix "Broadcast with the swizzle .xyxy or .zwzw, which <0;0> stands for."
            legal "mad (2|M0) r4.0<1>:df r6.0<0;0>:df r8.0<2;1>:df r10.0<1>:df"
            illegal "mad (2|M0) r4.0<1>.xyzw:df r6.0<0>.xyzw:df r8.0<4>.xyzw:df r10.0<4>.xyzw:df {Align16}"
        }
        D7 Error GEN9LP steps_differ {
            "With 64-bit data or a dword `mul`, every source but a scalar steps by as many bytes \
             as the destination, and that is a multiple of 8."
            fix "Spread the narrower operands to a step of 8 bytes."
            legal "mul (4|M0) r4.0<2>:d r6.0<8;4,2>:d r8.0<8;4,2>:d"
            illegal "mul (4|M0) r4.0<1>:d r6.0<4;4,1>:d r8.0<4;4,1>:d"
        }
        D8 Error GEN9LP rows_not_consecutive {
            "With 64-bit data or a dword `mul`, a vertical stride is width times horizontal stride."
            fix "Use a region such as <4;4,1> or <0;1,0>."
            legal "not (4|M0) r4.0<1>:q r6.0<4;4,1>:q"
            illegal "not (4|M0) r4.0<1>:q r6.0<1;1,0>:q"
        }
        D9 Error GEN9LP offsets_differ {
            "With 64-bit data or a dword `mul`, every source but a scalar starts at the same byte \
             of its register as the destination."
            fix "Move the source to the destination's offset first."
            legal "not (2|M0) r4.0<1>:q r6.0<2;2,1>:q"
            illegal "not (2|M0) r4.0<1>:q r6.1<2;2,1>:q"
        }
        D10 Error GEN9LP indirect_operand {
            "With 64-bit data or a dword `mul`, no operand is indirect."
            fix "Move the data indirectly as dwords."
            legal "mov (2|M0) r4.0<1>:ud r[a0.0]<2;2,1>:ud"
            illegal "mov (1|M0) r4.0<1>:uq r[a0.0]<0;1,0>:uq"
        }
        D11 Error GEN9LP architecture_register {
            "With 64-bit data or a dword `mul`, the only architecture register used is `null`."
            fix "Use general registers, without `mac` or AccWrEn."
            legal "add (4|M0) r4.0<1>:q r6.0<4;4,1>:q 1:d"
            illegal "add (4|M0) r4.0<1>:q r6.0<4;4,1>:q 1:d {AccWrEn}"
        }
        D12 Error GEN9LP dependency_control {
            "With 64-bit data or a dword `mul`, dependency checks stay on."
            fix "Remove NoDDChk and NoDDClr."
            legal "not (4|M0) r4.0<1>:q r6.0<4;4,1>:q"
            illegal "not (4|M0) r4.0<1>:q r6.0<4;4,1>:q {NoDDChk}"
        }
        U6 Error FROM_11 dword_multiply {
            "A `mul` of two dwords can only write the accumulator."
            fix "Multiply by each 16-bit half, or follow a `mul` into the accumulator with `mach`."
            legal "mul (8|M0) r4.0<1>:ud r6.0<8;8,1>:ud 0x64:uw"
            illegal "mul (8|M0) r4.0<1>:ud r6.0<8;8,1>:ud 0x64:ud"
        }
    },
};

fn is_wide(ty: Type) -> bool {
    ty.size() == 8
}

fn double_float(s: &Subject) -> Fault {
    s.any_type(true, |ty| ty == Type::DF)
}

fn wide_integer(s: &Subject) -> Fault {
    s.any_type(true, |ty| matches!(ty, Type::Q | Type::UQ))
}

fn converts_with(s: &Subject, narrow: impl Fn(Type) -> bool) -> Fault {
    s.any_source(s.converts_many(), |source| {
        narrow(source.ty) && is_wide(s.dst.ty) || is_wide(source.ty) && narrow(s.dst.ty)
    })
}

fn byte_conversion(s: &Subject) -> Fault {
    converts_with(s, |ty| ty.size() == 1)
}

fn half_conversion(s: &Subject) -> Fault {
    converts_with(s, |ty| ty == Type::HF)
}

fn align16_widening(s: &Subject) -> Fault {
    s.any_source(s.is_basic_align16() && is_wide(s.dst.ty) && s.exec_size > 2, |source| {
        !is_wide(source.ty)
    })
}

fn replicated_source(s: &Subject) -> Fault {
    s.any_source(s.ternary && s.has(Options::ALIGN16), |source| {
        is_wide(source.ty) && source.region == Region::SCALAR
    })
}

fn any_vector(s: &Subject, broken: impl Fn(&Source) -> bool) -> Fault {
    s.any_register(s.is_basic_align1(), |source| source.region != Region::SCALAR && broken(source))
}

fn steps_differ(s: &Subject) -> Fault {
    any_vector(s, |source| {
        let Region { vertical, horizontal, .. } = source.region;
        let step =
            u32::from(if horizontal != 0 { horizontal } else { vertical }) * source.ty.size();
        step % 8 != 0 || step != s.destination_step()
    })
}

fn rows_not_consecutive(s: &Subject) -> Fault {
    any_vector(s, |Source { region, .. }| {
        u32::from(region.vertical) != u32::from(region.width) * u32::from(region.horizontal)
    })
}

fn offsets_differ(s: &Subject) -> Fault {
    any_vector(s, |source| source.place.offset() != s.dst.place.offset())
}

fn any_place(s: &Subject, broken: impl Fn(Place) -> bool) -> Fault {
    destination(s.basic && broken(s.dst.place))
        .or(s.any_source(s.basic, |source| broken(source.place)))
}

fn indirect_operand(s: &Subject) -> Fault {
    any_place(s, Place::is_indirect)
}

fn architecture_register(s: &Subject) -> Fault {
    whole(s.basic && (s.opcode == Opcode::Mac || s.has(Options::ACC_WRITE)))
        .or(any_place(s, |place| place.is_architecture() && !place.is_null()))
}

fn dependency_control(s: &Subject) -> Fault {
    whole(s.basic && s.has(Options::NO_DD_CHECK | Options::NO_DD_CLEAR))
}

fn dword_multiply(s: &Subject) -> Fault {
    source(1, s.is_dword_multiply() && !s.dst.place.is(File::Accumulator))
}
