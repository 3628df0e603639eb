//! A message in words, for the comments of a listing.

use super::{Addressing, Descriptor, Message, Operation, SharedFunction, Surface};
use std::fmt::{Display, Formatter, Result};

impl Display for Surface {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match *self {
            Self::BINDLESS => f.write_str("bindless surface"),
            Self::STATELESS_NON_COHERENT => f.write_str("stateless, non-coherent"),
            Self::SHARED => f.write_str("shared memory"),
            Self::STATELESS => f.write_str("stateless"),
            Self(index) => write!(f, "surface {index}"),
        }
    }
}

impl Display for Addressing {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Offset(surface) => surface.fmt(f),
            Self::Address(surface) => write!(f, "64-bit addresses, {surface}"),
        }
    }
}

impl Display for Operation {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let verb = |write| if write { "write" } else { "read" };
        match *self {
            Self::Untyped { write, addressing, lanes, components } => {
                write!(f, "untyped {} of ", verb(write))?;
                for (index, name) in ["x", "y", "z", "w"].into_iter().enumerate() {
                    f.write_str(if components >> index & 1 != 0 { name } else { "" })?;
                }
                write!(f, ", SIMD{lanes}, {addressing}")
            }
            Self::Scattered { write, addressing, lanes, size, count } => {
                write!(
                    f,
                    "scattered {} of {count} x {size} bytes, SIMD{lanes}, {addressing}",
                    verb(write)
                )
            }
            Self::Block { write, addressing, words, unaligned, .. } => {
                let alignment = if unaligned { "unaligned " } else { "" };
                write!(
                    f,
                    "{alignment}block {} of {} bytes, {addressing}",
                    verb(write),
                    u32::from(words) * 16
                )
            }
            Self::Scratch { write, offset, registers, .. } => {
                let (bytes, at) = (u32::from(registers) * 32, u32::from(offset) * 32);
                write!(f, "scratch {} of {bytes} bytes at {at}", verb(write))
            }
            Self::Atomic { op, addressing, lanes, size, .. } => {
                write!(f, "atomic {op} of {size} bytes, SIMD{lanes}, {addressing}")
            }
            Self::Fence { surface: Surface::SHARED, .. } => f.write_str("shared memory fence"),
            Self::Fence { .. } => f.write_str("memory fence"),
            Self::Barrier => f.write_str("barrier"),
            Self::EndOfThread { .. } => f.write_str("end of thread"),
        }
    }
}

#[rustfmt::skip]
const SAMPLER_MESSAGES: [&str; 32] = [
    "sample", "sample_b", "sample_l", "sample_c", "sample_d", "sample_b_c", "sample_l_c", "ld",
    "gather4", "lod", "resinfo", "sampleinfo", "sample+killpix", "", "", "",
    "gather4_c", "gather4_po", "gather4_po_c", "", "sample_d_c", "", "sample_min", "sample_max",
    "sample_lz", "sample_c_lz", "ld_lz", "", "ld2dms_w", "ld_mcs", "ld2dms", "ld2dss",
];

/// The messages that [`Operation`] does not cover.
fn describe_other(f: &mut Formatter, function: SharedFunction, descriptor: u32) -> Result {
    let field = |low: u32, count: u32| (descriptor >> low & ((1 << count) - 1)) as usize;
    let surface = Surface(descriptor as u8);
    match (function, field(14, 5)) {
        (SharedFunction::Sampler, _) if !SAMPLER_MESSAGES[field(12, 5)].is_empty() => {
            let mode = ["SIMD4x2", "SIMD8", "SIMD16", "SIMD32"][field(17, 2)];
            write!(
                f,
                "{}, {mode}, {surface}, sampler {}",
                SAMPLER_MESSAGES[field(12, 5)],
                field(8, 4)
            )
        }
        (SharedFunction::RenderCache, 12) => {
            let mode = ["SIMD16", "SIMD16 replicated", "dual source", "dual source", "SIMD8"];
            let last = if field(12, 1) != 0 { ", last" } else { "" };
            write!(
                f,
                "render target write, {}{last}, {surface}",
                mode.get(field(8, 3)).unwrap_or(&"SIMD8")
            )
        }
        (SharedFunction::RenderCache, 13) => write!(f, "render target read, {surface}"),
        (SharedFunction::Urb, _) if matches!(field(0, 4), 7 | 8) => {
            let verb = if field(0, 4) == 7 { "write" } else { "read" };
            write!(f, "URB {verb}, SIMD8, offset {}", field(4, 11))
        }
        (SharedFunction::PixelInterpolator, _) => {
            let at = ["a shared offset", "a sample", "the centroid", "per-slot offsets"];
            write!(f, "interpolation at {}", at[field(12, 2)])
        }
        (SharedFunction::DataCache1, 0x04) => write!(f, "media block read, {surface}"),
        (SharedFunction::DataCache1, 0x05) => write!(f, "typed read, {surface}"),
        (SharedFunction::DataCache1, 0x06) => write!(f, "typed atomic, {surface}"),
        (SharedFunction::DataCache1, 0x0a) => write!(f, "media block write, {surface}"),
        (SharedFunction::DataCache1, 0x0d) => write!(f, "typed write, {surface}"),
        _ => write!(f, "function control {:#x}", field(0, 19)),
    }
}

/// For instance `dc1: untyped read of x, SIMD16, surface 1; sends 2+0, returns 2`.
impl Display for Message {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if let (SharedFunction::Null, Descriptor::Register(dword)) = (self.function, self.extended)
        {
            write!(f, "function in a0.{dword}: ")?;
        } else {
            write!(f, "{}: ", self.function)?;
        }
        let (Some(descriptor), Some(first), Some(reply)) =
            (self.descriptor.immediate(), self.payload_length(0), self.reply_length())
        else {
            return f.write_str("descriptor in a0.0");
        };
        match self.operation() {
            Some(operation) => operation.fmt(f)?,
            None => describe_other(f, self.function, descriptor)?,
        }
        write!(f, "; sends {first}{}+", if self.has_header() == Some(true) { "h" } else { "" })?;
        match self.payload_length(1) {
            Some(second) => write!(f, "{second}, returns {reply}"),
            None => write!(f, "?, returns {reply}"),
        }
    }
}
