//! The grammar of text, names and descriptors (JVMS 4.2, 4.3, 4.4.7).

use unicode_general_category::{GeneralCategory, get_general_category};

use super::long_texts::Question::*;
use super::{Checked, Checker};
use crate::{FormatError, MethodDescriptor, Utf8};

const MAX_DIMENSIONS: usize = 255;

/// Before version 48, a character may take more bytes than it needs.
pub(super) fn is_modified_utf8(mut text: &[u8], major: u16) -> bool {
    if text.is_ascii() {
        return !text.contains(&0);
    }
    loop {
        let (is_shortest, rest) = match text {
            [] => return true,
            [1..=0x7f, rest @ ..] => (true, rest),
            [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, rest @ ..] => (*a >= 0xc2 || (*a, *b) == (0xc0, 0x80), rest),
            [a @ 0xe0..=0xef, b @ 0x80..=0xbf, 0x80..=0xbf, rest @ ..] => (*a > 0xe0 || *b >= 0xa0, rest),
            _ => return false,
        };
        if !is_shortest && major >= 48 {
            return false;
        }
        text = rest;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grammar {
    /// Before version 49, names are identifiers of the Java language.
    Identifiers,
    Unqualified,
}

impl Grammar {
    pub fn of_version(major: u16) -> Self {
        if major < 49 { Self::Identifiers } else { Self::Unqualified }
    }

    fn is_field_name(self, name: &[u8]) -> bool {
        match self {
            Self::Identifiers => !name.contains(&b'/') && is_identifier_path(name),
            Self::Unqualified => !name.is_empty() && !name.iter().any(|byte| matches!(byte, b'.' | b';' | b'[' | b'/')),
        }
    }

    fn is_method_name(self, name: &[u8]) -> bool {
        matches!(name, b"<init>" | b"<clinit>")
            || self.is_field_name(name) && !name.iter().any(|byte| matches!(byte, b'<' | b'>'))
    }

    fn is_binary_name(self, name: &[u8]) -> bool {
        match self {
            Self::Identifiers => is_identifier_path(name),
            Self::Unqualified => name.split(|&byte| byte == b'/').all(|part| self.is_field_name(part)),
        }
    }

    /// What follows the field descriptor that `text` starts with.
    fn skip_field_type(self, text: &[u8]) -> Option<&[u8]> {
        let dimensions = text.iter().position(|&byte| byte != b'[').filter(|&count| count <= MAX_DIMENSIONS)?;
        match &text[dimensions..] {
            [b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D', rest @ ..] => Some(rest),
            [b'L', rest @ ..] => {
                let end = rest.iter().position(|&byte| byte == b';')?;
                self.is_binary_name(&rest[..end]).then(|| &rest[end + 1..])
            }
            _ => None,
        }
    }

    /// What is wrong with the first illegal type of a descriptor, where HotSpot has words for it.
    fn flawed_type(self, descriptor: &[u8]) -> Option<&'static str> {
        let mut rest = descriptor.strip_prefix(b"(").unwrap_or(descriptor);
        while let Some(after) = self.skip_field_type(rest).or(rest.strip_prefix(b")")) {
            rest = after;
        }
        let dimensions = rest.iter().take_while(|&&byte| byte == b'[').count();
        match &rest[dimensions..] {
            _ if dimensions > MAX_DIMENSIONS => Some("Array type descriptor has more than 255 dimensions"),
            [b'L', name @ ..] if self == Self::Unqualified && name.contains(&b';') => {
                Some("Class name is empty or contains illegal character in descriptor")
            }
            _ => None,
        }
    }

    fn is_field_descriptor(self, text: &[u8]) -> bool {
        self.skip_field_type(text).is_some_and(<[u8]>::is_empty)
    }

    fn is_method_descriptor(self, text: &[u8]) -> bool {
        let Some(mut rest) = text.strip_prefix(b"(") else { return false };
        while let Some(after) = self.skip_field_type(rest) {
            rest = after;
        }
        rest.strip_prefix(b")").is_some_and(|result| result == b"V" || self.is_field_descriptor(result))
    }
}

/// Identifier characters and single slashes. Only the very first character is held to the rule for starts.
fn is_identifier_path(name: &[u8]) -> bool {
    use GeneralCategory::*;
    let mut characters = char::decode_utf16(Utf8(name).code_units()).enumerate();
    let is_legal = |position: usize, character: char| match get_general_category(character) {
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter | LetterNumber => true,
        CurrencySymbol | ConnectorPunctuation => true,
        DecimalNumber | SpacingMark | NonspacingMark | Format => position > 0,
        Control => position > 0 && !matches!(character, '\x01'..='\x7f'),
        _ => character == '/',
    };
    !name.is_empty()
        && !name.windows(2).any(|pair| pair == b"//")
        && characters.all(|(position, character)| character.is_ok_and(|character| is_legal(position, character)))
}

impl Checker<'_, '_> {
    pub(super) fn class_name(&self, name: Utf8<'_>) -> Checked {
        let is_legal = self.texts.holds(IsClassName, name, |name| match name.starts_with(b"[") {
            true => self.grammar.is_field_descriptor(&name),
            false => self.grammar.is_binary_name(&name) && (self.is_for_jdk_17 || !name.ends_with(b"/")),
        });
        require!(self, is_legal, "Illegal class name \"{name}\"");
        Ok(())
    }

    pub(super) fn field_name(&self, name: Utf8<'_>) -> Checked {
        let is_legal = self.texts.holds(IsFieldName, name, |name| self.grammar.is_field_name(&name));
        if is_legal { Ok(()) } else { Err(self.illegal_name("field", name)) }
    }

    pub(super) fn field(&self, name: Utf8<'_>, descriptor: Utf8<'_>) -> Checked {
        self.field_name(name)?;
        let is_legal = self.texts.holds(IsFieldDescriptor, descriptor, |text| self.grammar.is_field_descriptor(&text));
        if is_legal { Ok(()) } else { Err(self.illegal_descriptor("Field", name, descriptor)) }
    }

    pub(super) fn method(&self, name: Utf8<'_>, descriptor: Utf8<'_>) -> Checked {
        if !self.texts.holds(IsMethodName, name, |name| self.grammar.is_method_name(&name)) {
            return Err(self.illegal_name("method", name));
        }
        self.method_descriptor(name, descriptor)
    }

    pub(super) fn method_descriptor(&self, name: Utf8<'_>, descriptor: Utf8<'_>) -> Checked {
        let is_legal =
            self.texts.holds(IsMethodDescriptor, descriptor, |text| self.grammar.is_method_descriptor(&text));
        if is_legal { Ok(()) } else { Err(self.illegal_descriptor("Method", name, descriptor)) }
    }

    /// Initialisers return nothing.
    pub(super) fn descriptor_suits_name(&self, name: Utf8<'_>, descriptor: Utf8<'_>) -> Checked {
        let suits = match name.0 {
            b"<clinit>" if self.major >= 51 => descriptor == "()V",
            [b'<', ..] => self.texts.holds(ReturnsNothing, descriptor, |text| MethodDescriptor(text).result() == "V"),
            _ => true,
        };
        if suits { Ok(()) } else { Err(self.illegal_descriptor("Method", name, descriptor)) }
    }

    fn illegal_name(&self, what: &str, name: Utf8<'_>) -> FormatError {
        FormatError::new(format!("Illegal {what} name \"{name}\" in class {}", self.class.name))
    }

    pub(super) fn illegal_descriptor(&self, what: &str, name: Utf8<'_>, descriptor: Utf8<'_>) -> FormatError {
        let class = self.class.name;
        if let Some(problem) = self.grammar.flawed_type(&descriptor) {
            return FormatError::in_class(problem, class);
        }
        FormatError::new(format!("{what} \"{name}\" in class {class} has illegal signature \"{descriptor}\""))
    }
}
