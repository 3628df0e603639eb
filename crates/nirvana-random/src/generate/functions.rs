//! Functions, calls and the entry point.

use super::interface::SLOT_WORDS;
use super::places::{Root, View};
use super::{Exits, Features, Generator, provided};
use nirvana_ir::spv::{execution_mode, execution_model, function_control, storage_class};
use nirvana_ir::{EntryPoint, ExecutionMode, Func, Merge, Modes, Note, Op, Type, Value};

/// A call is left out if its statements would run more often than this.
const MAX_CALL_COST: u32 = 400;

#[derive(Clone, Copy)]
pub struct Callee {
    func: Func,
    cost: u32,
    needs_uniform_flow: bool,
    may_kill: bool,
}

impl Generator {
    pub fn functions(&mut self) {
        let mut uninitialised = Vec::new();
        for _ in 0..if self.has(Features::PRIVATE_GLOBALS) { self.rng.u32(1..=3) } else { 0 } {
            let ty = self.any_type();
            let initial = self.rng.bool().then(|| self.constant(ty));
            let root = Root::whole(self.module.add_global(storage_class::Private, ty, initial), ty);
            self.roots.push(root);
            uninitialised.extend(initial.is_none().then_some(root));
        }
        for _ in 0..if self.has(Features::CALLS) { self.rng.u32(1..=3) } else { 0 } {
            self.helper();
        }
        self.main(&uninitialised);
    }

    fn begin(&mut self, name: &str, result: Type, params: &[Type], statements: u32) -> Vec<Value> {
        self.func = self.module.add_function(result, params);
        self.module[self.func].notes = self.module.add_name(Default::default(), Note::WHOLE, name);
        self.block = self.module[self.func].entry;
        self.exits = Exits { may_leave: true, may_kill: true, ..Exits::default() };
        (self.has_left, self.has_killed, self.is_uniform) = (false, false, true);
        (self.budget, self.cost) = (statements, 1);
        self.module.params(self.block).to_vec()
    }

    pub fn is_in_main(&self) -> bool {
        !self.module.entry_points.is_empty()
    }

    pub fn leave(&mut self) {
        if self.is_in_main() {
            self.observe_variables(0);
        }
        let result = self.module[self.func].result;
        let value = (result != Type::VOID).then(|| self.value(result));
        self.end(Op::Return, value.as_slice(), &[], Merge::None);
    }

    fn helper(&mut self) {
        let mut params = Vec::new();
        for _ in 0..self.rng.u32(..=3) {
            let ty = self.any_type();
            params.push(if self.rng.bool() {
                self.module.types.pointer(storage_class::Function, ty)
            } else {
                ty
            });
        }
        let result = if self.one_in(4) { Type::VOID } else { self.any_type() };
        let (statements, globals) = (self.rng.u32(..8), self.roots.len());
        for param in self.begin(&format!("f{}", self.callees.len()), result, &params, statements) {
            match self.module.types.pointee(self.ty(param)) {
                Some(ty) => self.roots.push(Root::whole(param, ty)),
                None => self.values.push(param),
            }
        }
        if self.one_in(10) {
            self.module[self.func].control = function_control::DontInline;
        }
        let needs_uniform_flow =
            self.features.intersects(Features::SHARED | Features::DERIVATIVES) && self.one_in(3);
        self.is_uniform = needs_uniform_flow;
        if self.one_in(3) {
            self.counted_loop(Type::U32);
        }
        self.statements(6);
        if self.block.is_some() {
            self.leave();
        }
        self.callees.push(Callee {
            func: self.func,
            cost: self.cost,
            needs_uniform_flow,
            may_kill: self.has_killed,
        });
        self.roots.truncate(globals);
        self.values.clear();
    }

