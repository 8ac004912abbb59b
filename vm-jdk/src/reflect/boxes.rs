//! The conversions of reflective calls and array accesses: boxing, unboxing and widening (JLS 5.1).

use vm_classfile::BasicType::{self, *};
use vm_core::ExceptionKind::IllegalArgumentException;
use vm_core::{Handle, JResult, JavaError, Thread, Value};

/// A value of `basic_type` as an object: a new box for a primitive, and null for `void`.
pub fn boxed(thread: &Thread, basic_type: BasicType, value: Value) -> JResult<Option<Handle>> {
    Ok(Some(match basic_type {
        Boolean => instance!(thread, "java/lang/Boolean", { "value" => value }),
        Byte => instance!(thread, "java/lang/Byte", { "value" => value }),
        Char => instance!(thread, "java/lang/Character", { "value" => value }),
        Short => instance!(thread, "java/lang/Short", { "value" => value }),
        Int => instance!(thread, "java/lang/Integer", { "value" => value }),
        Long => instance!(thread, "java/lang/Long", { "value" => value }),
        Float => instance!(thread, "java/lang/Float", { "value" => value }),
        Double => instance!(thread, "java/lang/Double", { "value" => value }),
        Reference | Void => return Ok(value.object()),
    }))
}

pub(super) fn type_mismatch() -> JavaError {
    IllegalArgumentException.with("argument type mismatch")
}

pub fn widen(value: Value, from: BasicType, to: BasicType) -> Result<Value, JavaError> {
    Ok(match (from, to, value) {
        _ if from == to => value,
        (Byte, Short, _) | (Byte | Short | Char, Int, _) => value,
        (Byte | Short | Char | Int, Long, Value::Int(int)) => Value::Long(int.into()),
        (Byte | Short | Char | Int, Float, Value::Int(int)) => Value::Float(int as f32),
        (Byte | Short | Char | Int, Double, Value::Int(int)) => Value::Double(int.into()),
        (Long, Float, Value::Long(long)) => Value::Float(long as f32),
        (Long, Double, Value::Long(long)) => Value::Double(long as f64),
        (Float, Double, Value::Float(float)) => Value::Double(float.into()),
        _ => return Err(type_mismatch()),
    })
}

/// The contents of a box, as the primitive type `to`.
pub(super) fn unboxed(object: Option<Handle>, to: BasicType) -> Result<Value, JavaError> {
    let (from, value) = object.ok_or(IllegalArgumentException.bare())?.unbox().ok_or_else(type_mismatch)?;
    widen(value, from, to)
}
