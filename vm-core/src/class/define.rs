//! Derives a class from a class file (JVMS 5.3.5).

use super::create::{Blueprint, store};
use super::{Class, ClassRef, LoaderRef};
use crate::ExceptionKind::*;
use crate::options::Verification;
use crate::{Handle, JResult, JavaError, Thread, vm};
use std::borrow::Cow;
use vm_classfile::{BasicType, ClassFile, FormatError, FormatErrorKind, FormatLimits, Utf8};

/// A class file: borrowed from the JDK's image, or owned by the class.
pub type ClassBytes = Cow<'static, [u8]>;

/// A request to define a class.
pub struct Definition<'a> {
    pub loader: LoaderRef,
    /// The name that the class must have, if the caller knows it. A hidden class takes this name.
    pub name: Option<Utf8<'a>>,
    pub bytes: ClassBytes,
    /// Where the bytes came from, for `-verbose:class`.
    pub source: &'a str,
    pub hidden: Option<Hidden>,
    /// Runs on the new class before any other thread can find it, to set its protection domain.
    pub prepare: &'a dyn Fn(ClassRef),
}

pub struct Hidden {
    /// The nest to join; otherwise the class is its own host.
    pub nest_host: Option<ClassRef>,
    /// The class lives as long as its loader.
    pub is_strong: bool,
    pub class_data: Option<Handle>,
}

/// Classes nest no deeper; each level costs native stack while it loads.
const MAX_HIERARCHY_DEPTH: usize = 10_000;

impl From<FormatError> for JavaError {
    fn from(error: FormatError) -> JavaError {
        let kind = match error.kind {
            FormatErrorKind::ClassFormat => ClassFormatError,
            FormatErrorKind::UnsupportedVersion => UnsupportedClassVersionError,
            FormatErrorKind::NoClassDefFound => NoClassDefFoundError,
        };
        kind.with(error.message)
    }
}

impl Thread {
    /// Defines a class. The current handle scope keeps it alive.
    pub fn define_class(&self, definition: Definition) -> JResult<ClassRef> {
        let Definition { loader, name: expected_name, bytes, source, hidden, prepare } = definition;
        let mut storage = Vec::new();
        let is_from_image = matches!(bytes, Cow::Borrowed(_));
        let bytes = match bytes {
            Cow::Borrowed(bytes) => bytes,
            Cow::Owned(bytes) => store(&mut storage, bytes),
        };
        let is_trusted = is_from_image && vm().options.verification != Verification::All;
        let file = self.check(parse(bytes, expected_name, is_trusted))?;
        let name = match (&hidden, expected_name) {
            (Some(_), name) => {
                let suffix = vm().classes.hidden_suffix();
                Utf8(store(&mut storage, [name.unwrap_or(file.name).0, suffix.as_bytes()].concat()))
            }
            (None, Some(expected)) if expected != file.name => {
                return Err(self.throw(NoClassDefFoundError, wrong_name_text(expected, file.name)));
            }
            (None, _) => file.name,
        };
        if name.starts_with(b"java/") && !loader.is_boot() && !loader.is_platform() {
            let package = super::package_of(name).dotted();
            return Err(self.throw(SecurityException, format!("Prohibited package name: {package}")));
        }
        if loader.is_boot() {
            // The snapshot's code is linked to its own class of this name, so no other may take the place.
            self.wake(name)?;
        }
        let is_weak = hidden.as_ref().is_some_and(|hidden| !hidden.is_strong);
        if is_weak || !(loader.is_boot() || loader.is_platform() || loader.is_application()) {
            vm().classes.make_room(self, bytes.len());
        }
        let (superclass, interfaces) = self.load_supertypes(loader, name, &file)?;
        let blueprint = Blueprint {
            name,
            flags: file.flags,
            basic_type: BasicType::Reference,
            is_hidden: hidden.is_some(),
            loader,
            group: if is_weak { vm().classes.new_group() } else { loader.group },
            superclass,
            interfaces,
            component: None,
            file: Some(file),
            storage,
        };
        let (class, overrides) = blueprint.build().ok_or_else(|| self.out_of_memory("Metaspace"))?;
        // A class that is refused below stays in its group, unused, until that is unloaded.
        self.handle(class.mirror().raw());
        class.register(self);
        self.check(class.check_supertypes(&overrides))?;
        if let Some(hidden) = hidden {
            let host = hidden.nest_host.unwrap_or(class);
            class.nest_host.get_or_init(|| host);
            class.group.keep(host.mirror().raw());
            class.mirror().set_object(vm().known().class_class_data, hidden.class_data);
        }
        prepare(class);
        class.join_hierarchy(self, overrides.iter().map(|&(overridden, _)| overridden));
        let recorded = if class.is_hidden { class } else { self.check(loader.record(class))? };
        if recorded != class && !(loader.is_boot() && is_from_image) {
            return Err(self.throw(LinkageError, duplicate_text(recorded, loader)));
        }
        if recorded == class {
            class.log_loading(source);
        }
        Ok(recorded)
    }

