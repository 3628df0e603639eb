//! What a `build.rs` does to optimise a crate's shaders, with nirvana as a build dependency:
//!
//! ```toml
//! [build-dependencies]
//! nirvana = { version = "0.1", default-features = false }
//! ```
//!
//! The crate then uses `include_bytes!(concat!(env!("OUT_DIR"), "/lit.frag.spv"))`.

use nirvana::{Input, Optimizer, Options};
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let shaders = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let out = env::var_os("OUT_DIR").map_or_else(env::temp_dir, PathBuf::from);
    println!("cargo::rerun-if-changed={}", shaders.display());

    let mut optimizer = Optimizer::new(Options::from_flags(["-O", "--strip-debug"])?);
    for entry in fs::read_dir(shaders)? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "spv") {
            let bytes = fs::read(entry.path())?;
            let compiled = Input::from_bytes(&bytes)
                .and_then(|input| optimizer.compile(&input))
                .map_err(|error| format!("{}: {error}", entry.path().display()))?;
            fs::write(out.join(entry.file_name()), compiled.code.as_bytes())?;
        }
    }
    Ok(())
}
