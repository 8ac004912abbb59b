//! The message of a `NullPointerException` that an instruction raised (JEP 358), word for word as HotSpot's.

mod sources;

use crate::{BasicType, Bci, ClassFile, Code, ConstantPool, Instruction, InvokeKind, Kind, Member, MethodDescriptor};
use crate::{Utf8, java_type_name};
use sources::Sources;

/// How many dereferences an expression shows.
const DETAIL: u8 = 5;
/// Index expressions nest without using up detail, so something else has to end them.
const MAX_TERMS: u32 = 200;

/// What failed at `bci` and, where it can be told, what was null. None if that instruction dereferences nothing.
pub fn null_pointer_message(class: &ClassFile<'_>, method: &Member<'_>, code: &Code<'_>, bci: Bci) -> Option<String> {
    let (pool, (instruction, _)) = (&class.pool, code.try_decode(bci)?);
    let action = failed_action(pool, instruction)?;
    // What is dereferenced is always the deepest operand.
    let depth = instruction.stack_effect(pool).0 - 1;
    let sources = Sources::trace(code, pool, bci);
    let Some((_, source)) = sources.of(code, bci, depth) else { return Some(action) };
    let what = if matches!(source, Instruction::Invoke(..)) { "the return value of " } else { "" };
    let mut speller = Speller { pool, method, code, sources: &sources, terms: 0 };
    Some(match speller.expression(bci, depth, DETAIL) {
        Some(expression) => format!("{action} because {what}\"{expression}\" is null"),
        // HotSpot has begun the clause by the time it finds that it has nothing to say.
        None => format!("{action} because \""),
    })
}

fn failed_action(pool: &ConstantPool<'_>, instruction: Instruction<'_>) -> Option<String> {
    let elements = |element: BasicType| if element == BasicType::Byte { "byte/boolean" } else { element.java_name() };
    Some(match instruction {
        Instruction::ArrayLoad(element) => format!("Cannot load from {} array", elements(element)),
        Instruction::ArrayStore(element) => format!("Cannot store to {} array", elements(element)),
        Instruction::ArrayLength => "Cannot read the array length".into(),
        Instruction::Throw => "Cannot throw exception".into(),
        Instruction::MonitorEnter => "Cannot enter synchronized block".into(),
        Instruction::MonitorExit => "Cannot exit synchronized block".into(),
        Instruction::GetField(index) => format!("Cannot read field \"{}\"", pool.member(index).name),
        Instruction::PutField(index) => format!("Cannot assign field \"{}\"", pool.member(index).name),
        // At a constructor call, the exception is the one being constructed.
        Instruction::Invoke(kind, index) if kind != InvokeKind::Static && pool.member(index).name != "<init>" => {
            format!("Cannot invoke \"{}\"", method_name(pool, index))
        }
        _ => return None,
    })
}

fn member_name(pool: &ConstantPool<'_>, index: u16) -> String {
    let member = pool.member(index);
    match pool.class_name(member.class).0 {
        b"java/lang/Object" => format!("Object.{}", member.name),
        b"java/lang/String" => format!("String.{}", member.name),
        class => format!("{}.{}", Utf8(class).dotted(), member.name),
    }
}

fn method_name(pool: &ConstantPool<'_>, index: u16) -> String {
    // Parameters are shortened by prefix, so `StringBuilder` loses its package too.
    let shorten = |name: String| match name.strip_prefix("java.lang.") {
        Some(simple) if simple.starts_with("Object") || simple.starts_with("String") => simple.to_owned(),
        _ => name,
    };
    let parameters = MethodDescriptor(pool.member(index).descriptor).parameters();
    let parameters: Vec<_> = parameters.map(java_type_name).map(shorten).collect();
    format!("{}({})", member_name(pool, index), parameters.join(", "))
}

/// Spells values on the stack as Java expressions.
struct Speller<'s, 'a> {
    pool: &'s ConstantPool<'a>,
    method: &'s Member<'a>,
    code: &'s Code<'a>,
    sources: &'s Sources,
    terms: u32,
}

impl Speller<'_, '_> {
    /// The value `depth` slots below the top of the stack, just before `user` runs.
    fn expression(&mut self, user: Bci, depth: usize, detail: u8) -> Option<String> {
        self.terms += 1;
        if detail == 0 || self.terms > MAX_TERMS {
            return None;
        }
        let (bci, source) = self.sources.of(self.code, user, depth)?;
        Some(match source {
            Instruction::Load(Kind::Int | Kind::Reference, slot) => self.local(bci, slot, user),
            Instruction::Null => "null".into(),
            Instruction::Int(value) if self.code.mnemonic(bci) == "sipush" => (value as u16).to_string(),
            Instruction::Int(value) => value.to_string(),
            Instruction::ArrayLoad(BasicType::Int | BasicType::Reference) => {
                let (array, index) = (self.expression(bci, 1, detail - 1), self.expression(bci, 0, detail));
                format!("{}[{}]", array.as_deref().unwrap_or("<array>"), index.as_deref().unwrap_or("..."))
            }
            Instruction::GetStatic(index) => member_name(self.pool, index),
            Instruction::GetField(index) => {
                let holder = self.expression(bci, 0, detail - 1).map(|holder| holder + ".");
                format!("{}{}", holder.unwrap_or_default(), self.pool.member(index).name)
            }
            Instruction::Invoke(_, index) => method_name(self.pool, index),
            _ => return None,
        })
    }

    fn local(&self, load: Bci, slot: u16, user: Bci) -> String {
        if let Some(name) = self.code.local_variable_name(self.pool, slot, load) {
            return name.to_string();
        }
        if !self.sources.is_written(user, slot) {
            let mut end = usize::from(!self.method.flags.is_static());
            if usize::from(slot) < end {
                return "this".into();
            }
            for (number, parameter) in (1..).zip(MethodDescriptor(self.method.descriptor).parameter_types()) {
                end += parameter.slots();
                if usize::from(slot) < end {
                    return format!("<parameter{number}>");
                }
            }
        }
        format!("<local{slot}>")
    }
}
