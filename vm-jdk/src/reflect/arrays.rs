//! `java.lang.reflect.Array`.

use super::boxes::{boxed, type_mismatch, unboxed, widen};
use vm_classfile::BasicType;
use vm_core::ExceptionKind::{ArrayIndexOutOfBoundsException, IllegalArgumentException, NegativeArraySizeException};
use vm_core::class::FieldOffset;
use vm_core::{ClassRef, Handle, JResult, JavaError, Thread, Value};

macro_rules! array_natives {
    ($($getter:literal $setter:literal $rust_type:ty: $basic_type:ident,)*) => {
        natives! {
            "java/lang/reflect/Array" {
                "getLength" => length,
                "get" => get,
                "set" => set,
                "newArray" => new_array,
                "multiNewArray" => new_multi_array,
                $(
                    $getter => |thread: &Thread, array, index| {
                        thread.check(get_primitive(array, index, BasicType::$basic_type))
                    },
                    $setter => |thread: &Thread, array, index, value: $rust_type| {
                        thread.check(set_primitive(array, index, BasicType::$basic_type, value.into()))
                    },
                )*
            }
        }
    };
}

array_natives! {
    "getBoolean" "setBoolean" bool: Boolean,
    "getByte" "setByte" i8: Byte,
    "getChar" "setChar" u16: Char,
    "getShort" "setShort" i16: Short,
    "getInt" "setInt" i32: Int,
    "getLong" "setLong" i64: Long,
    "getFloat" "setFloat" f32: Float,
    "getDouble" "setDouble" f64: Double,
}

bypassed_exports! {
    JVM_GetArrayLength JVM_GetArrayElement JVM_SetArrayElement JVM_GetPrimitiveArrayElement JVM_SetPrimitiveArrayElement
    JVM_NewArray JVM_NewMultiArray
}

const MAX_DIMENSIONS: usize = 255;

fn component_type(array: Handle) -> Result<ClassRef, JavaError> {
    array.class().component.ok_or_else(|| IllegalArgumentException.with("Argument is not an array"))
}

fn primitive_type(array: Handle) -> Result<BasicType, JavaError> {
    match component_type(array)?.basic_type {
        BasicType::Reference => Err(IllegalArgumentException.with("Argument is not an array of primitive type")),
        primitive => Ok(primitive),
    }
}

fn locate(array: Handle, element: BasicType, index: i32) -> Result<FieldOffset, JavaError> {
    let index = usize::try_from(index).ok().filter(|&index| index < array.length());
    index.map(|index| FieldOffset::of_element(element, index)).ok_or(ArrayIndexOutOfBoundsException.bare())
}

fn length(thread: &Thread, array: Handle) -> JResult<i32> {
    thread.check(component_type(array)).map(|_| array.length() as i32)
}

fn get(thread: &Thread, array: Handle, index: i32) -> JResult<Option<Handle>> {
    let element = thread.check(component_type(array))?.basic_type;
    boxed(thread, element, array.get_value(thread.check(locate(array, element, index))?, element))
}

fn get_primitive(array: Handle, index: i32, wanted: BasicType) -> Result<Value, JavaError> {
    let element = primitive_type(array)?;
    widen(array.get_value(locate(array, element, index)?, element), element, wanted)
}

fn set(thread: &Thread, array: Handle, index: i32, object: Option<Handle>) -> JResult<()> {
    let store = || {
        let component = component_type(array)?;
        if component.is_primitive() && object.is_none() {
            return Err(IllegalArgumentException.bare());
        }
        let offset = locate(array, component.basic_type, index)?;
        let value = match object {
            _ if component.is_primitive() => unboxed(object, component.basic_type).map_err(|_| type_mismatch())?,
            Some(object) if !object.is_instance_of(component) => {
                return Err(IllegalArgumentException.with("array element type mismatch"));
            }
            _ => object.into(),
        };
        array.set_value(offset, component.basic_type, value);
        Ok(())
    };
    thread.check(store())
}

fn set_primitive(array: Handle, index: i32, given: BasicType, value: Value) -> Result<(), JavaError> {
    let element = primitive_type(array)?;
    array.set_value(locate(array, element, index)?, element, widen(value, given, element)?);
    Ok(())
}

fn check_length(thread: &Thread, length: i32) -> JResult<()> {
    if length < 0 { Err(thread.throw(NegativeArraySizeException, length.to_string())) } else { Ok(()) }
}

fn new_array(thread: &Thread, element: ClassRef, length: i32) -> JResult<Handle> {
    check_length(thread, length)?;
    thread.new_array(element, length as usize)
}

fn new_multi_array(thread: &Thread, element: ClassRef, lengths: Handle) -> JResult<Handle> {
    let lengths: Vec<i32> = lengths.to_vec();
    if !(1..=MAX_DIMENSIONS).contains(&lengths.len()) {
        return Err(thread.raise(IllegalArgumentException.bare()));
    }
    lengths.iter().try_for_each(|&length| check_length(thread, length))?;
    let class = lengths.iter().try_fold(element, |class, _| class.array_class(thread))?;
    thread.allocate_multi_array(class, &lengths).map(|array| thread.handle_of(array))
}
