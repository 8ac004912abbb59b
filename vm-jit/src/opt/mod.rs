//! The passes. Each is one file with one entry point, and can be left out with `-XX:DisablePasses`.

mod dead_code;
mod known_memory;
mod redundancy;
mod strip;
mod tidy;

use crate::compile::{Task, inspect};
use crate::ir::Graph;
use vm_core::thread::Tier;
use vm_core::{Thread, vm};

/// A pass, and whether the template tier runs it too.
struct Pass {
    name: &'static str,
    run: fn(&mut Graph),
    is_cheap: bool,
}

const REDUNDANCY: Pass = Pass { name: "redundancy", run: redundancy::run, is_cheap: true };

const PASSES: &[Pass] = &[REDUNDANCY];

/// The names that `-XX:DisablePasses` takes.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name).chain(["inlining"])
}

pub fn optimize(thread: &Thread, task: &Task, graph: &mut Graph) {
    tidy::run(graph);
    inspect(task, graph, "building");
    let is_wanted = |pass: &&Pass| task.tier == Tier::Optimizing || (pass.is_cheap && !task.is_first_call);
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
