//! A list of instructions with labels.

use super::{Instruction, Target};

/// A position in a [`Program`], which can be named before it is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(u32);

impl Label {
    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub instructions: Vec<Instruction>,
    /// For each label, the index of the instruction that follows it.
    labels: Vec<Option<u32>>,
}

impl Program {
    pub(crate) fn with_labels(instructions: Vec<Instruction>, labels: Vec<Option<u32>>) -> Self {
        Self { instructions, labels }
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() as u32 - 1)
    }

    /// Puts the label before the next instruction to be pushed.
    pub fn place(&mut self, label: Label) {
        self.place_at(label, self.instructions.len());
    }

    pub fn place_at(&mut self, label: Label, index: usize) {
        self.labels[label.0 as usize] = Some(index as u32);
    }

    /// The index of the instruction at a target, which is the number of instructions for the end
    /// of the program. A bare offset or a label not yet placed has none.
    pub fn index_of(&self, target: Target) -> Option<usize> {
        let Target::Label(label) = target else { return None };
        let index = (*self.labels.get(label.0 as usize)?)? as usize;
        (index <= self.instructions.len()).then_some(index)
    }

    /// The byte offset of each instruction, and then of the end.
    pub fn offsets(&self) -> Vec<u32> {
        let mut offsets = Vec::with_capacity(self.instructions.len() + 1);
        let mut offset = 0;
        for instruction in &self.instructions {
            offsets.push(offset);
            offset += instruction.size();
        }
        offsets.push(offset);
        offsets
    }

    /// Replaces each instruction, given with its index, by what `expand` pushes. A label stays
    /// before everything that its instruction became.
    pub fn expand(&mut self, mut expand: impl FnMut(usize, Instruction, &mut Vec<Instruction>)) {
        let old = std::mem::take(&mut self.instructions);
        self.instructions.reserve(old.len());
        let mut moved = Vec::with_capacity(old.len() + 1);
        for (index, instruction) in old.into_iter().enumerate() {
            moved.push(self.instructions.len() as u32);
            expand(index, instruction, &mut self.instructions);
        }
        moved.push(self.instructions.len() as u32);
        for label in &mut self.labels {
            *label = label.and_then(|index| moved.get(index as usize).copied());
        }
    }
}

impl FromIterator<Instruction> for Program {
    fn from_iter<I: IntoIterator<Item = Instruction>>(instructions: I) -> Self {
        Self { instructions: instructions.into_iter().collect(), labels: Vec::new() }
    }
}
