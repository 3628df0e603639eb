//! Copies functions and variables from one module to another, with all that they use.

use super::{Symbol, linkage};
use nirvana_ir::spv::{decoration, linkage_type};
use nirvana_ir::{
    Block, Edge, Flags, Func, Generic, Location, Module, Note, NoteKind, Notes, Op, Props, Table,
    Type, TypeKind, Value, Values,
};

const MAX_DEPTH: u32 = 255;

type Result<T> = std::result::Result<T, &'static str>;

/// Knows what has been copied from one library, so that nothing is copied twice.
pub struct Copier<'l> {
    from: &'l Module,
    types: Table<Type, Type>,
    values: Table<Value, Value>,
    functions: Table<Func, Func>,
    blocks: Table<Block, Block>,
    /// Functions whose bodies are still to be copied.
    bodies: Vec<Func>,
    /// Pointers whose copies are still to be given their pointees.
    pointers: Vec<Type>,
    /// The functions and variables made since the last call.
    made: Vec<Symbol>,
    depth: u32,
}

impl<'l> Copier<'l> {
    pub fn new(from: &'l Module) -> Self {
        let (types, values, functions, blocks) = Default::default();
        let (bodies, pointers, made) = Default::default();
        Self { from, types, values, functions, blocks, bodies, pointers, made, depth: 0 }
    }

    /// Copies a symbol, taking some structs for those of `m`, and adds all that it makes to `made`.
    pub fn copy(
        &mut self,
        m: &mut Module,
        symbol: Symbol,
        structs: &[(Type, Type)],
        made: &mut Vec<Symbol>,
    ) -> Result<Symbol> {
        // A struct can stand for another only if their members are then the same types too.
        let mut chosen: Table<Type, Type> = Table::default();
        let consistent = structs.iter().all(|&(theirs, ours)| {
            let earlier =
                std::mem::replace(&mut chosen[theirs], ours).some().or(self.types[theirs].some());
            let members = self.from.types.members(theirs).iter();
            earlier.is_none_or(|earlier| earlier == ours)
                && members.zip(m.types.members(ours)).all(|(&x, &y)| self.points_alike(m, x, y))
        });
        if consistent {
            structs.iter().for_each(|&(theirs, ours)| self.types[theirs] = ours);
        }
        let copy = match symbol {
            Symbol::Function(func) => Symbol::Function(self.function(m, func)?),
            Symbol::Variable(variable) => Symbol::Variable(self.value(m, variable)?),
        };
        while let Some(func) = self.bodies.pop() {
            self.body(m, func)?;
        }
        made.append(&mut self.made);
        Ok(copy)
    }

