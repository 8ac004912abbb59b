//! Our verdict on a class that is loaded on top of `java.base`, and HotSpot's.

use std::fs;
use std::path::Path;

use vm_classfile::*;

use crate::jdk;

/// None stands for the class under test.
type Class = Option<&'static [u8]>;

pub struct Base<'a> {
    pub class: &'a ClassFile<'a>,
    /// Whether the class under test shares the loader of `java.base`.
    pub is_inside: bool,
    pub is_hidden: bool,
    pub loaded: Vec<String>,
}

impl<'a> Base<'a> {
    pub fn under(class: &'a ClassFile<'a>) -> Self {
        Self { class, is_inside: false, is_hidden: false, loaded: Vec::new() }
    }

    fn file(&self, class: Class) -> &ClassFile<'_> {
        class.map_or(self.class, |name| &jdk::CLASSES[name])
    }

    fn find(&self, name: Utf8<'_>) -> Option<Class> {
        let is_current = self.is_inside && name == self.class.name;
        jdk::CLASSES.get_key_value(name.0).map(|(&name, _)| (!is_current).then_some(name))
    }
}

impl Hierarchy for Base<'_> {
    type Class = Class;
    type Error = String;

    fn current(&self) -> Class {
        None
    }

    fn current_is_hidden(&self) -> bool {
        self.is_hidden
    }

    fn load(&mut self, name: Utf8<'_>) -> Result<Class, String> {
        self.loaded.push(name.to_string());
        self.find(name).ok_or_else(|| name.to_string())
    }

    fn name(&self, class: Class) -> Utf8<'_> {
        self.file(class).name
    }

    fn superclass(&self, class: Class) -> Option<Class> {
        self.file(class).super_name.map(|name| self.find(name).unwrap())
    }

    fn is_interface(&self, class: Class) -> bool {
        self.file(class).flags.is_interface()
    }

    fn declared_member(&self, class: Class, name: Utf8<'_>, descriptor: Utf8<'_>) -> Option<AccessFlags> {
        let mut members = self.file(class).fields.iter().chain(&self.file(class).methods);
        members.find(|member| member.name == name && member.descriptor == descriptor).map(|member| member.flags)
    }

    fn is_in_current_package(&self, class: Class) -> bool {
        let package = |class| self.file(class).name.0.rsplitn(2, |&byte| byte == b'/').nth(1);
        class.is_none() || self.is_inside && package(class) == package(None)
    }
}

/// `Accepted` or the name of an error, then its message.
#[derive(Debug)]
pub struct Verdict {
    pub kind: String,
    pub message: String,
}

impl Verdict {
    fn new(kind: &str, message: &str) -> Self {
        Self { kind: kind.into(), message: message.into() }
    }

    pub fn is_accepted(&self) -> bool {
        self.kind == "Accepted"
    }
}

impl From<FormatError> for Verdict {
    fn from(error: FormatError) -> Self {
        let kind = match error.kind {
            FormatErrorKind::ClassFormat => "ClassFormatError",
            FormatErrorKind::UnsupportedVersion => "UnsupportedClassVersionError",
            FormatErrorKind::NoClassDefFound => "NoClassDefFoundError",
        };
        Self::new(kind, &error.message)
    }
}

/// A class that is accepted also goes through the analyses, which must cope with it.
pub fn ours(bytes: &[u8]) -> Verdict {
    let judge = || {
        let header = || check_header(bytes, "<Unknown>".into(), &jdk::limits()).err();
        let class = ClassFile::parse(bytes).map_err(|error| header().unwrap_or(error))?;
        check_format(&class, &jdk::limits())?;
        let mut supertypes = class.super_name.iter().chain(&class.interfaces);
        if let Some(missing) = supertypes.find(|name| !jdk::CLASSES.contains_key(name.0)) {
            return Err(Verdict::new("NoClassDefFoundError", &missing.to_string()));
        }
        verify(&class, &mut Base::under(&class)).map_err(|failure| match failure {
            VerifyFailure::Verify(message) => Verdict::new("VerifyError", &message),
            VerifyFailure::Format(error) => error.into(),
            VerifyFailure::Load(name) => Verdict::new("NoClassDefFoundError", &name),
        })?;
        crate::flow::assert_consistent(&class);
        Ok(())
    };
    judge().err().unwrap_or(Verdict::new("Accepted", ""))
}

pub fn hotspots(classes: &[Vec<u8>]) -> Vec<Verdict> {
    of_vm(&jdk::HOME.join("bin/java"), classes)
}

pub fn of_vm(java: &Path, classes: &[Vec<u8>]) -> Vec<Verdict> {
    let folder = jdk::scratch();
    let path = folder.path().join("classes");
    let records = classes.iter().flat_map(|bytes| (bytes.len() as u32).to_be_bytes().into_iter().chain(bytes.clone()));
    fs::write(&path, records.collect::<Vec<_>>()).unwrap();
    let report = jdk::run(java, &[&"-XX:TieredStopAtLevel=1", &jdk::java_source("Verdicts.java"), &path]);
    let parse = |line: &str| line.split_once(' ').map(|(kind, message)| Verdict::new(kind, message)).unwrap();
    let verdicts: Vec<_> = report.lines().map(parse).collect();
    assert_eq!(verdicts.len(), classes.len());
    verdicts
}
