fn main() -> std::process::ExitCode {
    oldiron::emulator::main::<oldiron::p32emu::Options>()
}
