use oldiron::{command, paths::places};

fn main() -> std::process::ExitCode {
    let run = |verb| oldiron_catalogue::command::main(verb, places());
    command::main(
        "apsim-root",
        command::USAGE_STATUS,
        clap::Parser::try_parse(),
        run,
    )
}
