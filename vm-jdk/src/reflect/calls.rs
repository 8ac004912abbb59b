//! `Method.invoke` and `Constructor.newInstance`, where the JDK uses neither generated code nor method handles.

use super::boxes::{boxed, type_mismatch, unboxed};
use super::{elements, method_of_object};
use vm_core::ExceptionKind::{IllegalArgumentException, InstantiationException, NullPointerException};
use vm_core::{Handle, JResult, JavaError, MethodRef, Thread, Thrown, Value, vm};

natives! {
    "jdk/internal/reflect/NativeMethodAccessorImpl" { "invoke0" => invoke }
    "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor" { "invoke0" => invoke }
    "jdk/internal/reflect/NativeConstructorAccessorImpl" { "newInstance0" => construct }
    "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor" { "newInstance0" => construct }
}

bypassed_exports! { JVM_InvokeMethod JVM_NewInstanceFromConstructor }

fn invoke(
    thread: &Thread,
    object: Handle,
    receiver: Option<Handle>,
    arguments: Option<Handle>,
) -> JResult<Option<Handle>> {
    let method = method_of_object(object);
    method.class().initialize(thread)?;
    let receiver = match receiver {
        _ if method.is_static() => None,
        None => return Err(thread.raise(NullPointerException.bare())),
        Some(receiver) if receiver.is_instance_of(method.class()) => Some(receiver),
        Some(_) => return Err(thread.throw(IllegalArgumentException, "object is not an instance of declaring class")),
    };
    let selected = thread.check(receiver.map_or(Ok(method), |receiver| receiver.class().select(method)));
    let selected = selected.map_err(|_| wrap_exception(thread))?;
    let types = object.get_object(field_of!(object.class(), "parameterTypes"));
    let result = call(thread, selected, receiver, types, arguments)?;
    boxed(thread, method.result_type, result)
}

fn construct(thread: &Thread, object: Handle, arguments: Option<Handle>) -> JResult<Handle> {
    let constructor = method_of_object(object);
    let class = constructor.class();
    class.initialize(thread)?;
    if class.flags.is_abstract() || class == vm().known().class {
        return Err(thread.throw(InstantiationException, class.to_string()));
    }
    let instance = thread.new_object(class)?;
    let types = object.get_object(field_of!(object.class(), "parameterTypes"));
    call(thread, constructor, Some(instance), types, arguments).map(|_| instance)
}

fn call(
    thread: &Thread,
    method: MethodRef,
    receiver: Option<Handle>,
    types: Option<Handle>,
    arguments: Option<Handle>,
) -> JResult<Value> {
    let (given, expected) = (arguments.map_or(0, Handle::length), method.descriptor().parameters().count());
    if given != expected {
        let counts = if vm().host.jdk_version() >= 21 { &format!(": {given} expected: {expected}") } else { "" };
        return Err(thread.throw(IllegalArgumentException, format!("wrong number of arguments{counts}")));
    }
    let pairs = types.into_iter().flat_map(elements).flatten().zip(arguments.into_iter().flat_map(elements));
    let converted = pairs.map(|(mirror, argument)| convert(mirror, argument));
    let values: Result<Vec<_>, _> = receiver.map(|receiver| Ok(receiver.into())).into_iter().chain(converted).collect();
    thread.call(method, &thread.check(values)?).map_err(|_| wrap_exception(thread))
}

fn convert(parameter_type: Handle, argument: Option<Handle>) -> Result<Value, JavaError> {
    match parameter_type.mirrored_class() {
        class if class.is_primitive() => unboxed(argument, class.basic_type),
        class if argument.is_none_or(|argument| argument.is_instance_of(class)) => Ok(argument.into()),
        _ => Err(type_mismatch()),
    }
}

/// Puts the pending exception in an `InvocationTargetException`.
fn wrap_exception(thread: &Thread) -> Thrown {
    let target = thread.take_exception();
    class!(thread, "java/lang/reflect/InvocationTargetException")
        .and_then(|class| thread.construct(class, "(Ljava/lang/Throwable;)V", &[target.into()]))
        .map_or_else(|thrown| thrown, |wrapper| thread.throw_object(wrapper))
}
