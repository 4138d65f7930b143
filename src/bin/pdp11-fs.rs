use oldiron::command;

fn main() -> std::process::ExitCode {
    let run = oldiron_media::command::main;
    command::main(
        "pdp11-fs",
        command::USAGE_STATUS,
        clap::Parser::try_parse(),
        run,
    )
}
