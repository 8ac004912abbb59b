//! Fills in the JDK's objects for the natives that return them.

use super::Outcome;
use vm_classfile::Utf8;
use vm_core::{JResult, Thread, Value};

/// `fill!(thread, object: class, { "name" => outcome, … })` sets fields that the class declares, and returns early if
/// an [`Outcome`] is an exception. The class must be the same every time.
#[macro_export]
macro_rules! fill {
    ($thread:expr, $object:ident: $class:expr, { $($name:literal => $outcome:expr),* $(,)? }) => {{$(
        let value = $crate::bind::Outcome::into_value($outcome, $thread)?;
        let field = {
            static FOUND: std::sync::OnceLock<vm_core::FieldRef> = std::sync::OnceLock::new();
            *FOUND.get_or_init(|| $class.field_named($name).expect("the JDK has the field"))
        };
        $object.set_value(field.offset, field.basic_type, value);
    )*}};
}

/// `instance!(thread, "java/lang/reflect/Parameter", { "name" => outcome, … })` is a new object of a boot class, with
/// those fields and no constructor run.
#[macro_export]
macro_rules! instance {
    ($thread:expr, $class:literal, $fields:tt) => {{
        let class = $crate::class!($thread, $class)?;
        class.initialize($thread)?;
        let object = $thread.new_object(class)?;
        $crate::fill!($thread, object: class, $fields);
        object
    }};
}

/// Exports the C functions behind methods that a `natives!` table binds directly. The JDK's libraries never get to call
/// them, but do not load without them.
#[macro_export]
macro_rules! bypassed_exports {
    ($($symbol:ident)*) => {
        $crate::exports! {
            $($symbol() => |thread: &vm_core::Thread| -> vm_core::JResult<()> {
                let text = concat!(stringify!($symbol), " cannot be called from native code");
                Err(thread.throw(vm_core::ExceptionKind::UnsupportedOperationException, text))
            }),*
        }
    };
}

impl Outcome for Utf8<'_> {
    fn into_value(self, thread: &Thread) -> JResult<Value> {
        thread.new_string_utf8(self).map(Value::from)
    }
}

impl Outcome for Option<Utf8<'_>> {
    fn into_value(self, thread: &Thread) -> JResult<Value> {
        self.map_or(Ok(Value::NULL), |text| text.into_value(thread))
    }
}
