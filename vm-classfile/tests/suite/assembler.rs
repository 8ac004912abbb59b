//! Builds a class `Test` with one method from text.
//!
//! Code is a list of words: a mnemonic, a byte, `label:`, `@label` for a 16-bit offset, `@@label` for a 32-bit one
//! within a switch, `pad` for a switch's padding, or a constant: `C=class`, `F=class.name:type`, `M=…`, `I=…`.
//! After the code, and each after a `|`, come `catch from to handler class-or-any`, `line label number` and
//! `frame label locals / stack`.

use std::collections::HashMap;

use vm_classfile::{mnemonics, tag};

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub major: u16,
    pub superclass: &'a str,
    /// Name and descriptor. The method is static unless it is a constructor or called `virtual`.
    pub method: &'a str,
    pub text: &'a str,
}

pub const MAX_STACK: u16 = 4;
pub const MAX_LOCALS: u16 = 6;

pub fn assemble(major: u16, method: &str, text: &str) -> Vec<u8> {
    Source { major, superclass: "java/lang/Object", method, text }.assemble()
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn counted(items: &[Vec<u8>]) -> Vec<u8> {
    [words(&[items.len() as u16]), items.concat()].concat()
}

#[derive(Default)]
struct Assembler<'a> {
    pool: Vec<Vec<u8>>,
    labels: HashMap<&'a str, u16>,
}

impl<'a> Assembler<'a> {
    fn constant(&mut self, tag: u8, payload: Vec<u8>) -> u16 {
        let entry = [vec![tag], payload].concat();
        if !self.pool.contains(&entry) {
            self.pool.push(entry.clone());
        }
        1 + self.pool.iter().position(|known| *known == entry).unwrap() as u16
    }

    fn utf8(&mut self, text: &str) -> u16 {
        self.constant(tag::UTF8, [words(&[text.len() as u16]), text.into()].concat())
    }

    fn class(&mut self, name: &str) -> u16 {
        let name = self.utf8(name);
        self.constant(tag::CLASS, words(&[name]))
    }

    fn member(&mut self, tag: u8, text: &str) -> u16 {
        let (class, rest) = text.split_once('.').unwrap();
        let (name, descriptor) = rest.split_once(':').unwrap();
        let parts = [self.utf8(name), self.utf8(descriptor)];
        let parts = [self.class(class), self.constant(tag::NAME_AND_TYPE, words(&parts))];
        self.constant(tag, words(&parts))
    }

    fn attribute(&mut self, name: &str, body: Vec<u8>) -> Vec<u8> {
        [words(&[self.utf8(name)]), (body.len() as u32).to_be_bytes().into(), body].concat()
    }

    fn bytecode(&mut self, text: &'a str) -> Vec<u8> {
        let (mut code, mut start) = (Vec::new(), 0);
        for word in text.split_whitespace() {
            let offset = |label| i32::from(self.labels.get(label).copied().unwrap_or(0)) - start;
            match (word.split_once('='), word.strip_prefix('@')) {
                (Some(("C", name)), _) => code.extend(self.class(name).to_be_bytes()),
                (Some(("F", text)), _) => code.extend(self.member(tag::FIELD, text).to_be_bytes()),
                (Some(("M", text)), _) => code.extend(self.member(tag::METHOD, text).to_be_bytes()),
                (Some((_, text)), _) => code.extend(self.member(tag::INTERFACE_METHOD, text).to_be_bytes()),
                (_, Some(label)) if label.starts_with('@') => code.extend(offset(&label[1..]).to_be_bytes()),
                (_, Some(label)) => code.extend((offset(label) as i16).to_be_bytes()),
                _ if word == "pad" => code.resize(code.len().next_multiple_of(4), 0),
                _ if word.ends_with(':') => _ = self.labels.insert(&word[..word.len() - 1], code.len() as u16),
                _ => code.push(word.parse().unwrap_or_else(|_| {
                    start = code.len() as i32;
                    mnemonics().position(|name| name == word).expect(word) as u8
                })),
            }
        }
        code
    }

    fn types(&mut self, names: &[&str]) -> Vec<u8> {
        let simple = ["top", "int", "float", "double", "long", "null", "this"];
        let encode = |name: &&str| match (simple.iter().position(|known| known == name), name.strip_prefix('@')) {
            (Some(item), _) => vec![item as u8],
            (_, Some(label)) => [vec![8], words(&[self.labels[label]])].concat(),
            _ => [vec![7], words(&[self.class(name)])].concat(),
        };
        counted(&names.iter().map(encode).collect::<Vec<_>>())
    }

    fn code_attribute(&mut self, text: &'a str) -> Vec<u8> {
        let mut parts = text.split('|');
        let instructions = parts.next().unwrap();
        // The first pass finds the labels.
        self.bytecode(instructions);
        let code = self.bytecode(instructions);
        let (mut handlers, mut lines, mut frames, mut base) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for part in parts {
            match part.split_whitespace().collect::<Vec<_>>()[..] {
                ["catch", from, to, handler, class] => {
                    let class = if class == "any" { 0 } else { self.class(class) };
                    handlers.push(words(&[self.labels[from], self.labels[to], self.labels[handler], class]));
                }
                ["line", label, number] => lines.push(words(&[self.labels[label], number.parse().unwrap()])),
                ["frame", label, ref types @ ..] => {
                    let mut halves = types.split(|&name| name == "/");
                    let [locals, stack] = [(); 2].map(|()| self.types(halves.next().unwrap_or_default()));
                    frames.push([vec![255], words(&[self.labels[label] - base]), locals, stack].concat());
                    base = self.labels[label] + 1;
                }
                _ => panic!("unknown directive: {part}"),
            }
        }
        let tables =
            [self.attribute("LineNumberTable", counted(&lines)), self.attribute("StackMapTable", counted(&frames))];
        let header = words(&[MAX_STACK, MAX_LOCALS, 0, code.len() as u16]);
        self.attribute("Code", [header, code, counted(&handlers), counted(&tables)].concat())
    }
}

impl Source<'_> {
    /// The class also has a field `own` of type `int`.
    pub fn assemble(self) -> Vec<u8> {
        let mut it = Assembler::default();
        let (name, descriptor) = self.method.split_at(self.method.find('(').unwrap());
        let flags = if matches!(name, "<init>" | "virtual") { 0 } else { 8 };
        let outline = words(&[0x21, it.class("Test"), it.class(self.superclass), 0]);
        let fields = words(&[1, 0, it.utf8("own"), it.utf8("I"), 0]);
        let methods =
            [words(&[1, flags, it.utf8(name), it.utf8(descriptor), 1]), it.code_attribute(self.text)].concat();
        let header = words(&[0xcafe, 0xbabe, 0, self.major, it.pool.len() as u16 + 1]);
        [header, it.pool.concat(), outline, fields, methods, words(&[0])].concat()
    }
}
