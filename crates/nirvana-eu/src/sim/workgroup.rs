//! The threads of one workgroup, taking turns.

use super::thread::Thread;
use super::value::Cells;
use super::{Cause, Dispatch, Fault, Memory, Options, Simulator, Site};

/// The most instructions in one turn, so that a thread which spins on memory lets others run.
const TURN: usize = 1000;

/// What the threads share.
pub struct Workgroup<'a> {
    pub memory: &'a mut Memory,
    pub shared: Cells,
    pub barriers_completed: u64,
    arrived: u32,
    threads: u32,
}

impl Workgroup<'_> {
    /// One thread's barrier message.
    pub fn arrive(&mut self) {
        self.arrived = (self.arrived + 1) % self.threads;
        self.barriers_completed += u64::from(self.arrived == 0);
    }
}

/// Returns how many instructions ran.
pub fn run(
    simulator: &Simulator,
    dispatch: &Dispatch,
    id: [u32; 3],
    memory: &mut Memory,
    options: &mut Options,
) -> Result<u64, Fault> {
    let start =
        |index| Thread::new(simulator.generation, dispatch, id, index, options.allow_unwritten);
    let mut threads: Vec<_> = (0..dispatch.threads()).map(start).collect();
    let shared = Cells::undefined(dispatch.shared_bytes.next_multiple_of(4) as usize);
    let mut group = Workgroup {
        memory,
        shared,
        barriers_completed: 0,
        arrived: 0,
        threads: dispatch.threads(),
    };
    let fault = |thread: &Thread, cause| {
        let index = thread.flow.next.min(simulator.program.instructions.len());
        let (offset, instruction) = (simulator.offsets[index], simulator.listing(index));
        Fault {
            cause,
            place: Some(Box::new(Site { group: id, thread: thread.index, offset, instruction })),
        }
    };
    let mut steps = 0;
    while threads.iter().any(|thread| !thread.ended) {
        let before = steps;
        for team in threads.chunks_mut(if options.fused { 2 } else { 1 }) {
            for _ in 0..TURN {
                // Of two that are fused, the one that is further back leads.
                let running = team.iter().filter(|thread| !thread.ended);
                let Some(index) = running.map(|thread| thread.flow.next).min() else { break };
                let so_far = steps;
                for thread in team.iter_mut().filter(|thread| !thread.ended) {
                    let active = thread.flow.active;
                    if thread.flow.next != index {
                        thread
                            .idle(simulator, &mut group, index)
                            .map_err(|cause| fault(thread, cause))?;
                        continue;
                    } else if !thread
                        .step(simulator, &mut group)
                        .map_err(|cause| fault(thread, cause))?
                    {
                        break;
                    }
                    if options.jumps_drain && thread.flow.next != index + 1 {
                        thread.drain();
                    }
                    if let Some(trace) = &mut options.trace {
                        let [x, y, z] = id;
                        let line = thread.trace_line(simulator, index, active);
                        trace(&format!("{x},{y},{z}/{} {line}", thread.index));
                    }
                    steps += 1;
                }
                if steps == so_far {
                    break;
                }
            }
            if steps > options.step_limit {
                return Err(fault(&team[0], Cause::StepLimit(options.step_limit)));
            }
        }
        if let Some(stuck) = threads.iter().find(|thread| !thread.ended && steps == before) {
            return Err(fault(stuck, Cause::Deadlock));
        }
    }
    Ok(steps)
}
