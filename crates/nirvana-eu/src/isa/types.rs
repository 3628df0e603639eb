//! Operand types.

super::named_enum! {
    /// The type of an operand's elements.
    Type {
        UB = "ub",
        B = "b",
        UW = "uw",
        W = "w",
        UD = "ud",
        D = "d",
        UQ = "uq",
        Q = "q",
        HF = "hf",
        F = "f",
        DF = "df",
        /// The accumulator's own float format, on Gen11.
        NF = "nf",
        /// An immediate of eight unsigned 4-bit integers.
        UV = "uv",
        /// An immediate of eight signed 4-bit integers.
        V = "v",
        /// An immediate of four 8-bit floats.
        VF = "vf",
    }
}

impl Type {
    /// The bytes of one element, after a vector immediate has been unpacked.
    pub const fn size(self) -> u32 {
        match self {
            Self::UB | Self::B => 1,
            Self::UW | Self::W | Self::HF | Self::UV | Self::V => 2,
            Self::UD | Self::D | Self::F | Self::NF | Self::VF => 4,
            Self::UQ | Self::Q | Self::DF => 8,
        }
    }

    /// The bits that an immediate of this type occupies.
    pub const fn immediate_mask(self) -> u64 {
        if self.is_vector() { 0xffff_ffff } else { u64::MAX >> (64 - 8 * self.size()) }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::HF | Self::F | Self::DF | Self::NF | Self::VF)
    }

    pub const fn is_integer(self) -> bool {
        !self.is_float()
    }

    pub const fn is_signed_integer(self) -> bool {
        matches!(self, Self::B | Self::W | Self::D | Self::Q | Self::V)
    }

    pub const fn is_vector(self) -> bool {
        matches!(self, Self::UV | Self::V | Self::VF)
    }

    /// Whether this is D or UD.
    pub const fn is_dword(self) -> bool {
        matches!(self, Self::D | Self::UD)
    }
}
