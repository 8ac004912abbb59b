//! Resolves field references.

use super::access::access_denied;
use super::pool::Key;
use super::{check_member_access, find_field, peek_class};
use crate::ExceptionKind::{IllegalAccessError, IncompatibleClassChangeError, LinkageError, NoSuchFieldError};
use crate::{ClassRef, FieldRef, JResult, JavaError, MethodRef, Thread, vm};
use vm_classfile::{Instruction, Utf8, java_type_name};

/// Since this version, only initialisers may store to final fields.
const STRICT_FINALS_VERSION: u16 = 53;

/// What a field instruction does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct FieldAccess {
    pub index: u16,
    pub is_static: bool,
    pub is_store: bool,
}

impl FieldAccess {
    #[inline]
    pub fn of(instruction: Instruction) -> Option<FieldAccess> {
        let (index, is_static, is_store) = match instruction {
            Instruction::GetField(index) => (index, false, false),
            Instruction::PutField(index) => (index, false, true),
            Instruction::GetStatic(index) => (index, true, false),
            Instruction::PutStatic(index) => (index, true, true),
            _ => return None,
        };
        Some(FieldAccess { index, is_static, is_store })
    }

    /// The checks that depend on the instruction and on the method that it is in.
    fn check(self, method: MethodRef, field: FieldRef) -> Result<FieldRef, JavaError> {
        let kind = if self.is_static { "static" } else { "non-static" };
        if field.is_static() != self.is_static {
            return Err(IncompatibleClassChangeError.with(format!("Expected {kind} field {field}")));
        }
        if !self.is_store || !field.flags.is_final() {
            return Ok(field);
        }
        let (class, initializer) = (method.class(), if self.is_static { "<clinit>" } else { "<init>" });
        let offender = if class != field.class() {
            format!("class ({class}) than the field's declaring class")
        } else if method.name() != initializer && class.file().is_some_and(|file| file.major >= STRICT_FINALS_VERSION) {
            format!("method ({}) than the initializer method {initializer} ", method.name())
        } else {
            return Ok(field);
        };
        Err(IllegalAccessError
            .with(format!("Update to {kind} final field {field} attempted from a different {offender}")))
    }
}

/// Finds a field of `named` for code in `caller`, or for trusted code if that is `None`.
pub fn link_field(
    caller: Option<ClassRef>,
    named: ClassRef,
    name: Utf8,
    descriptor: Utf8,
) -> Result<FieldRef, JavaError> {
    let Some(field) = find_field(named, name, descriptor) else {
        return Err(NoSuchFieldError.with(match vm().host.jdk_version() {
            ..21 => name.to_string(),
            _ => format!("Class {named} does not have member field '{} {name}'", java_type_name(descriptor)),
        }));
    };
    let Some(caller) = caller else { return Ok(field) };
    let holder = field.class();
    if !check_member_access(caller, named, holder, field.flags) {
        return Err(access_denied(caller, holder, field.flags, format_args!("field {field}")));
    }
    vm().classes.constraints.require(field.descriptor, caller.loader, holder.loader).map_err(|class_name| {
        let class_name = class_name.dotted();
        LinkageError.with(format!(
            "loader constraint violation: when resolving field \"{name}\" of type {class_name}, the class loader {} \
             of the current class, {caller}, and the class loader {} for the field's defining {}, {holder}, have \
             different Class objects for type {class_name} ({}; {})",
            caller.loader,
            holder.loader,
            holder.kind_text(),
            caller.origin_with_parent(),
            holder.origin_with_parent()
        ))
    })?;
    Ok(field)
}

pub fn peek_field(method: MethodRef, access: FieldAccess) -> Option<FieldRef> {
    let class = method.class();
    let field = class.peek(Key::Field(access.index), || {
        let member = class.pool().member(access.index);
        link_field(Some(class), peek_class(class, member.class)?, member.name, member.descriptor).ok()
    })?;
    access.check(method, field).ok()
}

impl Thread {
    /// Resolves the field of an instruction in `method`. It initialises no class.
    pub fn resolve_field(&self, method: MethodRef, access: FieldAccess) -> JResult<FieldRef> {
        let class = method.class();
        let field = self.resolve_once(class, Key::Field(access.index), || {
            let member = class.pool().member(access.index);
            let named = self.resolve_class(class, member.class)?;
            link_field(Some(class), named, member.name, member.descriptor).or_else(|_| {
                let found = find_field(named, member.name, member.descriptor);
                found.map_or(Ok(()), |field| self.prepare_access_check(class, field.class(), field.flags))?;
                self.check(link_field(Some(class), named, member.name, member.descriptor))
            })
        })?;
        self.check(access.check(method, field))
    }
}
