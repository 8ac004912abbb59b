//! Translates bytecode to register form, in one pass over the blocks.
//!
//! The result depends only on the bytecode and the VM's options, so the collector can repeat the translation to learn
//! where the operand stack's references are.

mod control;
mod instructions;
mod operand_stack;

use crate::code::{Form, Translation, WORD, operands};
use crate::machine::{Handler, handler};
use crate::ops::counters::{CountCall, CountLoop};
use crate::ops::objects::MonitorEnter;
use crate::ops::tracing::{TraceEntry, TraceStep};
use operand_stack::{Entry, Source};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use vm_classfile::{Bci, Code, ConstantPool, ControlFlow, Kind};
use vm_core::thread::{FrameCode, frame_layout};
use vm_core::{MethodRef, vm};

/// Slots above the operand stack, for an appendix and for `swap`.
const SPARE_SLOTS: usize = 1;

struct Translator<'a> {
    method: MethodRef,
    code: &'a Code<'static>,
    pool: &'a ConstantPool<'static>,
    flow: &'a ControlFlow,
    form: Form,
    counts: bool,
    profiles: bool,
    is_traced: bool,
    stack_base: u16,

    /// The bytecode being translated, the next one, and the end of their block.
    bci: Bci,
    next: Bci,
    block_end: Bci,
    stack: Vec<Entry>,
    /// The slots whose values the integer, float and double accumulators hold.
    accumulators: [Option<u16>; 3],
    /// A reference that the frame holds for itself: a synchronised method's receiver, then its lock slot.
    held_reference: Option<u16>,

    words: Vec<u64>,
    bcis: Vec<u16>,
    entries: Vec<(Bci, u32)>,
    /// Where each block starts.
    labels: Vec<u32>,
    /// Blocks that a rotated loop jumps to, although the bytecode only falls into them.
    is_loop_body: Vec<bool>,
    jumps: Vec<Jump>,
    references: Option<StackReferences>,
    /// Where each instruction starts; kept only along with `references`.
    starts: Vec<u32>,
}

/// A distance to fill in once its target is placed.
struct Jump {
    instruction: u32,
    word: u32,
    /// The distance goes in the word's high half, or else in its low one.
    is_argument: bool,
    target: Bci,
}

/// For each instruction, the slots that hold the operand stack's references before it runs.
#[derive(Default)]
pub struct StackReferences {
    /// The instructions at which the slots change.
    changes: Vec<(u32, Box<[u16]>)>,
}

impl StackReferences {
    pub fn at(&self, instruction: usize) -> &[u16] {
        let after = self.changes.partition_point(|&(start, _)| start as usize <= instruction);
        after.checked_sub(1).map_or(&[], |last| &self.changes[last].1)
    }
}

pub fn translate(method: MethodRef, form: Form) -> Option<Translation> {
    let code = method.code()?;
    let slot_count = frame_layout::size(method) + SPARE_SLOTS;
    u16::try_from(slot_count).ok()?;
    let flow = ControlFlow::analyze(code, method.class().pool());
    let Translator { words, bcis, entries, form, .. } = Translator::run(method, form, &flow, None);
    Some(Translation {
        frame: FrameCode { method, slot_count },
        words: words.into_iter().map(AtomicU64::new).collect(),
        bcis: bcis.into(),
        entries: entries.into(),
        form,
        maps: OnceLock::new(),
    })
}

pub fn stack_references(method: MethodRef, form: Form, flow: &ControlFlow) -> StackReferences {
    Translator::run(method, form, flow, Some(StackReferences::default())).references.unwrap_or_default()
}

/// The words at which the instructions of the fused form start.
pub fn instruction_starts(method: MethodRef) -> Vec<u32> {
    let flow = ControlFlow::analyze(method.code().expect("a translated method has code"), method.class().pool());
    Translator::run(method, Form::Fused, &flow, Some(StackReferences::default())).starts
}

