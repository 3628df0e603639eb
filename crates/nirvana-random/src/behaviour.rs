//! What a module does on fixed inputs, and whether another does the same.

use nirvana_interp::{
    Binding, Buffer, Error, Format, Image, ImageShape, Interpreter, Launch, Options, Outputs,
    Resources, Sampler, Slot,
};
use nirvana_ir::{Module, Scalar, Type, spv};

const BUFFER_WORDS: usize = 272;
const BINDINGS: u32 = 6;
const INVOCATIONS: usize = 8;
/// Far more than a generated program needs, and little enough that shrinking stays quick.
const STEP_LIMIT: u64 = 2_000_000;

/// The inputs of one run, which do not depend on the module.
///
/// Bindings 0 to 5 of set 0, or a kernel's first arguments, hold integers. Binding 0 of set 1
/// holds whole floats from -7 to 7. Set 2 has a texture, a sampler and two storage
/// images, of `R32ui`. In odd scenes bindings 0 and 1 are one buffer, and
/// specialization constant 0 has another value than its default.
#[derive(Clone, Copy, Debug)]
pub struct Scene(pub u64);

fn integer(rng: &mut fastrand::Rng) -> u32 {
    match rng.u32(..8) {
        0..3 => rng.u32(..8),
        3 => rng.i32(-4..40) as u32,
        4 => (1u32 << rng.u32(..32)).wrapping_sub(rng.u32(..2)),
        5 => [0, u32::MAX, 1 << 31, i32::MAX as u32][rng.usize(..4)],
        _ => rng.u32(..),
    }
}

fn small_float(rng: &mut fastrand::Rng, bits: u32) -> u64 {
    Scalar::from_f64(rng.i32(-7..=7).into(), bits).bits()
}

impl Scene {
    pub const ALL: [Self; 3] = [Self(0), Self(1), Self(2)];

    pub fn resources(self) -> Resources {
        let (mut rng, mut resources) = (fastrand::Rng::with_seed(self.0), Resources::default());
        for binding in 0..BINDINGS {
            let words = [(); BUFFER_WORDS].map(|()| integer(&mut rng));
            resources.buffers.insert(Binding::new(0, binding), Buffer::from_words(&words));
        }
        let floats = [(); 64].map(|()| small_float(&mut rng, 32) as u32);
        resources.buffers.insert(Binding::new(1, 0), Buffer::from_words(&floats));
        resources.push_constants = Buffer::from_words(&[(); 16].map(|()| integer(&mut rng)));
        let format = Format::declared(spv::image_format::R32ui, Type::U32);
        for (binding, levels) in [(0, 3), (2, 1), (3, 1)] {
            let shape = ImageShape { levels, ..ImageShape::plain(format, [8, 16, 1]) };
            let texels: Vec<u32> = (0..shape.bytes() / 4).map(|_| integer(&mut rng)).collect();
            resources.images.insert(
                Binding::new(2, binding),
                Image { shape, data: Buffer::from_words(&texels) },
            );
        }
        resources.samplers.insert(Binding::new(2, 1), Sampler::default());
        if self.0 % 2 == 1 {
            resources.buffers.remove(&Binding::new(0, 1));
            resources.aliases.insert(Binding::new(0, 1), Binding::new(0, 0));
        }
        resources
    }

    pub fn options(self) -> Options {
        let spec = if self.0 % 2 == 1 { vec![(0, 5)] } else { Vec::new() };
        Options { spec, step_limit: STEP_LIMIT, ..Options::default() }
    }

    /// A vertex's or fragment's input.
    pub fn input(self, invocation: usize, slot: Slot, ty: Type) -> Option<u64> {
        let Slot::Location { location, component } = slot else { return None };
        let place = u64::from(location) << 8 | u64::from(component);
        let mut rng = fastrand::Rng::with_seed(self.0 << 48 | (invocation as u64) << 32 | place);
        Some(if ty.is_float() {
            small_float(&mut rng, ty.bits())
        } else {
            integer(&mut rng).into()
        })
    }

    fn run(self, module: &Module, robust_buffer_access: bool) -> Result<Run, Error> {
        let inputs = |invocation, slot, ty| self.input(invocation, slot, ty);
        let launch = Launch { invocations: INVOCATIONS, inputs: &inputs, ..Launch::default() };
        let options = Options { robust_buffer_access, ..self.options() };
        let mut resources = self.resources();
        let outputs = Interpreter::new(module, &options)?.run(&launch, &mut resources)?;
        Ok(Run { resources, outputs })
    }
}

struct Run {
    resources: Resources,
    outputs: Vec<Outputs>,
}

impl Run {
    fn memory(&self) -> impl Iterator<Item = (&Binding, &Buffer)> {
        let images = self.resources.images.iter().map(|(binding, image)| (binding, &image.data));
        self.resources.buffers.iter().chain(images)
    }

    fn check(&self, after: &Self) -> Result<(), String> {
        let shown = |bits: Option<u64>| bits.map_or("poison".into(), |bits| format!("{bits:#x}"));
        for ((binding, old), (_, new)) in self.memory().zip(after.memory()) {
            if let Some(word) = old.first_difference(new).map(|byte| byte / 4) {
                let [old, new] = [old, new].map(|buffer| shown(buffer.read(4 * word, 4).get()));
                return Err(format!("word {word} of binding {binding} was {old} and is {new}"));
            }
        }
        for (invocation, (old, new)) in self.outputs.iter().zip(&after.outputs).enumerate() {
            if old.discarded != new.discarded {
                return Err(format!("fragment {invocation} is discarded only once"));
            }
            if let Some(slot) = old.first_difference(new) {
                let [old, new] =
                    [old, new].map(|outputs| shown(outputs.get(slot).and_then(|lane| lane.get())));
                return Err(format!("{slot} of invocation {invocation} was {old} and is {new}"));
            }
        }
        Ok(())
    }
}

/// The results of a module's first entry point in every [`Scene`].
pub struct Behaviour(Vec<Run>);

impl Behaviour {
    pub fn of(module: &Module) -> Result<Self, Error> {
        Scene::ALL.iter().map(|scene| scene.run(module, false)).collect::<Result<_, _>>().map(Self)
    }

    /// Whether no result is poison.
    pub fn is_defined(&self) -> bool {
        self.0.iter().all(|run| {
            let mut outputs = run.outputs.iter().flat_map(|outputs| &outputs.values);
            run.memory().all(|(_, buffer)| buffer.first_poison().is_none())
                && outputs.all(|(_, lane)| lane.get().is_some())
        })
    }

    /// The first result that is defined here and differs there. A module that was optimised for
    /// robust buffer access needs it to run.
    pub fn check(&self, changed: &Module, robust_buffer_access: bool) -> Result<(), String> {
        Scene::ALL.iter().zip(&self.0).try_for_each(|(scene, before)| {
            let after = scene.run(changed, robust_buffer_access).map_err(|error| error.to_string());
            after
                .and_then(|after| before.check(&after))
                .map_err(|cause| format!("in scene {}, {cause}", scene.0))
        })
    }
}
