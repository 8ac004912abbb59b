//! Where the boot loader's classes come from.

use vm_classfile::Utf8;

/// The module of the image that has classes in this package, given with slashes.
pub fn module_of_package(_package: Utf8) -> Option<&'static str> {
    None
}
