fn main() -> std::process::ExitCode {
    oldiron::emulator::main::<oldiron::mmix::Options>()
}
