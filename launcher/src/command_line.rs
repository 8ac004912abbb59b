//! Gathers options from the environment, `@files` and the command line.

use crate::settings::{Action, Settings};
use crate::{Stream, arg_files, class_path, flags};
use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub(crate) struct CommandLine {
    pub settings: Settings,
    /// The command line up to the program's name, without what only Merapi takes.
    pub java_options: Vec<OsString>,
    pub program_arguments: Vec<OsString>,
}

/// Applies options in order. Unknown ones wait until the end, when it is known whether they are to be ignored.
#[derive(Default)]
pub(crate) struct Parser {
    pub settings: Settings,
    unknown: Vec<String>,
    java_options: Vec<OsString>,
}

/// The arguments that are still to be read.
struct Arguments {
    given: VecDeque<OsString>,
    /// Those of the current `@file`, which cannot name another.
    from_file: VecDeque<OsString>,
}

impl Arguments {
    fn next(&mut self, expands_files: bool) -> Result<Option<String>, String> {
        while self.from_file.is_empty() {
            let Some(argument) = self.given.pop_front() else { return Ok(None) };
            match argument.as_bytes().strip_prefix(b"@").filter(|name| expands_files && !name.is_empty()) {
                Some(literal @ [b'@', ..]) => self.from_file.push_back(OsStr::from_bytes(literal).into()),
                Some(name) => {
                    let path = Path::new(OsStr::from_bytes(name));
                    let text =
                        std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
                    self.from_file = arg_files::split(&text, true).into();
                }
                None => self.from_file.push_back(argument),
            }
        }
        Ok(self.from_file.pop_front().map(|argument| argument.to_string_lossy().into_owned()))
    }
}

impl Parser {
    /// Applies options up to the program's name, and returns the arguments after it.
    fn read(&mut self, arguments: Vec<OsString>) -> Result<Vec<OsString>, String> {
        let mut arguments = Arguments { given: arguments.into(), from_file: VecDeque::new() };
        while let Some(argument) = arguments.next(!self.settings.disable_arg_files)? {
            if argument.starts_with('-') {
                let (expands_files, mut failure) = (!self.settings.disable_arg_files, Ok(()));
                let mut words = vec![OsString::from(&argument)];
                let value = || {
                    let value = arguments.next(expands_files).map_err(|error| failure = Err(error)).ok()?;
                    value.inspect(|value| words.push(value.into()))
                };
                let is_known = flags::apply(&mut self.settings, &argument, value);
                failure?;
                self.java_options.extend(words.into_iter().filter(|_| !flags::is_only_for_this_process(&argument)));
                self.unknown.extend((!is_known?).then_some(argument));
            } else if self.settings.action.is_none() {
                self.java_options.push((&argument).into());
                self.settings.action = Some(self.program_named(argument));
            } else {
                break;
            }
            if self
                .settings
                .action
                .as_ref()
                .is_some_and(|action| action.is_program() || matches!(action, Action::Version(_)))
            {
                break;
            }
        }
        Ok(arguments.from_file.into_iter().chain(arguments.given).collect())
    }

    fn program_named(&self, name: String) -> Action {
        if self.settings.expects_jar {
            Action::Jar(name)
        } else if self.settings.expects_source || name.ends_with(".java") && Path::new(&name).exists() {
            Action::Source(name)
        } else {
            Action::Class(name)
        }
    }

    /// Applies arguments that may not choose what to run.
    pub fn read_options(&mut self, origin: &str, options: Vec<OsString>) -> Result<(), String> {
        let action = self.settings.action.take();
        let compares = self.settings.toolbox.compares;
        self.read(options)?;
        // Each run would inherit the variable, and compare in its turn.
        if self.settings.toolbox.compares != compares {
            return Err(format!("{origin} may not hold --compare"));
        }
        let chosen = std::mem::replace(&mut self.settings.action, action);
        chosen.map_or(Ok(()), |_| Err(format!("{origin} may only hold options for the VM")))
    }

    pub fn read_variable(&mut self, name: &str, announcement: &str) -> Result<(), String> {
        let Some(text) = std::env::var_os(name) else { return Ok(()) };
        Stream::Error.print(&format!("{announcement} {name}: {}\n", text.display()), ());
        self.read_options(name, arg_files::split(text.as_bytes(), false))
    }

    pub fn finish(mut self) -> Result<Settings, String> {
        self.read_variable("_JAVA_OPTIONS", "Picked up")?;
        let is_forgiven = |option: &&String| self.settings.ignore_unrecognized && option.starts_with("-X");
        match self.unknown.iter().find(|option| !is_forgiven(option)) {
            Some(option) => Err(format!("unrecognized option {option}; `merapi --help` lists the options")),
            None => Ok(self.settings),
        }
    }
}

impl CommandLine {
    pub fn parse(arguments: Vec<OsString>) -> Result<CommandLine, String> {
        let mut parser = Parser::default();
        if let Some(path) = std::env::var_os("CLASSPATH") {
            parser.settings.set_property("java.class.path", &class_path::expand(&path.to_string_lossy()));
        }
        parser.read_variable("JAVA_TOOL_OPTIONS", "Picked up")?;
        parser.read_variable("JDK_JAVA_OPTIONS", "NOTE: Picked up")?;
        parser.java_options.clear();
        let mut program_arguments = parser.read(arguments)?;
        let java_options = std::mem::take(&mut parser.java_options);
        if matches!(parser.settings.action, Some(Action::Tool(_))) && !parser.settings.toolbox.compares {
            let options = program_arguments.extract_if(.., |argument| argument.as_bytes().starts_with(b"-J"));
            let options = options.map(|option| OsStr::from_bytes(&option.as_bytes()[2..]).into()).collect();
            parser.read_options("-J", options)?;
        }
        match parser.finish()? {
            Settings { action: None, expects_jar: true, .. } => Err("-jar needs the name of a jar".into()),
            settings => settings.toolbox.check().map(|()| CommandLine { settings, java_options, program_arguments }),
        }
    }
}
