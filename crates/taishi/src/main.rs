//! Taishi, a shō shōgi engine.

fn main() -> std::process::ExitCode {
    taishi::main()
}
