//! Follows the guest from a hot address, along the paths it has been seen to take.
//!
//! A trace runs on through jumps and untaken branches until it meets a place that several paths
//! reach. Short routines are copied into their callers, so a place is an address together with the
//! calls that led to it. Which places are joins, and which routines are short, is learnt on the
//! way, so the walk is repeated until it learns nothing new.

use super::emitter::{Emitter, Flow, Symbol};
use super::graph::Graph;
use super::trace::{Destination, Modes, Region, Trace};
use crate::dispatch::STEP;
use crate::{Slot, Val};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// In guest instructions.
pub(crate) const LONGEST_REGION: usize = 400;
/// How much of other regions one may repeat that starts in the middle of a routine. Without a
/// limit, every case of an interpreter's switch would take in its whole loop.
const MOST_REPEATED: usize = 64;
const LONGEST_COPIED_ROUTINE: usize = 40;

/// What the interpreter has seen of a program.
pub(crate) trait Profile {
    fn has_run(&self, pc: u64) -> bool;
    fn starts_routine(&self, pc: u64) -> bool;
    fn is_translated(&self, pc: u64) -> bool;
    /// Where the computed jump at `site` has led.
    fn targets(&self, site: u64) -> Vec<u64>;
    fn is_long(&self, routine: u64) -> bool;
    fn note_long(&self, routine: u64);
}

/// An [`Isa`](crate::Isa) and its program, in a form that the explorer is compiled once for.
pub(super) trait Guest {
    fn slots(&self) -> &'static [Slot];
    fn share_a_page(&self, one: u64, other: u64) -> bool;
    fn can_fetch<'g>(&self, emitter: &mut Emitter<'g>, pc: u64) -> Val<Symbol<'g>>;
    fn translate<'g>(&self, emitter: &mut Emitter<'g>, pc: u64) -> Flow<'g>;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    pc: u64,
    /// An index into `Explorer::calls`; `None` in the region's own routine.
    call: Option<usize>,
    /// Just before the instruction, coming from another page: it may not be fetchable.
    is_threshold: bool,
}

/// A call whose routine is being copied.
#[derive(Clone, Copy, PartialEq, Eq)]
struct CopiedCall {
    routine: u64,
    resume: Place,
}

struct Explorer<'a, 'g> {
    graph: &'g RefCell<Graph>,
    guest: &'a dyn Guest,
    profile: &'a dyn Profile,
    joins: FxHashSet<Place>,
    calls: Vec<CopiedCall>,
    most_repeated: usize,
    walk: Walk,
}

#[derive(Default)]
struct Walk {
    heads: Vec<(Place, Modes)>,
    trace_at: FxHashMap<Place, usize>,
    visited: FxHashSet<Place>,
    copied: FxHashMap<usize, usize>,
    repeated: usize,
    learnt_something: bool,
}

/// Either the trace goes on at a place, or it ends.
type Onward = Result<Place, Destination>;

pub(super) fn explore(
    graph: &RefCell<Graph>,
    guest: &dyn Guest,
    profile: &dyn Profile,
    pc: u64,
    modes: Modes,
) -> Region {
    let mut explorer = Explorer {
        graph,
        guest,
        profile,
        joins: FxHashSet::default(),
        calls: Vec::new(),
        most_repeated: if profile.starts_routine(pc) {
            LONGEST_REGION
        } else {
            MOST_REPEATED
        },
        walk: Walk::default(),
    };
    loop {
        graph.borrow_mut().clear();
        explorer.walk = Walk::default();
        let entry = Place {
            pc,
            call: None,
            is_threshold: false,
        };
        explorer.trace_at(entry, modes);
        let mut traces = Vec::new();
        while let Some(&(head, modes)) = explorer.walk.heads.get(traces.len()) {
            let trace = explorer.follow(head, modes);
            let address = head.pc;
            traces.push(Trace { address, ..trace });
        }
        if !explorer.walk.learnt_something {
            let addresses = explorer.walk.visited.iter().map(|place| place.pc).collect();
            return Region { traces, addresses };
        }
    }
}

