//! The passes. Each is one file with one entry point, and can be left out with `-XX:DisablePasses`.

mod dead_code;
mod escape;
mod hoisting;
mod known_memory;
mod loops;
mod range_checks;
mod redundancy;
mod selects;
mod strip;
mod tidy;
mod vectorize;

use crate::compile::{Task, inspect};
use crate::ir::{Graph, Op};
use vm_core::thread::Tier;
use vm_core::{Thread, vm};

/// A pass, and when it runs.
struct Pass {
    name: &'static str,
    run: fn(&mut Graph),
    wants: Wants,
}

#[derive(Clone, Copy)]
enum Wants {
    /// Both tiers, unless the method has yet to run.
    Anything,
    Optimizing,
    /// The optimising tier, and a loop.
    Loops,
}

const PASSES: &[Pass] = &[
    Pass { name: "redundancy", run: redundancy::run, wants: Wants::Anything },
    Pass { name: "escape", run: escape::run, wants: Wants::Optimizing },
    Pass { name: "selects", run: selects::run, wants: Wants::Optimizing },
    Pass { name: "hoisting", run: hoisting::run, wants: Wants::Loops },
    Pass { name: "range-checks", run: range_checks::run, wants: Wants::Loops },
    Pass { name: "hoisting", run: hoisting::run, wants: Wants::Loops },
    Pass { name: "redundancy", run: redundancy::run, wants: Wants::Loops },
    Pass { name: "vectorize", run: vectorize::run, wants: Wants::Loops },
];

/// The names that `-XX:DisablePasses` takes.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name).chain(["inlining"])
}

pub fn optimize(thread: &Thread, task: &Task, graph: &mut Graph) {
    tidy::run(graph);
    inspect(task, graph, "building");
    let has_loop = graph.nodes.values().any(|node| node.op == Op::LoopEntry);
    let is_wanted = |pass: &&Pass| match pass.wants {
        Wants::Anything => !task.is_first_call,
        Wants::Optimizing => task.tier == Tier::Optimizing,
        Wants::Loops => task.tier == Tier::Optimizing && has_loop,
    };
    for pass in PASSES
        .iter()
        .filter(is_wanted)
        .filter(|pass| !vm().options.disabled_passes.iter().any(|name| name == pass.name))
    {
        thread.poll();
        (pass.run)(graph);
        inspect(task, graph, pass.name);
    }
    strip::run(graph);
    dead_code::run(graph);
    inspect(task, graph, "all passes");
}
