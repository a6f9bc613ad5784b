//! The `ninefold` command.

fn main() -> std::process::ExitCode {
    ninefold::host::run_command_line(std::env::args_os().collect()).into()
}
