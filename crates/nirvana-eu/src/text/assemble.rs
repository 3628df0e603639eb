//! From text to a program, or straight to machine code.

use super::SyntaxError;
use super::cursor::line_breaks;
use super::parse::{Origin, Parser};
use crate::binary::Unencodable;
use crate::isa::{Format, Generation, Instruction, Opcode, Options, Program};

/// A parsed program, which remembers where its parts were written.
pub struct Assembly<'a> {
    pub program: Program,
    generation: Generation,
    text: &'a str,
    /// One for each instruction.
    origins: Vec<Origin>,
}

impl Assembly<'_> {
    /// Compacts all that can be, unless marked `{NoCompact}`.
    pub fn compact(&mut self) {
        self.program.compact(self.generation);
        for (instruction, origin) in self.program.instructions.iter_mut().zip(&self.origins) {
            if origin.no_compact {
                instruction.options.remove(Options::COMPACTED);
            }
        }
    }

    /// Sets the dependency annotations of a Gen12 program.
    pub fn annotate(&mut self) {
        let sources = crate::swsb::annotate(&mut self.program);
        self.origins = sources.iter().map(|&index| self.origins[index]).collect();
    }

    pub fn encode(&self) -> Result<Vec<u8>, SyntaxError> {
        self.program.encode(self.generation).map_err(|error| {
            let origin = self.origins.get(error.index).copied().unwrap_or_default();
            unencodable(self.generation, self.text, &origin, error.cause)
        })
    }

    /// The line of each instruction, counted from 1.
    pub fn lines(&self) -> Vec<usize> {
        let (mut line, mut counted) = (1, 0);
        let mut advance = |position: usize| {
            line += line_breaks(&self.text[std::mem::replace(&mut counted, position)..position]);
            line
        };
        self.origins.iter().map(|origin| advance(origin.positions[0] as usize)).collect()
    }
}

#[cold]
fn unencodable(generation: Generation, text: &str, at: &Origin, why: Unencodable) -> SyntaxError {
    let message = format!("Gen{generation} has no encoding for {}", why.what);
    SyntaxError::new(text, at.positions[why.slot as usize] as usize, message)
}

pub fn parse(generation: Generation, text: &str) -> Result<Assembly<'_>, SyntaxError> {
    let mut parser = Parser::new(generation, text)?;
    let (mut instructions, mut origins) = (Vec::new(), Vec::new());
    let mut instruction = Instruction::bare(Opcode::Nop);
    while parser.next(instructions.len() as u32, &mut instruction)? {
        instructions.push(instruction);
        origins.push(parser.origin);
    }
    let text = parser.text();
    let program = Program::with_labels(instructions, parser.finish()?);
    Ok(Assembly { program, generation, text, origins })
}

/// Assembles a program, compacting what is marked `{Compacted}`. It holds only the branches, and
/// so is quicker than parsing a large program and encoding that.
pub fn assemble(generation: Generation, text: &str) -> Result<Vec<u8>, SyntaxError> {
    let mut parser = Parser::new(generation, text)?;
    let text = parser.text();
    let encode = |instruction: &Instruction, origin: &Origin| match instruction.encode(generation) {
        Ok(bits) => Ok(bits.to_le_bytes()),
        Err(why) => Err(unencodable(generation, text, origin, why)),
    };
    let (mut code, mut branches) = (Vec::with_capacity(text.len() / 6), Vec::new());
    let mut instruction = Instruction::bare(Opcode::Nop);
    while parser.next(code.len() as u32, &mut instruction)? {
        let start = code.len();
        if instruction.opcode.format() == Format::Branch {
            branches.push((start, instruction, parser.origin));
            code.extend([0; 16]);
        } else {
            code.extend(encode(&instruction, &parser.origin)?);
        }
        code.truncate(start + instruction.size() as usize);
        if code.len() > i32::MAX as usize {
            return Err(SyntaxError::new(text, 0, "the code is longer than 2 GiB"));
        }
    }
    let addresses = parser.finish()?;
    for (start, branch, origin) in branches {
        let resolved = branch.resolved(start as u32, |label| addresses[label.index()]);
        let resolved = resolved.map_err(|why| unencodable(generation, text, &origin, why))?;
        let size = branch.size() as usize;
        code[start..][..size].copy_from_slice(&encode(&resolved, &origin)?[..size]);
    }
    Ok(code)
}
