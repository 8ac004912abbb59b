//! The IR and machine code that `--inspect` asks for.

use crate::code::Code;
use crate::compile::{Task, compile, is_printed};
use crate::disassembly;
use crate::ir::Graph;
use crate::lower::Backend;
use crate::policy::{MethodRecord, is_compilable};
use crate::queue::COMPILER_STACK;
use cranelift_codegen::CompiledCode;
use vm_core::options::MethodName;
use vm_core::thread::Tier;
use vm_core::{MethodRef, Thread, log_line, vm};

fn is_named(name: &Option<MethodName>, task: &Task) -> bool {
    name.as_ref().is_some_and(|name| name.names(task.method))
}

/// Whether compilations must keep what a listing needs.
pub fn may_show_machine_code() -> bool {
    vm().options.listed_machine_code.is_some() || vm().options.print_ir.is_some()
}

fn wants_machine_code(task: &Task) -> bool {
    is_named(&vm().options.listed_machine_code, task)
}

/// Heads the listings of one compilation, and prints its IR if that is wanted.
pub fn show_ir(task: &Task, graph: &Graph) {
    let wants_ir = is_named(&vm().options.listed_ir, task);
    if wants_ir || wants_machine_code(task) {
        let (method, descriptor) = (task.method, task.method.member.descriptor);
        let tier = if task.tier == Tier::Optimizing { "optimising" } else { "template" };
        let entry = task.osr_bci.map_or_else(String::new, |bci| format!(", entered in the loop at {bci}"));
        log_line(format_args!("\nCompilation of {method}{descriptor} by the {tier} tier{entry}"));
    }
    if wants_ir {
        log_line(format_args!("{} as IR:\n{graph}", task.method));
    }
}

pub fn show_machine_code(task: &Task, code: &Code, compiled: &CompiledCode) {
    if is_printed(task) || wants_machine_code(task) {
        let listing = std::fmt::from_fn(|out| disassembly::write_listing(out, code, compiled));
        log_line(format_args!("{} as machine code:\n{listing}", task.method));
    }
}

/// Compiles a method that has not run, so with no bets. Its class must be linked.
pub fn compile_unprofiled(thread: &Thread, method: MethodRef) -> Result<(), String> {
    if !is_compilable(method) {
        return Err("it is an intrinsic, too large, or excluded by an option".into());
    }
    let tier = if vm().options.top_level < 4 { Tier::Template } else { Tier::Optimizing };
    let usual = MethodRecord::of(method).task(method, None);
    let task = Task {
        tier,
        is_cautious: true,
        is_first_call: false,
        exits_when_unresolved: false,
        tier_up_counter: None,
        ..usual
    };
    let work = move || {
        let mut backend = Backend::for_this_machine().ok_or("Cranelift does not know this CPU")?;
        let compiler = Thread::attach(0).map_err(|error| error.to_string())?;
        let _classes_stay = vm().classes.block_unloading(compiler);
        let compiled = compiler.scope(|| compile(compiler, &mut backend, &task).map(drop));
        compiler.detach();
        compiled.map_err(|bailout| bailout.to_string())
    };
    let worker =
        std::thread::Builder::new().stack_size(COMPILER_STACK).spawn(work).map_err(|error| error.to_string())?;
    thread.blocking(|| worker.join().expect("a panic aborts"))
}
