//! Splits each combined image sampler, variable or parameter, into an image and a sampler.
//!
//! Both variables keep the set and binding. `load(combined)` becomes
//! `sampled_image(load(image), load(sampler))`.

use super::remove_unused;
use crate::Error;
use nirvana_ir::{
    Builder, Flags, Func, Module, Note, NoteKind, Notes, Op, Table, Type, TypeKind, Value, Values,
};

const SUFFIXES: [&str; 2] = ["_image", "_sampler"];

struct Splitter {
    /// For each type that holds combined samplers, its image and sampler forms.
    types: Table<Type, Option<[Type; 2]>>,
    /// The two values that stand for one of such a type.
    parts: Table<Value, Option<[Value; 2]>>,
    /// What may be left without a use, in the order in which it was made.
    made: Vec<Value>,
}

pub fn split(module: &mut Module) -> Result<bool, Error> {
    let mut splitter =
        Splitter { types: split_types(module), parts: Table::default(), made: vec![] };
    let mut changed = splitter.variables(module);
    for func in module.functions().to_vec() {
        changed |= splitter.parameters(module, func);
    }
    let mut fault = None;
    changed |= module.rewrite(|b, value| {
        splitter.instruction(b, value).unwrap_or_else(|error| {
            fault.get_or_insert(error);
            None
        })
    });
    for &block in module.cfg().blocks() {
        let mut passed = module.edges(block).iter().flat_map(|edge| &module[edge.args]);
        if let Some(&value) = passed.find(|&&value| splitter.parts[value].is_some()) {
            fault.get_or_insert(cannot_split(value, "phi"));
        }
    }
    remove_unused(module, &splitter.made);
    fault.map_or(Ok(changed), Err)
}

fn cannot_split(value: Value, user: &str) -> Error {
    Error::at(value, format!("cannot split a combined image sampler that a `{user}` uses"))
}

/// A type's parts are declared before it, unless it points to a struct.
fn split_types(module: &mut Module) -> Table<Type, Option<[Type; 2]>> {
    let (mut split, types) = (Table::<Type, Option<[Type; 2]>>::default(), &mut module.types);
    for ty in types.declared() {
        let mut kind = *types.kind(ty);
        split[ty] = match kind {
            TypeKind::SampledImage { image } => Some([image, types.intern(TypeKind::Sampler)]),
            TypeKind::Array { element: inner, .. }
            | TypeKind::RuntimeArray { element: inner, .. }
            | TypeKind::Pointer { pointee: inner, .. } => split[inner].map(|halves| {
                halves.map(|half| {
                    if let TypeKind::Array { element: inner, .. }
                    | TypeKind::RuntimeArray { element: inner, .. }
                    | TypeKind::Pointer { pointee: inner, .. } = &mut kind
                    {
                        *inner = half;
                    }
                    types.intern(kind)
                })
            }),
            _ => None,
        };
    }
    split
}

/// The same decorations, and the name with a suffix.
fn renamed(module: &mut Module, notes: Notes, suffix: &str) -> Notes {
    let rest = module.filter_notes(notes, |note| (note.kind != NoteKind::Name).then_some(note));
    match module.name(notes, Note::WHOLE) {
        Some(name) => module.add_name(rest, Note::WHOLE, &(name + suffix)),
        None => rest,
    }
}

impl Splitter {
    fn variables(&mut self, module: &mut Module) -> bool {
        let globals = std::mem::take(&mut module.globals);
        for &global in &globals {
            if let (Op::Variable, Some(types)) = (module.op(global), self.types[module.ty(global)])
            {
                self.parts[global] = Some([0, 1].map(|half| {
                    let notes = renamed(module, module.notes_of(global), SUFFIXES[half]);
                    module.make_variable(types[half], None, notes)
                }));
            }
        }
        module.globals = self.expanded(&globals).into_vec();
        for entry in &mut module.entry_points {
            entry.interface = self.expanded(&entry.interface).into_vec();
        }
        module.globals.len() != globals.len()
    }

    fn expanded(&self, values: &[Value]) -> Values {
        let mut expanded = Values::new();
        for &value in values {
            match self.parts[value] {
                Some(parts) => expanded.extend(parts),
                None => expanded.push(value),
            }
        }
        expanded
    }

    fn parameters(&mut self, module: &mut Module, func: Func) -> bool {
        let entry = module[func].entry;
        let (old, mut new) = (module.params(entry).to_vec(), Vec::new());
        for &param in &old {
            let Some(types) = self.types[module.ty(param)] else {
                new.push(param);
                continue;
            };
            let parts = [0, 1].map(|half| {
                let part = module.make(Op::Param, types[half], &[], 0);
                let notes = renamed(module, module.notes_of(param), SUFFIXES[half]);
                module.set_notes(part, notes);
                module[part].flags = module[param].flags;
                part
            });
            new.extend(parts);
            if let Some(first) = module[entry].first().some() {
                let combined = self.stand_in(&mut module.before(first), param, parts);
                if combined != param {
                    module.replace(param, combined);
                }
            }
        }
        module.set_params(entry, &new);
        new.len() != old.len()
    }

    /// Records the parts of a value, and gives what its users see: a `sampled_image` of the parts,
    /// or the value itself if it is a pointer or an array.
    fn stand_in(&mut self, b: &mut Builder, value: Value, parts: [Value; 2]) -> Value {
        let mut combined = value;
        if matches!(b.types.kind(b.ty(value)), TypeKind::SampledImage { .. }) {
            let non_uniform = b[value].flags & Flags::NON_UNIFORM;
            combined = b.emit(Op::SampledImage, b.ty(value), &parts, 0);
            b[combined].flags = non_uniform;
        }
        if b.op(combined) != Op::Param {
            self.made.push(combined);
        }
        self.parts[combined] = Some(parts);
        combined
    }

    fn instruction(&mut self, b: &mut Builder, value: Value) -> Result<Option<Value>, Error> {
        let (inst, mut args) = (b[value], Values::from_slice(b.args(value)));
        let first = args.first().and_then(|&first| self.parts[first]);
        match (inst.op, first, self.types[inst.ty]) {
            (Op::SampledImage, ..) => self.parts[value] = Some([args[0], args[1]]),
            (Op::Load | Op::Chain | Op::Copy | Op::Extract, Some(sources), Some(types)) => {
                let parts = [0, 1].map(|half| {
                    args[0] = sources[half];
                    let part = b.emit(inst.op, types[half], &args, inst.imm);
                    b[part].flags = inst.flags - Flags::MARKED - Flags::DECORATED;
                    part
                });
                self.made.extend(parts);
                return Ok(Some(self.stand_in(b, value, parts)));
            }
            (Op::Image, Some([image, _]), _) => return Ok(Some(image)),
            (_, _, Some(_)) => return Err(cannot_split(value, inst.op.name())),
            (Op::Call, ..) => {
                let expanded = self.expanded(&args);
                if expanded.len() != b.params(b[inst.callee()].entry).len() {
                    return Err(cannot_split(value, "call"));
                }
                b.set_args(value, &expanded);
            }
            (op, ..) => {
                let is_gone =
                    |&arg: &Value| self.parts[arg].is_some() && b.op(arg) != Op::SampledImage;
                if args.iter().any(is_gone) {
                    return Err(cannot_split(value, op.name()));
                }
            }
        }
        Ok(None)
    }
}
