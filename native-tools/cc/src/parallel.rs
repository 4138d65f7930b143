use oldiron_c_front::STACK_SIZE;
use std::{
    io, panic,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

/// Maps `items` on all processors, each thread with the stack that the compiler needs.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> io::Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = indices.map_while(|index| Some((index, work(items.get(index)?))));
        results.collect::<Vec<_>>()
    };
    let threads = match items.len() {
        count @ 0..=1 => count,
        count => thread::available_parallelism().map_or(1, |cores| count.min(cores.get())),
    };
    thread::scope(|scope| {
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, worker)
                .map_err(|error| {
                    let stack = STACK_SIZE >> 20;
                    io::Error::other(format!(
                        "cannot start a thread with {stack} MiB of stack (see ulimit -v): {error}"
                    ))
                })
        };
        let mut results = Vec::with_capacity(items.len());
        for thread in (0..threads).map(spawn).collect::<io::Result<Vec<_>>>()? {
            results.extend(
                thread
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause)),
            );
        }
        results.sort_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    })
}
