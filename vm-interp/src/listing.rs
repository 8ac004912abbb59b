//! The register form as text. Code holds only the addresses of handlers, so a listing translates the method afresh
//! and notes the name of each handler as it is chosen.

use crate::code::{Form, WORD};
use crate::machine::{BINARY_OPS, CONDITIONS, Handler, KINDS, MODE_PAIRS, MODES, TYPES};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use vm_classfile::Bci;
use vm_core::MethodRef;

static IS_LISTING: AtomicBool = AtomicBool::new(false);
static NAMES: Mutex<BTreeMap<u64, String>> = Mutex::new(BTreeMap::new());

/// Gives back `handler`, which is the instruction `name` with these parameters.
#[inline]
pub fn named(handler: Handler, name: &str, parameters: &[(&str, usize)]) -> Handler {
    if IS_LISTING.load(Relaxed) {
        note(handler, name, parameters);
    }
    handler
}

#[cold]
fn note(handler: Handler, path: &str, parameters: &[(&str, usize)]) {
    let name = path.rsplit("::").next().unwrap_or(path).to_owned();
    let words: Vec<_> = parameters.iter().filter_map(|&(letter, value)| describe(letter, value)).collect();
    let text = if words.is_empty() { name } else { format!("{name} {}", words.join(" ").to_lowercase()) };
    NAMES.lock().insert(handler as usize as u64, text);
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
    IS_LISTING.store(true, Relaxed);
    let translation = crate::translate::translate(method, Form::Fused);
    IS_LISTING.store(false, Relaxed);
    let (translation, code, names) = (translation?, method.code()?, NAMES.lock());
    let words: Vec<u64> = translation.words.iter().map(|word| word.load(Relaxed)).collect();
    let mut text = format!("  offset  {:22}{:48}operands\n", "from bytecode", "instruction");
    let mut index = 0;
    for instruction in words.chunk_by(|_, next| !names.contains_key(next)) {
        if let [handler, operands, extras @ ..] = instruction {
            let bci = Bci(translation.bcis[index].into());
            let origin = format!("{bci}: {}", code.mnemonic(bci));
            let (a, b, argument) = (*operands as u16, (operands >> 16) as u16, (operands >> 32) as i32);
            let extras: String = extras.iter().map(|extra| format!(" {extra:#x}")).collect();
            let (offset, name) = (index * WORD, names.get(handler)?);
            text += &format!("{offset:>8}  {origin:22}{name:47} a={a} b={b} argument={argument}{extras}\n");
        }
        index += instruction.len();
    }
    Some(text)
}
