//! SPIR-V to IR, in one pass over the words.
//!
//! The reader checks ids, word counts and layout. Types, dominance and structure are left to
//! [`nirvana_ir::verify`].

/// A fault of the input; the main loop adds the place.
macro_rules! invalid {
    ($($text:tt)*) => {
        $crate::read::fault($crate::ReadErrorKind::Invalid, format_args!($($text)*))
    };
}

macro_rules! unsupported {
    ($($text:tt)*) => {
        $crate::read::fault($crate::ReadErrorKind::Unsupported, format_args!($($text)*))
    };
}

pub(crate) mod annotations;
mod composites;
mod control;
mod debug;
mod generic;
mod globals;
mod ids;
mod instructions;
mod operands;
mod preamble;
mod types;

use crate::{HEADER_WORDS, MAGIC, Place, ReadError, ReadErrorKind};
use annotations::Annotation;
use control::Body;
use generic::Set;
use ids::{Ids, Kind};
use nirvana_ir::spv::{capability, op};
use nirvana_ir::{Block, List, Loc, Location, Module, Value};
use std::borrow::Cow;

/// Keeps every handle within the bits that the id table has for it.
const MAX_WORDS: usize = 1 << 27;
const NEWEST_MINOR_VERSION: u32 = 6;

/// The error is boxed so that results fit in registers.
type Result<T = ()> = std::result::Result<T, Box<ReadError>>;

#[cold]
#[inline(never)]
fn fault(kind: ReadErrorKind, cause: std::fmt::Arguments) -> Box<ReadError> {
    Box::new(ReadError { kind, place: None, cause: cause.to_string() })
}

#[cold]
fn wrong_count() -> Box<ReadError> {
    invalid!("it has the wrong number of operands")
}

/// Exactly `N` operands.
#[inline]
fn exactly<const N: usize>(words: &[u32]) -> Result<[u32; N]> {
    words.try_into().map_err(|_| wrong_count())
}

/// `N` operands, and those after them.
#[inline]
fn leading<const N: usize>(words: &[u32]) -> Result<([u32; N], &[u32])> {
    words.split_first_chunk().map(|(first, rest)| (*first, rest)).ok_or_else(wrong_count)
}

/// A use of an id that may be defined later, settled when the module ends.
enum Forward {
    /// An `OpEntryPoint` or an execution mode, which is read only then.
    Instruction,
    Callee {
        call: Value,
        id: u32,
    },
    Operand {
        user: Value,
        index: usize,
        id: u32,
        is_debug: bool,
    },
    /// The words of a decoration, which are ids.
    Decoration(List<u32>),
    Pointer(u32),
}

struct Reader<'w> {
    words: &'w [u32],
    /// Where the instruction being read starts.
    offset: usize,
    module: Module,
    ids: Ids,
    annotations: Vec<Annotation>,
    sets: Vec<(Set, String)>,
    forward: Vec<(usize, Forward)>,
    has_memory_model: bool,
    /// Whether the first type has been read, after which no name or decoration may come.
    is_past_preamble: bool,
    has_opaque_types: bool,
    /// The block being filled. Without one, an operation is a global.
    block: Block,
    body: Body,
    location: Location,
    loc: Loc,
    has_debug_lines: bool,
    /// The marks that wait for the next instruction.
    marks: Vec<Value>,
    args: Vec<Value>,
}

/// Reads a module in either byte order. Run the verifier on it before any pass.
pub fn read(words: &[u32]) -> std::result::Result<Module, ReadError> {
    read_reusing(words, Module::default())
}

/// As [`read`], into the buffers of a module that is no longer needed.
pub fn read_reusing(words: &[u32], spare: Module) -> std::result::Result<Module, ReadError> {
    let words = in_native_order(words);
    let mut reader = Reader::new(&words, spare).map_err(|error| *error)?;
    match reader.run(None).and_then(|()| reader.finish()) {
        Ok(()) => Ok(reader.module),
        Err(error) => Err(ReadError { place: reader.place(), ..*error }),
    }
}

/// The instruction that made a value when [`read`] read these words. It reads them again.
pub fn locate(words: &[u32], value: Value) -> Option<Place> {
    let words = in_native_order(words);
    let mut reader = Reader::new(&words, Module::default()).ok()?;
    reader.run(Some(value.some()?)).ok()?;
    reader.place()
}

/// The words of a binary, with its byte order undone.
pub fn words_from_bytes(bytes: &[u8]) -> std::result::Result<Vec<u32>, ReadError> {
    let (chunks, rest) = bytes.as_chunks::<4>();
    let mut words: Vec<u32> = chunks.iter().map(|&chunk| u32::from_le_bytes(chunk)).collect();
    if let Cow::Owned(swapped) = in_native_order(&words) {
        words = swapped;
    }
    if !bytes.is_empty() && words.first() != Some(&MAGIC) {
        return Err(*not_spirv());
    }
    if !rest.is_empty() {
        let len = bytes.len();
        return Err(*invalid!("the module is truncated: {len} bytes are not whole words"));
    }
    Ok(words)
}

fn not_spirv() -> Box<ReadError> {
    invalid!("not SPIR-V: the input does not start with the magic number")
}

