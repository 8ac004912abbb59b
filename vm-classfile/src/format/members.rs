//! Checks of fields and methods (JVMS 4.5, 4.6).

use super::attributes::Owner;
use super::long_texts::Question::ParameterSlots;
use super::{Checked, Checker, first_repeat};
use crate::{FormatError, Member, MethodDescriptor, tag};

const MAX_ARGUMENT_SLOTS: usize = 255;

impl<'a> Checker<'_, 'a> {
    pub(super) fn fields(&self) -> Checked {
        for field in &self.class.fields {
            self.field_modifiers(field.flags)?;
            self.field(field.name, field.descriptor)?;
            let mut has_value = false;
            self.attributes(Owner::Field, field.attributes, |name, body| {
                if name == b"ConstantValue" && field.flags.is_static() {
                    require!(self, !std::mem::replace(&mut has_value, true), "Duplicate ConstantValue attribute");
                    self.constant_value(field, body)?;
                }
                Ok(())
            })?;
        }
        self.distinct("field", &self.class.fields)
    }

    fn constant_value(&self, field: &Member<'_>, body: &[u8]) -> Checked {
        let [index] = self.fixed("ConstantValue", body)?;
        let in_pool = (1..self.pool.len()).contains(&index.into());
        require!(self, in_pool, "Bad initial value index {index} in ConstantValue attribute");
        let wanted = match field.descriptor.0 {
            b"Z" | b"B" | b"C" | b"S" | b"I" => Some(tag::INTEGER),
            b"J" => Some(tag::LONG),
            b"F" => Some(tag::FLOAT),
            b"D" => Some(tag::DOUBLE),
            b"Ljava/lang/String;" => Some(tag::STRING),
            _ => None,
        };
        require!(self, wanted == Some(self.pool.tag(index)), "Inconsistent constant value type");
        Ok(())
    }

    pub(super) fn methods(&self) -> Checked {
        self.class.methods.iter().try_for_each(|method| self.declared_method(method))?;
        self.distinct("method", &self.class.methods)
    }

    fn declared_method(&self, method: &Member<'a>) -> Checked {
        let constructs_interface = self.class.flags.is_interface() && method.name == "<init>";
        require!(self, !constructs_interface, "Interface cannot have a method named <init>");
        self.method(method.name, method.descriptor)?;
        self.method_modifiers(method)?;
        self.descriptor_suits_name(method.name, method.descriptor)?;
        let parameters =
            self.texts.ask(ParameterSlots, method.descriptor, |text| MethodDescriptor(text).parameter_slots());
        let arguments = parameters + usize::from(!method.flags.is_static());
        require!(self, arguments <= MAX_ARGUMENT_SLOTS, "Too many arguments in method signature");

        let needs_code = !method.flags.is_native() && !method.flags.is_abstract();
        let mut has_code = false;
        self.attributes(Owner::Method, method.attributes, |name, body| match name {
            b"Code" => {
                require!(self, needs_code, "Code attribute in native or abstract methods");
                has_code = true;
                self.code(body, arguments)
            }
            b"Exceptions" => self.class_list("Exceptions", body, "Exception name has bad type at constant pool #"),
            b"MethodParameters" => {
                let fits = body.first().is_some_and(|&count| body.len() == 1 + 4 * usize::from(count));
                require!(self, fits, "Invalid MethodParameters method attribute length {}", body.len());
                Ok(())
            }
            _ => Ok(()),
        })?;
        require!(self, has_code == needs_code, "Absent Code attribute in method that is not native or abstract");
        Ok(())
    }

    fn distinct(&self, what: &str, members: &[Member<'a>]) -> Checked {
        let signature = |member: &Member<'a>| [member.name, member.descriptor].map(|text| self.texts.key(text));
        let Some(Member { name, descriptor, .. }) = first_repeat(members.iter(), signature) else {
            return Ok(());
        };
        let problem = format!("Duplicate {what} name \"{name}\" with signature \"{descriptor}\"");
        Err(FormatError::in_class(problem, self.class.name))
    }
}
