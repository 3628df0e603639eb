//! The hardware's compaction tables, and where the compacted formats keep their fields.

use super::field::{Field, bits};
use crate::isa::Generation;

pub struct Form {
    /// Fields that are kept as they are: where they lie when compacted, and when not.
    pub copies: &'static [(Field, Field)],
    pub tables: &'static [Table],
    /// Where an immediate overlays the fields of source 1.
    pub immediate: Field,
}

pub struct Table {
    /// In the compacted instruction.
    pub index: Field,
    /// The bits of the full instruction that a row gives.
    pub fields: Field,
    /// With their bits in those places.
    pub rows: &'static [u128],
}

pub fn form(generation: Generation, ternary: bool) -> Option<&'static Form> {
    match (generation, ternary) {
        (Generation::Gen12, false) => Some(&GEN12),
        (Generation::Gen12, true) => Some(&GEN12_TERNARY),
        (Generation::Gen11, false) => Some(&GEN11),
        // The compacted form is Align16, which Gen11 no longer has.
        (Generation::Gen11, true) => None,
        (_, false) => Some(&GEN8),
        (_, true) => Some(&GEN8_TERNARY),
    }
}

const fn placed<const N: usize>(fields: Field, rows: [u64; N]) -> [u128; N] {
    let (mut placed, mut index) = ([0; N], 0);
    while index < N {
        placed[index] = fields.place(rows[index]);
        index += 1;
    }
    placed
}

macro_rules! copies {
    ($([$($short:tt)*] => [$($long:tt)*],)*) => { &[$((bits![$($short)*], bits![$($long)*])),*] };
}

macro_rules! tables {
    ($($rows:ident [$($index:tt)*] => [$($fields:tt)*],)*) => {
        &[$(Table { index: bits![$($index)*], fields: bits![$($fields)*], rows: &placed(bits![$($fields)*], $rows) }),*]
    };
}

macro_rules! before_gen12 {
    ($types:ident) => {
        Form {
            copies: copies! {
                [7:0] => [30, 6:0],
                [23] => [28],
                [27:24] => [27:24],
                [63:40] => [108:101, 76:69, 60:53],
            },
            tables: tables! {
                GEN8_CONTROL [12:8] => [33:31, 23:12, 10:9, 34, 8],
                $types [17:13] => [63:61, 94:89, 46:35],
                GEN8_OFFSETS [22:18] => [100:96, 68:64, 52:48],
                GEN8_REGIONS [34:30] => [88:77],
                GEN8_REGIONS [39:35] => [120:109],
            },
            immediate: bits![39:35, 63:56],
        }
    };
}

const GEN8: Form = before_gen12!(GEN8_TYPES);
const GEN11: Form = before_gen12!(GEN11_TYPES);

const GEN8_TERNARY: Form = Form {
    copies: copies! {
        [6:0] => [6:0],
        [18:12] => [62:56],
        [31:30] => [31:30],
        [33:32, 28] => [106, 85, 64],
        [42:34] => [117:115, 96:94, 75:73],
        [63:43] => [124:118, 103:97, 82:76],
    },
    tables: tables! {
        GEN8_TERNARY_CONTROL [9:8] => [36:32, 28:8],
        GEN8_TERNARY_SOURCES [11:10] => [126:125, 105:104, 84:83, 114:107, 93:86, 72:65, 55:37],
    },
    immediate: bits![],
};

const GEN12: Form = Form {
    copies: copies! {
        [23:0] => [63:56, 15:8, 30, 6:0],
        [63:56, 47:40] => [111:104, 79:72],
    },
    tables: tables! {
        GEN12_CONTROL [28:24] => [95:92, 34:31, 28:16],
        GEN12_TYPES [34:30] => [98, 91:88, 66, 50:46, 43:35],
        GEN12_OFFSETS [39:35] => [103:99, 71:67, 55:51],
        GEN12_SOURCE0 [51:48] => [87:80, 65:64, 45:44],
        GEN12_SOURCE1 [55:52] => [121:112, 97:96],
    },
    immediate: bits![63:52],
};

