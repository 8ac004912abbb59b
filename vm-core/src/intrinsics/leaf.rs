//! Intrinsics as Rust functions that neither throw nor reach a safepoint.

use super::binding::leaf;
use super::{Intrinsic, arrays, base64, big_integer, digests, sorting, strings};
use crate::object::try_array_copy;
use crate::{RawRef, Thread};
use std::ops::Range;

pub const LEAF_ARGUMENTS: usize = 6;

/// What a partial leaf returns, having changed nothing, when the method's own code must take the call.
/// No `int`, reference or `void` result has these bits.
pub const DECLINED: u64 = 1 << 63;

/// Takes the method's arguments, receiver first, and returns its result, all as frame slots hold them.
pub type LeafFn = extern "C" fn(u64, u64, u64, u64, u64, u64) -> u64;

#[derive(Clone, Copy)]
pub struct Leaf {
    pub function: LeafFn,
    /// It may return [`DECLINED`].
    pub is_partial: bool,
    /// Its result depends on its arguments alone.
    pub is_pure: bool,
    /// It changes the elements of an array.
    pub writes_memory: bool,
    /// The argument that is also the result. A partial leaf returns no other reference, and no `long` or real number.
    pub returned_argument: Option<u8>,
}

impl Leaf {
    #[inline]
    pub fn call(self, [a, b, c, d, e, f]: [u64; LEAF_ARGUMENTS]) -> Option<u64> {
        Some((self.function)(a, b, c, d, e, f)).filter(|&result| !self.is_partial || result != DECLINED)
    }
}

/// The angles that glibc reduces three times as fast. Beyond them it can miss the one ulp that `Math` promises.
const QUICKER_IN_LIBC: Range<f64> = 65536.0..1e8;

