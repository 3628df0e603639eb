//! Splits a local struct, array or matrix into a variable for each part, as deep as chains with
//! constant indices reach into it.

use super::survey::{Access, Local, NONE, Survey, path};
use crate::opt::graph::forward;
use nirvana_ir::{Builder, Flags, Module, Notes, Op, Props, Type, Value, Values};

const MAX_DEPTH: usize = 16;
/// Loading or storing a split composite costs an instruction for each part. This many parts are
/// allowed for each access that gains from the split.
const PARTS_FOR_AN_ACCESS: u64 = 64;

/// A part of a variable.
#[derive(Clone, Copy)]
struct Node {
    ty: Type,
    /// Its own parts, which follow one another.
    first_part: u32,
    parts: u32,
    /// It is indexed by something other than a constant, so it stays in one piece.
    indivisible: bool,
    variable: Value,
}

impl Node {
    fn new(ty: Type) -> Self {
        Self { ty, first_part: NONE, parts: 0, indivisible: false, variable: Value::NONE }
    }

    fn is_split(&self) -> bool {
        self.parts > 0 && !self.indivisible
    }
}

pub fn split_aggregates(m: &mut Module) -> bool {
    let cfg = m.cfg();
    let survey = Survey::new(m, &cfg);
    split(m, &survey)
}

fn is_candidate(local: &Local) -> bool {
    local.has_fixed_parts && !local.escapes && !local.ty.is_numeric() && local.loads > 0
}

pub(super) fn split(m: &mut Module, survey: &Survey) -> bool {
    if !survey.locals.iter().any(is_candidate) {
        return false;
    }
    let mut tree = Tree { nodes: survey.locals.iter().map(|local| Node::new(local.ty)).collect() };
    let accesses = tree.plan(m, survey);
    if accesses.is_empty() {
        return false;
    }
    for (root, local) in survey.locals.iter().enumerate() {
        if tree.nodes[root].is_split() {
            let initial = m.args(local.variable).first().copied();
            tree.declare(m, root, local.variable, initial);
        }
    }
    if m.debug.has_marks() {
        tree.split_marks(m, survey);
    }
    for (inst, root) in accesses {
        tree.redirect(m, inst, root);
    }
    m.resolve_aliases();
    true
}

/// The first nodes are the locals themselves.
struct Tree {
    nodes: Vec<Node>,
}

impl Tree {
    /// Grows the tree along every access, and lists those to the variables that are then split.
    fn plan(&mut self, m: &Module, survey: &Survey) -> Vec<(Value, usize)> {
        let mut accesses = Vec::new();
        let allowance = |local: &Local| PARTS_FOR_AN_ACCESS * u64::from(local.loads + local.stores);
        let mut budgets: Vec<u64> = survey.locals.iter().map(allowance).collect();
        for inst in
            survey.accesses.iter().filter(|access| access.mark.is_none()).map(|access| access.inst)
        {
            if matches!(m.op(inst), Op::Load | Op::Store) || m.op(inst).is(Props::LIFETIME) {
                let pointer = m.arg(inst, 0);
                if survey.local_of(pointer).is_some_and(is_candidate) {
                    let root = survey.pointers[pointer].local as usize;
                    self.grow(m, root, &path(m, pointer), &mut budgets[root]);
                    accesses.push((inst, root));
                }
            }
        }
        for &(inst, root) in &accesses {
            let (node, _) = self.find(m, root, &path(m, m.arg(inst, 0)));
            if self.nodes[root].is_split() && !self.afford(node, &mut budgets[root]) {
                self.nodes[root].indivisible = true;
            }
        }
        for (root, local) in survey.locals.iter().enumerate() {
            let is_plain = |&initial: &Value| m.op(initial).is(Props::CONSTANT);
            self.nodes[root].indivisible |= !m.args(local.variable).iter().all(is_plain);
        }
        accesses.retain(|&(_, root)| self.nodes[root].is_split());
        accesses
    }

    fn grow(&mut self, m: &Module, mut node: usize, path: &[Value], budget: &mut u64) {
        for &index in path.iter().take(MAX_DEPTH) {
            let Node { ty, parts, .. } = self.nodes[node];
            let count = m
                .part_count(ty)
                .filter(|&count| !ty.is_numeric() && (parts > 0 || u64::from(count) <= *budget));
            let index = m.as_const(index).filter(|&index| index < count.unwrap_or(0).into());
            let (Some(count), Some(index)) = (count, index) else {
                self.nodes[node].indivisible = true;
                return;
            };
            if parts == 0 {
                *budget -= u64::from(count);
                (self.nodes[node].first_part, self.nodes[node].parts) =
                    (self.nodes.len() as u32, count);
                self.nodes
                    .extend((0..count).filter_map(|part| m.types.part(ty, part)).map(Node::new));
            }
            node = self.nodes[node].first_part as usize + index as usize;
        }
    }

    fn parts(&self, node: usize) -> std::ops::Range<usize> {
        let node = &self.nodes[node];
        if node.is_split() {
            node.first_part as usize..(node.first_part + node.parts) as usize
        } else {
            0..0
        }
    }

