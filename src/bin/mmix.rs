use std::process::ExitCode;

fn main() -> ExitCode {
    oldiron::mmix::run(std::env::args_os()).into()
}
