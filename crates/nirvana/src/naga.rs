//! WGSL and GLSL, by way of [naga](https://docs.rs/naga) and SPIR-V.
//!
//! ```
//! let source = "@fragment fn main() -> @location(0) vec4f { var x = 2.0; return vec4f(x * 3.0); }";
//! let words = nirvana::optimize(&nirvana::naga::from_wgsl(source)?)?;
//! assert!(nirvana::naga::to_wgsl(&words)?.contains("6f"));
//! # Ok::<(), nirvana::Error>(())
//! ```

use crate::{Error, ErrorKind, Place};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, SourceLocation, back, front};

pub use naga::ShaderStage;

/// Compiles WGSL to SPIR-V. Coordinates stay as the source has them.
pub fn from_wgsl(source: &str) -> Result<Vec<u32>, Error> {
    let source = source.trim_start_matches('\u{feff}');
    Error::catching(|| {
        let module = front::wgsl::parse_str(source)
            .map_err(|error| invalid(&error, error.location(source)))?;
        to_spirv(&module, source)
    })
}

/// Compiles the part of Vulkan GLSL that naga supports.
pub fn from_glsl(source: &str, stage: ShaderStage) -> Result<Vec<u32>, Error> {
    let source = source.trim_start_matches('\u{feff}');
    Error::catching(|| {
        let module = front::glsl::Frontend::default().parse(&stage.into(), source).map_err(
            |all| match all.errors.first() {
                Some(first) => invalid(first, first.location(source)),
                None => invalid(&all, None),
            },
        )?;
        to_spirv(&module, source)
    })
}

/// Translates SPIR-V to WGSL, or says what WGSL lacks for it.
pub fn to_wgsl(words: &[u32]) -> Result<String, Error> {
    let refused =
        |error: &dyn std::error::Error| Error::new(ErrorKind::Refused, with_causes(error));
    Error::catching(|| {
        let options = front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
        let module = front::spv::Frontend::new(words.iter().copied(), &options)
            .parse()
            .map_err(|error| refused(&error))?;
        let info = validate(&module, "").map_err(|error| refused(&error))?;
        back::wgsl::write_string(&module, &info, back::wgsl::WriterFlags::empty())
            .map_err(|error| refused(&error))
    })
}

fn to_spirv(module: &Module, source: &str) -> Result<Vec<u32>, Error> {
    let flags = back::spv::WriterFlags::DEBUG | back::spv::WriterFlags::LABEL_VARYINGS;
    let options = back::spv::Options { flags, force_loop_bounding: false, ..Default::default() };
    back::spv::write_vec(module, &validate(module, source)?, &options, None)
        .map_err(|error| Error::new(ErrorKind::Refused, with_causes(&error)))
}

fn validate(module: &Module, source: &str) -> Result<ModuleInfo, Error> {
    let checked = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module);
    checked.map_err(|error| invalid(&error, error.location(source).filter(|_| !source.is_empty())))
}

fn invalid(error: &dyn std::error::Error, at: Option<SourceLocation>) -> Error {
    let place = |at: SourceLocation| Place::Text {
        line: at.line_number as usize,
        column: at.line_position as usize,
    };
    Error::new(ErrorKind::Invalid, with_causes(error)).at(at.map_or(Place::Whole, place))
}

fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glsl_is_read_and_optimised() {
        let source = "#version 450
            layout(location = 0) out vec4 colour;
            float twice(float x) { return x + x; }
            void main() { colour = vec4(twice(4.0)); }";
        let words = crate::optimize(&from_glsl(source, ShaderStage::Fragment).unwrap()).unwrap();
        let wgsl = to_wgsl(&words).unwrap();
        assert!(wgsl.contains("8f") && !wgsl.contains("twice"), "{wgsl}");
    }

    #[test]
    fn an_error_names_its_line() {
        let error = from_wgsl("\u{feff}fn main() {\r\n  let x = y;\r\n}").unwrap_err();
        assert_eq!(error.place, Place::Text { line: 2, column: 11 });
    }
}
