//! Which classes have assertions enabled by `-ea`, `-da`, `-esa` and `-dsa`.

use vm_classfile::BasicType;
use vm_core::{ClassRef, Handle, JResult, Thread, vm};

natives! {
    "java/lang/Class" { "desiredAssertionStatus0" => are_enabled }
    "java/lang/ClassLoader" { "retrieveDirectives" => directives }
}

bypassed_exports! { JVM_DesiredAssertionStatus JVM_AssertionStatusDirectives }

/// One command-line switch.
#[derive(Clone, Debug)]
pub struct AssertionSwitch {
    /// What follows the colon: a class, a package and `...`, or nothing. `None` is for `-esa` and `-dsa`.
    pub target: Option<String>,
    pub enables: bool,
}

fn switches() -> &'static [AssertionSwitch] {
    &crate::config().assertions
}

fn setting(target: Option<&str>) -> Option<bool> {
    switches().iter().rfind(|switch| switch.target.as_deref() == target).map(|switch| switch.enables)
}

fn are_enabled(class: ClassRef) -> bool {
    if switches().is_empty() || class.file().is_none() {
        return false;
    }
    let package = class.package().dotted();
    let mut packages = std::iter::successors(Some(&*package), |name| Some(name.rsplit_once('.')?.0));
    setting(Some(&class.to_string()))
        .or_else(|| packages.find_map(|package| setting(Some(&format!("{package}...")))))
        .or_else(|| setting((!class.loader.is_boot()).then_some("")))
        .unwrap_or(false)
}

fn directives(thread: &Thread) -> JResult<Handle> {
    let targeted =
        || switches().iter().filter_map(|switch| Some((switch.target.as_deref()?, u8::from(switch.enables))));
    let (classes, class_settings): (Vec<_>, Vec<_>) =
        targeted().filter(|(target, _)| !target.is_empty() && !target.ends_with("...")).unzip();
    let (packages, package_settings): (Vec<_>, Vec<_>) =
        targeted().filter_map(|(target, enables)| Some((target.strip_suffix("...")?, enables))).unzip();
    let strings = |names| thread.new_array_from(vm().known().string, names, |name| thread.new_string(name).map(Some));
    Ok(instance!(thread, "java/lang/AssertionStatusDirectives", {
        "classes" => strings(classes),
        "classEnabled" => thread.new_primitive_array(BasicType::Boolean, &class_settings),
        "packages" => strings(packages),
        "packageEnabled" => thread.new_primitive_array(BasicType::Boolean, &package_settings),
        "deflt" => setting(Some("")).unwrap_or(false),
    }))
}
