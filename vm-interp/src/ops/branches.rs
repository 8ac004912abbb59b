//! Jumps. The argument is the distance to the target in bytes.

use super::site;
use crate::code::Operand::{A, B};
use crate::code::Pc;
use crate::machine::*;
use vm_classfile::Kind;
use vm_core::arithmetic;

/// What a branch does besides branching.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    None,
    /// Polls for a safepoint when taken.
    Poll,
    /// Counts both ways in the profile record in the last extra word.
    Profile,
}

const DUTIES: [Duty; 3] = [Duty::None, Duty::Poll, Duty::Profile];

#[inline(always)]
fn branch(machine: Machine, duty: Duty, extras: usize, is_taken: bool) -> Exit {
    if !is_taken {
        if duty == Duty::Profile {
            site(machine.pc.extra(extras)).counts[0].increment();
        }
        return machine.step(extras + usize::from(duty == Duty::Profile));
    }
    if duty == Duty::Profile {
        site(machine.pc.extra(extras)).counts[1].increment();
    }
    jump(machine, machine.pc.jump(machine.pc.argument()), duty == Duty::Poll)
}

#[inline(always)]
fn jump(machine: Machine, pc: Pc, polls: bool) -> Exit {
    if polls && machine.thread.should_poll() { Machine { pc, ..machine }.defer::<Poll>(0) } else { machine.go_to(pc) }
}

/// Takes the switch's case number `case`; the one after the last is the default.
#[inline(always)]
fn take_case(machine: Machine, case: usize) -> Exit {
    if machine.pc.extra(0) != 0 {
        site(machine.pc.extra(0) + (case * size_of::<vm_core::profile::Site>()) as u64).counts[0].increment();
    }
    jump(machine, machine.pc.jump(machine.pc.extra(1 + case) as u32), true)
}

#[inline(always)]
fn case_key(machine: Machine, case: usize) -> i32 {
    (machine.pc.extra(1 + case) >> 32) as i32
}

ops! {
    /// Stops for a safepoint before the instruction, which starts a block.
    pub fn Poll(machine) {
        machine.publish();
        machine.thread.poll();
        if machine.thread.meet_requests().is_err() { Exit::THREW } else { machine.resume_at(machine.pc, 0) }
    }

    pub fn Goto<D>(machine) {
        branch(machine, DUTIES[D], 0, true)
    }

    /// Compares `a` with `b` by condition `C`. `U` is 1 if NaN makes it branch.
    pub fn Branch<K, C, U, P, D>(machine) {
        let (kind, (left, right)) = (KINDS[K], MODE_PAIRS[P]);
        let (first, second) = (machine.read(kind, left, A), machine.read(kind, right, B));
        let is_taken = arithmetic::holds(kind, CONDITIONS[C], U == 1, first, second);
        branch(machine, DUTIES[D], right.extras(), is_taken)
    }

    /// The end of a counted loop: adds the last extra word to the int in `a`, and compares that with `b` in mode `M`.
    pub fn IncrementAndBranch<C, M>(machine) {
        let step = machine.pc.extra(MODES[M].extras()) as u32;
        let counter = (machine.read(Kind::Int, Mode::Slot, A) as u32).wrapping_add(step);
        let machine = machine.produce(Kind::Int, counter.into());
        let limit = machine.read(Kind::Int, MODES[M], B);
        let is_taken = arithmetic::holds(Kind::Int, CONDITIONS[C], false, counter.into(), limit);
        branch(machine, Duty::Poll, MODES[M].extras() + 1, is_taken)
    }

    /// The key is `a` and the argument counts the cases. The extra words are the first profile record or 0, then each
    /// case as its key above its distance, then the default.
    pub fn TableSwitch<M>(machine) {
        let case = (machine.read(Kind::Int, MODES[M], A) as i32).wrapping_sub(case_key(machine, 0)) as u32;
        take_case(machine, case.min(machine.pc.argument()) as usize)
    }

    /// Laid out as `TableSwitch`.
    pub fn LookupSwitch<M>(machine) {
        let (key, count) = (machine.read(Kind::Int, MODES[M], A) as i32, machine.pc.argument() as usize);
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            match case_key(machine, middle).cmp(&key) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return take_case(machine, middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        take_case(machine, count)
    }
}
