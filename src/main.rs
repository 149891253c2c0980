//! The `wilco` binary.

fn main() -> std::process::ExitCode {
    wilco::cli::main()
}
