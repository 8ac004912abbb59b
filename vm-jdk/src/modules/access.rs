//! Access between modules (JVMS 5.4.4), and how error messages say where a class is.

use super::{JAVA_BASE, Module, NamedModule, definitions};
use std::fmt;
use vm_core::{ClassRef, Thread};

pub fn same_module(first: ClassRef, second: ClassRef) -> bool {
    // This is asked first, since another thread may define `java.base` between the two look-ups.
    JAVA_BASE.get().is_none() || Module::of(first) == Module::of(second)
}

pub fn check_module_access(from: ClassRef, to: ClassRef) -> Result<(), String> {
    if same_module(from, to) {
        return Ok(());
    }
    let (user, owner) = (Module::of(from), Module::of(to));
    let reason = if user.named().is_some_and(|user| !user.can_read(owner)) {
        format!("{user} does not read {owner}")
    } else if owner.named().is_some_and(|owner| !owner.exports(to, user)) {
        format!("{owner} does not export {} to {user}", to.package().dotted())
    } else {
        return Ok(());
    };
    Err(format!("class {from} (in {user}) cannot access class {to} (in {owner}) because {reason}"))
}

impl NamedModule {
    fn can_read(&self, other: Module) -> bool {
        JAVA_BASE.get().is_some_and(|&base| other == Module::Named(base)) || self.reads.read().contains(other)
    }

    fn exports(&self, class: ClassRef, user: Module) -> bool {
        let packages = &definitions(self.loader).read().packages;
        self.is_open || packages.get(class.package().0).is_some_and(|package| package.exports.contains(user))
    }

    /// The JDK's own versions only clutter messages.
    fn shown_version(&self) -> Option<&str> {
        let is_of_jdk = self.location.as_ref().is_some_and(|location| {
            (location.starts_with("jrt:/java.") || location.starts_with("jrt:/jdk."))
                && (self.loader.is_boot() || self.loader.is_platform() || self.loader.is_application())
        });
        self.version.as_deref().filter(|_| !is_of_jdk && self.name != "java.base")
    }
}

/// Shows the module as `Module.toString` does.
impl fmt::Display for Module {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Module::Named(named) = self {
            return write!(out, "module {}", named.name);
        }
        let hash = Thread::try_current().zip(self.object().non_null()).map(|(thread, at)| thread.identity_hash(at));
        write!(out, "unnamed module @{:#x}", hash.unwrap_or(0))
    }
}

pub fn describe_origins(first: ClassRef, second: Option<ClassRef>) -> String {
    match second {
        None => format!("{first} is in {}", origin(first)),
        Some(second) if same_module(first, second) => format!("{first} and {second} are in {}", origin(first)),
        Some(second) => format!("{first} is in {}; {second} is in {}", origin(first), origin(second)),
    }
}

fn origin(class: ClassRef) -> String {
    let module = match Module::of(class).named().map(|named| (&named.name, named.shown_version())) {
        Some((name, Some(version))) => format!("module {name}@{version}"),
        Some((name, None)) => format!("module {name}"),
        None => "unnamed module".into(),
    };
    format!("{module} of loader {}", class.loader)
}
