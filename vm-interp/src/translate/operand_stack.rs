//! The operand stack during translation. A load or a constant only notes where the value is; it is copied to its
//! stack slot when a call or a jump needs it there, or before its local changes.

use super::Translator;
use crate::machine::*;
use crate::ops::arithmetic::{Move, MovePair};
use vm_classfile::{Instruction, Kind, StackOp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A local, the entry's own stack slot, or that of an entry under it.
    Slot(u16),
    Constant(u64),
}

impl Source {
    pub fn slot(self) -> Option<u16> {
        if let Source::Slot(slot) = self { Some(slot) } else { None }
    }
}

/// One slot of the operand stack.
#[derive(Clone, Copy)]
pub struct Entry {
    /// `None` if there is nothing to read, as in the second slot of a long.
    pub kind: Option<Kind>,
    pub source: Source,
}

/// A value as an instruction takes it.
#[derive(Clone, Copy)]
pub struct Input {
    pub mode: Mode,
    pub slot: u16,
    bits: u64,
}

impl Input {
    pub fn constant(bits: u64) -> Input {
        Input { mode: Mode::Immediate, slot: 0, bits }
    }

    /// The extra word that it needs, if any.
    pub fn extras(&self) -> &[u64] {
        &std::slice::from_ref(&self.bits)[..self.mode.extras()]
    }

    /// The index in [`MODE_PAIRS`] for this and `right`.
    pub fn paired_with(self, right: Input) -> usize {
        let modes = if self.mode == right.mode { (self.mode, Mode::Slot) } else { (self.mode, right.mode) };
        MODE_PAIRS.iter().position(|&pair| pair == modes).expect("the left operand is not immediate")
    }
}

fn accumulator_of(kind: Kind) -> usize {
    match kind {
        Kind::Float => 1,
        Kind::Double => 2,
        _ => 0,
    }
}

