//! The messages that compute code uses, as values that can be built and taken apart.

use super::SharedFunction::{self, ConstantCache, DataCache0, DataCache1, Gateway, ThreadSpawner};

/// An entry of the binding table, or one of the special surfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Surface(pub u8);

impl Surface {
    /// The surface's state is given by the extended descriptor.
    pub const BINDLESS: Self = Self(252);
    pub const STATELESS_NON_COHERENT: Self = Self(253);
    pub const SHARED: Self = Self(254);
    pub const STATELESS: Self = Self(255);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Addressing {
    /// 32-bit offsets into a surface.
    Offset(Surface),
    /// 64-bit addresses; the surface is one of the two stateless ones.
    Address(Surface),
}

crate::isa::named_enum! {
    AtomicOp {
        /// Compare and exchange of twice the size.
        CompareExchangeDouble = "cmpwr-double",
        And = "and",
        Or = "or",
        Xor = "xor",
        Exchange = "mov",
        Increment = "inc",
        Decrement = "dec",
        Add = "add",
        Subtract = "sub",
        ReverseSubtract = "revsub",
        SignedMax = "imax",
        SignedMin = "imin",
        UnsignedMax = "umax",
        UnsignedMin = "umin",
        /// The first operand is compared, and the second stored.
        CompareExchange = "cmpwr",
        /// Returns the new value.
        PreDecrement = "predec",
        FloatMax = "fmax",
        FloatMin = "fmin",
        FloatCompareExchange = "fcmpwr",
    }
}

impl AtomicOp {
    pub fn is_float(self) -> bool {
        self >= Self::FloatMax
    }

    /// The values that each lane sends beside its address.
    pub fn operand_count(self) -> u8 {
        match self {
            Self::Increment | Self::Decrement | Self::PreDecrement => 0,
            Self::CompareExchange | Self::FloatCompareExchange | Self::CompareExchangeDouble => 2,
            _ => 1,
        }
    }
}

/// A message's function control. `lanes` is 8 or 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Up to four consecutive dwords for each lane; `components` has a bit for each that is moved.
    Untyped {
        write: bool,
        addressing: Addressing,
        lanes: u8,
        components: u8,
    },
    /// For each lane, `count` consecutive elements of `size` bytes (1, 4 or 8). Up to four bytes
    /// travel in one dword. With offsets there are only bytes, or one dword whose offset counts
    /// dwords.
    Scattered {
        write: bool,
        addressing: Addressing,
        lanes: u8,
        size: u8,
        count: u8,
    },
    /// Consecutive 16-byte words from the offset in the header, which counts such words unless
    /// it is `unaligned` or an address. A single word is in the register's `high` or low half.
    Block {
        write: bool,
        addressing: Addressing,
        words: u8,
        high: bool,
        unaligned: bool,
        constant_cache: bool,
    },
    /// Whole registers in the thread's scratch space; `offset` counts registers.
    Scratch {
        write: bool,
        offset: u16,
        registers: u8,
        dword_channels: bool,
        invalidate: bool,
    },
    /// On values of `size` bytes: 2, 4, or with addresses 8.
    Atomic {
        op: AtomicOp,
        addressing: Addressing,
        lanes: u8,
        size: u8,
        returns: bool,
    },
    /// With `commit`, the reply comes once earlier accesses are visible. `flush` is the five bits
    /// that choose caches to flush.
    Fence {
        surface: Surface,
        commit: bool,
        flush: u8,
    },
    Barrier,
    /// To the thread spawner. With `keep_urb`, the thread's URB handle is not released.
    EndOfThread {
        keep_urb: bool,
    },
}

/// The numbers of the integer and float atomic messages, by addressing and size.
const ATOMICS: [(u32, bool, bool, u8); 8] = [
    // (message type, 64-bit addresses, float, size)
    (0x02, false, false, 4),
    (0x03, false, false, 2),
    (0x1b, false, true, 4),
    (0x1c, false, true, 2),
    (0x12, true, false, 4),
    (0x13, true, false, 2),
    (0x1d, true, true, 4),
    (0x1e, true, true, 2),
];

