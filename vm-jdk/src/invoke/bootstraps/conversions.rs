//! The conversions between a functional interface's method and the method behind a lambda, as `LambdaMetafactory`
//! specifies them.

use super::class_writer::{CodeWriter, prefix};
use crate::reflect::widen;
use vm_classfile::BasicType::{self, *};
use vm_core::{ClassRef, JResult, Thread, Value};

const WRAPPERS: [(BasicType, &str); 9] = [
    (Boolean, "java/lang/Boolean"),
    (Byte, "java/lang/Byte"),
    (Char, "java/lang/Character"),
    (Short, "java/lang/Short"),
    (Int, "java/lang/Integer"),
    (Long, "java/lang/Long"),
    (Float, "java/lang/Float"),
    (Double, "java/lang/Double"),
    (Void, "java/lang/Void"),
];

/// The class that boxes a primitive type.
pub fn wrapper(primitive: BasicType) -> &'static str {
    WRAPPERS.iter().find(|&&(other, _)| other == primitive).expect("the type is primitive").1
}

fn unwrapped(class: ClassRef) -> Option<BasicType> {
    WRAPPERS.iter().find(|(_, name)| class.name == *name).map(|&(primitive, _)| primitive)
}

fn widens(from: BasicType, to: BasicType) -> bool {
    let any = match from {
        Long => Value::Long(0),
        Float => Value::Float(0.0),
        _ => Value::Int(0),
    };
    widen(any, from, to).is_ok()
}

/// Whether one type is the other, or a subtype of it.
pub fn is_within(class: ClassRef, bound: ClassRef) -> bool {
    class == bound || (!class.is_primitive() && !bound.is_primitive() && class.is_subtype_of(bound))
}

/// Whether a value of type `from` may become a `to`. Only a result `may_cast`.
pub fn is_adaptable(thread: &Thread, from: ClassRef, to: ClassRef, may_cast: bool) -> JResult<bool> {
    Ok(match (from.basic_type, to.basic_type) {
        (_, Void) => true,
        (Void, _) => false,
        (Reference, Reference) => may_cast || from.is_subtype_of(to),
        (Reference, primitive) => unwrapped(from).map_or(may_cast, |boxed| widens(boxed, primitive)),
        (primitive, Reference) => thread.boot_class(wrapper(primitive))?.is_subtype_of(to),
        (narrow, wide) => widens(narrow, wide),
    })
}

impl CodeWriter<'_> {
    /// Converts the value on top of the stack, whose type is adaptable.
    pub fn convert(&mut self, from: ClassRef, to: ClassRef) -> &mut Self {
        match (from.basic_type, to.basic_type) {
            (_, Void) => self,
            (Reference, Reference) if from.is_subtype_of(to) => self,
            (Reference, Reference) => self.typed("checkcast", to.name),
            (Reference, primitive) => match unwrapped(from) {
                Some(boxed) => self.unbox(wrapper(boxed), boxed).widen(boxed, primitive),
                None => {
                    let holder =
                        if matches!(primitive, Boolean | Char) { wrapper(primitive) } else { "java/lang/Number" };
                    self.typed("checkcast", holder.into()).unbox(holder, primitive)
                }
            },
            (primitive, Reference) => {
                let (class, letter) = (wrapper(primitive), char::from(primitive.letter()));
                self.call("invokestatic", class, "valueOf", &format!("({letter})L{class};"))
            }
            (narrow, wide) => self.widen(narrow, wide),
        }
    }

    fn unbox(&mut self, holder: &str, primitive: BasicType) -> &mut Self {
        let (name, letter) = (primitive.java_name(), char::from(primitive.letter()));
        self.call("invokevirtual", holder, &format!("{name}Value"), &format!("(){letter}"))
    }

    fn widen(&mut self, from: BasicType, to: BasicType) -> &mut Self {
        if from.kind() == to.kind() { self } else { self.op(&[prefix(from), "2", prefix(to)].concat()) }
    }
}
