//! Gives each value a home, each variable an address, and each constant its lanes.

use crate::error::fail;
use crate::interface::mode_of;
use crate::layout::Layouts;
use crate::memory::{Memory, Object, PRIVATE, SHARED};
use crate::{Interpreter, Lane, Options, Result};
use nirvana_ir::spv::{decoration, function_parameter_attribute, op};
use nirvana_ir::{
    Generic, InlineSampler, Modes, Module, Number, Op, Scalar, Table, Type, TypeKind, Value,
};

/// The most lanes that the constants and all running invocations may have between them.
pub const MAX_LANES: u64 = 1 << 26;

/// Where a value's lanes are. Nothing recurses, so one home serves all calls of a function.
#[derive(Clone, Copy, Debug, Default)]
pub struct Home {
    pub start: u32,
    pub len: u32,
    /// Whether each invocation has its own.
    pub varies: bool,
    known: bool,
}

impl<'m> Interpreter<'m> {
    pub fn new(module: &'m Module, options: &Options) -> Result<Self> {
        let size = options.subgroup_size;
        if !size.is_power_of_two() || !(4..=64).contains(&size) {
            fail!(Input, "the subgroup size is {size}, but must be 4, 8, 16, 32 or 64");
        }
        let (cfg, layouts) = (module.cfg(), Layouts::new(module));
        let mut this = Self {
            module,
            options: options.clone(),
            cfg: cfg.clone(),
            earliest: crate::order::earliest_reached(&module.cfg()),
            loops: module.header.is_kernel().then(|| module.loops()),
            memory: Memory::new(layouts.pointer_size),
            layouts,
            homes: Table::new(module.value_bound(), Home::default()),
            lanes: Vec::new(),
            constant_lanes: 0,
            invocation_lanes: 0,
            copies: Vec::new(),
            descriptors: Default::default(),
            pixels: Vec::new(),
            has_barriers: false,
            steps_left: 0,
            scratch: Vec::new(),
            numbers: Default::default(),
        };
        for &global in &module.globals {
            this.define(global, 0).map_err(|error| error.at(module, global))?;
        }
        for &block in cfg.blocks() {
            for value in module.params(block).iter().copied().chain(module.insts(block)) {
                this.house(value).map_err(|error| error.at(module, value))?;
            }
            for &arg in module.edges(block).iter().flat_map(|edge| &module[edge.args]) {
                this.define(arg, 0)?;
            }
        }
        this.constant_lanes = this.lanes.len();
        Ok(this)
    }

    /// Lays out a value's type, and what it points to.
    fn lane_count(&mut self, ty: Type) -> Result<u32> {
        if let Some(pointee) = self.module.types.pointee(ty) {
            self.lay_out(pointee, 0)?;
        }
        let count = self.lay_out(ty, 0)?.lanes;
        if count + (self.lanes.len() + self.invocation_lanes) as u64 > MAX_LANES {
            fail!(Unsupported, "the module's values have more than {MAX_LANES} scalars");
        }
        Ok(count as u32)
    }

    /// Prepares a value that stands in a block.
    fn house(&mut self, value: Value) -> Result<()> {
        let module = self.module;
        for &arg in module.args(value) {
            self.define(arg, 0)?;
        }
        match module.op(value) {
            Op::Variable => return self.define_constant(value, 0),
            Op::ControlBarrier => self.has_barriers = true,
            Op::Generic
                if Generic::from_imm(module[value].imm) == Generic::core(op::GroupAsyncCopy) =>
            {
                self.has_barriers = true;
            }
            Op::Param if self.loops.is_some() => self.house_copy(value)?,
            _ => {}
        }
        let (start, len) = (self.invocation_lanes as u32, self.lane_count(module.ty(value))?);
        self.homes[value] = Home { start, len, varies: true, known: true };
        self.invocation_lanes += len as usize;
        Ok(())
    }

    fn house_copy(&mut self, param: Value) -> Result<()> {
        let module = self.module;
        let attribute = nirvana_ir::NoteKind::Decoration(decoration::FuncParamAttr);
        let by_value = module.notes(module.notes_of(param)).any(|note| {
            note.kind == attribute && module[note.words] == [function_parameter_attribute::ByVal]
        });
        if let Some(pointee) = module.types.pointee(module.ty(param)).filter(|_| by_value) {
            let size = self.lay_out(pointee, 0)?.size;
            self.copies.push((param, self.memory.allocate(PRIVATE, size, param)?));
        }
        Ok(())
    }

