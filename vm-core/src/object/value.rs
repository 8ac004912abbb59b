//! Java values as Rust code passes them.

use crate::class::FieldOffset;
use crate::{Handle, RawRef, Thread};
use vm_classfile::{BasicType, Kind};

/// An argument or a result. Booleans, bytes, chars and shorts are `Int`s.
#[derive(Clone, Copy)]
pub enum Value {
    Void,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Object(Option<Handle>),
}

macro_rules! conversions {
    ($($source:ty => $variant:ident),*) => {
        $(impl From<$source> for Value {
            #[inline]
            fn from(value: $source) -> Value {
                Value::$variant(value.into())
            }
        })*
    };
}
conversions!(bool => Int, i8 => Int, u16 => Int, i16 => Int, i32 => Int, i64 => Long, f32 => Float, f64 => Double);
conversions!(Handle => Object, Option<Handle> => Object);

impl From<()> for Value {
    fn from((): ()) -> Value {
        Value::Void
    }
}

impl Value {
    pub const NULL: Value = Value::Object(None);

    /// The value as a frame slot holds it. For an object that is valid until the next safepoint.
    #[inline]
    pub fn to_bits(self) -> u64 {
        match self {
            Value::Void => 0,
            Value::Int(value) => value as u32 as u64,
            Value::Long(value) => value as u64,
            Value::Float(value) => value.to_bits().into(),
            Value::Double(value) => value.to_bits(),
            Value::Object(handle) => RawRef::from(handle).address() as u64,
        }
    }

    /// # Safety
    /// For a reference, `bits` is null or the address of an object.
    #[inline]
    pub unsafe fn from_bits(thread: &Thread, kind: Option<Kind>, bits: u64) -> Value {
        match kind {
            None => Value::Void,
            Some(Kind::Int) => Value::Int(bits as i32),
            Some(Kind::Long) => Value::Long(bits as i64),
            Some(Kind::Float) => Value::Float(f32::from_bits(bits as u32)),
            Some(Kind::Double) => Value::Double(f64::from_bits(bits)),
            // SAFETY: the caller vouches for the address.
            Some(Kind::Reference) => Value::Object(thread.handle(unsafe { RawRef::from_address(bits as usize) })),
        }
    }

    pub fn slots(self) -> usize {
        match self {
            Value::Void => 0,
            Value::Long(_) | Value::Double(_) => 2,
            _ => 1,
        }
    }

    /// The object, or `None` for null and for a primitive.
    pub fn object(self) -> Option<Handle> {
        if let Value::Object(handle) = self { handle } else { None }
    }

    pub fn int(self) -> i32 {
        self.to_bits() as i32
    }

    pub fn long(self) -> i64 {
        self.to_bits() as i64
    }
}

impl RawRef {
    /// Reads a field or element of any type, as a frame slot would hold it.
    #[inline(always)]
    pub fn get_bits(self, offset: FieldOffset, basic_type: BasicType) -> u64 {
        match basic_type {
            BasicType::Boolean | BasicType::Byte => self.get::<i8>(offset) as u32 as u64,
            BasicType::Char => self.get::<u16>(offset).into(),
            BasicType::Short => self.get::<i16>(offset) as u32 as u64,
            BasicType::Int | BasicType::Float => self.get::<u32>(offset).into(),
            BasicType::Long | BasicType::Double => self.get(offset),
            BasicType::Reference => self.get_reference(offset).address() as u64,
            BasicType::Void => 0,
        }
    }

    /// Writes a field or element of any type from the contents of a frame slot.
    #[inline(always)]
    pub fn set_bits(self, offset: FieldOffset, basic_type: BasicType, bits: u64) {
        match basic_type {
            BasicType::Boolean => self.set(offset, bits as u8 & 1),
            BasicType::Byte => self.set(offset, bits as u8),
            BasicType::Char | BasicType::Short => self.set(offset, bits as u16),
            BasicType::Int | BasicType::Float => self.set(offset, bits as u32),
            BasicType::Long | BasicType::Double => self.set(offset, bits),
            // SAFETY: the slot that the bits came from held a reference.
            BasicType::Reference => self.set_reference(offset, unsafe { RawRef::from_address(bits as usize) }),
            BasicType::Void => {}
        }
    }
}

impl Handle {
    pub fn get_value(self, offset: FieldOffset, basic_type: BasicType) -> Value {
        // SAFETY: a reference field holds null or an object.
        unsafe { Value::from_bits(Thread::current(), basic_type.kind(), self.raw().get_bits(offset, basic_type)) }
    }

    pub fn set_value(self, offset: FieldOffset, basic_type: BasicType, value: Value) {
        self.raw().set_bits(offset, basic_type, value.to_bits());
    }

    /// The primitive inside a box such as `Integer`, with its type.
    pub fn unbox(self) -> Option<(BasicType, Value)> {
        let class = self.class();
        let boxes = ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];
        let simple_name = class.name.strip_prefix(b"java/lang/").filter(|_| class.loader.is_boot())?;
        boxes.iter().find(|name| name.as_bytes() == simple_name)?;
        let field = class.field_named("value")?;
        Some((field.basic_type, self.get_value(field.offset, field.basic_type)))
    }
}
