//! Lends a host's resources to the address space for one run.

use crate::error::fail;
use crate::memory::{Kind, Object, PUSH_CONSTANTS, SHARED};
use crate::{Binding, Buffer, Interpreter, Lane, Resources, Result};
use nirvana_ir::spv::storage_class;
use nirvana_ir::{Func, Modes, TypeKind, Value};
use std::collections::BTreeMap;
use std::mem::{swap, take};

/// What a pointer or handle to each bound resource holds.
type Bound = BTreeMap<Binding, u64>;

impl Resources {
    /// In the order of their banks.
    fn contents(&mut self) -> impl Iterator<Item = &mut Buffer> {
        self.buffers.values_mut().chain(self.images.values_mut().map(|image| &mut image.data))
    }
}

impl Interpreter<'_> {
    /// The device address that a buffer has in a run with these resources.
    pub fn address(&self, resources: &Resources, binding: Binding) -> Option<u64> {
        let position = resources.buffers.keys().position(|&key| key == binding)?;
        Some(self.memory.start_of(self.memory.objects.len() + position))
    }

    /// Runs `work` with the resources bound, giving it the entry point's arguments.
    pub(super) fn with_resources<T>(
        &mut self,
        resources: &mut Resources,
        entry: Func,
        work: impl FnOnce(&mut Self, Vec<Lane>) -> Result<T>,
    ) -> Result<T> {
        let (objects, shared) =
            (self.memory.objects.len(), self.memory.banks[SHARED].bytes().len());
        swap(&mut self.memory.banks[PUSH_CONSTANTS], &mut resources.push_constants);
        self.memory.banks.extend(resources.contents().map(take));
        let inline_samplers = self.descriptors.samplers.len();

        let result = self.bind(resources, entry).and_then(|arguments| work(self, arguments));

        let lent = self.memory.banks.drain(PUSH_CONSTANTS + 1..);
        resources.contents().zip(lent).for_each(|(home, buffer)| *home = buffer);
        swap(&mut self.memory.banks[PUSH_CONSTANTS], &mut resources.push_constants);
        self.descriptors.unbind(inline_samplers);
        self.memory.objects.truncate(objects);
        for object in &mut self.memory.objects {
            if object.bank > SHARED || (object.bank == SHARED && object.start >= shared) {
                *object = Object { variable: object.variable, ..Object::default() };
            }
        }
        self.memory.banks[SHARED].resize(shared);
        result
    }

    fn whole_bank(&self, bank: usize, kind: Kind) -> Object {
        Object { kind, bank, size: self.memory.banks[bank].bytes().len(), ..Object::default() }
    }

    fn bind(&mut self, resources: &Resources, entry: Func) -> Result<Vec<Lane>> {
        let (module, mut buffers) = (self.module, Bound::new());
        for (bank, &binding) in (PUSH_CONSTANTS + 1..).zip(resources.buffers.keys()) {
            buffers.insert(binding, self.memory.add(self.whole_bank(bank, Kind::Plain))?);
        }
        for (&alias, target) in &resources.aliases {
            let Some(&address) = buffers.get(target) else {
                fail!(Input, "binding {alias} is an alias of {target}, which has no buffer");
            };
            buffers.insert(alias, address);
        }
        let handles = self.bind_handles(resources)?;
        if module.header.is_kernel() {
            self.reset_variables(Modes::GLOBAL | Modes::UNIFORM_CONSTANT, 0)?;
        } else {
            for &variable in &module.globals {
                self.bind_variable(variable, &buffers, &handles)?;
            }
        }
        let mut arguments = Vec::new();
        for (binding, &param) in (0..).zip(module.params(module[entry].entry)) {
            let is_handle = matches!(
                module.types.kind(module.ty(param)),
                TypeKind::Image(_) | TypeKind::Sampler
            );
            let given = if is_handle { &handles } else { &buffers };
            let Some(&bits) = given.get(&Binding::new(0, binding)) else {
                fail!(Input, "argument {binding} of the kernel is not given");
            };
            if module.types.is_data(module.ty(param)) {
                if self.load(bits.into(), module.ty(param), param, 0).is_err() {
                    fail!(Input, "argument {binding} of the kernel is given too few bytes");
                }
                arguments.extend(&self.scratch);
            } else {
                arguments.push(bits.into());
            }
        }
        Ok(arguments)
    }

    fn bind_handles(&mut self, resources: &Resources) -> Result<Bound> {
        let (mut handles, first_bank) =
            (Bound::new(), PUSH_CONSTANTS + 1 + resources.buffers.len());
        for (bank, (&binding, image)) in (first_bank..).zip(&resources.images) {
            let (object, needed) = (self.whole_bank(bank, Kind::Plain), image.shape.bytes());
            if needed == 0 || needed > object.size as u64 {
                fail!(Input, "image {binding} has {} bytes, and its shape {needed}", object.size);
            }
            handles
                .insert(binding, self.descriptors.add_image(image.shape, self.memory.add(object)?));
        }
        for (&binding, &sampler) in &resources.samplers {
            *handles.entry(binding).or_default() |= self.descriptors.add_sampler(sampler);
        }
        Ok(handles)
    }

    fn bind_variable(&mut self, variable: Value, buffers: &Bound, handles: &Bound) -> Result<()> {
        let (module, mode) = (self.module, self.module.mode(variable));
        let object = if mode == Modes::PUSH_CONSTANT {
            self.whole_bank(PUSH_CONSTANTS, Kind::Plain)
        } else if mode == Modes::UNIFORM_CONSTANT {
            let given = handles.range(Binding::of(module, variable).elements());
            self.table(&given.map(|(at, &handle)| (at.element, handle)).collect::<Vec<_>>())?
        } else if mode.intersects(Modes::UNIFORM | Modes::STORAGE_BUFFER) {
            let (facts, first) = (module.variable(variable), Binding::of(module, variable));
            let checked = |this: &Self, address| Object {
                kind: Kind::Buffer,
                variable,
                ..*this.memory.object(address)
            };
            if matches!(module.types.kind(facts.ty), TypeKind::Struct { .. }) {
                buffers.get(&first).map_or(Object::default(), |&address| checked(self, address))
            } else {
                let mut elements = Vec::new();
                for (at, &address) in buffers.range(first.elements()) {
                    elements.push((at.element, self.memory.add(checked(self, address))?));
                }
                Object { kind: Kind::Descriptors, ..self.table(&elements)? }
            }
        } else {
            return Ok(());
        };
        let number = self.memory.number(self.scalar(variable, 0).bits);
        self.memory.objects[number] = Object { variable, ..object };
        Ok(())
    }

    /// An array of descriptors, given in order. Those that are missing hold 0.
    fn table(&mut self, elements: &[(u32, u64)]) -> Result<Object> {
        let len = elements.last().map_or(1, |&(last, _)| u64::from(last) + 1);
        let address = self.memory.allocate(SHARED, 8 * len, Value::NONE)?;
        let table = *self.memory.object(address);
        for &(index, bits) in elements {
            self.memory.banks[SHARED].write(table.start + 8 * index as usize, 8, bits.into());
        }
        Ok(table)
    }

    /// Makes poison of the local memory that a kernel's arguments point to.
    pub(super) fn reset_local_arguments(&mut self, kernel: Func, arguments: &[Lane]) {
        let (module, mut first_lane) = (self.module, 0);
        for &param in module.params(module[kernel].entry) {
            if module.types.storage_class(module.ty(param)) == Some(storage_class::Workgroup) {
                self.memory.clear(arguments[first_lane].bits, 0, param);
            }
            first_lane += self.homes[param].len as usize;
        }
    }
}
