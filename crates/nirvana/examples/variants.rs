//! Prepares a shader once, then specialises it on several threads, as an engine does at run time.

use nirvana::{Options, Prepared};

const FOG: u32 = 0;
const LIGHT_COUNT: u32 = 1;

fn main() -> Result<(), nirvana::Error> {
    let words = nirvana::spirv::words_from_bytes(include_bytes!("../shaders/lit.frag.spv"))?;
    let prepared = &Prepared::new(&words, Options::speed())?;

    std::thread::scope(|scope| {
        let threads = [(false, 0), (false, 1), (true, 1), (true, 8)].map(|(fog, lights)| {
            scope.spawn(move || {
                let variant =
                    prepared.variant(&[(FOG, fog.into()), (LIGHT_COUNT, lights.into())])?;
                println!("fog {fog}, {lights} lights: {} words", variant.len());
                Ok(())
            })
        });
        threads.into_iter().try_for_each(|thread| thread.join().expect("no variant panics"))
    })
}
