//! A stage's inputs and outputs, scalar by scalar.

use crate::{Interpreter, Lane};
use nirvana_ir::spv::decoration;
use nirvana_ir::{Modes, Module, Note, Notes, Type, TypeKind, Value};

/// Names one scalar of an input or output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// A 64-bit scalar also takes the next component. The second source of dual-source blending
    /// has the components from 4 up.
    Location { location: u32, component: u32 },
    /// One of [`spv::built_in`](nirvana_ir::spv::built_in), and which of its scalars.
    BuiltIn { built_in: u32, index: u32 },
}

impl std::fmt::Display for Slot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Location { component: part, .. } | Self::BuiltIn { index: part, .. }) = self;
        write!(f, "{}[{part}]", self.group())
    }
}

/// What one invocation of a vertex or fragment shader left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outputs {
    /// In the order of their slots. One that was never written is poison.
    pub values: Vec<(Slot, Lane)>,
    /// It was killed, demoted or a helper from the start, and has no values.
    pub discarded: bool,
}

impl Outputs {
    pub fn get(&self, slot: Slot) -> Option<Lane> {
        Some(self.values[self.values.binary_search_by_key(&slot, |value| value.0).ok()?].1)
    }

    /// The first slot that is defined here, and missing, poison or different in `after`.
    pub fn first_difference(&self, after: &Self) -> Option<Slot> {
        let mut defined = self.values.iter().filter(|(_, lane)| lane.get().is_some());
        defined.find(|(slot, lane)| after.get(*slot).and_then(Lane::get) != lane.get()).map(|v| v.0)
    }
}

/// A scalar of the interface, and its address.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub slot: Slot,
    pub ty: Type,
    pub address: u64,
    /// `Flat` or `NoPerspective`, if it has either decoration.
    pub interpolation: Option<u32>,
}

/// A variable's mode. Older translators declare a kernel's built-ins as constants.
pub(crate) fn mode_of(module: &Module, variable: Value) -> Modes {
    let is_built_in = || module.decoration_word(variable, decoration::BuiltIn).is_some();
    match module.mode(variable) {
        Modes::UNIFORM_CONSTANT | Modes::GLOBAL if is_built_in() => Modes::INPUT,
        mode => mode,
    }
}

impl Interpreter<'_> {
    /// The slots and types of an entry point's inputs or outputs.
    pub fn slots(&self, entry: usize, mode: Modes) -> Vec<(Slot, Type)> {
        self.fields(entry, mode).iter().map(|field| (field.slot, field.ty)).collect()
    }

    pub(crate) fn fields(&self, entry: usize, mode: Modes) -> Vec<Field> {
        let (module, mut fields) = (self.module, Vec::new());
        // A kernel's translator need not list the built-ins that it reads.
        let listed: &[Value] = match module.entry_points.get(entry) {
            Some(entry) if !module.header.is_kernel() => &entry.interface,
            _ => &module.globals,
        };
        for &value in listed.iter().filter(|&&value| mode_of(module, value) == mode) {
            let variable = module.variable(value);
            let source = module.decoration_word(value, decoration::Index).unwrap_or(0);
            let mut next = match variable.built_in {
                Some(built_in) => Slot::BuiltIn { built_in, index: 0 },
                None => Slot::Location {
                    location: variable.location.unwrap_or(0),
                    component: variable.component.unwrap_or(0) % 4 + 4 * (source & 1),
                },
            };
            let first = fields.len();
            self.flatten(variable.ty, self.scalar(value, 0).bits, &mut next, &mut fields);
            self.qualify(&mut fields[first..], module.notes_of(value), Note::WHOLE);
        }
        fields.sort_by_key(|field| field.slot);
        fields
    }

    fn flatten(&self, ty: Type, address: u64, next: &mut Slot, fields: &mut Vec<Field>) {
        let module = self.module;
        for index in 0..self.layouts.of(ty).parts {
            let part = self.layouts.part(module, ty, index, Default::default());
            let address = address + part.offset;
            if ty.is_numeric() {
                fields.push(Field {
                    slot: next.lane(index as u32, ty),
                    ty: ty.lane(),
                    address,
                    interpolation: None,
                });
                continue;
            }
            if matches!(module.types.kind(ty), TypeKind::Struct { .. }) {
                self.enter_member(ty, index as u32, next);
            }
            let first = fields.len();
            self.flatten(part.ty, address, next, fields);
            self.qualify(&mut fields[first..], module.types.notes(ty), index as u32);
        }
        match next {
            _ if !ty.is_numeric() => {}
            Slot::BuiltIn { index, .. } => *index += ty.lanes(),
            Slot::Location { location, .. } => {
                *location = location.wrapping_add((ty.lanes() * words(ty)).div_ceil(4));
            }
        }
    }

    fn qualify(&self, fields: &mut [Field], notes: Notes, member: u32) {
        let stands = |&kind: &u32| self.module.member_decoration(notes, member, kind).is_some();
        let found = [decoration::Flat, decoration::NoPerspective].into_iter().find(stands);
        fields.iter_mut().for_each(|field| field.interpolation = field.interpolation.or(found));
    }

    fn enter_member(&self, ty: Type, member: u32, next: &mut Slot) {
        let (module, notes) = (self.module, self.module.types.notes(ty));
        let word = |kind| module.member_decoration(notes, member, kind)?.first().copied();
        let following = if let Slot::Location { location, .. } = *next { location } else { 0 };
        *next = match word(decoration::BuiltIn) {
            Some(built_in) => Slot::BuiltIn { built_in, index: 0 },
            None => Slot::Location {
                location: word(decoration::Location).unwrap_or(following),
                component: word(decoration::Component).unwrap_or(0) % 4,
            },
        };
    }
}

fn words(ty: Type) -> u32 {
    ty.bits().div_ceil(32)
}

impl Slot {
    /// The name of its location or built-in.
    pub fn group(self) -> String {
        match self {
            Self::Location { location, .. } => format!("location {location}"),
            Self::BuiltIn { built_in, .. } => {
                let entry = nirvana_ir::spv::Kind::BuiltIn.enumerants().get(built_in);
                entry.map_or("built-in", |entry| entry.name()).into()
            }
        }
    }

    /// The slot of a lane of a vector that starts here.
    fn lane(self, lane: u32, ty: Type) -> Self {
        match self {
            Self::BuiltIn { built_in, index } => Self::BuiltIn { built_in, index: index + lane },
            Self::Location { location, component } => {
                let word = component % 4 + lane * words(ty);
                let location = location.wrapping_add(word / 4);
                Self::Location { location, component: (component & 4) + word % 4 }
            }
        }
    }
}
