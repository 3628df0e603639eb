//! Instructions of the execution units (EUs) in Intel's GPUs, from Gen8 to Gen12.
//!
//! [`Instruction`] and [`Program`] are plain data. Around them:
//!
//! - [`binary`] encodes, decodes and compacts;
//! - [`text`] parses and prints assembly;
//! - [`send`] builds and explains message descriptors;
//! - [`validate`] says what is illegal, and why;
//! - [`swsb`] checks and sets Gen12's dependency annotations.
//!
//! ```
//! use nirvana_eu::{Destination, Generation, Instruction, Opcode, Place, Program, Source, Type};
//!
//! let sum = Destination::new(Place::general(10), Type::F);
//! let x = Source::packed(Place::general(20), Type::F, 8);
//! let one = Source::immediate(1f32.to_bits().into(), Type::F);
//!
//! let mut program = Program::default();
//! program.push(Instruction::new(Opcode::Add, 8, sum, &[x, one]));
//! program.compact(Generation::Gen12);
//! assert_eq!(program.encode(Generation::Gen12).unwrap().len(), 8);
//! ```

pub mod binary;
pub mod flow;
mod isa;
pub mod send;
pub mod sim;
pub mod swsb;
pub mod text;
pub mod validate;

pub use isa::*;
