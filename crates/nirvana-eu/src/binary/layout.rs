//! Where each field of each format lies. The encoder and the decoder both work from these tables.

use super::field::{Field, bits};
use super::values::{self, Types};
use crate::isa::Generation;

pub const OPCODE: Field = bits![6:0];
pub const COMPACTED: Field = bits![29];
pub const BREAKPOINT: Field = bits![30];
pub const JIP: Field = bits![127:96];
pub const UIP: Field = bits![95:64];
pub const IMMEDIATE_16: Field = bits![111:96];
pub const IMMEDIATE_32: Field = bits![127:96];

const ABSENT: Field = bits![];

pub struct Layout {
    pub header: Header,
    pub types: Types,
    /// One and two sources, in Align1.
    pub align1: Operands,
    /// One and two sources, in Align16.
    pub align16: Operands,
    pub ternary_align1: Operands,
    pub ternary_align16: Operands,
    /// The bit that makes all types of an Align1 three-source instruction floats.
    pub ternary_float: Field,
    pub ternary_vertical_strides: &'static [Option<u8>],
    pub immediate_64: Field,
    pub send: Send,
    pub split_send: Send,
}

/// The fields that every format shares.
pub struct Header {
    pub align16: Field,
    pub no_dd_clear: Field,
    pub no_dd_check: Field,
    /// In units of four channels.
    pub first_channel: Field,
    pub thread_control: Field,
    pub swsb: Field,
    pub predicate: Field,
    pub invert_predicate: Field,
    pub exec_size: Field,
    /// Also the function of `math` and `sync`, and a send's shared function.
    pub condition: Field,
    /// Also branch control, and a send's `NoSrcDepSet` or `Serialize`.
    pub acc_write: Field,
    pub saturate: Field,
    pub flag: Field,
    pub no_mask: Field,
}

pub struct Operands {
    pub dst: Operand,
    pub src: [Operand; 3],
}

pub struct Operand {
    pub file: Field,
    /// What the values of `file` mean.
    pub files: &'static [Option<values::Bank>],
    /// On Gen12, the bit that overrides `file`.
    pub is_immediate: Field,
    /// A three-source instruction's 16-bit immediate.
    pub short_immediate: Field,
    pub ty: Field,
    pub number: Field,
    pub offset: Field,
    /// The bytes in one unit of `offset` and of `address_offset`.
    pub offset_unit: u8,
    pub indirect: Field,
    pub address: Field,
    pub address_offset: Field,
    pub abs: Field,
    pub negate: Field,
    pub vertical: Field,
    pub width: Field,
    /// Also a destination's stride.
    pub horizontal: Field,
    /// A swizzle, or a destination's write mask.
    pub channels: Field,
    pub replicate: Field,
    pub macro_register: Field,
}

pub struct Send {
    pub operands: Operands,
    pub end_of_thread: Field,
    /// Nonzero if the descriptor is immediate, or for a split send if it is not.
    pub descriptor_file: Field,
    pub descriptor: Field,
    pub extended_in_register: Field,
    pub extended_register: Field,
    /// Bits 31 to 16 of the extended descriptor.
    pub extended_high: Field,
    /// Bits 15 to 6 of it.
    pub extended_low: Field,
}

/// An operand with no fields, which can only be in the general registers.
const NONE: Operand = Operand {
    file: ABSENT,
    files: values::GENERAL_OR_ARCHITECTURE,
    is_immediate: ABSENT,
    short_immediate: ABSENT,
    ty: ABSENT,
    number: ABSENT,
    offset: ABSENT,
    offset_unit: 1,
    indirect: ABSENT,
    address: ABSENT,
    address_offset: ABSENT,
    abs: ABSENT,
    negate: ABSENT,
    vertical: ABSENT,
    width: ABSENT,
    horizontal: ABSENT,
    channels: ABSENT,
    replicate: ABSENT,
    macro_register: ABSENT,
};

/// An operand's fields: the named ones, and the rest from another operand.
macro_rules! operand {
    ($base:expr; $($name:ident [$($bits:tt)*])* $(; $($other:ident: $value:expr),*)?) => {
        Operand { $($name: bits![$($bits)*],)* $($($other: $value,)*)? ..$base }
    };
}

const ANY_FILE: Operand = Operand { files: values::BANKS, ..NONE };

#[rustfmt::skip]
const GEN8_ALIGN1: Operands = Operands {
    dst: operand!(ANY_FILE; file[36:35] ty[40:37] number[60:53] offset[52:48] horizontal[62:61]
        indirect[63] address[60:57] address_offset[47, 56:48] macro_register[51:48]),
    src: [
        operand!(ANY_FILE; file[42:41] ty[46:43] number[76:69] offset[68:64] abs[77] negate[78]
            indirect[79] address[76:73] address_offset[95, 72:64]
            vertical[88:85] width[84:82] horizontal[81:80] macro_register[67:64]),
        operand!(ANY_FILE; file[90:89] ty[94:91] number[108:101] offset[100:96] abs[109] negate[110]
            indirect[111] address[108:105] address_offset[121, 104:96]
            vertical[120:117] width[116:114] horizontal[113:112] macro_register[99:96]),
        NONE,
    ],
};

