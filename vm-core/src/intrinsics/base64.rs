//! Leaves for `java.util.Base64`. They leave line breaks, and anything that is not canonical, to the JDK.

use super::Leaf;
use super::binding::leaf;
use super::view::{Array, Part};
use crate::RawRef;
use crate::object::Primitive;
use base64_simd::{Base64, Out, STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};

pub const ENCODE: Leaf = leaf!(writing partial |encoder: RawRef, bytes: Array<u8>, from: i32, end: i32, text: Array<u8>| {
    (setting::<i32>(encoder, "linemax")? <= 0).then_some(())?;
    let codec = codec(encoder, setting::<u8>(encoder, "doPadding")? != 0)?;
    let (text, [bytes]) = text.write_beside([&bytes])?;
    let bytes = bytes.part(from, end.checked_sub(from)?)?;
    let text = text.get_mut(..codec.encoded_length(bytes.len()))?;
    Some(codec.encode(bytes, Out::from_slice(text)).len() as i32)
});

pub const DECODE: Leaf = leaf!(writing partial |decoder: RawRef, text: Array<u8>, from: i32, end: i32, bytes: Array<u8>| {
    let (bytes, [text]) = bytes.write_beside([&text])?;
    let text = text.part(from, end.checked_sub(from)?)?;
    let codec = codec(decoder, text.last() == Some(&b'='))?;
    let bytes = bytes.get_mut(..codec.decoded_length(text).ok()?)?;
    codec.check(text).ok()?;
    Some(codec.decode(text, Out::from_slice(bytes)).ok()?.len() as i32)
});

fn setting<T: Primitive>(coder: RawRef, name: &str) -> Option<T> {
    coder.class().field_named(name).map(|field| coder.get(field.offset))
}

fn codec(coder: RawRef, is_padded: bool) -> Option<Base64> {
    let choices =
        if setting::<u8>(coder, "isURL")? != 0 { [URL_SAFE_NO_PAD, URL_SAFE] } else { [STANDARD_NO_PAD, STANDARD] };
    choices.into_iter().nth(is_padded.into())
}
