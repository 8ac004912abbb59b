//! What the verifier needs to know about other classes.

use std::hash::Hash;

use crate::{AccessFlags, Utf8};

/// The classes around the one being verified. Array classes are never asked about.
pub trait Hierarchy {
    /// Identifies a loaded class. Names would not do: a superclass may be hidden from the current class's loader.
    type Class: Copy + Eq + Hash;
    /// Why a class could not be loaded.
    type Error;

    /// The class being verified, whose superclasses are loaded already.
    fn current(&self) -> Self::Class;

    /// Whether the current class is hidden, so that its name in a descriptor means some other class.
    fn current_is_hidden(&self) -> bool;

    /// Loads a class, without linking it, through the current class's loader. Each name is asked for once at most.
    fn load(&mut self, name: Utf8<'_>) -> Result<Self::Class, Self::Error>;

    fn name(&self, class: Self::Class) -> Utf8<'_>;

    /// None for `java/lang/Object` alone; that is the superclass of an interface.
    fn superclass(&self, class: Self::Class) -> Option<Self::Class>;

    fn is_interface(&self, class: Self::Class) -> bool;

    /// The flags of a member that the class itself declares: a method if the descriptor starts with `(`, or a field.
    fn declared_member(&self, class: Self::Class, name: Utf8<'_>, descriptor: Utf8<'_>) -> Option<AccessFlags>;

    /// Whether the class has the current class's package name and loader.
    fn is_in_current_package(&self, class: Self::Class) -> bool;
}