    fn load_supertypes(
        &self,
        loader: LoaderRef,
        name: Utf8<'static>,
        file: &ClassFile,
    ) -> JResult<(Option<ClassRef>, Vec<ClassRef>)> {
        if self.defining.borrow().contains(&(loader, name)) {
            return Err(self.throw(ClassCircularityError, name.to_string()));
        }
        if self.defining.borrow().len() > MAX_HIERARCHY_DEPTH {
            return Err(self.stack_overflow());
        }
        self.check_native_stack()?;
        self.defining.borrow_mut().push((loader, name));
        let load = |supertype: Utf8| {
            let is_being_defined = self.defining.borrow().iter().any(|&(by, name)| by == loader && name == supertype);
            if is_being_defined && loader.loaded_class(supertype).is_none() {
                return Err(self.throw(ClassCircularityError, supertype.to_string()));
            }
            self.load_class(loader, supertype)
        };
        let interfaces: JResult<Vec<_>> = file.interfaces.iter().copied().map(load).collect();
        let loaded = interfaces.and_then(|interfaces| Ok((file.super_name.map(load).transpose()?, interfaces)));
        self.defining.borrow_mut().pop();
        loaded
    }
}

fn parse(bytes: &'static [u8], name: Option<Utf8>, is_trusted: bool) -> Result<ClassFile<'static>, JavaError> {
    let newest_major = vm().host.jdk_version() as u16 + 44;
    let limits = FormatLimits { newest_major, preview_enabled: vm().options.enable_preview };
    let file = ClassFile::parse(bytes).map_err(|error| {
        let name = name.unwrap_or("<Unknown>".into());
        vm_classfile::check_header(bytes, name, &limits).err().unwrap_or_else(|| error.naming(name))
    })?;
    if !is_trusted {
        vm_classfile::check_format(&file, &limits)?;
    }
    Ok(file)
}

fn wrong_name_text(expected: Utf8, found: Utf8) -> String {
    let (first, second) = if vm().host.jdk_version() >= 21 { (expected, found) } else { (found, expected) };
    format!("{first} (wrong name: {second})")
}

fn duplicate_text(class: ClassRef, loader: LoaderRef) -> String {
    let origin = class.origin_with_parent();
    format!("loader {loader} attempted duplicate {} definition for {class}. ({origin})", class.kind_text())
}

impl Class {
    pub(super) fn log_loading(&self, source: &str) {
        vm().class_log.write(format_args!("{self} source: {source}"));
    }

    /// What error messages call this: a class, an abstract class or an interface.
    pub fn kind_text(&self) -> &'static str {
        match self.flags {
            flags if flags.is_interface() => "interface",
            flags if flags.is_abstract() && !self.is_array() => "abstract class",
            _ => "class",
        }
    }
}
