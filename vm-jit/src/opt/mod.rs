//! The passes. Each has one entry point, which tells whether it changed anything, and can be left out with
//! `-XX:DisablePasses`.

mod carrying;
mod closed_forms;
mod dead_code;
mod dead_stores;
mod duplication;
mod escape;
mod facts;
mod hoisting;
mod known_memory;
mod loops;
mod merged_checks;
mod peeling;
mod phi_stamps;
mod polls;
mod promotion;
mod range_checks;
mod redundancy;
mod selects;
mod ssa;
mod strip;
mod tidy;
mod unrolling;
mod unswitching;
mod vectorize;

use crate::compile::{Task, inspect};
use crate::ir::{Graph, Op};
use crate::statistics::{Section, timed};
use vm_core::thread::Tier;
use vm_core::{Thread, vm};

#[derive(Clone, Copy)]
struct Pass(&'static str, fn(&mut Graph) -> bool);

const REDUNDANCY: Pass = Pass("redundancy", redundancy::run);
const CLOSED_FORMS: Pass = Pass("closed-forms", closed_forms::run);
const COMPLETE_UNROLLING: Pass = Pass("complete-unrolling", unrolling::completely);
const UNSWITCHING: Pass = Pass("unswitching", unswitching::run);
const PEELING: Pass = Pass("peeling", peeling::run);
const ESCAPE: Pass = Pass("escape", escape::run);
const SELECTS: Pass = Pass("selects", selects::run);
const HOISTING: Pass = Pass("hoisting", hoisting::run);
const PROMOTION: Pass = Pass("promotion", promotion::run);
const RANGE_CHECKS: Pass = Pass("range-checks", range_checks::run);
const VECTORIZE: Pass = Pass("vectorize", vectorize::run);
const UNROLLING: Pass = Pass("unrolling", unrolling::partly);
const CARRYING: Pass = Pass("carrying", carrying::run);
const MERGED_CHECKS: Pass = Pass("merged-checks", merged_checks::run);
const DEAD_STORES: Pass = Pass("dead-stores", dead_stores::run);
const POLLS: Pass = Pass("polls", polls::run);

/// Nested loops are removed from the inside out, up to this depth.
const MAX_NESTING: usize = 3;

/// The names that `-XX:DisablePasses` takes.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    let on_loops = [
        CLOSED_FORMS,
        COMPLETE_UNROLLING,
        UNSWITCHING,
        PEELING,
        HOISTING,
        PROMOTION,
        RANGE_CHECKS,
        VECTORIZE,
        UNROLLING,
        CARRYING,
        POLLS,
    ];
    [REDUNDANCY, ESCAPE, SELECTS, MERGED_CHECKS, DEAD_STORES]
        .into_iter()
        .chain(on_loops)
        .map(|pass| pass.0)
        .chain(["inlining"])
}

pub fn optimize(thread: &Thread, task: &Task, graph: &mut Graph) {
    tidy::run(graph);
    inspect(task, graph, "building");
    let has_loop = graph.nodes.values().any(|node| node.op == Op::LoopEntry);
    // Runs the first pass, and the others if that has changed something.
    let run = |graph: &mut Graph, passes: &[Pass]| {
        let mut run_one = |&Pass(name, pass): &Pass| {
            thread.poll();
            let has_changed = !vm().options.disabled_passes.iter().any(|disabled| disabled == name)
                && timed(Section::Stages, name, || pass(graph));
            if has_changed {
                inspect(task, graph, name);
            }
            has_changed
        };
        let has_changed = run_one(&passes[0]);
        passes[1..].iter().filter(|_| has_changed).for_each(|pass| _ = run_one(pass));
        has_changed
    };
    if !task.is_first_call {
        run(graph, &[REDUNDANCY]);
    }
    if task.tier == Tier::Optimizing {
        if has_loop {
            run(graph, &[UNSWITCHING, REDUNDANCY]);
            (0..MAX_NESTING).all(|_| run(graph, &[COMPLETE_UNROLLING, REDUNDANCY]));
            run(graph, &[PEELING, REDUNDANCY]);
        }
        run(graph, &[ESCAPE]);
        run(graph, &[SELECTS]);
        if has_loop {
            run(graph, &[HOISTING, REDUNDANCY]);
            run(graph, &[PROMOTION, HOISTING]);
            run(graph, &[UNSWITCHING, REDUNDANCY, HOISTING]);
            (0..MAX_NESTING).all(|_| run(graph, &[CLOSED_FORMS, REDUNDANCY, HOISTING]));
            run(graph, &[RANGE_CHECKS, HOISTING, REDUNDANCY]);
            run(graph, &[VECTORIZE]);
            run(graph, &[UNROLLING, REDUNDANCY]);
            run(graph, &[CARRYING]);
        }
        run(graph, &[MERGED_CHECKS]);
        run(graph, &[DEAD_STORES]);
    }
    strip::run(graph);
    if has_loop && task.tier == Tier::Optimizing {
        run(graph, &[POLLS]);
    }
    dead_code::run(graph);
    inspect(task, graph, "all passes");
}
