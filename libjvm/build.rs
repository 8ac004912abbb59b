//! Names the library so that the JDK's own libraries bind to it, wherever it was loaded from.

fn main() {
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libjvm.so");
    println!("cargo::rerun-if-changed=build.rs");
}
