//! Finds members by name and descriptor, with no access checks (JVMS 5.4.3.2 to 5.4.3.4).

use super::is_signature_polymorphic;
use crate::{ClassRef, FieldRef, MethodRef};
use vm_classfile::Utf8;

/// Looks in the class, its interfaces, then its superclass.
pub fn find_field(class: ClassRef, name: Utf8, descriptor: Utf8) -> Option<FieldRef> {
    class.ancestry().find_map(|class| {
        let direct =
            class.interfaces.iter().flat_map(|interface| std::iter::once(interface).chain(&interface.all_interfaces));
        std::iter::once(&class).chain(direct).find_map(|holder| holder.declared_field(name, descriptor))
    })
}

/// Looks in a class, its superclasses, then its interfaces. A signature-polymorphic method matches any descriptor.
pub fn find_method(class: ClassRef, name: Utf8, descriptor: Utf8) -> Option<MethodRef> {
    let declared = |class: ClassRef| {
        let polymorphic =
            || class.methods.iter().find(|method| is_signature_polymorphic(method) && method.name() == name);
        class.declared_method(name, descriptor).or_else(polymorphic)
    };
    class.ancestry().find_map(declared).or_else(|| inherited_from_interfaces(class, name, descriptor))
}

/// Looks in an interface, the public methods of `Object`, then its superinterfaces.
pub fn find_interface_method(interface: ClassRef, name: Utf8, descriptor: Utf8) -> Option<MethodRef> {
    let of_object = || {
        interface
            .superclass?
            .declared_method(name, descriptor)
            .filter(|found| found.flags().is_public() && !found.is_static())
    };
    interface
        .declared_method(name, descriptor)
        .or_else(of_object)
        .or_else(|| inherited_from_interfaces(interface, name, descriptor))
}

fn inherited_from_interfaces(class: ClassRef, name: Utf8, descriptor: Utf8) -> Option<MethodRef> {
    let candidates = maximally_specific_methods(class, name, descriptor);
    candidates.iter().find(|method| !method.flags().is_abstract()).or(candidates.first()).copied()
}

/// The matching methods of the class's interfaces that no subinterface among those declares again.
pub(crate) fn maximally_specific_methods(class: ClassRef, name: Utf8, descriptor: Utf8) -> Vec<MethodRef> {
    let declared = class.all_interfaces.iter().filter_map(|interface| interface.declared_method(name, descriptor));
    let all: Vec<MethodRef> = declared.filter(|method| !method.is_static() && !method.flags().is_private()).collect();
    let is_hidden = |method: MethodRef| all.iter().any(|other| other.class().all_interfaces.contains(&method.class()));
    all.iter().copied().filter(|method| !is_hidden(method)).collect()
}
