//! Java's primitive types, and their literals.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}
use Type::*;

/// Every type, as often as it should be chosen.
pub const ANY: &[Type] = &[Boolean, Byte, Short, Char, Int, Int, Int, Int, Long, Long, Float, Double];
/// Likewise, without `boolean`.
pub const NUMERIC: &[Type] = ANY.split_at(1).1;

const INTS: &str = "0 1 2 3 7 8 10 31 32 33 63 64 255 256 65535 -1 -2 -7 -128 0x7fffffff 0x80000000 0x40000000";
const LONGS: &str = "0L 1L 3L 64L -1L -9L 0xffffffffL 0x80000000L 0x100000000L Long.MAX_VALUE Long.MIN_VALUE";
const FLOATS: &str = "0f -0f 1f -1f 2f 0.5f 0.1f 3f 0x1p24f 0x1p31f Float.NaN Float.MIN_VALUE Float.MAX_VALUE";
const DOUBLES: &str = "0.0 -0.0 1.0 -1.0 2.0 0.5 0.1 3.0 0x1p53 -0x1p63 Double.NaN Double.POSITIVE_INFINITY";

impl Type {
    /// The keyword, the letter in the names of the template's fields and arrays, and the box class.
    fn spellings(self) -> (&'static str, char, &'static str) {
        match self {
            Boolean => ("boolean", 'z', "Boolean"),
            Byte => ("byte", 'b', "Byte"),
            Short => ("short", 's', "Short"),
            Char => ("char", 'c', "Character"),
            Int => ("int", 'i', "Integer"),
            Long => ("long", 'j', "Long"),
            Float => ("float", 'f', "Float"),
            Double => ("double", 'd', "Double"),
        }
    }

    pub fn keyword(self) -> &'static str {
        self.spellings().0
    }

    pub fn letter(self) -> char {
        self.spellings().1
    }

    pub fn box_class(self) -> &'static str {
        self.spellings().2
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Float | Double)
    }

    pub fn literal(self, rng: &mut Rng) -> String {
        let corner = |rng: &mut Rng, corners: &str| {
            let corners: Vec<_> = corners.split(' ').collect();
            corners[rng.usize(..corners.len())].to_owned()
        };
        let text = match (self, rng.u8(..3) > 0) {
            (Boolean, _) => rng.bool().to_string(),
            (Byte | Short | Char, _) => format!("({}) {}", self.keyword(), Int.literal(rng)),
            (Int, true) => corner(rng, INTS),
            (Long, true) => corner(rng, LONGS),
            (Float, true) => corner(rng, FLOATS),
            (Double, true) => corner(rng, DOUBLES),
            (Int, false) => (rng.i32(..) >> rng.u32(..32)).to_string(),
            (Long, false) => format!("{}L", rng.i64(..) >> rng.u32(..64)),
            (Float, false) => format!("{}f", f64::from(rng.i16(..)) / 100.0),
            (Double, false) => format!("{}d", f64::from(rng.i32(..)) / 1000.0),
        };
        if text.starts_with(['-', '(']) { format!("({text})") } else { text }
    }
}
