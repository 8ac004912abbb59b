//! `-XX:+PrintCompilation`, whose lines have HotSpot's columns:
//!
//! ```text
//!      52   17 %  b  3       HotCode::loop @ 4 (25 bytes)   made not entrant
//! ```

use super::Sandbox;
use super::sandbox::Run;
use anyhow::Result;

/// The columns of one line.
struct Compilation<'a> {
    id: u32,
    attributes: String,
    /// What follows the method's name.
    rest: &'a str,
}

impl Compilation<'_> {
    fn parse<'a>(line: &'a str, method: &str) -> Option<Compilation<'a>> {
        let (columns, rest) = line.split_once(&format!(" {method} "))?;
        let columns: Vec<_> = columns.split_whitespace().collect();
        let [milliseconds, id, attributes @ .., level] = &columns[..] else { return None };
        let attributes = attributes.concat();
        let size = rest.split_once('(')?.1.split_once(" bytes)")?.0;
        let well_formed = [milliseconds, size].iter().all(|number| number.parse::<u64>().is_ok())
            && matches!(level.parse(), Ok(1..=4))
            && attributes.chars().all(|attribute| "%s!bn".contains(attribute));
        well_formed.then_some(Compilation { id: id.parse().ok()?, attributes, rest })
    }

    fn is_invalidation(&self) -> bool {
        self.rest.contains("made not entrant")
    }
}

fn log(sandbox: &Sandbox, mode: &str) -> Result<Run> {
    sandbox.run(&[mode, "-XX:+PrintCompilation", "-cp", "classes", "HotCode"])
}

/// The lines about `method`: at least one, and all well formed.
fn compilations<'a>(run: &'a Run, method: &str) -> Result<Vec<Compilation<'a>>> {
    let lines = run.output()?.lines().filter(|line| line.contains(method));
    let parsed: Option<Vec<_>> = lines.map(|line| Compilation::parse(line, method)).collect();
    let parsed = parsed.unwrap_or_default();
    run.expect(!parsed.is_empty(), &format!("lines for {method} with time, id, attributes, level, name and size"))?;
    Ok(parsed)
}

pub fn compilation_columns(sandbox: &Sandbox) -> Result<()> {
    let run = log(sandbox, "-Xbatch")?;
    let first = &compilations(&run, "HotCode::dispatch")?[0];
    run.expect(first.rest == "(6 bytes)" && !first.attributes.contains('%'), "HotCode::dispatch (6 bytes)")
}

pub fn compilation_marks_osr(sandbox: &Sandbox) -> Result<()> {
    let run = log(sandbox, "-Xbatch")?;
    let is_osr = |line: &Compilation| line.attributes.contains('%') && line.rest.starts_with("@ ");
    run.expect(compilations(&run, "HotCode::loop")?.iter().any(is_osr), "HotCode::loop marked with % and @")
}

pub fn compilation_marks_invalidation(sandbox: &Sandbox) -> Result<()> {
    let run = log(sandbox, "-Xbatch")?;
    let lines = compilations(&run, "HotCode::dispatch")?;
    let was_compiled = |id| lines.iter().any(|line| line.id == id && !line.is_invalidation());
    let invalidated = lines.iter().any(|line| line.is_invalidation() && was_compiled(line.id));
    run.expect(invalidated, "a compilation of HotCode::dispatch to be made not entrant")
}

pub fn interpreter_compiles_nothing(sandbox: &Sandbox) -> Result<()> {
    log(sandbox, "-Xint")?.prints("")
}
