//! Reports that the one test which was asked for has passed. `protocol.rs` describes what it prints.
//!
//! It is linked with `--wrap=main`. The `main` of `rustc --test` gives 0 only if no test failed, and a
//! submission that exits never returns to here.

use std::fs::File;
use std::io::{Read, Write};
use std::os::raw::{c_char, c_int};
use std::os::unix::io::{AsRawFd, FromRawFd};

extern "C" {
    fn __real_main(count: c_int, arguments: *const *const c_char) -> c_int;
    fn dup(fd: c_int) -> c_int;
    fn dup2(fd: c_int, target: c_int) -> c_int;
}

fn report(reports: &mut File, token: &str, fields: &[&str]) {
    let hex = |field: &&str| field.bytes().map(|byte| format!("{:02x}", byte)).collect::<String>();
    let fields: Vec<_> = fields.iter().map(hex).collect();
    let _ = reports.write_all(format!("\n{} {}\n", token, fields.join(" ")).as_bytes());
}

#[no_mangle]
pub unsafe extern "C" fn __wrap_main(count: c_int, arguments: *const *const c_char) -> c_int {
    let mut token = String::new();
    let _ = File::from_raw_fd(dup(0)).take(32).read_to_string(&mut token);
    if let Ok(nothing) = File::open("/dev/null") {
        dup2(nothing.as_raw_fd(), 0);
    }
    let mut reports = File::from_raw_fd(dup(1));
    report(&mut reports, &token, &["ready"]);
    report(&mut reports, &token, &["start"]);
    let code = __real_main(count, arguments);
    if code == 0 {
        report(&mut reports, &token, &["end", "passed", "0", "0", "", ""]);
    }
    code
}
