//! Connecting the UARTs to the host, as the options ask.
use super::{
    Options,
    bell::Bell,
    line::{Line, Sink, Source},
    prompts::Prompts,
    stream::Stream,
};
use crate::{
    command::say,
    files::{create, duplicate},
};
use anyhow::Context;
use oldiron_terminal::{Endpoint, Terminal};
use std::{
    fs::File,
    io::{self, IsTerminal},
    net::Ipv4Addr,
    sync::Arc,
};

fn stream(options: &Options, file: File, name: String) -> Source {
    let prompts = (options.waits_for_prompts).then(|| Prompts::new(&options.prompts));
    let is_repeatable = options.emulator.deterministic;
    Source::Stream(Stream::new(file, name, prompts, is_repeatable))
}

fn console(options: &Options) -> anyhow::Result<Line> {
    let terminal = Terminal::console()?.map(Arc::new);
    let is_typed = io::stdin().is_terminal() && !options.waits_for_prompts;
    let source = match terminal.clone().filter(|_| is_typed) {
        Some(terminal) => Source::Terminal(terminal),
        // The debugger's commands come from there.
        None if options.emulator.debug => Source::Nothing,
        None => stream(options, duplicate(io::stdin())?, "standard input".into()),
    };
    let sink = match terminal.filter(|_| io::stdout().is_terminal()) {
        Some(terminal) => Sink::Terminal(terminal),
        None => Sink::File(duplicate(io::stdout())?, "standard output".into()),
    };
    Ok(Line {
        source,
        sink,
        is_host_console: true,
        is_debugged: options.emulator.debug,
        ..Line::default()
    })
}

pub fn lines(options: &Options, bell: &Arc<Bell>) -> anyhow::Result<[Line; 4]> {
    let mut lines: [Line; 4] = Default::default();
    lines[0] = console(options)?;
    let terminals = options.emulator.open_terminals("p32emu")?;
    for ((number, _), terminal) in options.emulator.endpoints().zip(terminals) {
        lines[usize::from(number) - 1] = Line::to_terminal(terminal);
    }
    for wiring in options.wirings() {
        let line = &mut lines[wiring.uart];
        if let Some(port) = wiring.port {
            let terminal = Terminal::open(&Endpoint::RawTcp((Ipv4Addr::LOCALHOST, port).into()))?;
            let (number, name) = (wiring.uart + 1, terminal.name());
            say(format_args!("p32emu: terminal {number} is at {name}"));
            *line = Line::to_terminal(terminal.into());
            line.drops_unheard_output = true;
        }
        if let Some(path) = wiring.input {
            let name = path.display().to_string();
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            line.source = stream(options, file, name);
        }
        if let Some(path) = wiring.output {
            line.sink = Sink::File(create(path)?, path.display().to_string());
        }
    }
    for terminal in lines.iter().filter_map(Line::terminal) {
        let bell = bell.clone();
        terminal.set_waker(move || bell.ring());
    }
    Ok(lines)
}
