fn main() -> std::process::ExitCode {
    oldiron_p32w_tools::command::ASM.main()
}
