//! The allocator of an executable that can use snapshots.
//!
//! The process that makes a snapshot takes all its memory from the *arena*, at a fixed address, so that its `Box`es
//! and `Vec`s stay valid in any process that maps the arena there. Every other process uses the system's allocator,
//! and never frees what it finds in the arena.

use super::{ARENA, Region};
use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use talc::{DefaultBinning, base::Talc, source::Manual};

pub struct Allocator;

static IS_FILLING_ARENA: AtomicBool = AtomicBool::new(false);

/// The allocator's own records. They lie at the start of the arena, since making a snapshot may change no static.
struct Blocks {
    talc: Talc<Manual, DefaultBinning>,
    /// The end of the highest block so far.
    end: usize,
}

/// The arena's records, if this process fills it.
fn blocks() -> Option<std::sync::MutexGuard<'static, Blocks>> {
    // SAFETY: `fill_arena` has written them before it set the flag.
    IS_FILLING_ARENA.load(Relaxed).then(|| unsafe { &*(ARENA.start as *const Mutex<Blocks>) })?.lock().ok()
}

impl Allocator {
    /// Takes all later allocations from the arena. Call it before the first one.
    pub fn fill_arena() -> std::io::Result<()> {
        std::mem::forget(Region::at(ARENA.start, ARENA.len())?);
        let mut blocks = Blocks { talc: Talc::new(Manual), end: ARENA.start + size_of::<Mutex<Blocks>>() };
        // SAFETY: the arena is new, is never unmapped, and the two parts of it are distinct.
        unsafe {
            blocks.talc.claim(blocks.end as *mut u8, ARENA.end - blocks.end);
            (ARENA.start as *mut Mutex<Blocks>).write(Mutex::new(blocks));
        }
        IS_FILLING_ARENA.store(true, Relaxed);
        Ok(())
    }

    /// The part of the arena that this process has handed out.
    pub(crate) fn filled() -> Option<Range<usize>> {
        blocks().map(|blocks| ARENA.start..blocks.end)
    }
}

/// # Safety
/// The size is not 0.
#[cold]
unsafe fn take(layout: Layout) -> Option<NonNull<u8>> {
    let mut blocks = blocks()?;
    // SAFETY: the caller vouches for the size.
    let block = unsafe { blocks.talc.allocate(layout) }?;
    blocks.end = blocks.end.max(block.addr().get() + layout.size());
    Some(block)
}

/// # Safety
/// The block is in the arena, has this layout, and nothing uses it any more.
#[cold]
unsafe fn give_back(block: *mut u8, layout: Layout) {
    if let Some(mut blocks) = blocks() {
        // SAFETY: in this process, all of the arena's blocks came from `take`.
        unsafe { blocks.talc.deallocate(block, layout) };
    }
}

// SAFETY: each block goes back to where it came from, which its address tells.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match IS_FILLING_ARENA.load(Relaxed) {
            // SAFETY: the contract is the same.
            true => unsafe { take(layout) }.map_or(std::ptr::null_mut(), NonNull::as_ptr),
            // SAFETY: as above.
            false => unsafe { System.alloc(layout) },
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the contract is the same, and the block has the layout's size.
        unsafe {
            if !IS_FILLING_ARENA.load(Relaxed) {
                return System.alloc_zeroed(layout);
            }
            let block = take(layout).inspect(|block| block.write_bytes(0, layout.size()));
            block.map_or(std::ptr::null_mut(), NonNull::as_ptr)
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives the block up.
        unsafe { if ARENA.contains(&block.addr()) { give_back(block, layout) } else { System.dealloc(block, layout) } }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block and the new size; the copy fits in both blocks.
        unsafe {
            if !ARENA.contains(&block.addr()) {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                give_back(block, layout);
            }
            moved
        }
    }
}
