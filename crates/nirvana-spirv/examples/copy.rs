//! Reads a module and writes it back: `copy IN -o OUT`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<_> = std::env::args().collect();
    let [.., input, _, output] = &args[..] else { return Err("usage: copy IN -o OUT".into()) };
    let module = nirvana_spirv::read(&nirvana_spirv::words_from_bytes(&std::fs::read(input)?)?)?;
    let words = nirvana_spirv::write(&module)?;
    Ok(std::fs::write(output, nirvana_spirv::bytes_from_words(&words))?)
}
