//! A snapshot: [dormant classes](crate::class::Prebuilder) as they lie in memory, in a file that another
//! process of the same executable maps copy-on-write.
//!
//! The file is a header, the metaspace and the arena. Their pointers lead to each other and into the executable,
//! which must have a fixed address. It holds no object, and the process that makes it runs no Java code, so nothing
//! of any run is in it.

use super::metaspace::Metaspace;
use super::{ARENA, Allocator, METASPACE, Region, page_size};
use crate::class::Classes;
use crate::vm;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// Each part of the file starts at a multiple of the largest page size.
const ALIGNMENT: usize = 64 << 10;

/// The address of the [`Classes`] in the arena, the bytes of metaspace and of arena, and then two ranges of addresses
/// that every run writes to.
type Header = [usize; 7];

/// What a snapshot's maker knows of the runs that will use it.
#[derive(Default)]
pub struct Forecast([Range<usize>; 2]);

impl Forecast {
    /// Every run writes to most classes built so far, and to most of what `work` allocates.
    pub fn written_in_every_run(&mut self, work: impl FnOnce()) {
        let arena_end = || Allocator::filled().map_or(0, |arena| arena.end);
        let start = arena_end();
        work();
        self.0 = [METASPACE..METASPACE + vm().metaspace.extent(), start..arena_end()];
    }
}

/// A snapshot file that is fit for this process.
pub struct Snapshot(File);

impl Snapshot {
    /// Whether this code has the same address in every process. A shared library or a PIE lies much higher.
    pub fn is_possible() -> bool {
        (Snapshot::is_possible as *const () as usize) < METASPACE
    }

    /// Runs `build`, which prebuilds and prepares classes, and writes them to `file`.
    ///
    /// Statics are not written. So this fails if `build` changes one, on which the classes might then depend.
    ///
    /// # Safety
    /// `statics` is the executable's writable data, and the process has one thread.
    pub unsafe fn make(file: &File, statics: Range<usize>, build: impl FnOnce(&mut Forecast)) -> io::Result<()> {
        // SAFETY: the caller vouches for the range.
        let before = unsafe { contents(statics.clone()) }.to_vec();
        let mut forecast = Forecast::default();
        build(&mut forecast);
        vm().classes.lay_dormant();
        let written = [place_of(&vm().classes), place_of(&vm().metaspace)];
        let is_written = |address: &usize| written.iter().any(|place| place.contains(address));
        // SAFETY: as above.
        let after = unsafe { contents(statics.clone()) };
        let mut changed = statics.zip(before.iter().zip(after)).filter(|(_, (old, new))| old != new);
        if let Some((address, _)) = changed.find(|(address, _)| !is_written(address)) {
            return Err(io::Error::other(format!("preparing classes has changed the static at {address:#x}")));
        }
        // SAFETY: this process never drops or uses the copy.
        let classes: *const Classes = Box::leak(Box::new(unsafe { std::ptr::read(&vm().classes) }));
        let arena = Allocator::filled().filter(|arena| arena.contains(&classes.addr()));
        let arena = arena.ok_or_else(|| io::Error::other("the process does not allocate from the arena"))?;
        let metaspace = METASPACE..METASPACE + vm().metaspace.extent();
        let Forecast([first, second]) = forecast;
        let header: Header =
            [classes.addr(), metaspace.len(), arena.len(), first.start, first.end, second.start, second.end];
        file.write_all_at(bytemuck::bytes_of(&header), 0)?;
        for (part, offset) in [metaspace, arena].into_iter().zip(offsets(header)) {
            // SAFETY: both parts are mapped, and nothing changes them meanwhile.
            let mut pieces = unsafe { contents(part) }.chunks(ALIGNMENT).zip((offset..).step_by(ALIGNMENT));
            // Linux caches one large write in large blocks, and maps a whole block when a run touches any of it.
            pieces.try_for_each(|(piece, offset)| file.write_all_at(piece, offset))?;
        }
        file.sync_data()
    }

    /// # Safety
    /// This very executable made `file`, for the same JDK and [`crate::Options::for_snapshot`], and it does not change.
    pub unsafe fn trust(file: File) -> Snapshot {
        Snapshot(file)
    }

    /// Maps the classes. After an error `metaspace` is still empty.
    pub(crate) fn restore(self, metaspace: &mut Metaspace) -> io::Result<Classes> {
        let mut header = Header::default();
        self.0.read_exact_at(bytemuck::bytes_of_mut(&mut header), 0)?;
        let [classes, metaspace_size, arena_size, written @ ..] = header;
        let [metaspace_offset, arena_offset] = offsets(header);
        let arena = Region::at(ARENA.start, ARENA.len())?;
        // SAFETY: the region is new.
        unsafe { arena.overlay(&self.0, arena_offset, arena_size) }?;
        metaspace.start_with(&self.0, metaspace_offset, metaspace_size)?;
        std::mem::forget(arena);
        written.as_chunks().0.iter().for_each(|&[start, end]| copy_ahead(start..end));
        // SAFETY: `make` put the value there, and all that it points to is now in place.
        Ok(unsafe { (classes as *const Classes).read() })
    }
}

/// Where the metaspace and the arena are in the file.
fn offsets([_, metaspace_size, ..]: Header) -> [u64; 2] {
    [ALIGNMENT, ALIGNMENT + metaspace_size.next_multiple_of(ALIGNMENT)].map(|offset| offset as u64)
}

/// Has the OS copy the pages at once, which costs less than a fault for each. An old kernel declines.
fn copy_ahead(range: Range<usize>) {
    let start = range.start - range.start % page_size();
    // SAFETY: the advice changes no contents.
    unsafe { libc::madvise(start as _, range.end - start, libc::MADV_POPULATE_WRITE) };
}

fn place_of<T>(value: &T) -> Range<usize> {
    let start = std::ptr::from_ref(value).addr();
    start..start + size_of::<T>()
}

/// # Safety
/// The range is mapped, and does not change while the slice is in use.
unsafe fn contents<'a>(range: Range<usize>) -> &'a [u8] {
    // SAFETY: the caller vouches for it.
    unsafe { std::slice::from_raw_parts(range.start as *const u8, range.len()) }
}
