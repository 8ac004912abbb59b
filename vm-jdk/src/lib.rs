//! What the JDK expects of a VM: booting, JNI, the `JVM_*` functions, `Unsafe`, method handles and management.

#[macro_use]
pub mod bind;

pub mod host;
pub mod image;
mod invoke;
mod lang;
mod management;
mod modules;
mod reflect;
mod stack;
