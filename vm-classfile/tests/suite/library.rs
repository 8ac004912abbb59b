//! Every class of `java.base` passes every stage.

use vm_classfile::*;

use crate::jdk;
use crate::verdict::Base;

fn assert_verifies(class: &ClassFile<'_>) {
    assert_eq!(verify(class, &mut Base { is_inside: true, ..Base::under(class) }), Ok(()));
}

#[test]
fn every_class_is_well_formed_and_type_checks() {
    assert!(jdk::CLASSES.len() > 5000);
    for class in jdk::CLASSES.values() {
        assert_eq!(check_format(class, &jdk::limits()), Ok(()));
        assert_verifies(class);
    }
}

#[test]
fn every_class_without_newer_calls_verifies_by_inference_too() {
    let is_old = |class: &&ClassFile<'_>| {
        let instructions =
            class.methods.iter().filter_map(|method| method.code(&class.pool)).flat_map(|code| code.instructions());
        instructions.into_iter().all(|(_, instruction)| match instruction {
            Instruction::Invoke(InvokeKind::Static | InvokeKind::Special, index) => {
                class.pool.tag(index) == tag::METHOD
            }
            _ => true,
        })
    };
    for class in jdk::CLASSES.values().filter(is_old) {
        assert_verifies(&ClassFile { major: 49, ..class.clone() });
    }
}

#[test]
fn every_method_has_a_consistent_flow() {
    jdk::CLASSES.values().for_each(crate::flow::assert_consistent);
}

#[test]
fn relocated_classes_read_the_same() {
    let copy = |bytes: &[u8]| -> &[u8] { bytes.to_vec().leak() };
    for class in jdk::CLASSES.values().step_by(50) {
        assert_eq!(print::class(&class.clone().relocate(copy, copy)).to_string(), print::class(class).to_string());
    }
}
