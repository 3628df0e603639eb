//! Optimises the stages of one pipeline together.
//!
//! Going forwards, constant and duplicate outputs become part of the next stage. Going backwards,
//! outputs that the next stage does not read go, and with them the work behind them.

mod accesses;
mod forward;
mod prune;
mod varyings;

use super::Error;
use crate::Context;
use accesses::Accesses;
use nirvana_ir::spv::{Kind, execution_model as model};
use nirvana_ir::{Modes, Module};
use varyings::Varyings;

/// The stages that can come just before each stage.
const PREDECESSORS: [(u32, &[u32]); 9] = [
    (model::Vertex, &[]),
    (model::TessellationControl, &[model::Vertex]),
    (model::TessellationEvaluation, &[model::TessellationControl]),
    (model::Geometry, &[model::Vertex, model::TessellationEvaluation]),
    (model::TaskNV, &[]),
    (model::MeshNV, &[model::TaskNV]),
    (model::TaskEXT, &[]),
    (model::MeshEXT, &[model::TaskEXT]),
    (
        model::Fragment,
        &[
            model::Vertex,
            model::TessellationEvaluation,
            model::Geometry,
            model::MeshNV,
            model::MeshEXT,
        ],
    ),
];

fn stage(m: &Module) -> u32 {
    m.entry_points[0].model
}

fn stage_name(m: &Module) -> &'static str {
    Kind::ExecutionModel.enumerants().get(stage(m)).map_or("unknown", |entry| entry.name())
}

/// Optimises each module for the context's goal, knowing its neighbours. They may be in any order,
/// have one entry point each, and must be all the stages from the first to the last of them.
///
/// The first stage's inputs, the last one's outputs, built-ins, and whatever transform feedback
/// captures are treated as by [`optimize`](crate::optimize).
pub fn stages(modules: &mut [Module], cx: &mut Context) -> Result<(), Error> {
    let order = pipeline_order(modules)?;
    let optimize = |m: &mut Module, index, cx: &mut Context| {
        crate::optimize(m, cx).map_err(|error| Error::new(index, error.message))
    };
    order.iter().try_for_each(|&index| optimize(&mut modules[index], index, cx))?;
    let pairs = order.windows(2).map(|pair| [pair[0], pair[1]]);
    for [first, second] in pairs.clone() {
        let [producer, consumer] = modules.get_disjoint_mut([first, second]).expect("they differ");
        let Some(boundary) = Boundary::new(producer, consumer) else { continue };
        boundary.check(producer, consumer).map_err(|message| Error::new(second, message))?;
        if forward::pass_across(&boundary, producer, consumer) {
            optimize(consumer, second, cx)?;
        }
    }
    for [first, second] in pairs.rev() {
        let [producer, consumer] = modules.get_disjoint_mut([first, second]).expect("they differ");
        let Some(boundary) = Boundary::new(producer, consumer) else { continue };
        if prune::drop_unread(&boundary, producer, cx.options.preserve_interface) {
            optimize(producer, first, cx)?;
        }
    }
    Ok(())
}

/// The indices of the modules, from the first stage to the last.
fn pipeline_order(modules: &[Module]) -> Result<Vec<usize>, Error> {
    let mut ranked = Vec::new();
    for (index, m) in modules.iter().enumerate() {
        let count = m.entry_points.len();
        if count != 1 {
            return Err(Error::new(index, format!("it has {count} entry points, and needs one")));
        }
        let Some(rank) = PREDECESSORS.iter().position(|known| known.0 == stage(m)) else {
            let message = format!("a graphics pipeline has no {} stage", stage_name(m));
            return Err(Error::new(index, message));
        };
        ranked.push((rank, index));
    }
    ranked.sort_unstable();
    for pair in ranked.windows(2) {
        let ((_, first), (rank, second)) = (pair[0], pair[1]);
        if !PREDECESSORS[rank].1.contains(&stage(&modules[first])) {
            let [before, after] = [first, second].map(|index| stage_name(&modules[index]));
            let message = format!("the {after} stage cannot follow the {before} stage");
            return Err(Error::new(second, message));
        }
    }
    Ok(ranked.into_iter().map(|(_, index)| index).collect())
}

/// What passes from one stage to the next, and how each touches it.
struct Boundary {
    outputs: Varyings,
    inputs: Varyings,
    writes: Accesses,
    reads: Accesses,
}

impl Boundary {
    /// None if it is not known which locations the variables take.
    fn new(producer: &Module, consumer: &Module) -> Option<Self> {
        let outputs = Varyings::new(producer, Modes::OUTPUT)?;
        let inputs = Varyings::new(consumer, Modes::INPUT)?;
        let (writes, reads) = (Accesses::new(producer, &outputs), Accesses::new(consumer, &inputs));
        Some(Self { outputs, inputs, writes, reads })
    }

    /// The output that feeds a scalar of the inputs.
    fn output_of(&self, input: usize) -> Option<usize> {
        self.outputs.at(self.inputs.scalars[input].slot)
    }

    fn check(&self, producer: &Module, consumer: &Module) -> Result<(), String> {
        for input in (0..self.inputs.scalars.len()).filter(|&input| self.reads.is_read[input]) {
            let wanted = self.inputs.scalars[input];
            let name = |m, ty| nirvana_ir::text::describe_type(m, ty);
            let fault = match self.output_of(input).map(|output| self.outputs.scalars[output].ty) {
                None => "has no output there".into(),
                Some(ty)
                    if ty.is_float() != wanted.ty.is_float() || ty.bits() != wanted.ty.bits() =>
                {
                    format!("writes {}", name(producer, ty))
                }
                Some(_) => continue,
            };
            let (ty, slot) = (name(consumer, wanted.ty), wanted.slot);
            let (reader, writer) = (stage_name(consumer), stage_name(producer));
            return Err(format!(
                "the {reader} stage reads {ty} at {slot}, but the {writer} stage {fault}"
            ));
        }
        Ok(())
    }
}