impl<'a> Translator<'a> {
    fn run(
        method: MethodRef,
        form: Form,
        flow: &'a ControlFlow,
        references: Option<StackReferences>,
    ) -> Translator<'a> {
        let code = method.code().expect("a translated method has code");
        let is_traced = vm().options.traced.as_ref().is_some_and(|name| name.names(method));
        let mut translator = Translator {
            method,
            code,
            pool: method.class().pool(),
            flow,
            form: if is_traced { Form::Plain } else { form },
            counts: vm().options.compiles(),
            profiles: vm().options.profiles(),
            is_traced,
            stack_base: frame_layout::stack_base(method) as u16,
            bci: Bci(0),
            next: Bci(0),
            block_end: Bci(0),
            stack: Vec::with_capacity(code.max_stack.into()),
            accumulators: [None; 3],
            held_reference: None,
            words: Vec::with_capacity(code.bytes.len() * 2),
            bcis: Vec::with_capacity(code.bytes.len() * 2),
            entries: Vec::new(),
            labels: vec![0; flow.blocks.len()],
            is_loop_body: vec![false; flow.blocks.len()],
            jumps: Vec::new(),
            references,
            starts: Vec::new(),
        };
        translator.find_rotatable_loops();
        translator.prologue();
        (0..flow.blocks.len()).filter(|&block| flow.blocks[block].reachable).for_each(|block| translator.block(block));
        translator.fill_in_jumps();
        translator
    }

    fn prologue(&mut self) {
        let (method, is_synchronized) = (self.method, self.method.flags().is_synchronized());
        self.held_reference = (is_synchronized && !method.is_static()).then_some(0);
        self.trace(handler::<TraceEntry>);
        if self.counts {
            self.emit(handler::<CountCall>(), 0, 0, 0, &[std::ptr::from_ref(&method.profile().calls) as u64]);
        }
        if is_synchronized {
            let lock_slot = frame_layout::lock_slot(method) as u16;
            let mirror = Source::Constant(method.class().mirror().raw().address() as u64);
            self.emit_move(Kind::Reference, lock_slot, if method.is_static() { mirror } else { Source::Slot(0) });
            self.held_reference = Some(lock_slot);
            self.emit(handler::<MonitorEnter>(), 0, lock_slot, 0, &[]);
        }
        self.forget_accumulators();
    }

    fn block(&mut self, index: usize) {
        let block = &self.flow.blocks[index];
        if block.is_jump_target || self.is_loop_body[index] {
            self.reset_stack(&block.entry_stack);
        }
        self.labels[index] = self.position();
        self.bci = block.start;
        if block.is_handler && self.form == Form::Fused {
            self.entries.push((block.start, self.position()));
        }
        if block.is_backward_target && self.counts {
            self.emit(handler::<CountLoop>(), 0, 0, 0, &[std::ptr::from_ref(&self.method.profile().back_edges) as u64]);
        }
        let falls_through = self.instructions(block.start, block.end);
        if falls_through
            && self.flow.blocks.get(index + 1).is_some_and(|next| next.is_jump_target || self.is_loop_body[index + 1])
        {
            // The moves belong between the two bytecodes.
            self.bci = block.end;
            self.flush_below(self.stack.len());
        }
    }

    /// Translates part of a block, and tells whether control goes on after it.
    fn instructions(&mut self, start: Bci, end: Bci) -> bool {
        let mut falls_through = true;
        self.next = start;
        while self.next < end {
            let (instruction, next) = self.code.decode(self.next);
            (self.bci, self.next, self.block_end) = (self.next, next, end);
            if self.form == Form::Plain {
                self.entries.push((self.bci, self.position()));
                self.forget_accumulators();
            }
            self.trace(handler::<TraceStep>);
            falls_through = instruction.falls_through();
            self.instruction(instruction);
            if self.form == Form::Plain && falls_through {
                self.bci = self.next;
                self.flush_below(self.stack.len());
            }
        }
        falls_through
    }

    fn trace(&mut self, handler: fn() -> Handler) {
        if self.is_traced {
            self.emit(handler(), 0, 0, 0, &[]);
        }
    }

    /// The next bytecode, if it may be fused with this one.
    fn lookahead(&self) -> Option<(vm_classfile::Instruction<'static>, Bci)> {
        (self.form == Form::Fused && self.next < self.block_end).then(|| self.code.decode(self.next))
    }

    fn position(&self) -> u32 {
        self.words.len() as u32
    }

    /// Adds an instruction. Its operands must still be on the operand stack.
    fn emit(&mut self, handler: Handler, a: u16, b: u16, argument: u32, extras: &[u64]) {
        if self.references.is_some() {
            self.starts.push(self.position());
            self.record_references();
        }
        self.words.extend([handler as usize as u64, operands(a, b, argument)]);
        self.words.extend(extras);
        self.bcis.resize(self.words.len(), self.bci.0 as u16);
    }

    #[cold]
    fn record_references(&mut self) {
        let references = self.stack.iter().filter(|entry| entry.kind == Some(Kind::Reference));
        let slots: Box<[u16]> = references.filter_map(|entry| entry.source.slot()).chain(self.held_reference).collect();
        let position = self.position();
        if let Some(StackReferences { changes }) = &mut self.references
            && changes.last().is_none_or(|(_, last)| *last != slots)
        {
            changes.push((position, slots));
        }
    }

    fn fill_in_jumps(&mut self) {
        for jump in &self.jumps {
            let distance =
                self.labels[self.flow.block_at(jump.target)].wrapping_sub(jump.instruction).wrapping_mul(WORD as u32);
            self.words[jump.word as usize] |= u64::from(distance) << if jump.is_argument { 32 } else { 0 };
        }
    }

    /// The address of the first profile record of the bytecode at `bci`, or 0 if there is none to keep.
    fn site(&self, bci: Bci) -> u64 {
        let sites = if self.profiles { self.method.profile().sites_at(bci) } else { &[] };
        sites.first().map_or(0, |site| std::ptr::from_ref(site) as u64)
    }
}
