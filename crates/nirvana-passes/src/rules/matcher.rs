//! Finds the patterns whose shape an instruction has.

use super::constants::first_lane;
use super::tables::{GROUPS, KEYS, MASKS, NODES, ROOTS, ROWS, STEPS};
use nirvana_ir::{Module, Op, Table, Value};
use nirvana_rules::Rule;
use nirvana_rules::table::{self, Form, Group, KEYED_OPERANDS, Test};

/// The value of each node of a pattern.
pub type Bound = [Value; Rule::MAX_PATTERN];

/// What the index knows of an instruction's operands.
pub struct Keys {
    keys: [u8; KEYED_OPERANDS],
    ends_with_twins: bool,
    has_bitcast: bool,
    has_variable: bool,
}

#[inline]
fn key(module: &Module, value: Value) -> u8 {
    let inst = &module[value];
    match inst.op {
        Op::Const => table::constant_key(inst.imm),
        Op::ConstComposite => {
            first_lane(module, value).map_or(table::OTHER_KEY, table::constant_key)
        }
        op => KEYS[op as usize],
    }
}

#[inline]
fn accepting(row: u16, key: u8) -> u64 {
    MASKS[usize::from(ROWS[usize::from(row)][usize::from(key)])]
}

impl Keys {
    #[inline]
    pub fn of(module: &Module, inst: Value) -> Self {
        let args = module.args(inst);
        let ends_with_twins = matches!(args, [.., x, y] if x == y);
        let (mut keys, mut has_bitcast, mut has_variable) = ([0; KEYED_OPERANDS], false, false);
        for (slot, &arg) in keys.iter_mut().zip(args) {
            let op = module.op(arg);
            *slot = key(module, arg);
            has_variable |= !matches!(op, Op::Const | Op::ConstComposite | Op::Null | Op::Undef);
            has_bitcast |= op == Op::Bitcast;
        }
        Self { keys, ends_with_twins, has_bitcast, has_variable }
    }

    /// Whether the operands that have keys are all constants.
    #[inline]
    pub fn are_constants(&self) -> bool {
        !self.has_variable
    }

    #[inline]
    pub fn involve_bitcast(&self, op: Op) -> bool {
        self.has_bitcast || op == Op::Bitcast
    }

    /// The mask of a group's forms that may match.
    #[inline]
    pub fn candidates(&self, group: &Group) -> u64 {
        let all = if self.ends_with_twins { u64::MAX } else { group.unequal };
        group.rows.iter().zip(self.keys).fold(all, |all, (&row, key)| all & accepting(row, key))
    }
}

/// Drops the candidates that the operands' use counts or their own operands rule out.
#[inline]
pub fn narrow(
    module: &Module,
    inst: Value,
    group: &Group,
    uses: &Table<Value, u32>,
    mut candidates: u64,
) -> u64 {
    // One bit for each value met, so a bit that is met twice may be a repeat.
    let (mut met, mut repeated) = (0u64, 0);
    let mut meet = |value: Value| {
        let bit = 1 << (value.0 % u64::BITS);
        (repeated, met) = (repeated | (met & bit), met | bit);
    };
    for (at, &operand) in module.args(inst).iter().take(2).enumerate() {
        if uses[operand] != 1 {
            candidates &= group.shared[at];
        }
        if candidates == 0 {
            break;
        }
        meet(operand);
        for (&row, &inner) in group.inner_rows[at].iter().zip(module.args(operand)) {
            candidates &= accepting(row, key(module, inner));
            meet(inner);
        }
    }
    if repeated == 0 { candidates & group.distinct } else { candidates }
}

#[inline]
pub fn groups(root: Op) -> &'static [Group] {
    &GROUPS[ROOTS[root as usize].range()]
}

/// Whether the instruction that is bound to the root has the form's shape. Binds the other nodes.
#[inline]
pub fn bind(module: &Module, form: &Form, bound: &mut Bound) -> bool {
    STEPS[form.steps.range()].iter().all(|step| {
        let slot = |id| usize::from(id) % Rule::MAX_PATTERN;
        let value = module.arg(bound[slot(step.user)], step.operand.into());
        let before = std::mem::replace(&mut bound[slot(step.node)], value);
        match step.test {
            Test::Anything => true,
            Test::Bound => before == value,
            Test::Is(op) => table::matches(op, module.op(value)),
            Test::IsConstant => first_lane(module, value).is_some(),
            Test::IsLiteral(id) => first_lane(module, value).is_some_and(|bits| {
                let literal = NODES[usize::from(form.first_node) + usize::from(id)].term;
                literal.literal(module.ty(value).bits()).is_some_and(|known| known.bits() == bits)
            }),
            Test::IsSplat => is_splat(module, value),
        }
    })
}

fn is_splat(module: &Module, value: Value) -> bool {
    let (inst, parts) = (&module[value], module.args(value));
    inst.op == Op::Construct
        && inst.ty.is_vector()
        && parts.len() == inst.ty.lanes() as usize
        && parts.iter().all(|&part| part == parts[0])
}
