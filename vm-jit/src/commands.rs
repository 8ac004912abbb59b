//! Matches methods against `-XX:CompileCommand`s.

use vm_core::options::CompileAction;
use vm_core::{Method, vm};

fn matches(pattern: &str, name: &[u8]) -> bool {
    let core = pattern.trim_matches('*').as_bytes();
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => core.is_empty() || name.windows(core.len()).any(|part| part == core),
        (true, false) => name.ends_with(core),
        (false, true) => name.starts_with(core),
        (false, false) => name == core,
    }
}

pub fn applies(action: CompileAction, method: &Method) -> bool {
    let mut commands = vm().options.compile_commands.iter().filter(|command| command.action == action);
    commands.any(|command| {
        matches(&command.class_pattern, &method.class().name) && matches(&command.method_pattern, &method.name())
    })
}

pub fn is_excluded(method: &Method) -> bool {
    applies(CompileAction::Exclude, method)
}

pub fn may_compile(method: &Method) -> bool {
    let is_restricted =
        vm().options.compile_commands.iter().any(|command| command.action == CompileAction::CompileOnly);
    !is_excluded(method) && (!is_restricted || applies(CompileAction::CompileOnly, method))
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_at_either_end_matches_anything_there() {
        for pattern in ["*", "java/*", "*String", "*lang*", "java/lang/String"] {
            assert!(matches(pattern, b"java/lang/String"), "{pattern}");
        }
        for pattern in ["", "String*", "*java", "*util*", "java/lang"] {
            assert!(!matches(pattern, b"java/lang/String"), "{pattern}");
        }
    }
}
