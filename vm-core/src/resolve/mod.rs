//! Resolution of symbolic references (JVMS 5.4.3), for the interpreter, the compiler and method handles alike.
//!
//! Each `Thread::resolve_…` may load classes and throw. Its twin `peek_…` gives the same answer if that takes neither,
//! and so suits the compiler, which runs no Java code.

mod access;
mod calls;
mod constants;
mod fields;
mod lookup;
mod method_handles;
mod pool;

pub use access::{check_class_access, check_member_access};
pub use calls::{CallTarget, Dispatch, link_call, peek_call};
pub use constants::{LoadedConstant, peek_class, peek_constant};
pub use fields::{FieldAccess, link_field, peek_field};
pub(crate) use lookup::maximally_specific_methods;
pub use lookup::{find_field, find_interface_method, find_method};
pub(crate) use method_handles::Linkers;
pub use method_handles::{is_signature_polymorphic, linker_method, linker_target};
pub(crate) use pool::ResolvedPool;
