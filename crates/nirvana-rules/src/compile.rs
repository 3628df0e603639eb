//! Writes rules as the Rust source of the matcher's [tables](crate::table).

use crate::table::*;
use crate::{Id, Needs, Node, Rule, Term};
use nirvana_ir::{Op, Props};
use std::array::from_fn;
use std::fmt::Debug;

fn is_literal(rule: &Rule, id: Id) -> bool {
    matches!(rule.node(id).term, Term::Integer(_) | Term::Real(_))
}

/// The steps that match a pattern, with the operands of the nodes in the mask `swapped` exchanged.
fn steps(rule: &Rule, swapped: u32) -> Vec<Step> {
    let (mut steps, mut users) = (Vec::<Step>::new(), vec![0]);
    while let Some(user) = users.pop() {
        for (&node, at) in rule.node(user).term.operands().iter().zip(0..) {
            let test = match rule.node(node).term {
                _ if steps.iter().any(|step| step.node == node) => Test::Bound,
                Term::Fixed(value) if is_literal(rule, value) => Test::IsLiteral(value),
                Term::Known | Term::Uniform | Term::Fixed(_) => Test::IsConstant,
                Term::Splat(_) => Test::IsSplat,
                Term::Apply(op, _) => Test::Is(op),
                _ => Test::Anything,
            };
            if matches!(test, Test::IsSplat | Test::Is(_)) {
                users.push(node);
            }
            let operand = if swapped >> user & 1 == 1 && at < 2 { 1 - at } else { at };
            steps.push(Step { user, operand, node, test });
        }
    }
    steps
}

/// The pattern in every order of its commutative operands.
fn commuted(rule: &Rule) -> Vec<Vec<Step>> {
    let mut masks = vec![0];
    for (at, node) in rule.pattern().iter().enumerate() {
        if matches!(node.term, Term::Apply(op, [x, y, ..]) if op.is(Props::COMMUTATIVE) && x != y) {
            masks = masks.iter().flat_map(|mask| [*mask, mask | 1 << at]).collect();
        }
    }
    masks.into_iter().map(|swapped| steps(rule, swapped)).collect()
}

/// The fewest instructions that a node of the result adds.
fn cost(rule: &Rule, id: Id) -> usize {
    let node = rule.node(id);
    if node.constant || usize::from(id) < rule.pattern_len {
        return 0;
    }
    let may_vanish = matches!(node.term, Term::Apply(Op::U2U | Op::S2S | Op::F2F | Op::Bitcast, _));
    usize::from(!may_vanish)
        + node.term.operands().iter().map(|&operand| cost(rule, operand)).sum::<usize>()
}

/// Rules that leave fewer instructions are tried first, and among those, the larger patterns.
fn priority(rule: &Rule) -> (usize, isize) {
    let matched = rule.pattern().iter().filter(|node| node.term.is_operation()).count();
    let added = cost(rule, rule.result);
    (added.min(1), added as isize - matched as isize)
}

/// The step that binds the node at a path of operands from the root.
fn step_at<'s>(form: &'s [Step], path: &[usize]) -> Option<&'s Step> {
    let (&operand, above) = path.split_last()?;
    let user = if above.is_empty() { 0 } else { step_at(form, above)?.node };
    form.iter().find(|step| step.user == user && usize::from(step.operand) == operand)
}

/// The matched instructions that a node of the result keeps, as a mask.
fn kept(rule: &Rule, id: Id) -> u32 {
    let below = rule.node(id).term.operands().iter().map(|&operand| kept(rule, operand));
    below.fold(u32::from(usize::from(id) < rule.pattern_len) << (id % 32), |all, mask| all | mask)
}

