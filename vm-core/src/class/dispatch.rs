//! Subtype tests and the selection of methods.
//!
//! A test against one of the first [`DISPLAY_SIZE`] classes of a hierarchy is one comparison. Every other test, and
//! every interface call, looks in the receiver class's *dispatch cache*: a direct-mapped table, filled on demand, that
//! doubles when two keys collide. So defining a class builds no interface tables.
//!
//! The cache word holds the table's address above a mask. The entry for a key is at `table + (selector & mask)`, and
//! holds the key's address in its low half and the answer in its high half.

use super::{Class, ClassRef, Method, MethodRef};
use crate::ExceptionKind::{AbstractMethodError, IllegalAccessError, IncompatibleClassChangeError};
use crate::resolve::maximally_specific_methods;
use crate::{JavaError, vm};
use parking_lot::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

pub const DISPLAY_SIZE: usize = 8;
const ENTRY_SIZE: usize = 8;
const MAX_ENTRIES: usize = 1024;

/// Places a class or an interface method in dispatch caches. It is a multiple of the entry size.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Selector(pub u32);

impl Selector {
    /// Consecutive selectors never collide, and an interface's methods get such.
    pub(super) fn next(counter: &AtomicU32) -> Selector {
        Selector(counter.fetch_add(ENTRY_SIZE as u32, Relaxed))
    }
}

#[repr(C)]
pub(super) struct DispatchCache {
    word: AtomicU64,
    /// The addresses and sizes of all tables so far, since a reader may still use an old one.
    tables: Mutex<Vec<(u32, u32)>>,
}

impl DispatchCache {
    /// A cache whose only entry is the empty one at `empty_table`.
    pub fn new(empty_table: usize) -> DispatchCache {
        DispatchCache { word: AtomicU64::new((empty_table as u64) << 32), tables: Mutex::default() }
    }

    #[inline(always)]
    fn entry(&self, selector: Selector) -> &AtomicU64 {
        let word = self.word.load(Acquire);
        let address = (word >> 32) as usize + (selector.0 & word as u32) as usize;
        // SAFETY: the mask keeps the address within the table, which lives as long as the class.
        unsafe { &*(address as *const AtomicU64) }
    }

    #[inline(always)]
    fn get(&self, selector: Selector, key: usize) -> Option<u32> {
        let entry = self.entry(selector).load(Relaxed);
        (entry as u32 == key as u32).then_some((entry >> 32) as u32)
    }

    /// On a collision the entries are dropped; they come back as they are used.
    fn insert(&self, selector: Selector, key: usize, answer: u32) {
        let mut tables = self.tables.lock();
        let size = tables.last().map_or(0, |&(_, size)| size as usize);
        let occupant = self.entry(selector).load(Relaxed) as u32;
        if size == 0 || (occupant != 0 && occupant != key as u32 && size < MAX_ENTRIES * ENTRY_SIZE) {
            let size = (size * 2).max(8 * ENTRY_SIZE);
            let Some(table) = vm().metaspace.allocate(size) else { return };
            tables.push((table as u32, size as u32));
            self.word.store((table as u64) << 32 | (size - ENTRY_SIZE) as u64, Release);
        }
        self.entry(selector).store(u64::from(answer) << 32 | key as u64, Relaxed);
    }

    /// Empties the cache. The world must be stopped, or the class unreachable.
    pub fn clear(&self, empty_table: usize) {
        self.word.store((empty_table as u64) << 32, Relaxed);
        for (table, size) in self.tables.lock().drain(..) {
            // SAFETY: nothing points to the table any more, and no reader spans a safepoint.
            unsafe { vm().metaspace.free(table as usize, size as usize) };
        }
    }
}

impl Class {
    /// The place of this class in the displays of its subclasses, if it has one.
    #[inline(always)]
    pub fn display_index(&self) -> Option<usize> {
        Some(self.display_index as usize).filter(|&index| index < DISPLAY_SIZE)
    }

    /// Whether an instance of this class is an instance of `other`.
    #[inline(always)]
    pub fn is_subtype_of(&'static self, other: ClassRef) -> bool {
        self.known_subtype_of(other).unwrap_or_else(|| self.compute_subtype_of(other))
    }

