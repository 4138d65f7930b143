//! The host terminal's modes, and the signal handlers that put them back.
//!
//! Handlers can reach only statics, which is why this file has the crate's only ones. A panic
//! needs no hook: it ends in a drop, in `exit` or in SIGABRT.
#![allow(unsafe_code)]

use std::io::{self, Read};
use std::os::fd::{IntoRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering};

use libc::c_int;
use nix::errno::Errno;
use nix::sys::signal::Signal::{self, *};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, SigmaskHow, raise, sigaction};
use nix::sys::termios::{OutputFlags, SetArg, Termios, cfmakeraw, tcdrain, tcgetattr, tcsetattr};
use parking_lot::Mutex;

use crate::{Error, host};

/// A host signal that asks the emulator to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostSignal {
    HangUp = 1,
    Interrupt = 2,
    Quit = 3,
    Terminate = 15,
}

const REQUESTS: [(Signal, HostSignal); 4] = [
    (SIGHUP, HostSignal::HangUp),
    (SIGINT, HostSignal::Interrupt),
    (SIGQUIT, HostSignal::Quit),
    (SIGTERM, HostSignal::Terminate),
];
const FATAL: [Signal; 10] = [
    SIGABRT, SIGILL, SIGTRAP, SIGFPE, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
];
/// Rust has handlers for these, to report a stack overflow.
const FAULTS: [Signal; 2] = [SIGSEGV, SIGBUS];

struct Host {
    terminal: Option<OwnedFd>,
    /// The modes to go back to, while ours are in force.
    original: Option<Termios>,
    fault_actions: [Option<SigAction>; 2],
}

static HOST: Mutex<Host> = Mutex::new(Host {
    terminal: None,
    original: None,
    fault_actions: [None; 2],
});
/// Where handlers write a signal's number for [`catch_signals`], and for the console's thread.
static REQUEST_BELL: AtomicI32 = AtomicI32::new(-1);
static CONSOLE_BELL: AtomicI32 = AtomicI32::new(-1);

/// Safe in a handler: the lock is only spun on, and its holder cannot be interrupted.
fn with_host<T>(action: impl FnOnce(&mut Host) -> T) -> T {
    let mask = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let result = loop {
        match HOST.try_lock() {
            Some(mut host) => break action(&mut host),
            None => std::hint::spin_loop(),
        }
    };
    _ = mask.map(|mask| mask.thread_set_mask());
    result
}

impl Host {
    fn restore(&mut self) {
        if let (Some(terminal), Some(original)) = (&self.terminal, self.original.take()) {
            _ = tcsetattr(terminal, SetArg::TCSANOW, &original);
        }
    }

    /// Restores the modes for good, so that no other thread can change them again.
    fn release(&mut self) {
        self.restore();
        self.terminal = None;
    }

    fn apply_raw(&self, output: OutputFlags) {
        if let (Some(terminal), Some(mut modes)) = (&self.terminal, self.original.clone()) {
            cfmakeraw(&mut modes);
            modes.output_flags = output;
            _ = tcsetattr(terminal, SetArg::TCSANOW, &modes);
        }
    }
}

/// Raw mode leaves this on, so that our diagnostics and the rest of a host pipeline stay readable.
pub const ADD_CR: OutputFlags = OutputFlags::OPOST.union(OutputFlags::ONLCR);

/// Takes charge of the terminal's modes. SIGCONT and SIGWINCH ring the bell that is returned.
pub fn guard(terminal: OwnedFd) -> io::Result<UnixStream> {
    static HANDLERS: Once = Once::new();
    let bell = new_bell(&CONSOLE_BELL)?;
    with_host(|host| host.terminal = Some(terminal));
    HANDLERS.call_once(|| {
        let ours = REQUESTS.map(|(signal, _)| signal).into_iter().chain(FATAL);
        ours.chain([SIGTSTP, SIGCONT, SIGWINCH])
            .for_each(handle_if_default);
        with_host(|host| {
            host.fault_actions = FAULTS.map(|signal| set_action(signal, &handling(signal)))
        });
        extern "C" fn at_exit() {
            release();
        }
        // SAFETY: `at_exit` is a plain function that does not unwind.
        unsafe { libc::atexit(at_exit) };
    });
    Ok(bell)
}

/// Enters raw mode. In the background, the process is stopped until it is in the foreground.
pub fn enter_raw(terminal: &std::fs::File) {
    // `with_host` blocks SIGTTOU, so ask for it first, by a call that changes nothing.
    while tcdrain(terminal) == Err(Errno::EINTR) {}
    with_host(|host| {
        if host.terminal.is_some() && host.original.is_none() {
            host.original = tcgetattr(terminal).ok();
        }
        host.apply_raw(ADD_CR);
    });
}

