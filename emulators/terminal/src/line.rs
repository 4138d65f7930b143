//! The queues between a machine and whatever serves the far end.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::mem::take;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::{Event, Size};

pub const OUTPUT_LIMIT: usize = 64 * 1024;
/// Large, because the console's escape is not seen while reading has paused.
const INPUT_LIMIT: usize = 1024 * 1024;
const EVENT_LIMIT: usize = 1024;

#[derive(Default)]
pub struct Line {
    state: Mutex<State>,
    progress: Condvar,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Link {
    /// Nobody is there yet: the latest output is kept.
    #[default]
    Waiting,
    Connected,
    /// To be hung up when its output has gone.
    Leaving,
    /// For good.
    Closed,
}

#[derive(Default)]
pub struct State {
    pub link: Link,
    pub size: Option<Size>,
    pub waker: Option<Arc<dyn Fn() + Send + Sync>>,
    pub output: Vec<u8>,
    /// Output that the serving thread has taken and not yet sent.
    pub in_flight: usize,
    /// The console is with someone else, and must not be read.
    pub is_lent: bool,
    /// The console's escape needs no key after it.
    pub quits_on_escape: bool,
    /// A write was cut short, so [`Event::Writable`] is owed.
    blocked: bool,
    /// Typed bytes. Each [`Queued::Input`] stands for some of them.
    input: VecDeque<u8>,
    events: VecDeque<Queued>,
    /// Hang-ups that the machine has not seen. Its output is meant for a client that has left.
    unseen_hangups: usize,
    /// There are events that the waker has not been told of.
    news: bool,
    /// Rung to get the serving thread out of `poll`.
    bell: Option<UnixStream>,
}

enum Queued {
    Input(usize),
    Other(Event),
}

impl State {
    pub fn post_input(&mut self, bytes: &[u8]) {
        self.input.extend(bytes);
        match self.events.back_mut() {
            _ if bytes.is_empty() => return,
            Some(Queued::Input(count)) => *count += bytes.len(),
            _ => self.events.push_back(Queued::Input(bytes.len())),
        }
        self.news = true;
    }

    pub fn post(&mut self, event: Event) {
        self.events.push_back(Queued::Other(event));
        self.news = true;
    }

    pub fn resize(&mut self, size: Size) {
        if self.size.replace(size) != Some(size) {
            self.post(Event::Resized(size));
        }
    }

    pub fn connect(&mut self) {
        if self.link == Link::Waiting {
            self.link = Link::Connected;
            self.post(Event::Connected);
        }
    }

    pub fn hang_up(&mut self) {
        if matches!(self.link, Link::Connected | Link::Leaving) {
            self.link = Link::Waiting;
            self.output.clear();
            self.in_flight = 0;
            self.unseen_hangups += 1;
            self.post(Event::HungUp);
        }
    }

    /// The next client has a window of its own, and may not say what size it is.
    pub fn lose_client(&mut self) {
        self.hang_up();
        self.size = None;
    }

    /// Whether the far end should be read.
    pub fn has_room(&self) -> bool {
        !self.is_lent && self.input.len() < INPUT_LIMIT && self.events.len() < EVENT_LIMIT
    }

    /// Queues what fits.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        if self.unseen_hangups > 0 || matches!(self.link, Link::Leaving | Link::Closed) {
            return bytes.len();
        }
        if self.output.is_empty() && !bytes.is_empty() {
            self.ring();
        }
        if self.link == Link::Waiting {
            // A line that nobody is on must not hold up a program that writes to every terminal.
            self.output.extend(bytes);
            if self.output.len() > OUTPUT_LIMIT {
                self.output.drain(..self.output.len() - OUTPUT_LIMIT / 2);
            }
            return bytes.len();
        }
        let count = bytes.len().min(OUTPUT_LIMIT - self.output.len());
        self.output.extend(&bytes[..count]);
        self.blocked |= count < bytes.len();
        count
    }

    fn ring(&self) {
        if let Some(mut bell) = self.bell.as_ref() {
            // If it is full, it is ringing already.
            _ = bell.write(&[0]);
        }
    }

    fn next_event(&mut self, room: usize) -> Option<Event> {
        if let Some(Queued::Input(count)) = self.events.front_mut()
            && room > 0
        {
            let taken = room.min(*count);
            *count -= taken;
            if *count == 0 {
                self.events.pop_front();
            }
            return Some(Event::Input(self.input.drain(..taken).collect()));
        }
        let position = self
            .events
            .iter()
            .position(|queued| matches!(queued, Queued::Other(_)))?;
        let Some(Queued::Other(event)) = self.events.remove(position) else {
            return None;
        };
        if event == Event::HungUp {
            self.unseen_hangups -= 1;
            // What one client typed must not reach the next one's session.
            for overtaken in self.events.drain(..position) {
                if let Queued::Input(count) = overtaken {
                    self.input.drain(..count);
                }
            }
        }
        Some(event)
    }
}

impl Line {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Makes the bell, and returns the end to listen at.
    pub fn install_bell(&self) -> io::Result<UnixStream> {
        let (ringer, listener) = crate::host::bell()?;
        self.state().bell = Some(ringer);
        Ok(listener)
    }

    /// Changes the state from the far end, then tells the machine what it needs to know.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let unsent = state.output.len() + state.in_flight;
        let result = change(&mut state);
        if state.output.len() + state.in_flight < unsent || state.link != Link::Connected {
            self.progress.notify_all();
        }
        if state.output.len() <= OUTPUT_LIMIT / 2 && take(&mut state.blocked) {
            state.post(Event::Writable);
        }
        let waker = take(&mut state.news).then(|| state.waker.clone()).flatten();
        drop(state);
        if let Some(wake) = waker {
            wake();
        }
        result
    }

    pub fn next_event(&self, room: usize) -> Option<Event> {
        let mut state = self.state();
        let was_full = !state.has_room();
        let event = state.next_event(room);
        if was_full && state.has_room() {
            state.ring();
        }
        event
    }

    pub fn write(&self, bytes: &[u8]) -> usize {
        self.state().write(bytes)
    }

    pub fn set_lent(&self, is_lent: bool) {
        let mut state = self.state();
        state.is_lent = is_lent;
        state.ring();
    }

    pub fn disconnect(&self) {
        let mut state = self.state();
        if state.link == Link::Connected {
            state.link = Link::Leaving;
            state.ring();
        }
    }

    pub fn drain(&self, patience: Duration) -> bool {
        let mut state = self.state();
        while state.output.len() + state.in_flight > 0 {
            let nobody = matches!(state.link, Link::Waiting | Link::Closed);
            if nobody || self.progress.wait_for(&mut state, patience).timed_out() {
                return false;
            }
        }
        true
    }

    /// Ends the serving thread, without waiting for it: it may be in the waker.
    pub fn close(&self) {
        let mut state = self.state();
        state.link = Link::Closed;
        state.ring();
        let waker = state.waker.take();
        // The waker may own things that use this line.
        drop(state);
        drop(waker);
    }
}
