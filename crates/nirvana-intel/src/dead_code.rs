//! Removes what selection made unnecessary by folding it into its users.

use crate::machine::{Function, Item};
use nirvana_eu::{File, Opcode, Place};

pub fn remove(f: &mut Function) {
    let mut reads = vec![0u32; f.storage.len()];
    for item in &f.items {
        if let Item::Op(op) = item {
            op.src
                .iter()
                .flatten()
                .filter(|&&source| Some(source) != op.dst)
                .for_each(|source| reads[source.0 as usize] += 1);
        }
    }
    // Selection never keeps `f0` across a label.
    let mut flag_is_read = false;
    let mut keep = vec![true; f.items.len()];
    for (item, keep) in f.items.iter_mut().zip(&mut keep).rev() {
        let Item::Op(op) = item else {
            flag_is_read = false;
            continue;
        };
        let inst = &mut op.inst;
        let sets_flag = inst.condition.is_some() && inst.opcode != Opcode::Sel;
        if op.dst.is_some_and(|dst| reads[dst.0 as usize] == 0) && !inst.opcode.is_send() {
            if !(sets_flag && flag_is_read) {
                op.src
                    .iter()
                    .flatten()
                    .filter(|&&source| Some(source) != op.dst)
                    .for_each(|source| reads[source.0 as usize] -= 1);
                *keep = false;
                continue;
            }
            (op.dst, inst.dst.place) = (None, Place::NULL);
        }
        let reads_flag = inst.predicate.is_some() || inst.src[0].place.is(File::Flag);
        flag_is_read = reads_flag || flag_is_read && !sets_flag;
    }
    let mut keep = keep.into_iter();
    f.items.retain(|_| keep.next() == Some(true));
}
