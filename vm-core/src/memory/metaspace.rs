//! Low memory for classes, methods and mirrors: a bump pointer, and a free list for each size class.

use super::{HEAP_START, METASPACE, Region};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::fs::File;
use std::io;

pub(crate) struct Metaspace {
    region: Region,
    blocks: Mutex<Blocks>,
}

struct Blocks {
    top: usize,
    free: FxHashMap<usize, Vec<u32>>,
}

/// Rounds up by at most an eighth, so that freed blocks find takers.
fn size_class(size: usize) -> usize {
    size.max(1).next_multiple_of((size.next_power_of_two() / 16).max(16))
}

impl Metaspace {
    pub fn new() -> io::Result<Metaspace> {
        let region = Region::at(METASPACE, HEAP_START - METASPACE)?;
        Ok(Metaspace { region, blocks: Mutex::new(Blocks { top: METASPACE, free: FxHashMap::default() }) })
    }

    /// Takes the first `size` bytes from a snapshot. After an error the metaspace is still empty.
    pub(super) fn start_with(&mut self, file: &File, offset: u64, size: usize) -> io::Result<()> {
        assert_eq!(self.extent(), 0);
        // SAFETY: nothing has been handed out.
        unsafe { self.region.overlay(file, offset, size) }?;
        self.blocks.get_mut().top += size;
        Ok(())
    }

    /// The address of `size` zeroed bytes, aligned to 16.
    pub fn allocate(&self, size: usize) -> Option<usize> {
        let size = size_class(size);
        let mut blocks = self.blocks.lock();
        if let Some(reused) = blocks.free.get_mut(&size).and_then(Vec::pop) {
            return Some(reused as usize);
        }
        let start = blocks.top;
        (start + size <= self.region.end()).then(|| {
            blocks.top += size;
            start
        })
    }

    /// # Safety
    /// The block came from `allocate(size)`, and nothing uses it any more.
    pub unsafe fn free(&self, address: usize, size: usize) {
        let size = size_class(size);
        // SAFETY: the caller owns the block.
        unsafe { (address as *mut u8).write_bytes(0, size) };
        self.blocks.lock().free.entry(size).or_default().push(address as u32);
    }

    /// Bytes in use now.
    pub fn used(&self) -> usize {
        let blocks = self.blocks.lock();
        blocks.top - METASPACE - blocks.free.iter().map(|(size, free)| size * free.len()).sum::<usize>()
    }

    /// Bytes handed out at the peak.
    pub fn extent(&self) -> usize {
        self.blocks.lock().top - METASPACE
    }
}
