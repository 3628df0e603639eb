//! Registers, regions, sources and destinations.

use super::{REGISTER_BYTES, Type};

super::named_enum! {
    /// The general registers, or one kind of architecture register.
    File {
        General = "r",
        Null = "null",
        Address = "a",
        /// From number 2 (8 on Gen12) these are the macro accumulators, `mme0` and up.
        Accumulator = "acc",
        Flag = "f",
        ChannelEnable = "ce",
        MessageControl = "msg",
        StackPointer = "sp",
        State = "sr",
        Control = "cr",
        Notification = "n",
        InstructionPointer = "ip",
        ThreadDependency = "tdr",
        Timestamp = "tm",
        FlowControl = "fc",
        Debug = "dbg",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub file: File,
    pub number: u8,
    /// In bytes.
    pub offset: u8,
}

/// Where an operand's data is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Direct(Register),
    /// In the general registers, `offset` bytes from what word `address` of `a0` points at.
    Indirect {
        address: u8,
        offset: i16,
    },
    /// The bits of the value, zero-extended.
    Immediate(u64),
}

impl Place {
    pub const NULL: Self = Self::register(File::Null, 0, 0);

    pub const fn register(file: File, number: u8, offset: u8) -> Self {
        Self::Direct(Register { file, number, offset })
    }

    /// The start of a general register.
    pub const fn general(number: u8) -> Self {
        Self::register(File::General, number, 0)
    }

    pub const fn direct(self) -> Option<Register> {
        if let Self::Direct(register) = self { Some(register) } else { None }
    }

    /// The register, if this names one of `file` directly.
    pub fn in_file(self, file: File) -> Option<Register> {
        self.direct().filter(|register| register.file == file)
    }

    pub fn is(self, file: File) -> bool {
        self.in_file(file).is_some()
    }

    pub fn is_null(self) -> bool {
        self.is(File::Null)
    }

    pub fn is_architecture(self) -> bool {
        self.direct().is_some_and(|register| register.file != File::General)
    }

    pub const fn is_immediate(self) -> bool {
        matches!(self, Self::Immediate(_))
    }

    pub const fn is_indirect(self) -> bool {
        matches!(self, Self::Indirect { .. })
    }

    /// The bytes into its register, or 0 if that is not known.
    pub fn offset(self) -> u32 {
        self.direct().map_or(0, |register| register.offset.into())
    }

    /// The place so many bytes further on, running into later registers.
    pub fn advanced(self, bytes: u32) -> Self {
        match self {
            Self::Direct(Register { file, number, offset }) if file != File::Null => {
                let total = u32::from(offset) + bytes;
                let number = (u32::from(number) + total / REGISTER_BYTES).min(255);
                Self::register(file, number as u8, (total % REGISTER_BYTES) as u8)
            }
            Self::Indirect { address, offset } => {
                Self::Indirect { address, offset: offset.saturating_add_unsigned(bytes as u16) }
            }
            _ => self,
        }
    }
}

/// `<vertical; width, horizontal>`: rows of `width` elements, with strides counted in elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub vertical: u8,
    pub width: u8,
    pub horizontal: u8,
}

impl Region {
    pub const SCALAR: Self = Self::new(0, 1, 0);
    /// The vertical stride of an indirect source that has an address for each row.
    pub const ADDRESS_PER_ROW: u8 = u8::MAX;

    pub const fn new(vertical: u8, width: u8, horizontal: u8) -> Self {
        Self { vertical, width, horizontal }
    }

    /// The usual region for elements `stride` apart: the widest rows that fit a register.
    pub fn strided(stride: u8, ty: Type, exec_size: u8) -> Self {
        if stride == 0 || exec_size == 1 {
            return Self::SCALAR;
        }
        let fitting = (REGISTER_BYTES / (u32::from(stride) * ty.size())) as u8;
        match fitting.min(exec_size).min(16) {
            width if width > 1 && stride <= 4 => Self::new(width * stride, width, stride),
            _ => Self::new(stride, 1, 0),
        }
    }

    /// What `<vertical; horizontal>` means on source 0 or 1 of a three-source instruction.
    pub fn ternary(vertical: u8, horizontal: u8) -> Self {
        Self::new(vertical, (vertical / horizontal.max(1)).max(1), horizontal)
    }

