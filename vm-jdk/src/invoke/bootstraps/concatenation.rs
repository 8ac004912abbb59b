//! String concatenation. Like the JDK's method handles, the code has `StringConcatHelper` measure all parts and then
//! fill one array from its end. That helper is private to `java.lang`, so the class goes there and names no other.

use super::Site;
use super::class_writer::{ClassWriter, CodeWriter};
use vm_classfile::BasicType::{self, *};
use vm_classfile::{Constant, Utf8};
use vm_core::class::Hidden;
use vm_core::engines::LinkedInvoker;
use vm_core::{JResult, Name, vm};

pub const FACTORY: &str = "java/lang/invoke/StringConcatFactory";
pub const BOOTSTRAP: &str = "makeConcatWithConstants";
const HELPER: &str = "java/lang/StringConcatHelper";
const OBJECT: &str = "Ljava/lang/Object;";
const STRING: &str = "Ljava/lang/String;";
/// In a recipe.
pub const ARGUMENT_TAG: u8 = 1;
pub const CONSTANT_TAG: u8 = 2;
/// `StringConcatFactory` refuses more slots.
pub const MAX_SLOTS: usize = 200;

/// Something to write, after a constant text.
struct Part {
    prefix: Name,
    value: Operand,
}

#[derive(Clone, Copy)]
enum Operand {
    Text(Name),
    /// By then it is a boolean, char, int, long or `String`.
    Local(BasicType, usize),
}

pub fn link(site: &Site) -> JResult<Option<LinkedInvoker>> {
    let types: Vec<_> = site.signature.parameters.iter().map(|class| class.basic_type).collect();
    let slots: Vec<_> =
        types.iter().scan(0, |next, kind| Some(std::mem::replace(next, *next + kind.slots()))).collect();
    let slot_count: usize = types.iter().map(|kind| kind.slots()).sum();
    let is_plain = site.signature.result == vm().known().string && slot_count.max(site.arguments.len()) <= MAX_SLOTS;
    // The JDK may drop this family from the helper, now that little of its own code uses it.
    let has_helper = optional_method!(site.thread, HELPER, "mix", "(JLjava/lang/String;)J")?.is_some();
    let Some(parts) = parts(site, &types, &slots).filter(|_| is_plain && has_helper) else { return Ok(None) };
    let mut class = ClassWriter::new("java/lang/String$$Concat".into());
    class.target((*erased_descriptor(&types)).into(), |code| {
        types.iter().zip(slots).for_each(|(&kind, slot)| write_stringifier(code, kind, slot));
        write_concatenation(code, &parts, slot_count);
    });
    // The caller keeps it alive.
    let hidden = Hidden { nest_host: None, is_strong: false, class_data: None };
    site.define(class, vm().classes.boot_loader, hidden).map(Some)
}

/// The descriptor of a concatenation of values of these types.
fn erased_descriptor(types: &[BasicType]) -> String {
    format!("({}){STRING}", String::from_iter(types.iter().map(|&kind| descriptor(kind, OBJECT))))
}

/// Reads the recipe. It must use each argument, and each constant, which must be a string.
fn parts(site: &Site, types: &[BasicType], slots: &[usize]) -> Option<Vec<Part>> {
    let text = |&index: &u16| if let Constant::String(text) = site.constant(index) { Some(text) } else { None };
    let mut texts = site.arguments.iter().map(text);
    let (recipe, mut locals) = (texts.next()??, types.iter().zip(slots));
    let part = |piece: &'static [u8]| {
        Some(match piece {
            [prefix @ .., ARGUMENT_TAG] => {
                let (&kind, &slot) = locals.next()?;
                Part { prefix: Utf8(prefix), value: Operand::Local(written_as(kind), slot) }
            }
            [prefix @ .., CONSTANT_TAG] => Part { prefix: Utf8(prefix), value: Operand::Text(texts.next()??) },
            suffix => Part { prefix: Utf8::default(), value: Operand::Text(Utf8(suffix)) },
        })
    };
    let parts = recipe.0.split_inclusive(|&byte| matches!(byte, ARGUMENT_TAG | CONSTANT_TAG)).map(part);
    parts.collect::<Option<_>>().filter(|_| locals.next().is_none() && texts.next().is_none())
}

fn written_as(kind: BasicType) -> BasicType {
    match kind {
        Byte | Short => Int,
        Float | Double => Reference,
        other => other,
    }
}

fn descriptor(kind: BasicType, for_reference: &str) -> String {
    if kind == Reference { for_reference.into() } else { char::from(kind.letter()).into() }
}

/// Replaces an argument that the helper cannot write with its text.
fn write_stringifier(code: &mut CodeWriter, kind: BasicType, slot: usize) {
    if written_as(kind) == Reference {
        let (class, name) = if kind == Reference { (HELPER, "stringOf") } else { ("java/lang/String", "valueOf") };
        let descriptor = format!("({}){STRING}", descriptor(kind, OBJECT));
        code.load(kind, slot).call("invokestatic", class, name, &descriptor).store(Reference, slot);
    }
}

/// A long on the stack holds the string's coder with its length, and then with the index before which to write.
fn write_concatenation(code: &mut CodeWriter, parts: &[Part], array_slot: usize) {
    let operands = parts.iter().flat_map(|part| [Operand::Text(part.prefix), part.value]);
    let operands: Vec<_> = operands.filter(|operand| !matches!(operand, Operand::Text(Utf8([])))).collect();
    if matches!(
        operands[..],
        [Operand::Text(_) | Operand::Local(Reference, _), Operand::Text(_) | Operand::Local(Reference, _)]
    ) {
        operands.iter().for_each(|operand| drop(operand.load(code)));
        let descriptor = format!("({OBJECT}{OBJECT}){STRING}");
        return code.call("invokestatic", HELPER, "simpleConcat", &descriptor).return_value(Reference);
    }
    code.call("invokestatic", HELPER, "initialCoder", "()J");
    for operand in operands {
        let loaded = operand.load(code);
        code.call("invokestatic", HELPER, "mix", &format!("(J{loaded})J"));
    }
    code.op("dup2").call("invokestatic", HELPER, "newArray", "(J)[B").store(Reference, array_slot);
    for Part { prefix, value } in parts.iter().rev() {
        let loaded = value.load(code.load(Reference, array_slot));
        code.string(*prefix).call("invokestatic", HELPER, "prepend", &format!("(J[B{loaded}{STRING})J"));
    }
    code.store(Long, array_slot + 1).load(Reference, array_slot).load(Long, array_slot + 1);
    code.call("invokestatic", HELPER, "newString", &format!("([BJ){STRING}")).op("areturn");
}

impl CodeWriter<'_> {
    /// Concatenates the values on the stack, through a call site of its own.
    pub fn concatenate(&mut self, recipe: Utf8, types: &[BasicType]) -> &mut Self {
        const DESCRIPTOR: &str = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;\
            Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;";
        self.invoke_dynamic([FACTORY, BOOTSTRAP, DESCRIPTOR], recipe, &erased_descriptor(types))
    }
}

impl Operand {
    /// Gives the descriptor of what it has loaded.
    fn load(&self, code: &mut CodeWriter) -> String {
        let (_, kind) = match *self {
            Operand::Text(text) => (code.string(text), Reference),
            Operand::Local(kind, slot) => (code.load(kind, slot), kind),
        };
        descriptor(kind, STRING)
    }
}