    fn afford(&self, node: usize, budget: &mut u64) -> bool {
        let Some(left) = budget.checked_sub(self.parts(node).len() as u64) else { return false };
        *budget = left;
        self.parts(node).all(|part| self.afford(part, budget))
    }

    /// The node that a path ends at or inside, and how many of its indices lead there.
    fn find(&self, m: &Module, mut node: usize, path: &[Value]) -> (usize, usize) {
        let mut used = 0;
        while let Some(index) = path
            .get(used)
            .and_then(|&index| m.as_const(index))
            .filter(|_| self.nodes[node].is_split())
        {
            node = self.nodes[node].first_part as usize + index as usize;
            used += 1;
        }
        (node, used)
    }

    fn declare(&mut self, m: &mut Module, node: usize, whole: Value, initial: Option<Value>) {
        for (index, part) in self.parts(node).enumerate() {
            let ty = self.nodes[part].ty;
            let initial = initial.and_then(|initial| match m.op(initial) {
                Op::ConstComposite => Some(m.arg(initial, index)),
                Op::Null => Some(m.zero(ty)),
                _ => None,
            });
            self.declare(m, part, whole, initial.filter(|&initial| m.op(initial) != Op::Undef));
        }
        if self.nodes[node].is_split() {
            return;
        }
        let class = m.types.storage_class(m.ty(whole)).expect("a variable is a pointer");
        let ty = m.types.pointer(class, self.nodes[node].ty);
        let notes = pointer_notes(m, self.nodes[node].ty);
        let variable = m.make_variable(ty, initial, notes);
        self.nodes[node].variable = variable;
        if m[whole].block().is_some() {
            return m.place(variable, m[whole].block(), whole);
        }
        m.globals.push(variable);
        // Listing more than is used is allowed, and `dead-declarations` trims the lists.
        if m.header.version >= 4 {
            m.entry_points.iter_mut().for_each(|entry| entry.interface.push(variable));
        }
    }

    fn split_marks(&self, m: &mut Module, survey: &Survey) {
        for &Access { inst, mark } in survey.accesses.iter().filter(|access| access.mark.is_some())
        {
            m.resolve_args(mark);
            let pointer = m.arg(mark, 1);
            if survey.local_of(pointer).is_some_and(|local| local.variable == pointer) {
                self.mark_parts(m, survey.pointers[pointer].local as usize, mark, inst);
            }
        }
    }

    /// Declares each part to a debugger, by adding its index to the declaration of the whole.
    fn mark_parts(&self, m: &mut Module, node: usize, whole: Value, before: Value) {
        for (index, part) in self.parts(node).enumerate() {
            let (mark, mut args) =
                (m.duplicate(whole, |arg| arg), Values::from_slice(m.args(whole)));
            args.push(m.const_u32(index as u32));
            args[1] = self.nodes[part].variable.some().unwrap_or(args[1]);
            m.set_args(mark, &args);
            if self.nodes[part].is_split() {
                self.mark_parts(m, part, mark, before);
            } else {
                m.add_mark(before, mark);
            }
        }
    }

    fn redirect(&self, m: &mut Module, inst: Value, root: usize) {
        m.resolve_args(inst);
        let indices = path(m, m.arg(inst, 0));
        let (node, used) = self.find(m, root, &indices);
        let mut b = m.before(inst);
        if b.op(inst).is(Props::LIFETIME) {
            m.remove(inst);
        } else if let Some(mut pointer) = self.nodes[node].variable.some() {
            if used < indices.len() {
                pointer = b.chain(pointer, &indices[used..]);
            }
            m.args_mut(inst)[0] = pointer;
            m[inst].imm = 0;
            m[inst].flags -= Flags::SPECULATABLE;
        } else if b.op(inst) == Op::Load {
            let value = self.load(&mut b, node);
            forward(m, inst, value);
        } else {
            let value = b.arg(inst, 1);
            self.store(&mut b, node, value);
            m.remove(inst);
        }
    }

    fn load(&self, b: &mut Builder, node: usize) -> Value {
        if let Some(variable) = self.nodes[node].variable.some() {
            return b.load(variable);
        }
        let parts: Values = self.parts(node).map(|part| self.load(b, part)).collect();
        b.construct(self.nodes[node].ty, &parts)
    }

    fn store(&self, b: &mut Builder, node: usize, value: Value) {
        if let Some(variable) = self.nodes[node].variable.some() {
            b.store(variable, value);
        }
        for (index, part) in self.parts(node).enumerate() {
            let value = b.extract(value, index as u32);
            self.store(b, part, value);
        }
    }
}

/// A variable that holds device addresses must say whether they may alias.
fn pointer_notes(m: &mut Module, ty: Type) -> Notes {
    use nirvana_ir::spv::{decoration::AliasedPointer, storage_class::PhysicalStorageBuffer};
    if m.types.storage_class(m.types.without_arrays(ty)) != Some(PhysicalStorageBuffer) {
        return Notes::NONE;
    }
    m.add_decoration(Notes::NONE, nirvana_ir::Note::WHOLE, AliasedPointer, &[])
}
