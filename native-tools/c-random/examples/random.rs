//! Checks the compiler on random programs, or prints some as a suite for `scripts/c-suite.py`.

use anyhow::{Result, bail, ensure};
use oldiron_c_random::{Sample, Widths, pdp11, sample};

const USAGE: &str =
    "usage: random check APSIM FIRST_SEED COUNT | random suite FIRST_SEED COUNT INT_BITS LONG_BITS";

fn main() -> Result<()> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check", apsim, first, count] => {
            let seeds: Vec<u64> = (first.parse()?..).take(count.parse()?).collect();
            let passes = |&seed: &u64| {
                pdp11::check(seed, apsim.as_ref())
                    .inspect_err(|error| println!("{error:#}"))
                    .is_ok()
            };
            let agreed = oldiron_cc::in_parallel(&seeds, passes)?
                .into_iter()
                .filter(|&passed| passed)
                .count();
            println!("{agreed} of {count} programs agree");
            ensure!(agreed == seeds.len(), "some do not");
        }
        ["suite", first, count, int, long] => {
            let (int, long) = (int.parse()?, long.parse()?);
            println!("oldiron C suite 1");
            for seed in (first.parse()?..).take(count.parse()?) {
                let Sample { source, output } = sample(seed, Widths { int, long });
                print!("==== {seed}\n{source}----\n{output}");
            }
        }
        _ => bail!(USAGE),
    }
    Ok(())
}
