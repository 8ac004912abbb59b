//! What Rust code needs to know of the CPU.

/// Compiles a function a second time for vectors that only some CPUs of the family have, and calls the version that
/// suits this one. On aarch64 every CPU has the same vectors.
macro_rules! widest_vectors {
    ($function:item) => {
        #[multiversion::multiversion(targets("x86_64+avx2"))]
        $function
    };
}

pub(crate) use widest_vectors;
