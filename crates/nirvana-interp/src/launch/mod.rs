//! Starts invocations: binds resources, fills inputs, and runs workgroups one after another.

mod bind;
mod built_ins;
mod complete;

pub use complete::Contents;

use crate::error::fail;
use crate::execute::Subgroup;
use crate::interface::{Field, mode_of};
use crate::memory::{MAX_BANK, PRIVATE};
use crate::prepare::MAX_LANES;
use crate::{Interpreter, Lane, Outputs, Resources, Result, Slot, describe};
use built_ins::Position;
use nirvana_ir::spv::{Kind, built_in, execution_model};
use nirvana_ir::{Func, Modes, Type, Value};

const MAX_WORKGROUP: u64 = 4096;

/// Gives the bits of an input, from the invocation's number, the slot and the scalar's type. Without
/// them, a location holds 0 and a built-in the value that it would have in a plain draw.
pub type Inputs<'a> = &'a dyn Fn(usize, Slot, Type) -> Option<u64>;

/// The work of one run.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    /// An index into the module's entry points.
    pub entry: usize,
    /// The workgroups of a compute shader or kernel.
    pub groups: [u32; 3],
    /// The size of a kernel's workgroups, if the module does not say.
    pub local_size: [u32; 3],
    /// How many vertices or fragments. Each four fragments are a quad, the upper row first; those
    /// that fill up the last, and those whose `HelperInvocation` input is true, are helpers.
    pub invocations: usize,
    pub inputs: Inputs<'a>,
}

impl Default for Launch<'_> {
    fn default() -> Self {
        Self {
            entry: 0,
            groups: [1; 3],
            local_size: [1; 3],
            invocations: 4,
            inputs: &|_, _, _| None,
        }
    }
}

/// What all the workgroups of a run have in common.
struct Stage<'a> {
    launch: &'a Launch<'a>,
    function: Func,
    arguments: Vec<Lane>,
    inputs: Vec<Field>,
    outputs: Vec<Field>,
    is_fragment: bool,
}

