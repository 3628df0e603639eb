//! Which scalars of its inputs or outputs a stage reads and writes.

use super::varyings::Varyings;
use nirvana_ir::{Flags, Module, Op, Swizzle, Table, Type, Value};
use std::ops::Range;

/// The scalars that a pointer reaches, or that a loaded value holds.
#[derive(Clone)]
pub struct View {
    /// An index into the variables.
    pub varying: usize,
    pub scalars: Range<usize>,
    /// Whether it is just these scalars, in order, rather than somewhere among them.
    pub exact: bool,
    /// Its next index chooses a vertex.
    per_vertex: bool,
}

impl View {
    pub fn is_exact(&self) -> bool {
        self.exact && !self.per_vertex
    }

    fn step(&mut self, varyings: &Varyings, whole: Type, index: Option<u64>) {
        if std::mem::take(&mut self.per_vertex) {
            return;
        }
        match index.and_then(|index| varyings.part(whole, index)).filter(|_| self.exact) {
            Some(part) => {
                self.scalars = self.scalars.start + part.start..self.scalars.start + part.end
            }
            None => self.exact = false,
        }
    }
}

#[derive(Default)]
pub struct Accesses {
    /// For each scalar.
    pub is_read: Vec<bool>,
    /// For each variable, whether anything but a plain load, store or chain uses its address.
    pub escapes: Vec<bool>,
    pub addresses: Vec<(Value, View)>,
    pub stores: Vec<(Value, View)>,
    /// The loads, and the parts extracted from them.
    pub values: Vec<(Value, View)>,
}

impl Accesses {
    pub fn new(m: &Module, varyings: &Varyings) -> Self {
        let (is_read, escapes) =
            (vec![false; varyings.scalars.len()], vec![false; varyings.variables.len()]);
        let mut this = Self { is_read, escapes, ..Self::default() };
        let mut views: Table<Value, Option<View>> = Table::default();
        for (varying, known) in varyings.variables.iter().enumerate() {
            let (scalars, per_vertex) = (known.scalars.clone(), known.per_vertex);
            views[known.variable] = Some(View { varying, scalars, exact: true, per_vertex });
        }
        let named = m.globals.iter().flat_map(|&global| m.args(global)).chain(&m.pinned);
        named.for_each(|&value| this.use_whole(m, value, &views));
        for &block in m.cfg().blocks() {
            for inst in m.insts(block) {
                if let Some(view) = this.visit(m, inst, varyings, &views) {
                    let list = if m.op(inst) == Op::Chain {
                        &mut this.addresses
                    } else {
                        &mut this.values
                    };
                    list.push((inst, view.clone()));
                    views[inst] = Some(view);
                }
            }
            let passed = m.edges(block).iter().flat_map(|edge| &m[edge.args]);
            passed.for_each(|&arg| this.use_whole(m, arg, &views));
        }
        this
    }

    /// Notes an instruction's uses, and gives the view of its result if it has one.
    fn visit(
        &mut self,
        m: &Module,
        inst: Value,
        varyings: &Varyings,
        views: &Table<Value, Option<View>>,
    ) -> Option<View> {
        let (args, is_plain) = (m.args(inst), !m[inst].flags.contains(Flags::VOLATILE));
        let mut view = args.first().and_then(|&first| views[first].clone());
        let mut rest = args.get(1..).unwrap_or_default();
        match (m.op(inst), &mut view) {
            (Op::Chain, Some(view)) => {
                let mut ty = m.types.pointee(m.ty(args[0]));
                for index in rest.iter().map(|&index| m.as_const(index)) {
                    view.step(varyings, ty.unwrap_or(Type::VOID), index);
                    ty = ty.and_then(|ty| m.types.part(ty, index.unwrap_or(0) as u32));
                }
            }
            (Op::Extract, Some(view)) => view.step(varyings, m.ty(args[0]), Some(m[inst].imm)),
            (Op::Load, Some(_)) if is_plain => {}
            (Op::Store, Some(_)) if is_plain => {
                self.stores.extend(view.take().map(|view| (inst, view)))
            }
            (Op::Shuffle, _) => {
                let first_lanes = m.ty(args[0]).lanes();
                for pick in (0..m.ty(inst).lanes()).map(|lane| Swizzle(m[inst].imm).get(lane)) {
                    let (source, lane) =
                        if pick < first_lanes { (0, pick) } else { (1, pick - first_lanes) };
                    if let Some(mut view) =
                        views[args[source]].clone().filter(|_| pick != Swizzle::UNDEFINED)
                    {
                        view.step(varyings, m.ty(args[source]), Some(lane.into()));
                        self.is_read[view.scalars].fill(true);
                    }
                }
                return None;
            }
            _ => (view, rest) = (None, args),
        }
        rest.iter().for_each(|&arg| self.use_whole(m, arg, views));
        view
    }

    fn use_whole(&mut self, m: &Module, value: Value, views: &Table<Value, Option<View>>) {
        if let Some(view) = &views[value] {
            self.is_read[view.scalars.clone()].fill(true);
            self.escapes[view.varying] |= m.types.pointee(m.ty(value)).is_some();
        }
    }
}