#[rustfmt::skip]
const GEN8_ALIGN16: Operands = Operands {
    dst: operand!(GEN8_ALIGN1.dst; offset[52] address_offset[47, 56:52] channels[51:48]; offset_unit: 16),
    src: [
        operand!(GEN8_ALIGN1.src[0]; offset[68] address_offset[95, 72:68] width[] horizontal[]
            channels[83:80, 67:64]; offset_unit: 16),
        operand!(GEN8_ALIGN1.src[1]; offset[100] address_offset[121, 104:100] width[] horizontal[]
            channels[115:112, 99:96]; offset_unit: 16),
        NONE,
    ],
};

/// Source 0 gives the type of all three. From Gen9 the others have a bit for HF.
#[rustfmt::skip]
const GEN9_TERNARY: Operands = Operands {
    dst: operand!(NONE; ty[48:46] number[63:56] offset[55:53] channels[52:49] macro_register[52:49];
        offset_unit: 4),
    src: [
        operand!(NONE; ty[45:43] number[83:76] offset[75:73, 84] abs[37] negate[38]
            channels[72:65] replicate[64] macro_register[68:65]; offset_unit: 2),
        operand!(NONE; ty[36] number[104:97] offset[96:94, 105] abs[39] negate[40]
            channels[93:86] replicate[85] macro_register[89:86]; offset_unit: 2),
        operand!(NONE; ty[35] number[125:118] offset[117:115, 126] abs[41] negate[42]
            channels[114:107] replicate[106] macro_register[110:107]; offset_unit: 2),
    ],
};

#[rustfmt::skip]
const GEN8_TERNARY: Operands = Operands {
    dst: operand!(GEN9_TERNARY.dst;),
    src: [
        operand!(GEN9_TERNARY.src[0];),
        operand!(GEN9_TERNARY.src[1]; ty[]),
        operand!(GEN9_TERNARY.src[2]; ty[]),
    ],
};

#[rustfmt::skip]
const GEN11_TERNARY: Operands = Operands {
    dst: operand!(NONE; file[36] ty[48:46] number[63:56] offset[55:51] horizontal[49]
        macro_register[55:52]),
    src: [
        operand!(NONE; file[43] short_immediate[82:67] ty[66:64] number[83:76] offset[75:71]
            abs[37] negate[38] vertical[68:67] horizontal[70:69] macro_register[75:72];
            files: values::GENERAL_OR_IMMEDIATE),
        operand!(NONE; file[44] ty[87:85] number[104:97] offset[96:92]
            abs[39] negate[40] vertical[89:88] horizontal[91:90] macro_register[96:93]),
        operand!(NONE; file[45] short_immediate[124:109] ty[108:106] number[125:118] offset[117:113]
            abs[41] negate[42] horizontal[112:111] macro_register[117:114];
            files: values::GENERAL_OR_IMMEDIATE),
    ],
};

#[rustfmt::skip]
const GEN12_ALIGN1: Operands = Operands {
    dst: operand!(ANY_FILE; file[50] ty[39:36] number[63:56] offset[55:51] horizontal[49:48]
        indirect[35] address[63:60] address_offset[59:50] macro_register[54:51]),
    src: [
        operand!(ANY_FILE; file[66] is_immediate[46] ty[43:40] number[79:72] offset[71:67]
            abs[44] negate[45] indirect[80] address[79:76] address_offset[75:66]
            vertical[87:84] width[83:81] horizontal[65:64] macro_register[70:67]),
        operand!(ANY_FILE; file[98] is_immediate[47] ty[91:88] number[111:104] offset[103:99]
            abs[120] negate[121] indirect[112] address[111:108] address_offset[107:98]
            vertical[119:116] width[115:113] horizontal[97:96] macro_register[102:99]),
        NONE,
    ],
};

#[rustfmt::skip]
const GEN12_TERNARY: Operands = Operands {
    dst: operand!(ANY_FILE; file[50] ty[38:36] number[63:56] offset[55:51] horizontal[48]),
    src: [
        operand!(ANY_FILE; file[66] is_immediate[46] short_immediate[79:64] ty[42:40] number[79:72]
            offset[71:67] abs[44] negate[45] vertical[43, 35] horizontal[65:64]),
        operand!(ANY_FILE; file[98] ty[90:88] number[111:104]
            offset[103:99] abs[86] negate[87] vertical[91, 83] horizontal[97:96]),
        operand!(ANY_FILE; file[114] is_immediate[47] short_immediate[127:112] ty[82:80]
            number[127:120] offset[119:115] abs[84] negate[85] horizontal[113:112]),
    ],
};

