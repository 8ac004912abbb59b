//! What the translation gains under `--trace` and `--profile`. A traced method always has the plain form.

use super::Translator;
use crate::machine::{Handler, handler};
use crate::ops::observed::{PollBeforeReturn, TraceEntry, TraceStep};
use vm_classfile::Instruction;
use vm_core::{MethodRef, vm};

pub fn is_traced(method: MethodRef) -> bool {
    vm().options.traced.as_ref().is_some_and(|name| name.names(method))
}

impl Translator<'_> {
    pub(super) fn announce_entry(&mut self) {
        if is_traced(self.method) {
            self.emit_for_tool(handler::<TraceEntry>());
        }
    }

    /// Comes before the translation of `instruction`.
    pub(super) fn announce(&mut self, instruction: Instruction) {
        if is_traced(self.method) {
            self.emit_for_tool(handler::<TraceStep>());
        } else if matches!(instruction, Instruction::Return(_)) {
            self.emit_for_tool(handler::<PollBeforeReturn>());
        }
    }

    fn emit_for_tool(&mut self, handler: Handler) {
        self.emit(handler, 0, 0, 0, &[]);
        self.forget_accumulators();
    }
}
