//! Leaves for checksums, and for the block functions of message digests.

use super::Leaf;
use super::binding::leaf;
use super::view::{Array, Memory, Part};
use crate::RawRef;
use crate::class::FieldOffset;
use std::sync::OnceLock;

/// The leaves that add one byte, part of an array and native memory to a checksum.
pub struct Checksum {
    pub byte: Leaf,
    pub array: Leaf,
    pub memory: Leaf,
}

/// `$count` makes the number of bytes from the methods' last two parameters.
macro_rules! checksum {
    ($update:ident, |$from:pat_param, $extent:ident| $count:expr) => {{
        fn count($from: i32, $extent: i32) -> i32 {
            $count
        }
        Checksum {
            byte: leaf!(|sum: i32, byte: i32| $update(sum as u32, &[byte as u8]) as i32),
            array: leaf!(partial |sum: i32, bytes: Array<u8>, from: i32, extent: i32| {
                Some($update(sum as u32, bytes.read()?.part(from, count(from, extent))?) as i32)
            }),
            memory: leaf!(partial |sum: i32, address: i64, from: i32, extent: i32| {
                let start = Memory::at(RawRef::NULL, address.wrapping_add(from.into()));
                Some($update(sum as u32, start.read(count(from, extent).try_into().ok()?)) as i32)
            }),
        }
    }};
}

pub const CRC32: Checksum = checksum!(crc32, |_, count| count);
pub const CRC32C: Checksum = checksum!(crc32c, |from, end| end.wrapping_sub(from));
pub const ADLER32: Checksum = checksum!(adler32, |_, count| count);

fn crc32(sum: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(sum);
    hasher.update(bytes);
    hasher.finalize()
}

/// `CRC32C` keeps the complement of the checksum.
fn crc32c(sum: u32, bytes: &[u8]) -> u32 {
    !crc32c::crc32c_append(!sum, bytes)
}

fn adler32(sum: u32, bytes: &[u8]) -> u32 {
    let mut hasher = simd_adler32::Adler32::from_checksum(sum);
    hasher.write(bytes);
    hasher.finish()
}

/// `implCompress0`, which mixes one block into the array of `$word`s in the receiver's `state`.
macro_rules! digest {
    ($word:ty, $compress:path) => {
        leaf!(writing partial |digest: RawRef, bytes: Array<u8>, from: i32| {
            static STATE: OnceLock<Option<FieldOffset>> = OnceLock::new();
            let mut state = Array::<$word>::in_field(digest, (*STATE.get_or_init(|| state_offset(digest)))?);
            let (state, [bytes]) = state.write_beside([&bytes])?;
            let block = bytes.get(usize::try_from(from).ok()?..)?.first_chunk()?;
            $compress(state.first_chunk_mut()?, std::slice::from_ref(block));
            Some(())
        })
    };
}

pub const MD5: Leaf = digest!(u32, md5::block_api::compress);
pub const SHA1: Leaf = digest!(u32, sha1::block_api::compress);
pub const SHA256: Leaf = digest!(u32, sha2::block_api::compress256);
pub const SHA512: Leaf = digest!(u64, sha2::block_api::compress512);

fn state_offset(digest: RawRef) -> Option<FieldOffset> {
    digest.class().ancestry().find_map(|class| class.field_named("state")).map(|field| field.offset)
}
