//! The classes of a snapshot. They are built, and their usual methods are translated, but they are *dormant*: nothing
//! knows of one until the boot loader is asked for it. So a program sees the same classes load, link and initialise
//! as it would without a snapshot, and the compiler sees the same hierarchy.

use super::create::Blueprint;
use super::{ClassRef, Classes, MethodRef};
use crate::{JResult, Thread, vm};
use rustc_hash::FxHashMap;
use std::sync::{Once, OnceLock};
use vm_classfile::{BasicType, ClassFile, Utf8};

#[derive(Default)]
pub(super) struct DormantClasses(OnceLock<FxHashMap<&'static [u8], (ClassRef, Once)>>);

/// The room that is set aside at a time for the attributes of methods.
const BODIES_CHUNK: usize = 512 << 10;

/// Builds classes for a snapshot, in a VM that will never run.
///
/// A run reads the names and constants of each class that it wakes, but the code of few methods. So the attributes of
/// methods lie apart, in pages that mostly stay untouched.
#[derive(Default)]
pub struct Prebuilder {
    room_for_bodies: &'static mut [u8],
}

impl Prebuilder {
    /// Builds a class of the JDK's image, and its supertypes.
    pub fn class(&mut self, name: Utf8) -> Option<ClassRef> {
        let loader = vm().classes.boot_loader;
        if let Some(class) = loader.loaded_class(name) {
            return Some(class);
        }
        let (bytes, _) = vm().host.find_boot_class(name)?;
        let file = ClassFile::parse(&bytes).ok()?.relocate(|bytes| bytes.to_vec().leak(), |body| self.keep_body(body));
        let blueprint = Blueprint {
            name: file.name,
            flags: file.flags,
            basic_type: BasicType::Reference,
            is_hidden: false,
            loader,
            group: loader.group,
            superclass: file.super_name.map_or(Some(None), |name| self.class(name).map(Some))?,
            interfaces: file.interfaces.iter().map(|&name| self.class(name)).collect::<Option<_>>()?,
            component: None,
            file: Some(file),
            storage: Vec::new(),
        };
        loader.record(blueprint.build()?.0).ok()
    }

    fn keep_body(&mut self, body: &[u8]) -> &'static [u8] {
        if self.room_for_bodies.len() < body.len() {
            self.room_for_bodies = vec![0; BODIES_CHUNK.max(body.len())].leak();
        }
        let copy = self.room_for_bodies.split_off_mut(..body.len()).expect("there is room");
        copy.copy_from_slice(body);
        copy
    }

    /// Readies a method that runs are expected to call: it gets a copy of its bytecode, and its translation beside it.
    pub fn translate(method: MethodRef) {
        if let Some(mut code) = method.member.code(method.class().pool()) {
            code.bytes = code.bytes.to_vec().leak();
            method.replace_code(code);
        }
        vm().interpreter.pretranslate(method);
    }
}

impl Classes {
    /// Hides the prebuilt classes, also from each other's constant pools.
    pub(crate) fn lay_dormant(&self) {
        let classes = std::mem::take(&mut *self.boot_loader.dictionary.write());
        classes.values().for_each(|class| class.resolved.forget());
        self.dormant.0.get_or_init(|| classes.into_iter().map(|(name, class)| (name, (class, Once::new()))).collect());
    }
}

impl Thread {
    /// Loads a boot class from the snapshot, if that has it.
    pub(super) fn wake(&self, name: Utf8) -> JResult<Option<ClassRef>> {
        let dormant = vm().classes.dormant.0.get().and_then(|all| all.get(name.0));
        let Some(&(class, ref registration)) = dormant else { return Ok(None) };
        let host = class.nest_host.get().filter(|&&host| host != class);
        for needed in class.interfaces.iter().chain(&class.superclass).chain(host) {
            self.find_class(class.loader, needed.name)?;
        }
        registration.call_once(|| {
            class.register(self);
            class.log_loading("snapshot");
        });
        // Threads that race all do this, since it may stop the world.
        class.join_hierarchy(self, class.overridden_methods());
        self.check(class.loader.record(class)).map(Some)
    }
}
