//! Builds modules word by word, and takes them apart again.

#![allow(dead_code)]

use nirvana_ir::spv::{capability, execution_model, op};
use nirvana_ir::{Module, text, verify};
use nirvana_spirv::{MAGIC, read, write};

/// The ids that [`Source::new`] declares. Those from 20 up are free.
pub const MAIN: u32 = 1;
pub const VOID: u32 = 2;
pub const SIGNATURE: u32 = 3;
pub const UINT: u32 = 4;
pub const BOOL: u32 = 5;
pub const ONE: u32 = 6;
pub const TRUE: u32 = 7;
pub const ENTRY: u32 = 8;

/// An opcode and its operands.
pub type Instruction = Vec<u32>;

#[macro_export]
macro_rules! code {
    ($($opcode:ident $($operand:expr),*;)*) => {
        vec![$(vec![nirvana_ir::spv::op::$opcode $(, $operand)*]),*]
    };
}

/// A compute shader in three parts.
#[derive(Default)]
pub struct Source {
    pub preamble: Vec<Instruction>,
    pub declarations: Vec<Instruction>,
    /// What follows the entry block's label.
    pub body: Vec<Instruction>,
}

impl Source {
    pub fn new(declarations: Vec<Instruction>, body: Vec<Instruction>) -> Self {
        Self { preamble: Vec::new(), declarations, body }
    }

    pub fn words(&self) -> Vec<u32> {
        let head = code! {
            Capability capability::Shader;
            MemoryModel 0, 1;
            EntryPoint execution_model::GLCompute, MAIN, u32::from(b'm');
        };
        let types = code! {
            TypeVoid VOID; TypeFunction SIGNATURE, VOID; TypeInt UINT, 32, 0; TypeBool BOOL;
            Constant UINT, ONE, 1; ConstantTrue BOOL, TRUE;
        };
        let start = code! { Function VOID, MAIN, 0, SIGNATURE; Label ENTRY; };
        let end = vec![vec![op::FunctionEnd]];
        let mut words = vec![MAGIC, 0x0001_0300, 0, 1 << 20, 0];
        for part in [&head, &self.preamble, &types, &self.declarations, &start, &self.body, &end] {
            for instruction in part {
                words.push((instruction.len() as u32) << 16 | instruction[0]);
                words.extend(&instruction[1..]);
            }
        }
        words
    }

    pub fn module(&self) -> Module {
        verified(&self.words())
    }

    pub fn rewritten(&self) -> Written {
        Written::of(&self.module())
    }
}

pub fn verified(words: &[u32]) -> Module {
    let module = read(words).unwrap();
    verify(&module).unwrap();
    module
}

/// The instructions of an output, which has been read back and verified.
pub struct Written(pub Vec<Instruction>);

impl Written {
    pub fn of(module: &Module) -> Self {
        let words = write(module).unwrap();
        verified(&words);
        let (mut all, mut rest) = (Vec::new(), &words[5..]);
        while let Some(&first) = rest.first() {
            let (instruction, after) = rest.split_at((first >> 16) as usize);
            all.push([&[first & 0xffff], &instruction[1..]].concat());
            rest = after;
        }
        Self(all)
    }

    pub fn from_text(source: &str) -> Self {
        Self::of(&parsed(source))
    }

    /// The operands of each instruction with this opcode.
    pub fn all(&self, opcode: u32) -> Vec<&[u32]> {
        self.0.iter().filter(|it| it[0] == opcode).map(|it| &it[1..]).collect()
    }

    pub fn only(&self, opcode: u32) -> &[u32] {
        let all = self.all(opcode);
        assert_eq!(all.len(), 1, "instructions with opcode {opcode}");
        all[0]
    }

    /// The instruction after a label.
    pub fn after_label(&self, label: u32) -> &[u32] {
        &self.0[self.0.iter().position(|it| *it == [op::Label, label]).unwrap() + 1]
    }
}

pub fn parsed(source: &str) -> Module {
    let module =
        text::parse(&format!("nirvana 1\ncapabilities Shader, Linkage\n{source}")).unwrap();
    verify(&module).unwrap();
    module
}
