//! The cases that hold a Java program's output against HotSpot's: `tests/programs`, and a few generated programs.

use crate::{Case, shared};
use anyhow::Result;
use merapi_driver::{Jdk, Merapi, compile_changed, workspace};
use merapi_tests::compare::Comparison;
use merapi_tests::generator::{self, TESTS_PER_PROGRAM, WarmUp};
use merapi_tests::modes::Mode;
use merapi_tests::program::{Program, support_sources};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

const GENERATED_SEEDS: Range<u64> = 0..4;
const GENERATED_TOPIC: &str = "generated";

/// The programs that one JDK compiles, in one run of `javac` when the first of them is needed.
struct Batch {
    compiler: &'static Jdk,
    sources: Vec<PathBuf>,
    classes: PathBuf,
    compiled: OnceLock<Result<()>>,
}

pub fn load() -> Result<Vec<Program>> {
    let mut programs = Program::all_in(&workspace::root().join("tests/programs"))?;
    let generated = workspace::java_dir()?.join(GENERATED_TOPIC);
    for seed in GENERATED_SEEDS {
        programs.push(generator::write_program(seed, TESTS_PER_PROGRAM, WarmUp::LONG, &generated)?);
    }
    Ok(programs)
}

/// A program is compiled by the oldest of `jdks` that it allows, and runs on that one and all that are newer.
pub fn cases(programs: &'static [Program], jdks: &'static [Jdk], modes: &[&'static Mode]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (index, compiler) in jdks.iter().enumerate() {
        let is_ours = |program: &&Program| jdks.iter().position(|jdk| jdk.version >= program.oldest_jdk) == Some(index);
        let mut sources = support_sources()?;
        sources.extend(programs.iter().filter(is_ours).map(|program| program.path.clone()));
        let batch = Arc::new(Batch {
            compiler,
            sources,
            classes: workspace::java_dir()?.join(format!("classes-{}", compiler.version)),
            compiled: OnceLock::new(),
        });
        for program in programs.iter().filter(is_ours) {
            let modes = modes.iter().filter(|mode| !mode.generated_only || program.name.starts_with(GENERATED_TOPIC));
            for jdk in &jdks[index..] {
                cases.extend(modes.clone().map(|mode| case(program, jdk, mode, batch.clone())));
            }
        }
    }
    Ok(cases)
}

fn case(program: &'static Program, jdk: &'static Jdk, mode: &'static Mode, batch: Arc<Batch>) -> Case {
    let check = move |merapi: &Merapi| {
        shared(batch.compiled.get_or_init(|| compile_changed(batch.compiler, &batch.sources, &batch.classes)))?;
        let comparison = Comparison { program, jdk, classes: &batch.classes, scratch: &workspace::java_dir()? };
        comparison.difference(merapi, mode, &comparison.expected()?)
    };
    Case { program: program.name.clone(), jdk: jdk.version, mode: Some(mode.name), check: Box::new(check) }
}