fn in_native_order(words: &[u32]) -> Cow<'_, [u32]> {
    if words.first() == Some(&MAGIC.swap_bytes()) {
        words.iter().map(|word| word.swap_bytes()).collect()
    } else {
        words.into()
    }
}

impl<'w> Reader<'w> {
    fn new(words: &'w [u32], spare: Module) -> Result<Self> {
        let (version, generator, bound) = match *words {
            [] => return Err(invalid!("the input is empty")),
            [MAGIC, version, generator, bound, _, ..] => (version, generator, bound),
            [MAGIC, ..] => return Err(invalid!("the module is truncated within its header")),
            _ => return Err(not_spirv()),
        };
        let (major, minor) = (version >> 16, version >> 8 & 0xff);
        if major != 1 || version & 0xff != 0 {
            return Err(invalid!("{version:#010x} is not a version of SPIR-V"));
        }
        if minor > NEWEST_MINOR_VERSION {
            return Err(unsupported!("SPIR-V 1.{minor} is newer than 1.{NEWEST_MINOR_VERSION}"));
        }
        if words.len() > MAX_WORDS {
            return Err(invalid!("the module is over the limit of {MAX_WORDS} words"));
        }
        let mut module = spare.recycled(words.len());
        (module.header.version, module.header.generator) = (minor, generator);
        let mut annotations = Vec::with_capacity(words.len() / 16 + 32);
        annotations.push(Annotation::default());
        Ok(Self {
            words,
            offset: HEADER_WORDS,
            module,
            ids: Ids::new(bound, words.len()),
            annotations,
            sets: Vec::new(),
            forward: Vec::with_capacity(16),
            has_memory_model: false,
            is_past_preamble: false,
            has_opaque_types: false,
            block: Block::NONE,
            body: Body::with_capacity((words.len() / 32).min(256)),
            location: Location::default(),
            loc: Loc::NONE,
            has_debug_lines: false,
            marks: Vec::new(),
            args: Vec::with_capacity(16),
        })
    }

    fn place(&self) -> Option<Place> {
        (self.offset < self.words.len()).then(|| Place::at(self.words, self.offset))
    }

    /// The opcode and operands of the instruction at the current offset.
    #[inline]
    fn current(&self) -> Result<(u32, &'w [u32])> {
        let first = self.words[self.offset];
        let count = (first >> 16) as usize;
        match self.words.get(self.offset + 1..self.offset + count) {
            Some(operands) => Ok((first & 0xffff, operands)),
            None if count == 0 => Err(invalid!("its word count is 0")),
            None => Err(invalid!("the module is truncated within it")),
        }
    }

    /// Reads to the end, or stays at the instruction that makes a value.
    fn run(&mut self, until: Option<Value>) -> Result {
        let last_value = until.map_or(usize::MAX, |value| value.0 as usize);
        let mut rest = &self.words[self.offset..];
        while let Some((&first, after)) = rest.split_first() {
            let count = ((first >> 16) as usize).wrapping_sub(1);
            let Some((operands, after)) = after.split_at_checked(count) else {
                return self.current().map(drop);
            };
            let opcode = first & 0xffff;
            if self.block.is_some() {
                self.in_block(opcode, operands)?;
            } else if self.body.func.is_some() {
                self.between_blocks(opcode, operands)?;
            } else {
                self.at_top_level(opcode, operands)?;
            }
            if self.module.value_bound() > last_value {
                break;
            }
            (rest, self.offset) = (after, self.words.len() - after.len());
        }
        Ok(())
    }

    fn defer(&mut self, forward: Forward) {
        self.forward.push((self.offset, forward));
    }

    fn finish(&mut self) -> Result {
        if self.body.func.is_some() {
            return Err(invalid!("the module is truncated: its last function does not end"));
        }
        if !self.has_memory_model {
            return Err(invalid!("the module has no OpMemoryModel"));
        }
        for (offset, forward) in std::mem::take(&mut self.forward) {
            self.offset = offset;
            self.settle(forward)?;
        }
        self.check_annotated_ids()?;
        self.offset = self.words.len();
        if self.module.entry_points.is_empty() && !self.module.header.has(capability::Linkage) {
            return Err(invalid!("the module has neither an entry point nor Linkage"));
        }
        Ok(())
    }

    fn settle(&mut self, forward: Forward) -> Result {
        match forward {
            Forward::Instruction => match self.current()? {
                (op::EntryPoint, operands) => self.entry_point(operands)?,
                (opcode, operands) => self.execution_mode(opcode, operands)?,
            },
            Forward::Callee { call, id } => self.module[call].imm = self.ids.func(id)?.0.into(),
            Forward::Operand { user, index, id, is_debug } => {
                if !is_debug && !matches!(self.ids.kind(id), Kind::Function | Kind::Undefined) {
                    return Err(invalid!("%{id} is used before it is defined"));
                }
                self.module.args_mut(user)[index] = self.any_operand(id)?;
            }
            Forward::Decoration(words) => {
                for at in 0..words.len() {
                    self.module[words][at] = self.pinned_operand(self.module[words][at])?.0;
                }
            }
            Forward::Pointer(id) if self.is_incomplete_pointer(id) => {
                return Err(invalid!("the pointer type %{id} is never completed"));
            }
            Forward::Pointer(_) => {}
        }
        Ok(())
    }
}
