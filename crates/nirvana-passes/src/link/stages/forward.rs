//! Gives a stage what is known of its inputs: which are constant, and which equal others.

use super::Boundary;
use super::varyings::Varyings;
use nirvana_ir::spv::decoration;
use nirvana_ir::{Block, Flags, Module, NoteKind, Number, Op, Scalar, Swizzle, Value};
use std::collections::BTreeMap;

/// How many instructions a scalar is followed back through.
const MAX_STEPS: usize = 32;

/// What an output's scalar holds whenever it is defined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Nothing,
    Constant(u64),
    /// A scalar of a value, as it is stored in a block.
    Stored(Block, Value, usize),
    Unknown,
}

impl Source {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }
}

/// Follows a scalar of a value back to what computes it.
fn trace(
    m: &Module,
    outputs: &Varyings,
    block: Block,
    mut value: Value,
    mut index: usize,
) -> Source {
    for _ in 0..MAX_STEPS {
        let (args, ty, imm) = (m.args(value), m.ty(value), m[value].imm);
        let next = match m.op(value) {
            Op::Const => return Source::Constant(imm),
            Op::Null => return Source::Constant(0),
            Op::Construct | Op::ConstComposite | Op::Shuffle if ty.is_vector() => {
                let pick = Swizzle(imm).get(index as u32 % 8) as usize;
                let lanes = |&arg: &Value| (0..m.ty(arg).lanes() as usize).map(move |at| (arg, at));
                args.iter().flat_map(lanes).nth(if m.op(value) == Op::Shuffle {
                    pick
                } else {
                    index
                })
            }
            Op::Construct | Op::ConstComposite => (0..).zip(args).find_map(|(at, &arg)| {
                let part = outputs.part(ty, at).filter(|part| part.contains(&index))?;
                Some((arg, index - part.start))
            }),
            Op::Insert => outputs.part(ty, imm).map(|part| match part.contains(&index) {
                true => (args[1], index - part.start),
                false => (args[0], index),
            }),
            Op::Extract => {
                outputs.part(m.ty(args[0]), imm).map(|part| (args[0], part.start + index))
            }
            _ => None,
        };
        let Some(next) = next else { break };
        (value, index) = next;
    }
    Source::Stored(block, value, index)
}

fn sources(Boundary { outputs, writes, .. }: &Boundary, m: &Module) -> Vec<Source> {
    let mut sources = vec![Source::Nothing; outputs.scalars.len()];
    for (varying, &escapes) in outputs.variables.iter().zip(&writes.escapes) {
        if escapes || !m.args(varying.variable).is_empty() {
            sources[varying.scalars.clone()].fill(Source::Unknown);
        }
    }
    for (store, view) in &writes.stores {
        let per_vertex = outputs.variables[view.varying].per_vertex;
        for (index, source) in sources[view.scalars.clone()].iter_mut().enumerate() {
            let stored = match view.is_exact() {
                true => trace(m, outputs, m[*store].block(), m.arg(*store, 1), index),
                false => Source::Unknown,
            };
            // Equal values may go to different vertices.
            let is_ambiguous = per_vertex && matches!(stored, Source::Stored(..));
            *source = source.or(if is_ambiguous { Source::Unknown } else { stored });
        }
    }
    sources
}

/// Returns whether the consumer changed.
pub fn pass_across(boundary: &Boundary, producer: &Module, consumer: &mut Module) -> bool {
    let known = sources(boundary, producer);
    let source = |input| boundary.output_of(input).map_or(Source::Unknown, |output| known[output]);
    let sources: Vec<Source> = (0..boundary.inputs.scalars.len()).map(source).collect();
    let mut changed = fold_constants(boundary, &sources, consumer);
    // Other stages can emit a vertex, or end, between two stores of one block.
    use nirvana_ir::spv::execution_model::{TessellationEvaluation, Vertex};
    if [Vertex, TessellationEvaluation].contains(&super::stage(producer)) {
        changed |= merge_duplicates(boundary, &sources, consumer);
    }
    consumer.resolve_aliases();
    changed
}

fn fold_constants(boundary: &Boundary, sources: &[Source], m: &mut Module) -> bool {
    let mut changed = false;
    for (value, view) in &boundary.reads.values {
        let ty = m.ty(*value);
        let constant = |source: &Source| match *source {
            Source::Constant(bits) => Some(Scalar::new(bits, ty.bits())),
            _ => None,
        };
        // Interpolation makes NaN of an infinity.
        let survives = |lane: &Scalar| !ty.is_float() || lane.is_finite().is_true();
        if ty.is_numeric() && view.is_exact() && m.header.can_compute(ty) {
            let lanes = sources[view.scalars.clone()].iter().map(|s| constant(s).filter(survives));
            if let Some(lanes) = lanes.collect::<Option<Vec<_>>>() {
                let constant = m.const_lanes(ty, &lanes);
                m.replace(*value, constant);
                changed = true;
            }
        }
    }
    changed
}

/// Reads one input in place of another that has its type, decorations and contents.
fn merge_duplicates(
    Boundary { inputs, reads, .. }: &Boundary,
    sources: &[Source],
    m: &mut Module,
) -> bool {
    let (mut firsts, mut stand_ins) = (BTreeMap::new(), BTreeMap::new());
    for (input, &escapes) in inputs.variables.iter().zip(&reads.escapes) {
        let (variable, contents) = (input.variable, &sources[input.scalars.clone()]);
        if escapes
            || contents.iter().any(|source| matches!(source, Source::Unknown | Source::Nothing))
        {
            continue;
        }
        let mut qualifiers: Vec<_> = (m.notes(m.notes_of(variable)))
            .filter_map(|note| match note.kind {
                NoteKind::Decoration(decoration::Location | decoration::Component) => None,
                NoteKind::Decoration(kind) => Some(kind),
                _ => None,
            })
            .collect();
        qualifiers.sort_unstable();
        let relaxed = m[variable].flags.contains(Flags::RELAXED);
        let first =
            *firsts.entry((m.ty(variable), qualifiers, relaxed, contents)).or_insert(variable);
        stand_ins.extend((first != variable).then_some((variable, first)));
    }
    for (user, _) in reads.addresses.iter().chain(&reads.values) {
        if let Some(arg) = m.args_mut(*user).first_mut() {
            *arg = stand_ins.get(arg).copied().unwrap_or(*arg);
        }
    }
    !stand_ins.is_empty()
}