const GEN12_TERNARY: Form = Form {
    copies: copies! {
        [23:0] => [63:56, 15:8, 30, 6:0],
        [63:40] => [111:104, 127:120, 79:72],
    },
    tables: tables! {
        GEN12_TERNARY_CONTROL [28:24] => [95:92, 90:88, 82:80, 50, 48, 42:36, 34:31, 28:16],
        GEN12_TERNARY_SOURCES [34:30] => [114:112, 98:96, 91, 87:83, 66:64, 47:43, 35],
        GEN12_TERNARY_OFFSETS [39:35] => [119:115, 103:99, 71:67, 55:51],
    },
    immediate: bits![],
};

#[rustfmt::skip]
const GEN8_CONTROL: [u64; 32] = [
    0x00002, 0x04000, 0x04001, 0x04002, 0x04003, 0x04004, 0x04005, 0x04007,
    0x04008, 0x04009, 0x0400d, 0x06000, 0x06001, 0x06002, 0x06003, 0x06004,
    0x06005, 0x06007, 0x06009, 0x0600d, 0x06010, 0x06100, 0x08000, 0x08002,
    0x08004, 0x08100, 0x16000, 0x16010, 0x18000, 0x18100, 0x28000, 0x28100,
];

#[rustfmt::skip]
const GEN8_TYPES: [u64; 32] = [
    0x40001, 0x40040, 0x40041, 0x400c1, 0x4015d, 0x405dd, 0x40741, 0x40745,
    0x4075d, 0x41041, 0x43040, 0x43041, 0x45145, 0x47144, 0x47145, 0x5c75d,
    0x5d71d, 0x5d75c, 0x5d75d, 0x5f75c, 0x0040c, 0x4005d, 0x40145, 0x41040,
    0x45144, 0x47104, 0x49209, 0x5775d, 0x5f75d, 0x4f34c, 0x49248, 0x4b248,
];

#[rustfmt::skip]
const GEN11_TYPES: [u64; 32] = [
    0x40001, 0x40040, 0x40041, 0x400c1, 0x40165, 0x40be5, 0x40941, 0x40945,
    0x40965, 0x41041, 0x43040, 0x43041, 0x45145, 0x47144, 0x47145, 0x64965,
    0x65925, 0x65964, 0x65965, 0x67964, 0x0040c, 0x40065, 0x40145, 0x41040,
    0x45144, 0x47104, 0x49209, 0x6f965, 0x67965, 0x4f34c, 0x49248, 0x4b248,
];

#[rustfmt::skip]
const GEN8_OFFSETS: [u64; 32] = [
    0x0000, 0x0001, 0x0008, 0x000f, 0x0010, 0x0080, 0x0100, 0x0180,
    0x0200, 0x0210, 0x0280, 0x1000, 0x1001, 0x1081, 0x1082, 0x1083,
    0x1084, 0x1087, 0x1088, 0x108e, 0x108f, 0x1180, 0x11e8, 0x2000,
    0x2180, 0x3000, 0x3c87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701c,
];

#[rustfmt::skip]
const GEN8_REGIONS: [u64; 32] = [
    0x000, 0x002, 0x010, 0x012, 0x018, 0x020, 0x028, 0x048,
    0x050, 0x070, 0x078, 0x300, 0x302, 0x308, 0x310, 0x312,
    0x320, 0x328, 0x338, 0x340, 0x342, 0x348, 0x350, 0x360,
    0x368, 0x370, 0x371, 0x378, 0x468, 0x469, 0x46a, 0x588,
];

#[rustfmt::skip]
const GEN8_TERNARY_CONTROL: [u64; 4] = [
    0x806001, 0x006001, 0x008001, 0x008021,
];

#[rustfmt::skip]
const GEN8_TERNARY_SOURCES: [u64; 4] = [
    0x7272720f000, 0x7272720f002, 0x7272720f008, 0x7272720f020,
];

#[rustfmt::skip]
const GEN12_CONTROL: [u64; 32] = [
    0x00004, 0x00003, 0x02000, 0x02004, 0x02003, 0x80004, 0x00024, 0xa0004,
    0x00000, 0x10004, 0x00013, 0x60004, 0x20004, 0x22004, 0x40004, 0x00104,
    0xa0003, 0x00184, 0x02001, 0x00144, 0x001c4, 0x82004, 0x00023, 0x00033,
    0xa2004, 0x80003, 0x22000, 0x10003, 0xa0084, 0x20003, 0x08003, 0x02024,
];

