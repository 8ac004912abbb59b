//! The options. One table gives their parsing, `--help` and `docs/options.md`.
//!
//! An option's forms are written as the manual shows them, and that is also their grammar:
//!
//! | Form | Takes |
//! |---|---|
//! | `-Xint` | nothing |
//! | `-Xmx<size>` | the rest of the argument |
//! | `--class-path <path>` | the next argument, or with two dashes what follows `=` |
//! | `-ea[:<name>]` | what follows a colon, if there is one |
//! | `-XX:±VerifyIR` | `+` or `-` |

mod compile_commands;
mod ignored;
mod logs;
mod manual;
mod table;
mod values;

pub use manual::{help, reference_page, usage};

use crate::settings::Settings;

type Apply = fn(&mut Settings, &str) -> Result<(), String>;

struct Flag {
    forms: &'static [&'static str],
    help: &'static str,
    apply: Apply,
}

struct Section {
    title: &'static str,
    /// Whether these are the VM's options, which `getInputArguments` lists, rather than the launcher's.
    is_for_vm: bool,
    flags: &'static [Flag],
}

enum Operand<'a> {
    Attached(&'a str),
    NextArgument,
}

fn match_form<'a>(form: &str, argument: &'a str) -> Option<Operand<'a>> {
    let attached = if let Some(name) = form.strip_prefix("-XX:±") {
        argument.strip_prefix("-XX:")?.strip_suffix(name).filter(|sign| matches!(*sign, "+" | "-"))
    } else if let Some((name, _)) = form.split_once(' ') {
        match argument.strip_prefix(name)? {
            "" => return Some(Operand::NextArgument),
            rest => rest.strip_prefix('=').filter(|_| name.starts_with("--")),
        }
    } else if let Some((name, _)) = form.split_once("[:") {
        argument.strip_prefix(name).and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix(':') })
    } else if let Some((prefix, _)) = form.split_once('<') {
        argument.strip_prefix(prefix)
    } else {
        (argument == form).then_some("")
    };
    attached.map(Operand::Attached)
}

/// Whether `--compare` keeps this option from the runs that it starts.
pub(crate) fn is_only_for_this_process(argument: &str) -> bool {
    let tools = table::SECTIONS.iter().filter(|section| section.title == "Tools").flat_map(|section| section.flags);
    tools.flat_map(|flag| flag.forms).chain(&["--java-home <dir>"]).any(|form| match_form(form, argument).is_some())
}

/// Applies one option, which may take the next argument. `Ok(false)` means that it is unknown.
pub(crate) fn apply(
    settings: &mut Settings,
    argument: &str,
    next: impl FnOnce() -> Option<String>,
) -> Result<bool, String> {
    let flags = table::SECTIONS.iter().flat_map(|section| section.flags.iter().map(move |flag| (section, flag)));
    let mut forms = flags.flat_map(|(section, flag)| flag.forms.iter().map(move |form| (section, flag, form)));
    let Some((section, flag, operand)) =
        forms.find_map(|(section, flag, form)| Some((section, flag, match_form(form, argument)?)))
    else {
        return ignored::accept(argument)
            .inspect(|&known| settings.config.vm_arguments.extend(known.then(|| argument.into())));
    };
    let (value, spelling) = match operand {
        Operand::Attached(value) => (value.to_owned(), argument.to_owned()),
        Operand::NextArgument => {
            let value = next().ok_or_else(|| format!("{argument} needs a value"))?;
            let long_name = flag.forms.last().and_then(|form| form.split(' ').next()).unwrap_or(argument);
            (value.clone(), format!("{long_name}={value}"))
        }
    };
    (flag.apply)(settings, &value).map_err(|reason| format!("bad option {spelling}: {reason}"))?;
    let is_launcher_property = ["-Djava.class.path=", "-Dsun.java."].iter().any(|start| spelling.starts_with(start));
    settings.config.vm_arguments.extend((section.is_for_vm && !is_launcher_property).then_some(spelling));
    Ok(true)
}
