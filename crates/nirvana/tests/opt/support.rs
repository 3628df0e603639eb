//! Sample modules, running the command, and looking into SPIR-V without nirvana's reader.

use nirvana::ir::spv::op;
use std::io::Write;
use std::process::{Command, Output, Stdio};

pub const LIT: &[u8] = include_bytes!("../../shaders/lit.frag.spv");
pub const LIT_VERTEX: &[u8] = include_bytes!("../../shaders/lit.vert.spv");
pub const ASSORTED: &[u8] = include_bytes!("../shaders/assorted.comp.spv");
pub const HLSL: &[u8] = include_bytes!("../shaders/resources.hlsl.spv");

pub fn nirvana() -> Command {
    Command::new(env!("CARGO_BIN_EXE_nirvana"))
}

pub fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command may refuse its flags before it reads.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

pub fn said(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The standard output of a run that must succeed in silence.
#[track_caller]
pub fn succeeded(output: Output) -> Vec<u8> {
    assert_eq!((output.status.code(), said(&output).as_str()), (Some(0), ""));
    output.stdout
}

#[track_caller]
pub fn assert_failed(output: Output, cause: &str) {
    let message = said(&output);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(
        message.starts_with("error: ") && message.contains(cause),
        "no `{cause}` in: {message}"
    );
    assert!(output.stdout.is_empty());
}

pub fn try_opt(flags: &[&str], input: &[u8]) -> Output {
    feed(nirvana().args(["opt", "-o", "-"]).args(flags), input)
}

/// The output, which must verify.
#[track_caller]
pub fn opt(flags: &[&str], input: &[u8]) -> Spirv {
    let bytes = succeeded(try_opt(flags, input));
    nirvana::load(&bytes).unwrap();
    Spirv::new(&bytes)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spirv(pub Vec<u32>);

impl Spirv {
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// The offset of each instruction with this opcode.
    pub fn offsets(&self, opcode: u32) -> Vec<usize> {
        let next =
            |&at: &usize| Some(at + (self.0[at] >> 16) as usize).filter(|&at| at < self.0.len());
        std::iter::successors(Some(5), next).filter(|&at| self.0[at] & 0xffff == opcode).collect()
    }

    /// The operands of each instruction with this opcode.
    pub fn all(&self, opcode: u32) -> Vec<&[u32]> {
        self.offsets(opcode)
            .into_iter()
            .map(|at| &self.0[at + 1..at + (self.0[at] >> 16) as usize])
            .collect()
    }

    pub fn count(&self, opcode: u32) -> usize {
        self.offsets(opcode).len()
    }

    /// The sorted operands of every decoration of one kind.
    pub fn decorations(&self, kind: u32) -> Vec<u32> {
        let whole = self.all(op::Decorate).into_iter().map(|operands| &operands[1..]);
        let members = self.all(op::MemberDecorate).into_iter().map(|operands| &operands[2..]);
        let of_kind = whole.chain(members).filter(|operands| operands[0] == kind);
        let mut found: Vec<u32> =
            of_kind.map(|operands| operands.get(1).copied().unwrap_or(0)).collect();
        found.sort();
        found
    }

    /// How many variables the entry point `main` lists.
    pub fn interface_size(&self) -> usize {
        self.all(op::EntryPoint)[0].len() - 4
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.bytes().windows(text.len()).any(|window| window == text.as_bytes())
    }

    /// With one more instruction, before the first that has the opcode `before`.
    pub fn with(mut self, before: u32, opcode: u32, operands: &[u32]) -> Self {
        let at = self.offsets(before)[0];
        let first = (operands.len() as u32 + 1) << 16 | opcode;
        self.0.splice(at..at, [&[first], operands].concat());
        self
    }
}

/// A module that reads well but does not verify: a float sum is made an integer one.
pub fn mistyped() -> Vec<u8> {
    let mut module = Spirv::new(LIT);
    let at = module.offsets(op::FAdd)[0];
    module.0[at] = module.0[at] & !0xffff | op::IAdd;
    module.bytes()
}
