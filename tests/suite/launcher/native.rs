//! Real C: JNI, the invocation API, and the symbols that the JDK's libraries import.

use super::Sandbox;
use anyhow::{Result, ensure};
use merapi_driver::{Exit, compile, workspace};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

const NATIVES: [&str; 5] = ["-Xmx64m", "-Djava.library.path=.", "-cp", "native", "Natives"];

const HOST_COMPILER: &str = "cc";

/// The C compiler for the CPU that Merapi runs on, which may be an emulated one.
fn vm_compiler() -> String {
    std::env::var("MERAPI_CC").unwrap_or(HOST_COMPILER.into())
}

fn compile_c(sandbox: &Sandbox, compiler: &str, source: &str, options: &[&str]) -> Result<()> {
    let include = sandbox.jdk.home.join("include");
    let mut cc = Command::new(compiler);
    cc.args(["-Wall", "-Werror", "-pthread", "-I"]).arg(&include).arg("-I").arg(include.join("linux"));
    sandbox.finish(cc.arg(workspace::root().join("tests/native").join(source)).args(options))?.output().map(drop)
}

fn build_natives(sandbox: &Sandbox, compiler: &str) -> Result<()> {
    compile(sandbox.jdk, &[workspace::root().join("tests/native/Natives.java")], &sandbox.dir.join("native"))?;
    compile_c(sandbox, compiler, "natives.c", &["-shared", "-fPIC", "-o", "libnatives.so"])
}

pub fn jni_matches_hotspot(sandbox: &Sandbox) -> Result<()> {
    build_natives(sandbox, HOST_COMPILER)?;
    let expected = sandbox.finish(sandbox.jdk.tool("java").args(NATIVES))?;
    if vm_compiler() != HOST_COMPILER {
        build_natives(sandbox, &vm_compiler())?;
    }
    for flags in [&["-Xint"][..], &["-Xcomp"], &["-XX:GCEveryNthSafepoint=500"]] {
        let run = sandbox.run(&[flags, &NATIVES].concat())?;
        let difference = similar::TextDiff::from_lines(expected.output()?, run.output()?).unified_diff().to_string();
        ensure!(difference.is_empty(), "with {flags:?}, against HotSpot:\n{difference}");
    }
    Ok(())
}

pub fn crash_report(sandbox: &Sandbox) -> Result<()> {
    build_natives(sandbox, &vm_compiler())?;
    let run = sandbox.run(&[&NATIVES[..], &["crash"]].concat())?;
    run.expect(run.finished.exit != Exit::Code(0), "a failure")?;
    ["SIGSEGV at address 0x8", "Java_Natives_crash", "at Natives::crash (native)", "at Natives::main (line"]
        .iter()
        .try_for_each(|part| run.expect(run.finished.stderr.contains(part), part))
}

pub fn embedding(sandbox: &Sandbox) -> Result<()> {
    let folder = sandbox.merapi.library_dir()?.display().to_string();
    compile_c(
        sandbox,
        HOST_COMPILER,
        "embed.c",
        &["-o", "embed", "-L", &folder, "-ljvm", &format!("-Wl,-rpath,{folder}")],
    )?;
    let embed = |option| {
        sandbox.finish(Command::new(sandbox.dir.join("embed")).env("JAVA_HOME", &sandbox.jdk.home).arg(option))
    };
    embed("-Djava.class.path=classes")?.prints("Merapi\nhook\n0 1 0 -5 0")?;
    embed("-Xnonsense")?.is_refused("-Xnonsense")
}

pub fn alternative_vm_of_java(sandbox: &Sandbox) -> Result<()> {
    let option = format!("-XXaltjvm={}", sandbox.merapi.library_dir()?.display());
    let java =
        |arguments: &[&str]| sandbox.finish(sandbox.jdk.tool("java").args([&option, "-cp", "classes"]).args(arguments));
    java(&["Lifecycle", "threads"])?.prints("Merapi\nhook")?;
    java(&["Lifecycle", "child", "java", "-cp", "classes", "Lifecycle", "threads"])?.prints("Merapi\nhook")
}

pub fn every_import_is_exported(sandbox: &Sandbox) -> Result<()> {
    let symbols = |file: &Path, which: &str| -> Result<BTreeSet<String>> {
        let run = sandbox.finish(Command::new("nm").args(["--dynamic", which]).arg(file))?;
        let names =
            run.output()?.split([' ', '\n', '@']).filter(|word| word.starts_with("JVM_") || word.starts_with("jio_"));
        Ok(names.map(str::to_owned).collect())
    };
    let exported = symbols(Path::new(sandbox.merapi.command().get_program()), "--defined-only")?;
    for entry in std::fs::read_dir(sandbox.jdk.home.join("lib"))? {
        let library = entry?.path();
        // Only HotSpot loads libverify.
        if library.extension().is_some_and(|extension| extension == "so") && !library.ends_with("libverify.so") {
            let missing: Vec<_> = symbols(&library, "--undefined-only")?.difference(&exported).cloned().collect();
            ensure!(missing.is_empty(), "{} imports {missing:?}", library.display());
        }
    }
    Ok(())
}
