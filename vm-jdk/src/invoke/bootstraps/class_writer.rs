//! Writes the class file of a final, synthetic subclass of `Object`. Its users keep within the format's limits.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;
use vm_classfile::{AccessFlags, BasicType, Kind, MethodDescriptor, Utf8, mnemonics, reference_kind, tag};

const MAJOR_VERSION: u16 = 61;
/// The operand stack that a method may use beyond the arguments of its longest call.
const SPARE_STACK: usize = 6;
const SAME_FRAME_EXTENDED: u8 = 251;

pub struct ClassWriter {
    pub name: Vec<u8>,
    /// The entries with their indices. None takes two.
    constants: FxHashMap<Vec<u8>, u16>,
    pool: Table,
    interfaces: Table,
    fields: Table,
    methods: Table,
    bootstraps: Table,
}

/// Items that a count comes in front of.
#[derive(Default)]
struct Table {
    count: u16,
    bytes: Vec<u8>,
}

impl Table {
    fn push(&mut self, item: &[u8]) {
        self.count += 1;
        self.bytes.extend(item);
    }

    fn counted(self) -> Vec<u8> {
        [words(&[self.count]), self.bytes].concat()
    }
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

impl ClassWriter {
    pub fn new(name: Vec<u8>) -> ClassWriter {
        let (constants, interfaces, fields, methods, bootstraps) = Default::default();
        let pool = Table { count: 1, bytes: Vec::new() };
        ClassWriter { name, constants, pool, interfaces, fields, methods, bootstraps }
    }

    fn constant(&mut self, tag: u8, payload: &[u8]) -> u16 {
        *self.constants.entry([&[tag], payload].concat()).or_insert_with_key(|entry| {
            self.pool.push(entry);
            self.pool.count - 1
        })
    }

    fn utf8(&mut self, text: Utf8) -> u16 {
        self.constant(tag::UTF8, &[&words(&[text.len() as u16]), text.0].concat())
    }

    /// A constant that only wraps a text.
    fn named(&mut self, tag: u8, text: Utf8) -> u16 {
        let text = self.utf8(text);
        self.constant(tag, &words(&[text]))
    }

    fn name_and_type(&mut self, name: Utf8, descriptor: Utf8) -> u16 {
        let parts = words(&[self.utf8(name), self.utf8(descriptor)]);
        self.constant(tag::NAME_AND_TYPE, &parts)
    }

    fn member(&mut self, tag: u8, class: Utf8, name: Utf8, descriptor: Utf8) -> u16 {
        let parts = words(&[self.named(tag::CLASS, class), self.name_and_type(name, descriptor)]);
        self.constant(tag, &parts)
    }

    fn attribute(&mut self, name: &str, body: &[u8]) -> Vec<u8> {
        [words(&[self.utf8(name.into())]), sized(body)].concat()
    }

    pub fn interface(&mut self, name: Utf8) {
        let index = self.named(tag::CLASS, name);
        self.interfaces.push(&words(&[index]));
    }

    pub fn field(&mut self, flags: AccessFlags, name: Utf8, descriptor: Utf8) {
        let field = words(&[flags.bits(), self.utf8(name), self.utf8(descriptor), 0]);
        self.fields.push(&field);
    }

    pub fn method(&mut self, flags: AccessFlags, name: Utf8, descriptor: Utf8, write: impl FnOnce(&mut CodeWriter)) {
        let locals = MethodDescriptor(descriptor).parameter_slots() + usize::from(!flags.is_static());
        let mut code = CodeWriter { class: self, bytes: Vec::new(), locals, longest_call: 0, labels: Vec::new() };
        write(&mut code);
        let body = code.finish();
        let head = words(&[flags.bits(), self.utf8(name), self.utf8(descriptor), 1]);
        let method = [head, self.attribute("Code", &body)].concat();
        self.methods.push(&method);
    }

    pub fn finish(mut self) -> Vec<u8> {
        let name = std::mem::take(&mut self.name);
        let flags = AccessFlags::FINAL | AccessFlags::SUPER | AccessFlags::SYNTHETIC;
        let [this, superclass] = [Utf8(&name), "java/lang/Object".into()].map(|name| self.named(tag::CLASS, name));
        let (head, outline) = (words(&[0xcafe, 0xbabe, 0, MAJOR_VERSION]), words(&[flags.bits(), this, superclass]));
        let bootstraps = std::mem::take(&mut self.bootstraps).counted();
        let attributes = Table { count: 1, bytes: self.attribute("BootstrapMethods", &bootstraps) };
        let members = [self.interfaces, self.fields, self.methods, attributes].map(Table::counted).concat();
        [head, self.pool.counted(), outline, members].concat()
    }
}

pub struct CodeWriter<'a> {
    class: &'a mut ClassWriter,
    bytes: Vec<u8>,
    locals: usize,
    longest_call: usize,
    /// The branch targets, in order.
    labels: Vec<usize>,
}

/// A forward branch that has yet to land.
#[must_use]
pub struct Branch(usize);

/// The letter that starts the mnemonics for a type; none for `void`.
pub fn prefix(basic_type: BasicType) -> &'static str {
    match basic_type.kind() {
        Some(Kind::Int) => "i",
        Some(Kind::Long) => "l",
        Some(Kind::Float) => "f",
        Some(Kind::Double) => "d",
        Some(Kind::Reference) => "a",
        None => "",
    }
}

