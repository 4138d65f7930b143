//! Checks on the objects, programs and libraries that a directory holds.

use crate::bench::{Bench, Job, Side};
use anyhow::Result;
use oldiron_aout::{Archive, ArchiveFormat, Magic, Object};
use oldiron_universe::Tools;

const INSPECTIONS: [(&str, Tools); 7] = [
    ("nm", Tools::First),
    ("nm -n", Tools::Fourth),
    ("nm -gr", Tools::Fourth),
    ("nm -u", Tools::Fourth),
    ("nm -op", Tools::Seventh),
    ("size", Tools::First),
    ("strip", Tools::First),
];

/// Makes the library again from its members with both sets of tools, and in memory as it was shipped.
pub fn rebuild(bench: &Bench, title: &str, file: &[u8]) -> Result<()> {
    let Ok(archive) = Archive::parse(file) else {
        return Ok(());
    };
    // A directory for each, since two members may have one name.
    let members = archive
        .members
        .iter()
        .filter(|member| !member.is_index())
        .enumerate();
    let inputs: Vec<_> = members
        .map(|(n, member)| {
            (
                format!("{n}/{}", member.name.escape_ascii()),
                &*member.bytes,
            )
        })
        .collect();
    if inputs
        .iter()
        .any(|(name, _)| name.matches('/').count() != 1)
    {
        println!("skipped, since a member's name is a path: {title}");
        return Ok(());
    }
    let key = if bench.since(Tools::Seventh) {
        "qc"
    } else {
        "r"
    };
    let add = |batch: &[(String, &[u8])]| {
        batch
            .iter()
            .fold(format!("ar {key} new.a"), |line, (name, _)| {
                line + " " + name
            })
    };
    // A command may have 512 bytes of arguments in V6, and 5,120 later.
    let at_once = if bench.since(Tools::Seventh) { 200 } else { 25 };
    let commands = inputs.chunks(at_once).map(add).collect();
    let mut job = Job {
        inputs,
        commands,
        product: Some("new.a"),
        ..Job::default()
    };
    let built = bench.compare("ar", title, &job)?;
    if let (Ok(built), Some(_)) = (&built, bench.find("ranlib")) {
        (job.inputs, job.commands) = (
            vec![("new.a".into(), &built[..])],
            vec!["ranlib new.a".into()],
        );
        let _ = bench.compare("ranlib", title, &job)?;
    }

    let mut again = archive.clone();
    if let Some(index) = archive.members.first().filter(|first| first.is_index()) {
        again.build_index(index)?;
    }
    let verdict = bench.judge(Ok(file.into()), Ok(again.encode()?));
    bench.tally.record("library as shipped", title, &verdict);
    Ok(())
}

pub fn inspect(bench: &Bench, title: &str, file: &[u8]) -> Result<()> {
    let library = ArchiveFormat::of(file).is_some() && bench.since(Tools::Seventh);
    if !library && Object::parse(file, bench.universe.dialect).is_err() {
        return Ok(());
    }
    for (command, _) in INSPECTIONS
        .iter()
        .filter(|row| bench.since(row.1) && (!library || row.0.starts_with("nm")))
    {
        let job = Job {
            inputs: vec![("file".into(), file)],
            commands: vec![format!("{command} file")],
            product: (*command == "strip").then_some("file"),
            ..Job::default()
        };
        let _ = bench.compare(command, title, &job)?;
    }
    Ok(())
}

/// Here the object itself is the standard.
pub fn reassemble(bench: &Bench, title: &str, file: &[u8]) -> Result<()> {
    if let Ok(archive) = Archive::parse(file) {
        for member in &archive.members {
            let title = format!("{title}({})", member.name.escape_ascii());
            reassemble_object(bench, "das -a (members)", &title, &member.bytes)?;
        }
    }
    reassemble_object(bench, "das -a (other objects)", title, file)
}

fn reassemble_object(bench: &Bench, row: &str, title: &str, file: &[u8]) -> Result<()> {
    let is_object =
        |object: Object| object.header.magic == Magic::Writable && object.is_relocatable();
    if !Object::parse(file, bench.universe.dialect).is_ok_and(is_object) {
        return Ok(());
    }
    let run = |command: &str, input: &[u8], product| {
        let (inputs, commands) = (
            vec![("file".into(), input)],
            vec![format!("{command} file")],
        );
        anyhow::Ok(
            bench
                .run(
                    &Job {
                        inputs,
                        commands,
                        product,
                        ..Job::default()
                    },
                    Side::Ours,
                )?
                .0,
        )
    };
    let ours = match run("das -a", file, None)? {
        Ok(source) => run("as", &source, Some("a.out"))?,
        refusal => refusal,
    };
    bench
        .tally
        .record(row, title, &bench.judge(Ok(file.into()), ours));
    Ok(())
}
