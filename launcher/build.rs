//! Makes the executable stand in for `libjvm.so`, so that the JDK's libraries bind to it, gives it the fixed address
//! that snapshots need, and puts the functions that most runs call side by side.

use std::env;
use std::fmt::Write;
use std::path::Path;

const FUNCTION_ORDER: &str = "function-order.txt";

fn main() {
    for prefix in ["JVM_", "JNI_", "jio_"] {
        println!("cargo::rustc-link-arg-bins=-Wl,--export-dynamic-symbol={prefix}*");
    }
    println!("cargo::rustc-link-arg-bins=-Wl,-soname,libjvm.so");
    println!("cargo::rustc-link-arg-bins=-no-pie");
    println!("cargo::rerun-if-changed={FUNCTION_ORDER}");
    // GNU ld and LLD take the script, but mold and gold do not.
    let has_usual_linker = env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| !flags.contains("-fuse-ld"));
    if has_usual_linker && env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        let script = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("function-order.ld");
        let order = std::fs::read_to_string(FUNCTION_ORDER).expect("the list is there");
        std::fs::write(&script, linker_script(&order)).expect("the folder is writable");
        println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    }
}

/// The OS maps code 64 KiB at a time, so a run that calls a function here and there pays for nearly all of it.
///
/// `scripts/function-order` writes `order`: groups of symbols, with `*` for the parts that depend on the build.
fn linker_script(order: &str) -> String {
    let mut script = String::from("SECTIONS { .text.common : {\n");
    for group in order.split("\n\n") {
        let sections: String = group.lines().map(|name| format!(".text.{name} .text.unlikely.{name}\n")).collect();
        let _ = writeln!(script, "*({sections})");
    }
    script + "} } INSERT BEFORE .text;\n"
}
