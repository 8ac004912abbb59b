//! The `equals`, `hashCode` and `toString` of records.

use super::class_writer::CodeWriter;
use super::concatenation::{ARGUMENT_TAG, CONSTANT_TAG, MAX_SLOTS};
use super::conversions::wrapper;
use super::{Site, accessible_type};
use vm_classfile::BasicType::*;
use vm_classfile::{Constant, Utf8, reference_kind};
use vm_core::engines::LinkedInvoker;
use vm_core::{ClassRef, FieldRef, JResult, vm};

const OBJECTS: &str = "java/util/Objects";
/// As many as a constructor can take.
const MAX_COMPONENTS: usize = 254;

pub fn link(site: &Site) -> JResult<Option<LinkedInvoker>> {
    let (&Site { thread, caller: record, .. }, known) = (site, vm().known());
    let [class, names, getters @ ..] = &site.arguments[..] else { return Ok(None) };
    let (Constant::Class(class), Constant::String(names)) = (site.constant(*class), site.constant(*names)) else {
        return Ok(None);
    };
    let fields: Option<Vec<_>> = getters.iter().map(|&getter| own_field(site, getter)).collect();
    let fields = fields.filter(|fields| class == record.name && fields.len() <= MAX_COMPONENTS);
    let (Some(fields), Some(mut class)) = (fields, site.nestmate("$$ObjectMethod")) else { return Ok(None) };
    fields.iter().try_for_each(|field| accessible_type(thread, record, field.descriptor).map(drop))?;
    let are_names_plain = fields.iter().map(|field| field.name.0).collect::<Vec<_>>().join(&b';') == names.0;
    let signature = &site.signature;
    let is = |name: &str, parameters: &[ClassRef], result| {
        site.name == name && signature.parameters == parameters && signature.result == result
    };
    if is("equals", &[record, known.object], known.primitive(Boolean)) {
        class.target(signature.descriptor, |code| write_equals(code, record, &fields));
    } else if is("hashCode", &[record], known.primitive(Int)) {
        class.target(signature.descriptor, |code| write_hash_code(code, &fields));
    } else if is("toString", &[record], known.string) && are_names_plain {
        let name = thread.call_virtual(record.mirror(), "getSimpleName", "()Ljava/lang/String;", &[])?;
        let name = name.object().map(|name| name.modified_utf8()).unwrap_or_default();
        let Some(recipe) = recipe(&name, &fields) else { return Ok(None) };
        class.target(signature.descriptor, |code| write_to_string(code, Utf8(&recipe), &fields));
    } else {
        return Ok(None);
    }
    site.define_nestmate(class).map(Some)
}

/// The instance field of the caller that a method handle constant reads.
fn own_field(site: &Site, getter: u16) -> Option<FieldRef> {
    let Constant::MethodHandle { kind: reference_kind::GET_FIELD, member } = site.constant(getter) else { return None };
    let (caller, member) = (site.caller, site.caller.pool().member(member));
    let field = caller.declared_field(member.name, member.descriptor)?;
    (caller.pool().class_name(member.class) == caller.name && !field.is_static()).then_some(field)
}

impl CodeWriter<'_> {
    fn get(&mut self, field: FieldRef) -> &mut Self {
        self.field("getfield", field.class().name, field.name, field.descriptor)
    }
}

/// It compares the last component first, as the JDK does.
fn write_equals(code: &mut CodeWriter, record: ClassRef, fields: &[FieldRef]) {
    let is_same = code.op("aload_0").op("aload_1").branch("if_acmpeq");
    let mut differences = vec![code.op("aload_1").typed("instanceof", record.name).branch("ifeq")];
    for &field in fields.iter().rev() {
        code.op("aload_0").get(field).op("aload_1").typed("checkcast", record.name).get(field);
        differences.push(match field.basic_type {
            Reference => {
                code.call("invokestatic", OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z").branch("ifeq")
            }
            real @ (Float | Double) => {
                let descriptor = format!("({0}{0})I", field.descriptor);
                code.call("invokestatic", wrapper(real), "compare", &descriptor).branch("ifne")
            }
            Long => code.op("lcmp").branch("ifne"),
            _ => code.branch("if_icmpne"),
        });
    }
    code.land([is_same]).op("iconst_1").op("ireturn");
    code.land(differences).op("iconst_0").op("ireturn");
}

fn write_hash_code(code: &mut CodeWriter, fields: &[FieldRef]) {
    code.op("iconst_0");
    for &field in fields {
        code.int(31).op("imul").op("aload_0").get(field);
        match field.basic_type {
            Reference => code.call("invokestatic", OBJECTS, "hashCode", "(Ljava/lang/Object;)I"),
            primitive => code.call("invokestatic", wrapper(primitive), "hashCode", &format!("({})I", field.descriptor)),
        }
        .op("iadd");
    }
    code.op("ireturn");
}

/// The recipe for concatenating the fields' values to the record's text, if there can be one.
fn recipe(record_name: &[u8], fields: &[FieldRef]) -> Option<Vec<u8>> {
    let components: Vec<_> = fields.iter().map(|field| [field.name.0, &[b'=', ARGUMENT_TAG]].concat()).collect();
    let recipe = [record_name, b"[", &components.join(&b", "[..]), b"]"].concat();
    let tags = recipe.iter().filter(|byte| matches!(**byte, ARGUMENT_TAG | CONSTANT_TAG)).count();
    let slots: usize = fields.iter().map(|field| field.basic_type.slots()).sum();
    (tags == fields.len() && slots <= MAX_SLOTS && u16::try_from(recipe.len()).is_ok()).then_some(recipe)
}

fn write_to_string(code: &mut CodeWriter, recipe: Utf8, fields: &[FieldRef]) {
    let types: Vec<_> = fields.iter().map(|field| field.basic_type).collect();
    fields.iter().fold(code, |code, field| code.op("aload_0").get(field)).concatenate(recipe, &types).op("areturn");
}
