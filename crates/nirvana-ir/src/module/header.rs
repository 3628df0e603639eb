//! What a module says of itself and of its entry points.

use crate::{Func, Type, Value};
use nirvana_grammar::{addressing_model, capability, memory_model};
use smallvec::SmallVec;

/// The numbers here are SPIR-V's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The minor version of SPIR-V 1.
    pub version: u32,
    pub generator: u32,
    pub addressing: u32,
    pub memory_model: u32,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
    /// The extended instruction sets that generic instructions come from.
    pub imports: Vec<String>,
}

impl Default for Header {
    fn default() -> Self {
        Self {
            version: 3,
            generator: 0,
            addressing: addressing_model::Logical,
            memory_model: memory_model::GLSL450,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            imports: Vec::new(),
        }
    }
}

impl Header {
    #[inline]
    pub fn has(&self, capability: u32) -> bool {
        self.capabilities.contains(&capability)
    }

    pub fn require(&mut self, capability: u32) {
        if !self.has(capability) {
            self.capabilities.push(capability);
        }
    }

    /// Whether this is an OpenCL module, whose control flow need not be structured.
    #[inline]
    pub fn is_kernel(&self) -> bool {
        self.memory_model == memory_model::OpenCL
    }

    /// Whether there may be constants of a type, and arithmetic on it. Narrow types can be
    /// declared for storage alone, and then only loaded, stored and converted.
    #[inline]
    pub fn can_compute(&self, ty: Type) -> bool {
        !ty.may_be_narrow() || self.can_compute_narrow(ty)
    }

    fn can_compute_narrow(&self, ty: Type) -> bool {
        match ty.lane() {
            Type::U8 | Type::I8 => self.has(capability::Int8),
            Type::U16 | Type::I16 => self.has(capability::Int16),
            Type::F16 => self.has(capability::Float16),
            _ => true,
        }
    }
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// One of [`spv::execution_model`](crate::spv::execution_model).
    pub model: u32,
    pub name: String,
    pub function: Func,
    /// Before SPIR-V 1.4, the inputs and outputs; from then on, every global variable in use.
    pub interface: Vec<Value>,
}

/// An execution mode, whose operands are either all literals or all values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExecutionMode {
    pub mode: u32,
    pub literals: SmallVec<[u32; 4]>,
    pub values: Vec<Value>,
}
