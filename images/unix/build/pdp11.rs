//! The commands as `apsim` runs them: 2.11BSD programs, since its objects keep long names.
use crate::sources::{Command, LIBRARY, Object, Program, build, compile, sources_under};
use anyhow::{Result, ensure};
use oldiron_aout::{Archive, ArchiveFormat, Magic, Member};
use oldiron_cc::{LinkItem, Toolchain, pdp11::Pdp11Toolchain};
use oldiron_ld::Discard;
use oldiron_universe::Universe;

fn archive(objects: &[Object]) -> Result<Vec<u8>> {
    let members = objects
        .iter()
        .map(|Object { name, bytes }| Member::new(name, bytes.clone()));
    let mut archive = Archive {
        format: ArchiveFormat::Portable,
        members: members.collect(),
    };
    archive.build_index(&Member::new("", Vec::new()))?;
    Ok(archive.encode()?)
}

pub fn commands(commands: &[Command]) -> Result<Vec<Program>> {
    let mut tools = Pdp11Toolchain::new(Universe::named("bsd211")?, None);
    tools.compiler.code.optimise = true;
    (tools.linker.magic, tools.linker.discard) = (Magic::Separate, Discard::All);
    let preprocessor = &mut tools.compiler.preprocessor;
    preprocessor.include_directories.insert(0, LIBRARY.into());
    let library = archive(&compile(&tools, &sources_under(LIBRARY)?)?)?;
    build(&tools, commands, |objects| {
        let own = objects.iter().map(|object| (&*object.name, &object.bytes));
        let items = own
            .chain([("lib.a", &library)])
            .map(|(name, bytes)| LinkItem::Object(name.into(), bytes.clone()));
        let mut messages = String::new();
        let program = tools.link(&items.collect::<Vec<_>>(), &mut messages)?;
        ensure!(messages.is_empty(), "{messages}");
        Ok(program)
    })
}
