//! Loader constraints (JVMS 5.3.4): two loaders that share a signature must agree on the classes in it.

use super::loader::mentioned_class;
use super::{ClassRef, LoaderRef};
use crate::ExceptionKind::LinkageError;
use crate::{JavaError, Name};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use vm_classfile::MethodDescriptor;

/// Loaders that must give the same class for a name, and that class once one of them has it.
struct Agreement {
    loaders: Vec<LoaderRef>,
    class: Option<ClassRef>,
}

#[derive(Default)]
pub(crate) struct Constraints(Mutex<FxHashMap<Box<[u8]>, Vec<Agreement>>>);

impl Constraints {
    /// Makes two loaders agree on every class in a field or method descriptor. The error is the name of a class on
    /// which they differ.
    pub fn require(&self, descriptor: Name, first: LoaderRef, second: LoaderRef) -> Result<(), Name> {
        if first == second {
            return Ok(());
        }
        let require = |descriptor| match mentioned_class(descriptor) {
            // Only the JDK's own loaders can define these, and they agree.
            Some(name) if !name.starts_with(b"java/") && !self.agree(name, [first, second]) => Err(name),
            _ => Ok(()),
        };
        if !descriptor.starts_with(b"(") {
            return require(descriptor);
        }
        let method = MethodDescriptor(descriptor);
        method.parameters().chain([method.result()]).try_for_each(require)
    }

    fn agree(&self, name: Name, loaders: [LoaderRef; 2]) -> bool {
        let mut table = self.0.lock();
        let loaded = loaders.map(|loader| loader.loaded_class(name));
        if let [Some(first), Some(second)] = loaded {
            return first == second;
        }
        let agreements = table.entry(name.0.into()).or_default();
        let is_involved = |agreement: &Agreement| loaders.iter().any(|loader| agreement.loaders.contains(loader));
        let agreed = agreements.iter().filter(|agreement| is_involved(agreement)).map(|agreement| agreement.class);
        let classes: Vec<ClassRef> = agreed.chain(loaded).flatten().collect();
        if classes.iter().any(|class| *class != classes[0]) {
            return false;
        }
        let earlier =
            agreements.extract_if(.., |agreement| is_involved(agreement)).flat_map(|agreement| agreement.loaders);
        let loaders = earlier.filter(|loader| !loaders.contains(loader)).chain(loaders).collect();
        agreements.push(Agreement { loaders, class: classes.first().copied() });
        true
    }

    /// Runs `insert`, which adds `class` to the dictionary of `loader`, unless that would break a constraint.
    pub fn record(
        &self,
        loader: LoaderRef,
        class: ClassRef,
        insert: impl FnOnce() -> ClassRef,
    ) -> Result<ClassRef, JavaError> {
        let mut table = self.0.lock();
        let agreement =
            table.get_mut(class.name.0).and_then(|all| all.iter_mut().find(|one| one.loaders.contains(&loader)));
        let Some(agreement) = agreement else { return Ok(insert()) };
        match agreement.class {
            Some(other) if other != class && loader.loaded_class(class.name).is_none() => Err(LinkageError.with(format!(
                "loader constraint violation: loader {loader} wants to load {} {class}. A different {} with the same \
                 name was previously loaded by {}. ({})",
                class.kind_text(),
                other.kind_text(),
                other.loader,
                other.origin_with_parent()
            ))),
            _ => Ok(agreement.class.insert(insert())),
        }
    }

    pub fn forget_unloading_loaders(&self) {
        self.0.lock().retain(|_, agreements| {
            agreements.retain_mut(|agreement| {
                agreement.loaders.retain(|loader| !loader.is_unloading());
                agreement.class.take_if(|class| class.is_unloading());
                agreement.loaders.len() > 1
            });
            !agreements.is_empty()
        });
    }
}
