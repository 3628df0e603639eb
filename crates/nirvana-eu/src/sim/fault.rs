//! Why a run stopped.

use crate::isa::{File, Register};
use crate::swsb::Wait;
use std::fmt::{self, Display, Formatter};

#[derive(Debug)]
pub struct Fault {
    pub cause: Cause,
    /// `None` if nothing ran.
    pub place: Option<Box<Site>>,
}

/// An instruction, and who was running it.
#[derive(Debug)]
pub struct Site {
    pub group: [u32; 3],
    pub thread: u32,
    pub offset: u32,
    pub instruction: String,
}

impl std::error::Error for Fault {}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.cause.fmt(f)?;
        let Some(site) = &self.place else { return Ok(()) };
        let Site { group: [x, y, z], thread, offset, instruction } = &**site;
        write!(f, "\n  in thread {thread} of workgroup {x},{y},{z}, at {offset:#x}: {instruction}")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("cannot dispatch: {0}")]
    Dispatch(String),
    #[error("the simulator does not model {0}")]
    NotModelled(String),
    #[error("{what} depends on {origin}")]
    Unwritten { what: &'static str, origin: Origin },
    #[error("missing dependency on the instruction at {earlier:#x}; wait for {{{wait}}}")]
    MissingDependency { earlier: u32, wait: Wait },
    #[error("an operand runs past the end of its registers")]
    OutsideRegisters,
    #[error("{size} bytes at {address:#x} are outside {space}")]
    OutsideMemory { space: &'static str, address: u64, size: usize },
    #[error("address {address:#x} is not a multiple of {alignment}")]
    Misaligned { address: u64, alignment: u64 },
    #[error("nothing is bound to surface {0}")]
    Unbound(u8),
    #[error("the message needs {needed} registers of {part}, and has {given}")]
    MessageLength { part: &'static str, needed: u8, given: u8 },
    #[error("execution leaves the program")]
    OutsideProgram,
    #[error("the thread ends while channels {0:#x} wait to rejoin it")]
    LostChannels(u32),
    #[error("it waits at a barrier that not every thread reaches")]
    Deadlock,
    #[error("the workgroup has not ended after {0} instructions")]
    StepLimit(u64),
}

impl Cause {
    pub(super) fn not_modelled<T>(what: impl Display) -> Result<T, Self> {
        Err(Self::NotModelled(what.to_string()))
    }
}

/// Where a value that nothing defined came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// Of the instruction that read it.
    pub offset: u32,
    /// `None` for memory, or a part of a reply that means nothing.
    pub register: Option<Register>,
}

impl Display for Origin {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.register {
            Some(Register { file: File::Null, .. }) => f.write_str("the null register")?,
            Some(Register { file, number, offset }) => {
                write!(f, "unwritten register {file}{number} (byte {offset})")?
            }
            None => f.write_str("undefined bytes of a reply")?,
        }
        write!(f, ", read by the instruction at {:#x}", self.offset)
    }
}
