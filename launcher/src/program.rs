//! Runs the chosen program on the `main` thread. The JDK's `LauncherHelper` finds and checks the main class.

use crate::settings::{Action, Settings};
use crate::{Stream, class_path, jdk_tools};
use merapi_tools::inspect::Inspection;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use vm_classfile::BasicType;
use vm_core::{ClassRef, Handle, JResult, Thread, Value, vm};
use vm_jdk::{boot, threads};

const HELPER: &str = "sun/launcher/LauncherHelper";

/// The launch modes of `LauncherHelper`.
#[derive(Clone, Copy)]
enum Mode {
    Class = 1,
    Jar,
    Module,
    Source,
}

pub(crate) struct Program {
    action: Action,
    main: Option<(Mode, String)>,
    arguments: Vec<OsString>,
    show_version: Option<Stream>,
    show_settings: Option<String>,
    dry_run: bool,
    pub inspection: Option<Inspection>,
}

impl Program {
    /// Also adds the properties through which the class library learns of the program.
    pub fn prepare(settings: &mut Settings, mut arguments: Vec<OsString>) -> Result<Program, String> {
        let action = settings.action.take().expect("there is something to do");
        let main = match &action {
            Action::Class(name) => {
                if settings.property("java.class.path").is_none() {
                    settings.set_property("java.class.path", ".");
                }
                Some((Mode::Class, name.clone()))
            }
            Action::Jar(path) => {
                std::fs::File::open(path).map_err(|_| format!("Unable to access jarfile {path}"))?;
                settings.set_property("java.class.path", path);
                Some((Mode::Jar, path.clone()))
            }
            Action::Module(name) => Some((Mode::Module, name.clone())),
            Action::Tool(name) => Some((Mode::Module, prepare_tool(settings, name, &mut arguments)?)),
            Action::Source(path) => {
                arguments.insert(0, path.into());
                Some((Mode::Source, prepare_source_launcher(settings)))
            }
            _ => None,
        };
        settings.set_property("sun.java.launcher", "SUN_STANDARD");
        if let Some((mode, name)) = &main {
            let words: Vec<_> =
                [name.into()].into_iter().chain(arguments.iter().map(|word| word.to_string_lossy())).collect();
            settings.set_property("sun.java.command", &words.join(" "));
            if let Mode::Module = mode {
                settings.set_property("jdk.module.main", name.split('/').next().unwrap_or(name));
            }
        }
        let (show_version, show_settings) = (settings.show_version, settings.show_settings.take());
        Ok(Program {
            action,
            main,
            arguments,
            show_version,
            show_settings,
            dry_run: settings.dry_run,
            inspection: None,
        })
    }

    /// Runs the program, waits for its threads and ends the process.
    pub fn run(self, thread: &Thread) -> ! {
        let status = match self.inspection.as_ref().map(|inspection| inspection.print(thread, self.main.is_some())) {
            Some(Err(error)) => Stream::Error.print(&format!("Error: {error}\n"), 1),
            _ => self.perform(thread).map_or(1, |()| 0),
        };
        threads::detach(thread);
        let Some(thread) = threads::attach(Some("DestroyJavaVM"), None, false) else { std::process::exit(status) };
        boot::shut_down(thread);
        boot::halt(thread, status)
    }

    fn perform(&self, thread: &Thread) -> JResult<()> {
        let helper = |name, descriptor, arguments: &[Value]| thread.call_static(HELPER, name, descriptor, arguments);
        if let Some(group) = &self.show_settings {
            let options = &vm().options;
            let flag = thread.new_string(format!("-XshowSettings:{group}").trim_end_matches(':'))?.into();
            let [initial, max, stack] =
                [options.initial_heap, options.max_heap, options.stack_size].map(|size| Value::Long(size as i64));
            helper("showSettings", "(ZLjava/lang/String;JJJ)V", &[true.into(), flag, initial, max, stack])?;
        }
        if let Some(stream) = if let Action::Version(stream) = self.action { Some(stream) } else { self.show_version } {
            thread.call_static("java/lang/VersionProps", "print", "(Z)V", &[(stream == Stream::Error).into()])?;
        }
        match (&self.action, &self.main) {
            (Action::ListModules, _) => helper("listModules", "()V", &[]).map(drop),
            (Action::DescribeModule(name), _) => {
                helper("describeModule", "(Ljava/lang/String;)V", &[thread.new_string(name)?.into()]).map(drop)
            }
            (_, Some((mode, name))) => {
                let request = [true.into(), (*mode as i32).into(), platform_string(thread, name.as_ref())?.into()];
                let loaded = helper("checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;", &request)?;
                loaded
                    .object()
                    .filter(|_| !self.dry_run)
                    .map_or(Ok(()), |main| self.call_main(thread, main.mirrored_class()))
            }
            _ => Ok(()),
        }
    }