impl Interpreter<'_> {
    /// Calls a function with its arguments flattened to scalars, and gives those of its result.
    pub fn call(&mut self, func: Func, args: &[u64]) -> Result<&[Lane]> {
        let module = self.module;
        if !module.is_defined(func) {
            fail!(Input, "the function has no body");
        }
        let params = module.params(module[func].entry);
        let needed: usize = params.iter().map(|&param| self.homes[param].len as usize).sum();
        if needed != args.len() {
            fail!(Input, "the function takes {needed} scalars, but was given {}", args.len());
        }
        self.make_room(1)?;
        let data = if module.header.is_kernel() {
            Modes::GLOBAL | Modes::UNIFORM_CONSTANT
        } else {
            Modes::empty()
        };
        self.reset_variables(
            Modes::LOCAL | Modes::INPUT | Modes::OUTPUT | Modes::SHARED | data,
            0,
        )?;
        self.scratch.clear();
        self.scratch.extend(args.iter().map(|&bits| Lane::from(bits)));
        self.pass_arguments(func, 0)?;
        self.steps_left = self.options.step_limit;
        let mut subgroup = Subgroup::new(module, func, 0, 1);
        while self.resume(&mut subgroup)?.is_some() {}
        if subgroup.killed != 0 {
            self.scratch.clear();
        }
        Ok(&self.scratch)
    }

    /// Runs an entry point, changing the resources in place. A vertex or fragment shader gives the
    /// outputs of each invocation.
    pub fn run(&mut self, launch: &Launch, resources: &mut Resources) -> Result<Vec<Outputs>> {
        let Some(entry) = self.module.entry_points.get(launch.entry) else {
            fail!(Input, "the module has no entry point {}", launch.entry);
        };
        if !self.module.is_defined(entry.function) {
            fail!(Input, "the entry point has no body");
        }
        self.with_resources(resources, entry.function, |this, arguments| {
            let stage = Stage {
                launch,
                function: entry.function,
                arguments,
                inputs: this.fields(launch.entry, Modes::INPUT),
                outputs: this.fields(launch.entry, Modes::OUTPUT),
                is_fragment: entry.model == execution_model::Fragment,
            };
            match entry.model {
                execution_model::GLCompute | execution_model::Kernel => this.dispatch(&stage),
                execution_model::Vertex | execution_model::Fragment => this.draw(&stage),
                model => {
                    let name = Kind::ExecutionModel.enumerants().get(model).map(|e| e.name());
                    fail!(Unsupported, "cannot run the {} stage", name.unwrap_or("unknown"))
                }
            }
        })
    }

    fn dispatch(&mut self, stage: &Stage) -> Result<Vec<Outputs>> {
        let size = self.workgroup_size(stage.launch)?;
        let count = size.iter().fold(1, |all: u64, &side| all.saturating_mul(side.into()));
        if !(1..=MAX_WORKGROUP).contains(&count) {
            fail!(Input, "a workgroup has {count} invocations, but must have 1 to {MAX_WORKGROUP}");
        }
        let (count, width) = (count as usize, self.options.subgroup_size as usize);
        // Without barriers, each subgroup ends before the next starts, and leaves it its seats.
        let seats = if self.has_barriers { count } else { count.min(width) };
        self.make_room(seats)?;
        let [columns, rows, layers] = stage.launch.groups;
        let plane = move |z| (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y, z]));
        for group in (0..layers).flat_map(plane) {
            self.reset_variables(Modes::SHARED, 0)?;
            self.reset_local_arguments(stage.function, &stage.arguments);
            self.steps_left = self.options.step_limit;
            let mut waiting = Vec::new();
            for first in (0..count).step_by(width) {
                let position = Position { group, size, index: first };
                let seat = if self.has_barriers { first } else { 0 };
                let mut subgroup = self.start(stage, position, seat, width.min(count - first))?;
                waiting.extend(self.resume(&mut subgroup)?.map(|barrier| (barrier, subgroup)));
            }
            self.pass_barriers(waiting)?;
        }
        Ok(Vec::new())
    }

    /// Runs subgroups from barrier to barrier. Those that have ended are not waited for.
    fn pass_barriers(&mut self, mut waiting: Vec<(Value, Subgroup)>) -> Result<()> {
        while let Some(&(first, _)) = waiting.first() {
            if let Some(&(other, _)) = waiting.iter().find(|(barrier, _)| *barrier != first) {
                let [first, other] = [first, other].map(|barrier| describe(self.module, barrier));
                fail!(Undefined, "part of a workgroup waits at {first}, and part at {other}");
            }
            for (_, mut subgroup) in std::mem::take(&mut waiting) {
                waiting.extend(self.resume(&mut subgroup)?.map(|barrier| (barrier, subgroup)));
            }
        }
        Ok(())
    }

    fn draw(&mut self, stage: &Stage) -> Result<Vec<Outputs>> {
        let (wanted, width) = (stage.launch.invocations, self.options.subgroup_size as usize);
        let count = if stage.is_fragment { wanted.next_multiple_of(4) } else { wanted };
        self.make_room(count.min(width))?;
        let mut all = Vec::new();
        for first in (0..count).step_by(width) {
            self.steps_left = self.options.step_limit;
            let position = Position { group: [0; 3], size: [1; 3], index: first };
            let mut subgroup = self.start(stage, position, 0, width.min(count - first))?;
            while self.resume(&mut subgroup)?.is_some() {}
            for seat in 0..width.min(wanted - first) {
                let discarded = (subgroup.helpers | subgroup.killed) >> seat & 1 == 1;
                let fields = if discarded { &[][..] } else { &stage.outputs };
                let value = |field: &Field| (field.slot, self.read_field(field, seat));
                all.push(Outputs { values: fields.iter().map(value).collect(), discarded });
            }
        }
        Ok(all)
    }

    /// Readies the invocations of a subgroup, from the one at `position` on.
    fn start(&mut self, stage: &Stage, at: Position, seat: usize, len: usize) -> Result<Subgroup> {
        let mut subgroup = Subgroup::new(self.module, stage.function, seat, len);
        let launch = stage.launch;
        self.pixels.clear();
        for lane in 0..len {
            let (position, seat) = (Position { index: at.index + lane, ..at }, seat + lane);
            let given = |slot, ty| (launch.inputs)(position.index, slot, ty);
            let helper_slot = Slot::BuiltIn { built_in: built_in::HelperInvocation, index: 0 };
            let is_helper = stage.is_fragment
                && (position.index >= launch.invocations
                    || given(helper_slot, Type::BOOL).is_some_and(|bits| bits & 1 == 1));
            subgroup.helpers |= u64::from(is_helper) << lane;
            if stage.is_fragment {
                self.pixels.push([0, 1].map(|index| {
                    let slot = Slot::BuiltIn { built_in: built_in::FragCoord, index };
                    let default = || self.default_input(slot, launch, position, len);
                    f32::from_bits(given(slot, Type::F32).unwrap_or_else(default) as u32) as i64
                }));
            }
            self.reset_variables(Modes::PRIVATE | Modes::OUTPUT, seat)?;
            for field in &stage.inputs {
                let bits = match field.slot {
                    slot if slot == helper_slot => is_helper.into(),
                    slot => given(slot, field.ty)
                        .unwrap_or_else(|| self.default_input(slot, launch, position, len)),
                };
                self.write_field(field, seat, bits);
            }
            self.scratch.clone_from(&stage.arguments);
            self.pass_arguments(stage.function, seat)?;
        }
        Ok(subgroup)
    }

    fn read_field(&self, field: &Field, seat: usize) -> Lane {
        let size = self.layouts.of(field.ty).size as usize;
        let place = self.memory.locate(field.address, size, seat);
        place.map_or(Lane::default(), |(bank, at)| self.memory.banks[bank].read(at.start, size))
    }

    fn write_field(&mut self, field: &Field, seat: usize, bits: u64) {
        let size = self.layouts.of(field.ty).size as usize;
        if let Some((bank, at)) = self.memory.locate(field.address, size, seat) {
            let number = Lane::from(bits).number(field.ty.bits());
            self.memory.banks[bank].write(at.start, size, number.into());
        }
    }

    /// Gives the global variables of some modes their initial values, or poison.
    fn reset_variables(&mut self, modes: Modes, seat: usize) -> Result<()> {
        let module = self.module;
        let mut chosen =
            module.globals.iter().filter(|&&value| modes.intersects(mode_of(module, value)));
        chosen.try_for_each(|&variable| self.initialise(variable, seat))
    }

    /// Makes room for the values and variables of invocations that run at the same time.
    fn make_room(&mut self, seats: usize) -> Result<()> {
        let lanes = self.constant_lanes as u64 + self.invocation_lanes as u64 * seats as u64;
        let bytes = self.memory.private_size as u64 * seats as u64;
        if lanes > MAX_LANES || bytes > MAX_BANK {
            fail!(Unsupported, "{seats} invocations of this module need too much memory");
        }
        self.lanes.resize(lanes as usize, Lane::default());
        self.memory.banks[PRIVATE].resize(bytes as usize);
        Ok(())
    }
}
