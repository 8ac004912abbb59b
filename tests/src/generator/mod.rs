//! A seeded generator of Java programs that hunt for faults in an optimising compiler.
//!
//! A program is one class of many small test methods, so that `javac` and start-up are paid for once. Its support code
//! (`Template.java`) calls each method until it is hot, on tame inputs, then through later phases whose inputs take
//! the cold paths, and prints a checksum for each phase.
//!
//! Every program compiles, ends, and has only one right output:
//! - a statement that leaves abruptly is always under an `if`, so nothing is unreachable;
//! - loop counters are never assigned, and the product of nested trip counts is bounded;
//! - NaNs are made canonical before their bits are read, and only exactly specified `Math` functions are called.

mod expressions;
mod kernels;
mod loops;
mod methods;
mod scope;
mod statements;
mod types;

use crate::program::Program;
use anyhow::Result;
use scope::Generator;
use std::fs;
use std::path::Path;

const TEMPLATE: &str = include_str!("Template.java");
pub const TESTS_PER_PROGRAM: usize = 16;

/// How long tests run on tame inputs. It does not change what a seed's tests do.
#[derive(Clone, Copy)]
pub struct WarmUp {
    /// The VM flags under which that is long enough.
    flags: &'static str,
    /// Calls before the cold phases, and after them.
    calls: (u32, u32),
    /// Enough back edges for on-stack replacement by the top tier before the first cold phase.
    laps: u32,
}

impl WarmUp {
    /// Reaches each tier if the VM waits for its compiler. The driver, which all programs share, is not compiled.
    pub const SHORT: WarmUp = WarmUp {
        flags: "-XX:CompileThreshold=200 -XX:CompileCommand=quiet -XX:CompileCommand=exclude,Seed*::run \
                -XX:CompileCommand=exclude,Seed*::callOnce",
        calls: (700, 400),
        laps: 6_000,
    };
    /// Also outlasts a compilation in the background, and reaches the optimising tier under `-Xcomp`.
    pub const LONG: WarmUp = WarmUp { flags: "", calls: (20_000, 3_000), laps: 50_000 };
}

/// Writes the program of `seed` into `dir`.
pub fn write_program(seed: u64, tests: usize, warm_up: WarmUp, dir: &Path) -> Result<Program> {
    fs::create_dir_all(dir)?;
    let path = dir.join(format!("Seed{seed}.java"));
    fs::write(&path, source(seed, tests, warm_up))?;
    Program::read(&path)
}

fn source(seed: u64, tests: usize, warm_up: WarmUp) -> String {
    let mut generator = Generator::new(seed);
    let calls: Vec<_> = (0..tests).map(|index| generator.test(index, warm_up.laps)).collect();
    TEMPLATE
        .replace("FLAGS", warm_up.flags)
        .replace("WARM_CALLS", &warm_up.calls.0.to_string())
        .replace("LAST_CALLS", &warm_up.calls.1.to_string())
        .replace("        // CALLS", &calls.join("\n"))
        .replace("    // TESTS\n", &generator.into_text())
        .replace("Template", &format!("Seed{seed}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_decides_its_program() {
        let source = |seed| source(seed, TESTS_PER_PROGRAM, WarmUp::SHORT);
        for seed in 0..50 {
            let text = source(seed);
            assert_eq!(text, source(seed));
            assert_ne!(text.replace(&format!("Seed{seed}"), ""), source(99).replace("Seed99", ""));
            assert_eq!(text.matches('{').count(), text.matches('}').count());
        }
    }
}
