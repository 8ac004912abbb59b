//! Text, descriptors, attributes, decoding and printing.

use vm_classfile::*;

use crate::assembler::assemble;
use crate::jdk;

#[test]
fn any_utf16_survives_modified_utf8() {
    assert_eq!(encode_utf16(&[0, 0x41, 0xe9, 0xd83d]), [0xc0, 0x80, 0x41, 0xc3, 0xa9, 0xed, 0xa0, 0xbd]);
    let units: Vec<u16> = (0..=u16::MAX).collect();
    assert_eq!(Utf8(&encode_utf16(&units)).to_utf16(), units);
    assert_eq!(Utf8(&encode_utf16(&"a/😀".encode_utf16().collect::<Vec<_>>())).dotted(), "a.😀");
}

#[test]
fn descriptors_may_name_classes_with_parentheses() {
    let descriptor = MethodDescriptor("(J[[La)b;D)Lc);".into());
    assert_eq!(descriptor.parameters().map(java_type_name).collect::<Vec<_>>(), ["long", "a)b[][]", "double"]);
    assert_eq!((descriptor.parameter_slots(), descriptor.result()), (5, "Lc);".into()));
    assert_eq!(descriptor.result_type(), BasicType::Reference);
    assert_eq!(MethodDescriptor("()[I".into()).result_type(), BasicType::Reference);
    assert_eq!(MethodDescriptor("()V".into()).result_type(), BasicType::Void);
}

#[test]
fn attributes_of_library_classes() {
    let class = |name: &str| &jdk::CLASSES[name.as_bytes()];
    let (entry, integer) = (class("java/util/Map$Entry"), class("java/lang/Integer"));
    assert_eq!(entry.source_file(), Some("Map.java".into()));
    assert_eq!(entry.pool.class_name(entry.nest_host().unwrap()), "java/util/Map");
    assert_eq!(entry.inner_classes().find(|row| row.inner == entry.this_class).unwrap().name, Some("Entry".into()));
    assert_eq!(entry.pool.tag(entry.bootstrap_method(0).handle), tag::METHOD_HANDLE);
    let size = integer.fields.iter().find(|field| field.name == "SIZE").unwrap();
    assert_eq!(integer.pool.get(size.constant_value(&integer.pool).unwrap()), Constant::Integer(32));
    assert!(class("java/lang/constant/ConstantDesc").permitted_subclasses().is_some_and(|list| list.len() > 5));
    assert!(jdk::CLASSES.values().filter_map(ClassFile::record_components).flatten().count() > 0);
    let deprecated = class("java/lang/Deprecated");
    let annotations: Vec<_> = deprecated.attributes.annotation_types(&deprecated.pool).collect();
    assert_eq!((annotations.len(), annotations[2]), (3, "Ljava/lang/annotation/Target;".into()));
}

#[test]
fn variants_of_an_instruction_decode_alike() {
    use Instruction::*;
    let text = "a: dload_3 dload 3 wide 24 0 3 wide 132 1 0 255 254 goto_w @@a sipush 255 255 f2l i2c dcmpg lushr ifnonnull @a";
    let bytes = assemble(52, "f()V", text);
    let class = ClassFile::parse(&bytes).unwrap();
    let decoded: Vec<_> = class.methods[0].code(&class.pool).unwrap().instructions().map(|(_, it)| it).collect();
    assert_eq!(decoded[..3], [Load(Kind::Double, 3); 3]);
    assert_eq!(decoded[3..6], [Increment(256, -2), Goto(Bci(0)), Int(-1)]);
    assert_eq!(decoded[6..8], [Convert(Kind::Float, BasicType::Long), Convert(Kind::Int, BasicType::Char)]);
    assert_eq!(decoded[8..10], [Compare(Kind::Double, 1), Binary(Kind::Long, BinaryOp::Ushr)]);
    assert_eq!(decoded[10..], [IfZero(Kind::Reference, Condition::Ne, Bci(0))]);
}

#[test]
fn a_method_is_listed_with_its_tables() {
    let text = "a: getstatic F=Test.x:I lookupswitch pad @@b 0 0 0 1 0 0 0 7 @@a b: wide 21 0 1 h: athrow \
                | catch a b h any | line a 10";
    let bytes = assemble(52, "f()V", text);
    let class = ClassFile::parse(&bytes).unwrap();
    let expected = "\
method f()V
  flags: (0x0008) static
  Code: stack=4, locals=6
       0: getstatic #11 // Field Test.x:I
       3: lookupswitch { 7: 0, default: 20 }
      20: iload_w 1
      24: athrow
  Exception table:
    from    to  target  type
       0    20      24  any
  LineNumberTable:
    line 10: 0
";
    assert_eq!(print::method(&class, &class.methods[0]).to_string(), expected);
}
