//! Joins a module with libraries by linkage names.
//!
//! An imported function gets a body that calls a copy of the exported one, which the inliner then
//! removes. The copy's own imports become imports of the module, and are resolved in their turn.

mod copy;
mod matching;

use super::Error;
use copy::Copier;
use matching::{convert, matching_structs};
use nirvana_ir::spv::{Kind, decoration, linkage_type};
use nirvana_ir::{Func, Header, Modes, Module, NoteKind, Notes, Op, Type, Value};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Symbol {
    Function(Func),
    Variable(Value),
}

/// A linkage name, and one of [`linkage_type`].
fn linkage(m: &Module, notes: Notes) -> Option<(String, u32)> {
    let (&kind, name) = m.decoration(notes, decoration::LinkageAttributes)?.split_last()?;
    Some((Module::unpack_string(name), kind))
}

fn without_linkage(m: &mut Module, notes: Notes) -> Notes {
    let linkage = NoteKind::Decoration(decoration::LinkageAttributes);
    m.filter_notes(notes, |note| (note.kind != linkage).then_some(note))
}

impl Symbol {
    fn all(m: &Module) -> impl Iterator<Item = Self> {
        let variables = m.globals.iter().filter(|&&global| m.op(global) == Op::Variable);
        m.functions()
            .iter()
            .copied()
            .map(Self::Function)
            .chain(variables.copied().map(Self::Variable))
    }

    fn linkage(self, m: &Module) -> Option<(String, u32)> {
        match self {
            Self::Function(func) => linkage(m, m[func].notes),
            Self::Variable(variable) => linkage(m, m.notes_of(variable)),
        }
    }

    /// Its name, if another module must define it. The device defines built-ins.
    fn imported_name(self, m: &Module) -> Option<String> {
        let (name, kind) = self.linkage(m)?;
        let is_built_in = matches!(self, Self::Variable(v) if m.variable(v).built_in.is_some());
        (kind == linkage_type::Import && !is_built_in).then_some(name)
    }

    /// A variable's type, or a function's result and then its parameters.
    fn signature(self, m: &Module) -> Vec<Type> {
        match self {
            Self::Variable(variable) => vec![m.ty(variable)],
            Self::Function(func) => {
                let params = m.params(m[func].entry).iter().map(|&param| m.ty(param));
                [m[func].result].into_iter().chain(params).collect()
            }
        }
    }
}

/// The module's own exports and then the libraries', each with the index of its module.
fn exports<'m>(
    modules: impl Iterator<Item = &'m Module>,
) -> Result<BTreeMap<String, (usize, Symbol)>, Error> {
    let (mut exports, mut exclusive) = (BTreeMap::new(), BTreeMap::new());
    for (index, m) in modules.enumerate() {
        for symbol in Symbol::all(m) {
            match symbol.linkage(m) {
                Some((name, linkage_type::Export)) => {
                    let earlier = exclusive.insert(name.clone(), (index, symbol));
                    if earlier.is_some() {
                        return Err(Error::new(index, format!("{name:?} is exported twice")));
                    }
                }
                Some((name, kind)) if kind != linkage_type::Import => {
                    exports.entry(name).or_insert((index, symbol));
                }
                _ => {}
            }
        }
    }
    exports.extend(exclusive);
    Ok(exports)
}

/// Copies into `m` whatever it imports from the libraries, and all that this needs in turn.
/// Gives the names of the imports that are used and that no library exports, which stay.
///
/// An error numbers `m` as 0, and the libraries from 1.
pub fn import(m: &mut Module, libraries: &[&Module]) -> Result<Vec<String>, Error> {
    let exports = exports([&*m].into_iter().chain(libraries.iter().copied()))?;
    let mut copiers: Vec<Copier> = libraries.iter().map(|library| Copier::new(library)).collect();
    let (mut pending, mut missing): (Vec<Symbol>, Vec<_>) = (Symbol::all(m).collect(), Vec::new());
    let mut variables = BTreeMap::new();
    while let Some(symbol) = pending.pop() {
        let Some(name) = symbol.imported_name(m) else { continue };
        let Some(&(index, mut export)) = exports.get(&name) else {
            missing.push((symbol, name));
            continue;
        };
        let fail = |cause: &str| Error::new(index, format!("{name:?}: {cause}"));
        let source = if index == 0 { &*m } else { libraries[index - 1] };
        let same_kind = std::mem::discriminant(&symbol) == std::mem::discriminant(&export);
        let structs = matching_structs(source, export.signature(source), m, symbol.signature(m));
        let structs = structs.filter(|_| same_kind);
        let structs =
            structs.ok_or_else(|| fail("its type here is not the one that is imported"))?;
        if index != 0 {
            join_headers(&mut m.header, &libraries[index - 1].header)
                .map_err(|cause| fail(&cause))?;
            export = copiers[index - 1].copy(m, export, &structs, &mut pending).map_err(fail)?;
        }
        match (symbol, export) {
            (Symbol::Function(import), Symbol::Function(export)) => {
                forward(m, import, export)
                    .ok_or_else(|| fail("a struct is too large to convert"))?;
            }
            (Symbol::Variable(import), Symbol::Variable(export)) => {
                _ = variables.insert(import, export)
            }
            _ => {}
        }
    }
    redirect(m, &variables)?;
    list_interfaces(m);
    Ok(used_names(m, missing))
}

