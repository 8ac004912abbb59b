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

/// The agreements on one name. Each is filed under its first loader.
#[derive(Default)]
struct Agreements {
    by_first: FxHashMap<LoaderRef, Agreement>,
    first_of: FxHashMap<LoaderRef, LoaderRef>,
}

impl Agreements {
    fn of(&mut self, loader: LoaderRef) -> Option<&mut Agreement> {
        self.by_first.get_mut(self.first_of.get(&loader)?)
    }

    /// Makes one agreement of the two loaders' own. The smaller moves, so many loaders can join one cheaply.
    fn join(&mut self, loaders: [LoaderRef; 2], class: Option<ClassRef>) {
        let mut firsts = loaders.map(|loader| *self.first_of.entry(loader).or_insert(loader));
        firsts.sort_by_key(|first| self.by_first.get(first).map_or(1, |agreement| agreement.loaders.len()));
        let [smaller, larger] = firsts;
        let moved = match smaller == larger {
            true => Vec::new(),
            false => self.by_first.remove(&smaller).map_or(vec![smaller], |agreement| agreement.loaders),
        };
        self.first_of.extend(moved.iter().map(|&loader| (loader, larger)));
        let agreement = self.by_first.entry(larger).or_insert_with(|| Agreement { loaders: vec![larger], class });
        agreement.loaders.extend(moved);
        agreement.class = class;
    }

    fn forget_unloading_loaders(&mut self) {
        for mut agreement in std::mem::take(self).by_first.into_values() {
            agreement.loaders.retain(|loader| !loader.is_unloading());
            agreement.class.take_if(|class| class.is_unloading());
            if let [first, _, ..] = agreement.loaders[..] {
                self.first_of.extend(agreement.loaders.iter().map(|&loader| (loader, first)));
                self.by_first.insert(first, agreement);
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Constraints(Mutex<FxHashMap<Box<[u8]>, Agreements>>);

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
        let agreed = loaders.map(|loader| agreements.of(loader)?.class);
        let mut classes = agreed.into_iter().chain(loaded).flatten();
        let class = classes.next();
        let do_agree = classes.all(|other| Some(other) == class);
        if do_agree {
            agreements.join(loaders, class);
        }
        do_agree
    }

    /// Runs `insert`, which adds `class` to the dictionary of `loader`, unless that would break a constraint.
    pub fn record(
        &self,
        loader: LoaderRef,
        class: ClassRef,
        insert: impl FnOnce() -> ClassRef,
    ) -> Result<ClassRef, JavaError> {
        let mut table = self.0.lock();
        let agreement = table.get_mut(class.name.0).and_then(|all| all.of(loader));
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
            agreements.forget_unloading_loaders();
            !agreements.by_first.is_empty()
        });
    }
}
