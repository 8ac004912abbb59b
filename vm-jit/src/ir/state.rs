//! What the interpreter needs to take over from compiled code.

use super::{Graph, Value};
use cranelift_codegen::entity::entity_impl;
use rustc_hash::FxHashMap;
use vm_classfile::{BasicType, Bci};
use vm_core::class::FieldOffset;
use vm_core::{ClassRef, MethodRef};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FrameId(u32);
entity_impl!(FrameId, "frame");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateId(u32);
entity_impl!(StateId, "state");

/// One interpreter frame.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FrameState {
    pub method: MethodRef,
    pub bci: Bci,
    /// The frame into which this one is inlined. It waits in a call, with the arguments popped.
    pub caller: Option<FrameId>,
    /// Dead slots are `None`.
    pub slots: Box<[Option<Value>]>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub frame: FrameId,
    /// The instruction's operands are popped and the node does its work; otherwise it is executed again.
    pub is_in_progress: bool,
    /// The node's exceptions go straight to the caller: no handler here wants them, or these have had their turn.
    pub skips_handlers: bool,
    pub objects: Vec<VirtualObject>,
}

/// An object that compiled code never made.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct VirtualObject {
    /// What stands for it in frames and in other objects' fields.
    pub identity: Value,
    pub class: ClassRef,
    /// For an array.
    pub length: u32,
    pub locks: u32,
    /// It comes from `valueOf`, given its one field.
    pub is_box: bool,
    pub fields: Vec<((FieldOffset, BasicType), Value)>,
}

impl Graph {
    /// The frame and those that it is inlined into.
    pub fn frame_chain(&self, frame: FrameId) -> impl Iterator<Item = &FrameState> {
        std::iter::successors(Some(&self.frames[frame]), |frame| frame.caller.map(|caller| &self.frames[caller]))
    }

    /// The values that must exist for a state, with repeats.
    pub fn state_values(&self, state: StateId) -> impl Iterator<Item = Value> {
        let State { frame, objects, .. } = &self.states[state];
        let in_frames = self.frame_chain(*frame).flat_map(|frame| frame.slots.iter().flatten().copied());
        let in_objects = objects.iter().flat_map(|object| object.fields.iter().map(|&(_, value)| value));
        in_frames.chain(in_objects).filter(move |&value| objects.iter().all(|object| object.identity != value))
    }

    /// A node's inputs, then the values of its state.
    pub fn uses(&self, node: Value) -> impl Iterator<Item = Value> {
        self[node].inputs.iter().copied().chain(self[node].state.into_iter().flat_map(|state| self.state_values(state)))
    }
}

/// Makes states like others, but with other values. Nodes share states and states share frames, so neither is changed
/// in place; equal copies are shared again.
#[derive(Default)]
pub struct StateCopier {
    frames: FxHashMap<FrameState, FrameId>,
    states: FxHashMap<State, StateId>,
}

impl StateCopier {
    /// Renames the values in a node's inputs and state.
    pub fn rewrite(&mut self, graph: &mut Graph, node: Value, rename: impl Fn(Value) -> Value) {
        graph.nodes[node].inputs.iter_mut().for_each(|input| *input = rename(*input));
        graph.nodes[node].state = graph[node].state.map(|state| self.copy(graph, state, rename, &[]));
    }

    pub fn copy(
        &mut self,
        graph: &mut Graph,
        original: StateId,
        rename: impl Fn(Value) -> Value,
        added: &[VirtualObject],
    ) -> StateId {
        let mut state = graph.states[original].clone();
        state.frame = self.copy_frame(graph, state.frame, &rename);
        let fields = state.objects.iter_mut().flat_map(|object| &mut object.fields);
        fields.for_each(|(_, value)| *value = rename(*value));
        state.objects.extend_from_slice(added);
        if state == graph.states[original] {
            return original;
        }
        *self.states.entry(state).or_insert_with_key(|state| graph.states.push(state.clone()))
    }

    fn copy_frame(&mut self, graph: &mut Graph, original: FrameId, rename: &impl Fn(Value) -> Value) -> FrameId {
        let caller = graph.frames[original].caller.map(|caller| self.copy_frame(graph, caller, rename));
        let frame = &graph.frames[original];
        if caller == frame.caller && frame.slots.iter().flatten().all(|&value| rename(value) == value) {
            return original;
        }
        let frame = FrameState { caller, slots: frame.slots.iter().map(|slot| slot.map(rename)).collect(), ..*frame };
        *self.frames.entry(frame).or_insert_with_key(|frame| graph.frames.push(frame.clone()))
    }
}
