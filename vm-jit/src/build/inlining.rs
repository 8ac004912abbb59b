//! Decides what to inline, and inlines it.

use super::calls::{Invocation, Outcomes};
use super::plan::Plan;
use super::{Builder, Flow};
use crate::commands;
use crate::ir::*;
use crate::policy::MethodRecord;
use crate::tuning::*;
use std::rc::Rc;
use vm_classfile::Bci;
use vm_core::class::{Assumption, ClassState, MethodHints};
use vm_core::options::CompileAction;
use vm_core::thread::{Tier, frame_layout};
use vm_core::{MethodRef, vm};

impl Builder<'_> {
    pub(super) fn inline_or_call(&mut self, method: MethodRef, call: Invocation) -> Flow<Outcomes> {
        if commands::applies(CompileAction::Blackhole, method) && call.result.is_none() {
            self.log_inlining(method, "(blackhole)");
            self.effect(Node::new(Op::KeepAlive, None, &call.arguments));
            return self.finish_call(&call, None);
        }
        let verdict = self.inlining_verdict(method, &call);
        self.log_inlining(method, verdict.unwrap_or_else(|refusal| refusal));
        if verdict.is_ok() {
            return Ok(self.inline(method, call));
        }
        let address = self.graph.int(method.address() as i32);
        self.call_indirectly(address, method, call)
    }

    /// Why the method is inlined, or why not.
    fn inlining_verdict(&self, method: MethodRef, call: &Invocation) -> Result<&'static str, &'static str> {
        let size = method.code().ok_or("no bytecode")?.bytes.len();
        let (hints, nodes) = (method.hints(), self.graph.nodes.len());
        let refuse_if = |condition: bool, reason| if condition { Err(reason) } else { Ok(()) };
        refuse_if(method.class().state() < ClassState::Linked, "not linked")?;
        refuse_if(method.intrinsic.is_some_and(|intrinsic| intrinsic.leaf().is_some()), "has a leaf")?;
        refuse_if(
            hints.intersects(MethodHints::DONT_INLINE | MethodHints::CHANGES_CURRENT_THREAD),
            "don't inline by annotation",
        )?;
        refuse_if(
            commands::applies(CompileAction::DontInline, method) || commands::is_excluded(method),
            "disallowed by CompileCommand",
        )?;
        refuse_if(vm().options.disabled_passes.iter().any(|pass| pass == "inlining"), "inlining is disabled")?;
        refuse_if(self.scopes.len() > MAX_FORCED_INLINE_DEPTH || nodes > MAX_NODES / 4, "size limit")?;
        refuse_if(
            self.scopes.iter().map(|scope| frame_layout::size(scope.method)).sum::<usize>()
                + frame_layout::size(method)
                > MAX_FRAME_SLOTS,
            "frames too large",
        )?;
        if commands::applies(CompileAction::Inline, method) {
            return Ok("force inline by CompileCommand");
        }
        if hints.contains(MethodHints::FORCE_INLINE) && (self.task.tier == Tier::Optimizing || !self.task.is_first_call)
        {
            return Ok("force inline by annotation");
        }
        let is_adapter = |method: MethodRef| method.hints().intersects(MethodHints::FORCE_INLINE | MethodHints::HIDDEN);
        let recursions = self.scopes.iter().filter(|scope| scope.method == method).count();
        refuse_if(
            self.scopes.iter().filter(|scope| !is_adapter(scope.method)).count() > MAX_INLINE_DEPTH,
            "inlining too deep",
        )?;
        if size <= TRIVIAL_INLINE_SIZE && recursions <= MAX_RECURSIVE_INLINES {
            return Ok("trivial");
        }
        refuse_if(nodes > INLINE_BUDGET, "out of budget")?;
        if self.task.tier == Tier::Template {
            refuse_if(
                self.task.is_first_call || size > SMALL_INLINE_SIZE || recursions > 0 || self.scopes.len() > 4,
                "callee is too large",
            )?;
            return refuse_if(self.is_making_exception(method), "exception").map(|()| "inline");
        }
        refuse_if(
            recursions > if size <= SMALL_INLINE_SIZE && nodes < 300 { MAX_RECURSIVE_INLINES } else { 1 },
            "recursive inlining is too deep",
        )?;
        refuse_if(self.is_making_exception(method), "exception")?;

        // Inlining what a new object or a lambda is passed to may remove the object.
        let takes_new_object =
            call.arguments.iter().any(|&argument| matches!(self.graph.source(argument).op, Op::New(..)));
        let compiled_size = MethodRecord::of(method).compiled_nodes();
        refuse_if(
            compiled_size > MAX_INLINED_COMPILED_NODES * if takes_new_object { 2 } else { 1 },
            "already compiled into a big method",
        )?;
        if size <= SMALL_INLINE_SIZE {
            return refuse_if(self.frequency() < COLD_FREQUENCY * self.hottest.min(10.0), "too cold")
                .map(|()| "inline");
        }
        refuse_if(!self.is_hot(), "callee is too large")?;
        refuse_if(size > HOT_INLINE_SIZE, "hot method too big")?;
        refuse_if(nodes > HOT_INLINE_BUDGET, "out of budget").map(|()| "inline (hot)")
    }

    pub(super) fn is_hot(&self) -> bool {
        self.frequency() >= HOT_CALL_SHARE * self.hottest.min(self.hottest.sqrt() * 4.0)
    }

    fn is_making_exception(&self, method: MethodRef) -> bool {
        let is_of_throwable = |method: MethodRef| method.class().is_subtype_of(vm().known().throwable);
        method.is_constructor() && is_of_throwable(method) && !is_of_throwable(self.task.method)
    }

    pub(super) fn log_inlining(&mut self, method: MethodRef, verdict: &str) {
        if vm().options.print_inlining {
            let (indent, size) = (26 + 2 * self.scopes.len(), method.code().map_or(0, |code| code.bytes.len()));
            self.inlining_log.push(format!(
                "{:indent$}@ {}   {method} ({size} bytes)   {verdict}",
                "",
                self.scope().bci.0
            ));
        }
    }

    fn inline(&mut self, method: MethodRef, call: Invocation) -> Outcomes {
        if method.hints().contains(MethodHints::SCOPED) {
            self.graph.assumptions.insert(Assumption::SessionsStayOpen);
        }
        self.drop_slots(call.popped);
        let caller = self.new_frame();
        let caller_slots = std::mem::take(&mut self.path.slots);
        let plan = self.plans.entry(method).or_insert_with(|| Rc::new(Plan::new(method, Bci(0)))).clone();
        self.enter_scope(method, plan, Some(caller));
        self.store_arguments(&call.arguments);
        self.lock_receiver();
        self.translate_scope(Ok(()));
        let callee = self.scopes.pop().expect("the scope was just entered");

        if self.join(callee.throws).is_ok() {
            let exception = self.peek(1);
            self.path.slots.clone_from(&caller_slots);
            self.dispatch(exception);
        }
        let back_in_caller = |path| {
            self.path = path;
            let result = std::mem::replace(&mut self.path.slots, caller_slots.clone())[0];
            self.replace_operands(0, result.filter(|_| call.result.is_some()));
            self.take_path()
        };
        callee.returns.into_iter().map(back_in_caller).collect()
    }
}
