//! Data that a driver supplies: built-ins, a module's constants and global variables, and
//! structs passed by value.

use crate::compile::refuse;
use nirvana_ir::spv::{decoration, linkage_type, storage_class};
use nirvana_ir::{Modes, Module, Op, Props, Type, Value};
use nirvana_passes::Error;
use nirvana_passes::lower::{Offsets, SizeOf};

const MAX_SEGMENT_BYTES: u32 = 64 << 20;

/// Gives each invocation its own copy of a struct passed by value, so that what is left of the
/// parameter is only read, and at constant offsets.
pub fn copy_value_parameters(m: &mut Module) {
    for function in m.entry_points.iter().map(|entry| entry.function).collect::<Vec<_>>() {
        let entry = m[function].entry;
        for old in m.params(entry).to_vec() {
            let pointee = m.types.pointee(m.ty(old));
            let in_function = m.types.storage_class(m.ty(old)) == Some(storage_class::Function);
            let Some(pointee) = pointee.filter(|_| in_function) else { continue };
            let mut params = m.params(entry).to_vec();
            let new = m.add_param(entry, m.ty(old));
            params.iter_mut().filter(|param| **param == old).for_each(|param| *param = new);
            m.set_params(entry, &params);
            let mut b = m.before(m[entry].first());
            let copy = b.local(pointee);
            let whole = b.load(new);
            b.store(copy, whole);
            m.replace(old, copy);
        }
    }
    m.resolve_aliases();
}

/// Early translators from LLVM declare built-ins as constants of another module.
pub fn make_built_ins_inputs(m: &mut Module) {
    let mut misplaced = m.globals.clone();
    misplaced.retain(|&value| {
        m.op(value) == Op::Variable
            && m.mode(value) != Modes::INPUT
            && m.decoration_word(value, decoration::BuiltIn).is_some()
    });
    if !m.header.is_kernel() || misplaced.is_empty() {
        return;
    }
    for variable in misplaced {
        m[variable].ty = m.types.pointer(storage_class::Input, m.variable(variable).ty);
        m[variable].imm = Modes::INPUT.bits().into();
    }
    m.rewrite(|b, inst| {
        let keeps_class = b.op(inst).is(Props::ADDRESS) || b.op(inst) == Op::Bitcast;
        let pointee = b.types.pointee(b.ty(inst)).filter(|_| keeps_class)?;
        if b.types.storage_class(b.ty(b.arg(inst, 0))) == Some(storage_class::Input) {
            b[inst].ty = b.types.pointer(storage_class::Input, pointee);
        }
        None
    });
}

/// The module's own variables of one mode, in one piece of memory.
pub struct Segment {
    mode: Modes,
    offsets: Offsets,
    /// As they start out.
    pub bytes: Vec<u8>,
    /// A mark after the stores that stand for those contents.
    mark: Value,
}

impl Segment {
    /// Stores each initial value to its variable, for the layout to take apart.
    pub fn begin(m: &mut Module, mode: Modes, size_of: SizeOf) -> Result<Self, Error> {
        let mut variables = m.globals.clone();
        variables.retain(|&variable| m.mode(variable) == mode);
        let mut segment =
            Self { mode, offsets: Offsets::default(), bytes: Vec::new(), mark: Value::NONE };
        if variables.is_empty() {
            return Ok(segment);
        }
        segment.offsets = Offsets::assign(m, mode, size_of)?;
        let size = segment.offsets.num_uniforms.max(segment.offsets.global_size);
        if size > MAX_SEGMENT_BYTES {
            return refuse("the module's own data takes more than 64 MiB");
        }
        segment.bytes = vec![0; (size as usize).next_multiple_of(4)];
        let start = m[m[m.entry_points[0].function].entry].first();
        let scope = m.const_u32(0);
        segment.mark = m.before(start).emit(Op::MemoryBarrier, Type::VOID, &[scope, scope], 0);
        for variable in variables {
            let initial = m.args(variable).first().copied();
            if let Some(initial) = initial.filter(|&it| !matches!(m.op(it), Op::Null | Op::Undef)) {
                m.before(segment.mark).store(variable, initial);
            }
        }
        Ok(segment)
    }

    /// Removes the pieces of those stores, and notes the bytes that they would have written.
    pub fn collect(&mut self, m: &mut Module, size_of: SizeOf) -> Result<(), Error> {
        let Some(mark) = self.mark.some() else { return Ok(()) };
        let before = m.insts(m[mark].block()).take_while(|&inst| inst != mark);
        for store in before.filter(|&inst| m.op(inst) == Op::Store).collect::<Vec<_>>() {
            let [pointer, value] = m.first_args(store);
            let (base, offset) = super::merge::base_and_offset(m, pointer);
            if m.mode(base) != self.mode {
                continue;
            }
            let (Some(start), Some(offset)) = (self.offsets.of(base), m.as_const(offset)) else {
                return Err(Error::at(store, "this constant has no fixed layout"));
            };
            let ty = m.ty(value);
            if !ty.is_numeric() && m.op(value) != Op::Null {
                return Err(Error::at(store, "a pointer in an initial value is not supported"));
            }
            for lane in (0..ty.lanes()).filter(|_| ty.is_numeric()) {
                let part =
                    if ty.is_vector() { m.args(value).get(lane as usize) } else { Some(&value) };
                let bits = part.and_then(|&part| m.as_const(part)).unwrap_or(0);
                let size = size_of(ty.lane()).size as usize;
                let at = start as usize + offset as usize + lane as usize * size;
                self.bytes[at..at + size].copy_from_slice(&bits.to_le_bytes()[..size]);
            }
            m.remove(store);
        }
        m.remove(mark);
        Ok(())
    }

    /// Where a variable lies in it. Handles, and variables of other modules, do not.
    pub fn offset(&self, m: &Module, variable: Value) -> Option<u32> {
        let linkage = m.decoration(m.notes_of(variable), decoration::LinkageAttributes);
        let is_imported = linkage.and_then(<[u32]>::last) == Some(&linkage_type::Import);
        self.offsets.of(variable).filter(|_| !is_imported)
    }
}
