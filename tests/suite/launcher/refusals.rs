//! Mistakes on the command line, each of which gets one message and exit code 1.

use super::Sandbox;
use anyhow::Result;
use std::fs;
use std::os::unix::fs::symlink;

const PROGRAM: [&str; 3] = ["-cp", "classes", "Greeting"];

pub fn missing_jdk(sandbox: &Sandbox) -> Result<()> {
    sandbox.run_without_jdk(|vm| vm.args(["--java-home", "no-such-jdk"]).args(PROGRAM))?.is_refused("no-such-jdk")?;
    sandbox.run_without_jdk(|vm| vm.env("JAVA_HOME", "no-such-jdk").args(PROGRAM))?.is_refused("no-such-jdk")?;
    fs::create_dir(sandbox.dir.join("empty-jdk"))?;
    sandbox.run_without_jdk(|vm| vm.args(["--java-home", "empty-jdk"]).args(PROGRAM))?.is_refused("empty-jdk")?;
    sandbox.run_without_jdk(|vm| vm.args(PROGRAM))?.is_refused("JDK")
}

pub fn unsupported_jdk(sandbox: &Sandbox) -> Result<()> {
    let home = sandbox.dir.join("old-jdk");
    fs::create_dir(&home)?;
    fs::write(home.join("release"), "JAVA_VERSION=\"11.0.2\"\n")?;
    symlink(sandbox.jdk.home.join("lib"), home.join("lib"))?;
    sandbox.run_without_jdk(|vm| vm.args(["--java-home", "old-jdk"]).args(PROGRAM))?.is_refused("11")
}

pub fn missing_main_class(sandbox: &Sandbox) -> Result<()> {
    sandbox.run(&["-cp", "classes", "NoSuchClass"])?.is_refused("NoSuchClass")?;
    sandbox.run(&["-cp", "no-such-folder", "Greeting"])?.is_refused("Greeting")
}

pub fn missing_main_method(sandbox: &Sandbox) -> Result<()> {
    sandbox.run(&["-cp", "classes", "HotCode$Base"])?.is_refused("HotCode$Base")
}

pub fn missing_jar(sandbox: &Sandbox) -> Result<()> {
    sandbox.run(&["-jar", "no-such.jar"])?.is_refused("no-such.jar")
}

pub fn unusable_jar(sandbox: &Sandbox) -> Result<()> {
    fs::write(sandbox.dir.join("text.jar"), "not a zip file")?;
    sandbox.run(&["-jar", "text.jar"])?.is_refused("text.jar")?;
    sandbox.make_jar("library.jar", "Greeting", "")?;
    sandbox.run(&["-jar", "library.jar"])?.is_refused("library.jar")
}

pub fn bad_options(sandbox: &Sandbox) -> Result<()> {
    for (option, subject) in [
        ("--no-such-option", "--no-such-option"),
        ("-Xnosuch", "-Xnosuch"),
        ("-XX:+NoSuchFlag", "NoSuchFlag"),
        ("-XX:CompileThreshold=many", "CompileThreshold"),
        ("-Xmx", "-Xmx"),
        ("-Xmx12q", "12q"),
        ("-Xmx99999999999999999999g", "99999999999999999999g"),
        ("-Xss-1", "-Xss"),
        ("-Djava.ext.dirs=lib", "class path"),
    ] {
        sandbox.probe(&[option], &["heap"])?.is_refused(subject)?;
    }
    sandbox.run(&["-cp"])?.is_refused("-cp")?;
    sandbox.run(&["-jar"])?.is_refused("-jar")
}
