//! The console of a session that a transcript drives.
use oldiron_mmixware::{Attention, Console, Stream};
use oldiron_terminal::{Event, Terminal};
use oldiron_transcript::Stop;
use oldiron_tty::{Dialect, Events, Tty};
use std::{
    cell::RefCell,
    io,
    rc::Rc,
    sync::mpsc::{Receiver, Sender},
};

/// A terminal, with the editing and echo that the host's would give.
pub struct Line {
    terminal: Terminal,
    tty: Tty,
    turns: Receiver<u64>,
    stops: Sender<Stop>,
    /// The instructions run so far, and how many there may be before the turn is passed.
    instructions: u64,
    allowance: u64,
    is_over: bool,
}

impl Line {
    pub fn new(terminal: Terminal, turns: Receiver<u64>, stops: Sender<Stop>) -> Self {
        let tty = Tty::new(Dialect::Bsd211);
        Self {
            terminal,
            tty,
            turns,
            stops,
            instructions: 0,
            allowance: 0,
            is_over: false,
        }
    }

    pub fn await_turn(&mut self) {
        match self.turns.recv() {
            Ok(more) => self.allowance = self.allowance.min(self.instructions).saturating_add(more),
            Err(_) => self.is_over = true,
        }
        while let Some(event) = self.terminal.next_event(self.tty.input_room()) {
            if let Event::Input(keys) = event {
                self.tty.input(&keys);
                let echoed = self.terminal.write(self.tty.output());
                self.tty.consume_output(echoed);
            }
        }
    }

    /// Returns whether the transcript has more to do.
    pub fn pass(&mut self, stop: Stop) -> bool {
        _ = self.stops.send(stop);
        self.await_turn();
        !self.is_over
    }

    pub fn print(&mut self, bytes: &[u8]) {
        let text = bytes
            .split(|&byte| byte == b'\n')
            .collect::<Vec<_>>()
            .join(&b"\r\n"[..]);
        let mut sent = self.terminal.write(&text);
        while sent < text.len() && self.pass(Stop::Idle(0)) {
            sent += self.terminal.write(&text[sent..]);
        }
    }
}

pub struct Scripted(pub Rc<RefCell<Line>>);

impl Console for Scripted {
    fn read_line(&mut self, text: &mut Vec<u8>, most: usize) -> io::Result<()> {
        let (mut line, mut buffer) = (self.0.borrow_mut(), vec![0; most]);
        loop {
            match line.tty.read(&mut buffer) {
                Some(count) => text.extend(&buffer[..count]),
                None if line.pass(Stop::Idle(0)) => continue,
                None => {}
            }
            return Ok(());
        }
    }

    fn has_input(&self) -> bool {
        false
    }

    fn write(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().print(bytes);
        Ok(())
    }

    fn poll(&mut self, instructions: u64) -> Option<Attention> {
        let mut line = self.0.borrow_mut();
        line.instructions = instructions;
        while line.allowance <= instructions && line.pass(Stop::Busy) {}
        if line.is_over {
            return Some(Attention::Quit);
        }
        let is_interrupted = line.tty.take_events().contains(Events::INTERRUPT);
        is_interrupted.then_some(Attention::Interrupt)
    }
}
