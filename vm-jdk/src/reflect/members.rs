//! The objects that stand for fields, methods, constructors, parameters and record components.
//!
//! A member's `slot` is its index among the fields or the methods of its class.

use super::class_array;
use vm_classfile::{Attributes, RecordComponent, Utf8, tag};
use vm_core::ExceptionKind::IllegalArgumentException;
use vm_core::{ClassRef, FieldRef, Handle, JResult, MethodRef, Thread};

natives! {
    "java/lang/Class" {
        "getDeclaredFields0" => declared_fields,
        "getDeclaredMethods0" => declared_methods,
        "getDeclaredConstructors0" => declared_constructors,
        "isRecord0" => |class: ClassRef| class.file().is_some_and(|file| file.record_components().is_some()),
        "getRecordComponents0" => record_components,
    }
    "java/lang/reflect/Executable" {
        "getParameters0" => parameters,
        "getTypeAnnotationBytes0" => |thread: &Thread, object| {
            let method = method_of_object(object);
            attribute_bytes(thread, method.class(), method.member.attributes, TYPE_ANNOTATIONS)
        },
    }
    "java/lang/reflect/Field" {
        "getTypeAnnotationBytes0" => |thread: &Thread, object| {
            let field = field_of_object(object);
            attribute_bytes(thread, field.class(), field.attributes.unwrap_or_default(), TYPE_ANNOTATIONS)
        },
    }
}

bypassed_exports! {
    JVM_GetClassDeclaredFields JVM_GetClassDeclaredMethods JVM_GetClassDeclaredConstructors JVM_IsRecord
    JVM_GetRecordComponents JVM_GetMethodParameters JVM_GetMethodTypeAnnotations JVM_GetFieldTypeAnnotations
}

const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

/// The flags that a class file can give a field, and a method.
pub const FIELD_FLAGS: i32 = 0x50df;
pub const METHOD_FLAGS: i32 = 0x1dff;

/// Class files older than this have no annotations or generic signatures.
const FIRST_ANNOTATED_VERSION: u16 = 49;

fn is_annotated(class: ClassRef) -> bool {
    class.file().is_some_and(|file| file.major >= FIRST_ANNOTATED_VERSION)
}

pub(super) fn attribute_bytes(
    thread: &Thread,
    class: ClassRef,
    attributes: Attributes,
    name: &str,
) -> JResult<Option<Handle>> {
    let body = attributes.find(class.pool(), name).filter(|_| is_annotated(class));
    body.map(|body| thread.new_primitive_array(vm_classfile::BasicType::Byte, body)).transpose()
}

