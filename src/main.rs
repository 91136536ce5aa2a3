#![deny(unsafe_code)]

use std::process::ExitCode;

fn main() -> ExitCode {
    judge::sandbox::serve_if_launcher();
    judge::cli::main()
}
