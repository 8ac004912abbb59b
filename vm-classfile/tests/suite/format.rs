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
        patched(200, 10, &[2]),
        patched(56, 4, &[0, 1]),
        patched(56, 4, &[255, 255]),
        patched(jdk::limits().newest_major, 4, &[255, 255]),
        [patched(52, 0, &[]), vec![0]].concat(),
        assemble(52, "a.b()V", "return"),
        assemble(48, "a-b()V", "return"),
        assemble(52, "f(V)V", "return"),
        assemble(52, "f(IL;)V", "return"),
        assemble(52, "f()[La[b;", "return"),
        assemble(48, "f(L;)V", "return"),
        assemble(52, &format!("f({}I)V", "[".repeat(256)), "return"),
        assemble(52, "<init>()I", "return"),
        assemble(52, "f(JJJJ)V", "return"),
        assemble(52, "f()V", ""),
        assemble(52, "f()V", "new C=a//b"),
        assemble(48, "f()V", "return new C=a/"),
        assemble(52, "f()V", "invokespecial M=A.<init>:()I"),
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

/// Reading the long texts once for each use would take minutes.
#[test]
fn long_texts_can_be_named_from_everywhere() {
    let words = |values: &[u16]| values.iter().flat_map(|value| value.to_be_bytes()).collect::<Vec<_>>();
    let text = |text: &str| [vec![tag::UTF8], words(&[text.len() as u16]), text.into()].concat();
    let class_with_methods = |names: &[u16]| {
        let long = "é".repeat(32_000);
        let mut pool = vec![text("A"), text("java/lang/Object"), vec![tag::CLASS, 0, 1], vec![tag::CLASS, 0, 2]];
        pool.extend([text(&format!("(L{long};)V")), text(&long), text(&long)]);
        pool.extend((0..30_000).flat_map(|number| [text(&format!("m{number}")), vec![tag::NAME_AND_TYPE, 0, 6, 0, 5]]));
        let methods = names.iter().flat_map(|&name| words(&[0x401, name, 5, 0])).collect();
        let (header, outline) =
            ([0xcafe, 0xbabe, 0, 48, pool.len() as u16 + 1], [0x421, 3, 4, 0, 0, names.len() as u16]);
        [words(&header), pool.concat(), words(&outline), methods, words(&[0])].concat()
    };
    let check = |names: &[u16]| check_format(&ClassFile::parse(&class_with_methods(names)).unwrap(), &jdk::limits());
    assert_eq!(check(&Vec::from_iter((6..60_000).step_by(2))), Ok(()));
    assert!(check(&[6, 7]).unwrap_err().message.starts_with("Duplicate method name"));
}