impl CodeWriter<'_> {
    pub fn op(&mut self, mnemonic: &str) -> &mut Self {
        static OPCODES: LazyLock<FxHashMap<&str, u8>> = LazyLock::new(|| mnemonics().zip(0..).collect());
        self.bytes.push(OPCODES[mnemonic]);
        self
    }

    fn op_with(&mut self, mnemonic: &str, operand: u16) -> &mut Self {
        self.op(mnemonic).bytes.extend(operand.to_be_bytes());
        self
    }

    pub fn load(&mut self, basic_type: BasicType, slot: usize) -> &mut Self {
        self.op("wide").op_with(&[prefix(basic_type), "load"].concat(), slot as u16).narrow(slot)
    }

    pub fn store(&mut self, basic_type: BasicType, slot: usize) -> &mut Self {
        self.locals = self.locals.max(slot + basic_type.slots());
        self.op("wide").op_with(&[prefix(basic_type), "store"].concat(), slot as u16).narrow(slot)
    }

    /// Shortens the `wide` instruction just written, since the compiler inlines by size.
    fn narrow(&mut self, slot: usize) -> &mut Self {
        if let Ok(slot) = u8::try_from(slot) {
            let start = self.bytes.len() - 4;
            self.bytes.splice(start.., [self.bytes[start + 1], slot]);
        }
        self
    }

    /// Loads the parameters of `descriptor`, which start at `slot`.
    pub fn load_parameters(&mut self, descriptor: Utf8, mut slot: usize) -> &mut Self {
        for parameter in MethodDescriptor(descriptor).parameter_types() {
            self.load(parameter, slot);
            slot += parameter.slots();
        }
        self
    }

    pub fn return_value(&mut self, basic_type: BasicType) {
        self.op(&[prefix(basic_type), "return"].concat());
    }

    pub fn int(&mut self, value: i16) -> &mut Self {
        self.op_with("sipush", value as u16)
    }

    pub fn string(&mut self, text: Utf8) -> &mut Self {
        let index = self.class.named(tag::STRING, text);
        self.op_with("ldc_w", index)
    }

    /// An instruction whose operand is a class.
    pub fn typed(&mut self, mnemonic: &str, class: Utf8) -> &mut Self {
        let index = self.class.named(tag::CLASS, class);
        self.op_with(mnemonic, index)
    }

    pub fn field(&mut self, mnemonic: &str, class: Utf8, name: Utf8, descriptor: Utf8) -> &mut Self {
        let index = self.class.member(tag::FIELD, class, name, descriptor);
        self.op_with(mnemonic, index)
    }

    /// Calls a method of a class.
    pub fn call(&mut self, mnemonic: &str, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.invoke(mnemonic, tag::METHOD, class.into(), name.into(), descriptor.into())
    }

    pub fn invoke(&mut self, mnemonic: &str, tag: u8, class: Utf8, name: Utf8, descriptor: Utf8) -> &mut Self {
        let slots = MethodDescriptor(descriptor).parameter_slots() + 1;
        self.longest_call = self.longest_call.max(slots);
        let index = self.class.member(tag, class, name, descriptor);
        self.op_with(mnemonic, index);
        if mnemonic == "invokeinterface" {
            self.bytes.extend([slots as u8, 0]);
        }
        self
    }

    /// `bootstrap` is the class, name and descriptor of a static method that takes one static argument.
    pub fn invoke_dynamic(&mut self, bootstrap: [&str; 3], argument: Utf8, descriptor: &str) -> &mut Self {
        let (class, [holder, name, signature]) = (&mut *self.class, bootstrap.map(Utf8::from));
        let method = words(&[class.member(tag::METHOD, holder, name, signature)]);
        let handle = class.constant(tag::METHOD_HANDLE, &[vec![reference_kind::INVOKE_STATIC], method].concat());
        let specifier = words(&[handle, 1, class.named(tag::STRING, argument)]);
        let parts = words(&[class.bootstraps.count, class.name_and_type(name, descriptor.into())]);
        class.bootstraps.push(&specifier);
        let index = class.constant(tag::INVOKE_DYNAMIC, &parts);
        self.longest_call = self.longest_call.max(MethodDescriptor(descriptor.into()).parameter_slots());
        self.op_with("invokedynamic", index).bytes.extend([0, 0]);
        self
    }

    pub fn branch(&mut self, mnemonic: &str) -> Branch {
        Branch(self.op_with(mnemonic, 0).bytes.len() - 3)
    }

    /// Makes `branches` go to the next instruction. There the stack is empty, and only the parameters are locals.
    pub fn land(&mut self, branches: impl IntoIterator<Item = Branch>) -> &mut Self {
        let here = self.bytes.len();
        for Branch(start) in branches {
            self.bytes[start + 1..start + 3].copy_from_slice(&words(&[(here - start) as u16]));
        }
        self.labels.push(here);
        self
    }

    /// The body of the `Code` attribute.
    fn finish(self) -> Vec<u8> {
        let (mut frames, mut next) = (Table::default(), 0);
        for label in self.labels {
            frames.push(&[vec![SAME_FRAME_EXTENDED], words(&[(label - next) as u16])].concat());
            next = label + 1;
        }
        let sizes = words(&[(self.longest_call + SPARE_STACK) as u16, self.locals as u16]);
        let (no_handlers, one_attribute) = (0, 1);
        let frames = self.class.attribute("StackMapTable", &frames.counted());
        [sizes, sized(&self.bytes), words(&[no_handlers, one_attribute]), frames].concat()
    }
}
