//! What the JDK expects of a VM: booting, JNI, the `JVM_*` functions, `Unsafe`, method handles and management.

#[macro_use]
pub mod bind;
#[macro_use]
mod arch;

pub mod boot;
mod config;
mod host;
mod image;
mod invoke;
mod jdk;
pub mod jni;
mod lang;
mod management;
mod modules;
pub mod os;
mod reflect;
mod stack;
pub mod threads;
mod unsafe_access;

pub use config::{Config, FlagValue, config};
pub use jdk::Jdk;
pub use reflect::AssertionSwitch;

/// `java.vm.name`
pub const VM_NAME: &str = "Merapi 64-Bit Server VM (OpenJDK class library)";
pub const VM_VERSION: &str = env!("CARGO_PKG_VERSION");
