//! Proves that nothing will look inside an exception, so that it needs no message and no stack trace.
//!
//! The proof covers every path of the bytecode, so it also holds after deoptimisation. A handler may drop the
//! exception, ask for its class, or throw it on, as `finally` and `synchronized` do, to another such handler of this
//! compilation.

use super::Scope;
use rustc_hash::FxHashSet;
use vm_classfile::{Bci, Instruction, InvokeKind, StackOp};
use vm_core::ClassRef;
use vm_core::resolve::peek_class;

/// The instructions that one proof may follow.
const MAX_INSTRUCTIONS: usize = 400;

/// Whether that holds for an exception at the current instruction of the last scope.
pub(super) fn stays_unseen(scopes: &[Scope], thrown: ClassRef) -> bool {
    let mut proof = Proof { thrown, budget: MAX_INSTRUCTIONS };
    scopes.last().is_some_and(|scope| proof.follow_throw(scopes, scope.bci).is_some())
}

/// Its methods give `None` if the exception may be seen.
struct Proof {
    thrown: ClassRef,
    budget: usize,
}

impl Proof {
    fn follow_throw(&mut self, scopes: &[Scope], bci: Bci) -> Option<()> {
        let (Scope { method, plan, .. }, callers) = scopes.split_last()?;
        for handler in plan.code.handlers().filter(|handler| handler.covers(bci)) {
            if handler.catch_type == 0 || self.thrown.is_subtype_of(peek_class(method.class(), handler.catch_type)?) {
                return match plan.code.decode(handler.target) {
                    (Instruction::Store(_, local), next) => self.follow_local(scopes, local, next),
                    (first, _) => self.follow_use(scopes, handler.target, first),
                };
            }
        }
        self.follow_throw(callers, callers.last()?.bci)
    }

    /// Follows each load of `local` that can be reached from `start` before a store to it.
    fn follow_local(&mut self, scopes: &[Scope], local: u16, start: Bci) -> Option<()> {
        let plan = &scopes.last()?.plan;
        let (mut pending, mut reached) = (vec![start], FxHashSet::default());
        while let Some(bci) = pending.pop() {
            if !reached.insert(bci) || !plan.liveness.live_at(plan.code, &plan.flow, bci).contains(local) {
                continue;
            }
            self.budget = self.budget.checked_sub(1)?;
            let ((instruction, next), block) = (plan.code.decode(bci), &plan.flow.blocks[plan.flow.block_at(bci)]);
            let start_of = |&block: &u32| plan.flow.blocks[block as usize].start;
            pending.extend(block.handlers.iter().map(start_of));
            match instruction {
                Instruction::Store(_, stored) if stored == local => continue,
                Instruction::Load(_, loaded) if loaded == local => {
                    self.follow_use(scopes, next, plan.code.decode(next).0)?
                }
                _ => {}
            }
            if next == block.end { pending.extend(block.successors.iter().map(start_of)) } else { pending.push(next) }
        }
        Some(())
    }

    /// The exception is on top of the stack at `bci`.
    fn follow_use(&mut self, scopes: &[Scope], bci: Bci, instruction: Instruction) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        match instruction {
            Instruction::Throw => self.follow_throw(scopes, bci),
            Instruction::InstanceOf(_) | Instruction::Stack(StackOp::Pop) => Some(()),
            Instruction::Invoke(InvokeKind::Virtual, index) => {
                let called = scopes.last()?.method.class().pool().member(index);
                (called.name == "getClass" && called.descriptor == "()Ljava/lang/Class;").then_some(())
            }
            _ => None,
        }
    }
}
