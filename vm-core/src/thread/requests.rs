//! What reaches a thread from outside its own code: a fault in a mapped file, `Thread.stop` and `Thread.suspend`.
//!
//! A request keeps the thread's poll armed. It is met at the next loop, compiled call or return from a native method.

use super::Thread;
use crate::ExceptionKind::InternalError;
use crate::{Handle, JResult, vm};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::fence;

const FAULTED: u8 = 1;
const STOPPED: u8 = 2;
const SUSPENDED: u8 = 4;

impl Thread {
    fn request(&self, kind: u8) {
        self.requests.fetch_or(kind, SeqCst);
        // Pairs with the fence in `disarm`: the update alone does not hold back the relaxed stores that arm the poll.
        fence(SeqCst);
        self.arm();
    }

    /// An access to memory was left out, since no file lies behind it any more. A signal handler may call this.
    pub fn report_fault(&self) {
        self.request(FAULTED);
    }

    /// Makes the thread throw `exception`, waking it if it waits. The world must be stopped.
    pub fn stop(&self, exception: Handle) {
        self.stop_exception.set(exception.raw());
        self.request(STOPPED);
        self.java_thread().inspect(|object| object.set(vm().known().thread_interrupted, true));
        self.interrupt();
    }

    pub fn suspend(&self) {
        self.request(SUSPENDED);
    }

    pub fn resume(&self) {
        self.requests.fetch_and(!SUSPENDED, SeqCst);
        self.resumer.unpark();
    }

    pub fn is_suspended(&self) -> bool {
        self.requests.load(SeqCst) & SUSPENDED != 0
    }

    #[inline]
    pub(super) fn has_requests(&self) -> bool {
        self.requests.load(Relaxed) != 0
    }

    pub(super) fn wait_while_suspended(&self) {
        while self.is_suspended() {
            self.blocking(|| self.resumer.park(None));
        }
    }

    /// A safepoint at which the caller can throw.
    #[inline]
    pub fn meet_requests(&self) -> JResult<()> {
        if self.has_requests() { self.meet_requests_slowly() } else { Ok(()) }
    }

    #[cold]
    fn meet_requests_slowly(&self) -> JResult<()> {
        self.wait_while_suspended();
        let requests = self.requests.fetch_and(SUSPENDED, SeqCst);
        if requests & STOPPED != 0 {
            return Err(self.throw_raw(self.stop_exception.take()));
        }
        if requests & FAULTED != 0 {
            self.take_raw_exception();
            return Err(self.throw(InternalError, "a fault occurred in an unsafe memory access operation"));
        }
        Ok(())
    }
}
