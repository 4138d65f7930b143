//! A run on the host's standard streams.
use super::{
    Failure, Options,
    launch::{conclusion, start},
    observed::{Observed, function_at},
    options::STATISTICS_VARIABLE,
};
use crate::{
    files::duplicate,
    observe::{Observation, modes_restorer},
    statistics::Reporter,
};
use anyhow::Context;
use oldiron_mmix::Refusal;
use oldiron_mmixware::{Attention, Console, Ending, Reach, Session, Stream};
use oldiron_terminal::HostSignal;
use std::{
    ffi::OsStr,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    os::unix::ffi::OsStrExt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

pub fn run(mut options: Options) -> Result<u8, Failure> {
    let named = std::env::var_os(STATISTICS_VARIABLE).filter(|name| !name.is_empty());
    options.emulator.stats_json = options.emulator.stats_json.or(named.map(Into::into));
    let reach = Reach {
        directory: std::env::current_dir().context("cannot find the working directory")?,
        mounts: options.mount.clone(),
        named: options.command[1..]
            .iter()
            .map(|word| word.as_bytes().into())
            .collect(),
    };
    let console = Host::new(options.emulator.debug).context("cannot use the standard input")?;
    let mut session = start(&options, reach, None, Box::new(console))?;
    if let Some(name) = &options.knuth.dump {
        dump(&session, OsStr::from_bytes(name))?;
        return Ok(0);
    }
    let reporter = Reporter::new(&options.emulator)?;
    match Observation::wanted(&options.emulator)? {
        None => session.run(),
        Some(observation) => {
            let name = options.command[0].to_string_lossy();
            let mut observed = Observed::new(&mut session, &name, options.emulator.debug);
            observation.run(&mut observed, &name)?;
        }
    }
    let ending = session.finish();
    if options.emulator.stats || options.emulator.stats_json.is_some() {
        report(reporter, &session, ending)?;
    }
    conclusion(&session, ending)
}

fn dump(session: &Session, name: &OsStr) -> anyhow::Result<()> {
    let write = || {
        let mut file = BufWriter::new(File::create(name)?);
        session.dump(&mut file)?;
        file.flush()
    };
    write().with_context(|| format!("cannot write {}", name.display()))
}

fn report(reporter: Reporter, session: &Session, ending: Ending) -> anyhow::Result<()> {
    let summary = session.summary();
    let counts = summary.counts;
    let json = serde_json::json!({
        "machine": "MMIX",
        "instructions": counts.instructions,
        "mems": counts.mems,
        "oops": counts.oops,
        "good_guesses": counts.good_guesses,
        "bad_guesses": counts.bad_guesses,
        "ending": match ending {
            Ending::Halted => "halted",
            Ending::Refused(Refusal::Illegal) => "illegal",
            Ending::Refused(Refusal::Privileged) => "privileged",
            Ending::Quit => "quit",
            Ending::Limit => "limit",
            Ending::OutOfMemory => "memory",
            Ending::WriteFailed => "output",
        },
        "location": format!("#{:016x}", summary.location),
        "function": function_at(session.program(), summary.location),
    });
    reporter.report_figures(summary.to_string().trim_start(), json)
}

struct Host {
    input: BufReader<File>,
    /// `None` until signals are caught. That takes a thread, which a short run can do without.
    interrupted: Option<Arc<AtomicBool>>,
}

impl Host {
    /// With the debugger it reads nothing ahead, and must restore the terminal on a signal.
    fn new(is_debugged: bool) -> io::Result<Self> {
        let input = duplicate(io::stdin())?;
        let input = BufReader::with_capacity(if is_debugged { 1 } else { 64 << 10 }, input);
        Ok(Self {
            input,
            interrupted: is_debugged.then(|| catch_interrupts(modes_restorer())),
        })
    }
}

impl Console for Host {
    fn read_line(&mut self, line: &mut Vec<u8>, most: usize) -> io::Result<()> {
        let ready = self.input.fill_buf()?.len().min(most);
        let mut input = (&mut self.input).take(ready as u64);
        input.read_until(b'\n', line).map(drop)
    }

    fn has_input(&self) -> bool {
        !self.input.buffer().is_empty()
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Output => io::stdout()
                .write_all(bytes)
                .and_then(|()| io::stdout().flush()),
            Stream::Error => io::stderr().write_all(bytes),
        }
    }

    fn poll(&mut self, _: u64) -> Option<Attention> {
        let interrupted = self
            .interrupted
            .get_or_insert_with(|| catch_interrupts(|| ()));
        interrupted
            .swap(false, Relaxed)
            .then_some(Attention::Interrupt)
    }
}

/// A second ^C before the first has been heeded ends the process, as other signals do.
fn catch_interrupts(before_exit: impl Fn() + Send + 'static) -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = interrupted.clone();
    // Failing that, ^C ends the process.
    _ = oldiron_terminal::catch_signals(move |signal| {
        if signal != HostSignal::Interrupt || flag.swap(true, Relaxed) {
            before_exit();
            std::process::exit(128 + signal as i32);
        }
    });
    interrupted
}
