//! `-XX:CompileCommand` and `-XX:CompileCommandFile`, in HotSpot's syntax.

use super::values::choice;
use crate::Stream;
use crate::settings::Settings;
use vm_core::options::CompileAction::{self, Blackhole, CompileOnly, DontInline, Exclude, Inline};
use vm_core::options::CompileCommand;

const ACTIONS: [(&str, CompileAction); 5] = [
    ("inline", Inline),
    ("dontinline", DontInline),
    ("exclude", Exclude),
    ("compileonly", CompileOnly),
    ("blackhole", Blackhole),
];

pub fn add_file(settings: &mut Settings, path: &str) -> Result<(), String> {
    let text = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
    let mut commands = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    commands.try_for_each(|command| add(settings, command).map_err(|reason| format!("{command}: {reason}")))
}

/// Takes `quiet`, or an action and a pattern such as `java.lang.String::indexOf` or `java/lang/String.indexOf`.
pub fn add(settings: &mut Settings, text: &str) -> Result<(), String> {
    let mut words = text.split([',', ' ', '\t']).filter(|word| !word.is_empty());
    let name = words.next().unwrap_or_default().to_ascii_lowercase();
    if name == "quiet" {
        settings.quiet_compile_commands = true;
        return Ok(());
    }
    let action = choice(&name, &ACTIONS)?;
    let pattern = words.next().ok_or("expected a method pattern")?;
    let pattern = pattern.split_once('(').map_or(pattern, |(name, _signature)| name);
    let (class, method) = (pattern.split_once("::").or_else(|| pattern.rsplit_once('.')))
        .or_else(|| words.next().map(|method| (pattern, method)))
        .or_else(|| (pattern == "*").then_some(("*", "*")))
        .ok_or("expected a pattern such as Class::method")?;
    let (class_pattern, method_pattern) = (class.replace('.', "/"), method.to_owned());
    if !settings.quiet_compile_commands {
        Stream::Output.print(&format!("CompileCommand: {name} {class_pattern}.{method} bool {name} = true\n"), ());
    }
    settings.options.compile_commands.push(CompileCommand { action, class_pattern, method_pattern });
    Ok(())
}
