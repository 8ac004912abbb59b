//! One compilation, from bytecode to installed code.

use crate::code::{Code, REGISTRY, Registry};
use crate::ir::Graph;
use crate::lower::Backend;
use crate::statistics::{Section, timed};
use crate::{build, log, opt};
use std::fmt;
use std::sync::Arc;
use vm_classfile::Bci;
use vm_core::thread::Tier;
use vm_core::{ClassRef, MethodRef, Thread, log_line, vm};

/// What the logs call a compilation.
#[derive(Clone, Copy)]
pub struct Identity {
    pub id: u32,
    pub method: MethodRef,
    pub osr_bci: Option<Bci>,
    pub tier: Tier,
}

pub struct Task {
    pub method: MethodRef,
    /// The loop header at which the code takes over an interpreter frame.
    pub osr_bci: Option<Bci>,
    pub tier: Tier,
    /// The method has lost so many bets that it makes no more.
    pub is_cautious: bool,
    /// The method has not run, so most of its code never will, and compile time matters most.
    pub is_first_call: bool,
    pub exits_when_unresolved: bool,
    /// Branches that were never taken are left out.
    pub prunes_branches: bool,
    /// Dividends are taken not to be negative.
    pub guesses_signs: bool,
    /// Guards whose failure shows in the profile need not say which of them failed.
    pub shares_exits: bool,
    /// The address of the counter that template code keeps if optimised code is to replace it.
    pub tier_up_counter: Option<usize>,
}

impl Task {
    /// Whether the code may instantiate `class` and use its statics with no check. Whoever runs a static method or a
    /// constructor has seen to its class.
    pub fn can_use(&self, class: ClassRef) -> bool {
        class.is_initialized()
            || (class == self.method.class() && (self.method.is_static() || self.method.is_constructor()))
    }
}

pub enum Bailout {
    TooLarge,
    CodeCacheFull,
    /// Trying again will work.
    AssumptionBroken,
    Backend(String),
}

impl fmt::Display for Bailout {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Bailout::TooLarge => "method is too large",
            Bailout::CodeCacheFull => "code cache is full",
            Bailout::AssumptionBroken => "concurrent class loading",
            Bailout::Backend(error) => error,
        })
    }
}

/// Compiles and installs. No class may be unloaded meanwhile.
pub fn compile(thread: &Thread, backend: &mut Backend, task: &Task) -> Result<Arc<Code>, Bailout> {
    Registry::sweep_if_due(thread);
    let (id, watch) = REGISTRY.lock().begin_compilation();
    let identity = Identity { id, method: task.method, osr_bci: task.osr_bci, tier: task.tier };
    log::compilation(&identity, "");
    let kind = match (task.tier, task.osr_bci) {
        (Tier::Optimizing, None) => "optimising tier",
        (Tier::Optimizing, Some(_)) => "optimising tier, entered in a loop",
        _ => "template tier",
    };
    let compiled = timed(Section::Compilations, kind, || {
        let (mut graph, inlining_log) = timed(Section::Stages, "building", || build::build(thread, task))?;
        inlining_log.iter().for_each(|line| log_line(format_args!("{line}")));
        opt::optimize(thread, task, &mut graph);
        crate::listing::show_ir(task, &graph);
        backend.compile(thread, task, identity, graph)
    });
    REGISTRY
        .lock()
        .install(compiled, watch)
        .inspect_err(|bailout| log::compilation(&identity, &format!("COMPILE SKIPPED: {bailout}")))
}

/// Whether `-XX:PrintIR` asks for this compilation.
pub fn is_printed(task: &Task) -> bool {
    vm().options.print_ir.as_ref().is_some_and(|text| task.method.to_string().contains(text))
}

/// Prints and validates the IR after a stage, as the options ask.
pub fn inspect(task: &Task, graph: &Graph, stage: &str) {
    if is_printed(task) {
        log_line(format_args!("{} after {stage}:\n{graph}", task.method));
    }
    if let Some(Err(fault)) = vm().options.verify_ir.then(|| graph.validate()) {
        panic!("{} after {stage}: {fault}\n{graph}", task.method);
    }
}
