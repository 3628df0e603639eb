//! Telling assembly text, hex text, raw code and zebin files apart.

use crate::files;
use anyhow::{Context, Result, anyhow, bail, ensure};
use nirvana_eu::Generation;
use nirvana_eu::binary::zebin::{self, Zebin};
use nirvana_eu::text::{self, Assembly, SyntaxError};
use std::borrow::Cow;
use std::path::Path;

/// What starts a terminal's colour code.
const ESCAPE: char = '\x1b';

#[derive(clap::Args)]
pub struct Options {
    /// The generation: 8, 9, 9lp, 11 or 12. A zebin file gives its own
    #[arg(long = "gen", value_name = "GEN")]
    generation: Option<Generation>,
    /// The input is machine code as hex text
    #[arg(long)]
    pub hex: bool,
    /// Only this kernel of a zebin file
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
}

impl Options {
    /// The generation, for input that is not a zebin file.
    pub fn generation(&self) -> Result<Generation> {
        ensure!(self.kernel.is_none(), "--kernel is only for zebin files");
        self.generation.context("say which generation this is for, with --gen 8, 9, 9lp, 11 or 12")
    }
}

pub struct Input {
    pub name: String,
    bytes: Vec<u8>,
}

/// One program's machine code.
pub struct Code<'a> {
    pub generation: Generation,
    pub kernel: Option<&'a str>,
    pub bytes: Cow<'a, [u8]>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: files::name(path).into_owned(), bytes: files::read(path)? })
    }

    /// Machine code is full of small numbers, which text does not have.
    pub fn is_text(&self) -> bool {
        let is_plain = |c: char| !c.is_ascii_control() || c.is_ascii_whitespace() || c == ESCAPE;
        // The start is enough to tell, and for machine code even the first bytes are.
        let start = &self.bytes[..self.bytes.len().min(256)];
        nirvana::decode_text(start).is_some_and(|text| text.chars().all(is_plain))
    }

    pub fn text(&self) -> Result<Cow<'_, str>> {
        nirvana::decode_text(&self.bytes).with_context(|| format!("{} is not text", self.name))
    }

    pub fn parse<'a>(&self, generation: Generation, source: &'a str) -> Result<Assembly<'a>> {
        let assembly = self.locate(text::parse(generation, source))?;
        ensure!(!assembly.program.instructions.is_empty(), "{} has no instructions", self.name);
        Ok(assembly)
    }

    pub fn locate<T>(&self, result: Result<T, SyntaxError>) -> Result<T> {
        let is_coloured = || self.bytes.windows(2).any(|pair| pair == [ESCAPE as u8, b'[']);
        result.map_err(|error| {
            let hint = "\nthe text has a terminal's colour codes; save it without them";
            anyhow!("{}:{error}{}", self.name, if is_coloured() { hint } else { "" })
        })
    }

    pub fn place(&self, kernel: Option<&str>) -> String {
        kernel
            .map_or(self.name.clone(), |kernel| format!("{}({})", self.name, kernel.escape_debug()))
    }

    pub fn code(&self, options: &Options) -> Result<Vec<Code<'_>>> {
        let name = &self.name;
        if !options.hex && zebin::is_elf(&self.bytes) {
            return self.kernels(options).with_context(|| name.clone());
        }
        let generation = options.generation().with_context(|| name.clone())?;
        let bytes = if options.hex {
            Cow::Owned(self.locate(text::hex::parse(&self.text()?))?)
        } else if self.bytes.starts_with(&0x0723_0203u32.to_le_bytes()) {
            bail!("{name} is SPIR-V, not EU machine code");
        } else if self.is_text() && self.bytes.is_ascii() && !self.bytes.is_empty() {
            bail!("{name} is text, not machine code; for hex text give --hex");
        } else {
            Cow::Borrowed(&self.bytes[..])
        };
        ensure!(!bytes.is_empty(), "{name} has no instructions");
        Ok(vec![Code { generation, kernel: None, bytes }])
    }

    fn kernels(&self, options: &Options) -> Result<Vec<Code<'_>>> {
        let zebin = Zebin::read(&self.bytes)?;
        if let (Some(given), Some(own)) = (options.generation, zebin.generation) {
            ensure!(given == own, "compiled for Gen{own}, not for Gen{given}");
        }
        let generation = zebin.generation.or(options.generation);
        let generation = generation.context("the file does not give its generation; give --gen")?;
        let wanted = zebin
            .kernels
            .iter()
            .filter(|k| options.kernel.as_ref().is_none_or(|name| name == k.name));
        let code: Vec<_> = wanted
            .map(|k| Code { generation, kernel: Some(k.name), bytes: k.code.into() })
            .collect();
        let names = || zebin.kernels.iter().map(|kernel| kernel.name).collect::<Vec<_>>();
        ensure!(!code.is_empty(), "no such kernel; there are {:?}", names());
        Ok(code)
    }
}
