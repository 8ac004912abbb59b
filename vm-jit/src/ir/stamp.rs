//! What is known about a value, beyond its kind.

use super::{Graph, Value};
use vm_classfile::Utf8;
use vm_core::ClassRef;

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Stamp {
    /// Unless null, the value is an instance of this.
    pub class: Option<ClassRef>,
    /// And of no subclass.
    pub is_exact: bool,
    pub is_non_null: bool,
    /// The least and the greatest value of a loop's counter.
    pub bounds: Option<(i32, i32)>,
    /// Dimensions of a constant array whose elements change only from their default.
    pub stable_dimensions: u8,
}

impl Stamp {
    pub fn exactly(class: ClassRef) -> Stamp {
        Stamp { class: Some(class), is_exact: true, is_non_null: true, ..Stamp::default() }
    }

    /// Null or an instance of `class`.
    pub fn of(class: ClassRef) -> Stamp {
        Stamp { class: Some(class), is_exact: class.is_leaf(), ..Stamp::default() }
    }

    /// What a declared type promises. The verifier lets any object pass for an interface.
    pub fn declared(class: ClassRef) -> Stamp {
        if class.innermost_element().is_interface() { Stamp::default() } else { Stamp::of(class) }
    }

    /// What the field descriptor `descriptor`, in a member of `holder`, promises.
    pub fn described(holder: ClassRef, descriptor: Utf8) -> Stamp {
        let class = matches!(descriptor.first(), Some(b'L' | b'[')).then(|| holder.loader.loaded_type(descriptor));
        class.flatten().map_or(Stamp::default(), Stamp::declared)
    }

    pub fn non_null(self) -> Stamp {
        Stamp { is_non_null: true, ..self }
    }

    pub fn exact_class(self) -> Option<ClassRef> {
        self.class.filter(|_| self.is_exact)
    }

    /// What is known if both hold.
    pub fn and(self, other: Stamp) -> Stamp {
        let keeps_own = match (self.class, other.class) {
            (Some(own), Some(new)) => self.is_exact || (!other.is_exact && own.is_subtype_of(new)),
            (own, _) => own.is_some(),
        };
        Stamp { is_non_null: self.is_non_null || other.is_non_null, ..if keeps_own { self } else { other } }
    }

    /// What is known if either holds.
    pub fn or(self, other: Stamp) -> Stamp {
        let class = self.class.zip(other.class).and_then(|(own, new)| match own.is_subtype_of(new) {
            true => Some(new),
            false => own.ancestry().find(|class| new.is_subtype_of(class)),
        });
        let is_exact = self.is_exact && other.is_exact && self.class == other.class;
        Stamp { class, is_exact, is_non_null: self.is_non_null && other.is_non_null, ..Stamp::default() }
    }

    /// Whether the value, if not null, is an instance of `target`.
    pub fn is_instance_of(self, target: ClassRef) -> Option<bool> {
        if target.superclass.is_none() && !target.is_primitive() {
            return Some(true);
        }
        let class = self.class?;
        let is_plain_class = |class: ClassRef| !class.innermost_element().is_interface();
        let are_disjoint = || is_plain_class(class) && is_plain_class(target) && !target.is_subtype_of(class);
        if class.is_subtype_of(target) { Some(true) } else { (self.is_exact || are_disjoint()).then_some(false) }
    }
}

impl Graph {
    /// The stamp of a phi of these values, each with what is known of it.
    pub fn merged_stamp(&self, inputs: impl Iterator<Item = (Value, Stamp)> + Clone) -> Stamp {
        let objects = inputs.clone().filter(|&(input, _)| self.bits(input) != Some(0));
        let Stamp { class, is_exact, .. } = objects.map(|(_, stamp)| stamp).reduce(Stamp::or).unwrap_or_default();
        Stamp {
            class,
            is_exact,
            is_non_null: inputs.into_iter().all(|(_, stamp)| stamp.is_non_null),
            ..Stamp::default()
        }
    }
}
