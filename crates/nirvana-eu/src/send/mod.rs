//! Messages to the shared functions, and what their descriptors mean.

mod describe;
mod operation;

pub use operation::{Addressing, AtomicOp, Operation, Surface};

crate::isa::named_enum! {
    /// The unit that receives a message, in the order of their numbers.
    SharedFunction {
        Null = "null",
        Reserved1 = "sfid1",
        Sampler = "smpl",
        Gateway = "gtwy",
        /// Before Gen9, the sampler cache's data port.
        DataCache2 = "dc2",
        RenderCache = "rc",
        Urb = "urb",
        ThreadSpawner = "ts",
        MotionEstimation = "vme",
        ConstantCache = "dcro",
        DataCache0 = "dc0",
        PixelInterpolator = "pixi",
        DataCache1 = "dc1",
        CheckRefinement = "cre",
        Reserved14 = "sfid14",
        Reserved15 = "sfid15",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Descriptor {
    Immediate(u32),
    /// In this dword of `a0`. The main descriptor can only be in dword 0.
    Register(u8),
}

impl Descriptor {
    pub const fn immediate(self) -> Option<u32> {
        if let Self::Immediate(bits) = self { Some(bits) } else { None }
    }
}

/// What a send asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    /// Before Gen12, an extended descriptor in a register brings the function in its low four
    /// bits, and this decodes as `Null`.
    pub function: SharedFunction,
    pub descriptor: Descriptor,
    /// An immediate one has its low six bits, the function and end-of-thread, clear.
    pub extended: Descriptor,
}

/// How many registers a message moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lengths {
    /// Whether the first payload starts with a header, which its length includes.
    pub header: bool,
    pub payloads: [u8; 2],
    pub reply: u8,
}

impl Message {
    pub const NONE: Self = Self::immediate(SharedFunction::Null, 0, 0);

    pub const fn immediate(function: SharedFunction, descriptor: u32, extended: u32) -> Self {
        let (descriptor, extended) =
            (Descriptor::Immediate(descriptor), Descriptor::Immediate(extended));
        Self { function, descriptor, extended }
    }

    /// `None` if the hardware has no such message, or a length does not fit its field.
    pub fn new(operation: Operation, lengths: Lengths) -> Option<Self> {
        let (function, control) = operation.encode()?;
        let Lengths { header, payloads: [first, second], reply } = lengths;
        let sizes = u32::from(first) << 25 | u32::from(reply) << 20 | u32::from(header) << 19;
        (first < 16 && second < 16 && reply < 32)
            .then(|| Self::immediate(function, sizes | control, u32::from(second) << 6))
    }

    /// `None` if the descriptor is in a register, or the message is not one of [`Operation`].
    pub fn operation(&self) -> Option<Operation> {
        Operation::decode(self.function, self.descriptor.immediate()? & 0x7_ffff)
    }

    pub fn lengths(&self) -> Option<Lengths> {
        let payloads = [self.payload_length(0)?, self.payload_length(1)?];
        Some(Lengths { header: self.has_header()?, payloads, reply: self.reply_length()? })
    }

    pub fn has_header(&self) -> Option<bool> {
        Some(self.descriptor.immediate()? >> 19 & 1 != 0)
    }

    /// The registers in payload 0 or 1.
    pub fn payload_length(&self, index: usize) -> Option<u8> {
        Some(match index {
            0 => self.descriptor.immediate()? >> 25 & 0xf,
            _ => self.extended.immediate()? >> 6 & 0x1f,
        } as u8)
    }

    pub fn reply_length(&self) -> Option<u8> {
        Some((self.descriptor.immediate()? >> 20 & 0x1f) as u8)
    }
}