    /// The bits of a scalar constant, after specialization.
    pub(crate) fn constant_bits(&mut self, value: Value) -> Result<u64> {
        let value = self.module.resolve(value);
        self.define(value, 0)?;
        match self.read(value, 0).first().and_then(|lane| lane.get()) {
            Some(bits) => Ok(bits),
            None => fail!(Unsupported, "a length or size has no defined value"),
        }
    }

    /// Prepares a value that stands in no block, unless that has been done.
    #[inline]
    pub(crate) fn define(&mut self, value: Value, depth: u32) -> Result<()> {
        if self.homes[value].known || self.module[value].block().is_some() {
            return Ok(());
        }
        self.define_constant(value, depth)
    }

    fn define_constant(&mut self, value: Value, depth: u32) -> Result<()> {
        let (module, inst) = (self.module, &self.module[value]);
        if depth > 512 {
            fail!(Unsupported, "constants are nested more than 512 deep");
        }
        self.homes[value].known = true;
        // What a declaration outside the table names does not matter: its uses are refused.
        if inst.op != Op::Generic {
            module.args(value).iter().try_for_each(|&arg| self.define(arg, depth + 1))?;
        }
        let len = self.lane_count(inst.ty)?;
        let fill = match inst.op {
            Op::Const => inst.imm.into(),
            Op::SpecConst => self.specialized(value),
            Op::Variable => self.place_variable(value)?.into(),
            Op::ConstSampler => {
                self.descriptors.add_sampler(InlineSampler::from_imm(inst.imm).into()).into()
            }
            Op::Null => Lane::default(),
            _ => Lane::poisoned(value),
        };
        let start = self.lanes.len();
        self.homes[value] = Home { start: start as u32, len, varies: false, known: true };
        self.lanes.resize(start + len as usize, fill);
        if !inst.args().is_empty() && !matches!(inst.op, Op::Variable | Op::Generic) {
            self.compute(value, 0)?;
        }
        Ok(())
    }

    fn specialized(&self, value: Value) -> Lane {
        let (id, ty) =
            (self.module.decoration_word(value, decoration::SpecId), self.module.ty(value));
        match self.options.spec.iter().rfind(|given| Some(given.0) == id) {
            Some(&(_, bits)) if ty.is_bool() => (bits != 0).into(),
            Some(&(_, bits)) => Scalar::new(bits, ty.bits()).into(),
            None => self.module[value].imm.into(),
        }
    }

    fn place_variable(&mut self, variable: Value) -> Result<u64> {
        let (module, mode) = (self.module, mode_of(self.module, variable));
        let pointee = module.types.pointee(module.ty(variable)).unwrap_or(Type::VOID);
        let size = self.layouts.of(pointee).size;
        if mode.intersects(Modes::LOCAL | Modes::INPUT | Modes::OUTPUT) {
            return self.memory.allocate(PRIVATE, size, variable);
        }
        if mode == Modes::SHARED && self.is_block(pointee) {
            // Blocks in workgroup memory all start at the same byte.
            let mut blocks = self.memory.objects.iter().filter(|other| {
                other.variable.is_some()
                    && module.mode(other.variable) == mode
                    && self.is_block(module.variable(other.variable).ty)
            });
            if let Some(&first) = blocks.next() {
                return self.memory.add(Object { variable, ..first });
            }
            let mut largest = size;
            for &other in module.globals.iter().filter(|&&other| module.mode(other) == mode) {
                largest = largest.max(self.lay_out(module.variable(other).ty, 0)?.size);
            }
            return self.memory.allocate(SHARED, largest, variable);
        }
        if mode == Modes::SHARED || module.header.is_kernel() {
            return self.memory.allocate(SHARED, size, variable);
        }
        self.memory.add(Object { variable, ..Object::default() })
    }

    fn is_block(&self, ty: Type) -> bool {
        let types = &self.module.types;
        matches!(types.kind(ty), TypeKind::Struct { .. })
            && self.module.decoration(types.notes(ty), decoration::Block).is_some()
    }
}