impl Translator<'_> {
    /// The stack slot of the entry at `index`.
    pub(super) fn home(&self, index: usize) -> u16 {
        self.stack_base + index as u16
    }

    pub(super) fn reset_stack(&mut self, kinds: &[Option<Kind>]) {
        self.stack.clear();
        let base = self.stack_base;
        self.stack.extend((base..).zip(kinds).map(|(slot, &kind)| Entry { kind, source: Source::Slot(slot) }));
        self.forget_accumulators();
    }

    /// Needed after every instruction that can come back from a slow path, which keeps only its result.
    pub(super) fn forget_accumulators(&mut self) {
        self.accumulators = [None; 3];
    }

    pub(super) fn note_result(&mut self, kind: Kind, slot: u16) {
        self.note_overwritten(slot);
        self.accumulators[accumulator_of(kind)] = Some(slot);
    }

    fn note_overwritten(&mut self, slot: u16) {
        self.accumulators = self.accumulators.map(|held| held.filter(|&held| held != slot));
    }

    pub(super) fn push(&mut self, kind: Kind, source: Source) {
        self.stack.push(Entry { kind: Some(kind), source });
        if kind.slots() == 2 {
            self.stack.push(Entry { kind: None, source: Source::Constant(0) });
        }
    }

    pub(super) fn pop(&mut self, slots: usize) {
        self.stack.truncate(self.stack.len() - slots);
    }

    pub(super) fn input_from(&self, kind: Kind, source: Source) -> Input {
        match source {
            Source::Constant(bits) => Input::constant(bits),
            Source::Slot(slot) if self.accumulators[accumulator_of(kind)] == Some(slot) => {
                Input { mode: Mode::Accumulator, slot, bits: 0 }
            }
            Source::Slot(slot) => Input { mode: Mode::Slot, slot, bits: 0 },
        }
    }

    /// The value that starts `depth` slots from the top. Nothing may be emitted between this and its use.
    pub(super) fn input(&self, depth: usize) -> Input {
        let entry = self.stack[self.stack.len() - depth];
        self.input_from(entry.kind.unwrap_or(Kind::Int), entry.source)
    }

    pub(super) fn is_constant(&self, depth: usize) -> bool {
        matches!(self.stack[self.stack.len() - depth].source, Source::Constant(_))
    }

    /// Makes sure that the value at `depth` is in some slot, and returns that.
    pub(super) fn slot(&mut self, depth: usize) -> u16 {
        if self.is_constant(depth) {
            self.flush(self.stack.len() - depth);
        }
        self.input(depth).slot
    }

    pub(super) fn emit_move(&mut self, kind: Kind, target: u16, source: Source) {
        let input = self.input_from(kind, source);
        self.emit(
            specialize!(Move: K in [0 1 2 3 4] = kind, M in [0 1 2] = input.mode),
            target,
            input.slot,
            0,
            input.extras(),
        );
        self.note_result(kind, target);
    }

    fn is_away(&self, index: usize) -> bool {
        self.stack[index].kind.is_some() && self.stack[index].source != Source::Slot(self.home(index))
    }

    fn flush(&mut self, index: usize) {
        if let Entry { kind: Some(kind), source } = self.stack[index]
            && self.is_away(index)
        {
            self.emit_move(kind, self.home(index), source);
            self.stack[index].source = Source::Slot(self.home(index));
        }
    }

    /// Copies the entries in `range` to their own slots, two at a time where it can.
    pub(super) fn flush_range(&mut self, range: std::ops::Range<usize>) {
        let mut waiting: Option<(usize, u16)> = None;
        for index in range {
            match (self.stack[index].source, waiting) {
                _ if !self.is_away(index) => {}
                (Source::Constant(_), _) => self.flush(index),
                (Source::Slot(slot), None) => waiting = Some((index, slot)),
                (Source::Slot(slot), Some((first, first_slot))) => {
                    self.emit(
                        handler::<MovePair>(),
                        self.home(first),
                        first_slot,
                        u32::from(self.home(index)) | u32::from(slot) << 16,
                        &[],
                    );
                    for moved in [first, index] {
                        self.stack[moved].source = Source::Slot(self.home(moved));
                        self.note_overwritten(self.home(moved));
                    }
                    waiting = None;
                }
            }
        }
        waiting.inspect(|&(index, _)| self.flush(index));
    }

    pub(super) fn flush_below(&mut self, end: usize) {
        self.flush_range(0..end);
    }

    /// Saves the old value of `local` for the entries that still stand for it, bar the top `ignored` ones.
    pub(super) fn before_write_to(&mut self, local: u16, ignored: usize) {
        for index in 0..self.stack.len() - ignored {
            if self.stack[index].source == Source::Slot(local) {
                self.flush(index);
            }
        }
    }

    /// Emits an instruction that replaces the top `popped` slots with a value of `kind`. If a store follows, the
    /// instruction writes straight to that local.
    pub(super) fn produce(
        &mut self,
        kind: Kind,
        popped: usize,
        handler: Handler,
        b: u16,
        argument: u32,
        extras: &[u64],
    ) {
        let remaining = self.stack.len() - popped;
        let is_unshared = |local| self.stack[..remaining].iter().all(|entry| entry.source != Source::Slot(local));
        let store = match self.lookahead() {
            Some((Instruction::Store(_, local), next)) if is_unshared(local) => Some((local, next)),
            _ => None,
        };
        let target = store.map_or(self.home(remaining), |(local, _)| local);
        self.emit(handler, target, b, argument, extras);
        self.pop(popped);
        self.note_result(kind, target);
        match store {
            Some((_, next)) => self.next = next,
            None => self.push(kind, Source::Slot(target)),
        }
    }

    pub(super) fn shuffle(&mut self, op: StackOp) {
        let (popped, pushed) = if op == StackOp::Swap { StackOp::DupX1 } else { op }.shuffle();
        if matches!(op, StackOp::Pop | StackOp::Pop2 | StackOp::Dup | StackOp::Dup2) {
            return op.apply(&mut self.stack);
        }
        let base = self.stack.len() - popped;
        let first_slot = self.home(base);
        let is_inside =
            |entry: Entry| entry.kind.is_some() && entry.source.slot().is_some_and(|slot| slot >= first_slot);
        for index in base..self.stack.len() {
            if is_inside(self.stack[index]) {
                self.flush(index);
            }
        }
        // From the top down, each value is copied before its slot is overwritten.
        let mut old: smallvec::SmallVec<[Entry; 4]> = self.stack[base..].into();
        let mut new: smallvec::SmallVec<[Entry; 6]> = smallvec::SmallVec::new();
        for (offset, &taken) in pushed.iter().enumerate().rev() {
            let entry = &mut old[usize::from(taken)];
            if let Some(kind) = entry.kind.filter(|_| is_inside(*entry)) {
                self.emit_move(kind, self.home(base + offset), entry.source);
                entry.source = Source::Slot(self.home(base + offset));
            }
            new.push(*entry);
        }
        self.stack.truncate(base);
        self.stack.extend(new.into_iter().rev());
        self.pop(usize::from(op == StackOp::Swap));
    }
}