    /// False for pointers of which only one knows the struct that it points to.
    fn points_alike(&self, m: &Module, theirs: Type, ours: Type) -> bool {
        let is_opaque = |m: &Module, ty| {
            let pointee = m.types.pointee(m.types.without_arrays(ty));
            pointee.is_some_and(|ty| matches!(m.types.kind(ty), TypeKind::Opaque { .. }))
        };
        !is_opaque(self.from, theirs) && !is_opaque(m, ours)
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err("its types or constants are nested more than 255 deep");
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn ty(&mut self, m: &mut Module, ty: Type) -> Result<Type> {
        let copy = self.shallow_type(m, ty)?;
        while let Some(pointer) = self.pointers.pop() {
            if let TypeKind::Pointer { class, pointee, stride } = *self.from.types.kind(pointer) {
                let pointee = self.shallow_type(m, pointee)?;
                m.types.redefine(self.types[pointer], TypeKind::Pointer { class, pointee, stride });
            }
        }
        Ok(copy)
    }

    /// Copies a type, but not yet the structs behind its pointers, which may lead back to it.
    fn shallow_type(&mut self, m: &mut Module, ty: Type) -> Result<Type> {
        if ty.is_numeric() || ty == Type::VOID {
            return Ok(ty);
        }
        if self.types[ty].is_none() {
            self.types[ty] = self.nested(|this| this.new_type(m, ty))?;
        }
        Ok(self.types[ty])
    }

    fn type_list(&mut self, m: &mut Module, types: &[Type]) -> Result<Vec<Type>> {
        types.iter().map(|&ty| self.shallow_type(m, ty)).collect()
    }

    fn new_type(&mut self, m: &mut Module, ty: Type) -> Result<Type> {
        let (from, mut kind) = (self.from, *self.from.types.kind(ty));
        let notes = self.notes(m, from.types.notes(ty))?;
        match &mut kind {
            TypeKind::Struct { members } => {
                let members = self.type_list(m, &from[*members])?;
                return Ok(m.add_struct(&members, notes));
            }
            TypeKind::Pointer { pointee, stride, .. } if self.is_new_struct(*pointee) => {
                self.pointers.push(ty);
                // Until it is redefined, the stride keeps it apart from every other pointer.
                (*pointee, *stride) = (Type::VOID, !(m.types.bound() as u32));
            }
            TypeKind::Array { element, length, .. } => {
                *element = self.shallow_type(m, *element)?;
                *length = self.value(m, *length)?;
            }
            TypeKind::RuntimeArray { element: inner, .. }
            | TypeKind::Pointer { pointee: inner, .. }
            | TypeKind::SampledImage { image: inner } => *inner = self.shallow_type(m, *inner)?,
            TypeKind::Function { result, params } => {
                *result = self.shallow_type(m, *result)?;
                let copied = self.type_list(m, &from[*params])?;
                *params = m.types.list(&copied);
            }
            TypeKind::Opaque { opcode, operands } => {
                let copied = self.value_list(m, &from[*operands])?;
                let is_same = |&known: &Type| matches!(*m.types.kind(known), TypeKind::Opaque { opcode: other, operands } if other == *opcode && m[operands] == copied[..]);
                if let Some(known) = m.types.declared().find(is_same) {
                    return Ok(known);
                }
                *operands = m.list(&copied);
            }
            _ => {}
        }
        let is_decorated = m.notes(notes).any(|note| note.kind != NoteKind::Name);
        Ok(if is_decorated { m.types.add(kind, notes) } else { m.types.intern(kind) })
    }

    fn is_new_struct(&self, ty: Type) -> bool {
        let inner = self.from.types.without_arrays(ty);
        matches!(self.from.types.kind(inner), TypeKind::Struct { .. })
            && self.types[inner].is_none()
    }

    /// A copy is private to the module that it is in, so only an import keeps its linkage.
    fn notes(&mut self, m: &mut Module, notes: Notes) -> Result<Notes> {
        let from = self.from;
        let imports = linkage(from, notes).is_some_and(|(_, kind)| kind == linkage_type::Import);
        let stays = |note: &&Note| {
            imports || note.kind != NoteKind::Decoration(decoration::LinkageAttributes)
        };
        let mut copy = Notes::NONE;
        for note in from.notes(notes).filter(stays).collect::<Vec<_>>().into_iter().rev() {
            let mut words = from[note.words].to_vec();
            if matches!(note.kind, NoteKind::DecorationId(_)) {
                for word in &mut words {
                    *word = self.value(m, Value(*word))?.0;
                    m.pinned
                        .extend((!m.op(Value(*word)).is(Props::CONSTANT)).then_some(Value(*word)));
                }
            }
            let words = m.word_list(&words);
            copy = m.add_note(copy, note.kind, note.member, words);
        }
        Ok(copy)
    }

    fn value_list(&mut self, m: &mut Module, values: &[Value]) -> Result<Values> {
        values.iter().map(|&value| self.value(m, value)).collect()
    }

    /// The copy of a value. One that stands in no block is made when first it is asked for.
    fn value(&mut self, m: &mut Module, value: Value) -> Result<Value> {
        let value = self.from.resolve(value);
        if self.values[value].is_none() {
            self.values[value] = self.nested(|this| this.new_global(m, value))?;
        }
        Ok(self.values[value])
    }

    fn new_global(&mut self, m: &mut Module, value: Value) -> Result<Value> {
        let (from, inst) = (self.from, self.from[value]);
        if matches!(inst.op, Op::String | Op::Text) {
            let words = m.word_list(&from[from.string_words(value)]);
            return Ok(m.add_string(inst.op, words));
        }
        let args = self.value_list(m, from.args(value))?;
        let ty = self.ty(m, inst.ty)?;
        if inst.op.is(Props::CONSTANT) {
            let imm = self.immediate(m, value)?;
            return Ok(m.intern(inst.op, ty, &args, imm));
        }
        if let Some(built_in) = from.decoration_word(value, decoration::BuiltIn) {
            let is_same = |&own: &Value| {
                m.ty(own) == ty && m.decoration_word(own, decoration::BuiltIn) == Some(built_in)
            };
            if let Some(own) = m.globals.iter().copied().find(is_same) {
                return Ok(own);
            }
        }
        let copy = self.bare_copy(m, value)?;
        m.set_args(copy, &args);
        m.globals.push(copy);
        if inst.op == Op::Variable {
            self.made.push(Symbol::Variable(copy));
            if m.mode(copy).intersects(nirvana_ir::Modes::INPUT | nirvana_ir::Modes::OUTPUT) {
                m.entry_points.iter_mut().for_each(|entry| entry.interface.push(copy));
            }
        }
        Ok(copy)
    }

    fn immediate(&mut self, m: &mut Module, value: Value) -> Result<u64> {
        let (inst, mut generic) = (self.from[value], Generic::from_imm(self.from[value].imm));
        Ok(match inst.op {
            Op::Call | Op::FuncRef => self.function(m, inst.callee())?.0.into(),
            Op::TypeRef => self.ty(m, Type(inst.imm as u32))?.0.into(),
            Op::Generic if generic.is_extended() => {
                let (name, sets) =
                    (&self.from.header.imports[usize::from(generic.set)], &mut m.header.imports);
                let position = sets.iter().position(|known| known == name).unwrap_or(sets.len());
                sets.extend((position == sets.len()).then(|| name.clone()));
                generic.set = position as u16;
                generic.to_imm()
            }
            _ => inst.imm,
        })
    }

    /// A copy without operands, in no block. Of debug information it keeps only a plain line.
    fn bare_copy(&mut self, m: &mut Module, value: Value) -> Result<Value> {
        let (from, inst) = (self.from, self.from[value]);
        let (ty, imm) = (self.ty(m, inst.ty)?, self.immediate(m, value)?);
        let (copy, notes) = (m.make(inst.op, ty, &[], imm), self.notes(m, from.notes_of(value))?);
        m[copy].flags = inst.flags - Flags::MARKED;
        if notes.is_some() {
            m.set_notes(copy, notes);
        }
        let location = from.debug.location(inst.loc);
        if let Some(at) = location.filter(|at| at.file.is_some() && from.op(at.file) == Op::String)
        {
            let (file, line, column) = (self.value(m, at.file)?, at.line, at.column);
            m[copy].loc =
                m.debug.add_location(Location { file, line, column, ..Location::default() });
        }
        Ok(copy)
    }

    /// The copy of a function, whose body follows later.
    fn function(&mut self, m: &mut Module, func: Func) -> Result<Func> {
        if self.functions[func].is_none() {
            let (theirs, result) = (&self.from[func], self.ty(m, self.from[func].result)?);
            let copy = m.add_function(result, &[]);
            self.functions[func] = copy;
            (m[copy].control, m[copy].notes) = (theirs.control, self.notes(m, theirs.notes)?);
            self.block_params(m, theirs.entry, m[copy].entry)?;
            self.bodies.push(func);
            self.made.push(Symbol::Function(copy));
        }
        Ok(self.functions[func])
    }

    fn block_params(&mut self, m: &mut Module, block: Block, copy: Block) -> Result<()> {
        let mut params = Values::new();
        for &param in self.from.params(block) {
            self.values[param] = self.bare_copy(m, param)?;
            params.push(self.values[param]);
        }
        m.set_params(copy, &params);
        self.blocks[block] = copy;
        Ok(())
    }

    fn body(&mut self, m: &mut Module, func: Func) -> Result<()> {
        let (from, cfg) = (self.from, self.from.cfg());
        for &block in cfg.blocks_of(func).iter().skip(1) {
            let copy = m.add_block();
            self.block_params(m, block, copy)?;
        }
        // In this order, each operand has been copied before its use.
        for &block in cfg.blocks_of(func) {
            let copy = self.blocks[block];
            for inst in from.insts(block) {
                let (new, args) = (self.bare_copy(m, inst)?, self.value_list(m, from.args(inst))?);
                m.set_args(new, &args);
                m.place(new, copy, Value::NONE);
                self.values[inst] = new;
            }
            let mut edges = Vec::new();
            for edge in from.edges(block) {
                let args = self.value_list(m, &from[edge.args])?;
                edges.push(Edge { target: self.blocks[edge.target], args: m.list(&args) });
            }
            m.set_edges(copy, &edges);
            m.set_cases(copy, from.cases(block));
            m.set_merge(copy, from[block].merge().map(|block| self.blocks[block]));
            m[copy].control = m.word_list(&from[from[block].control]);
        }
        Ok(())
    }
}
