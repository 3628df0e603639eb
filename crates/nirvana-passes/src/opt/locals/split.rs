//! Splits a local struct, array or matrix into a variable for each part, as deep as chains with
//! constant indices reach into it.

use super::survey::{Access, Local, NONE, Survey, path};
use nirvana_ir::analysis::Cfg;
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
    let mut survey = Survey::new(m, &cfg);
    let changed = split(m, &cfg, &mut survey);
    for access in survey.instructions() {
        if survey.local_of(access.pointer(m)).is_some_and(|local| local.is_split) {
            m.remove(access.inst);
        }
    }
    changed
}

fn is_candidate(local: &Local) -> bool {
    local.has_fixed_parts && !local.escapes && !local.ty.is_numeric() && local.loads > 0
}

/// Keeps the survey up to date. What is left of the accesses to a split variable is for the caller
/// to remove.
pub(super) fn split(m: &mut Module, cfg: &Cfg, survey: &mut Survey) -> bool {
    if !survey.locals.iter().any(is_candidate) {
        return false;
    }
    let mut tree = Tree { nodes: survey.locals.iter().map(|local| Node::new(local.ty)).collect() };
    tree.plan(m, survey);
    let roots = survey.locals.len();
    for root in 0..roots {
        if tree.nodes[root].is_split() {
            let variable = survey.locals[root].variable;
            survey.locals[root].is_split = true;
            tree.declare(m, root, variable, m.args(variable).first().copied(), survey);
        }
    }
    if survey.locals.len() == roots {
        return false;
    }
    for entry in &mut m.entry_points {
        for at in 0..entry.interface.len() {
            let root = survey.pointers[entry.interface[at]].local as usize;
            if survey.locals.get(root).is_some_and(|local| local.is_split) {
                tree.each_variable(root, &mut |part| entry.interface.push(part));
            }
        }
    }
    let room = Vec::with_capacity(survey.accesses.len() * 5 / 4);
    for access in std::mem::replace(&mut survey.accesses, room) {
        let root = survey.pointers[access.pointer(m)].local as usize;
        if survey.locals.get(root).is_some_and(|local| local.is_split) {
            tree.split_access(m, cfg, survey, access, root);
        } else {
            survey.accesses.push(access);
        }
    }
    true
}

/// The first nodes are the locals themselves.
struct Tree {
    nodes: Vec<Node>,
}

impl Tree {
    /// Grows the tree along every access.
    fn plan(&mut self, m: &Module, survey: &Survey) {
        let mut accesses = Vec::new();
        let allowance = |local: &Local| PARTS_FOR_AN_ACCESS * u64::from(local.loads + local.stores);
        let mut budgets: Vec<u64> = survey.locals.iter().map(allowance).collect();
        for inst in survey.instructions().map(|access| access.inst) {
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

    fn declare(
        &mut self,
        m: &mut Module,
        node: usize,
        whole: Value,
        initial: Option<Value>,
        survey: &mut Survey,
    ) {
        for (index, part) in self.parts(node).enumerate() {
            let ty = self.nodes[part].ty;
            let initial = initial.and_then(|initial| match m.op(initial) {
                Op::ConstComposite => Some(m.arg(initial, index)),
                Op::Null => Some(m.zero(ty)),
                _ => None,
            });
            self.declare(
                m,
                part,
                whole,
                initial.filter(|&initial| m.op(initial) != Op::Undef),
                survey,
            );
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
            m.place(variable, m[whole].block(), whole);
        } else {
            m.globals.push(variable);
        }
        survey.add(m, variable);
    }

    fn split_access(
        &self,
        m: &mut Module,
        cfg: &Cfg,
        survey: &mut Survey,
        access: Access,
        root: usize,
    ) {
        let Access { inst, mark } = access;
        if mark.is_some() {
            if survey.locals[root].variable == access.pointer(m) {
                m.resolve_args(mark);
                self.mark_parts(m, root, access, &mut survey.accesses);
            }
            return;
        }
        match m.op(inst) {
            Op::Variable => self.each_variable(root, &mut |inst| {
                survey.accesses.push(Access { inst, mark: Value::NONE })
            }),
            Op::Load | Op::Store => {
                let prev = m[inst].prev();
                let is_redirected = self.redirect(m, inst, root);
                let mut new =
                    if prev.is_some() { m[prev].next() } else { m[m[inst].block()].first() };
                while new != inst {
                    survey.add_access(m, cfg, new);
                    new = m[new].next();
                }
                if is_redirected {
                    return survey.add_access(m, cfg, inst);
                }
            }
            _ => {}
        }
        survey.accesses.push(access);
    }

    fn each_variable(&self, node: usize, visit: &mut impl FnMut(Value)) {
        if let Some(variable) = self.nodes[node].variable.some() {
            visit(variable);
        }
        self.parts(node).for_each(|part| self.each_variable(part, visit));
    }

    /// Declares each part to a debugger, by adding its index to the declaration of the whole.
    fn mark_parts(
        &self,
        m: &mut Module,
        node: usize,
        of_whole: Access,
        accesses: &mut Vec<Access>,
    ) {
        let Access { inst, mark: whole } = of_whole;
        for (index, part) in self.parts(node).enumerate() {
            let (mark, mut args) =
                (m.duplicate(whole, |arg| arg), Values::from_slice(m.args(whole)));
            args.push(m.const_u32(index as u32));
            args[1] = self.nodes[part].variable.some().unwrap_or(args[1]);
            m.set_args(mark, &args);
            if self.nodes[part].is_split() {
                self.mark_parts(m, part, Access { inst, mark }, accesses);
            } else {
                m.add_mark(inst, mark);
                accesses.push(Access { inst, mark });
            }
        }
    }

    /// Returns whether the access itself has changed, rather than being left behind.
    fn redirect(&self, m: &mut Module, inst: Value, root: usize) -> bool {
        let indices = path(m, m.arg(inst, 0));
        let (node, used) = self.find(m, root, &indices);
        let mut b = m.before(inst);
        if let Some(mut pointer) = self.nodes[node].variable.some() {
            if used < indices.len() {
                pointer = b.chain(pointer, &indices[used..]);
            }
            m.args_mut(inst)[0] = pointer;
            m[inst].imm = 0;
            m[inst].flags -= Flags::SPECULATABLE;
        } else if b.op(inst) == Op::Load {
            let parts: Values = self.parts(node).map(|part| self.load(&mut b, part)).collect();
            m.morph(inst, Op::Construct, &parts, 0);
            m[inst].flags &= Flags::MARKED | Flags::NON_UNIFORM | Flags::DECORATED;
        } else {
            let value = b.arg(inst, 1);
            self.store(&mut b, node, value);
            return false;
        }
        true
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
