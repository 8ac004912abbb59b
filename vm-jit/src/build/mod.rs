//! Translates bytecode to IR by abstract interpretation, inlining as it goes.
//!
//! One builder serves both tiers. The optimising tier bets on the profile: what never happened becomes a guard or an
//! exit. Both tiers bet that checks pass and that calls do not throw, until the profile says otherwise.

mod arrays;
mod branches;
mod bytecode;
mod calls;
mod checks;
mod control;
mod exceptions;
mod fields;
mod inlining;
mod intrinsics;
mod making;
mod math;
mod path;
mod plan;
mod type_tests;
mod unsafe_access;
mod unseen;

use crate::compile::{Bailout, Task};
use crate::ir::{BlockId, FrameId, Graph, Node, Op, Stamp, Value};
use crate::tuning::MAX_NODES;
use path::Path;
use plan::Plan;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use vm_classfile::{Bci, Kind};
use vm_core::thread::{Tier, frame_layout};
use vm_core::{FieldRef, MethodRef, Thread};

/// The path being translated has ended: it jumped, returned, threw or left for the interpreter.
struct Ended;

type Flow<T = ()> = Result<T, Ended>;

/// The compiled method, or one that is being inlined.
struct Scope {
    method: MethodRef,
    plan: Rc<Plan>,
    caller: Option<FrameId>,
    /// Whether an outer scope has a handler or a lock around the call.
    is_guarded: bool,
    /// Turns the profile's counts into frequencies.
    frequency_per_count: f32,
    step: usize,
    bci: Bci,
    next: Bci,
    /// For each step, the paths that have arrived.
    arrivals: Vec<Vec<Path>>,
    /// The started loops' headers, each with the slots of its phis.
    headers: FxHashMap<usize, (BlockId, Vec<(usize, Value)>)>,
    /// Paths whose only slot is the result or the exception.
    returns: Vec<Path>,
    throws: Vec<Path>,
}

struct Builder<'a> {
    task: &'a Task,
    thread: &'a Thread,
    graph: Graph,
    scopes: Vec<Scope>,
    path: Path,
    plans: FxHashMap<MethodRef, Rc<Plan>>,
    /// What constructors stored in the final fields of objects made here.
    final_fields: FxHashMap<(Value, FieldRef), Value>,
    /// The block of each allocation.
    allocations: FxHashMap<Value, BlockId>,
    has_allocated: bool,
    last_call: Option<Value>,
    hottest: f32,
    inlining_log: Vec<String>,
}

/// The graph, and the lines of `-XX:+PrintInlining`.
pub fn build(thread: &Thread, task: &Task) -> Result<(Graph, Vec<String>), Bailout> {
    let mut graph = Graph::default();
    graph.may_bet = !task.is_cautious;
    let path = Path::new(graph.add_block(1.0));
    let mut builder = Builder {
        task,
        thread,
        graph,
        scopes: Vec::new(),
        path,
        plans: FxHashMap::default(),
        final_fields: FxHashMap::default(),
        allocations: FxHashMap::default(),
        has_allocated: false,
        last_call: None,
        hottest: 1.0,
        inlining_log: Vec::new(),
    };
    builder.enter_scope(task.method, Rc::new(Plan::new(task.method, task.osr_bci.unwrap_or_default())), None);
    let entered = match task.osr_bci {
        Some(bci) => builder.enter_loop(bci),
        None => builder.enter_method(),
    };
    builder.translate_scope(entered);
    builder.graph.origins.end(builder.graph.nodes.next_key());
    if builder.is_too_large() { Err(Bailout::TooLarge) } else { Ok((builder.graph, builder.inlining_log)) }
}

