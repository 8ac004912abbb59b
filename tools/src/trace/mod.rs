//! `--trace`: a line for each bytecode, with the locals and the operand stack that it finds.
//!
//! Frame slots have no types, and the collector does not update a reference that will not be read again. So each call
//! keeps the text of its locals: a store sets it, and it is read afresh for as long as the local is live.

mod values;

use crate::{line_at, tell};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use values::show;
use vm_classfile::{Bci, Code, ControlFlow, Instruction, Kind, Liveness, print};
use vm_core::thread::{Slots, frame_layout};
use vm_core::{MethodRef, Thread, vm};

const INSTRUCTION_WIDTH: usize = 18;
const STACK_WIDTH: usize = 24;

static CALLS: AtomicU64 = AtomicU64::new(0);
static LAST_PRINTED_CALL: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// By the address of their frames.
    static RUNNING: RefCell<FxHashMap<usize, Call>> = RefCell::default();
}

struct Call {
    number: u64,
    method: MethodRef,
    code: Code<'static>,
    flow: ControlFlow,
    liveness: Liveness,
    locals: BTreeMap<u16, (Kind, String)>,
}

pub fn enter(method: MethodRef, frame: Slots) {
    let code = *method.code().expect("a traced method has code");
    let flow = ControlFlow::analyze(&code, method.class().pool());
    let (number, liveness) = (CALLS.fetch_add(1, Relaxed) + 1, Liveness::analyze(&code, &flow));
    let mut call = Call { number, method, code, flow, liveness, locals: BTreeMap::new() };
    let mut slot = 0;
    for &kind in method.argument_kinds() {
        let may_have_moved = kind == Kind::Reference && frame.get(slot) != 0;
        let text = if may_have_moved { "(never read)".into() } else { show(Thread::current(), kind, frame, slot) };
        call.store(slot as u16, kind, text);
        slot += kind.slots();
    }
    LAST_PRINTED_CALL.store(number, Relaxed);
    let columns = format!("line index  {:INSTRUCTION_WIDTH$} {:STACK_WIDTH$} locals", "instruction", "stack");
    tell(&format!("\ncall {number} of {method}{}\n{columns}\n", method.member.descriptor));
    RUNNING.with_borrow_mut(|running| running.insert(frame.address(), call));
}

pub fn step(thread: &Thread, method: MethodRef, bci: Bci, frame: Slots) {
    RUNNING.with_borrow_mut(|running| {
        let Some(call) = running.get_mut(&frame.address()) else { return };
        let is_back = LAST_PRINTED_CALL.swap(call.number, Relaxed) != call.number;
        let heading = if is_back { format!("\nback in call {} of {method}\n", call.number) } else { String::new() };
        tell(&(heading + &call.step(thread, bci, frame)));
    });
}

pub fn finish() {
    let traced = Thread::try_current().and_then(|_| vm().options.traced.as_ref());
    if let Some(name) = traced.filter(|_| CALLS.load(Relaxed) == 0) {
        tell(&format!(
            "Nothing to trace: the bytecode of {}::{} never ran.\n",
            name.class.replace('/', "."),
            name.method
        ));
    }
}

impl Call {
    /// A long or double takes the next slot too, and is lost if either is overwritten.
    fn store(&mut self, slot: u16, kind: Kind, text: String) {
        let end = usize::from(slot) + kind.slots();
        self.locals
            .retain(|&other, (held, _)| usize::from(other) >= end || usize::from(other) + held.slots() <= slot.into());
        self.locals.insert(slot, (kind, text));
    }

    fn step(&mut self, thread: &Thread, bci: Bci, frame: Slots) -> String {
        for (slot, kind) in self.liveness.live_at(&self.code, &self.flow, bci).iter() {
            self.locals.insert(slot, (kind, show(thread, kind, frame, slot.into())));
        }
        let stack = self.stack(thread, bci, frame);
        let line = self.line(bci, &stack);
        match self.code.decode(bci).0 {
            Instruction::Store(kind, slot) => self.store(slot, kind, stack.last().cloned().unwrap_or_default()),
            Instruction::Increment(slot, amount) => {
                self.store(slot, Kind::Int, (frame.get(slot.into()) as i32).wrapping_add(amount).to_string());
            }
            _ => {}
        }
        line
    }

    /// From the bottom up.
    fn stack(&self, thread: &Thread, bci: Bci, frame: Slots) -> Vec<String> {
        let block = &self.flow.blocks[self.flow.block_at(bci)];
        let mut kinds = block.entry_stack.to_vec();
        for (_, instruction) in self.code.instructions_in(block.start, bci) {
            instruction.apply_to_kinds(self.method.class().pool(), &mut kinds);
        }
        let slots = (frame_layout::stack_base(self.method)..).zip(kinds);
        slots.filter_map(|(slot, kind)| Some(show(thread, kind?, frame, slot))).collect()
    }

    fn line(&self, bci: Bci, stack: &[String]) -> String {
        let pool = self.method.class().pool();
        let locals =
            self.locals.iter().map(|(&slot, (_, text))| match self.code.local_variable_name(pool, slot, bci) {
                Some(name) => format!("{slot}:{name}={text}"),
                None => format!("{slot}={text}"),
            });
        let (locals, stack) = (locals.collect::<Vec<_>>().join(" "), format!("[{}]", stack.join(", ")));
        let line = line_at(self.method, bci).map(|line| line.to_string()).unwrap_or_default();
        let listed = print::instruction(pool, &self.code, bci).to_string();
        let (instruction, constant) = listed.split_at(listed.find(" // ").unwrap_or(listed.len()));
        let text =
            format!("{line:>4} {bci:>5}  {instruction:INSTRUCTION_WIDTH$} {stack:STACK_WIDTH$} {locals}{constant}");
        format!("{}\n", text.trim_end())
    }
}
