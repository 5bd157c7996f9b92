//! Ending an engine, and its own children, however the runner ends.

pub(super) use system::Guard;

/// The engine shares a process group with a shell, and the shell kills the engine when the shell's
/// input closes. That input closes even if this program is killed. The shell is also sent the
/// engine's process id, in case the engine leaves the group.
#[cfg(unix)]
mod system {
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// The script reads the engine's id, and waits for its input to close. It then kills any group that the engine
    /// leads, the engine itself, and its own group.
    const SCRIPT: &str = r#"read -r id && { read -r line; kill -9 "-$id" "$id"; }; kill -9 0"#;

    pub(crate) struct Guard {
        shell: Child,
    }

    impl Guard {
        pub(crate) fn spawn(engine: &mut Command) -> io::Result<(Child, Self)> {
            let shell = Command::new("/bin/sh")
                .args(["-c", SCRIPT])
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            let mut guard = Self { shell };
            let child = engine.process_group(guard.shell.id() as i32).spawn()?;
            if let Some(input) = &mut guard.shell.stdin {
                input.write_all(format!("{}\n", child.id()).as_bytes())?;
            }
            Ok((child, guard))
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            // Waiting closes the shell's input.
            let _ = self.shell.wait();
        }
    }
}

/// The engine is in a Windows job object, which the system kills when its last handle closes.
#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    pub(crate) struct Guard(#[expect(dead_code, reason = "it acts by being dropped")] Job);

    impl Guard {
        pub(crate) fn spawn(engine: &mut Command) -> io::Result<(Child, Self)> {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let mut child = engine.spawn()?;
            if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
                let _ = child.kill();
                return Err(error.into());
            }
            Ok((child, Self(job)))
        }
    }
}