impl Builder<'_> {
    fn scope(&self) -> &Scope {
        self.scopes.last().expect("the builder is in a method")
    }

    fn scope_mut(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the builder is in a method")
    }

    fn method(&self) -> MethodRef {
        self.scope().method
    }

    fn is_too_large(&self) -> bool {
        self.graph.nodes.len() > MAX_NODES
    }

    /// Whether to bet on the counts and classes in the profile.
    fn speculates(&self) -> bool {
        self.task.tier == Tier::Optimizing && !self.task.is_cautious
    }

    fn enter_scope(&mut self, method: MethodRef, plan: Rc<Plan>, caller: Option<FrameId>) {
        self.graph.classes.insert(method.class());
        let scope = Scope {
            method,
            caller,
            is_guarded: !self.scopes.is_empty() && self.has_handler_or_lock(),
            frequency_per_count: self.frequency() / method.profile().calls.count.get().max(1) as f32,
            step: 0,
            bci: plan.flow.blocks[plan.steps[0].block].start,
            next: Bci(0),
            arrivals: plan.steps.iter().map(|_| Vec::new()).collect(),
            headers: FxHashMap::default(),
            returns: Vec::new(),
            throws: Vec::new(),
            plan,
        };
        self.scopes.push(scope);
        self.path.slots = vec![None; frame_layout::stack_base(method)];
    }

    fn enter_method(&mut self) -> Flow {
        let method = self.method();
        let receiver = (!method.is_static()).then(|| Stamp::declared(method.class()).non_null());
        let stamps = receiver
            .into_iter()
            .chain(method.descriptor().parameters().map(|name| Stamp::described(method.class(), name)));
        let parameter = |((index, &kind), stamp)| Node::new(Op::Parameter(index), kind, &[]).with_stamp(stamp);
        let arguments: Vec<Value> =
            (0..).zip(method.argument_kinds()).zip(stamps).map(|it| self.emit(parameter(it))).collect();
        self.store_arguments(&arguments);
        self.check_stack();
        self.count_for_tier_up()?;
        self.lock_receiver();
        Ok(())
    }

    fn enter_loop(&mut self, bci: Bci) -> Flow {
        let (method, plan) = (self.method(), self.scope().plan.clone());
        let live = plan.liveness.live_at(plan.code, &plan.flow, bci);
        let lock = method.flags().is_synchronized().then(|| (frame_layout::lock_slot(method), Kind::Reference));
        let stack = &plan.flow.blocks[plan.flow.block_at(bci)].entry_stack;
        let base = frame_layout::stack_base(method);
        self.path.slots.resize(base + stack.len(), None);
        let on_stack = (base..).zip(stack).filter_map(|(slot, &kind)| Some((slot, kind?)));
        for (slot, kind) in live.iter().map(|(slot, kind)| (slot.into(), kind)).chain(lock).chain(on_stack) {
            self.path.slots[slot] = Some(self.emit(Node::new(Op::OsrSlot(slot as u16), kind, &[])));
        }
        Ok(())
    }

    fn store_arguments(&mut self, arguments: &[Value]) {
        let mut slot = 0;
        for &argument in arguments {
            self.path.slots[slot] = Some(argument);
            slot += self.graph.kind(argument).slots();
        }
    }

    fn check_stack(&mut self) {
        let state = self.new_state(false);
        self.graph.states[state].skips_handlers = true;
        self.emit(Node::new(Op::StackCheck, None, &[]).with_state(state));
    }

    /// Translates the scope's method from its entry, which the current path has reached unless it has ended.
    fn translate_scope(&mut self, entered: Flow) {
        if entered.is_ok() {
            let path = self.take_path();
            self.scope_mut().arrivals[0].push(path);
        }
        for step in 0..self.scope().plan.steps.len() {
            let arrivals = std::mem::take(&mut self.scope_mut().arrivals[step]);
            if !arrivals.is_empty() && !self.is_too_large() {
                self.thread.poll();
                self.translate_step(step, arrivals);
            }
        }
        // A loop that has never come round is no loop here.
        for &(header, _) in self.scopes[self.scopes.len() - 1].headers.values() {
            if self.graph[header].predecessors.len() == 1 {
                self.graph.remove_poll(header);
            }
        }
    }
}
