//! Leaves that compare, search and recode the contents of strings.

use super::Leaf;
use super::binding::leaf;
use super::kernels::scan::{self, Unit};
use super::kernels::store::convert;
use super::view::{Array, Part, Utf16};

pub const EQUALS: Leaf = leaf!(partial |a: Array<u8>, b: Array<u8>| Some(scan::equal(a.read()?, b.read()?)));

pub const COMPARE_WHOLE_LATIN1: Leaf = leaf!(partial |a: Array<u8>, b: Array<u8>| Some(compare(a.read()?, b.read()?)));

pub const COMPARE_LATIN1: Leaf = leaf!(partial |a: Array<u8>, b: Array<u8>, a_length: i32, b_length: i32| {
    Some(compare(a.read()?.part(0, a_length)?, b.read()?.part(0, b_length)?))
});

pub const COMPARE_UTF16: Leaf = leaf!(partial |a: Utf16, b: Utf16, a_length: i32, b_length: i32| {
    Some(compare(a.read()?.part(0, a_length)?, b.read()?.part(0, b_length)?))
});

pub const COMPARE_MIXED: Leaf = leaf!(partial |a: Array<u8>, b: Utf16, a_length: i32, b_length: i32| {
    let (a, b) = (a.read()?.part(0, a_length)?, b.read()?.part(0, b_length)?);
    Some(difference(a, b, a.iter().zip(b).take_while(|&(&a, &b)| u16::from(a) == b).count()))
});

#[inline(always)]
fn compare<T: Unit + Into<i32>>(a: &[T], b: &[T]) -> i32 {
    match (a.first(), b.first()) {
        (Some(first), Some(other)) if first != other => difference(a, b, 0),
        _ => difference(a, b, scan::common_prefix(a, b)),
    }
}

/// What `compareTo` returns for texts that start with `shared` equal characters.
#[inline(always)]
fn difference<A: Copy + Into<i32>, B: Copy + Into<i32>>(a: &[A], b: &[B], shared: usize) -> i32 {
    match (a.get(shared), b.get(shared)) {
        (Some(&a), Some(&b)) => a.into() - b.into(),
        _ => a.len() as i32 - b.len() as i32,
    }
}

pub const INDEX_OF_LATIN1_CHAR: Leaf = leaf!(partial |text: Array<u8>, wanted: i32, from: i32, end: i32| {
    search(text.read()?, from, end, |text| scan::find_unit(text, wanted as u8))
});

pub const INDEX_OF_UTF16_CHAR: Leaf = leaf!(partial |text: Utf16, wanted: i32, from: i32, end: i32| {
    search(text.read()?, from, end, |text| scan::find_unit(text, wanted.try_into().ok()?))
});

pub const INDEX_OF_LATIN1: Leaf = leaf!(partial |text: Array<u8>, end: i32, needle: Array<u8>, length: i32, from: i32| {
    index_of(text.read()?, from, end, needle.read()?.part(0, length)?)
});

pub const INDEX_OF_UTF16: Leaf = leaf!(partial |text: Utf16, end: i32, needle: Utf16, length: i32, from: i32| {
    index_of(text.read()?, from, end, needle.read()?.part(0, length)?)
});

pub const INDEX_OF_MIXED: Leaf = leaf!(partial |text: Utf16, end: i32, needle: Array<u8>, length: i32, from: i32| {
    index_of(text.read()?, from, end, needle.read()?.part(0, length)?)
});

#[inline(always)]
fn index_of<T: Unit + From<N>, N: Copy>(text: &[T], from: i32, end: i32, needle: &[N]) -> Option<i32> {
    if needle.is_empty() { None } else { search(text, from, end, |text| scan::find_text(text, needle)) }
}

/// The index of what `find` finds between `from` and `end`, or -1.
#[inline(always)]
fn search<T>(text: &[T], from: i32, end: i32, find: impl FnOnce(&[T]) -> Option<usize>) -> Option<i32> {
    if from >= end {
        return Some(-1);
    }
    Some(find(text.part(from, end.wrapping_sub(from))?).map_or(-1, |index| from + index as i32))
}

pub const COUNT_POSITIVES: Leaf = leaf!(partial |bytes: Array<u8>, from: i32, count: i32| {
    Some(scan::prefix_without(bytes.read()?.part(from, count)?, 0x80) as i32)
});

pub const HAS_NEGATIVES: Leaf = leaf!(partial |bytes: Array<u8>, from: i32, count: i32| {
    Some(scan::prefix_without(bytes.read()?.part(from, count)?, 0x80) != count as usize)
});

/// A leaf with the parameters of `System.arraycopy`, which hands the two ranges to a function.
macro_rules! recoding {
    ($source:ty, $target:ty, $recode:expr) => {
        leaf!(writing partial |source: $source, from: i32, target: $target, to: i32, count: i32| {
            let (target, [source]) = target.write_beside([&source])?;
            Some($recode(source.part(from, count)?, target.part_mut(to, count)?))
        })
    };
}

pub const INFLATE_TO_CHARS: Leaf = recoding!(Array<u8>, Array<u16>, widen);
pub const INFLATE_TO_UTF16: Leaf = recoding!(Array<u8>, Utf16, widen);
pub const CHARS_TO_ASCII: Leaf = recoding!(Array<u16>, Array<u8>, narrow::<0x7f>);
// Where `compress` stops early, older JDKs return 0 in place of the count. Their callers only ask if it is the whole.
pub const CHARS_TO_LATIN1: Leaf = recoding!(Array<u16>, Array<u8>, narrow::<0xff>);
pub const UTF16_TO_LATIN1: Leaf = recoding!(Utf16, Array<u8>, narrow::<0xff>);

pub const GET_CHARS: Leaf = leaf!(writing partial |source: Utf16, from: i32, end: i32, target: Array<u16>, to: i32| {
    let (target, [source]) = target.write_beside([&source])?;
    let count = end.checked_sub(from)?;
    convert(source.part(from, count)?, target.part_mut(to, count)?, |unit| unit);
    Some(())
});

#[inline(always)]
fn widen(source: &[u8], target: &mut [u16]) {
    convert(source, target, u16::from);
}

/// Copies up to the first character above `MAX`, and returns how many there were.
#[inline(always)]
fn narrow<const MAX: u16>(source: &[u16], target: &mut [u8]) -> i32 {
    let count = scan::prefix_without(source, !MAX);
    convert(&source[..count], target, |unit| (unit & MAX) as u8);
    count as i32
}
