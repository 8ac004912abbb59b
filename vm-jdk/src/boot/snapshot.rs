//! What goes into a snapshot: the classes and methods of `java.base` that most programs use.
//!
//! A line of a *class list* is a class, then each of its methods that ran, as `name/argument slots`. What a JDK lacks
//! is passed over. `scripts/class-list` writes the built-in lists, in which an empty line ends what every run needs.

use crate::host::JdkHost;
use crate::modules::Module;
use crate::{Config, Jdk, config, image};
use std::fmt::Write;
use std::fs::File;
use std::ops::Range;
use vm_core::class::Prebuilder;
use vm_core::engines::{Compiler, Interpreter};
use vm_core::memory::{Forecast, Snapshot};
use vm_core::{ClassRef, MethodRef, Options, Vm, vm};

fn built_in_list(jdk: &Jdk) -> &'static str {
    match jdk.version {
        ..21 => include_str!("class-lists/17.txt"),
        21..25 => include_str!("class-lists/21.txt"),
        25.. => include_str!("class-lists/25.txt"),
    }
}

/// Writes a snapshot to `file`, in a process that does nothing else.
///
/// # Safety
/// As for [`Snapshot::make`].
pub unsafe fn make_snapshot(
    file: &File,
    statics: Range<usize>,
    options: Options,
    jdk: Jdk,
    interpreter: &'static dyn Interpreter,
    compiler: &'static dyn Compiler,
) -> Result<(), String> {
    Config { jdk, ..Config::default() }.install()?;
    image::open(config())?;
    Vm::create(options, None, interpreter, compiler, &JdkHost)?;
    // Runs only read most of a class, and write to most of a translation, so the two get separate pages.
    let build = |forecast: &mut Forecast| {
        let mut builder = Prebuilder::default();
        let mut prebuild_all =
            |lines: &str| Vec::from_iter(lines.lines().filter_map(|line| prebuild(&mut builder, line)).flatten());
        let translate = |methods: &[MethodRef]| methods.iter().copied().for_each(Prebuilder::translate);
        let (for_every_run, for_some) = built_in_list(&config().jdk).split_once("\n\n").unwrap_or_default();
        let first = prebuild_all(for_every_run);
        forecast.written_in_every_run(|| translate(&first));
        let later = prebuild_all(for_some);
        translate(&later);
        first.iter().chain(&later).for_each(|method| interpreter.prelink(method));
    };
    // SAFETY: the contract is the same.
    unsafe { Snapshot::make(file, statics, build) }.map_err(|error| format!("cannot make a snapshot: {error}"))
}

/// Builds the class of a line, and finds its methods.
fn prebuild(builder: &mut Prebuilder, line: &str) -> Option<Vec<MethodRef>> {
    let mut words = line.split(' ');
    let class = builder.class(words.next()?.into())?;
    let named = |(name, slots): (&str, &str)| -> Vec<MethodRef> {
        let is_named = |method: &MethodRef| method.name() == name && slots.parse() == Ok(method.argument_slots());
        class.methods.iter().filter(is_named).collect()
    };
    Some(words.filter_map(|word| word.split_once('/')).flat_map(named).collect())
}

/// The class list of this run so far.
pub(super) fn class_list() -> String {
    let is_listed = |&class: &ClassRef| {
        let is_in_base = Module::of(class).named().is_some_and(|module| module.name == "java.base");
        is_in_base && !class.is_hidden && class.file().is_some()
    };
    let mut list = String::new();
    for class in vm().classes.all().into_iter().filter(is_listed) {
        let _ = write!(list, "{}", class.name);
        for method in class.methods.iter().filter(|method| method.existing_profile().is_some()) {
            let _ = write!(list, " {}/{}", method.name(), method.argument_slots());
        }
        list.push('\n');
    }
    list
}
