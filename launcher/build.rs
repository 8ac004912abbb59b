//! Makes the executable stand in for `libjvm.so`, so that the JDK's libraries bind to it.

fn main() {
    println!("cargo::rustc-link-arg-bins=-Wl,--export-dynamic");
    println!("cargo::rustc-link-arg-bins=-Wl,-soname,libjvm.so");
    println!("cargo::rerun-if-changed=build.rs");
}
