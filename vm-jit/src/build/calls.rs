//! Calls: finds out as much as it can about the callee, then inlines it or calls it.

use super::path::Path;
use super::{Builder, Ended, Flow};
use crate::ir::*;
use crate::tuning::*;
use vm_classfile::{BasicType, Instruction, Kind};
use vm_core::class::{Assumption, FieldOffset};
use vm_core::intrinsics::{Intrinsic, MemoryOrder};
use vm_core::profile::Surprises;
use vm_core::resolve::{CallTarget, Dispatch, linker_target, peek_call};
use vm_core::{Class, ClassRef, MethodRef, RawRef, vm};

/// The invoke instruction being translated. Its operands stay on the stack until the call is certain, so that guards
/// can execute it again.
#[derive(Clone)]
pub(super) struct Invocation {
    pub arguments: Vec<Value>,
    pub popped: usize,
    pub result: Option<Kind>,
}

/// The paths after a call, each with the result on its stack.
pub(super) type Outcomes = Vec<Path>;

impl Builder<'_> {
    pub(super) fn invoke(&mut self, instruction: Instruction) -> Flow {
        let is_usable =
            |target: &CallTarget| target.dispatch != Dispatch::Static || self.task.can_use(target.method.class());
        let Some(target) = peek_call(self.method(), self.scope().bci, instruction).filter(is_usable) else {
            return self.unresolved(instruction);
        };
        let (popped, result) = instruction.stack_effect(self.method().class().pool());
        let mut call = Invocation { arguments: self.operands(popped), popped, result };
        call.arguments.extend(target.appendix.map(|appendix| self.graph.object(appendix.get())));
        if target.dispatch != Dispatch::Static {
            call.arguments[0] = self.null_check(call.arguments[0])?;
        }
        if target.method.is_constructor() && self.is_allocated_early(call.arguments[0]) {
            self.mark_checkpoint(&call.arguments[..1]);
        }
        let outcomes = self.dispatch_call(instruction, target, call)?;
        self.join_or_thread(outcomes)
    }

    /// Whether a constructor's arguments have called something since `new`. The object would be old by now, as far as
    /// the write barrier knows, and would have been kept in memory meanwhile.
    fn is_allocated_early(&self, object: Value) -> bool {
        let object = self.graph.origin(object);
        self.allocations.contains_key(&object) && self.last_call > Some(object) && !self.is_constructing(object)
    }

    fn is_constructing(&self, object: Value) -> bool {
        self.method().is_constructor() && self.path.slots[0].is_some_and(|this| self.graph.origin(this) == object)
    }

    fn dispatch_call(&mut self, instruction: Instruction, target: CallTarget, mut call: Invocation) -> Flow<Outcomes> {
        if target.dispatch == Dispatch::Static
            || (target.dispatch == Dispatch::Direct && target.required_interface.is_none())
        {
            return self.call_known(target.method, call);
        }
        if self.has_seen(Surprises::LINKAGE) {
            return self.delegate(instruction).map(|()| vec![self.take_path()]);
        }
        if let Some(method) = self.only_callee(target, &mut call.arguments[0]) {
            return self.call_known(method, call);
        }
        let (receivers, is_complete) = self.likely_receivers(target, call.arguments[0]);
        let mut outcomes = Outcomes::new();
        let mut remaining = 1.0;
        for (position, &(class, method, share)) in receivers.iter().enumerate() {
            let mut call = call.clone();
            if is_complete && position + 1 == receivers.len() {
                let last = self.guard_class(call.arguments[0], class).and_then(|receiver| {
                    call.arguments[0] = receiver;
                    self.call_known(method, call)
                });
                outcomes.extend(last.into_iter().flatten());
                return Ok(outcomes);
            }
            let (test, left, right) = self.has_class(call.arguments[0], class);
            let [matches, differs] = self.fork(test, left, right, (share / remaining).min(0.99));
            remaining -= share;
            if let Some(path) = matches {
                self.path = path;
                call.arguments[0] = self.refine(call.arguments[0], Stamp::exactly(class));
                outcomes.extend(self.call_known(method, call).into_iter().flatten());
            }
            let Some(differs) = differs else { return Ok(outcomes) };
            self.path = differs;
        }
        outcomes.extend(self.call_virtually(target, call).into_iter().flatten());
        Ok(outcomes)
    }

    /// The callee, if the receiver's stamp or the class hierarchy leaves only one.
    fn only_callee(&mut self, target: CallTarget, receiver: &mut Value) -> Option<MethodRef> {
        let stamp = self.graph[*receiver].stamp;
        let holder = target.method.class();
        let known = stamp.class.filter(|class| class.is_subtype_of(holder)).unwrap_or(holder);
        // Nothing but a test shows that an object implements an interface.
        if known.is_interface() || (target.required_interface.is_some() && stamp.class != Some(known)) {
            return None;
        }
        let selected = target.select_for(known).ok().filter(|method| !method.flags().is_abstract());
        if stamp.exact_class() == Some(known) || selected.is_some_and(|method| method.is_statically_bound()) {
            return selected;
        }
        if self.task.is_cautious {
            return None;
        }
        if let Some(method) = selected.filter(|method| method.vtable_index().is_some() && !method.is_overridden()) {
            self.graph.assumptions.insert(Assumption::NotOverridden(method));
            return Some(method);
        }
        // Arrays are instances of `Object` that the hierarchy does not list.
        let only = known.only_concrete_subtype().filter(|_| known.superclass.is_some())?;
        let method = target.select_for(only).ok()?;
        self.graph.assumptions.insert(Assumption::OneConcreteSubtype(known));
        self.graph.classes.insert(only);
        *receiver = self.emit(
            Node::new(Op::Refine { is_pinned: false }, Kind::Reference, &[*receiver]).with_stamp(Stamp::exactly(only)),
        );
        Some(method)
    }

    /// The classes worth testing for, with their callees and shares, and whether to bet that no other comes.
    fn likely_receivers(&self, target: CallTarget, receiver: Value) -> (Vec<(ClassRef, MethodRef, f32)>, bool) {
        let is_linker_call = !matches!(
            self.scope().plan.code.decode(self.scope().bci).0,
            Instruction::Invoke(vm_classfile::InvokeKind::Virtual | vm_classfile::InvokeKind::Interface, _)
        );
        let (mut classes, others) =
            self.sites().first().filter(|_| !is_linker_call).map(|site| site.receivers()).unwrap_or_default();
        if classes.is_empty() && target.method.class().is_interface() && !self.task.is_cautious {
            classes.extend(
                target
                    .required_interface
                    .unwrap_or(target.method.class())
                    .only_concrete_subtype()
                    .map(|only| (only, 1)),
            );
            let callee = |(class, _)| Some((class, target.select_for(class).ok()?, 0.9));
            return (classes.into_iter().filter_map(callee).collect(), self.may_bet(Surprises::CLASS));
        }
        classes.retain(|&(class, _)| {
            class.is_subtype_of(target.method.class()) && self.is_possible_class(receiver, class)
        });
        let total = classes.iter().map(|&(_, count)| count as f32).sum::<f32>() + others as f32;
        let callee = |(class, count): (ClassRef, u32)| {
            Some((class, target.select_for(class).ok()?, count as f32 / total.max(1.0)))
        };
        let mut receivers: Vec<_> = classes.into_iter().filter_map(callee).collect();
        let seen = receivers.len();
        if seen > 2 {
            let may_be_many = self.is_hot() && self.graph.nodes.len() < MANY_RECEIVERS_BUDGET;
            let is_small =
                |method: MethodRef| method.code().is_some_and(|code| code.bytes.len() <= MANY_RECEIVERS_INLINE_SIZE);
            let small =
                receivers.iter().take(MAX_RECEIVERS).take_while(|&&(_, method, _)| may_be_many && is_small(method));
            receivers.truncate(small.count().max(2));
        }
        if receivers.iter().map(|&(.., share)| share).sum::<f32>() < DOMINANT_RECEIVER_SHARE {
            receivers.clear();
        }
        let is_complete = others == 0 && receivers.len() == seen && self.may_bet(Surprises::CLASS);
        (receivers, is_complete)
    }

    fn call_virtually(&mut self, target: CallTarget, call: Invocation) -> Flow<Outcomes> {
        let receiver = call.arguments[0];
        if let Some(interface) = target.required_interface {
            let implements = self.is_instance(receiver, interface);
            self.guard(implements, Surprises::LINKAGE, None)?;
        }
        self.graph.classes.insert(target.method.class());
        let class = self.class_of(receiver);
        let callee = match target.dispatch {
            Dispatch::Virtual(index) => {
                self.pure(Op::Metadata(Class::VTABLE_OFFSET as u32 + 4 * index, BasicType::Int), Kind::Int, &[class])
            }
            Dispatch::Interface => {
                let selected = self.pure(Op::SelectMethod(target.method), Kind::Int, &[class]);
                let is_found = self.is_true(selected);
                self.guard(is_found, Surprises::LINKAGE, Some((selected, Stamp::default())))?
            }
            Dispatch::Static | Dispatch::Direct => return self.call_known(target.method, call),
        };
        self.log_inlining(target.method, "virtual call");
        self.call_indirectly(callee, target.method, call)
    }

    /// Calls the method whose address is `callee`, and whose descriptor is that of `like`.
    pub(super) fn call_indirectly(&mut self, callee: Value, like: MethodRef, call: Invocation) -> Flow<Outcomes> {
        self.drop_slots(call.popped);
        let state = self.new_state(true);
        let node =
            Node::new(Op::Call { catches: self.catches() }, call.result, &[&[callee], &call.arguments[..]].concat());
        let result = self
            .emit_call(node.with_state(state).with_stamp(Stamp::described(like.class(), like.descriptor().result())))?;
        self.replace_operands(0, call.result.map(|_| result));
        Ok(vec![self.take_path()])
    }

    pub(super) fn call_known(&mut self, method: MethodRef, call: Invocation) -> Flow<Outcomes> {
        self.graph.classes.insert(method.class());
        match method.intrinsic {
            Some(linker) if linker.is_linker() => return self.call_through_linker(linker, method, call),
            Some(intrinsic) if let Some(outcomes) = self.intrinsic(intrinsic, method, &call) => {
                self.log_inlining(method, "(intrinsic)");
                return outcomes;
            }
            _ => {}
        }
        self.inline_or_call(method, call)
    }

    /// Follows a method handle's linker to its target, where that is a constant.
    fn call_through_linker(&mut self, linker: Intrinsic, method: MethodRef, mut call: Invocation) -> Flow<Outcomes> {
        let (first, last) = (call.arguments[0], call.arguments[call.arguments.len() - 1]);
        let target = match linker {
            Intrinsic::InvokeBasic => {
                self.graph.known_object(first).and_then(|handle| linker_target(linker, handle, RawRef::NULL).ok())
            }
            _ => self
                .graph
                .known_object(last)
                .and_then(|member| linker_target(Intrinsic::LinkToStatic, RawRef::NULL, member).ok()),
        };
        let Some(target) = target else { return self.call_unknown_target(linker, method, call) };
        if linker != Intrinsic::InvokeBasic {
            call.arguments.pop();
        }
        if matches!(linker, Intrinsic::InvokeBasic | Intrinsic::LinkToStatic) {
            return self.call_known(target, call);
        }
        call.arguments[0] = self.null_check(first)?;
        let dispatch = match target.vtable_index() {
            _ if linker == Intrinsic::LinkToSpecial || target.is_statically_bound() => Dispatch::Direct,
            Some(index) => Dispatch::Virtual(index as u32),
            None => Dispatch::Interface,
        };
        let instruction = self.scope().plan.code.decode(self.scope().bci).0;
        self.dispatch_call(instruction, CallTarget::new(target, dispatch), call)
    }

    /// Does in line what `linker_target` does, unless the receiver's class has a say.
    fn call_unknown_target(&mut self, linker: Intrinsic, method: MethodRef, mut call: Invocation) -> Flow<Outcomes> {
        let known = vm().known();
        let read = |builder: &mut Self, object: Value, offset: FieldOffset, stored: BasicType| {
            let offset = builder.graph.long(offset.bytes() as i64);
            builder.emit(Node::new(Op::Load(Place::Raw(stored), MemoryOrder::Plain), stored.kind(), &[object, offset]))
        };
        let member = match linker {
            Intrinsic::InvokeBasic => {
                let form = read(self, call.arguments[0], known.method_handle_form, BasicType::Reference);
                read(self, form, known.lambda_form_entry, BasicType::Reference)
            }
            Intrinsic::LinkToStatic | Intrinsic::LinkToSpecial => {
                if linker == Intrinsic::LinkToSpecial {
                    self.null_check(call.arguments[0])?;
                }
                let member = call.arguments.pop().expect("a linker takes a member name");
                self.null_check(member)?
            }
            _ => {
                let address = self.graph.int(method.address() as i32);
                return self.call_indirectly(address, method, call);
            }
        };
        let target = read(self, member, known.member_name_target, BasicType::Int);
        self.call_indirectly(target, method, call)
    }

    /// Ends an intrinsic that took no branches.
    pub(super) fn finish_call(&mut self, call: &Invocation, result: Option<Value>) -> Flow<Outcomes> {
        self.replace_operands(call.popped, result.filter(|_| call.result.is_some()));
        Ok::<_, Ended>(vec![self.take_path()])
    }
}
