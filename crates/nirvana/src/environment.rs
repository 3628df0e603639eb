//! The client APIs that `--target-env` names.

use crate::{Error, ErrorKind};
use std::str::FromStr;

/// Where a module will run. It limits the SPIR-V version, and never changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Environment {
    name: &'static str,
    newest_minor: u32,
}

/// Each name, with the newest minor version of SPIR-V 1 that it takes.
const ENVIRONMENTS: &[(&str, u32)] = &[
    ("vulkan1.0", 0),
    ("vulkan1.1", 3),
    ("vulkan1.1spv1.4", 4),
    ("vulkan1.2", 5),
    ("vulkan1.3", 6),
    ("vulkan1.4", 6),
    ("spv1.0", 0),
    ("spv1.1", 1),
    ("spv1.2", 2),
    ("spv1.3", 3),
    ("spv1.4", 4),
    ("spv1.5", 5),
    ("spv1.6", 6),
    ("opencl1.2", 0),
    ("opencl1.2embedded", 0),
    ("opencl2.0", 0),
    ("opencl2.0embedded", 0),
    ("opencl2.1", 0),
    ("opencl2.1embedded", 0),
    ("opencl2.2", 2),
    ("opencl2.2embedded", 2),
    ("opengl4.0", 0),
    ("opengl4.1", 0),
    ("opengl4.2", 0),
    ("opengl4.3", 0),
    ("opengl4.5", 0),
];

impl Environment {
    pub fn name(self) -> &'static str {
        self.name
    }

    pub(crate) fn admit(self, minor: u32) -> Result<(), Error> {
        let Self { name, newest_minor } = self;
        if minor <= newest_minor {
            return Ok(());
        }
        let message =
            format!("the module is SPIR-V 1.{minor}, but {name} takes at most 1.{newest_minor}");
        Err(Error::new(ErrorKind::Version, message))
    }
}

impl FromStr for Environment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = ENVIRONMENTS.iter().find(|(name, _)| *name == text);
        found.map(|&(name, newest_minor)| Self { name, newest_minor }).ok_or_else(|| {
            let names: Vec<_> = ENVIRONMENTS.iter().map(|(name, _)| *name).collect();
            let message = format!("unknown environment `{text}`; use one of {}", names.join(", "));
            Error::new(ErrorKind::Flag, message)
        })
    }
}
