//! The translation of branches and switches.
//!
//! Where no counters are wanted, a loop whose test is at the top is *rotated*: the jump back becomes a copy of the
//! test, which saves an instruction each time round.

use super::operand_stack::{Input, Source};
use super::{Jump, Translator};
use crate::code::Form;
use crate::machine::*;
use crate::ops::branches::*;
use smallvec::SmallVec;
use vm_classfile::{Bci, Condition, Instruction, Kind, Switch};

/// Bytes of the longest loop test that is worth copying.
const MAX_ROTATED_TEST: u32 = 24;

/// The test of a loop that can be rotated.
struct LoopTest {
    header: Bci,
    /// The conditional branch that leaves the loop.
    branch: Bci,
    /// That branch, turned round to go to the body.
    inverted: Instruction<'static>,
    body: Bci,
}

impl Translator<'_> {
    /// The test of the loop that a `goto`, followed by `after`, closes by jumping to `header`.
    fn loop_test(&self, header: Bci, after: Bci) -> Option<LoopTest> {
        let block = &self.flow.blocks[self.flow.block_at(header)];
        if self.counts || self.form == Form::Plain || block.end >= after || block.end.0 - header.0 > MAX_ROTATED_TEST {
            return None;
        }
        let (branch, last) = self.code.instructions_in(header, block.end).last()?;
        let inverted = match last {
            Instruction::IfZero(kind, condition, exit) if exit == after => {
                Instruction::IfZero(kind, condition.negated(), block.end)
            }
            Instruction::IfCompare(kind, condition, exit) if exit == after => {
                Instruction::IfCompare(kind, condition.negated(), block.end)
            }
            _ => return None,
        };
        Some(LoopTest { header, branch, inverted, body: block.end })
    }

    pub(super) fn find_rotatable_loops(&mut self) {
        if self.counts {
            return;
        }
        for (index, block) in self.flow.blocks.iter().enumerate() {
            if let [successor] = block.successors[..]
                && successor as usize <= index
                && let Some(test) = self.loop_test(self.flow.blocks[successor as usize].start, block.end)
            {
                self.is_loop_body[self.flow.block_at(test.body)] = true;
            }
        }
    }

    fn duty(&self, target: Bci) -> Duty {
        if target <= self.bci && !self.counts { Duty::Poll } else { Duty::None }
    }

    fn emit_jump(&mut self, handler: Handler, a: u16, b: u16, extras: &[u64], target: Bci) {
        self.jumps.push(Jump { instruction: self.position(), word: self.position() + 1, is_argument: true, target });
        self.emit(handler, a, b, 0, extras);
    }

    pub(super) fn goto(&mut self, target: Bci) {
        self.flush_below(self.stack.len());
        let after = self.next;
        let Some(test) = self.loop_test(target, after) else {
            return self.emit_jump(specialize!(Goto: D in [0 1] = self.duty(target)), 0, 0, &[], target);
        };
        self.instructions(test.header, test.branch);
        self.bci = test.branch;
        match test.inverted {
            Instruction::IfZero(kind, condition, _) => {
                self.conditional(kind, condition, false, None, test.body, Duty::Poll, 0)
            }
            Instruction::IfCompare(kind, condition, _) => {
                self.conditional(kind, condition, false, Some(1), test.body, Duty::Poll, 0)
            }
            _ => unreachable!("a loop test ends in a conditional branch"),
        }
        self.next = after;
    }

    /// Fuses `iinc local amount` with a following jump back to `if (local < limit)`, and tells whether it did.
    pub(super) fn close_counted_loop(&mut self, local: u16, amount: i32) -> bool {
        let Some((Instruction::Goto(header), after)) = self.lookahead().filter(|_| self.stack.is_empty()) else {
            return false;
        };
        let Some(test) = self.loop_test(header, after) else { return false };
        let Instruction::IfCompare(Kind::Int, condition, _) = test.inverted else { return false };
        let operands: SmallVec<[_; 2]> =
            self.code.instructions_in(header, test.branch).map(|(_, instruction)| instruction).collect();
        let limit = match operands[..] {
            [Instruction::Load(_, counter), Instruction::Load(_, limit)] if counter == local => Source::Slot(limit),
            [Instruction::Load(_, counter), Instruction::Int(limit)] if counter == local => {
                Source::Constant((limit as u32).into())
            }
            _ => return false,
        };
        self.forget_accumulators();
        let limit = self.input_from(Kind::Int, limit);
        let extras: SmallVec<[u64; 2]> = limit.extras().iter().copied().chain([amount as u64]).collect();
        let handler = specialize!(IncrementAndBranch: C in [0 1 2 3 4 5] = condition, M in [0 2] = limit.mode);
        self.emit_jump(handler, local, limit.slot, &extras, test.body);
        self.next = after;
        true
    }

    pub(super) fn branch_on_zero(&mut self, kind: Kind, condition: Condition, target: Bci) {
        self.conditional(kind, condition, false, None, target, self.duty(target), self.site(self.bci));
    }

    /// Branches on the top two values; `branch` is the bytecode whose profile this is.
    pub(super) fn branch_on_pair(
        &mut self,
        kind: Kind,
        condition: Condition,
        if_unordered: bool,
        target: Bci,
        branch: Bci,
    ) {
        let duty = if target <= branch { self.duty(Bci(0)) } else { Duty::None };
        self.conditional(kind, condition, if_unordered, Some(kind.slots()), target, duty, self.site(branch));
    }

    /// Compares with the value at `right_depth`, or else with zero.
    #[expect(clippy::too_many_arguments)]
    fn conditional(
        &mut self,
        kind: Kind,
        condition: Condition,
        if_unordered: bool,
        right_depth: Option<usize>,
        target: Bci,
        duty: Duty,
        site: u64,
    ) {
        let popped = right_depth.unwrap_or(0) + kind.slots();
        self.flush_below(self.stack.len() - popped);
        let left = self.register_input(popped);
        let right = right_depth.map_or(Input::constant(0), |depth| self.input(depth));
        let (pair, duty) = (left.paired_with(right), if site == 0 { duty } else { Duty::Profile });
        let handler = match kind {
            Kind::Float | Kind::Double => {
                specialize!(Branch: K in [2 3] = kind, C in [0 1 2 3 4 5] = condition, U in [0 1] = if_unordered, P in [0 1 2 3 4] = pair, D in [0 1 2] = duty,)
            }
            // References compare as longs do.
            _ => {
                specialize!(Branch: K in [0 1] = kind != Kind::Int, C in [0 1 2 3 4 5] = condition, U in [0] = false, P in [0 1 2 3 4] = pair, D in [0 1 2] = duty,)
            }
        };
        let extras: SmallVec<[u64; 2]> = right.extras().iter().copied().chain((site != 0).then_some(site)).collect();
        self.emit_jump(handler, left.slot, right.slot, &extras, target);
        self.pop(popped);
    }

    pub(super) fn switch(&mut self, switch: Switch) {
        self.flush_below(self.stack.len() - 1);
        let (key, instruction) = (self.register_input(1), self.position());
        let mut extras = vec![self.site(self.bci)];
        for (key, target) in switch.cases().chain([(0, switch.default)]) {
            self.jumps.push(Jump {
                instruction,
                word: instruction + 2 + extras.len() as u32,
                is_argument: false,
                target,
            });
            extras.push(u64::from(key as u32) << 32);
        }
        let handler = match switch.is_table() {
            true => specialize!(TableSwitch: M in [0 1] = key.mode),
            false => specialize!(LookupSwitch: M in [0 1] = key.mode),
        };
        self.emit(handler, key.slot, 0, switch.cases().len() as u32, &extras);
    }
}
