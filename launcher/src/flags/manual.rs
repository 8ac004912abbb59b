//! The option table as text.

use super::ignored::{IGNORED, IGNORED_TUNING, REFUSED};
use super::table::SECTIONS;
use std::fmt::Write;

const FORMS_WIDTH: usize = 38;

const SYNOPSIS: &str = "\
merapi [options] <class> [arguments]
merapi [options] -jar <file> [arguments]
merapi [options] -m <module>[/<class>] [arguments]
merapi [options] <source>.java [arguments]
";

const SOURCES: &str = "\
Options come from `JAVA_TOOL_OPTIONS`, `JDK_JAVA_OPTIONS`, the command line and `_JAVA_OPTIONS`, in that order, and a
later one wins. `@file` stands for the arguments in that file. A size is bytes, or ends in `k`, `m` or `g`. `±` is `+`
to turn a switch on and `-` to turn it off.
";

fn synopsis() -> String {
    format!("Usage: {}\n", SYNOPSIS.trim_end().replace('\n', "\n   or  "))
}

pub fn usage() -> String {
    format!("{}\nRun `merapi --help` for the options.\n", synopsis())
}

pub fn help() -> String {
    let mut text = format!("{}\n{SOURCES}", synopsis());
    for section in SECTIONS {
        let _ = writeln!(text, "\n{}:", section.title);
        for flag in section.flags {
            let forms = flag.forms.join(", ");
            let fits = forms.chars().count() < FORMS_WIDTH;
            let (own_line, beside) =
                if fits { (String::new(), forms) } else { (format!("  {forms}\n"), String::new()) };
            let _ = writeln!(text, "{own_line}  {beside:FORMS_WIDTH$}{}", flag.help.replace('`', ""));
        }
    }
    text + "\nHotSpot's common tuning options, such as -XX:+UseG1GC, are accepted and ignored; docs/options.md lists them.\n"
}

/// The text of `docs/options.md`.
pub fn reference_page() -> String {
    fn code_list<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
        items.into_iter().map(|item| format!("`{item}`")).collect::<Vec<_>>().join(", ")
    }
    let mut text = format!("# Options\n\n```\n{SYNOPSIS}```\n\n{SOURCES}");
    for section in SECTIONS {
        let _ = writeln!(text, "\n## {}\n\n| Option | Effect |\n|---|---|", section.title);
        for flag in section.flags {
            let _ = writeln!(text, "| {} | {} |", code_list(flag.forms.iter().copied()), flag.help);
        }
    }
    let (ignored, tuning) = (code_list(IGNORED.iter().copied()), code_list(IGNORED_TUNING.split(' ')));
    let _ = writeln!(
        text,
        "\n## Accepted and ignored\n\n{ignored}.\n\nAfter `-XX:`, as a switch or with a value: {tuning}."
    );
    text.push_str("\n## Refused\n\n| Option | Needs |\n|---|---|\n");
    for (form, feature) in REFUSED {
        let _ = writeln!(text, "| `{form}` | {feature} |");
    }
    text + "\nThis page comes from the table in `launcher/src/flags/`; `UPDATE_DOCS=1 cargo test -p merapi` rewrites it.\n"
}
