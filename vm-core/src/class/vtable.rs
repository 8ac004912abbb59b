//! Virtual method tables, by the overriding rules of JVMS 5.4.5.
//!
//! Only methods of classes get entries. A call that resolves to an interface's method, default or not, goes through
//! the dispatch cache.

use super::{Class, ClassRef, LoaderRef, Method, MethodRef};
use crate::Name;
use smallvec::SmallVec;

impl Class {
    fn vtable(&self) -> &[u32] {
        let start = (self.address() + Class::VTABLE_OFFSET) as *const u32;
        // SAFETY: the class was allocated with this many entries behind it.
        unsafe { std::slice::from_raw_parts(start, self.vtable_length as usize) }
    }

    /// The inherited methods that this class's own take the place of.
    pub(super) fn overridden_methods(&'static self) -> impl Iterator<Item = MethodRef> {
        self.superclass.into_iter().flat_map(move |superclass| {
            let is_replaced = move |&index: &usize| superclass.vtable()[index] != self.vtable()[index];
            (0..superclass.vtable().len()).filter(is_replaced).map(move |index| superclass.vtable_entry(index))
        })
    }

    /// The method at `index`, which a superclass's method gave.
    #[inline(always)]
    pub fn vtable_entry(&self, index: usize) -> MethodRef {
        debug_assert!(index < self.vtable_length as usize);
        // SAFETY: a vtable is at least as long as that of each superclass, and holds methods of those.
        unsafe { Method::from_address(*((self.address() + Class::VTABLE_OFFSET) as *const u32).add(index) as usize) }
    }
}

/// A new class's vtable, and what it replaces in that of its superclass.
pub(super) struct VtablePlan {
    pub length: usize,
    /// Pairs of a vtable index and the index of the declared method that goes there.
    pub entries: Vec<(usize, usize)>,
    /// Pairs of an inherited method and the index of the declared method that overrides it.
    pub overrides: Vec<(MethodRef, usize)>,
}

impl VtablePlan {
    /// Gives `methods`, which a class in `package` of `loader` declares, their vtable indices.
    pub fn new(superclass: Option<ClassRef>, loader: LoaderRef, package: Name, methods: &mut [Method]) -> VtablePlan {
        let inherited = superclass.map_or(0, |superclass| superclass.vtable().len());
        let mut plan = VtablePlan { length: inherited, entries: Vec::new(), overrides: Vec::new() };
        let mut by_hash: Vec<(u32, usize)> = Vec::with_capacity(inherited);
        by_hash.extend(
            superclass
                .iter()
                .flat_map(|class| (0..inherited).map(|index| (class.vtable_entry(index).signature_hash, index))),
        );
        by_hash.sort_unstable();
        let is_open = |method: MethodRef| method.flags().is_public() || method.flags().is_protected();
        let is_visible = |method: MethodRef| {
            is_open(method) || (method.class().loader == loader && method.class().package() == package)
        };
        for (position, method) in methods.iter_mut().enumerate() {
            if method.is_static() || method.flags().is_private() || method.name().starts_with(b"<") {
                continue;
            }
            let first = by_hash.partition_point(|&(hash, _)| hash < method.signature_hash);
            let mut own_index = None;
            for &(_, index) in by_hash[first..].iter().take_while(|(hash, _)| *hash == method.signature_hash) {
                let holders =
                    superclass.into_iter().flat_map(Class::ancestry).take_while(|class| index < class.vtable().len());
                let holders: SmallVec<[MethodRef; 8]> = holders.map(|class| class.vtable_entry(index)).collect();
                if holders[0].has_signature(method.name(), method.member.descriptor)
                    && holders.iter().copied().any(is_visible)
                {
                    plan.entries.push((index, position));
                    plan.overrides.push((holders[0], position));
                    // A package-private method's entry can be taken by methods that do not override this one.
                    let is_inheritable = method.flags().is_public() || method.flags().is_protected();
                    let is_shared = is_inheritable && holders.last().is_some_and(|first| is_open(first));
                    own_index = own_index.or(is_shared.then_some(index));
                }
            }
            method.vtable_index = own_index.unwrap_or_else(|| {
                plan.entries.push((plan.length, position));
                plan.length += 1;
                plan.length - 1
            }) as u32;
        }
        plan
    }

    /// The vtable of a class that overrides nothing.
    pub fn inherit(superclass: Option<ClassRef>) -> VtablePlan {
        let length = superclass.map_or(0, |superclass| superclass.vtable().len());
        VtablePlan { length, entries: Vec::new(), overrides: Vec::new() }
    }

    pub fn fill(&self, vtable: &mut [u32], superclass: Option<ClassRef>, methods: &[Method]) {
        let inherited = superclass.map_or(&[][..], Class::vtable);
        vtable[..inherited.len()].copy_from_slice(inherited);
        for &(index, position) in &self.entries {
            vtable[index] = methods[position].address() as u32;
        }
    }
}
