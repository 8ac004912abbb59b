//! Reads `lib/modules` in place.
//!
//! The file is a header, a perfect hash table (redirects, then offsets of locations), the locations, their strings,
//! and the resources. A location is a list of attributes that give a resource's name, place and size.

use crate::os::Library;
use std::ffi::{CString, c_char, c_void};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_SIZE: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;

// The attributes of a location.
const MODULE: usize = 1;
const PARENT: usize = 2;
const BASE: usize = 3;
const EXTENSION: usize = 4;
const OFFSET: usize = 5;
const COMPRESSED_SIZE: usize = 6;
const SIZE: usize = 7;

type Location = [usize; 8];

pub struct Image {
    path: CString,
    pub file: &'static [u8],
    redirects: &'static [[u8; 4]],
    offsets: &'static [[u8; 4]],
    locations: &'static [u8],
    strings: &'static [u8],
    resources: &'static [u8],
    /// The image as the JDK's `libjimage` opened it, for compressed resources.
    expander: OnceLock<usize>,
}

impl Image {
    pub fn open(path: &Path) -> io::Result<Image> {
        Image::parse(CString::new(path.as_os_str().as_bytes())?, map(path)?)
            .ok_or_else(|| io::Error::other("it is not a Java run-time image"))
    }

    fn parse(path: CString, file: &'static [u8]) -> Option<Image> {
        let (header, rest) = file.split_at_checked(HEADER_SIZE)?;
        let word = |index: usize| u32::from_ne_bytes(header.as_chunks().0[index]) as usize;
        let (redirects, rest) = rest.split_at_checked(word(4) * 4)?;
        let (offsets, rest) = rest.split_at_checked(word(4) * 4)?;
        let (locations, rest) = rest.split_at_checked(word(5))?;
        let (strings, resources) = rest.split_at_checked(word(6))?;
        let (redirects, offsets) = (redirects.as_chunks().0, offsets.as_chunks().0);
        (word(0) == MAGIC as usize && !offsets.is_empty()).then(|| Image {
            path,
            file,
            redirects,
            offsets,
            locations,
            strings,
            resources,
            expander: OnceLock::new(),
        })
    }

    /// The resource with a name such as `/java.base/java/lang/Object.class`.
    pub fn read(&self, name: &[u8]) -> Option<&'static [u8]> {
        let slot = |seed: u32| {
            let hash = name.iter().fold(seed, |hash, &byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
            (hash & 0x7fff_ffff) as usize % self.offsets.len()
        };
        let index = match i32::from_ne_bytes(self.redirects[slot(HASH_MULTIPLIER)]) {
            0 => return None,
            redirect @ ..0 => (-1 - redirect) as usize,
            seed => slot(seed as u32),
        };
        let offset = u32::from_ne_bytes(*self.offsets.get(index)?) as usize;
        let location = self.location(offset).filter(|location| self.name_of(location) == name)?;
        if location[COMPRESSED_SIZE] != 0 {
            return self.expand(offset, location[SIZE]);
        }
        self.resources.get(location[OFFSET]..)?.get(..location[SIZE])
    }

    fn location(&self, offset: usize) -> Option<Location> {
        let (mut location, mut bytes) = (Location::default(), self.locations.get(offset..)?);
        while let [head @ 8..=u8::MAX, rest @ ..] = bytes {
            let value;
            (value, bytes) = rest.split_at_checked(usize::from(head & 7) + 1)?;
            *location.get_mut(usize::from(head >> 3))? =
                value.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
        }
        Some(location)
    }

    fn string(&self, offset: usize) -> &'static [u8] {
        self.strings.get(offset..).and_then(|rest| rest.split(|&byte| byte == 0).next()).unwrap_or_default()
    }

    fn name_of(&self, location: &Location) -> Vec<u8> {
        let mut name = Vec::with_capacity(96);
        for (before, attribute, after) in [("/", MODULE, "/"), ("", PARENT, "/"), ("", BASE, ""), (".", EXTENSION, "")]
        {
            let part = self.string(location[attribute]);
            if !part.is_empty() {
                [before.as_bytes(), part, after.as_bytes()].iter().for_each(|piece| name.extend_from_slice(piece));
            }
        }
        name
    }

    /// Boot classes are never unloaded, so the bytes may stay for good.
    fn expand(&self, location_offset: usize, size: usize) -> Option<&'static [u8]> {
        type Open = unsafe extern "C" fn(*const c_char, *mut i32) -> usize;
        type GetResource = unsafe extern "C" fn(usize, i64, *mut c_void, i64) -> i64;
        let library = Library::of_jdk("jimage").ok()?;
        let mut bytes = vec![0; size];
        // SAFETY: these are the functions' signatures, and the buffer has the resource's size.
        unsafe {
            let (open, get) =
                (library.function::<Open>(c"JIMAGE_Open")?, library.function::<GetResource>(c"JIMAGE_GetResource")?);
            let image =
                Some(*self.expander.get_or_init(|| open(self.path.as_ptr(), &mut 0))).filter(|&image| image != 0)?;
            get(image, location_offset as i64, bytes.as_mut_ptr().cast(), size as i64);
        }
        Some(bytes.leak())
    }
}

fn map(path: &Path) -> io::Result<&'static [u8]> {
    let file = std::fs::File::open(path)?;
    let size = file.metadata()?.len() as usize;
    // SAFETY: the mapping is read-only and never removed, and an installed JDK's image does not change.
    unsafe {
        match libc::mmap(std::ptr::null_mut(), size, libc::PROT_READ, libc::MAP_PRIVATE, file.as_raw_fd(), 0) {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            start => Ok(std::slice::from_raw_parts(start.cast(), size)),
        }
    }
}
