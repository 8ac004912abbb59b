//! The system properties that the VM gives the class library.

use crate::{VM_NAME, VM_VERSION, config};
use vm_core::options::ExecutionMode;
use vm_core::vm;

const SYSTEM_LIBRARY_PATH: &str = "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";

/// What `-D` cannot change.
const FIXED: &[&str] = &[
    "java.vm.name",
    "java.vm.vendor",
    "java.vm.version",
    "java.vm.specification.name",
    "java.vm.specification.vendor",
    "java.vm.specification.version",
    "jdk.debug",
];

/// A later entry overrides an earlier one.
pub fn system_properties() -> Vec<(String, String)> {
    let (config, options) = (config(), &vm().options);
    let mode = match options.mode {
        _ if !options.compiles() => "interpreted mode",
        ExecutionMode::Compiled => "compiled mode",
        _ => "mixed mode",
    };
    let library_path = match std::env::var("LD_LIBRARY_PATH") {
        Ok(first) => format!("{first}:{SYSTEM_LIBRARY_PATH}"),
        Err(_) => SYSTEM_LIBRARY_PATH.into(),
    };
    let appended: Vec<_> = config.boot_append.iter().map(|path| path.to_string_lossy()).collect();
    let defaults = [
        ("java.vm.specification.name", "Java Virtual Machine Specification"),
        ("java.vm.specification.vendor", "Oracle Corporation"),
        ("java.vm.specification.version", &config.jdk.version.to_string()),
        ("java.vm.name", VM_NAME),
        ("java.vm.vendor", "Merapi"),
        ("java.vm.version", VM_VERSION),
        ("java.vm.info", mode),
        ("java.vm.compressedOopsMode", "Zero based"),
        ("jdk.debug", "release"),
        ("java.home", &config.java_home.to_string_lossy()),
        ("sun.boot.library.path", &config.jdk.home.join("lib").to_string_lossy()),
        ("java.library.path", &library_path),
        ("java.class.path", ""),
    ]
    .map(|(key, value)| (key.to_owned(), value.to_owned()));
    let optional = [
        (!appended.is_empty()).then(|| ("jdk.boot.class.path.append".into(), appended.join(":"))),
        options.compiles().then(|| ("sun.management.compiler".into(), "Merapi Cranelift Compilers".into())),
    ];
    let given = config.properties.iter().filter(|(key, _)| !FIXED.contains(&key.as_str()));
    defaults.into_iter().chain(optional.into_iter().flatten()).chain(given.cloned()).collect()
}
