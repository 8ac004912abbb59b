//! Translated code.
//!
//! An instruction is a run of 64-bit words: its handler; a word of four 16-bit operands `a`, `b`, `c`, `d`, of which
//! the last two may be one 32-bit `argument`; then any extra words. Where there is a result, `a` is its slot.

use crate::machine::Handler;
use crate::reference_maps::ReferenceMaps;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use vm_classfile::Bci;
use vm_core::thread::{Activation, FrameCode};
use vm_core::{Method, MethodRef};

pub const WORD: usize = size_of::<u64>();

/// The address of an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Pc(*const AtomicU64);

/// One of the 16-bit operands.
#[derive(Clone, Copy)]
pub enum Operand {
    A,
    B,
    C,
}

/// The second word of an instruction.
pub fn operands(a: u16, b: u16, argument: u32) -> u64 {
    u64::from(a) | u64::from(b) << 16 | u64::from(argument) << 32
}

/// The accessors trust the translator to have emitted what the instruction's handler reads.
impl Pc {
    /// # Safety
    /// `address` is that of an instruction, and its method's class outlives the result.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> Pc {
        Pc(address as *const AtomicU64)
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    fn word(self, index: usize) -> &'static AtomicU64 {
        // SAFETY: the word is part of this instruction.
        unsafe { &*self.0.add(index) }
    }

    #[inline(always)]
    pub fn handler(self) -> Handler {
        // SAFETY: the first word always holds a handler.
        unsafe { std::mem::transmute::<usize, Handler>(self.word(0).load(Acquire) as usize) }
    }

    #[inline(always)]
    pub fn slot(self, operand: Operand) -> usize {
        // SAFETY: the second word is part of this instruction, and its slot operands never change.
        unsafe { self.0.add(1).cast::<u16>().add(operand as usize).read().into() }
    }

    #[inline(always)]
    pub fn argument(self) -> u32 {
        // SAFETY: as in `slot`; the argument is written before the handler that reads it, and only with one value.
        unsafe { self.0.add(1).cast::<u32>().add(1).read() }
    }

    #[inline(always)]
    pub fn extra(self, index: usize) -> u64 {
        // SAFETY: as in `argument`.
        unsafe { self.0.add(2 + index).cast::<u64>().read() }
    }

    /// The next instruction, if this one has `extras` extra words.
    #[inline(always)]
    pub fn next(self, extras: usize) -> Pc {
        Pc(self.0.wrapping_add(2 + extras))
    }

    #[inline(always)]
    pub fn jump(self, bytes: u32) -> Pc {
        Pc(self.0.wrapping_byte_offset(bytes as i32 as isize))
    }

    pub fn set_argument(self, argument: u32) {
        self.word(1).store(operands(self.slot(Operand::A) as u16, self.slot(Operand::B) as u16, argument), Relaxed);
    }

    pub fn set_extra(self, index: usize, value: u64) {
        self.word(2 + index).store(value, Relaxed);
    }

    /// Makes the instruction, with the words set before, run `handler` from now on.
    pub fn set_handler(self, handler: Handler) {
        self.word(0).store(handler as usize as u64, Release);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// What calls run.
    Fused,
    /// Each bytecode finds its operands on the operand stack, so a deoptimised frame can resume at any of them.
    Plain,
}

#[repr(C)]
pub struct Translation {
    pub frame: FrameCode,
    pub words: Box<[AtomicU64]>,
    /// For each word, the bytecode that it came from.
    pub bcis: Box<[u16]>,
    /// Where the handlers start, or in the plain form every bytecode; sorted.
    pub entries: Box<[(Bci, u32)]>,
    pub form: Form,
    pub maps: OnceLock<Box<ReferenceMaps>>,
}

#[derive(Default)]
struct Translations {
    fused: OnceLock<Option<Translation>>,
    plain: OnceLock<Option<Box<Translation>>>,
}

impl Translation {
    /// `None` if the method's frame has more slots than an operand can name.
    pub fn of(method: MethodRef, form: Form) -> Option<&'static Translation> {
        let translations = method.interpreter_data().get_or_init(Translations::default);
        let translate = || crate::translate::translate(method, form);
        match form {
            Form::Fused => translations.fused.get_or_init(translate).as_ref(),
            Form::Plain => translations.plain.get_or_init(|| translate().map(Box::new)).as_deref(),
        }
    }

    /// The fused form, while calls may go straight to it.
    #[inline(always)]
    pub fn by_shortcut(method: MethodRef) -> Option<&'static Translation> {
        let shortcut = method.shortcut.load(Acquire);
        // SAFETY: only `translation_for_call` stores an address there, and the method owns that translation.
        (shortcut > Method::CALL_COMPILED).then(|| unsafe { &*(shortcut as *const Translation) })
    }

    /// The code of an interpreted activation.
    #[inline]
    pub fn running_in(activation: &Activation) -> &'static Translation {
        assert!(activation.is_interpreted());
        // SAFETY: the interpreter makes activations only from the `frame` at the start of a translation.
        unsafe { &*activation.code().cast::<Translation>() }
    }

    #[inline(always)]
    pub fn start(&self) -> Pc {
        Pc(self.words.as_ptr())
    }

    pub fn at_word(&self, word: u32) -> Pc {
        Pc(&self.words[word as usize])
    }

    pub fn index_of(&self, position: usize) -> usize {
        (position - self.start().address()) / WORD
    }

    pub fn bci_at(&self, position: usize) -> Bci {
        Bci(self.bcis[self.index_of(position)].into())
    }

    pub fn entry(&self, bci: Bci) -> Pc {
        let found =
            self.entries.binary_search_by_key(&bci, |&(start, _)| start).expect("the code can be entered there");
        self.at_word(self.entries[found].1)
    }
}
