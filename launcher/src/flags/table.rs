//! Every option that has an effect. In an action, `s` is the settings and `v` the option's value.

use super::values::{self, assertions, choice, choices, number, size, stack_size};
use super::{Flag, Section, compile_commands, logs};
use crate::Stream::{Error, Output};
use crate::class_path;
use crate::settings::Action;
use merapi_tools::{compare, inspect, method_name};
use std::time::Duration;
use vm_core::options::{ExecutionMode, Verification};

macro_rules! sections {
    (|$s:ident, $v:ident| $($title:literal, for_vm: $is_for_vm:literal { $($($form:literal)|+ : $help:literal => $action:expr;)* })*) => {
        &[$(Section {
            title: $title,
            is_for_vm: $is_for_vm,
            flags: &[$(Flag {
                forms: &[$($form),+],
                help: $help,
                apply: |$s, #[allow(unused_variables)] $v| {
                    $action;
                    Ok(())
                },
            }),*],
        }),*]
    };
}

pub(super) const SECTIONS: &[Section] = sections! { |s, v|
    "Launching", for_vm: false {
        "--java-home <dir>": "The JDK to use; by default `JAVA_HOME`, else that of `java` on the `PATH`."
            => s.java_home = Some(v.into());
        "-cp <path>" | "-classpath <path>" | "--class-path <path>":
            "Folders and jars, `dir/*` for all jars in one; by default `CLASSPATH`, else the current folder."
            => s.set_property("java.class.path", &class_path::expand(v));
        "-jar": "Runs the main class of the jar that is named next." => s.expects_jar = true;
        "-m <module>" | "--module <module>": "Runs the main class of a module, or `module/class`."
            => s.action = Some(Action::Module(v.into()));
        "--source <release>": "Runs the next file as source code of this Java release." => {
            s.expects_source = true;
            s.set_property("jdk.internal.javac.source", v);
        };
        "--tool <name>": "Runs a tool of the JDK, such as `javac`; its `-J<option>` arguments go to the VM."
            => s.action = Some(Action::Tool(v.into()));
        "--dry-run": "Loads the main class but does not run it." => s.dry_run = true;
        "--disable-@files": "Takes later `@` arguments literally." => s.disable_arg_files = true;
    }
    "Information", for_vm: false {
        "--help": "Prints the options." => s.action = Some(Action::Help(Output));
        "-help" | "-h" | "-?" | "-X" | "--help-extra": "Prints the options to stderr." => s.action = Some(Action::Help(Error));
        "--version": "Prints the version." => s.action = Some(Action::Version(Output));
        "-version": "Prints the version to stderr." => s.action = Some(Action::Version(Error));
        "--show-version": "Prints the version and goes on." => s.show_version = Some(Output);
        "-showversion": "Prints the version to stderr and goes on." => s.show_version = Some(Error);
        "-XshowSettings[:<group>]": "Prints settings such as `vm`, `properties` or `locale` and goes on."
            => s.show_settings = Some(v.into());
        "--print-home": "Prints a `JAVA_HOME` whose `bin/java` starts Merapi." => s.action = Some(Action::PrintHome);
        "--list-modules": "Lists the observable modules." => s.action = Some(Action::ListModules);
        "-d <module>" | "--describe-module <module>": "Describes a module."
            => s.action = Some(Action::DescribeModule(v.into()));
        "--validate-modules": "Checks the module path for conflicts." => {
            s.set_property("jdk.module.validation", "true");
            s.action = Some(Action::ValidateModules);
        };
        "--show-module-resolution": "Prints how modules are resolved."
            => s.set_property("jdk.module.showModuleResolution", "true");
    }
    "Tools", for_vm: false {
        "--compare": "Times the program in each execution mode; `docs/tools.md` describes the tools." => s.toolbox.compares = true;
        "--runs <n>": "The runs of each mode; by default 5." => s.toolbox.plan.runs = Some(number(v, 1..=10_000)?);
        "--modes <names>": "Those to compare, of `int,template,default,comp`; the first is the baseline."
            => s.toolbox.plan.modes = choices(v, &compare::MODES)?;
        "--hotspot": "Compares with the JDK's own VM too." => s.toolbox.plan.with_hotspot = true;
        "--time-limit <seconds>": "Fails a mode when one run takes longer; by default 60."
            => s.toolbox.plan.time_limit = Some(Duration::from_secs_f64(number(v, 0.001..=1e6)?));
        "--json <file>": "Writes the comparison as JSON." => s.toolbox.plan.json = Some(v.into());
        "--html <file>": "Writes the comparison as a page, with charts and profiles." => s.toolbox.plan.html = Some(v.into());
        "--profile": "Samples the program, and prints its hottest methods and its deoptimisations at exit."
            => s.toolbox.watch.profile = true;
        "--flame-graph <file>": "Profiles, and writes a flame graph as SVG too." => s.toolbox.watch.flame_graph = Some(v.into());
        "--record <file>": "Writes compilations, deoptimisations and collections as JSON, and any profile in place of its tables."
            => s.toolbox.watch.record = Some(v.into());
        "--inspect <class>[::<method>]": "Lists a class or method, given a class file or a name."
            => s.toolbox.inspected = Some(v.into());
        "--show <listings>": "What to list, of `bytecode,interpreter,ir,machine`; by default `bytecode`."
            => s.toolbox.listings = choices(v, &inspect::LISTINGS)?;
        "--trace <class>::<method>": "Prints each bytecode that the method executes, with its locals and operand stack."
            => s.toolbox.watch.trace = Some(method_name(v)?);
    }
    "The program's environment", for_vm: true {
        "-D<name>=<value>": "Sets a system property." => values::property(s, v)?;
        "-ea[:<name>]" | "-enableassertions[:<name>]": "Enables assertions, in all user classes, a class or a `package...`."
            => assertions(s, Some(v), true);
        "-da[:<name>]" | "-disableassertions[:<name>]": "Disables assertions likewise." => assertions(s, Some(v), false);
        "-esa" | "-enablesystemassertions": "Enables assertions in the boot loader's classes." => assertions(s, None, true);
        "-dsa" | "-disablesystemassertions": "Disables those." => assertions(s, None, false);
        "--enable-preview": "Allows classes that use preview features." => s.options.enable_preview = true;
        "--finalization=<mode>": "`enabled` or `disabled`: whether `finalize` methods run."
            => s.options.finalization = choice(v, &[("enabled", true), ("disabled", false)])?;
        "--sun-misc-unsafe-memory-access=<mode>": "`allow`, `warn`, `debug` or `deny`, on JDK 25."
            => s.set_property("sun.misc.unsafe.memory.access", v);
        "-Xbootclasspath/a:<path>": "Adds to the boot loader's class path."
            => s.config.boot_append.extend(std::env::split_paths(v));
        "-Xverify[:<which>]": "Verifies `all` classes, `none`, or by default `remote`: all but the boot loader's."
            => s.options.verification = values::verification(v)?;
        "-verify": "Verifies all classes." => s.options.verification = Verification::All;
        "-noverify": "Verifies no classes." => s.options.verification = Verification::None;
        "-XX:±BytecodeVerificationRemote": "With `-`, verifies no classes."
            => s.options.verification = if v == "+" { Verification::Remote } else { Verification::None };
        "-XX:±ShowHiddenFrames": "Keeps the frames of lambda classes and method handles in stack traces."
            => s.options.show_hidden_frames = v == "+";
        "-XX:±RestrictContended": "With `-`, pads the `@Contended` fields of all classes, and not only the JDK's."
            => s.options.restrict_contended = v == "+";
        "-Xrs": "Leaves SIGHUP, SIGINT, SIGQUIT and SIGTERM alone." => s.config.reduce_signals = true;
        "-XX:ParallelGCThreads=<n>": "The threads of a long collection: by default one a core, up to 8."
            => s.options.collector_threads = (number(v, 0..=1024)? as usize).max(1).into();
        "-XX:ActiveProcessorCount=<n>": "The number of processors to report."
            => s.config.processors = usize::try_from(number(v, -1..=i32::MAX)?).ok().filter(|&count| count > 0);
        "-XX:±ShowCodeDetailsInExceptionMessages": "Says what was null in a `NullPointerException`; on by default."
            => s.config.plain_null_pointer_messages = v == "-";
        "-XX:±IgnoreUnrecognizedVMOptions": "Passes over unknown `-X` options." => s.ignore_unrecognized = v == "+";
    }
    "Modules", for_vm: true {
        "-p <path>" | "--module-path <path>": "Where to find modules." => s.set_property("jdk.module.path", v);
        "--upgrade-module-path <path>": "Modules that replace upgradeable ones of the JDK."
            => s.set_property("jdk.module.upgrade.path", v);
        "--add-modules <modules>": "Resolves these modules too." => s.add_numbered_property("jdk.module.addmods", v);
        "--limit-modules <modules>": "Limits the observable modules." => s.set_property("jdk.module.limitmods", v);
        "--add-reads <module>=<others>": "Makes a module read others." => s.add_numbered_property("jdk.module.addreads", v);
        "--add-exports <module>/<package>=<others>": "Exports a package."
            => s.add_numbered_property("jdk.module.addexports", v);
        "--add-opens <module>/<package>=<others>": "Opens a package to reflection."
            => s.add_numbered_property("jdk.module.addopens", v);
        "--patch-module <module>=<path>": "Overrides classes of a module." => values::patch(s, v)?;
        "--enable-native-access <modules>": "Lets these modules use native code without a warning."
            => s.add_numbered_property("jdk.module.enable.native.access", v);
        "--illegal-native-access=<mode>": "`allow`, `warn` or `deny` for the other modules, on JDK 25."
            => s.set_property("jdk.module.illegal.native.access", v);
    }
    "Memory", for_vm: true {
        "-Xmx<size>" | "-XX:MaxHeapSize=<size>": "The heap's limit, at most 32g; by default a quarter of memory."
            => s.max_heap = Some(size(v)?);
        "-Xms<size>" | "-XX:InitialHeapSize=<size>": "What the heap may use before its first full collection."
            => s.options.initial_heap = size(v)?;
        "-Xmn<size>" | "-XX:NewSize=<size>" | "-XX:MaxNewSize=<size>": "Fixes the size of the nursery."
            => s.options.nursery_size = Some(size(v)?);
        "-XX:MaxRAM=<size>": "The memory that the default heap limit is a share of." => s.max_memory = Some(size(v)?);
        "-XX:MaxRAMPercentage=<percent>": "That share; by default 25." => s.heap_percentage = Some(number(v, 0.0..=100.0)?);
        "-Xss<size>": "The size of a thread's stack; by default 1m." => s.options.stack_size = stack_size(size(v)?)?;
        "-XX:ThreadStackSize=<kilobytes>": "The same, in kilobytes."
            => s.options.stack_size = stack_size(size(v)?.saturating_mul(1024))?;
        "-XX:MaxDirectMemorySize=<size>": "The limit of direct buffers; by default that of the heap."
            => s.set_property("sun.nio.MaxDirectMemorySize", &size(v)?.min(i64::MAX as usize).to_string());
        "-XX:±DisableExplicitGC": "Makes `System.gc` do nothing." => s.config.disable_explicit_gc = v == "+";
        "-XX:±ExitOnOutOfMemoryError": "Exits with code 3 when the heap is first exhausted."
            => s.options.exit_on_out_of_memory = v == "+";
    }
    "Execution", for_vm: true {
        "-Xmixed": "Interprets, and compiles hot methods; the default." => s.options.mode = ExecutionMode::Mixed;
        "-Xint": "Only interprets." => s.options.mode = ExecutionMode::Interpreted;
        "-Xcomp": "Once the JDK has booted, compiles every method at its first call." => s.options.mode = ExecutionMode::Compiled;
        "-Xshare:<mode>": "`off` starts without the snapshot of the JDK's classes; `auto`, `on` and `dump` use it if they can."
            => s.avoids_snapshot = choice(v, &[("off", true), ("auto", false), ("on", false), ("dump", false)])?;
        "-Xbatch": "Waits for each compilation." => s.options.batch_compilation = true;
        "-XX:±BackgroundCompilation": "With `-`, the same as `-Xbatch`." => s.options.batch_compilation = v == "-";
        "-XX:TieredStopAtLevel=<level>": "0 interprets, 1 to 3 stop at the template tier, 4 optimises."
            => s.options.top_level = number(v, 0..=4)?;
        "-XX:±TieredCompilation": "With `-`, the same as level 4." => if v == "-" { s.options.top_level = 4 };
        "-XX:CompileThreshold=<calls>": "Calls before a method is compiled."
            => s.options.compile_threshold = Some(number(v, 0..=i32::MAX as u32)?);
        "-XX:ReservedCodeCacheSize=<size>": "The room for compiled code, from 1m to 2g; by default 240m."
            => s.options.code_cache_size = Some(size(v)?).filter(|size| (1 << 20..=2 << 30).contains(size)).ok_or("expected 1m to 2g")?;
        "-XX:CompileCommand=<action>,<pattern>":
            "`inline`, `dontinline`, `exclude`, `compileonly` or `blackhole` for `Class::method`; `quiet` stops the echo."
            => compile_commands::add(s, v)?;
        "-XX:CompileCommandFile=<file>": "Reads such commands, one a line." => compile_commands::add_file(s, v)?;
    }
    "Logging", for_vm: true {
        "-verbose" | "-verbose:class": "Prints each class as it is loaded." => logs::switch(&mut s.options.class_log, true);
        "-verbose:gc": "Prints each collection." => logs::switch(&mut s.options.gc_log, true);
        "-XX:±PrintGC" | "-XX:±PrintGCDetails": "The same." => logs::switch(&mut s.options.gc_log, v == "+");
        "-Xloggc:<file>": "Logs each collection to a file." => s.options.gc_log = Some(logs::output(v)?);
        "-Xlog[:<tags>:<output>]":
            "Logs `gc` or `class+load` to `stdout`, `stderr` or a file (`%p` is the process id). Other tags and settings are ignored."
            => logs::select(&mut s.options, v)?;
        "-XX:DumpLoadedClassList=<file>": "At exit, lists the loaded classes of `java.base` with their methods that ran."
            => s.config.class_list = Some(v.into());
        "-XX:±PrintFlagsFinal": "Prints the settings in force." => s.print_flags = v == "+";
        "-XX:±PrintCompilation": "Prints each compilation." => s.options.print_compilation = v == "+";
        "-XX:±PrintInlining": "Prints the compiler's inlining decisions." => s.options.print_inlining = v == "+";
        "-XX:±PrintDeoptimization": "Prints each return from compiled code to the interpreter."
            => s.options.print_deoptimization = v == "+";
        "-XX:±CITime": "At exit, prints the compiler's time by stage, and deoptimisations by reason."
            => s.options.print_compiler_statistics = v == "+";
        "-XX:PrintIR=<text>": "Prints the IR of methods whose `Class::method` contains the text."
            => s.options.print_ir = Some(v.into());
        "-XX:±DumpPerfMapAtExit": "Names compiled methods for `perf` in `/tmp/perf-PID.map`." => s.options.perf_map = v == "+";
    }
    "Stress and checks", for_vm: true {
        "-XX:GCEveryNthSafepoint=<n>": "Collects at every nth safepoint."
            => s.options.gc_every_nth_safepoint = number(v, 0..=u32::MAX)?;
        "-XX:±VerifyHeap": "Checks the heap around each collection." => s.options.verify_heap = v == "+";
        "-XX:±VerifyIR": "Checks the IR after each pass." => s.options.verify_ir = v == "+";
        "-XX:±CompileAllAtExit": "At exit, compiles every method of every loaded class in both tiers."
            => s.options.compile_all_at_exit = v == "+";
        "-XX:±DeoptimizeALot": "Makes guards in compiled code fail." => s.options.deoptimize_a_lot = v == "+";
        "-XX:DisablePasses=<names>": "Leaves out these optimisation passes, separated by commas."
            => s.options.disabled_passes.extend(v.split(',').map(values::pass_name).collect::<Result<Vec<_>, _>>()?);
    }
};
