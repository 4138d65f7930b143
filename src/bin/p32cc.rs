fn main() -> std::process::ExitCode {
    oldiron_cc::p32w::cc()
}
