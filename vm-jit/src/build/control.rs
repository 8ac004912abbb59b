//! Blocks, loops and returns.

use super::path::Path;
use super::{Builder, Ended, Flow};
use crate::ir::*;
use crate::runtime::Helper;
use crate::tuning::{TEMPLATE_EVENTS, UNPROFILED_TRIPS};
use vm_classfile::{BasicType, Bci, BinaryOp, Instruction, Kind};
use vm_core::intrinsics::MemoryOrder;
use vm_core::profile::Surprises;
use vm_core::thread::frame_layout;

impl Builder<'_> {
    pub(super) fn translate_step(&mut self, step: usize, mut arrivals: Vec<Path>) {
        let plan = self.scope().plan.clone();
        let block = &plan.flow.blocks[plan.steps[step].block];
        let scope = self.scope_mut();
        (scope.step, scope.bci, scope.next) = (step, block.start, block.start);
        if arrivals.len() > 1 {
            self.drop_dead_locals(&mut arrivals[0].slots);
        }
        let _: Flow = match &plan.steps[step].assigned {
            Some(assigned) => self.join(arrivals).and_then(|()| self.start_loop(assigned)),
            None if arrivals.len() == 1 => self.join(arrivals).map(|()| self.mark_start_of_way()),
            None => self.join_or_thread(arrivals),
        }
        .and_then(|()| {
            while self.scope().next < block.end {
                self.translate_next()?;
            }
            Err(self.jump(block.end))
        });
    }

    /// Lets escape analysis move an allocation to the start of this way out of a branch.
    fn mark_start_of_way(&mut self) {
        let Block { predecessors, nodes, .. } = &self.graph[self.path.block];
        let is_at_start = || nodes.iter().all(|&node| matches!(self.graph[node].op, Op::Refine { .. }));
        if self.has_allocated
            && predecessors.len() == 1
            && self.graph[predecessors[0]].successors.len() > 1
            && is_at_start()
        {
            self.mark_checkpoint(&[]);
        }
    }

    fn translate_next(&mut self) -> Flow {
        let scope = self.scope_mut();
        let (instruction, next) = scope.plan.code.decode(scope.next);
        (scope.bci, scope.next) = (scope.next, next);
        let (method, bci) = (scope.method, scope.bci);
        self.graph.origins.begin(self.graph.nodes.next_key(), self.scopes.len() - 1, method, bci);
        self.instruction(instruction)
    }

    /// Joins `paths` before the next instruction. If that only tests or returns a value that some of them know, each
    /// path takes it separately instead, so that no boolean is made just to be tested.
    pub(super) fn join_or_thread(&mut self, paths: Vec<Path>) -> Flow {
        let (plan, next) = (self.scope().plan.clone(), self.scope().next);
        let is_known =
            |path: &Path| path.slots.last().copied().flatten().is_some_and(|top| self.graph.bits(top).is_some());
        let threads = paths.len() > 1
            && paths.len() <= 8
            && next < plan.flow.blocks[plan.steps[self.scope().step].block].end
            && match plan.code.decode(next).0 {
                Instruction::IfZero(..) => paths.iter().any(is_known),
                Instruction::Return(_) => !self.method().flags().is_synchronized(),
                _ => false,
            };
        if !threads {
            return self.join(paths);
        }
        for path in paths {
            self.path = path;
            self.scope_mut().next = next;
            let _ = self.translate_next();
        }
        Err(Ended)
    }

    fn start_loop(&mut self, assigned: &[bool]) -> Flow {
        let mut slots = std::mem::take(&mut self.path.slots);
        self.drop_dead_locals(&mut slots);
        self.path.slots = slots;
        let entry_state = self.new_state(false);
        self.emit(Node::new(Op::LoopEntry, None, &[]).with_state(entry_state));
        self.end_block(Node::new(Op::Goto, None, &[]));
        self.path = self.successor(self.profiled_turns().unwrap_or(self.frequency() * UNPROFILED_TRIPS));
        self.path.checkpoint = None;
        let (header, stack_base) = (self.path.block, frame_layout::stack_base(self.method()));
        let mut phis = Vec::new();
        for slot in (0..self.path.slots.len()).filter(|&slot| slot >= stack_base || assigned.get(slot) == Some(&true)) {
            if let Some(value) = self.path.slots[slot] {
                let phi = self.graph.add_phi(header, self.graph.kind(value), &[self.refined(value)]);
                self.path.slots[slot] = Some(phi);
                phis.push((slot, phi));
            }
        }
        let scope = self.scope_mut();
        scope.headers.insert(scope.step, (header, phis));
        let state = self.checkpoint();
        self.emit(Node::new(Op::Poll, None, &[]).with_state(state));
        self.count_for_tier_up()
    }

    /// Under `-Xcomp`, template code counts its calls and loop turns, and gives way to optimised code.
    pub(super) fn count_for_tier_up(&mut self) -> Flow {
        let Some(counter) = self.task.tier_up_counter else { return Ok(()) };
        let (base, address) = (self.graph.null(), self.graph.long(counter as i64));
        let (one, limit) = (self.graph.int(1), self.graph.int(TEMPLATE_EVENTS as i32));
        let count = self.pure(Op::Load(Place::Raw(BasicType::Int), MemoryOrder::Plain), Kind::Int, &[base, address]);
        let count = self.binary(BinaryOp::Add, count, one);
        self.emit(Node::new(Op::Store(Place::Raw(BasicType::Int), MemoryOrder::Plain), None, &[base, address, count]));
        self.guard((Test::BELOW, count, limit), Surprises::HOT, None).map(drop)
    }

    /// Ends the path with a jump to the bytecode at `target`.
    pub(super) fn jump(&mut self, target: Bci) -> Ended {
        let scope = self.scopes.last_mut().expect("the builder is in a method");
        let step = scope.plan.step_after(scope.step, scope.plan.flow.block_at(target));
        if step > scope.step {
            scope.arrivals[step].push(std::mem::replace(&mut self.path, Path::new(Graph::ENTRY)));
            return Ended;
        }
        let is_regular = !scope.plan.steps[step].irregular_entries.contains(&scope.step);
        let Some((header, phis)) = scope.headers.get(&step).filter(|_| is_regular).cloned() else {
            // A second way into a loop: the interpreter takes it, and enters compiled code again from inside.
            let bci = std::mem::replace(&mut scope.bci, target);
            self.path.checkpoint = None;
            self.exit(Surprises::empty());
            self.scope_mut().bci = bci;
            return Ended;
        };
        for (slot, phi) in phis {
            let input = self.path.slots[slot].filter(|&value| self.graph[value].kind == self.graph[phi].kind);
            let input = input.map_or(phi, |value| self.refined(value));
            self.graph.nodes[phi].inputs.push(input);
        }
        self.graph.add_edge(self.path.block, header);
        self.end_block(Node::new(Op::Goto, None, &[]))
    }

    pub(super) fn lock_receiver(&mut self) {
        let method = self.method();
        if method.flags().is_synchronized() {
            let receiver = if method.is_static() { None } else { self.path.slots[0] };
            let object = receiver.unwrap_or_else(|| self.graph.object(method.class().mirror().raw()));
            self.path.slots[frame_layout::lock_slot(method)] = Some(object);
            let state = self.new_state(false);
            self.effect(Node::new(Op::Lock, None, &[object]).with_state(state));
        }
    }

    pub(super) fn unlock_receiver(&mut self) {
        if self.method().flags().is_synchronized() {
            let object = self.path.slots[frame_layout::lock_slot(self.method())].expect("the lock slot is always live");
            self.effect(Node::new(Op::Unlock(self.reason(Surprises::empty())), None, &[object]));
        }
    }

    pub(super) fn leave(&mut self, kind: Option<Kind>) -> Ended {
        let method = self.method();
        let result = kind.map(|kind| match (self.peek(kind.slots()), kind) {
            (value, Kind::Int) => self.pure(Op::Convert(method.result_type), kind, &[value]),
            (value, _) => value,
        });
        self.unlock_receiver();
        if method.is_constructor()
            && method.class().fields.iter().any(|field| !field.is_static() && field.flags.is_final())
        {
            self.emit(Node::new(Op::Fence(Fence::Publish), None, &[]));
        }
        if self.scopes.len() == 1 {
            return self.end_block(Node::new(Op::Return, None, result.as_slice()));
        }
        let path = Path { slots: vec![result], ..self.take_path() };
        self.scope_mut().returns.push(path);
        Ended
    }

    /// Has the runtime carry out the current instruction. Compiled code does so for what is not resolved yet.
    pub(super) fn delegate(&mut self, instruction: Instruction) -> Flow {
        let (popped, kind) = instruction.stack_effect(self.method().class().pool());
        let operands = self.operands(popped);
        self.drop_slots(popped);
        let state = self.new_state(true);
        let result = self.call_runtime(Helper::Execute, kind, &operands, state)?;
        self.replace_operands(0, kind.map(|_| result));
        Ok(())
    }

    /// The current instruction is not resolved, or its class not initialised. If there is a profile, it never ran.
    pub(super) fn unresolved(&mut self, instruction: Instruction) -> Flow {
        if self.task.exits_when_unresolved && self.is_unsurprised(Surprises::UNRESOLVED) {
            return Err(self.exit(Surprises::UNRESOLVED));
        }
        self.delegate(instruction)
    }
}
