//! Standard output, whose reader may go away at any time.

use std::io::{ErrorKind, Write};

/// Prints a line, as `println!` would if it did not panic on a closed pipe.
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::io::terminal::write((format!($($argument)*) + "\n").as_bytes())
    };
}

/// Prints a line to standard error, if anyone is there to read it.
macro_rules! warn_user {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($argument)*);
    }};
}

/// Prints a line of news about work that goes to a file, and so goes on when its reader has left.
macro_rules! tell {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($argument)*);
    }};
}
pub(crate) use {say, tell, warn_user};

/// Writes and flushes. With no reader left there is nothing to do, so the process ends quietly.
pub(crate) fn write(bytes: &[u8]) {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            warn_user!("error: cannot write to standard output: {error}");
            std::process::exit(1);
        }
    }
}
