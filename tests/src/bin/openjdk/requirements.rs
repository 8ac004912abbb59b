//! Evaluates `@requires` for a 64-bit Linux server VM with 4 GiB, no flags and none of HotSpot's optional parts.

use regex_lite::Regex;
use std::env::consts::ARCH;
use std::iter::Peekable;
use std::sync::LazyLock;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""[^"]*"|[\w.]+|[=!<>~]=|\S"#).expect("a valid pattern"));

/// The binary operators, loosest first.
const LEVELS: [&[&str]; 3] = [&["|"], &["&"], &["==", "!=", "~=", "<", "<=", ">", ">="]];

pub fn hold(expression: &str) -> bool {
    binary(&mut TOKEN.find_iter(expression).map(|token| token.as_str()).peekable(), 0) == "true"
}

fn binary<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>, level: usize) -> &'a str {
    let Some(operators) = LEVELS.get(level) else { return operand(tokens) };
    let mut left = binary(tokens, level + 1);
    while let Some(operator) = tokens.next_if(|token| operators.contains(token)) {
        let right = binary(tokens, level + 1);
        left = text(match operator {
            "|" => left == "true" || right == "true",
            "&" => left == "true" && right == "true",
            "==" => left == right,
            "!=" => left != right,
            "~=" => Regex::new(&format!("^(?:{right})$")).is_ok_and(|pattern| pattern.is_match(left)),
            "<" => number(left) < number(right),
            "<=" => number(left) <= number(right),
            ">" => number(left) > number(right),
            _ => number(left) >= number(right),
        });
    }
    left
}

fn operand<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>) -> &'a str {
    match tokens.next().unwrap_or_default() {
        "!" => text(operand(tokens) != "true"),
        "(" => {
            let value = binary(tokens, 0);
            tokens.next();
            value
        }
        name if name.contains('.') && !name.starts_with('"') => property(name),
        literal => literal.trim_matches('"'),
    }
}

fn property(name: &str) -> &'static str {
    match name {
        "os.family" => "linux",
        "os.arch" if ARCH == "x86_64" => "amd64",
        "os.simpleArch" | "vm.simpleArch" if ARCH == "x86_64" => "x64",
        "os.arch" | "os.simpleArch" | "vm.simpleArch" => ARCH,
        "os.maxMemory" => "4g",
        "os.processors" => "2",
        "vm.bits" | "sun.arch.data.model" => "64",
        "vm.flavor" => "server",
        "vm.compMode" => "Xmixed",
        "vm.flagless" | "vm.compiler1.enabled" | "vm.compiler2.enabled" | "vm.opt.final.ClassUnloading" => "true",
        "vm.debug" => "false",
        _ if name.starts_with("vm.gc.") => "true",
        _ => "null",
    }
}

fn text(truth: bool) -> &'static str {
    if truth { "true" } else { "false" }
}

fn number(text: &str) -> Option<u64> {
    let unit = "kmg".find(text.chars().last()?.to_ascii_lowercase()).map_or(0, |index| 10 * (index + 1));
    Some(text.trim_end_matches(char::is_alphabetic).parse::<u64>().ok()? << unit)
}

#[cfg(test)]
mod tests {
    use super::hold;

    #[test]
    fn evaluates_with_precedence() {
        assert!(hold(r#"vm.debug & vm.cds | !(os.family == "windows") & os.maxMemory >= 2500M"#));
        assert!(hold(r#"os.family ~= "lin.*" & vm.opt.DeoptimizeALot != true"#));
        assert!(!hold("vm.bits == 64 & (vm.cds | os.maxMemory > 4G)"));
    }
}
