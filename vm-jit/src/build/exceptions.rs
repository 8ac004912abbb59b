//! Exceptions. A call gets an edge to its handlers only once an exception has come out of it; until then the runtime
//! deoptimises the frame to deliver one.

use super::path::Path;
use super::unseen::stays_unseen;
use super::{Builder, Ended, Flow};
use crate::ir::*;
use crate::runtime::Helper;
use vm_classfile::Kind;
use vm_core::profile::Surprises;
use vm_core::resolve::peek_class;
use vm_core::thread::frame_layout;
use vm_core::{Thread, vm};

const THROW_PROBABILITY: f32 = 0.05;

impl Builder<'_> {
    /// Whether an exception at the current instruction concerns any frame of this compilation.
    pub(super) fn has_handler_or_lock(&self) -> bool {
        let scope = self.scope();
        scope.is_guarded
            || scope.method.flags().is_synchronized()
            || !scope.plan.flow.blocks[scope.plan.flow.block_at(scope.bci)].handlers.is_empty()
    }

    pub(super) fn catches(&self) -> bool {
        self.has_handler_or_lock() && !self.is_unsurprised(Surprises::EXCEPTION)
    }

    pub(super) fn call_runtime(
        &mut self,
        helper: Helper,
        kind: Option<Kind>,
        arguments: &[Value],
        state: StateId,
    ) -> Flow<Value> {
        self.emit_call(Node::new(Op::Runtime { helper, catches: self.catches() }, kind, arguments).with_state(state))
    }

    /// Adds a call, and its exception edge if it catches.
    pub(super) fn emit_call(&mut self, call: Node) -> Flow<Value> {
        let catches = matches!(call.op, Op::Call { catches: true } | Op::Runtime { catches: true, .. });
        let result = self.effect(call);
        self.last_call = Some(result);
        if catches {
            let (exception, null) = (self.pending_exception(), self.graph.null());
            let [threw, returned] = self.fork(Test::NOT_EQUAL, exception, null, THROW_PROBABILITY);
            self.follow(threw, |builder| Err(builder.catch(exception)));
            self.path = returned.ok_or(Ended)?;
        }
        Ok(result)
    }

    fn pending_exception(&mut self) -> Value {
        self.pure(Op::ThreadReference(Thread::EXCEPTION_OFFSET as u32), Kind::Reference, &[])
    }

    fn catch(&mut self, exception: Value) -> Ended {
        self.effect(Node::new(Op::ClearException, None, &[]));
        let exception = self.refine(exception, Stamp::of(vm().known().throwable).non_null());
        self.dispatch(exception)
    }

    /// Has the runtime make and throw the exception of a failed check. One that stays unseen needs no constructor, and
    /// is then mostly dead code.
    pub(super) fn throw_new(&mut self, helper: Helper, details: &[Value]) -> Ended {
        let thrown = vm().classes.boot_loader.loaded_class(helper.thrown_kind().class_name().into());
        if let Some(thrown) = thrown.filter(|&it| self.can_allocate(it) && stays_unseen(&self.scopes, it)) {
            let blank = self.allocate(thrown);
            return self.dispatch(blank);
        }
        let (catches, state) = (self.has_handler_or_lock(), self.new_state(false));
        self.effect(Node::new(Op::Runtime { helper, catches }, None, details).with_state(state));
        if !catches {
            return self.end_block(Node::new(Op::Unreachable, None, &[]));
        }
        let exception = self.pending_exception();
        self.catch(exception)
    }

    /// Sends an exception from the current instruction to its handler, or out of the method.
    pub(super) fn dispatch(&mut self, exception: Value) -> Ended {
        let (method, bci) = (self.method(), self.scope().bci);
        self.path.slots.truncate(frame_layout::stack_base(method));
        for handler in self.scope().plan.code.handlers().filter(|handler| handler.covers(bci)) {
            let exception = self.refined(exception);
            let caught = if handler.catch_type == 0 {
                Some(vm().known().object)
            } else {
                peek_class(method.class(), handler.catch_type)
            };
            // The interpreter resolves the class.
            let Some(caught) = caught else { return self.rethrow(exception, false) };
            let (test, left, right) = self.is_instance(exception, caught);
            let [matches, differs] = self.fork(test, left, right, 0.9);
            self.follow(matches, |builder| {
                let exception = builder.refine(exception, Stamp::of(caught));
                builder.push(exception);
                Err(builder.jump(handler.target))
            });
            let Some(differs) = differs else { return Ended };
            self.path = differs;
        }
        self.unlock_receiver();
        if !self.scope().is_guarded {
            return self.rethrow(exception, true);
        }
        let path = Path { slots: vec![Some(self.refined(exception))], ..self.take_path() };
        self.scope_mut().throws.push(path);
        Ended
    }

    fn rethrow(&mut self, exception: Value, skips_handlers: bool) -> Ended {
        let state = self.new_state(true);
        self.graph.states[state].skips_handlers = skips_handlers;
        self.effect(
            Node::new(Op::Runtime { helper: Helper::Throw, catches: false }, None, &[exception]).with_state(state),
        );
        self.end_block(Node::new(Op::Unreachable, None, &[]))
    }
}
