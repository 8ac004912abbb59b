//! Switches whose labels are all type patterns. The site takes the selector and the index of the first label to try.
//! It gives the index of the label that matches, their count if none does, or -1 for null.

use super::Site;
use vm_classfile::{BasicType, Constant};
use vm_core::engines::LinkedInvoker;
use vm_core::{JResult, vm};

/// More would make the method too long.
const MAX_LABELS: usize = 1000;

pub fn link(site: &Site) -> JResult<Option<LinkedInvoker>> {
    let (signature, labels, known) = (&site.signature, &site.arguments, vm().known());
    let int = known.primitive(BasicType::Int);
    let is_plain = matches!(signature.parameters[..], [selector, first] if !selector.is_primitive() && first == int)
        && signature.result == int
        && labels.len() <= MAX_LABELS
        && labels.iter().all(|&label| matches!(site.constant(label), Constant::Class(_)));
    let Some(mut class) = site.nestmate("$$TypeSwitch").filter(|_| is_plain) else { return Ok(None) };
    let types = labels.iter().map(|&label| site.thread.resolve_class(site.caller, label));
    let (types, count) = (types.collect::<JResult<Vec<_>>>()?, labels.len() as i16);
    class.target(signature.descriptor, |code| {
        code.op("iload_1").int(count + 1).call("invokestatic", "java/util/Objects", "checkIndex", "(II)I").op("pop");
        let is_object = code.op("aload_0").branch("ifnonnull");
        code.op("iconst_m1").op("ireturn").land([is_object]);
        for (index, label) in (0..).zip(types) {
            let is_passed = code.op("iload_1").int(index).branch("if_icmpgt");
            let is_other = code.op("aload_0").typed("instanceof", label.name).branch("ifeq");
            code.int(index).op("ireturn").land([is_passed, is_other]);
        }
        code.int(count).op("ireturn");
    });
    site.define_nestmate(class).map(Some)
}