    /// The answer of `is_subtype_of`, if it takes no search.
    #[inline(always)]
    pub fn known_subtype_of(&'static self, other: ClassRef) -> Option<bool> {
        if self == other {
            return Some(true);
        }
        match other.display_index() {
            Some(index) => Some(self.display[index] == other.address() as u32),
            None => self.cache.get(other.selector, other.address()).map(|answer| answer != 0),
        }
    }

    #[inline(never)]
    fn compute_subtype_of(&'static self, other: ClassRef) -> bool {
        let answer = match (self.component, other.component) {
            (Some(element), Some(other_element)) => element.is_subtype_of(other_element),
            _ if other.is_interface() => self.all_interfaces.contains(&other),
            _ => self.ancestry().any(|class| class == other),
        };
        self.cache.insert(other.selector, other.address(), answer.into());
        answer
    }

    /// The answer of `select`, for an interface's method, if it is cached.
    #[inline(always)]
    pub fn cached_selection(&self, method: MethodRef) -> Option<MethodRef> {
        let found = self.cache.get(method.selector, method.address())?;
        // SAFETY: the answer for a method is a method of this class or of a supertype.
        Some(unsafe { Method::from_address(found as usize) })
    }

    /// The method that a virtual or interface call of `method` runs on an instance of this class (JVMS 5.4.6).
    /// It is abstract only if a class declares it so.
    #[inline]
    pub fn select(&'static self, method: MethodRef) -> Result<MethodRef, JavaError> {
        if let Some(index) = method.vtable_index() {
            return Ok(self.vtable_entry(index));
        }
        if method.is_statically_bound() {
            return Ok(method);
        }
        self.cached_selection(method).map_or_else(|| self.select_for_interface(method), Ok)
    }

    #[inline(never)]
    fn select_for_interface(&'static self, method: MethodRef) -> Result<MethodRef, JavaError> {
        self.check_implements(method.class())?;
        let (name, descriptor) = (method.name(), method.member.descriptor);
        let overrides = |found: &MethodRef| !found.is_static() && !found.flags().is_private();
        let selected = match self.ancestry().find_map(|class| class.declared_method(name, descriptor).filter(overrides))
        {
            Some(found) if !found.flags().is_public() => {
                return Err(IllegalAccessError.with(format!("'{}'", self.signature_text(name, descriptor))));
            }
            Some(found) if found.flags().is_abstract() => return Err(self.missing_implementation(method, found)),
            Some(found) => found,
            None => self.select_default(method)?,
        };
        self.cache.insert(method.selector, method.address(), selected.address() as u32);
        Ok(selected)
    }

    /// The maximally specific default methods with the signature of `method`.
    pub(super) fn default_methods(&'static self, method: MethodRef) -> Vec<MethodRef> {
        let mut candidates = maximally_specific_methods(self, method.name(), method.member.descriptor);
        candidates.retain(|candidate| !candidate.flags().is_abstract());
        candidates
    }

    /// The one default method that this class inherits for the signature of `method`.
    pub(crate) fn select_default(&'static self, method: MethodRef) -> Result<MethodRef, JavaError> {
        let candidates = self.default_methods(method);
        match candidates[..] {
            [only] => Ok(only),
            [] => Err(self.missing_implementation(method, method)),
            _ => {
                let names: Vec<_> =
                    candidates.iter().map(|found| format!("{}.{}", found.class().name, found.name())).collect();
                Err(IncompatibleClassChangeError.with(format!("Conflicting default methods: {}", names.join(" "))))
            }
        }
    }

    pub fn check_implements(&'static self, interface: ClassRef) -> Result<(), JavaError> {
        if self.is_subtype_of(interface) {
            return Ok(());
        }
        let message = format!("Class {self} does not implement the requested interface {interface}");
        Err(IncompatibleClassChangeError.with(message))
    }

    /// The error for a call of `resolved` on an instance of this class, which selects an abstract method.
    pub(crate) fn missing_implementation(&'static self, resolved: MethodRef, selected: MethodRef) -> JavaError {
        let holder = resolved.class();
        let signature = resolved.signature_text().replacen(&format!("{holder}."), "", 1);
        let modifier = if resolved.flags().is_abstract() { "abstract " } else { "" };
        let mut text = format!(
            "Receiver class {self} does not define or inherit an implementation of the resolved method \
             '{modifier}{signature}' of {} {holder}.",
            holder.kind_text()
        );
        if selected != resolved {
            text += &format!(" Selected method is 'abstract {}'.", selected.signature_text());
        }
        AbstractMethodError.with(text)
    }
}