    fn call_main(&self, thread: &Thread, class: ClassRef) -> JResult<()> {
        let (is_static, takes_arguments) = main_shape(thread)?;
        let strings = thread
            .new_array_from(vm().known().string, &self.arguments, |word| platform_string(thread, word).map(Some))?;
        let (descriptor, arguments) =
            if takes_arguments { ("([Ljava/lang/String;)V", &[strings.into()][..]) } else { ("()V", &[][..]) };
        class.initialize(thread)?;
        match is_static {
            true => thread.call(thread.method(class, "main", descriptor)?, arguments),
            false => thread.call_virtual(thread.construct(class, "()V", &[])?, "main", descriptor, arguments),
        }
        .map(drop)
    }
}

fn prepare_tool(settings: &mut Settings, name: &str, arguments: &mut [OsString]) -> Result<String, String> {
    if matches!(name, "javac" | "javadoc" | "jlink") {
        settings.add_numbered_property("jdk.module.addmods", "ALL-DEFAULT");
    }
    if let Some(path) = settings.property("java.class.path").map(str::to_owned) {
        settings.set_property("env.class.path", &path);
    }
    for index in 1..arguments.len() {
        if matches!(arguments[index - 1].to_str(), Some("-cp" | "-classpath" | "--class-path")) {
            arguments[index] = class_path::expand(&arguments[index].to_string_lossy()).into();
        }
    }
    settings.set_property("application.home", &settings.config.java_home.clone().to_string_lossy());
    jdk_tools::main_class(name).map(str::to_owned)
}

fn prepare_source_launcher(settings: &mut Settings) -> String {
    settings.add_numbered_property("jdk.module.addmods", "ALL-DEFAULT");
    settings.config.vm_arguments.push("--add-modules=ALL-DEFAULT".into());
    let has_multi_file_launcher = settings.config.jdk.version >= 22;
    if has_multi_file_launcher {
        settings.set_property("sun.java.launcher.mode", "source");
    }
    format!(
        "jdk.compiler/com.sun.tools.javac.launcher.{}",
        if has_multi_file_launcher { "SourceLauncher" } else { "Main" }
    )
}

/// Whether the `main` method that `LauncherHelper` found is static, and whether it takes the arguments.
fn main_shape(thread: &Thread) -> JResult<(bool, bool)> {
    let helper = thread.boot_class(HELPER)?;
    let read =
        |name| helper.field_named(name).map(|field| helper.mirror().get_value(field.offset, field.basic_type).int());
    Ok(match (read("isStaticMain"), read("noArgMain"), read("mainType")) {
        (Some(is_static), Some(takes_none), _) => (is_static != 0, takes_none == 0),
        (_, _, Some(shape)) => (shape & 2 == 0, shape & 1 == 0),
        _ => (true, true),
    })
}

/// Decodes an argument in the locale's encoding.
fn platform_string(thread: &Thread, word: &OsStr) -> JResult<Handle> {
    if word.is_ascii() {
        return thread.new_string(&word.to_string_lossy());
    }
    let request = [true.into(), thread.new_primitive_array(BasicType::Byte, word.as_bytes())?.into()];
    let made = thread.call_static(HELPER, "makePlatformString", "(Z[B)Ljava/lang/String;", &request)?;
    made.object().map_or_else(|| thread.new_string(&word.to_string_lossy()), Ok)
}