/// Whether a rule can fire only if the root is a node's one user.
fn needs_only_use(rule: &Rule, form: &[Step], id: Id) -> bool {
    let (kept_anyway, spared) = (kept(rule, rule.result), kept(rule, id));
    let is_used_once = form.iter().filter(|step| step.node == id).count() == 1;
    if !rule.node(id).term.is_operation() || kept_anyway >> id & 1 == 1 || !is_used_once {
        return false;
    }
    let dies = |(node, at): &(&Node, u32)| {
        node.term.is_operation() && (kept_anyway | spared) >> at & 1 == 0
    };
    let least_freed = cost(rule, rule.result) + usize::from(rule.needs.contains(Needs::SHRINKS));
    rule.needs.contains(Needs::SINGLE_USE)
        || rule.pattern().iter().zip(0..).filter(dies).count() < least_freed
}

fn accepts(rule: &Rule, step: &Step, key: u8, keyed: &[Op]) -> bool {
    let (node, op) = (rule.node(step.node), key.checked_sub(OTHER_KEY + 1));
    let op = op.map(|index| keyed[usize::from(index)]);
    match node.term {
        Term::Input => {
            let asks = |node: &Node| matches!(node.term, Term::Query(_, of) if of == step.node);
            key != OPAQUE_KEY || !rule.nodes.iter().any(asks)
        }
        Term::Splat(_) => op == Some(Op::Construct),
        Term::Apply(pattern, _) => op.is_some_and(|op| matches(pattern, op)),
        Term::Fixed(value) if is_literal(rule, value) => {
            let literals =
                node.kind.widths().iter().flat_map(|&w| rule.node(value).term.literal(w));
            literals.map(|literal| constant_key(literal.bits())).any(|known| known == key)
        }
        _ => key < CONSTANT_KEYS,
    }
}

fn index(len: usize) -> u16 {
    len.try_into().expect("a table of rules has under 65,536 items")
}

fn append<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Span {
    let start = index(table.len());
    table.extend(items);
    Span(start, index(table.len()))
}

fn intern<T: PartialEq>(table: &mut Vec<T>, item: T) -> u16 {
    index(table.iter().position(|known| *known == item).unwrap_or_else(|| {
        table.push(item);
        table.len() - 1
    }))
}

struct Candidate<'r> {
    rule: &'r Rule,
    steps: Vec<Step>,
    placed: Form,
}

#[derive(Default)]
struct Index {
    /// The operations that have keys of their own.
    keyed: Vec<Op>,
    masks: Vec<u64>,
    rows: Vec<Vec<u16>>,
    forms: Vec<Form>,
}

impl Index {
    fn key_count(&self) -> u8 {
        OTHER_KEY + 1 + self.keyed.len() as u8
    }

    fn group(&mut self, arity: usize, members: &[&Candidate]) -> Group {
        let mask = |test: &dyn Fn(&Candidate) -> bool| {
            members.iter().enumerate().map(|(bit, form)| u64::from(test(form)) << bit).sum::<u64>()
        };
        let mut row = |path: &[usize]| {
            let row = (0..self.key_count()).map(|key| {
                let accepted = mask(&|form| {
                    let step = step_at(&form.steps, path);
                    step.is_none_or(|step| accepts(form.rule, step, key, &self.keyed))
                });
                intern(&mut self.masks, accepted)
            });
            let row = row.collect();
            intern(&mut self.rows, row)
        };
        let rows = from_fn(|operand| row(&[operand]));
        let inner_rows = from_fn(|operand| from_fn(|inner| row(&[operand, inner])));
        let unequal = mask(&|form| {
            let node = |back| step_at(&form.steps, &[arity - back]).map(|step| step.node);
            !(2..=KEYED_OPERANDS).contains(&arity) || node(1) != node(2)
        });
        let distinct = mask(&|form| {
            let paths: [&[usize]; 6] = [&[0], &[1], &[0, 0], &[0, 1], &[1, 0], &[1, 1]];
            let nodes = paths.map(|path| step_at(&form.steps, path).map(|step| step.node));
            (1..nodes.len()).all(|at| nodes[at].is_none() || !nodes[..at].contains(&nodes[at]))
        });
        let shared = from_fn(|operand| {
            mask(&|Candidate { rule, steps, .. }| {
                step_at(steps, &[operand])
                    .is_none_or(|step| !needs_only_use(rule, steps, step.node))
            })
        });
        let forms = members.iter().map(|form| Form { ..form.placed });
        Group {
            unequal,
            rows,
            inner_rows,
            distinct,
            shared,
            first_form: append(&mut self.forms, forms).0,
        }
    }
}

