//! Field and method descriptors (JVMS 4.3), and the two ways in which the JVM classifies values.

use crate::Utf8;

/// The type of a field, an array element or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum BasicType {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
    Void,
}

/// The type of a value on the operand stack or in a local variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    #[inline]
    pub const fn slots(self) -> usize {
        if matches!(self, Self::Long | Self::Double) { 2 } else { 1 }
    }

    #[inline]
    pub const fn basic_type(self) -> BasicType {
        match self {
            Self::Int => BasicType::Int,
            Self::Long => BasicType::Long,
            Self::Float => BasicType::Float,
            Self::Double => BasicType::Double,
            Self::Reference => BasicType::Reference,
        }
    }
}

impl BasicType {
    /// The type that a field descriptor, or `V`, stands for.
    #[inline]
    pub fn of_descriptor(descriptor: Utf8<'_>) -> Self {
        match descriptor.first() {
            Some(b'Z') => Self::Boolean,
            Some(b'B') => Self::Byte,
            Some(b'C') => Self::Char,
            Some(b'S') => Self::Short,
            Some(b'I') => Self::Int,
            Some(b'J') => Self::Long,
            Some(b'F') => Self::Float,
            Some(b'D') => Self::Double,
            Some(b'L' | b'[') => Self::Reference,
            _ => Self::Void,
        }
    }

    /// The ASCII letter that starts this type's descriptor; `L` for a reference.
    #[inline]
    pub const fn letter(self) -> u8 {
        b"ZBCSIJFDLV"[self as usize]
    }

    pub const fn java_name(self) -> &'static str {
        ["boolean", "byte", "char", "short", "int", "long", "float", "double", "object", "void"][self as usize]
    }

    #[inline]
    pub const fn slots(self) -> usize {
        match self.kind() {
            Some(kind) => kind.slots(),
            None => 0,
        }
    }

    #[inline]
    pub const fn kind(self) -> Option<Kind> {
        match self {
            Self::Boolean | Self::Byte | Self::Char | Self::Short | Self::Int => Some(Kind::Int),
            Self::Long => Some(Kind::Long),
            Self::Float => Some(Kind::Float),
            Self::Double => Some(Kind::Double),
            Self::Reference => Some(Kind::Reference),
            Self::Void => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodDescriptor<'a>(pub Utf8<'a>);

impl<'a> MethodDescriptor<'a> {
    /// The field descriptor of each parameter.
    #[inline]
    pub fn parameters(self) -> impl Iterator<Item = Utf8<'a>> + Clone + use<'a> {
        self.cursor()
    }

    #[inline]
    pub fn parameter_types(self) -> impl Iterator<Item = BasicType> + Clone + use<'a> {
        self.parameters().map(BasicType::of_descriptor)
    }

    /// The slots that the parameters take, without a receiver.
    pub fn parameter_slots(self) -> usize {
        self.parameter_types().map(BasicType::slots).sum()
    }

    pub fn result(self) -> Utf8<'a> {
        // A class name may contain `)`, so the parameters have to be walked.
        let mut cursor = self.cursor();
        cursor.by_ref().for_each(drop);
        Utf8(cursor.0.get(1..).unwrap_or_default())
    }

    #[inline]
    pub fn result_type(self) -> BasicType {
        match self.0.0 {
            [.., b')', letter] if *letter != b';' => BasicType::of_descriptor(Utf8(&[*letter])),
            _ => BasicType::Reference,
        }
    }

    #[inline]
    fn cursor(self) -> Parameters<'a> {
        Parameters(self.0.0.get(1..).unwrap_or_default())
    }
}

#[derive(Clone)]
struct Parameters<'a>(&'a [u8]);

impl<'a> Iterator for Parameters<'a> {
    type Item = Utf8<'a>;

    #[inline]
    fn next(&mut self) -> Option<Utf8<'a>> {
        let element = self.0.iter().position(|&byte| byte != b'[')?;
        let last = match self.0[element] {
            b')' => return None,
            b'L' => self.0.iter().position(|&byte| byte == b';')?,
            _ => element,
        };
        self.0.split_off(..=last).map(Utf8)
    }
}

/// A field descriptor as Java source spells it: `int[]`, `java.lang.String`.
pub fn java_type_name(descriptor: Utf8<'_>) -> String {
    let dimensions = descriptor.iter().take_while(|&&byte| byte == b'[').count();
    let element = match &descriptor[dimensions..] {
        [b'L', name @ .., b';'] => Utf8(name).dotted(),
        primitive => BasicType::of_descriptor(Utf8(primitive)).java_name().to_owned(),
    };
    element + &"[]".repeat(dimensions)
}
