//! The IR and machine code that `--inspect` asks for.

use crate::code::Code;
use crate::compile::{Task, is_printed};
use crate::disassembly;
use crate::ir::Graph;
use cranelift_codegen::CompiledCode;
use vm_core::options::MethodName;
use vm_core::thread::Tier;
use vm_core::{log_line, vm};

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
