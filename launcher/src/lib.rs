//! The launcher: from a command line, or from C code, to a running VM.

mod arg_files;
mod class_path;
mod command_line;
mod embedding;
pub mod flags;
mod home;
mod jdk_tools;
mod program;
mod settings;
pub mod snapshot;
mod toolbox;

use command_line::CommandLine;
use settings::{Action, Settings};
use std::ffi::OsString;
use std::io::Write;
use vm_core::Thread;
use vm_core::memory::Snapshot;
use vm_jdk::boot::{self, BootError};

/// Does what the arguments of `merapi` ask for, and returns the exit code.
pub fn run(arguments: Vec<OsString>) -> i32 {
    launch(arguments).unwrap_or_else(|error| {
        report(error);
        libc::EXIT_FAILURE
    })
}

fn launch(arguments: Vec<OsString>) -> Result<i32, BootError> {
    let CommandLine { mut settings, java_options, program_arguments } = CommandLine::parse(arguments)?;
    let inspection = settings.toolbox.inspection()?;
    if let Some(inspection) = inspection.as_ref().filter(|_| settings.action.is_none()) {
        if inspection.print_without_vm()? {
            return Ok(libc::EXIT_SUCCESS);
        }
        settings.action = Some(Action::Inspect);
    }
    match settings.action {
        Some(Action::Help(stream)) => return Ok(stream.print(&flags::help(), libc::EXIT_SUCCESS)),
        None => return Ok(Stream::Error.print(&flags::usage(), libc::EXIT_FAILURE)),
        Some(_) => {}
    }
    settings.config.jdk = home::find_jdk(settings.java_home.as_deref())?;
    let executable = std::env::current_exe().map_err(|error| format!("cannot find this executable: {error}"))?;
    settings.config.java_home = home::private_home(&executable, &settings.config.jdk)?;
    if settings.action == Some(Action::PrintHome) {
        return Ok(Stream::Output.print(&format!("{}\n", settings.config.java_home.display()), libc::EXIT_SUCCESS));
    }
    if settings.toolbox.compares {
        return Ok(toolbox::compare(&settings, &executable, &[java_options, program_arguments].concat())?);
    }
    let mut program = program::Program::prepare(&mut settings, program_arguments)?;
    toolbox::attach(&mut settings, inspection.as_ref())?;
    program.inspection = inspection;
    let snapshot = snapshot::find(&settings);
    let main = vm_jdk::threads::os_thread(settings.options.stack_size)
        .spawn(|| create_vm(settings, snapshot).map(|thread| program.run(thread)))
        .map_err(|error| format!("cannot start the main thread: {error}"))?;
    main.join().expect("a panic aborts")
}

fn create_vm(mut settings: Settings, snapshot: Option<Snapshot>) -> Result<&'static Thread, BootError> {
    settings.complete()?;
    if settings.print_flags {
        Stream::Output.print(&settings.final_flags(), ());
    }
    boot::create_vm(settings.options, settings.config, snapshot, &vm_interp::INTERPRETER, &vm_jit::COMPILER)
}

fn report(error: BootError) {
    if let BootError::Message(message) = error {
        Stream::Error.print(&format!("Error: {message}\n"), ());
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Stream {
    Output,
    Error,
}

impl Stream {
    /// Prints `text` and gives back `result`. A closed pipe is no error.
    fn print<T>(self, text: &str, result: T) -> T {
        let _ = match self {
            Stream::Output => std::io::stdout().write_all(text.as_bytes()),
            Stream::Error => std::io::stderr().write_all(text.as_bytes()),
        };
        result
    }
}