impl Operation {
    /// From the low 19 bits of a descriptor.
    pub fn decode(function: SharedFunction, control: u32) -> Option<Self> {
        let field = |low: u32, count: u32| (control >> low & ((1 << count) - 1)) as u8;
        let bit = |index| field(index, 1) != 0;
        let wide_if = |wide| if wide { 16 } else { 8 };
        let surface = Surface(field(0, 8));
        let (offset, address) = (Addressing::Offset(surface), Addressing::Address(surface));
        let block = |write, addressing, unaligned| {
            let words = *[1, 1, 2, 4, 8, 16].get(usize::from(field(8, 3)))?;
            let (high, constant_cache) = (field(8, 3) == 1, function == ConstantCache);
            Some(Self::Block { write, addressing, words, high, unaligned, constant_cache })
        };
        let kind = u32::from(field(14, 5));
        Some(match (function, kind) {
            (Gateway, _) if field(0, 3) == 4 => Self::Barrier,
            (ThreadSpawner, _) if !bit(0) => Self::EndOfThread { keep_urb: bit(4) },
            (DataCache0, 0x10..) => Self::Scratch {
                write: bit(17),
                offset: (control & 0xfff) as u16,
                registers: 1 << field(12, 2),
                dword_channels: bit(16),
                invalidate: bit(15),
            },
            (DataCache0 | ConstantCache, 0 | 1) | (DataCache0, 8) => {
                block(kind == 8, offset, kind == 1)?
            }
            (DataCache0, 3 | 11) => Self::Scattered {
                write: kind == 11,
                addressing: offset,
                lanes: wide_if(bit(8)),
                size: 4,
                count: 1,
            },
            (DataCache0, 4 | 12) if field(10, 2) < 3 => {
                let (lanes, count) = (wide_if(bit(8)), 1 << field(10, 2));
                Self::Scattered { write: kind == 12, addressing: offset, lanes, size: 1, count }
            }
            (DataCache0, 7) => Self::Fence { surface, commit: bit(13), flush: field(8, 5) },
            (DataCache1, 0x01 | 0x09 | 0x11 | 0x19) if matches!(field(12, 2), 1 | 2) => {
                Self::Untyped {
                    write: kind & 8 != 0,
                    addressing: if kind & 0x10 != 0 { address } else { offset },
                    lanes: wide_if(bit(12)),
                    components: !field(8, 4) & 0xf,
                }
            }
            (DataCache1, 0x10 | 0x1a) => Self::Scattered {
                write: kind == 0x1a,
                addressing: address,
                lanes: wide_if(bit(12)),
                size: *[1, 4, 8].get(usize::from(field(8, 2)))?,
                count: 1 << field(10, 2),
            },
            (DataCache1, 0x14 | 0x15) if field(11, 2) < 2 => block(kind == 0x15, address, bit(11))?,
            (DataCache1, _) => {
                let &(_, by_address, float, size) = ATOMICS.iter().find(|row| row.0 == kind)?;
                let op = match (float, field(8, 4)) {
                    (false, op) => op,
                    (true, op @ 1..=3) => AtomicOp::FloatMax as u8 + op - 1,
                    _ => return None,
                };
                Self::Atomic {
                    op: AtomicOp::ALL[usize::from(op)],
                    addressing: if by_address { address } else { offset },
                    lanes: wide_if(!by_address && !bit(12)),
                    size: if kind == 0x12 && bit(12) { 8 } else { size },
                    returns: bit(13),
                }
            }
            _ => return None,
        })
    }

    /// The shared function and the low 19 bits of the descriptor, if there is such a message.
    pub fn encode(self) -> Option<(SharedFunction, u32)> {
        let (function, control) = self.bits()?;
        // Whatever did not fit its field, or has no field in this message, comes back changed.
        (control < 1 << 19 && Self::decode(function, control) == Some(self))
            .then_some((function, control))
    }

