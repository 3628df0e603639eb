//! The IR of nirvana: typed SSA over a control-flow graph with block parameters.
//!
//! A [`Module`] owns everything, in flat arrays that dense handles index. Every instruction,
//! constant, variable and parameter is a [`Value`]. `docs/ir.md` is the reference.

pub mod analysis;
mod builder;
mod flags;
mod handle;
mod immediate;
mod module;
mod ops;
pub mod text;
mod types;
mod verify;

pub use builder::Builder;
pub use flags::{Flags, Modes};
pub use handle::{Block, Func, Handle, List, Table, Type, Value};
pub use immediate::{Generic, InlineSampler, MemoryAccess, Swizzle};
pub use module::*;
pub use nirvana_grammar as spv;
pub use ops::{Class, Immediate, Info, Number, Op, Outcome, Props, Rounding, Scalar, Shape};
pub use types::{ImageType, ScalarKind, TypeKind, Types};
pub use verify::*;

/// Operands, lanes or parts, most often few.
pub type Values = smallvec::SmallVec<[Value; 8]>;
