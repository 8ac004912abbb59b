//! Verification types (JVMS 4.10.1.2).

use crate::{BasicType, Kind};

/// A class or interface, by its place in the verifier's table of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ClassId(pub u32);

impl ClassId {
    pub const OBJECT: Self = Self(0);
    pub const THROWABLE: Self = Self(1);
    pub const CLONEABLE: Self = Self(2);
    pub const SERIALIZABLE: Self = Self(3);
    /// The names of the above, in order.
    pub const WELL_KNOWN: [&str; 4] =
        ["java/lang/Object", "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable"];
}

/// What one slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// Anything, and so nothing usable.
    Top,
    Int,
    Float,
    Long,
    Double,
    /// The second slot of a long or double.
    Upper,
    Null,
    UninitializedThis,
    /// Made by the `new` at this bytecode index.
    Uninitialized(u16),
    ReturnAddress,
    /// An instance of the class, or with dimensions, an array of them.
    Object {
        dimensions: u8,
        class: ClassId,
    },
    PrimitiveArray {
        dimensions: u8,
        element: BasicType,
    },
}

impl Type {
    pub const OBJECT: Self = Self::instance(ClassId::OBJECT);
    pub const THROWABLE: Self = Self::instance(ClassId::THROWABLE);

    pub const fn instance(class: ClassId) -> Self {
        Self::Object { dimensions: 0, class }
    }

    pub fn of_kind(kind: Kind) -> Self {
        match kind {
            Kind::Int => Self::Int,
            Kind::Long => Self::Long,
            Kind::Float => Self::Float,
            Kind::Double => Self::Double,
            Kind::Reference => Self::OBJECT,
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Long | Self::Double)
    }

    /// The slots that a value of this type takes.
    pub fn slots(self) -> impl Iterator<Item = Self> {
        [self, Self::Upper].into_iter().take(1 + usize::from(self.is_wide()))
    }

    pub fn is_initialized_reference(self) -> bool {
        matches!(self, Self::Null | Self::Object { .. } | Self::PrimitiveArray { .. })
    }

    pub fn is_reference(self) -> bool {
        self.is_initialized_reference() || matches!(self, Self::UninitializedThis | Self::Uninitialized(_))
    }

    pub fn dimensions(self) -> u8 {
        match self {
            Self::Object { dimensions, .. } | Self::PrimitiveArray { dimensions, .. } => dimensions,
            _ => 0,
        }
    }

    /// The type of the elements, if this is an array of references.
    pub fn component(mut self) -> Option<Self> {
        match &mut self {
            Self::Object { dimensions: count @ 1.., .. } | Self::PrimitiveArray { dimensions: count @ 2.., .. } => {
                *count -= 1;
            }
            _ => return None,
        }
        Some(self)
    }

    /// An array of this class or array type, unless that has too many dimensions.
    pub fn array(mut self) -> Option<Self> {
        let (Self::Object { dimensions, .. } | Self::PrimitiveArray { dimensions, .. }) = &mut self else {
            return None;
        };
        *dimensions = dimensions.checked_add(1)?;
        Some(self)
    }

    /// A reference type as dimensions and a class. For that, an array of primitives is some object.
    pub fn as_objects(self) -> Option<(u8, ClassId)> {
        match self {
            Self::Object { dimensions, class } => Some((dimensions, class)),
            Self::PrimitiveArray { dimensions, .. } => Some((dimensions - 1, ClassId::OBJECT)),
            _ => None,
        }
    }
}
