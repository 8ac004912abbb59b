//! What a class's constants and call sites have resolved to, failures included.

use super::{CallTarget, LoadedConstant};
use crate::heap::Root;
use crate::{Class, ClassRef, FieldRef, JResult, MethodRef, RawRef, Thread, vm};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use vm_classfile::{Bci, InvokeKind};

/// One thing that is resolved once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Class(u16),
    Field(u16),
    Call(InvokeKind, u16),
    Constant(u16),
    /// An `invokedynamic`, by the address of its method.
    CallSite(u32, Bci),
}

impl Key {
    pub fn call_site(method: MethodRef, bci: Bci) -> Key {
        Key::CallSite(method.address() as u32, bci)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Resolved {
    Class(ClassRef),
    Field(FieldRef),
    Call(CallTarget),
    Constant(LoadedConstant),
    /// Holds the `LinkageError` of the first attempt.
    Failed(Root),
}

/// Converts between [`Resolved`] and what it holds.
pub(super) trait Resolution: Copy {
    fn wrap(self) -> Resolved;
    fn unwrap(resolved: Resolved) -> Option<Self>;
}

macro_rules! resolutions {
    ($($variant:ident: $type:ty),*) => {
        $(impl Resolution for $type {
            fn wrap(self) -> Resolved {
                Resolved::$variant(self)
            }

            fn unwrap(resolved: Resolved) -> Option<Self> {
                if let Resolved::$variant(value) = resolved { Some(value) } else { None }
            }
        })*
    };
}
resolutions!(Class: ClassRef, Field: FieldRef, Call: CallTarget, Constant: LoadedConstant);

#[derive(Default)]
pub(crate) struct ResolvedPool {
    entries: Mutex<FxHashMap<Key, Resolved>>,
    /// Bytes made at link time that the class's methods borrow.
    pub(crate) storage: Mutex<Vec<Box<[u8]>>>,
}

impl ResolvedPool {
    /// Only for a class that has not run.
    pub fn forget(&self) {
        *self.entries.lock() = FxHashMap::default();
    }
}

impl Class {
    /// The earlier answer for `key`, else what `attempt` finds without loading or throwing.
    pub(super) fn peek<T: Resolution>(&self, key: Key, attempt: impl FnOnce() -> Option<T>) -> Option<T> {
        let earlier = self.resolved.entries.lock().get(&key).copied();
        T::unwrap(earlier.or_else(|| Some(self.settle(key, attempt()?.wrap())))?)
    }

    pub(super) fn earlier_error(&self, key: Key) -> Option<RawRef> {
        if let Resolved::Failed(error) = self.resolved.entries.lock().get(&key)? { Some(error.get()) } else { None }
    }

    /// The first answer wins.
    fn settle(&self, key: Key, answer: Resolved) -> Resolved {
        *self.resolved.entries.lock().entry(key).or_insert(answer)
    }
}

impl Thread {
    /// The earlier answer or error for `key`, else that of `attempt`.
    pub(super) fn resolve_once<T: Resolution>(
        &self,
        class: ClassRef,
        key: Key,
        attempt: impl FnOnce() -> JResult<T>,
    ) -> JResult<T> {
        let earlier = class.resolved.entries.lock().get(&key).copied();
        let settled = match earlier {
            Some(earlier) => earlier,
            None => match self.scope(attempt) {
                Ok(answer) => class.settle(key, answer.wrap()),
                Err(thrown) => {
                    let error = self.pending_exception();
                    // Members fail the same way each time without being remembered.
                    if matches!(key, Key::Field(_) | Key::Call(..))
                        || !error.class().is_subtype_of(vm().known().linkage_error)
                    {
                        return Err(thrown);
                    }
                    match class.settle(key, Resolved::Failed(class.group.keep(error))) {
                        Resolved::Failed(_) => return Err(thrown),
                        winner => {
                            self.take_exception();
                            winner
                        }
                    }
                }
            },
        };
        match settled {
            Resolved::Failed(first) => Err(self.scope(|| self.throw_again(first.handle()))),
            answer => Ok(T::unwrap(answer).expect("a key has one kind of answer")),
        }
    }
}
