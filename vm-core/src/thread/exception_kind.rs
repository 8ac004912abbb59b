//! The exceptions that the VM throws.

use crate::{ClassRef, vm};

macro_rules! exception_kinds {
    ($($kind:ident)*) => {
        /// A throwable class of the boot loader.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum ExceptionKind {
            $($kind,)*
            /// One outside this list, by internal name.
            Named(&'static str),
        }

        impl ExceptionKind {
            pub fn class_name(self) -> &'static str {
                match self {
                    $(ExceptionKind::$kind => concat!("java/lang/", stringify!($kind)),)*
                    ExceptionKind::Named(name) => name,
                }
            }
        }
    };
}

exception_kinds! {
    AbstractMethodError ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException
    ClassCastException ClassCircularityError ClassFormatError ClassNotFoundException CloneNotSupportedException
    ExceptionInInitializerError IllegalAccessError IllegalAccessException IllegalArgumentException
    IllegalMonitorStateException IllegalStateException IllegalThreadStateException IncompatibleClassChangeError
    IndexOutOfBoundsException InstantiationError InstantiationException InternalError InterruptedException
    LinkageError NegativeArraySizeException NoClassDefFoundError NoSuchFieldError NoSuchMethodError
    NullPointerException OutOfMemoryError SecurityException StackOverflowError StringIndexOutOfBoundsException
    UnsatisfiedLinkError UnsupportedClassVersionError UnsupportedOperationException VerifyError VirtualMachineError
}

/// An exception that is not an object yet, so that code without a thread can describe one.
#[derive(Clone, Debug)]
pub struct JavaError {
    pub kind: ExceptionKind,
    pub message: Option<String>,
}

impl ExceptionKind {
    pub fn with(self, message: impl Into<String>) -> JavaError {
        JavaError { kind: self, message: Some(message.into()) }
    }

    pub fn bare(self) -> JavaError {
        JavaError { kind: self, message: None }
    }
}

/// The failures of the instructions' own checks, the same in every tier.
impl JavaError {
    pub fn division_by_zero() -> JavaError {
        ExceptionKind::ArithmeticException.with("/ by zero")
    }

    pub fn index_out_of_bounds(index: i32, length: usize) -> JavaError {
        ExceptionKind::ArrayIndexOutOfBoundsException.with(format!("Index {index} out of bounds for length {length}"))
    }

    pub fn bad_cast(from: ClassRef, to: ClassRef) -> JavaError {
        let origins = vm().host.describe_origins(from, Some(to));
        ExceptionKind::ClassCastException.with(format!("class {from} cannot be cast to class {to} ({origins})"))
    }

    pub fn bad_array_store(stored: ClassRef) -> JavaError {
        ExceptionKind::ArrayStoreException.with(stored.to_string())
    }
}
