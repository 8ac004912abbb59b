//! The `merapi` command.

fn main() -> std::process::ExitCode {
    merapi::run(std::env::args_os().skip(1).collect())
}
