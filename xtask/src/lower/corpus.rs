//! The modules of the corpus, and the steps that every check takes with them.

use crate::process::{output, peers, shared};
use anyhow::{Context as _, Result};
use nirvana_ir::Module;
use nirvana_ir::spv::{capability, op};
use nirvana_passes::{Context, Options, lower, optimize};
use std::path::Path;
use std::process::Command;

pub const OPTIONAL_TYPES: [u32; 4] =
    [capability::Int64, capability::Int16, capability::Int8, capability::Float16];

pub struct Shader {
    /// The path within the corpus.
    pub name: String,
    pub words: Vec<u32>,
    validator_flags: String,
}

/// The words of each instruction.
pub fn instructions(words: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut rest = &words[5..];
    std::iter::from_fn(move || rest.split_off(..(*rest.first()? >> 16).max(1) as usize))
}

pub fn declares(words: &[u32], capability: u32) -> bool {
    let is_capability = |inst: &&[u32]| inst[0] & 0xffff == op::Capability;
    instructions(words).take_while(is_capability).any(|inst| inst[1] == capability)
}

impl Shader {
    pub fn corpus() -> Result<Vec<Self>> {
        let manifest = std::fs::read_to_string(shared("corpus/MANIFEST.tsv"))?;
        let read = |(name, flags): (&str, &str)| {
            let bytes = std::fs::read(shared("corpus").join(name))?;
            let words = nirvana_spirv::words_from_bytes(&bytes)?;
            Ok(Self { name: name.to_owned(), words, validator_flags: flags.to_owned() })
        };
        manifest.lines().filter_map(|line| line.split_once('\t')).map(read).collect()
    }

    pub fn is_kernel(&self) -> bool {
        declares(&self.words, capability::Kernel) || self.name.starts_with("kernels/")
    }

    pub fn has_optional_types(&self) -> bool {
        !self.is_kernel() && OPTIONAL_TYPES.iter().any(|&cap| declares(&self.words, cap))
    }

    pub fn read(&self) -> Result<Module> {
        nirvana_spirv::read(&self.words).with_context(|| self.name.clone())
    }

    /// The module after `-O` and the target's lowerings, or why they refused it.
    pub fn lowered(&self, options: &Options) -> Result<Result<Module, nirvana_passes::Error>> {
        let (mut module, mut cx) = (self.read()?, Context::new(options.clone()));
        optimize(&mut module, &mut cx)?;
        Ok(lower::for_target_and_tidy(&mut module, &mut cx).map(|()| module))
    }

    /// Saves what was made of this module, and asks `spirv-val` about it.
    pub fn validate(&self, words: &[u32], path: &Path) -> Result<()> {
        save(words, path)?;
        let mut validator = Command::new(peers().join("bin/spirv-val"));
        output(validator.args(self.validator_flags.split_whitespace()).arg(path)).map(drop)
    }
}

pub fn save(words: &[u32], path: &Path) -> Result<()> {
    std::fs::create_dir_all(path.parent().context("the path has no folder")?)?;
    Ok(std::fs::write(path, nirvana_spirv::bytes_from_words(words))?)
}

pub fn write(mut module: Module) -> Result<Vec<u32>> {
    lower::for_spirv(&mut module, &mut Context::default())?;
    Ok(nirvana_spirv::write(&module)?)
}

/// Runs a check on each module, and fails at the end if any did.
pub fn check_each(shaders: &[Shader], mut check: impl FnMut(&Shader) -> Result<()>) -> Result<()> {
    let mut failures = 0;
    for shader in shaders {
        if let Err(error) = check(shader) {
            println!("FAILED {}: {error:#}", shader.name);
            failures += 1;
        }
    }
    anyhow::ensure!(failures == 0, "{failures} modules failed");
    Ok(())
}
