//! Printing to standard output and standard error, whose readers may close the pipe at any time.

use std::io::{ErrorKind, Write};

/// Prints a line to standard output. On a closed pipe the process exits quietly, where `println!` would panic.
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::io::terminal::write((format!($($argument)*) + "\n").as_bytes())
    };
}

/// Prints a line to standard error, and ignores any failure to write.
macro_rules! print_to_stderr {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($argument)*);
    }};
}

/// Prints a status line to standard output, and ignores any failure to write. This is for work whose result goes to
/// a file, and which must therefore continue even if the pipe has closed.
macro_rules! print_status {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($argument)*);
    }};
}
pub(crate) use {print_status, print_to_stderr, say};

/// Writes to standard output and flushes. If the reader has closed the pipe, the process exits quietly.
pub(crate) fn write(bytes: &[u8]) {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            print_to_stderr!("error: cannot write to standard output: {error}");
            std::process::exit(1);
        }
    }
}
