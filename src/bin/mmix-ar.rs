fn main() -> std::process::ExitCode {
    oldiron_mmix_tools::command::AR.main()
}