    fn call(&mut self, accepts: impl Fn(Type) -> bool) -> Option<Value> {
        let is_callable = |callee: &&Callee| {
            accepts(self.module[callee.func].result)
                && callee.cost * self.trips <= MAX_CALL_COST
                && (self.exits.may_kill || !callee.may_kill)
        };
        let callees: Vec<Callee> = self.callees.iter().filter(is_callable).copied().collect();
        let callee = self.rng.choice(callees)?;
        let mut args = Vec::new();
        for param in self.module.params(self.module[callee.func].entry).to_vec() {
            let Some(ty) = self.module.types.pointee(self.ty(param)) else {
                args.push(self.value(self.ty(param)));
                continue;
            };
            // Pointer parameters may not alias one another.
            let free = self.root(|g, root| {
                root.ty == ty
                    && root.is_writable
                    && g.can_pass(root)
                    && !args.contains(&root.pointer)
            });
            let root = free.filter(|_| self.rng.bool()).unwrap_or_else(|| {
                let value = self.value(ty);
                Root::whole(self.local_with(value), ty)
            });
            args.push(root.pointer);
            self.roots.push(root);
        }
        provided(self.is_uniform || !callee.needs_uniform_flow)?;
        self.cost += callee.cost * self.trips;
        if callee.may_kill {
            (self.has_left, self.has_killed, self.is_uniform) = (true, true, false);
        }
        Some(self.build().call(callee.func, &args))
    }

    pub fn call_for(&mut self, ty: Type) -> Option<Value> {
        self.call(|result| result == ty)
    }

    pub fn call_any(&mut self, _: Type) -> Option<()> {
        let result = self.call(|_| true)?;
        if self.ty(result) != Type::VOID {
            self.observe(result);
        }
        Some(())
    }

    /// A kernel gets as arguments the buffers that a shader has bound.
    fn kernel_arguments(&mut self, params: &[Value]) {
        let words = |pointer, count| Root::viewed(pointer, Type::U32, View::Words(count));
        if self.has(Features::STORAGE) {
            self.roots.extend([words(params[0], SLOT_WORDS), words(params[1], SLOT_WORDS)]);
        }
        self.roots.push(Root { is_writable: false, ..words(params[2], SLOT_WORDS) });
        (self.interface.table, self.interface.counters) = (params[3], params[5]);
        self.interface.sink = Some(words(params[4], 4));
    }

    fn main(&mut self, uninitialised: &[Root]) {
        let words = self.module.types.pointer(storage_class::CrossWorkgroup, Type::U32);
        let (params, statements) =
            (if self.is_kernel() { &[words; 6][..] } else { &[] }, self.rng.u32(3..24));
        let params = self.begin("main", Type::VOID, params, statements);
        self.entry_point();
        if self.is_kernel() {
            self.kernel_arguments(&params);
        }
        let output = self.interface.sink.filter(|sink| sink.view == View::Whole);
        let share = self.roots.iter().copied().find(|root| root.view == View::Share);
        for &root in uninitialised.iter().chain(&output).chain(&share) {
            let (pointer, value) = (self.point_into(root, root.ty), self.constant(root.ty));
            self.build().store(pointer, value);
        }
        while self.block.is_some() && self.budget > 0 {
            self.statements(8);
            if self.block.is_some() {
                self.call_any(Type::VOID);
            }
        }
        if self.block.is_some() {
            self.leave();
        }
    }

    fn entry_point(&mut self) {
        let size = [self.interface.invocations, 1, 1];
        let (model, mode) = match self.features {
            features if features.contains(Features::VERTEX) => (execution_model::Vertex, None),
            features if features.contains(Features::FRAGMENT) => {
                (execution_model::Fragment, Some((execution_mode::OriginUpperLeft, &[][..])))
            }
            _ if self.is_kernel() => {
                (execution_model::Kernel, Some((execution_mode::LocalSize, &size[..])))
            }
            _ => (execution_model::GLCompute, Some((execution_mode::LocalSize, &size[..]))),
        };
        let module = &mut self.module;
        let listed =
            if module.header.version < 4 { Modes::INPUT | Modes::OUTPUT } else { Modes::all() };
        let interface = module
            .globals
            .iter()
            .copied()
            .filter(|&global| listed.intersects(module.mode(global)))
            .collect();
        module.entry_points.push(EntryPoint {
            model,
            name: "main".into(),
            function: self.func,
            interface,
        });
        let mode = mode.map(|(mode, literals)| ExecutionMode {
            mode,
            literals: literals.into(),
            values: Vec::new(),
        });
        module[self.func].modes.extend(mode);
    }
}
