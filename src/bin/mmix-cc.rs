fn main() -> std::process::ExitCode {
    oldiron_cc::mmix::cc()
}
