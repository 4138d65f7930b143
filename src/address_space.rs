//! A clear refusal, where a limit on address space would otherwise abort the process.
use anyhow::Context;

/// What threads, translations and the rest need beside a machine's memory.
const MARGIN: usize = 32 << 20;

pub fn ensure_room(machine_bytes: usize) -> anyhow::Result<()> {
    let (mut trial, bytes) = (Vec::<u8>::new(), machine_bytes + MARGIN);
    let result = trial.try_reserve_exact(bytes);
    // An allocation that is never used could be optimised away.
    std::hint::black_box(trial);
    result.ok().with_context(|| {
        let mebibytes = bytes >> 20;
        format!("the host refuses the {mebibytes} MiB of address space that the machine needs; raise `ulimit -v`")
    })
}
