//! What one input is put through, and what counts as a fault.

use super::Format;
use nirvana_ir::{Module, Rules, text, verify, verify_with};
use nirvana_passes::{Context, Goal, Options, Target, edit, lower, optimize};
use std::cell::Cell;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub enum Outcome {
    Refused,
    Accepted,
    /// Faults of one kind are taken to have one cause.
    Fault {
        kind: String,
        message: String,
    },
}

/// The path of `spirv-val`.
pub struct Peer(pub PathBuf);

impl Peer {
    fn objection(&self, module: &[u8]) -> Option<String> {
        let mut command = Command::new(&self.0);
        command.args(["--scalar-block-layout", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("spirv-val is installed");
        let mut input = child.stdin.take().expect("its input is a pipe");
        input.write_all(module).expect("spirv-val reads its input");
        drop(input);
        let ended = child.wait_with_output().expect("spirv-val ends");
        let message = String::from_utf8_lossy(&ended.stderr);
        (!ended.status.success()).then(|| message.lines().next().unwrap_or_default().to_owned())
    }
}

thread_local! {
    static PANIC_PLACE: Cell<String> = const { Cell::new(String::new()) };
}

/// From now on a panic only records where it happened.
pub fn quieten_panics() {
    std::panic::set_hook(Box::new(|info| {
        PANIC_PLACE.set(info.location().map(ToString::to_string).unwrap_or_default());
    }));
}

fn fault(stage: &str, detail: impl ToString) -> Outcome {
    let detail = detail.to_string();
    // Messages differ in their ids and quotations, which come after the first few words.
    let words = detail.split(' ').filter(|word| word.chars().all(char::is_alphabetic));
    let kind = words.take(6).collect::<Vec<_>>().join(" ");
    Outcome::Fault { kind, message: format!("{stage}: {detail}") }
}

pub fn run(format: Format, input: &[u8], rng: &mut fastrand::Rng, peer: Option<&Peer>) -> Outcome {
    let mut stage = "reading";
    let work = std::panic::AssertUnwindSafe(|| {
        let (Ok(outcome) | Err(outcome)) = compile(format, input, rng, peer, &mut stage);
        outcome
    });
    std::panic::catch_unwind(work).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let (kind, text) = (PANIC_PLACE.take(), text.or(payload.downcast_ref().copied()));
        let message = format!("{stage}: panic at {kind}: {}", text.unwrap_or_default());
        Outcome::Fault { kind, message }
    })
}

/// The error is `None` for a module that is refused as too new.
fn load(format: Format, input: &[u8], rules: Rules) -> Result<Module, Option<String>> {
    let module = match format {
        Format::Spirv => nirvana_spirv::words_from_bytes(input)
            .and_then(|words| nirvana_spirv::read(&words))
            .map_err(|error| (!error.is_unsupported()).then_some(error.cause))?,
        Format::Text => {
            text::parse(&String::from_utf8_lossy(input)).map_err(|error| error.message)?
        }
    };
    verify_with(&module, rules).map_err(|error| error.message)?;
    Ok(module)
}

/// Half of the optimised modules also meet a lowering, the preamble or reflection.
fn go_further(
    module: &mut Module,
    cx: &mut Context,
    rng: &mut fastrand::Rng,
    stage: &mut &'static str,
) -> Result<(), nirvana_passes::Error> {
    match rng.u8(..10) {
        choice @ 0..3 => {
            *stage = ["vulkan-minimal", "mali", "tgl"][usize::from(choice)];
            cx.options.target = Target::named(stage).expect("it is built in");
            lower::for_target_and_tidy(module, cx)?;
        }
        3 => {
            *stage = "the preamble";
            let slot = lower::PreambleSlot::free_in(module);
            optimize(&mut lower::preamble(module, cx, slot)?.module, cx)?;
        }
        4 => {
            *stage = "reflection";
            nirvana::reflect(module);
        }
        _ => {}
    }
    Ok(())
}

fn compile(
    format: Format,
    input: &[u8],
    rng: &mut fastrand::Rng,
    peer: Option<&Peer>,
    stage: &mut &'static str,
) -> Result<Outcome, Outcome> {
    let recipe = rng.usize(..3 * edit::PASSES.len());
    let relaxed = edit::PASSES.get(recipe).is_some_and(|pass| pass.name == "legalize-hlsl");
    let is_valid =
        || format == Format::Spirv && peer.is_some_and(|it| it.objection(input).is_none());
    let mut module = load(format, input, Rules { relaxed }).map_err(|cause| match cause {
        // Most mutants are refused, so the peer sees only a sample of those.
        Some(cause) if rng.u8(..8) == 0 && is_valid() => fault("refusing a valid module", cause),
        _ => Outcome::Refused,
    })?;
    if format == Format::Text {
        *stage = "printing";
        text::print(&module);
    }
    let goal = if recipe.is_multiple_of(4) { Goal::Size } else { Goal::Speed };
    let mut cx = Context::new(Options { goal, ..Options::default() });
    let result = if let Some(pass) = edit::PASSES.get(recipe) {
        *stage = pass.name;
        cx.run(pass, &mut module).map(drop)
    } else {
        *stage = if goal == Goal::Size { "-Os" } else { "-O" };
        optimize(&mut module, &mut cx)
    };
    result.map_err(|_| Outcome::Refused)?;
    if recipe >= edit::PASSES.len() {
        go_further(&mut module, &mut cx, rng, stage).map_err(|_| Outcome::Refused)?;
    }
    lower::for_spirv(&mut module, &mut cx).map_err(|_| Outcome::Refused)?;
    // An input that only the peer would refuse may come out in any state, short of a crash.
    let blame = |detail: String| if is_valid() { fault(stage, detail) } else { Outcome::Refused };
    verify(&module).map_err(|error| blame(error.message))?;
    let words = nirvana_spirv::write(&module).map_err(|error| blame(error.message))?;
    let output = nirvana_spirv::bytes_from_words(&words);
    load(Format::Spirv, &output, Rules::default()).map_err(|it| blame(it.unwrap_or_default()))?;
    Ok(peer.and_then(|peer| peer.objection(&output)).map_or(Outcome::Accepted, blame))
}
