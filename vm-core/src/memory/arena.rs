//! The allocator of an executable that can use snapshots.
//!
//! The process that makes a snapshot takes all its memory from the *arena*, at a fixed address, so that its `Box`es
//! and `Vec`s stay valid in any process that maps the arena there. Every other process uses the system's allocator,
//! and never frees what it finds in the arena.

use super::metaspace::size_class;
use super::{ARENA, Region};
use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

const GRAIN: usize = 16;
/// Larger blocks are not used again.
const LARGEST_REUSED: usize = 1 << 20;

pub struct Allocator;

static IS_FILLING_ARENA: AtomicBool = AtomicBool::new(false);

/// The allocator's own records, which are the start of the arena. All zeros is an empty arena.
struct Blocks {
    used: usize,
    /// For each size, the first free block. That holds the address of the next.
    free: [usize; LARGEST_REUSED / GRAIN + 1],
}

static LOCK: Mutex<()> = Mutex::new(());

fn blocks() -> (MutexGuard<'static, ()>, &'static mut Blocks) {
    // SAFETY: the arena is mapped whenever it is being filled, and the callers keep the guard while they use it.
    (LOCK.lock().expect("a panic aborts"), unsafe { &mut *(ARENA.start as *mut Blocks) })
}

const FIRST_BLOCK: usize = ARENA.start + size_of::<Blocks>().next_multiple_of(GRAIN);

impl Allocator {
    /// Takes all later allocations from the arena. Call it before the first one.
    pub fn fill_arena() -> std::io::Result<()> {
        std::mem::forget(Region::at(ARENA.start, ARENA.len())?);
        IS_FILLING_ARENA.store(true, Relaxed);
        Ok(())
    }

    /// The part of the arena that this process has handed out.
    pub(crate) fn filled() -> Option<Range<usize>> {
        IS_FILLING_ARENA.load(Relaxed).then(|| ARENA.start..FIRST_BLOCK + blocks().1.used)
    }
}

#[cold]
fn take(layout: Layout) -> *mut u8 {
    let ((_guard, blocks), size) = (blocks(), size_class(layout.size()));
    if let Some(first) = blocks.free.get_mut(size / GRAIN).filter(|first| **first != 0 && layout.align() <= GRAIN) {
        // SAFETY: `give_back` wrote the link.
        return std::mem::replace(first, unsafe { *(*first as *const usize) }) as *mut u8;
    }
    let start = (FIRST_BLOCK + blocks.used).next_multiple_of(layout.align());
    if start + size > ARENA.end {
        return std::ptr::null_mut();
    }
    blocks.used = start + size - FIRST_BLOCK;
    start as *mut u8
}

/// # Safety
/// The block came from `take(layout)`, and nothing uses it any more.
#[cold]
unsafe fn give_back(block: *mut u8, layout: Layout) {
    if IS_FILLING_ARENA.load(Relaxed)
        && let (_guard, blocks) = blocks()
        && let Some(first) = blocks.free.get_mut(size_class(layout.size()) / GRAIN)
    {
        // SAFETY: every block has room for a link.
        unsafe { block.cast::<usize>().write(std::mem::replace(first, block as usize)) };
    }
}

// SAFETY: each block goes back to where it came from, which its address tells.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the contract is the same.
        if IS_FILLING_ARENA.load(Relaxed) { take(layout) } else { unsafe { System.alloc(layout) } }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if !IS_FILLING_ARENA.load(Relaxed) {
            // SAFETY: as above.
            return unsafe { System.alloc_zeroed(layout) };
        }
        // SAFETY: the block has that size.
        std::ptr::NonNull::new(take(layout))
            .inspect(|block| unsafe { block.write_bytes(0, layout.size()) })
            .map_or(std::ptr::null_mut(), |block| block.as_ptr())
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
