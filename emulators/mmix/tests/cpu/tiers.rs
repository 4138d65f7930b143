//! Every tier must do what single steps do, wherever a budget happens to end.
//!
//! `MMIX_SEEDS=FROM..TO` tries other programs.

use super::generate::{Program, program};
use oldiron_mmix::{Config, Cpu, Stop, Tier, Width};
use oldiron_mmix_isa::{Call, Special};
use rstest::rstest;
use std::ops::Range;

const SEEDS: Range<u64> = 0..60;
const LONGEST_RUN: u64 = 20_000_000;

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("MMIX_SEEDS") else {
        return SEEDS;
    };
    let (from, to) = text.split_once("..").unwrap();
    from.parse().unwrap()..to.parse().unwrap()
}

struct Run {
    cpu: Cpu,
    output: Vec<u8>,
    end: Option<Stop>,
}

impl Run {
    fn new(program: &Program, tier: Tier, ring: u64) -> Self {
        let mut cpu = Cpu::new(&Config {
            tier,
            ring,
            ..Config::default()
        });
        for (address, tetras) in &program.pieces {
            let bytes: Vec<u8> = tetras
                .iter()
                .flat_map(|tetra| tetra.to_be_bytes())
                .collect();
            cpu.write(*address, &bytes);
        }
        let first_global = (256 - program.globals.len()) as u8;
        cpu.put(Special::G, first_global.into()).unwrap();
        for (number, &value) in (first_global..=255).zip(&program.globals) {
            cpu.set_register(number, value);
        }
        cpu.set_pc(cpu.register(255));
        Self {
            cpu,
            output: Vec::new(),
            end: None,
        }
    }

    fn serve(&mut self, stop: Option<Stop>) {
        match stop {
            Some(Stop::Call(request)) if request.call == Call::Fwrite => {
                let [start, length] =
                    [0, 8].map(|offset| self.cpu.load(Width::Bits64, request.argument + offset));
                let bytes = (start..start + length)
                    .map(|address| self.cpu.load(Width::Bits8, address) as u8);
                self.output.extend(bytes);
                self.cpu.reply(0);
            }
            Some(Stop::Call(request)) if request.call != Call::Halt => self.cpu.reply(u64::MAX),
            _ => self.end = stop,
        }
    }

    /// Everything but memory, with names so that a difference can be read.
    fn view(&self) -> Vec<(String, u64)> {
        let cpu = &self.cpu;
        let general = (0..=255).map(|number| (format!("${number}"), cpu.register(number)));
        let special = Special::ALL
            .iter()
            .map(|&special| (special.name().into(), cpu.special(special)));
        general
            .chain(special)
            .chain([("pc".into(), cpu.pc())])
            .collect()
    }
}

#[rstest]
fn random_programs_agree_with_single_steps(
    #[values(Tier::Interp, Tier::Jit, Tier::Auto)] tier: Tier,
) {
    for seed in seeds() {
        let (program, mut random) = (program(seed), fastrand::Rng::with_seed(seed));
        let ring = if seed % 8 == 0 { 1024 } else { 256 };
        let (mut fast, mut slow) = (
            Run::new(&program, tier, ring),
            Run::new(&program, Tier::Interp, ring),
        );
        while fast.end.is_none() {
            assert!(
                slow.cpu.counts().instructions < LONGEST_RUN,
                "seed {seed} does not halt"
            );
            let longest = 1 << random.u32(..20);
            let given = random.u64(1..=longest);
            let (mut budget, from) = (given, fast.cpu.pc());
            let stop = fast.cpu.run(&mut budget);
            fast.serve(stop);
            let mut last = None;
            for _ in budget..given {
                assert_eq!(last, None, "seed {seed}: a stop was missed");
                last = slow.cpu.step(None).stop;
                if slow.cpu.is_resuming() {
                    last = slow.cpu.step(None).stop;
                }
            }
            slow.serve(last);
            let place = format!(
                "seed {seed}, {} instructions from #{from:x}",
                given - budget
            );
            assert!(stop.is_some() || budget == 0, "{place}: budget is left");
            for (found, expected) in fast.view().into_iter().zip(slow.view()) {
                assert!(found == expected, "{place}: {found:x?}, not {expected:x?}");
            }
            assert_eq!(
                (stop, fast.cpu.counts()),
                (last, slow.cpu.counts()),
                "{place}"
            );
        }
        assert!(
            fast.output.len() > 6 * 256,
            "seed {seed} ended early: {:x?}",
            fast.end
        );
        assert!(fast.output == slow.output, "seed {seed}: memory differs");
    }
}
