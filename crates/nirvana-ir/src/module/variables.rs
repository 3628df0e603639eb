//! Variables, and what a pointer points into.

use super::{Module, Note, Notes};
use crate::{Flags, Modes, Op, Props, Type, TypeKind, Value};
use nirvana_grammar::{built_in, decoration};

/// A variable's facts, gathered from its type and decorations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub mode: Modes,
    /// The type of what it holds.
    pub ty: Type,
    pub initializer: Option<Value>,
    pub access: Flags,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub location: Option<u32>,
    pub component: Option<u32>,
    pub built_in: Option<u32>,
    /// For an image or an array of them, one of [`spv::image_format`](crate::spv::image_format).
    pub image_format: Option<u32>,
    pub transform_feedback: Option<TransformFeedback>,
}

/// Where an output is captured. The members of a block have offsets of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TransformFeedback {
    pub buffer: u32,
    pub stride: Option<u32>,
    pub offset: Option<u32>,
    pub stream: u32,
}

/// How many steps [`Module::root`] takes before it gives up, which keeps its callers linear.
const MAX_ADDRESS_DEPTH: usize = 64;

impl Module {
    /// Makes a variable, given its pointer type. The caller puts it among the globals, or in the
    /// entry block of a function.
    pub fn make_variable(&mut self, ty: Type, initializer: Option<Value>, notes: Notes) -> Value {
        let pointee = self.types.pointee(ty).unwrap_or(Type::VOID);
        let mut mode = self.types.storage_class(ty).map_or(Modes::OTHER, Modes::of_class);
        if mode.contains(Modes::UNIFORM) {
            let block = self.types.notes(self.types.without_arrays(pointee));
            let is_buffer = self.decoration(block, decoration::BufferBlock).is_some();
            mode = if is_buffer { Modes::STORAGE_BUFFER } else { Modes::UNIFORM };
        }
        let mut access = self.declared_access(notes) | self.types.access(pointee);
        // A demote or a reported hit changes these inputs, whether or not the module says `Volatile`.
        let changes = mode == Modes::INPUT
            && matches!(
                self.decoration(notes, decoration::BuiltIn),
                Some([built_in::HelperInvocation | built_in::RayTmaxKHR])
            );
        if Modes::CONSTANT.contains(mode) && !access.contains(Flags::VOLATILE) && !changes {
            access |= Flags::READONLY | Flags::REORDERABLE;
        }
        if access.contains(Flags::READONLY | Flags::RESTRICT)
            && !access.intersects(Flags::VOLATILE | Flags::COHERENT)
            && mode == Modes::STORAGE_BUFFER
        {
            access |= Flags::REORDERABLE;
        }
        let variable = self.make(Op::Variable, ty, initializer.as_slice(), mode.bits().into());
        self[variable].flags = access;
        if notes.is_some() {
            self.set_notes(variable, notes);
        }
        variable
    }

    /// Declares an undecorated global variable. The caller lists it in the entry points.
    pub fn add_global(&mut self, class: u32, ty: Type, initializer: Option<Value>) -> Value {
        let pointer = self.types.pointer(class, ty);
        let variable = self.make_variable(pointer, initializer, Notes::NONE);
        self.globals.push(variable);
        variable
    }

    /// The mode of a variable; other values have none.
    #[inline]
    pub fn mode(&self, value: Value) -> Modes {
        let inst = &self[value];
        Modes::from_bits_retain(if inst.op == Op::Variable { inst.imm as u32 } else { 0 })
    }

    /// The notes of a variable, and then those of the struct that it holds, or holds an array of.
    pub fn notes_with_block(&self, variable: Value) -> impl Iterator<Item = &Note> {
        let held = self.types.pointee(self.ty(variable)).unwrap_or(Type::VOID);
        let block = self.types.notes(self.types.without_arrays(held));
        self.notes(self.notes_of(variable)).chain(self.notes(block))
    }

    pub fn variable(&self, value: Value) -> Variable {
        let word = |kind| self.decoration_word(value, kind);
        let ty = self.types.pointee(self.ty(value)).unwrap_or(Type::VOID);
        let image_format = match self.types.kind(self.types.without_arrays(ty)) {
            TypeKind::Image(image) => Some(image.format.into()),
            _ => None,
        };
        Variable {
            mode: self.mode(value),
            ty,
            initializer: self.args(value).first().copied(),
            access: self[value].flags & Flags::INHERITED,
            set: word(decoration::DescriptorSet),
            binding: word(decoration::Binding),
            location: word(decoration::Location),
            component: word(decoration::Component),
            built_in: word(decoration::BuiltIn),
            image_format,
            transform_feedback: word(decoration::XfbBuffer).map(|buffer| TransformFeedback {
                buffer,
                stride: word(decoration::XfbStride),
                offset: word(decoration::Offset),
                stream: word(decoration::Stream).unwrap_or(0),
            }),
        }
    }

    /// The pointer that an address is computed from: a variable, if that can be told.
    #[inline]
    pub fn root(&self, mut pointer: Value) -> Value {
        for _ in 0..MAX_ADDRESS_DEPTH {
            if !self.op(pointer).is(Props::ADDRESS) {
                break;
            }
            pointer = self.resolve(self.arg(pointer, 0));
        }
        pointer
    }

    /// The kinds of memory that a pointer can point into.
    #[inline]
    pub fn modes_behind(&self, pointer: Value) -> Modes {
        let mode = self.mode(self.root(pointer));
        if mode.is_empty() {
            return self
                .types
                .storage_class(self.ty(pointer))
                .map_or(Modes::all(), Modes::of_class);
        }
        mode
    }

    /// The access flags that an address or an access takes over from this pointer.
    #[inline]
    pub fn access_through(&self, pointer: Value) -> Flags {
        let inst = &self[pointer];
        if inst.op == Op::Variable || inst.op == Op::Chain {
            return inst.flags & Flags::INHERITED;
        }
        // A loaded pointer's own flags describe the load, not what the pointer points to.
        let own = if inst.op.is(Props::READS) { Flags::empty() } else { inst.flags };
        let pointee = self.types.pointee(inst.ty).unwrap_or(Type::VOID);
        (own & Flags::INHERITED) | self.types.access(pointee)
    }
}
