//! Sums of many values, allocated and then simulated.

use super::{Allocation, allocate};
use crate::machine::{Function, Item, Op, Storage, Virtual};
use crate::schedule::schedule;
use nirvana_eu::sim::{Dispatch, Memory, Simulator};
use nirvana_eu::{Generation, Instruction, Opcode, Program, text};

struct Builder(Function);

impl Builder {
    /// Virtual register 0 is the lanes' numbers.
    fn new() -> Self {
        let storage = vec![Storage { bytes: 16, align: 32, fixed: Some(32), pinned: false }];
        let program = Program::default();
        Self(Function {
            generation: Generation::Gen9,
            simd: 8,
            items: Vec::new(),
            storage,
            program,
            scratch_bytes: 0,
            may_idle: Default::default(),
        })
    }

    /// An instruction written on r0, with the virtual registers of its destination and sources.
    fn op(&mut self, line: &str, dst: Option<Virtual>, sources: &[Virtual]) {
        let inst = text::parse(Generation::Gen9, line).unwrap().program.instructions[0];
        self.0.items.push(Item::Op(Op {
            inst,
            dst,
            src: [0, 1, 2].map(|at| sources.get(at).copied()),
        }));
    }

    fn value(&mut self, line: &str, sources: &[Virtual]) -> Virtual {
        let value = self.0.add_virtual(32, 32);
        self.op(line, Some(value), sources);
        value
    }

    fn lane_plus(&mut self, constant: u32) -> Virtual {
        self.value(&format!("add (8|M0) r0.0<1>:d r0.0<8;8,1>:uw {constant}:d"), &[Virtual(0)])
    }

    fn sum(&mut self, values: &[Virtual]) -> Virtual {
        values[1..].iter().fold(values[0], |sum, &next| self.value(ADD, &[sum, next]))
    }

    fn store_and_run(
        mut self,
        result: Virtual,
        may_spill: bool,
    ) -> Option<(Vec<u32>, Allocation, Program)> {
        let address = self.value(ADDRESS, &[Virtual(0)]);
        self.op("sends (8|M0) null r0 r0 0x4C 0x02026E00", None, &[address, result]);
        self.op("(W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud", None, &[]);
        self.op("(W) send (8|M0) null r127 0x27 0x02000010 {EOT}", None, &[]);
        schedule(&mut self.0);
        let allocation = allocate(&mut self.0, may_spill)?;
        let mut memory = Memory::default();
        let buffer = memory.allocate([7, 0, 0, 0].repeat(8));
        memory.bind(0, buffer);
        let mut dispatch =
            Dispatch { scratch_bytes: self.0.scratch_bytes, ..Dispatch::new(8, [8, 1, 1]) };
        dispatch.payloads = vec![dispatch.local_ids(0)];
        let code = self.0.program.encode(Generation::Gen9).unwrap();
        Simulator::new(Generation::Gen9, &code)
            .unwrap()
            .run(&dispatch, &mut memory, Default::default())
            .unwrap();
        let words = memory.bytes(buffer).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        Some((words.collect(), allocation, self.0.program))
    }
}

const ADD: &str = "add (8|M0) r0.0<1>:d r0.0<8;8,1>:d r0.0<8;8,1>:d";
const ADDRESS: &str = "shl (8|M0) r0.0<1>:ud r0.0<8;8,1>:uw 2:uw";

/// Lane `n` goes `n + 1` times round a loop that adds 1 to each of `count` values.
fn looping(count: u32, may_spill: bool) -> Option<Allocation> {
    let mut b = Builder::new();
    let values: Vec<_> = (0..count).map(|constant| b.lane_plus(constant)).collect();
    let (counter, top) = (b.lane_plus(0), b.0.program.new_label());
    b.0.items.push(Item::Label(top));
    for &value in &values {
        let next = b.value("add (8|M0) r0.0<1>:d r0.0<8;8,1>:d 1:d", &[value]);
        b.op("mov (8|M0) r0.0<1>:d r0.0<8;8,1>:d", Some(value), &[next]);
    }
    b.op("add (8|M0) (ge)f0.0 r0.0<1>:d r0.0<8;8,1>:d -1:d", Some(counter), &[counter]);
    let inst = Instruction::branch(Opcode::While, 8, &[top]).predicated(Default::default(), false);
    b.0.items.push(Item::Op(Op { inst, dst: None, src: [None; 3] }));
    let sum = b.sum(&values);
    let (results, allocation, _) = b.store_and_run(sum, may_spill)?;
    let expected = |lane: u32| (0..count).map(|constant| constant + 2 * lane + 1).sum::<u32>();
    assert_eq!(results, (0..8).map(expected).collect::<Vec<_>>());
    Some(allocation)
}

#[test]
fn what_fits_is_not_spilled() {
    let allocation = looping(120, true).unwrap();
    assert_eq!((allocation.spills, allocation.fills), (0, 0));
}

#[test]
fn spills_keep_the_lanes_that_have_left_a_loop() {
    assert!(looping(200, true).unwrap().spills > 0);
    assert_eq!(looping(200, false), None);
}

#[test]
fn loads_move_up_together_but_not_past_a_store() {
    let sends = |stores: bool| {
        let mut b = Builder::new();
        let (address, mut sum) = (b.value(ADDRESS, &[Virtual(0)]), b.lane_plus(0));
        for _ in 0..3 {
            let loaded = b.value("send (8|M0) r0 r0 0xC 0x02106E00", &[address]);
            sum = b.sum(&[sum, loaded]);
            if stores {
                b.op("sends (8|M0) null r0 r0 0x4C 0x02026E00", None, &[address, sum]);
            }
        }
        let (results, _, program) = b.store_and_run(sum, false).unwrap();
        let together = program
            .instructions
            .windows(3)
            .any(|run| run.iter().all(|inst| inst.opcode == Opcode::Send));
        (results[1], together)
    };
    assert_eq!(sends(false), (22, true));
    assert_eq!(sends(true), (32, false));
}

#[test]
fn a_value_lives_through_a_loop_that_crosses_another() {
    let mut b = Builder::new();
    let labels = [(); 2].map(|()| b.0.program.new_label());
    b.0.items.push(Item::Label(labels[0]));
    let value = b.lane_plus(1);
    b.0.items.push(Item::Label(labels[1]));
    b.sum(&[value, value]);
    for label in labels {
        let inst = Instruction::branch(Opcode::Goto, 8, &[label, label]);
        b.0.items.push(Item::Op(Op { inst, dst: None, src: [None; 3] }));
    }
    assert_eq!(super::Intervals::of(&b.0).get(value).end, 5);
}
