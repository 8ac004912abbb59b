//! The operating system: libraries, signals, limits, and the C services that the JDK's libraries take from the VM.

mod c_services;
pub(crate) mod crash;
mod library;
mod limits;
pub(crate) mod signals;

pub(crate) use library::Library;
pub use limits::{memory_limit, processor_count};

/// Opens `/dev/null` in place of closed standard streams, so that no other file takes their numbers.
pub(crate) fn fill_standard_streams() {
    for descriptor in 0..=2 {
        // SAFETY: the first call only reads, and the second takes the lowest free number, which is this one.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
}
