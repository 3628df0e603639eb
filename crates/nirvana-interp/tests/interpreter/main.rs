//! The interpreter on small programs whose results are worked out from the specifications.

mod images;
mod invocations;
mod memory;
mod poison;

use nirvana_interp::{
    Binding, Buffer, Interpreter, Lane, Launch, Options, Outputs, Resources, Result,
};
use nirvana_ir::Module;

const DATA: Binding = Binding::new(0, 0);

fn module(text: &str) -> Module {
    let module = nirvana_ir::text::parse(&format!("nirvana 1\n{text}")).unwrap();
    nirvana_ir::verify(&module).unwrap();
    module
}

/// Calls the first function.
fn call(text: &str, args: &[u64]) -> Result<Vec<Option<u64>>> {
    let module = module(text);
    nirvana_interp::call(&module, module.functions()[0], args)
}

/// A compute shader whose body has `%i`, its invocation's index, and `%own`, that word of `%data`.
fn compute(size: u32, declarations: &str, body: &str) -> Module {
    module(&format!(
        "entry GLCompute @main %index
        type $Data = struct [Block] {{ array<u32, stride 4> [Offset 0] }}
        %data = variable StorageBuffer $Data [DescriptorSet 0, Binding 0]
        %index = variable Input u32 [BuiltIn LocalInvocationIndex]
        {declarations}
        fn @main() [mode LocalSize {size} 1 1] {{
        entry:
            %i = load %index
            %own = chain %data, 0, %i
            {body}
        }}"
    ))
}

fn with_data(words: &[u32]) -> Resources {
    Resources { buffers: [(DATA, Buffer::from_words(words))].into(), ..Resources::default() }
}

/// The words of `%data` after one workgroup.
fn dispatch(
    module: &Module,
    options: &Options,
    mut resources: Resources,
) -> Result<Vec<Option<u64>>> {
    Interpreter::new(module, options)?.run(&Launch::default(), &mut resources)?;
    Ok(resources.buffers[&DATA].words().map(Lane::get).collect())
}

#[track_caller]
fn words(module: &Module, input: &[u32]) -> Vec<u64> {
    let result = dispatch(module, &Options::default(), with_data(input)).unwrap();
    result.into_iter().map(Option::unwrap).collect()
}

/// A fragment shader whose body has `%x`, the input at location 0, and writes `%out`.
fn fragment(declarations: &str, body: &str) -> Module {
    module(&format!(
        "entry Fragment @main %in, %out
        %in = variable Input f32 [Location 0]
        %out = variable Output f32 [Location 0]
        {declarations}
        fn @main() [mode OriginUpperLeft] {{
        entry:
            %x = load %in
            {body}
        }}"
    ))
}

/// The output of each fragment of a quad, or none if it is discarded or poison.
fn quad(module: &Module, x: [f32; 4], resources: &mut Resources) -> Vec<Option<f32>> {
    use nirvana_interp::Slot;
    let inputs =
        &|at: usize, slot, _| matches!(slot, Slot::Location { .. }).then(|| x[at].to_bits().into());
    let launch = Launch { inputs, ..Launch::default() };
    let outputs = nirvana_interp::run(module, &Options::default(), &launch, resources).unwrap();
    let first = |outputs: &Outputs| Some(f32::from_bits(outputs.values.first()?.1.get()? as u32));
    outputs.iter().map(first).collect()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "no `{cause}` in: {message}");
}
