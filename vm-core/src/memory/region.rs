//! Reserved address space that the OS backs with zeroed pages on first touch.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;

pub struct Region {
    start: usize,
    size: usize,
}

pub fn page_size() -> usize {
    // SAFETY: `sysconf` only reads a setting.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

impl Region {
    pub fn anywhere(size: usize) -> io::Result<Region> {
        Self::map(0, size, 0, 0)
    }

    pub fn executable(size: usize) -> io::Result<Region> {
        Self::map(0, size, 0, libc::PROT_EXEC)
    }

    pub fn at(start: usize, size: usize) -> io::Result<Region> {
        let region = Self::map(start, size, libc::MAP_FIXED_NOREPLACE, 0)?;
        if region.start == start { Ok(region) } else { Err(io::ErrorKind::AddrInUse.into()) }
    }

    fn map(start: usize, size: usize, placement: i32, access: i32) -> io::Result<Region> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | placement;
        // SAFETY: without `MAP_FIXED` the call replaces no existing mapping.
        let mapped = unsafe { libc::mmap(start as _, size, libc::PROT_READ | libc::PROT_WRITE | access, flags, -1, 0) };
        if mapped == libc::MAP_FAILED {
            Err(io::Error::last_os_error())
        } else {
            Ok(Region { start: mapped as _, size })
        }
    }

    /// Puts `size` bytes of `file` at the region's start, copy-on-write. `offset` is page-aligned.
    ///
    /// # Safety
    /// Nothing may use the contents so far.
    pub(super) unsafe fn overlay(&self, file: &File, offset: u64, size: usize) -> io::Result<()> {
        assert!(size <= self.size);
        let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_FIXED);
        // SAFETY: it replaces part of this mapping, which the caller has given up.
        let mapped = unsafe { libc::mmap(self.start as _, size, access, flags, file.as_raw_fd(), offset as i64) };
        if mapped == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub fn start(&self) -> usize {
        self.start
    }

    pub fn end(&self) -> usize {
        self.start + self.size
    }

    /// Zeroes `range`, giving its whole pages back to the OS.
    ///
    /// # Safety
    /// Nothing may use the contents of `range`.
    pub unsafe fn release(&self, range: Range<usize>) {
        assert!(self.start <= range.start && range.start <= range.end && range.end <= self.end());
        let first_page = range.start.next_multiple_of(page_size()).min(range.end);
        let last_page = (range.end - range.end % page_size()).max(first_page);
        // SAFETY: all three parts lie in this mapping, and the caller has given up their contents.
        unsafe {
            (range.start as *mut u8).write_bytes(0, first_page - range.start);
            libc::madvise(first_page as _, last_page - first_page, libc::MADV_DONTNEED);
            (last_page as *mut u8).write_bytes(0, range.end - last_page);
        }
    }

    /// Asks for huge pages in the page-aligned `range`, which saves most of its page faults.
    pub fn prefer_huge_pages(&self, range: Range<usize>) {
        // SAFETY: the advice changes no contents.
        unsafe { libc::madvise(range.start as _, range.len(), libc::MADV_HUGEPAGE) };
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: this is the mapping made in `map`, and its owner is done with it.
        unsafe { libc::munmap(self.start as _, self.size) };
    }
}
