fn main() -> std::process::ExitCode {
    oldiron::emulator::main::<oldiron::apsim::Options>()
}
