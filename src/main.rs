//! The `ninefold` command.

fn main() -> std::process::ExitCode {
    ninefold::run_command_line()
}
