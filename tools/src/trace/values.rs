//! A value as a few characters. No Java code runs and no identity hash is drawn, so the program cannot tell.

use vm_classfile::{BasicType, Kind, Utf8, java_type_name};
use vm_core::thread::Slots;
use vm_core::{Handle, Thread, Value, vm};

const MAX_ELEMENTS: usize = 8;
const MAX_CHARACTERS: usize = 24;

/// A reference must be live.
pub fn show(thread: &Thread, kind: Kind, frame: Slots, slot: usize) -> String {
    let bits = frame.get(slot);
    thread.scope(|| {
        value(match kind {
            Kind::Int => Value::Int(bits as i32),
            Kind::Long => Value::Long(bits as i64),
            Kind::Float => Value::Float(f32::from_bits(bits as u32)),
            Kind::Double => Value::Double(f64::from_bits(bits)),
            Kind::Reference => Value::Object(thread.handle(frame.reference(slot))),
        })
    })
}

fn value(value: Value) -> String {
    match value {
        Value::Int(number) => number.to_string(),
        Value::Long(number) => format!("{number}L"),
        Value::Float(number) => format!("{number:?}f"),
        Value::Double(number) => format!("{number:?}"),
        Value::Object(Some(handle)) => object(handle),
        Value::Object(None) | Value::Void => "null".into(),
    }
}

fn object(object: Handle) -> String {
    let (class, known) = (object.class(), vm().known());
    let full_name = if class.is_array() { java_type_name(Utf8(&class.descriptor())) } else { class.to_string() };
    let name = full_name.rsplit('.').next().unwrap_or(&full_name);
    if let Some(component) = class.component {
        format!(
            "{}{}",
            name.replacen("[]", &format!("[{}]", object.length()), 1),
            elements(object, component.basic_type)
        )
    } else if class == known.string && object.get_object(known.string_value).is_some() {
        let text = object.text();
        let start: String = text.chars().take(MAX_CHARACTERS).collect();
        format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
    } else if let Some((_, boxed)) = object.unbox() {
        format!("{name}({})", value(boxed))
    } else {
        name.into()
    }
}

/// The start of an array of primitives.
fn elements(array: Handle, element_type: BasicType) -> String {
    let element: fn(Handle, usize) -> Value = match element_type {
        BasicType::Boolean | BasicType::Byte => |array, index| array.element::<i8>(index).into(),
        BasicType::Char => |array, index| array.element::<u16>(index).into(),
        BasicType::Short => |array, index| array.element::<i16>(index).into(),
        BasicType::Int => |array, index| array.element::<i32>(index).into(),
        BasicType::Long => |array, index| array.element::<i64>(index).into(),
        BasicType::Float => |array, index| array.element::<f32>(index).into(),
        BasicType::Double => |array, index| array.element::<f64>(index).into(),
        BasicType::Reference | BasicType::Void => return String::new(),
    };
    let shown = (0..array.length().min(MAX_ELEMENTS)).map(|index| value(element(array, index)));
    let rest = (array.length() > MAX_ELEMENTS).then(|| "...".into());
    format!("{{{}}}", shown.chain(rest).collect::<Vec<_>>().join(","))
}
