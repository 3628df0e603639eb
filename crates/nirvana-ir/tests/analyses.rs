//! The analyses against their definitions, on random graphs that need not be reducible.

use nirvana_ir::{Block, Case, Edge, Module, Op, Type, Value, spv, verify};
use std::collections::BTreeSet;

const GRAPHS: u64 = 1500;

/// A kernel function whose blocks each define a value and use some from their dominators.
fn random_graph(seed: u64) -> (Module, Vec<Block>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut module = Module::default();
    module.header.memory_model = spv::memory_model::OpenCL;
    let func = module.add_function(Type::VOID, &[Type::U32]);
    let mut blocks = vec![module[func].entry];
    blocks.extend((0..rng.usize(1..16)).map(|_| module.add_block()));
    let x = module.params(blocks[0])[0];
    for (at, &block) in blocks.iter().enumerate() {
        let pick = |_| {
            let is_forward = at + 1 < blocks.len() && rng.u32(..4) != 0;
            blocks[rng.usize(if is_forward { at + 1 } else { 1 }..blocks.len())]
        };
        let count = [1, 2, 2, 0, 2, 3, 1][(seed as usize + at * at) % 7];
        let edges: Vec<Edge> =
            (0..count).map(pick).collect::<BTreeSet<_>>().into_iter().map(Edge::to).collect();
        let mut builder = module.append_to(block);
        builder.iadd(x, x);
        if edges.is_empty() {
            builder.ret(None)
        } else {
            builder.end(Op::Switch, &[x], &edges)
        }
        let cases: Vec<Case> =
            (1..edges.len() as u32).map(|edge| Case { value: edge.into(), edge }).collect();
        module.set_cases(block, &cases);
    }
    let blocks: Vec<Block> = reach(&module, blocks[0], Block::NONE).into_iter().collect();
    for &block in &blocks {
        let is_above = |&&other: &&Block| other != block && dominates(&module, other, block);
        let above: Vec<Value> =
            blocks.iter().filter(is_above).map(|&other| module[other].first()).collect();
        let args = [(); 2].map(|()| rng.choice(above.iter().copied()).unwrap_or(x));
        module.set_args(module[block].first(), &args);
    }
    verify(&module).unwrap();
    (module, blocks)
}

/// The blocks that can be reached from `start` without entering `barred`.
fn reach(module: &Module, start: Block, barred: Block) -> BTreeSet<Block> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(block) = pending.pop() {
        if block != barred && seen.insert(block) {
            pending.extend(module.edges(block).iter().map(|edge| edge.target));
        }
    }
    seen
}

fn dominates(module: &Module, dominator: Block, block: Block) -> bool {
    !reach(module, module[module.functions()[0]].entry, dominator).contains(&block)
}

fn leads_to(module: &Module, from: Block, to: Block) -> bool {
    module.edges(from).iter().any(|edge| edge.target == to)
}

#[test]
fn dominance_is_being_on_every_path() {
    let mut irreducible = 0;
    for seed in 0..GRAPHS {
        let (module, blocks) = random_graph(seed);
        let cfg = module.cfg();
        irreducible += u64::from(cfg.is_irreducible());
        assert_eq!(
            cfg.blocks().iter().collect::<BTreeSet<_>>(),
            blocks.iter().collect(),
            "seed {seed}"
        );
        for &block in &blocks {
            for &other in &blocks {
                let expected = dominates(&module, other, block);
                assert_eq!(cfg.dominates(other, block), expected, "seed {seed}");
                let is_strict = expected && other != block;
                assert_eq!(cfg.dominates(other, cfg.idom(block)), is_strict, "seed {seed}");
                assert!(!is_strict || cfg.position(other) < cfg.position(block), "seed {seed}");
                let is_pred = cfg.preds(block).iter().any(|pred| pred.block == other);
                assert_eq!(is_pred, leads_to(&module, other, block), "seed {seed}");
            }
        }
    }
    assert!((GRAPHS / 20..GRAPHS * 9 / 10).contains(&irreducible), "{irreducible}");
}

#[test]
fn a_loop_holds_what_reaches_its_back_edges() {
    for seed in 0..GRAPHS {
        let (module, blocks) = random_graph(seed);
        let loops = module.loops();
        let holds = |header: Block, block: Block| {
            let is_latch = |latch: &&Block| {
                leads_to(&module, **latch, header) && dominates(&module, header, **latch)
            };
            let onward = reach(&module, block, header);
            blocks.iter().filter(is_latch).any(|latch| block == header || onward.contains(latch))
        };
        for &block in &blocks {
            let around: Vec<Block> =
                blocks.iter().copied().filter(|&header| holds(header, block)).collect();
            assert_eq!(loops.depth(block) as usize, around.len(), "seed {seed}");
            assert_eq!(loops.headers().contains(&block), around.contains(&block), "seed {seed}");
            for &header in loops.headers() {
                assert_eq!(loops.contains(header, block), around.contains(&header), "seed {seed}");
            }
            let innermost = around.iter().copied().max_by_key(|&header| loops.depth(header));
            assert_eq!(loops.innermost(block).some(), innermost, "seed {seed}");
        }
    }
}

#[test]
fn a_value_is_live_where_a_path_leads_to_a_use() {
    for seed in 0..GRAPHS {
        let (module, blocks) = random_graph(seed);
        let liveness = module.liveness();
        for &home in &blocks {
            let value = module[home].first();
            let uses = |&block: &Block| module.args(module[block].first()).contains(&value);
            let is_live_in = |block| reach(&module, block, home).iter().any(uses);
            for &block in &blocks {
                let is_live_out = module.edges(block).iter().any(|edge| is_live_in(edge.target));
                assert_eq!(liveness.is_live_in(value, block), is_live_in(block), "seed {seed}");
                assert_eq!(liveness.is_live_out(value, block), is_live_out, "seed {seed}");
            }
        }
    }
}
