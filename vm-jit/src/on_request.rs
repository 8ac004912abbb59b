//! Compiles methods that no call has asked for: one for `--inspect`, or all for `-XX:+CompileAllAtExit`.

use crate::compile::{Bailout, Task, compile};
use crate::lower::Backend;
use crate::policy::{MethodRecord, is_compilable};
use crate::queue::COMPILER_STACK;
use vm_classfile::Instruction;
use vm_core::resolve::FieldAccess;
use vm_core::thread::Tier;
use vm_core::{MethodRef, Thread, log_line, vm};

/// Compiles a method that has not run, so with no bets. Its class must be linked.
pub fn compile_unprofiled(thread: &Thread, method: MethodRef) -> Result<(), String> {
    if !is_compilable(method) {
        return Err("it is an intrinsic, too large, or excluded by an option".into());
    }
    let tier = if vm().options.top_level < 4 { Tier::Template } else { Tier::Optimizing };
    let failures = compile_each(thread, &[Task { is_cautious: true, ..task(method, tier) }])?;
    failures.first().map_or(Ok(()), |(_, bailout)| Err(bailout.to_string()))
}

/// Compiles each method of each loaded class in both tiers, and prints what failed.
pub fn compile_all(thread: &Thread) {
    let _classes_stay = vm().classes.block_unloading(thread);
    let classes = vm().classes.all().into_iter().filter(|class| class.link(thread).is_ok());
    let methods = classes.flat_map(|class| class.methods).filter(|&method| method.code().is_some());
    let methods: Vec<MethodRef> = methods.filter(|&method| is_compilable(method)).collect();
    methods.iter().for_each(|method| resolve_members(thread, method));
    let both_tiers = |&method| [Tier::Template, Tier::Optimizing].map(|tier| task(method, tier));
    let failures = compile_each(thread, &Vec::from_iter(methods.iter().flat_map(both_tiers)));
    for (method, bailout) in failures.iter().flatten() {
        log_line(format_args!("{method}{}: {bailout}", method.member.descriptor));
    }
    match failures {
        Ok(failures) => {
            log_line(format_args!("Compiled {} methods in both tiers: {} failures", methods.len(), failures.len()))
        }
        Err(error) => log_line(format_args!("Cannot compile: {error}")),
    }
}

fn task(method: MethodRef, tier: Tier) -> Task {
    let usual = MethodRecord::of(method).task(method, None);
    Task { tier, is_first_call: false, exits_when_unresolved: false, tier_up_counter: None, ..usual }
}

/// Resolves what that takes no bootstrap method for, so that little is left to the runtime. Failures are left to it.
fn resolve_members(thread: &Thread, method: MethodRef) {
    use Instruction::*;
    for (bci, instruction) in method.code().iter().flat_map(|code| code.instructions()) {
        thread.scope(|| match instruction {
            Invoke(..) => _ = thread.resolve_call(method, bci, instruction),
            New(index) | NewReferenceArray(index) | CheckCast(index) | InstanceOf(index) => {
                _ = thread.resolve_class(method.class(), index)
            }
            _ => _ = FieldAccess::of(instruction).map(|access| thread.resolve_field(method, access)),
        });
        thread.take_raw_exception();
    }
}

/// Runs the tasks on a thread with a compiler's stack, and gives those that failed.
fn compile_each(thread: &Thread, tasks: &[Task]) -> Result<Vec<(MethodRef, Bailout)>, String> {
    let work = || {
        let mut backend = Backend::for_this_machine().ok_or("Cranelift does not know this CPU")?;
        let compiler = Thread::attach(0).map_err(|error| error.to_string())?;
        let _classes_stay = vm().classes.block_unloading(compiler);
        let failure =
            |task: &Task| Some((task.method, compiler.scope(|| compile(compiler, &mut backend, task).err())?));
        let failures = tasks.iter().filter_map(failure).collect();
        compiler.detach();
        Ok(failures)
    };
    thread.blocking(|| {
        std::thread::scope(|scope| {
            let worker = std::thread::Builder::new().stack_size(COMPILER_STACK).spawn_scoped(scope, work);
            worker.map_err(|error| error.to_string())?.join().expect("a panic aborts")
        })
    })
}
