//! The commonest refusals at definition have HotSpot's very words.

use vm_classfile::*;

use crate::assembler::assemble;
use crate::{jdk, verdict};

#[test]
fn messages_are_hotspots() {
    let patched = |major, offset: usize, patch: &[u8]| {
        let mut bytes = assemble(major, "f()V", "return");
        bytes[offset..][..patch.len()].copy_from_slice(patch);
        bytes
    };
    let classes = [
        patched(52, 0, b"oops"),
        patched(52, 10, &[2]),
        patched(44, 0, &[]),
        patched(200, 0, &[]),
        patched(56, 4, &[0, 1]),
        patched(56, 4, &[255, 255]),
        patched(jdk::limits().newest_major, 4, &[255, 255]),
        [patched(52, 0, &[]), vec![0]].concat(),
        assemble(52, "a.b()V", "return"),
        assemble(48, "a-b()V", "return"),
        assemble(52, "f(V)V", "return"),
        assemble(52, "<init>()I", "return"),
        assemble(52, "f(JJJJ)V", "return"),
        assemble(52, "f()V", ""),
        assemble(52, "f()V", "new C=a//b"),
        assemble(52, "f()V", "a: return | catch a a a any"),
    ];
    for (bytes, theirs) in classes.iter().zip(verdict::hotspots(&classes)) {
        // HotSpot is not told the name that it is to expect.
        let [ours, theirs] =
            [verdict::ours(bytes), theirs].map(|it| (it.kind, it.message.replace("<Unknown>", "Test")));
        assert_eq!(ours, theirs);
    }
}

#[test]
fn an_early_error_can_be_given_the_requested_name() {
    let error = ClassFile::parse(&[0; 10]).unwrap_err().naming("a/B");
    assert_eq!(error.message, "Incompatible magic value 0 in class file a/B");
}
