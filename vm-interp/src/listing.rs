//! The register form as text. Code holds only the addresses of handlers, so a listing translates the method afresh
//! and notes the name of each handler as it is chosen. An address would not tell: equal handlers share their code.

use crate::code::{Form, WORD};
use crate::machine::{BINARY_OPS, CONDITIONS, Handler, KINDS, MODE_PAIRS, MODES, TYPES};
use crate::translate::{instruction_starts, translate};
use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;
use vm_classfile::Bci;
use vm_core::MethodRef;

thread_local! {
    static IS_LISTING: Cell<bool> = const { Cell::new(false) };
    /// One for each instruction so far.
    static NAMES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Gives back `handler`, which is the instruction `name` with these parameters.
#[inline]
pub fn named(handler: Handler, name: &str, parameters: &[(&str, usize)]) -> Handler {
    if IS_LISTING.get() {
        note(name, parameters);
    }
    handler
}

#[cold]
fn note(path: &str, parameters: &[(&str, usize)]) {
    let name = path.rsplit("::").next().unwrap_or(path).to_owned();
    let words: Vec<_> = parameters.iter().filter_map(|&(letter, value)| describe(letter, value)).collect();
    let text = if words.is_empty() { name } else { format!("{name} {}", words.join(" ").to_lowercase()) };
    NAMES.with_borrow_mut(|names| names.push(text));
}

/// A parameter's letter says which table it indexes.
fn describe(letter: &str, value: usize) -> Option<String> {
    fn entry<T: std::fmt::Debug>(table: &[T], index: usize) -> Option<String> {
        table.get(index).map(|entry| format!("{entry:?}"))
    }
    match letter {
        "K" => entry(&KINDS, value),
        "T" => entry(&TYPES, value),
        "O" => entry(&BINARY_OPS, value),
        "C" => entry(&CONDITIONS, value),
        "M" => MODES.get(value).map(|mode| format!("({mode:?})")),
        "P" => entry(&MODE_PAIRS, value),
        _ => None,
    }
}

/// The instructions that a call of `method` would start with, before any is resolved. Its class must be linked.
pub fn listing(method: MethodRef) -> Option<String> {
    IS_LISTING.set(true);
    let translation = translate(method, Form::Fused);
    IS_LISTING.set(false);
    let (names, translation, code) = (NAMES.take(), translation?, method.code()?);
    let mut words: Vec<u64> = translation.words.iter().map(|word| word.load(Relaxed)).collect();
    let mut lines = Vec::new();
    for (start, name) in instruction_starts(method).into_iter().map(|start| start as usize).zip(names).rev() {
        let (instruction, bci) = (words.split_off(start), Bci(translation.bcis[start].into()));
        let (offset, origin, operands) = (start * WORD, format!("{bci}: {}", code.mnemonic(bci)), instruction[1]);
        let (a, b, argument) = (operands as u16, (operands >> 16) as u16, (operands >> 32) as i32);
        let extras: String = instruction[2..].iter().map(|extra| format!(" {extra:#x}")).collect();
        lines.push(format!("{offset:>8}  {origin:22}{name:47} a={a} b={b} argument={argument}{extras}\n"));
    }
    lines.push(format!("  offset  {:22}{:48}operands\n", "from bytecode", "instruction"));
    Some(lines.into_iter().rev().collect())
}