impl<'g> Explorer<'_, 'g> {
    /// The number of the trace that starts at `place`.
    fn trace_at(&mut self, place: Place, modes: Modes) -> usize {
        let walk = &mut self.walk;
        if self.joins.insert(place) && walk.visited.contains(&place) {
            walk.learnt_something = true;
        }
        *walk.trace_at.entry(place).or_insert_with(|| {
            walk.heads.push((place, modes));
            walk.heads.len() - 1
        })
    }

    fn destination(&mut self, emitter: &Emitter<'g>, place: Place) -> Destination {
        let is_known = self.walk.visited.contains(&place);
        if is_known || (self.profile.has_run(place.pc) && self.has_room_for(place)) {
            Destination::Trace(self.trace_at(place, emitter.modes()))
        } else {
            leave(emitter.constant(place.pc))
        }
    }

    /// The place of `pc`, reached from `from` without a call or return.
    fn reach(&self, from: Place, pc: u64) -> Place {
        Place {
            pc,
            call: from.call,
            is_threshold: !self.guest.share_a_page(from.pc, pc),
        }
    }

    fn check_fetch(&self, emitter: &mut Emitter<'g>, pc: u64) {
        let is_barred = self.guest.can_fetch(emitter, pc).inverted();
        emitter.exit_if(is_barred, leave(emitter.constant(pc)), 0, true);
    }

    fn is_repeat(&self, place: Place) -> bool {
        place.call.is_none() && self.profile.is_translated(place.pc)
    }

    fn has_room_for(&self, place: Place) -> bool {
        !self.is_full() && (self.walk.repeated < self.most_repeated || !self.is_repeat(place))
    }

    fn is_full(&self) -> bool {
        self.walk.visited.len() >= LONGEST_REGION
    }

    fn follow(&mut self, mut place: Place, modes: Modes) -> Trace {
        let mut emitter = Emitter::new(self.graph, self.guest.slots(), modes);
        if !self.has_room_for(place) {
            let here = emitter.constant(place.pc);
            return emitter.finish(leave(here));
        }
        loop {
            if self.is_full() || !self.walk.visited.insert(place) || !self.count_copied(place) {
                let here = emitter.constant(place.pc);
                return emitter.finish(leave(here));
            }
            self.walk.repeated += usize::from(self.is_repeat(place));
            let flow = if place.is_threshold {
                self.check_fetch(&mut emitter, place.pc);
                Flow::Jump(emitter.constant(place.pc))
            } else {
                emitter.begin_instruction(place.pc);
                self.guest.translate(&mut emitter, place.pc)
            };
            let onward = match flow {
                Flow::Decline => return emitter.end_before(place.pc | STEP),
                Flow::Unknown => return emitter.end_before(place.pc),
                Flow::Jump(target) => self.jump(&mut emitter, place, target),
                Flow::Call { target, resume } => self.call(&mut emitter, place, target, resume),
                Flow::Return(target) => self.come_back(&mut emitter, place, target),
                Flow::Branch {
                    condition,
                    target,
                    next,
                    extra_cycles,
                } => {
                    let ways = [(target, extra_cycles), (next, 0)];
                    Ok(self.branch(&mut emitter, place, condition, ways))
                }
            };
            place = match onward {
                Ok(next) if self.runs_on_to(next) && !emitter.has_moved_window() => next,
                Ok(next) => {
                    let to = self.destination(&emitter, next);
                    return emitter.finish(to);
                }
                Err(to) => return emitter.finish(to),
            };
        }
    }

    fn runs_on_to(&self, place: Place) -> bool {
        self.profile.has_run(place.pc)
            && !self.joins.contains(&place)
            && !self.walk.visited.contains(&place)
    }

    /// Counts an instruction against the routines it is copied with. False if one is too long.
    fn count_copied(&mut self, place: Place) -> bool {
        let mut call = place.call;
        while let Some(index) = call {
            let copied = self.walk.copied.entry(index).or_default();
            *copied += 1;
            if *copied > LONGEST_COPIED_ROUTINE {
                self.profile.note_long(self.calls[index].routine);
                self.walk.learnt_something = true;
                return false;
            }
            call = self.calls[index].resume.call;
        }
        true
    }

    /// `ways` are the taken and untaken addresses, each with its extra cycles.
    fn branch(
        &mut self,
        emitter: &mut Emitter<'g>,
        place: Place,
        taken: Val<Symbol<'g>>,
        ways: [(u64, i64); 2],
    ) -> Place {
        let follow_taken = match taken.as_constant() {
            Some(taken) => taken != 0,
            None => !self.profile.has_run(ways[1].0),
        };
        let (leaves, (aside, aside_cycles), (pc, cycles)) = match follow_taken {
            true => (taken.inverted(), ways[1], ways[0]),
            false => (taken, ways[0], ways[1]),
        };
        if leaves.as_constant().is_none() {
            let to = self.destination(emitter, self.reach(place, aside));
            emitter.exit_if(leaves, to, aside_cycles, !self.profile.has_run(aside));
        }
        emitter.charge(emitter.constant(cycles as u64));
        self.reach(place, pc)
    }

    fn jump(&mut self, emitter: &mut Emitter<'g>, place: Place, target: Val<Symbol<'g>>) -> Onward {
        if let Some(pc) = target.as_constant() {
            return Ok(self.reach(place, pc));
        }
        for pc in self.profile.targets(place.pc) {
            if let to @ Destination::Trace(_) = self.destination(emitter, self.reach(place, pc)) {
                emitter.exit_if(target.equals(pc), to, 0, false);
            }
        }
        Err(leave(target))
    }

    fn call(
        &mut self,
        emitter: &mut Emitter<'g>,
        place: Place,
        target: Val<Symbol<'g>>,
        resume: u64,
    ) -> Onward {
        let resume = self.reach(place, resume);
        if let Some(routine) = target.as_constant() {
            // A routine that builds its caller's frame comes back by calling the caller.
            if let Some(caller) = self.caller(place).filter(|caller| caller.pc == routine) {
                return Ok(caller);
            }
            if self.profile.has_run(routine) && !self.profile.is_long(routine) {
                let call = CopiedCall { routine, resume };
                let known = self.calls.iter().position(|known| *known == call);
                let index = known.unwrap_or_else(|| {
                    self.calls.push(call);
                    self.calls.len() - 1
                });
                let call = Some(index);
                return Ok(self.reach(Place { call, ..place }, routine));
            }
            if self.reach(place, routine).is_threshold {
                self.check_fetch(emitter, routine);
            }
        }
        Err(match self.destination(emitter, resume) {
            Destination::Trace(resume) => {
                let target = target.0.id;
                Destination::Call { target, resume }
            }
            _ => leave(target),
        })
    }

    fn come_back(
        &mut self,
        emitter: &mut Emitter<'g>,
        place: Place,
        target: Val<Symbol<'g>>,
    ) -> Onward {
        let caller = self.caller(place).ok_or(leave(target))?;
        emitter.exit_if(target.differs(caller.pc), leave(target), 0, true);
        Ok(caller)
    }

    fn caller(&self, place: Place) -> Option<Place> {
        Some(self.calls[place.call?].resume)
    }
}

fn leave(address: Val<Symbol>) -> Destination {
    Destination::Leave(address.0.id)
}
