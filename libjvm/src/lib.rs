//! `libjvm.so`: the C functions that the `merapi` executable exports, for programs that embed a VM.

extern crate merapi;