/// Runs `write` with the host adding no CR to newlines, if the modes are ours to change.
pub fn without_added_cr<T>(write: impl FnOnce() -> T) -> T {
    with_host(|host| host.apply_raw(OutputFlags::empty()));
    let result = write();
    with_host(|host| host.apply_raw(ADD_CR));
    result
}

/// Gives the host its modes back until the next [`enter_raw`].
pub fn leave_raw() {
    with_host(Host::restore);
}

pub fn release() {
    with_host(Host::release);
}

/// Has `handler` called, on a thread of its own, for SIGHUP, SIGINT, SIGQUIT and SIGTERM, so that
/// a machine can pass them to its guest or shut down cleanly. Signals that were being ignored stay
/// ignored. Without this call they restore the console and end the process as usual.
pub fn catch_signals(handler: impl Fn(HostSignal) + Send + 'static) -> Result<(), Error> {
    let mut bell = new_bell(&REQUEST_BELL)?;
    bell.set_nonblocking(false)?;
    std::thread::Builder::new()
        .name("signals".into())
        .spawn(move || {
            let mut number = [0];
            while bell.read_exact(&mut number).is_ok() {
                let found = REQUESTS
                    .iter()
                    .filter(|(signal, _)| *signal as u8 == number[0]);
                found.for_each(|(_, request)| handler(*request));
            }
        })?;
    REQUESTS
        .iter()
        .for_each(|(signal, _)| handle_if_default(*signal));
    Ok(())
}

/// The ringing end is never closed, because a handler may be about to write to it.
fn new_bell(slot: &AtomicI32) -> io::Result<UnixStream> {
    let (ringer, listener) = host::bell()?;
    slot.store(ringer.into_raw_fd(), Ordering::SeqCst);
    Ok(listener)
}

/// Returns whether there is such a bell.
fn ring(bell: &AtomicI32, signal: Signal) -> bool {
    let fd = bell.load(Ordering::SeqCst);
    // SAFETY: one byte is read from a one-byte array; a descriptor of -1 is only an error.
    unsafe { libc::write(fd, [signal as u8].as_ptr().cast(), 1) };
    fd >= 0
}

/// Only a fault uses the alternate stack, which has no room for one handler inside another.
fn handling(signal: Signal) -> SigAction {
    let mut flags = SaFlags::SA_RESTART;
    flags.set(SaFlags::SA_ONSTACK, FAULTS.contains(&signal));
    SigAction::new(SigHandler::Handler(on_signal), flags, SigSet::empty())
}

fn set_action(signal: Signal, action: &SigAction) -> Option<SigAction> {
    // SAFETY: the action is the default, one that was in force before, or `on_signal`, which
    // makes only async-signal-safe calls and allocates nothing.
    unsafe { sigaction(signal, action) }.ok()
}

/// A signal that is ignored or handled does not end the process, and is left as it is.
fn handle_if_default(signal: Signal) {
    if let Some(before) = set_action(signal, &handling(signal))
        && !matches!(before.handler(), SigHandler::SigDfl)
    {
        set_action(signal, &before);
    }
}

fn take_default_action(signal: Signal) {
    set_action(
        signal,
        &SigAction::new(SigHandler::SigDfl, SaFlags::empty(), SigSet::empty()),
    );
    _ = SigSet::from(signal).thread_unblock();
    _ = raise(signal);
}

extern "C" fn on_signal(number: c_int) {
    let errno = Errno::last_raw();
    match Signal::try_from(number) {
        Ok(signal @ (SIGCONT | SIGWINCH)) => _ = ring(&CONSOLE_BELL, signal),
        Ok(SIGTSTP) => {
            with_host(Host::restore);
            take_default_action(SIGTSTP);
            set_action(SIGTSTP, &handling(SIGTSTP));
            // With no shell to continue it, a process is not stopped, and gets no SIGCONT.
            ring(&CONSOLE_BELL, SIGCONT);
        }
        Ok(signal @ (SIGHUP | SIGINT | SIGQUIT | SIGTERM)) if ring(&REQUEST_BELL, signal) => {}
        // The instruction faults again on return, into the handler that was there before.
        Ok(SIGSEGV | SIGBUS) => with_host(|host| {
            host.release();
            for (signal, action) in FAULTS.into_iter().zip(host.fault_actions) {
                action.and_then(|action| set_action(signal, &action));
            }
        }),
        Ok(signal) => {
            release();
            take_default_action(signal);
        }
        Err(_) => {}
    }
    Errno::set_raw(errno);
}
