//! The messages of `NullPointerException`s are HotSpot's, with and without local variable names.

use std::fs;

use vm_classfile::*;

use crate::jdk;

fn assert_same_messages(debug_option: &str) {
    let folder = jdk::scratch();
    jdk::run("javac", &[&debug_option, &"-d", &folder.path(), &jdk::java_source("NullPointers.java")]);
    let report = jdk::run("java", &[&"-cp", &folder.path(), &"NullPointers"]);
    let bytes = fs::read(folder.path().join("NullPointers.class")).unwrap();
    let class = ClassFile::parse(&bytes).unwrap();
    assert_eq!(report.lines().count(), 39);
    let mut wrong = String::new();
    for (name, expected) in report.lines().map(|line| line.split_once(' ').unwrap()) {
        let method = class.methods.iter().find(|method| method.name == name).unwrap();
        let code = method.code(&class.pool).unwrap();
        // Java cannot see which instruction threw, so any in the method may give the message.
        let message = |(bci, _)| null_pointer_message(&class, method, &code, bci);
        let messages: Vec<_> = code.instructions().filter_map(message).collect();
        if !messages.iter().any(|message| message == expected) {
            wrong += &format!("{name}: {expected}\n  not among {messages:?}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn with_variable_names() {
    assert_same_messages("-g");
}

#[test]
fn without_variable_names() {
    assert_same_messages("-g:none");
}