#[rustfmt::skip]
const GEN8_SEND: Send = Send {
    operands: Operands {
        dst: operand!(GEN8_ALIGN1.dst; offset[] horizontal[]),
        src: [
            operand!(ANY_FILE; file[42:41] ty[46:43] number[76:69]
                indirect[79] address[76:73] address_offset[95, 72:68]; offset_unit: 16),
            NONE,
            NONE,
        ],
    },
    end_of_thread: bits![127],
    descriptor_file: bits![90:89],
    descriptor: bits![126:96],
    extended_in_register: ABSENT,
    extended_register: ABSENT,
    extended_high: ABSENT,
    extended_low: ABSENT,
};

#[rustfmt::skip]
const GEN9_SPLIT_SEND: Send = Send {
    operands: Operands {
        dst: operand!(ANY_FILE; file[35] ty[40:37] number[60:53]
            indirect[63] address[60:57] address_offset[62, 56:52]; offset_unit: 16),
        src: [
            operand!(NONE; number[76:69] indirect[79] address[76:73] address_offset[78, 72:68];
                offset_unit: 16),
            operand!(ANY_FILE; file[36] number[51:44]),
            NONE,
        ],
    },
    descriptor_file: bits![77],
    extended_in_register: bits![61],
    extended_register: bits![82:80],
    extended_high: bits![95:80],
    extended_low: bits![67:64],
    ..GEN8_SEND
};

#[rustfmt::skip]
const GEN12_SEND: Send = Send {
    operands: Operands {
        dst: operand!(ANY_FILE; file[50] number[63:56]),
        src: [
            operand!(ANY_FILE; file[66] number[79:72]),
            operand!(ANY_FILE; file[98] number[111:104]),
            NONE,
        ],
    },
    end_of_thread: bits![34],
    descriptor_file: bits![48],
    descriptor: bits![123:122, 71:67, 55:51, 121:113, 91:81],
    extended_in_register: bits![49],
    extended_register: bits![42:40],
    extended_high: bits![127:124, 97:96, 65:64, 47:40],
    extended_low: bits![39:35, 103:99],
};

pub const GEN8: Layout = Layout {
    header: Header {
        align16: bits![8],
        no_dd_clear: bits![9],
        no_dd_check: bits![10],
        first_channel: bits![13:11],
        thread_control: bits![15:14],
        swsb: ABSENT,
        predicate: bits![19:16],
        invert_predicate: bits![20],
        exec_size: bits![23:21],
        condition: bits![27:24],
        acc_write: bits![28],
        saturate: bits![31],
        flag: bits![33:32],
        no_mask: bits![34],
    },
    types: values::GEN8_TYPES,
    align1: GEN8_ALIGN1,
    align16: GEN8_ALIGN16,
    ternary_align1: GEN11_TERNARY,
    ternary_align16: GEN8_TERNARY,
    ternary_float: bits![35],
    ternary_vertical_strides: &[Some(0), Some(2), Some(4), Some(8)],
    immediate_64: bits![127:64],
    send: GEN8_SEND,
    split_send: GEN9_SPLIT_SEND,
};

const GEN9: Layout = Layout {
    ternary_align16: GEN9_TERNARY,
    send: Send { extended_high: bits![94:91, 88:85, 83:80, 67:64], ..GEN8_SEND },
    ..GEN8
};

const GEN11: Layout = Layout { types: values::GEN11_TYPES, ..GEN9 };

pub const GEN12: Layout = Layout {
    header: Header {
        align16: ABSENT,
        no_dd_clear: ABSENT,
        no_dd_check: ABSENT,
        first_channel: bits![21:19],
        thread_control: bits![32],
        swsb: bits![15:8],
        predicate: bits![27:24],
        invert_predicate: bits![28],
        exec_size: bits![18:16],
        condition: bits![95:92],
        acc_write: bits![33],
        saturate: bits![34],
        flag: bits![23:22],
        no_mask: bits![31],
    },
    types: values::GEN12_TYPES,
    align1: GEN12_ALIGN1,
    ternary_align1: GEN12_TERNARY,
    ternary_float: bits![39],
    ternary_vertical_strides: &[Some(0), Some(1), Some(4), Some(8)],
    immediate_64: bits![95:64, 127:96],
    send: GEN12_SEND,
    split_send: GEN12_SEND,
    ..GEN11
};

pub fn of(generation: Generation) -> &'static Layout {
    match generation {
        Generation::Gen8 => &GEN8,
        Generation::Gen9 | Generation::Gen9Lp => &GEN9,
        Generation::Gen11 => &GEN11,
        Generation::Gen12 => &GEN12,
    }
}