fn signature(class: ClassRef, attributes: Attributes<'static>) -> Option<Utf8<'static>> {
    attributes.signature(class.pool()).filter(|_| is_annotated(class))
}

/// The field that a `java.lang.reflect.Field` stands for.
pub fn field_of_object(object: Handle) -> FieldRef {
    let holder = object.raw().get_reference(field_of!(object.class(), "clazz")).mirrored_class();
    &holder.fields[object.get::<i32>(field_of!(object.class(), "slot")) as usize]
}

/// The method that a `Method` or `Constructor` stands for.
pub fn method_of_object(object: Handle) -> MethodRef {
    let class = object.class();
    let offset = |name| class.field_named(name).expect("every supported JDK has the field").offset;
    let (holder, slot) = (offset("clazz"), offset("slot"));
    &object.raw().get_reference(holder).mirrored_class().methods[object.get::<i32>(slot) as usize]
}

fn slot_of<T>(members: &[T], member: &T) -> i32 {
    members.element_offset(member).expect("the class owns its members") as i32
}

/// A new `java.lang.reflect.Field`.
pub fn field_object(thread: &Thread, field: FieldRef) -> JResult<Handle> {
    let (holder, attributes) = (field.class(), field.attributes.unwrap_or_default());
    Ok(instance!(thread, "java/lang/reflect/Field", {
        "clazz" => holder,
        "slot" => slot_of(&holder.fields, field),
        "name" => thread.intern_utf8(field.name),
        "type" => thread.load_type(holder.loader, field.descriptor),
        "modifiers" => i32::from(field.flags.bits()) & FIELD_FLAGS,
        "trustedFinal" => field.is_trusted_final(),
        "signature" => signature(holder, attributes),
        "annotations" => attribute_bytes(thread, holder, attributes, ANNOTATIONS),
    }))
}

/// A new `Method`, or `Constructor` for a constructor.
pub fn method_object(thread: &Thread, method: MethodRef) -> JResult<Handle> {
    let (holder, attributes) = (method.class(), method.member.attributes);
    let parameters = method.descriptor().parameters().map(|parameter| thread.load_type(holder.loader, parameter));
    let parameters = parameters.collect::<JResult<Vec<_>>>()?;
    let result = thread.load_type(holder.loader, method.descriptor().result())?;
    let thrown = method.member.exceptions(holder.pool()).into_iter();
    let thrown = thrown.map(|index| thread.load_class(holder.loader, holder.pool().class_name(index)));
    let thrown = thrown.collect::<JResult<Vec<_>>>()?;
    let bytes = |name| attribute_bytes(thread, holder, attributes, name);
    macro_rules! executable {
        ($class:literal, { $($own:tt)* }) => {
            instance!(thread, $class, {
                "clazz" => holder,
                "slot" => slot_of(holder.methods, method),
                "parameterTypes" => class_array(thread, &parameters),
                "exceptionTypes" => class_array(thread, &thrown),
                "modifiers" => i32::from(method.flags().bits()) & METHOD_FLAGS,
                "signature" => signature(holder, attributes),
                "annotations" => bytes(ANNOTATIONS),
                "parameterAnnotations" => bytes("RuntimeVisibleParameterAnnotations"),
                $($own)*
            })
        };
    }
    let object = match method.is_constructor() {
        true => executable!("java/lang/reflect/Constructor", {}),
        false => executable!("java/lang/reflect/Method", {
            "name" => thread.intern_utf8(method.name()),
            "returnType" => result,
            "annotationDefault" => bytes("AnnotationDefault"),
        }),
    };
    super::accessors::preset_accessor(thread, method, object).map(|()| object)
}

fn declared_fields(thread: &Thread, class: ClassRef, only_public: bool) -> JResult<Handle> {
    class.link(thread)?;
    let is_wanted = |field: &FieldRef| !field.is_injected && (field.flags.is_public() || !only_public);
    let fields: Vec<_> = class.fields.iter().filter(is_wanted).collect();
    let element = class!(thread, "java/lang/reflect/Field")?;
    thread.new_array_from(element, fields, |field| field_object(thread, field).map(Some))
}

fn declared_methods(thread: &Thread, class: ClassRef, only_public: bool) -> JResult<Handle> {
    let element = class!(thread, "java/lang/reflect/Method")?;
    let is_shown = |method: MethodRef| !method.name().starts_with(b"<") && !crate::invoke::is_call_site_target(method);
    declared_executables(thread, class, only_public, element, is_shown)
}

fn declared_constructors(thread: &Thread, class: ClassRef, only_public: bool) -> JResult<Handle> {
    let element = class!(thread, "java/lang/reflect/Constructor")?;
    declared_executables(thread, class, only_public, element, |method| method.is_constructor())
}

fn declared_executables(
    thread: &Thread,
    class: ClassRef,
    only_public: bool,
    element: ClassRef,
    is_of_kind: fn(MethodRef) -> bool,
) -> JResult<Handle> {
    class.link(thread)?;
    let is_wanted = |&method: &MethodRef| is_of_kind(method) && (method.flags().is_public() || !only_public);
    let methods: Vec<_> = class.methods.iter().filter(is_wanted).collect();
    thread.new_array_from(element, methods, |method| method_object(thread, method).map(Some))
}

fn parameters(thread: &Thread, executable: Handle) -> JResult<Option<Handle>> {
    let method = method_of_object(executable);
    let pool = method.class().pool();
    let Some(parameters) = method.member.method_parameters(pool) else { return Ok(None) };
    let name = |index: u16| match pool.tag(index) {
        _ if index == 0 => Ok(None),
        tag::UTF8 => Ok(Some(pool.utf8(index))),
        _ if usize::from(index) < pool.len() => {
            Err(thread.throw(IllegalArgumentException, "Wrong type at constant pool index"))
        }
        _ => Err(thread.throw(IllegalArgumentException, "Constant pool index out of bounds")),
    };
    let element = class!(thread, "java/lang/reflect/Parameter")?;
    let array = thread.new_array_from(element, parameters.iter().enumerate(), |(index, parameter)| {
        Ok(Some(instance!(thread, "java/lang/reflect/Parameter", {
            "name" => name(parameter.name_index),
            "modifiers" => i32::from(parameter.flags),
            "executable" => executable,
            "index" => index as i32,
        })))
    });
    array.map(Some)
}

fn record_components(thread: &Thread, class: ClassRef) -> JResult<Option<Handle>> {
    let Some(components) = class.file().and_then(|file| file.record_components()) else { return Ok(None) };
    let element = class!(thread, "java/lang/reflect/RecordComponent")?;
    thread
        .new_array_from(element, components, |component| record_component(thread, class, component).map(Some))
        .map(Some)
}

fn record_component(thread: &Thread, class: ClassRef, component: RecordComponent<'static>) -> JResult<Handle> {
    let accessor = class.declared_method(component.name, Utf8(&[b"()", component.descriptor.0].concat()));
    Ok(instance!(thread, "java/lang/reflect/RecordComponent", {
        "clazz" => class,
        "name" => thread.intern_utf8(component.name),
        "type" => thread.load_type(class.loader, component.descriptor),
        "accessor" => accessor.map(|accessor| method_object(thread, accessor)).transpose(),
        "signature" => signature(class, component.attributes).map(|text| thread.intern_utf8(text)).transpose(),
        "annotations" => attribute_bytes(thread, class, component.attributes, ANNOTATIONS),
        "typeAnnotations" => attribute_bytes(thread, class, component.attributes, TYPE_ANNOTATIONS),
    }))
}
