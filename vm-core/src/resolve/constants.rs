//! Resolves classes, and the constants that `ldc` loads.

use super::check_class_access;
use super::pool::Key;
use crate::ExceptionKind::InstantiationError;
use crate::heap::Root;
use crate::{ClassRef, JResult, RawRef, Thread, vm};
use vm_classfile::{BasicType, Constant};

/// The value of an `ldc`.
#[derive(Clone, Copy)]
pub enum LoadedConstant {
    /// A primitive, as a frame slot holds it.
    Bits(u64),
    Class(ClassRef),
    /// The root holds null for a dynamic constant that is null.
    Object(Root),
}

impl LoadedConstant {
    /// The value as a frame slot holds it, until the next safepoint.
    pub fn bits(self) -> u64 {
        match self {
            LoadedConstant::Bits(bits) => bits,
            LoadedConstant::Class(class) => class.mirror().raw().address() as u64,
            LoadedConstant::Object(root) => root.get().address() as u64,
        }
    }
}

/// A class that a constant of `class` names, if it needs no loading.
fn known_class(class: ClassRef, index: u16) -> Option<ClassRef> {
    let file = class.file()?;
    let name = file.pool.class_name(index);
    // A hidden class knows itself by a name that no loader knows.
    if name == file.name { Some(class) } else { class.loader.loaded_class(name) }
}

pub fn peek_class(class: ClassRef, index: u16) -> Option<ClassRef> {
    class
        .peek(Key::Class(index), || known_class(class, index).filter(|&found| check_class_access(class, found).is_ok()))
}

pub fn peek_constant(class: ClassRef, index: u16) -> Option<LoadedConstant> {
    class.peek(Key::Constant(index), || match class.pool().get(index) {
        Constant::Class(_) => peek_class(class, index).map(LoadedConstant::Class),
        constant => number_bits(constant).map(LoadedConstant::Bits),
    })
}

fn number_bits(constant: Constant) -> Option<u64> {
    match constant {
        Constant::Integer(value) => Some((value as u32).into()),
        Constant::Float(value) => Some(value.to_bits().into()),
        Constant::Long(value) => Some(value as u64),
        Constant::Double(value) => Some(value.to_bits()),
        _ => None,
    }
}

impl Thread {
    /// Resolves the class constant at `index` of `class`.
    pub fn resolve_class(&self, class: ClassRef, index: u16) -> JResult<ClassRef> {
        self.resolve_once(class, Key::Class(index), || {
            let found = known_class(class, index)
                .map_or_else(|| self.load_class(class.loader, class.pool().class_name(index)), Ok)?;
            self.check(check_class_access(class, found)).map(|()| found)
        })
    }

    /// Resolves the class of a `new`. It initialises no class.
    pub fn resolve_instantiable(&self, class: ClassRef, index: u16) -> JResult<ClassRef> {
        let found = self.resolve_class(class, index)?;
        if found.is_interface() || found.flags.is_abstract() {
            return Err(self.throw(InstantiationError, found.to_string()));
        }
        Ok(found)
    }

    /// Resolves the loadable constant at `index` of `class`.
    pub fn resolve_constant(&self, class: ClassRef, index: u16) -> JResult<LoadedConstant> {
        self.resolve_once(class, Key::Constant(index), || {
            let constant = class.pool().get(index);
            let object = match constant {
                Constant::Class(_) => return self.resolve_class(class, index).map(LoadedConstant::Class),
                Constant::String(text) => Some(self.intern_utf8(text)?),
                _ => match number_bits(constant) {
                    Some(bits) => return Ok(LoadedConstant::Bits(bits)),
                    None => self.check_native_stack().and_then(|()| vm().host.resolve_constant(self, class, index))?,
                },
            };
            if let Constant::Dynamic(dynamic) = constant
                && BasicType::of_descriptor(dynamic.descriptor) != BasicType::Reference
            {
                let unboxed = object.and_then(|boxed| boxed.unbox());
                return Ok(LoadedConstant::Bits(unboxed.map_or(0, |(_, value)| value.to_bits())));
            }
            Ok(LoadedConstant::Object(class.group.keep(RawRef::from(object))))
        })
    }
}