fn join_headers(ours: &mut Header, theirs: &Header) -> Result<(), String> {
    let models = [
        (Kind::AddressingModel, ours.addressing, theirs.addressing),
        (Kind::MemoryModel, ours.memory_model, theirs.memory_model),
    ];
    for (kind, ours, theirs) in models {
        if ours != theirs {
            let name = |model| kind.enumerants().get(model).map_or("unknown", |entry| entry.name());
            return Err(format!("it is for {}, and is imported for {}", name(theirs), name(ours)));
        }
    }
    ours.version = ours.version.max(theirs.version);
    theirs.capabilities.iter().for_each(|&capability| ours.require(capability));
    for extension in &theirs.extensions {
        if !ours.extensions.contains(extension) {
            ours.extensions.push(extension.clone());
        }
    }
    Ok(())
}

/// Gives an imported function a body that calls its definition.
fn forward(m: &mut Module, import: Func, export: Func) -> Option<()> {
    m[import].notes = without_linkage(m, m[import].notes);
    m[import].control &= !nirvana_ir::spv::function_control::DontInline;
    let (entry, result) = (m[import].entry, m[import].result);
    let (params, wanted) = (m.params(entry).to_vec(), Symbol::Function(export).signature(m));
    let mut b = m.append_to(entry);
    let args = params.iter().zip(&wanted[1..]).map(|(&param, &ty)| convert(&mut b, param, ty));
    let args = args.collect::<Option<Vec<_>>>()?;
    let call = b.call(export, &args);
    let returned = if result == Type::VOID { None } else { Some(convert(&mut b, call, result)?) };
    b.ret(returned);
    Some(())
}

/// Replaces each imported variable with its definition.
fn redirect(m: &mut Module, variables: &BTreeMap<Value, Value>) -> Result<(), Error> {
    if variables.is_empty() {
        return Ok(());
    }
    m.globals.retain(|global| !variables.contains_key(global));
    for entry in &mut m.entry_points {
        entry.interface.retain(|listed| !variables.contains_key(listed));
    }
    for (&import, &export) in variables {
        if m.ty(import) == m.ty(export) {
            m.replace(import, export);
        } else {
            // The two modules' structs are alike, but not one type.
            m.morph(import, Op::Bitcast, &[export], 0);
            m.set_notes(import, Notes::NONE);
            m[import].flags = Default::default();
            m.globals.push(import);
        }
    }
    m.resolve_aliases();
    sort_globals(m).ok_or_else(|| Error::new(0, "the variables' initial values name one another"))
}

/// Puts each global after those that it uses, unless they form a cycle.
fn sort_globals(m: &mut Module) -> Option<()> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut states = nirvana_ir::Table::new(m.value_bound(), State::New);
    let mut is_global = nirvana_ir::Table::new(m.value_bound(), false);
    m.globals.iter().for_each(|&global| is_global[global] = true);
    let mut stack: Vec<_> = m.globals.drain(..).rev().map(|global| (global, false)).collect();
    while let Some((value, finished)) = stack.pop() {
        match (states[value], finished) {
            (_, true) => {
                states[value] = State::Done;
                m.globals.extend(is_global[value].then_some(value));
            }
            (State::New, _) => {
                states[value] = State::Open;
                stack.push((value, true));
                stack.extend(m.args(value).iter().map(|&arg| (arg, false)));
            }
            (State::Open, _) => return None,
            (State::Done, _) => {}
        }
    }
    Some(())
}

/// Lists in each entry point every variable that it may now use. Optimising trims the lists.
fn list_interfaces(m: &mut Module) {
    let modes =
        if m.header.version >= 4 { !(Modes::INPUT | Modes::OUTPUT) } else { Modes::empty() };
    let is_shared = |global| {
        modes.intersects(m.mode(global)) || (m.header.is_kernel() && m.mode(global) == Modes::INPUT)
    };
    let shared: Vec<Value> =
        m.globals.iter().copied().filter(|&global| is_shared(global)).collect();
    for entry in &mut m.entry_points {
        entry.interface.extend(&shared);
        entry.interface.sort_unstable();
        entry.interface.dedup();
    }
}

fn used_names(m: &Module, imports: Vec<(Symbol, String)>) -> Vec<String> {
    let mut called = nirvana_ir::Table::new(m.function_bound(), false);
    let mut named = nirvana_ir::Table::new(m.value_bound(), false);
    let cfg = m.cfg();
    for user in
        cfg.blocks().iter().flat_map(|&block| m.insts(block)).chain(m.globals.iter().copied())
    {
        m.args(user).iter().for_each(|&arg| named[arg] = true);
        if m.op(user) == Op::Call {
            called[m[user].callee()] = true;
        }
    }
    let used = imports.into_iter().filter(|(symbol, _)| match *symbol {
        Symbol::Function(func) => called[func],
        Symbol::Variable(variable) => named[variable],
    });
    used.map(|(_, name)| name).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