impl Intrinsic {
    #[inline]
    pub fn leaf(self) -> Option<Leaf> {
        use Intrinsic::*;
        Some(match self {
            Sqrt | StrictSqrt => leaf!(pure |x: f64| x.sqrt()),
            Floor => leaf!(pure |x: f64| x.floor()),
            Ceil => leaf!(pure |x: f64| x.ceil()),
            Rint => leaf!(pure |x: f64| x.round_ties_even()),
            FusedMultiplyAdd => leaf!(pure |x: f64, y: f64, z: f64| x.mul_add(y, z)),
            FloatFusedMultiplyAdd => leaf!(pure |x: f32, y: f32, z: f32| x.mul_add(y, z)),
            Sin => leaf!(pure |x: f64| if QUICKER_IN_LIBC.contains(&x.abs()) { x.sin() } else { pxfm::f_sin(x) }),
            Cos => leaf!(pure |x: f64| if QUICKER_IN_LIBC.contains(&x.abs()) { x.cos() } else { pxfm::f_cos(x) }),
            Tan => leaf!(pure |x: f64| pxfm::f_tan(x)),
            Tanh => leaf!(pure |x: f64| pxfm::f_tanh(x)),
            Cbrt => leaf!(pure |x: f64| pxfm::f_cbrt(x)),
            Exp => leaf!(pure |x: f64| x.exp()),
            Log => leaf!(pure |x: f64| pxfm::f_log(x)),
            Log10 => leaf!(pure |x: f64| pxfm::f_log10(x)),
            Pow => leaf!(pure |x: f64, y: f64| pow(x, y)),
            FloatToBits | BitsToFloat => leaf!(pure |bits: i32| bits),
            DoubleToBits | BitsToDouble => leaf!(pure |bits: i64| bits),
            InitObject => leaf!(partial |object: RawRef| (!object.class().has_finalizer).then_some(())),
            GetClass => leaf!(|object: RawRef| object.class().mirror().raw()),
            HashCode | IdentityHashCode => {
                leaf!(|object: RawRef| object.non_null().map_or(0, |object| Thread::current().identity_hash(object)))
            }
            IsInstance => leaf!(|mirror: RawRef, object: RawRef| !object.is_null()
                && object.class().is_subtype_of(mirror.mirrored_class())),
            IsAssignableFrom => leaf!(partial |mirror: RawRef, other: RawRef| {
                other.non_null().map(|other| other.mirrored_class().is_subtype_of(mirror.mirrored_class()))
            }),
            IsArray => leaf!(|mirror: RawRef| mirror.mirrored_class().is_array()),
            IsPrimitive => leaf!(|mirror: RawRef| mirror.mirrored_class().is_primitive()),
            IsInterface => leaf!(|mirror: RawRef| mirror.mirrored_class().is_interface()),
            Superclass => leaf!(|mirror: RawRef| {
                let class = Some(mirror.mirrored_class()).filter(|class| !class.is_interface());
                class.and_then(|class| class.superclass).map_or(RawRef::NULL, |superclass| superclass.mirror().raw())
            }),
            CurrentThread => leaf!(|_unused: ()| Thread::current().current_thread()),
            NanoTime => leaf!(|_unused: ()| nano_time()),
            CurrentTimeMillis => leaf!(|_unused: ()| current_time_millis()),
            ArrayCopy => leaf!(writing partial |source: RawRef, from: i32, target: RawRef, to: i32, count: i32| {
                try_array_copy(source, from, target, to, count).then_some(())
            }),
            HashLatin1 => arrays::HASH_LATIN1,
            HashUtf16 => arrays::HASH_UTF16,
            ArraysEqual => arrays::EQUALS,
            Fill => arrays::FILL,
            FillRange => arrays::FILL_RANGE,
            HashBytes => arrays::HASH_BYTES,
            HashChars => arrays::HASH_CHARS,
            HashShorts => arrays::HASH_SHORTS,
            HashInts => arrays::HASH_INTS,
            HashRange => arrays::HASH_RANGE,
            Mismatch => arrays::MISMATCH,
            SortInts => sorting::INTS,
            SortLongs => sorting::LONGS,
            SortFloats => sorting::FLOATS,
            SortDoubles => sorting::DOUBLES,
            CopyMemory => arrays::COPY_MEMORY,
            SetMemory => arrays::SET_MEMORY,
            BigMultiply => big_integer::MULTIPLY,
            BigSquare => big_integer::SQUARE,
            BigMultiplyAdd => big_integer::MULTIPLY_ADD,
            MontgomeryMultiply => big_integer::MONTGOMERY_MULTIPLY,
            MontgomerySquare => big_integer::MONTGOMERY_SQUARE,
            BigShiftLeft => big_integer::SHIFT_LEFT,
            BigShiftRight => big_integer::SHIFT_RIGHT,
            Crc32Byte => digests::CRC32.byte,
            Crc32Array => digests::CRC32.array,
            Crc32Memory => digests::CRC32.memory,
            Crc32cArray => digests::CRC32C.array,
            Crc32cMemory => digests::CRC32C.memory,
            Adler32Byte => digests::ADLER32.byte,
            Adler32Array => digests::ADLER32.array,
            Adler32Memory => digests::ADLER32.memory,
            EncodeBase64 => base64::ENCODE,
            DecodeBase64 => base64::DECODE,
            Md5 => digests::MD5,
            Sha1 => digests::SHA1,
            Sha256 => digests::SHA256,
            Sha512 => digests::SHA512,
            Latin1Equals | Utf16Equals => strings::EQUALS,
            CompareWholeLatin1 => strings::COMPARE_WHOLE_LATIN1,
            CompareLatin1 => strings::COMPARE_LATIN1,
            CompareMixed => strings::COMPARE_MIXED,
            IndexOfLatin1Char => strings::INDEX_OF_LATIN1_CHAR,
            IndexOfLatin1 => strings::INDEX_OF_LATIN1,
            InflateToChars => strings::INFLATE_TO_CHARS,
            InflateToUtf16 => strings::INFLATE_TO_UTF16,
            CompareUtf16 => strings::COMPARE_UTF16,
            IndexOfUtf16Char => strings::INDEX_OF_UTF16_CHAR,
            IndexOfUtf16 => strings::INDEX_OF_UTF16,
            IndexOfMixed => strings::INDEX_OF_MIXED,
            CompressChars | EncodeCharsAsLatin1 => strings::CHARS_TO_LATIN1,
            CompressUtf16 | EncodeUtf16AsLatin1 => strings::UTF16_TO_LATIN1,
            GetUtf16Chars => strings::GET_CHARS,
            HasNegatives => strings::HAS_NEGATIVES,
            CountPositives => strings::COUNT_POSITIVES,
            EncodeCharsAsAscii => strings::CHARS_TO_ASCII,
            _ => return None,
        })
    }
}

/// C's `pow`, but for the cases where Java's is NaN.
fn pow(x: f64, y: f64) -> f64 {
    match y {
        2.0 => x * x,
        0.5 if x > 0.0 => x.sqrt(),
        _ if y.is_nan() || (x.abs() == 1.0 && y.is_infinite()) => f64::NAN,
        _ => x.powf(y),
    }
}

/// `System.nanoTime`.
pub fn nano_time() -> i64 {
    let now = read_clock(libc::CLOCK_MONOTONIC);
    now.tv_sec * 1_000_000_000 + now.tv_nsec
}

/// `System.currentTimeMillis`.
pub fn current_time_millis() -> i64 {
    let now = read_clock(libc::CLOCK_REALTIME);
    now.tv_sec * 1000 + now.tv_nsec / 1_000_000
}

fn read_clock(clock: libc::clockid_t) -> libc::timespec {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only fills in `now`.
    unsafe { libc::clock_gettime(clock, &mut now) };
    now
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The C library's is off in the last bit for many of these. So is HotSpot's where it has only the JDK's algorithm.
    #[test]
    fn log10_is_correctly_rounded() {
        let leaf = Intrinsic::Log10.leaf().unwrap();
        let results = (1..100).map(|i| leaf.call([(f64::from(i) / 37.0).to_bits(), 0, 0, 0, 0, 0]).unwrap());
        assert_eq!(results.fold(0u64, |sum, bits| sum.wrapping_mul(31).wrapping_add(bits)), 0x16c5_f308_1e3c_81f8);
    }
}
