//! The ELF container that Intel's OpenCL compiler writes.

use crate::isa::Generation;
use elf::endian::LittleEndian;
use elf::note::{Note, NoteIterator};
use elf::{ElfBytes, ParseError};

#[derive(Debug, thiserror::Error)]
pub enum ZebinError {
    #[error("damaged ELF file: {0}")]
    Damaged(ParseError),
    #[error("an ELF file without kernels; have ocloc write it with `--format zebin`")]
    NoKernels,
    #[error("damaged ELF file: its sections overlap")]
    Overlap,
    #[error("compiled for product family {0}, which is not one of Gen8 to Gen12")]
    Product(u32),
}

impl From<ParseError> for ZebinError {
    fn from(error: ParseError) -> Self {
        Self::Damaged(error)
    }
}

pub struct Zebin<'a> {
    /// What it was compiled for, if it says.
    pub generation: Option<Generation>,
    pub kernels: Vec<Kernel<'a>>,
    /// The YAML that describes each kernel's width, payload and binding table.
    pub info: &'a [u8],
}

pub struct Kernel<'a> {
    pub name: &'a str,
    pub code: &'a [u8],
}

/// No EU code starts like this, since no generation has an operation `0x7f`.
pub fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

impl<'a> Zebin<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, ZebinError> {
        let file = ElfBytes::<LittleEndian>::minimal_parse(bytes)?;
        let (Some(sections), Some(names)) = file.section_headers_with_strtab()? else {
            return Err(ZebinError::NoKernels);
        };
        let mut zebin = Self { generation: None, kernels: Vec::new(), info: &[] };
        // Sections that share their bytes could make a small file stand for any amount of code.
        let (mut described, mut room) = (false, 2 * bytes.len());
        for section in sections {
            let name = names.get(section.sh_name as usize)?;
            let size = if name.starts_with(".text.") || name.starts_with(".note.") {
                section.sh_size
            } else {
                0
            };
            let taken = name.len().saturating_add(usize::try_from(size).unwrap_or(usize::MAX));
            let data = || file.section_data(&section).map(|(data, _)| data);
            if let Some(name) = name.strip_prefix(".text.") {
                zebin.kernels.push(Kernel { name, code: data()? });
            } else if name == ".ze_info" {
                (zebin.info, described) = (data()?, true);
            } else if name == ".note.intelgt.compat" {
                let notes = NoteIterator::new(LittleEndian, file.ehdr.class, 4, data()?);
                zebin.generation =
                    notes.filter_map(product_family).next().map(generation).transpose()?;
            }
            room = room.checked_sub(taken).ok_or(ZebinError::Overlap)?;
        }
        if zebin.kernels.is_empty() || !described { Err(ZebinError::NoKernels) } else { Ok(zebin) }
    }
}

fn product_family(note: Note) -> Option<u32> {
    let Note::Unknown(note) = note else { return None };
    (note.n_type == 1).then_some(u32::from_le_bytes(*note.desc.first_chunk()?))
}

fn generation(product_family: u32) -> Result<Generation, ZebinError> {
    Ok(match product_family {
        16 => Generation::Gen8,
        18..=20 => Generation::Gen9,
        22 | 23 => Generation::Gen9Lp,
        25..=28 => Generation::Gen11,
        29..=33 | 1210 => Generation::Gen12,
        other => return Err(ZebinError::Product(other)),
    })
}
