//! Finds the instruction that pushed each value on the stack.
//!
//! The messages show where HotSpot's analysis stops, so this one stops there too: it sweeps the code in order only
//! until the failing instruction has a state, and it starts each handler with no local written.

use foldhash::HashMap;

use crate::budget::{Budget, Exhausted};
use crate::{Bci, Code, ConstantPool, Instruction};

#[derive(Clone, Default)]
struct State {
    /// One element a slot; none where paths disagree.
    stack: Vec<Option<Bci>>,
    /// A bit for each of the first 64 locals that may have been stored to.
    written: u64,
}

impl State {
    fn step(&mut self, bci: Bci, instruction: Instruction<'_>, pool: &ConstantPool<'_>) {
        match instruction {
            Instruction::CheckCast(_) => return,
            Instruction::Stack(op) if op.shuffle().0 <= self.stack.len() => return op.apply(&mut self.stack),
            Instruction::Store(kind, slot) => {
                self.written |= ((1u64 << kind.slots()) - 1).checked_shl(slot.into()).unwrap_or(0);
            }
            _ => {}
        }
        let (popped, pushed) = instruction.stack_effect(pool);
        self.stack.truncate(self.stack.len().saturating_sub(popped));
        self.stack.extend(std::iter::repeat_n(Some(bci), pushed.map_or(0, |kind| kind.slots())));
    }

    fn merge(&mut self, other: &Self) {
        self.written |= other.written;
        self.stack.iter_mut().zip(&other.stack).filter(|(own, other)| own != other).for_each(|(own, _)| *own = None);
    }
}

/// The state before each instruction that the analysis reached.
pub(super) struct Sources(HashMap<Bci, State>);

impl Sources {
    pub fn trace(code: &Code<'_>, pool: &ConstantPool<'_>, goal: Bci) -> Self {
        let handlers = code.handlers().map(|handler| (handler.target, State { stack: vec![None], written: 0 }));
        let mut sources = Self(handlers.chain([(Bci(0), State::default())]).collect());
        let mut budget = Budget::new();
        while let Ok(true) = sources.sweep(code, pool, goal, &mut budget) {}
        sources
    }

    /// Says whether another sweep is needed and could help.
    fn sweep(&mut self, code: &Code, pool: &ConstantPool, goal: Bci, budget: &mut Budget) -> Result<bool, Exhausted> {
        let known = self.0.len();
        budget.keep(code.bytes.len())?;
        for (bci, instruction) in code.instructions() {
            let Some(mut state) = self.0.get(&bci).cloned() else { continue };
            if bci == goal {
                return Ok(false);
            }
            state.step(bci, instruction, pool);
            let mut successors = Vec::from_iter(instruction.falls_through().then(|| code.decode(bci).1));
            instruction.for_each_target(|target| successors.push(target));
            for successor in successors {
                budget.keep(8 + state.stack.len())?;
                if let Some(earlier) = self.0.get(&successor) {
                    state.merge(earlier);
                }
                self.0.insert(successor, state.clone());
            }
        }
        Ok(self.0.len() > known)
    }

    /// The instruction that pushed the value `depth` slots below the top, as the stack is before `user`.
    pub fn of<'a>(&self, code: &Code<'a>, user: Bci, depth: usize) -> Option<(Bci, Instruction<'a>)> {
        let source = (*self.0.get(&user)?.stack.iter().nth_back(depth)?)?;
        Some((source, code.decode(source).0))
    }

    pub fn is_written(&self, before: Bci, slot: u16) -> bool {
        slot >= 64 || self.0.get(&before).is_some_and(|state| state.written >> slot & 1 == 1)
    }
}
