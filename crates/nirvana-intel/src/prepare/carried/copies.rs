//! Copies that need a loop, as calls of functions that are inlined later. Only kernels have them.

use nirvana_ir::spv::{built_in, decoration, storage_class};
use nirvana_ir::{Edge, Func, MemoryAccess, Module, Op, Type, Value};
use nirvana_passes::lower::Term;
use rustc_hash::FxHashMap;

/// Selection spells out a copy of up to this many bytes.
const MAX_UNROLLED_BYTES: u64 = 256;

#[derive(Default)]
pub struct Copies {
    loops: FxHashMap<[Type; 3], Func>,
    built_ins: FxHashMap<u32, Value>,
    event: Option<Type>,
}

impl Copies {
    /// A `copy_bytes` that is long, or whose length is computed.
    pub fn bytes<'e>(&mut self, inst: Term<'e>) -> Option<Term<'e>> {
        let [to, from, size] = inst.args();
        let known = size.known().map(|known| known.bits());
        if known.is_some_and(|size| size <= MAX_UNROLLED_BYTES) {
            return None;
        }
        let alignment = MemoryAccess::from_imm(inst.imm()).alignment.max(1);
        let log = (known.unwrap_or(1) | u64::from(alignment) | 4).trailing_zeros();
        let [to, from] = [to, from].map(|pointer| {
            let class = pointer.module().types.storage_class(pointer.ty()).unwrap_or_default();
            let ty = pointer.builder().types.pointer(class, Type::uint(8 << log));
            pointer.cast(ty)
        });
        let one = size.int(1);
        Some(self.call([to, from, size.int(0), size >> log, one, one, one]))
    }

    /// An asynchronous copy of a workgroup, whose invocations take the elements in turn.
    pub fn shared<'e>(&mut self, inst: Term<'e>) -> Option<Term<'e>> {
        let [_, to, from, count, stride, event] = inst.args();
        let first = self.built_in(count, built_in::LocalInvocationIndex, 1);
        let sizes = self.built_in(count, built_in::WorkgroupSize, 3);
        let step = sizes.part(0) * sizes.part(1) * sizes.part(2);
        let fills_shared = to.module().types.storage_class(to.ty())? == storage_class::Workgroup;
        let (one, stride) = (count.int(1), stride.like(count));
        let [to_stride, from_stride] = if fills_shared { [one, stride] } else { [stride, one] };
        self.call([to, from, first, count, step, to_stride, from_stride]);
        self.event = Some(event.ty());
        Some(event)
    }

    /// Waiting needs no event, so none has to be kept in memory.
    pub fn forget_events(&self, m: &mut Module) {
        let Some(event) = self.event else { return };
        m.rewrite(|b, inst| match b.op(inst) {
            Op::Load if b.ty(inst) == event => Some(b.zero(event)),
            Op::Store if b.ty(b.arg(inst, 1)) == event => {
                b.remove(inst);
                Some(inst)
            }
            _ => None,
        });
    }

    fn built_in<'e>(&mut self, like: Term<'e>, which: u32, lanes: u32) -> Term<'e> {
        let loaded = like.build(|b| {
            let variable = *self.built_ins.entry(which).or_insert_with(|| {
                let variable =
                    b.add_global(storage_class::Input, Type::U32.with_lanes(lanes), None);
                b.decorate(variable, decoration::BuiltIn, &[which]);
                b.entry_points.iter_mut().for_each(|entry| entry.interface.push(variable));
                variable
            });
            b.load(variable)
        });
        loaded.resize(like.ty(), false)
    }

    fn call<'e>(&mut self, args: [Term<'e>; 7]) -> Term<'e> {
        let types = [args[0].ty(), args[1].ty(), args[2].ty()];
        args[0].build(|b| {
            let function = *self.loops.entry(types).or_insert_with(|| copy_loop(b, types));
            b.call(function, &args.map(|arg| arg.value))
        })
    }
}

/// `for i in (first..end).step_by(step) { to[i * to_stride] = from[i * from_stride] }`
fn copy_loop(m: &mut Module, [to, from, number]: [Type; 3]) -> Func {
    let function = m.add_function(Type::VOID, &[to, from, number, number, number, number, number]);
    let (entry, [header, body, exit]) = (m[function].entry, [(); 3].map(|()| m.add_block()));
    let [to, from, first, end, step, to_stride, from_stride] =
        std::array::from_fn(|at| m.params(entry)[at]);
    let index = m.add_param(header, number);
    let mut b = m.append_to(entry);
    b.branch(header, &[first]);

    b.move_to(header);
    let goes_on = b.ult(index, end);
    b.branch_if(goes_on, Edge::to(body), Edge::to(exit), None);

    b.move_to(body);
    let [to, from] = [(to, to_stride), (from, from_stride)].map(|(base, stride)| {
        let (element, ty) = (b.imul(index, stride), b.ty(base));
        b.emit(Op::PtrChain, ty, &[base, element], 0)
    });
    let element = b.load(from);
    b.store(to, element);
    let next = b.iadd(index, step);
    b.branch(header, &[next]);

    b.move_to(exit);
    b.ret(None);
    function
}
