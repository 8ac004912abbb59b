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
const TESTS_PER_PROGRAM: usize = 16;

/// Writes the program of `seed` into `dir`.
pub fn write_program(seed: u64, dir: &Path) -> Result<Program> {
    fs::create_dir_all(dir)?;
    let path = dir.join(format!("Seed{seed}.java"));
    fs::write(&path, source(seed))?;
    Program::read(&path)
}

fn source(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let calls: Vec<_> = (0..TESTS_PER_PROGRAM).map(|index| generator.test(index)).collect();
    TEMPLATE
        .replace("        // CALLS", &calls.join("\n"))
        .replace("    // TESTS\n", &generator.into_text())
        .replace("Template", &format!("Seed{seed}"))
}

#[cfg(test)]
mod tests {
    use super::source;

    #[test]
    fn a_seed_decides_its_program() {
        for seed in 0..50 {
            let text = source(seed);
            assert_eq!(text, source(seed));
            assert_ne!(text.replace(&format!("Seed{seed}"), ""), source(99).replace("Seed99", ""));
            assert_eq!(text.matches('{').count(), text.matches('}').count());
        }
    }
}
