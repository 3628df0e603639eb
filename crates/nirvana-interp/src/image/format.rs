//! Texel formats.

use crate::{Buffer, Lane};
use nirvana_ir::spv::Kind;
use nirvana_ir::{Number, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// The widths of red, green, blue and alpha, from the lowest bit up; 0 for those it lacks.
    bits: [u8; 4],
    pub encoding: Encoding,
}

/// Four channels: each an `f64`, or for an integer format, a 64-bit integer.
pub type Texel = [Lane; 4];

impl Format {
    /// A format by its name in SPIR-V, in either case: `rgba8`, `rg16f`, `r32ui`, `r8snorm`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let digits = name.find(|c: char| c.is_ascii_digit())?;
        let (channels, rest) = name.split_at(digits);
        let (width, suffix) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let (bits, suffix) = match (channels, width, suffix) {
            ("r", "11", "fg11fb10f") => ([11, 11, 10, 0], "f"),
            ("rgb", "10", "a2" | "a2ui") => ([10, 10, 10, 2], &suffix[2..]),
            ("r" | "rg" | "rgba", "8", "f") | (_, "32" | "64", "" | "snorm") => return None,
            ("r" | "rg" | "rgba", "8" | "16" | "32" | "64", _) => {
                let width: u8 = width.parse().ok()?;
                (std::array::from_fn(|at| width * u8::from(at < channels.len())), suffix)
            }
            _ => return None,
        };
        let encoding = match suffix {
            "" => Encoding::Unorm,
            "snorm" => Encoding::Snorm,
            "ui" => Encoding::Uint,
            "i" => Encoding::Sint,
            "f" => Encoding::Float,
            _ => return None,
        };
        Some(Self { bits, encoding })
    }

    /// The format that an image type names, or else four 32-bit channels of its texel's kind.
    pub fn declared(format: u32, texel: Type) -> Self {
        let named = Kind::ImageFormat.enumerants().get(format).and_then(|e| Self::named(e.name()));
        let encoding = match texel {
            _ if texel.is_signed() => Encoding::Sint,
            _ if texel.is_unsigned() => Encoding::Uint,
            _ => Encoding::Float,
        };
        named.unwrap_or(Self { bits: [32; 4], encoding })
    }

    pub fn bytes(self) -> usize {
        self.bits.iter().map(|&bits| usize::from(bits)).sum::<usize>() / 8
    }

    /// The widths of the channels that it has.
    pub fn channels(self) -> impl Iterator<Item = u32> {
        self.bits.into_iter().take_while(|&bits| bits != 0).map(u32::from)
    }

    pub fn is_integer(self) -> bool {
        matches!(self.encoding, Encoding::Uint | Encoding::Sint)
    }

    /// What lies beyond a border, and what stands in for missing channels.
    pub(crate) fn blank(self) -> Texel {
        let one = if self.is_integer() { 1 } else { 1f64.to_bits() };
        [0, 0, 0, if self.bits[3] == 0 { one } else { 0 }].map(Lane::from)
    }

    /// For each channel: the offset and size of the word that holds it, its shift and its width.
    fn fields(self) -> impl Iterator<Item = (usize, usize, u32, u32)> {
        let packed = !self.bits[0].is_multiple_of(8);
        self.channels().scan(0, move |next, width| {
            let start = std::mem::replace(next, *next + width);
            let alone = (start as usize / 8, width as usize / 8, 0, width);
            Some(if packed { (0, 4, start, width) } else { alone })
        })
    }

    /// The number that stands for 1 in a normalised channel.
    fn full_scale(self, width: u32) -> f64 {
        ((1u64 << (width - u32::from(self.encoding == Encoding::Snorm))) - 1) as f64
    }

    pub fn read(self, data: &Buffer, offset: usize) -> Texel {
        let mut texel = self.blank();
        for (channel, (start, size, shift, width)) in texel.iter_mut().zip(self.fields()) {
            let word = data.read(offset + start, size);
            let field = Scalar::new(word.bits >> shift, width);
            let bits = match self.encoding {
                Encoding::Uint => field.bits(),
                Encoding::Sint => field.signed() as u64,
                Encoding::Unorm => (field.bits() as f64 / self.full_scale(width)).to_bits(),
                Encoding::Snorm => {
                    (field.signed() as f64 / self.full_scale(width)).max(-1.0).to_bits()
                }
                // A small float is a half without its sign and last digits.
                Encoding::Float if width < 16 => {
                    Scalar::new(field.bits() << (15 - width), 16).to_f64().to_bits()
                }
                Encoding::Float => field.to_f64().to_bits(),
            };
            *channel = Lane::from(bits).tainted(word.poison());
        }
        texel
    }

    /// An integer that is too large for its channel saturates.
    pub fn write(self, data: &mut Buffer, offset: usize, texel: Texel) {
        for (channel, (start, size, shift, width)) in texel.into_iter().zip(self.fields()) {
            let (real, most) = (f64::from_bits(channel.bits), u64::MAX >> (64 - width));
            let scaled = |low| (real.clamp(low, 1.0) * self.full_scale(width)).round_ties_even();
            let bits = match self.encoding {
                Encoding::Uint => channel.bits.min(most),
                Encoding::Sint => {
                    (channel.bits as i64).clamp(!(most / 2) as i64, (most / 2) as i64) as u64
                }
                Encoding::Unorm => scaled(0.0) as u64,
                Encoding::Snorm => scaled(-1.0) as i64 as u64,
                Encoding::Float if width < 16 => {
                    Scalar::from_f64(if real < 0.0 { 0.0 } else { real }, 16).bits() >> (15 - width)
                }
                Encoding::Float => Scalar::from_f64(real, width).bits(),
            };
            let earlier =
                if shift == 0 { Lane::default() } else { data.read(offset + start, size) };
            let word = Lane::from(earlier.bits | (bits & most) << shift);
            data.write(offset + start, size, word.tainted(channel.poison().or(earlier.poison())));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_of_the_grammar_is_known_and_keeps_its_texels() {
        for entry in &Kind::ImageFormat.enumerants().all()[1..] {
            let format = Format::named(entry.name()).unwrap();
            let before =
                Buffer::from((0..format.bytes() as u8).map(|n| 0x21 + n).collect::<Vec<_>>());
            let mut after = Buffer::from(vec![0; format.bytes()]);
            format.write(&mut after, 0, format.read(&before, 0));
            assert_eq!(after.bytes(), before.bytes(), "{}", entry.name());
        }
    }

    #[test]
    fn names_that_are_no_format_are_refused() {
        for name in ["", "rgba", "rgb8", "r8f", "r32", "r12ui", "rgba8x", "r999f"] {
            assert_eq!(Format::named(name), None, "{name}");
        }
    }
}
