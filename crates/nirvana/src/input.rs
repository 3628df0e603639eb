//! Telling what a file holds, and reading it into the IR.

use crate::{Error, ErrorKind, Place, Validation};
use nirvana_ir::{Module, Value};
use nirvana_spirv::MAGIC;
use std::borrow::Cow;

/// A module that has not been read yet.
#[derive(Clone, Debug)]
pub enum Input<'a> {
    /// SPIR-V, in either byte order.
    SpirV(Cow<'a, [u32]>),
    /// IR text.
    Text(Cow<'a, str>),
}

/// Reads SPIR-V or IR text, and verifies it.
pub fn load(bytes: &[u8]) -> Result<Module, Error> {
    Input::from_bytes(bytes)?.load()
}

/// Text in UTF-8, or in the UTF-16 that its byte order mark names, without that mark. Lines that
/// all end in CR alone come to end in LF.
pub fn decode_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().map(Cow::Owned)
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            str::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Cow::Borrowed)
        }
    };
    let is_cr_only = text.contains('\r') && !text.contains('\n');
    let text = if is_cr_only { text.replace('\r', "\n").into() } else { text };
    (!text.contains('\0')).then_some(text)
}

impl<'a> Input<'a> {
    /// Takes SPIR-V, a list of its words or bytes in hexadecimal, or IR text.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let invalid = |message: &str| Error::new(ErrorKind::Invalid, message);
        if bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes()) {
            return Ok(Self::SpirV(nirvana_spirv::words_from_bytes(bytes)?.into()));
        }
        let text = decode_text(bytes).ok_or_else(|| {
            invalid("this is not SPIR-V, which starts with a magic number, nor text: it has a NUL")
        })?;
        if text.trim().is_empty() {
            return Err(invalid("the input is empty"));
        }
        match hex_listing(&text) {
            Some(bytes) => Ok(Self::SpirV(nirvana_spirv::words_from_bytes(&bytes?)?.into())),
            None => Ok(Self::Text(text)),
        }
    }

    /// Reads the module into the IR, and verifies it.
    pub fn load(&self) -> Result<Module, Error> {
        Error::catching(|| self.read(Validation::default(), Module::default()))
    }

    pub(crate) fn read(&self, validation: Validation, spare: Module) -> Result<Module, Error> {
        let module = match self {
            Self::SpirV(words) => nirvana_spirv::read_reusing(words, spare)?,
            Self::Text(text) => nirvana_ir::text::parse(text).map_err(|error| {
                other_language(text).map_or_else(
                    || {
                        let place = Place::Text { line: error.line, column: error.column };
                        Error::new(ErrorKind::Invalid, error.message).at(place)
                    },
                    |advice| Error::new(ErrorKind::Invalid, advice),
                )
            })?,
        };
        validation.check(&module).map_err(|error| {
            // The message already quotes the instruction as IR text.
            let place = self.place_of(error.value).unwrap_or_default();
            Error::new(ErrorKind::Invalid, error.message).at(place)
        })?;
        Ok(module)
    }

    /// Where a value of the module that was read from this input stands.
    pub(crate) fn place_of(&self, value: Value) -> Option<Place> {
        match self {
            Self::SpirV(words) => nirvana_spirv::locate(words, value).map(Place::Instruction),
            Self::Text(_) => None,
        }
    }
}

/// The bytes of a text that lists SPIR-V's words or bytes in hexadecimal, as `glslang -x` writes.
fn hex_listing(text: &str) -> Option<Result<Vec<u8>, Error>> {
    let lines = text.lines().enumerate();
    let mut numbers = lines.flat_map(|(index, line)| {
        let code = line.split("//").next().unwrap_or_default();
        let tokens = code.split(|c: char| c.is_whitespace() || ",{}".contains(c));
        tokens.filter(|token| !token.is_empty()).map(move |token| {
            let digits = token.trim_start_matches('0').strip_prefix(['x', 'X']).unwrap_or(token);
            u32::from_str_radix(digits, 16).map_err(|_| {
                let column = token.as_ptr().addr() - line.as_ptr().addr() + 1;
                Error::new(ErrorKind::Invalid, "expected a hexadecimal number")
                    .at(Place::Text { line: index + 1, column })
            })
        })
    });
    let first = numbers.next()?.ok()?;
    let width = match first {
        _ if first == MAGIC || first == MAGIC.swap_bytes() => 4,
        0x03 | 0x07 => 1,
        _ => return None,
    };
    let mut bytes = first.to_le_bytes()[..width].to_vec();
    let listed = numbers.try_for_each(|number| {
        let number = number?.to_le_bytes();
        if number[width..].iter().any(|&byte| byte != 0) {
            return Err(Error::new(ErrorKind::Invalid, "a list of bytes has a number above 0xff"));
        }
        bytes.extend(&number[..width]);
        Ok(())
    });
    Some(listed.map(|()| bytes))
}

/// What to do with text that was meant for another tool.
fn other_language(text: &str) -> Option<&'static str> {
    let code = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    if code().find(|line| !line.starts_with(';')).is_some_and(|line| line.starts_with("nirvana")) {
        return None;
    }
    let has = |marks: &[&str]| code().any(|line| marks.iter().any(|mark| line.contains(mark)));
    Some(if has(&["OpCapability", "OpMemoryModel"]) {
        "this is SPIR-V assembly, not a binary; assemble it with spirv-as first"
    } else if has(&["git-lfs.github.com"]) {
        "this is a Git LFS pointer, not SPIR-V; fetch the file with git lfs pull"
    } else if has(&["@vertex", "@fragment", "@compute"]) {
        "this is WGSL source, not SPIR-V; compile it with naga or tint first"
    } else if has(&["SV_", "[numthreads", "cbuffer", "register("]) {
        "this is HLSL source, not SPIR-V; compile it with dxc -spirv or glslang -D -V first"
    } else if has(&["__kernel", "kernel void"]) {
        "this is OpenCL C source, not SPIR-V; compile it with clang --target=spirv64 first"
    } else if has(&["#version", "void main"]) {
        "this is GLSL source, not SPIR-V; compile it with glslang -V or glslc first"
    } else {
        "this is neither SPIR-V nor IR text, whose first line names the format"
    })
}