    fn bits(self) -> Option<(SharedFunction, u32)> {
        use Addressing::{Address, Offset};
        let port = |function, kind: u32, control: u32, addressing| {
            let (Offset(Surface(index)) | Address(Surface(index))) = addressing;
            Some((function, kind << 14 | control << 8 | u32::from(index)))
        };
        let log2 = u8::trailing_zeros;
        let one = u32::from;
        match self {
            Self::Untyped { write, addressing, lanes, components } => {
                let kind = 1 | one(write) << 3 | one(matches!(addressing, Address(_))) << 4;
                let mode = if lanes == 16 { 1 } else { 2 };
                port(DataCache1, kind, mode << 4 | u32::from(!components & 0xf), addressing)
            }
            Self::Scattered { write, addressing: at @ Offset(_), lanes, size, count } => {
                let (kind, control) = if size == 4 { (3, 2) } else { (4, log2(count) << 2) };
                port(DataCache0, kind | one(write) << 3, control | one(lanes == 16), at)
            }
            Self::Scattered { write, addressing, lanes, size, count } => {
                let control = one(lanes == 16) << 4 | log2(count) << 2 | u32::from(size / 4);
                port(DataCache1, if write { 0x1a } else { 0x10 }, control, addressing)
            }
            Self::Block { write, addressing, words, high, unaligned, constant_cache } => {
                let size = if words == 1 { one(high) } else { log2(words) + 1 };
                let cache = if constant_cache { ConstantCache } else { DataCache0 };
                match addressing {
                    Offset(_) => port(cache, one(write) << 3 | one(unaligned), size, addressing),
                    Address(_) => {
                        port(DataCache1, 0x14 | one(write), one(unaligned) << 3 | size, addressing)
                    }
                }
            }
            Self::Scratch { write, offset, registers, dword_channels, invalidate } => {
                let modes = one(write) << 17 | one(dword_channels) << 16 | one(invalidate) << 15;
                Some((DataCache0, 1 << 18 | modes | log2(registers) << 12 | u32::from(offset)))
            }
            Self::Atomic { op, addressing, lanes, size, returns } => {
                let by_address = matches!(addressing, Address(_));
                let wanted = (by_address, op.is_float(), size.min(4));
                let row = ATOMICS.iter().find(|row| (row.1, row.2, row.3) == wanted)?;
                let code =
                    op as u32 - if op.is_float() { AtomicOp::FloatMax as u32 - 1 } else { 0 };
                let mode = if by_address { size == 8 } else { lanes == 8 };
                port(DataCache1, row.0, one(returns) << 5 | one(mode) << 4 | code, addressing)
            }
            Self::Fence { surface, commit, flush } => {
                port(DataCache0, 7, one(commit) << 5 | u32::from(flush), Offset(surface))
            }
            Self::Barrier => Some((Gateway, 4)),
            Self::EndOfThread { keep_urb } => Some((ThreadSpawner, one(keep_urb) << 4)),
        }
    }

    /// The registers of addresses (without any header), of data sent, and of data returned.
    pub fn registers(self) -> [u8; 3] {
        let addresses = |addressing, lanes: u8| match addressing {
            Addressing::Offset(_) => lanes / 8,
            Addressing::Address(_) => lanes / 4,
        };
        let moved = |write, addresses, data| {
            if write { [addresses, data, 0] } else { [addresses, 0, data] }
        };
        match self {
            Self::Untyped { write, addressing, lanes, components } => moved(
                write,
                addresses(addressing, lanes),
                components.count_ones() as u8 * (lanes / 8),
            ),
            Self::Scattered { write, addressing, lanes, size, count } => {
                let dwords = (u32::from(size) * u32::from(count)).div_ceil(4) as u8;
                moved(write, addresses(addressing, lanes), dwords.saturating_mul(lanes / 8))
            }
            Self::Block { write, words, .. } => moved(write, 0, words.div_ceil(2)),
            Self::Scratch { write, registers, .. } => moved(write, 0, registers),
            Self::Atomic { op, addressing, lanes, size, returns } => {
                let doubled = u8::from(size == 8) + u8::from(op == AtomicOp::CompareExchangeDouble);
                let each = (lanes / 8) << doubled;
                [addresses(addressing, lanes), op.operand_count() * each, u8::from(returns) * each]
            }
            Self::Fence { commit, .. } => [0, 0, commit.into()],
            Self::Barrier | Self::EndOfThread { .. } => [0; 3],
        }
    }

    /// Whether its payload always starts with a register that is not per-lane data.
    pub fn needs_header(self) -> bool {
        !matches!(self, Self::Untyped { .. } | Self::Scattered { .. } | Self::Atomic { .. })
    }
}