fn table<T: Debug>(name: &str, ty: &str, items: &[T]) -> String {
    let lines: String = items.iter().map(|item| format!("{item:?},\n")).collect();
    format!("pub static {name}: [{ty}; {}] = [\n{lines}];\n", items.len())
}

/// The source of the tables, for a module that has the names of their types and variants in scope.
pub fn compile(rules: &[Rule]) -> String {
    let mut rules: Vec<_> = rules.iter().collect();
    rules.sort_by_key(|rule| priority(rule));
    let (mut names, mut nodes, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
    let (mut entries, mut all_steps, mut candidates) = (Vec::new(), Vec::new(), Vec::new());
    let mut lookup = Index { keyed: vec![Op::Construct, Op::Scale], ..Index::default() };
    for (rule, number) in rules.into_iter().zip(0..) {
        let entry = Entry {
            name: append(&mut names, rule.name.bytes()),
            nodes: append(&mut nodes, rule.nodes.iter().copied()),
            conditions: append(&mut conditions, rule.conditions.iter().copied()),
            pattern_len: rule.pattern_len as u8,
            result: rule.result,
            needs: rule.needs,
            has_floats: rule.has_floats(),
            queried: rule.nodes.iter().find_map(|node| match node.term {
                Term::Query(_, of) => Some(of),
                _ => None,
            }),
        };
        let needs = format!("Needs::from_bits_retain({})", rule.needs.bits());
        entries.push(format!("{entry:?}").replace(&format!("{:?}", rule.needs), &needs));
        for steps in commuted(rule) {
            for step in &steps {
                if let Test::Is(op) = step.test {
                    intern(&mut lookup.keyed, op);
                }
            }
            let placed = Form {
                steps: append(&mut all_steps, steps.clone()),
                rule: number,
                first_node: entry.nodes.0,
            };
            candidates.push(Candidate { rule, steps, placed });
        }
    }
    let mut groups = Vec::new();
    let roots = Op::ALL.map(|op| {
        let is_root = |form: &&Candidate| {
            matches!(form.rule.nodes[0].term, Term::Apply(root, _) if matches(root, op))
        };
        let members: Vec<_> = candidates.iter().filter(is_root).collect();
        let arity = op.info().operands().len();
        append(&mut groups, members.chunks(64).map(|members| lookup.group(arity, members)))
    });
    let keys = Op::ALL.map(|op| {
        let own = lookup.keyed.iter().position(|&known| known == op);
        let moves_lanes = matches!(op, Op::Extract | Op::Insert | Op::Shuffle);
        let shared = if op.is(Props::FOLDS) || moves_lanes { OTHER_KEY } else { OPAQUE_KEY };
        own.map_or(shared, |at| OTHER_KEY + 1 + at as u8)
    });
    [
        format!("pub static NAMES: &str = {:?};\n", String::from_utf8_lossy(&names)),
        format!("pub static ENTRIES: [Entry; {}] = [{}];\n", entries.len(), entries.join(",\n")),
        table("NODES", "Node", &nodes),
        table("CONDITIONS", "Id", &conditions),
        table("STEPS", "Step", &all_steps),
        table("FORMS", "Form", &lookup.forms),
        table("GROUPS", "Group", &groups),
        table("ROOTS", "Span", &roots),
        table("KEYS", "u8", &keys),
        table("MASKS", "u64", &lookup.masks),
        table("ROWS", &format!("[u16; {}]", lookup.key_count()), &lookup.rows),
    ]
    .concat()
}
