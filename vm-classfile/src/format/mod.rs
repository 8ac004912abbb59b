//! The checks that a class file must pass when it is defined (JVMS 4.8), with HotSpot's verdicts and messages.
//!
//! Checks that need other classes, such as whether the superclass is final, belong to the virtual machine.

/// Returns a `ClassFormatError` that names the class, unless the condition holds.
macro_rules! require {
    ($checker:expr, $condition:expr, $($problem:tt)+) => {
        if !$condition {
            return Err($crate::FormatError::in_class(format_args!($($problem)+), $checker.class.name));
        }
    };
}

mod attributes;
mod class_attributes;
mod code;
mod constants;
mod long_texts;
mod members;
mod modifiers;
mod names;
mod version;

use std::hash::Hash;

use foldhash::{HashSet, HashSetExt};

use crate::{ClassFile, ConstantPool, FormatError};
use long_texts::LongTexts;
use names::Grammar;
pub use version::check_header;

/// Which class file versions the running JDK accepts.
#[derive(Clone, Copy, Debug)]
pub struct FormatLimits {
    pub newest_major: u16,
    pub preview_enabled: bool,
}

type Checked<T = ()> = Result<T, FormatError>;

struct Checker<'c, 'a> {
    class: &'c ClassFile<'a>,
    pool: &'c ConstantPool<'a>,
    major: u16,
    grammar: Grammar,
    /// JDK 17 has two rules about names that later ones have changed.
    is_for_jdk_17: bool,
    texts: LongTexts<'a>,
}

/// Makes every check that needs no other class, except those of the bytecode, which are the verifier's.
pub fn check_format(class: &ClassFile<'_>, limits: &FormatLimits) -> Result<(), FormatError> {
    version::check_version(class.name, class.major, class.minor, limits)?;
    let (major, texts) = (class.major, LongTexts::default());
    let checker = Checker {
        class,
        pool: &class.pool,
        major,
        grammar: Grammar::of_version(major),
        is_for_jdk_17: limits.newest_major <= 61,
        texts,
    };
    checker.constants()?;
    checker.class_modifiers(class.flags)?;
    checker.no_module_constants()?;
    checker.supertypes()?;
    checker.fields()?;
    checker.methods()?;
    checker.class_attributes()
}

impl Checker<'_, '_> {
    fn supertypes(&self) -> Checked {
        let ClassFile { name, super_name, interfaces, flags, .. } = self.class;
        require!(self, !name.starts_with(b"["), "Bad class name");
        match super_name {
            None => require!(self, *name == "java/lang/Object", "Invalid superclass index 0"),
            Some(parent) => {
                require!(self, !parent.starts_with(b"["), "Bad superclass name");
                let is_allowed = !flags.is_interface() || *parent == "java/lang/Object";
                require!(self, is_allowed, "Interfaces must have java.lang.Object as superclass");
            }
        }
        let is_root = *name == "java/lang/Object";
        require!(self, !is_root || interfaces.is_empty(), "java.lang.Object cannot implement an interface");
        require!(self, !interfaces.iter().any(|interface| interface.starts_with(b"[")), "Bad interface name");
        if let Some(interface) = first_repeat(interfaces.iter(), |interface| interface) {
            return Err(FormatError::in_class(format_args!("Duplicate interface name \"{interface}\""), name));
        }
        Ok(())
    }
}

fn first_repeat<T: Copy, K: Eq + Hash>(mut items: impl ExactSizeIterator<Item = T>, key: impl Fn(T) -> K) -> Option<T> {
    if items.len() < 2 {
        return None;
    }
    let mut seen = HashSet::with_capacity(items.len());
    items.find(|&item| !seen.insert(key(item)))
}
