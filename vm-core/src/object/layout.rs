//! The layout of objects, for the runtime and for the code that the compiler emits.
//!
//! | Offset | Holds |
//! |---|---|
//! | 0 | the address of the class |
//! | 4 | the state word: identity hash (28 bits), age (2), contended (1), locked (1) |
//! | 8 | the fields, or an array's length |
//! | 16 | an array's elements |

use vm_classfile::BasicType;

pub const CLASS_OFFSET: usize = 0;
pub const STATE_OFFSET: usize = 4;
pub const HEADER_SIZE: usize = 8;
pub const LENGTH_OFFSET: usize = 8;
pub const ELEMENTS_OFFSET: usize = 16;
pub const ALIGNMENT: usize = 8;

/// A field holds an address shifted right by this. Frames and handles hold whole addresses.
pub const REFERENCE_SHIFT: u32 = 3;

pub const LOCKED: u32 = 1;
pub const CONTENDED: u32 = 2;
pub const AGE_SHIFT: u32 = 2;
pub const AGE_MASK: u32 = 3 << AGE_SHIFT;
pub const HASH_SHIFT: u32 = 4;

/// A mirror is an instance of `java.lang.Class`, then the address of the class it stands for, then its statics.
pub const MIRROR_CLASS_OFFSET: usize = 136;
pub const MIRROR_STATICS_OFFSET: usize = 144;

pub const MAX_ARRAY_LENGTH: i32 = i32::MAX - 2;

/// The base-2 logarithm of the size of a field or element.
pub const fn size_shift(basic_type: BasicType) -> u32 {
    match basic_type {
        BasicType::Boolean | BasicType::Byte | BasicType::Void => 0,
        BasicType::Char | BasicType::Short => 1,
        BasicType::Int | BasicType::Float | BasicType::Reference => 2,
        BasicType::Long | BasicType::Double => 3,
    }
}

#[inline]
pub const fn array_size(element_shift: u32, length: usize) -> usize {
    (ELEMENTS_OFFSET + (length << element_shift) + ALIGNMENT - 1) & !(ALIGNMENT - 1)
}