#[rustfmt::skip]
const GEN12_TYPES: [u64; 32] = [
    0xd6954, 0x06954, 0x02b54, 0x56d54, 0xd4954, 0xd2954, 0x54d54, 0x00800,
    0xd0954, 0x2eccc, 0xb68cc, 0x52d54, 0x96844, 0x50d54, 0x36ccc, 0x16c44,
    0x07154, 0x2cccc, 0x00822, 0x02844, 0x26c2a, 0x0ec22, 0x97044, 0x0694c,
    0x8c8cc, 0x06854, 0x2ec4c, 0x02822, 0x06834, 0x06814, 0x068d4, 0x02954,
];

#[rustfmt::skip]
const GEN12_OFFSETS: [u64; 32] = [
    0x0000, 0x4000, 0x1000, 0x3000, 0x0080, 0x2000, 0x5000, 0x0008,
    0x0100, 0x6000, 0x7000, 0x0200, 0x0004, 0x0300, 0x0280, 0x0180,
    0x0380, 0x001c, 0x0010, 0x000c, 0x0018, 0x0014, 0x0002, 0x0140,
    0x0040, 0x0084, 0x005c, 0x0042, 0x018c, 0x0020, 0x0060, 0x6300,
];

#[rustfmt::skip]
const GEN12_SOURCE0: [u64; 16] = [
    0x464, 0x000, 0x466, 0x465, 0x002, 0x200, 0x240, 0x340,
    0x224, 0x300, 0x226, 0x344, 0x467, 0x100, 0x001, 0xf10,
];

#[rustfmt::skip]
const GEN12_SOURCE1: [u64; 16] = [
    0x119, 0x000, 0x919, 0x800, 0x519, 0x8d0, 0x080, 0x089,
    0x889, 0x0d0, 0x0d1, 0x0c0, 0xd19, 0x400, 0xc00, 0x8d1,
];

#[rustfmt::skip]
const GEN12_TERNARY_CONTROL: [u64; 32] = [
    0x4a540004, 0x4a540003, 0x48540003, 0x4a542003,
    0x48542003, 0x48540013, 0x4a540013, 0x48542013,
    0x4a542013, 0x4a542004, 0x48540004, 0x4a550004,
    0x4a540024, 0x48542004, 0x4a542000, 0x4a550003,
    0x48542033, 0x48542023, 0x4a542033, 0x4a542023,
    0x48540023, 0x48540033, 0x4a540023, 0x4a540033,
    0x48550004, 0x4a552004, 0x4a542024, 0x4a442000,
    0x48540024, 0x4a550024, 0x4a542002, 0x48550003,
];

#[rustfmt::skip]
const GEN12_TERNARY_SOURCES: [u64; 32] = [
    0x12c300, 0x12c242, 0x16c343, 0x12c343, 0x160143, 0x16c34b, 0x14c343, 0x10c300,
    0x16c300, 0x16cb43, 0x16e343, 0x160100, 0x10c343, 0x12e300, 0x12e343, 0x12c34b,
    0x120143, 0x12c308, 0x120100, 0x16e300, 0x12cb00, 0x14c300, 0x12cb43, 0x16cb4b,
    0x14c34b, 0x16e34b, 0x162143, 0x160943, 0x16c308, 0x16cb00, 0x120943, 0x14cb43,
];

#[rustfmt::skip]
const GEN12_TERNARY_OFFSETS: [u64; 32] = [
    0x00000, 0x20000, 0x00180, 0xa0000, 0x80380, 0x60000, 0x40000, 0x02000,
    0x01000, 0xc0000, 0x80000, 0xe0000, 0x06000, 0x00080, 0x04000, 0x03000,
    0x05000, 0x07000, 0x00100, 0x00200, 0x00300, 0x00280, 0x00380, 0xc0380,
    0x20100, 0x20180, 0x40180, 0x80300, 0x80280, 0x60080, 0xa0380, 0x40080,
];
