//! Transcripts, replayed and blessed on a machine that only echoes.

use crate::{choices::Choices, sandbox, seeds::*};
use oldiron_terminal::{Event, Terminal};
use oldiron_transcript::{Machine, Setup, StartError, Stop, Suite};
use std::{fs, io, path::Component, path::Path, sync::Arc};

/// Echoes each line, says it again and prompts. It stops at ^D.
struct Parrot(Vec<(Terminal, Vec<u8>)>);

impl Machine for Parrot {
    const COMMAND: &str = "parrot";
    type Shared = ();

    fn start(_: Arc<()>, setup: Setup) -> Result<Self, StartError> {
        for file in setup.files {
            assert!(
                Path::new(&file.path)
                    .components()
                    .all(|part| part != Component::ParentDir)
            );
        }
        let greet = |terminal: Terminal| {
            terminal.write(b"$ ");
            (terminal, Vec::new())
        };
        Ok(Self(setup.terminals.into_iter().map(greet).collect()))
    }

    fn run(&mut self, _: u64) -> Stop {
        for (terminal, line) in &mut self.0 {
            while let Some(event) = terminal.next_event(256) {
                let Event::Input(keys) = event else { continue };
                for key in keys {
                    match key {
                        4 => return Stop::Exited(0),
                        b'\r' => {
                            terminal.write(&[b"\r\n", &line[..], b"\r\n$ "].concat());
                            line.clear();
                        }
                        _ => {
                            terminal.write(&[key]);
                            line.push(key);
                        }
                    }
                }
            }
        }
        Stop::Idle(100)
    }
}

pub fn seeds() -> Seeds {
    let own = "emulators/transcript/tests";
    let headed = |text| format!("oldiron transcript 1\n@run toy\n{text}");
    let texts = (texts("tests", "transcript").chain(texts(own, "transcript")))
        .chain(literals(own).into_iter().map(headed));
    let for_parrot = |text: String| text.replace("@run ", "@run parrot ");
    texts.map(|text| seed(&[0], for_parrot(text))).collect()
}

pub fn run(input: &[u8]) {
    let mut choices = Choices(input);
    let suite = Suite {
        bless: choices.byte() % 4 == 1,
        jobs: 1,
        ..Suite::default()
    };
    sandbox::with_root(|root| {
        let path = root.join("t.transcript");
        fs::write(&path, choices.0).unwrap();
        (suite.run::<Parrot>(&Arc::new(()), &[path], &mut io::sink())).unwrap();
    });
}