    /// The distance between neighbouring channels, if it is the same throughout.
    pub fn stride(self) -> Option<u8> {
        let row = u32::from(self.width) * u32::from(self.horizontal);
        match self.width {
            _ if self.has_address_per_row() => None,
            1 => Some(self.vertical),
            _ => (u32::from(self.vertical) == row).then_some(self.horizontal),
        }
    }

    pub const fn has_address_per_row(self) -> bool {
        self.vertical == Self::ADDRESS_PER_ROW
    }

    /// The element that a channel reads, counted from the start of the operand (or from its
    /// row's address, if there is one for each).
    pub fn element(self, channel: u32) -> u32 {
        let width = u32::from(self.width.max(1));
        let vertical = if self.has_address_per_row() { 0 } else { self.vertical };
        channel / width * u32::from(vertical) + channel % width * u32::from(self.horizontal)
    }
}

/// For each of four channels, two bits that choose its element. Align16 only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Swizzle(pub u8);

impl Swizzle {
    pub const XYZW: Self = Self(0b11_10_01_00);
    pub const XYXY: Self = Self(0b01_00_01_00);
    pub const ZWZW: Self = Self(0b11_10_11_10);

    pub const fn select(self, channel: u32) -> u32 {
        (self.0 as u32 >> (2 * (channel % 4))) & 3
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub place: Place,
    pub ty: Type,
    pub region: Region,
    /// Applied after `abs`. On a logic operation it complements.
    pub negate: bool,
    pub abs: bool,
    pub swizzle: Swizzle,
    /// On a [macro step](super::Opcode::is_macro), the extra accumulator, from 0 to 7.
    pub macro_register: Option<u8>,
}

impl Source {
    pub const NULL: Self = Self::scalar(Place::NULL, Type::UD);

    pub const fn new(place: Place, ty: Type, region: Region) -> Self {
        let swizzle = Swizzle::XYZW;
        Self { place, ty, region, negate: false, abs: false, swizzle, macro_register: None }
    }

    /// One element for every channel.
    pub const fn scalar(place: Place, ty: Type) -> Self {
        Self::new(place, ty, Region::SCALAR)
    }

    /// Consecutive elements.
    pub fn packed(place: Place, ty: Type, exec_size: u8) -> Self {
        Self::new(place, ty, Region::strided(1, ty, exec_size))
    }

    /// Bits beyond the type's size are dropped.
    pub const fn immediate(bits: u64, ty: Type) -> Self {
        Self::scalar(Place::Immediate(bits & ty.immediate_mask()), ty)
    }

    pub const fn negated(self) -> Self {
        Self { negate: !self.negate, ..self }
    }

    pub const fn absolute(self) -> Self {
        Self { negate: false, abs: true, ..self }
    }

    pub const fn has_modifier(&self) -> bool {
        self.negate || self.abs
    }

    /// The bytes from the start of the operand to a channel's element.
    pub fn element_offset(&self, channel: u32) -> u32 {
        let channel = match self.swizzle {
            Swizzle::XYZW => channel,
            swizzle => (channel & !3) + swizzle.select(channel),
        };
        self.region.element(channel) * self.ty.size()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Destination {
    pub place: Place,
    pub ty: Type,
    /// In elements.
    pub stride: u8,
    /// Which of each four channels are written. Align16 only.
    pub write_mask: u8,
    /// On a [macro step](super::Opcode::is_macro), the extra accumulator, from 0 to 7.
    pub macro_register: Option<u8>,
}

impl Destination {
    pub const NULL: Self = Self::new(Place::NULL, Type::UD);
    pub const FULL_MASK: u8 = 0b1111;

    /// Consecutive elements.
    pub const fn new(place: Place, ty: Type) -> Self {
        Self { place, ty, stride: 1, write_mask: Self::FULL_MASK, macro_register: None }
    }

    pub const fn with_stride(self, stride: u8) -> Self {
        Self { stride, ..self }
    }

    /// The source that reads back what this writes.
    pub fn as_source(&self, exec_size: u8) -> Source {
        Source::new(self.place, self.ty, Region::strided(self.stride, self.ty, exec_size))
    }

    /// The bytes from the start of the operand to a channel's element.
    pub const fn element_offset(&self, channel: u32) -> u32 {
        channel * self.stride as u32 * self.ty.size()
    }
}
