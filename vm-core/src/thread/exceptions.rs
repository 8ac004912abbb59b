//! Throwing, and finding handlers.

use super::{ExceptionKind, JavaError, Thread};
use crate::{ClassRef, Handle, MethodRef, RawRef, vm};
use vm_classfile::Bci;

/// Says that the thread has a pending exception.
#[derive(Clone, Copy, Debug)]
pub struct Thrown(());

pub type JResult<T> = Result<T, Thrown>;

/// Making an exception can throw another. This deep, something is wrong with the class library.
const MAX_NESTED_CONSTRUCTIONS: u32 = 32;

impl Thread {
    /// The pending exception, or null.
    #[inline(always)]
    pub fn pending_exception(&self) -> RawRef {
        self.exception.get()
    }

    /// `Err` if an exception is pending, as one can be after foreign or compiled code.
    #[inline(always)]
    pub fn check_pending(&self) -> JResult<()> {
        if self.exception.get().is_null() { Ok(()) } else { Err(Thrown(())) }
    }

    #[inline]
    pub fn take_raw_exception(&self) -> RawRef {
        self.exception.take()
    }

    /// Catches the pending exception.
    pub fn take_exception(&self) -> Option<Handle> {
        self.handle(self.exception.take())
    }

    pub fn pending_exception_is(&self, kind: ExceptionKind) -> bool {
        let matches = |class: ClassRef| class.name == kind.class_name() && class.loader.is_boot();
        self.exception.get().non_null().is_some_and(|exception| exception.class().ancestry().any(matches))
    }

    #[inline]
    pub fn throw_raw(&self, exception: RawRef) -> Thrown {
        self.exception.set(exception);
        Thrown(())
    }

    pub fn throw_object(&self, exception: Handle) -> Thrown {
        self.throw_raw(exception.raw())
    }

    #[cold]
    pub fn throw(&self, kind: ExceptionKind, message: impl Into<String>) -> Thrown {
        self.raise(kind.with(message))
    }

    #[cold]
    pub fn raise(&self, error: JavaError) -> Thrown {
        self.raise_with_cause(error, None)
    }

    #[cold]
    pub fn raise_with_cause(&self, error: JavaError, cause: Option<Handle>) -> Thrown {
        self.scope(|| self.throw_made(self.new_exception(error), cause))
    }

    fn throw_made(&self, made: JResult<Handle>, cause: Option<Handle>) -> Thrown {
        let Ok(exception) = made else { return Thrown(()) };
        if cause.is_some() {
            exception.set_object(vm().known().throwable_cause, cause);
        }
        self.throw_object(exception)
    }

    /// Throws a new exception with the class, message and cause of `earlier`.
    pub(crate) fn throw_again(&self, earlier: Handle) -> Thrown {
        let message = earlier.get_object(vm().known().throwable_message);
        let cause = earlier.get_object(vm().known().throwable_cause).filter(|&cause| cause != earlier);
        match self.construct(earlier.class(), "(Ljava/lang/String;)V", &[message.into()]) {
            Err(_) if self.pending_exception_is(ExceptionKind::NoSuchMethodError) => self.throw_object(earlier),
            made => self.throw_made(made, cause),
        }
    }

    /// Throws the error, if there is one.
    #[inline]
    pub fn check<T>(&self, result: Result<T, JavaError>) -> JResult<T> {
        result.map_err(|error| self.raise(error))
    }

    /// Makes an exception without throwing it.
    pub fn new_exception(&self, error: JavaError) -> JResult<Handle> {
        let depth = self.exception_depth.get();
        assert!(
            vm().well_known.get().is_some() && depth < MAX_NESTED_CONSTRUCTIONS,
            "the class library cannot create {error:?}"
        );
        self.exception.take();
        self.exception_depth.set(depth + 1);
        let made = self.boot_class(error.kind.class_name()).and_then(|class| match error.message {
            Some(message) => self.construct(class, "(Ljava/lang/String;)V", &[self.new_string(&message)?.into()]),
            None => self.construct(class, "()V", &[]),
        });
        self.exception_depth.set(depth);
        made
    }

    /// Throws `StackOverflowError`. It runs no constructor, for which there would be no room.
    #[cold]
    pub fn stack_overflow(&self) -> Thrown {
        self.scope(|| {
            let class = vm().known().stack_overflow_error;
            let made = self.new_object(class).and_then(|error| vm().host.fill_stack_trace(self, error).map(|()| error));
            self.throw_made(made, None)
        })
    }

    /// The handler in `method` for the pending exception, thrown at `bci`. If a handler's class fails to resolve,
    /// that error takes the exception's place.
    pub fn find_handler(&self, method: MethodRef, bci: Bci) -> Option<Bci> {
        let class = method.class();
        for handler in method.code()?.handlers().filter(|handler| handler.covers(bci)) {
            if handler.catch_type == 0 {
                return Some(handler.target);
            }
            let caught = crate::resolve::peek_class(class, handler.catch_type).or_else(|| {
                self.scope(|| {
                    let exception = self.take_exception()?;
                    self.resolve_class(class, handler.catch_type).inspect(|_| _ = self.throw_object(exception)).ok()
                })
            });
            if caught.is_some_and(|caught| self.pending_exception().class().is_subtype_of(caught)) {
                return Some(handler.target);
            }
        }
        None
    }
}
