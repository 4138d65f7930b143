//! The kernel, and the commands as P32W runs them.
use crate::sources::{Command, LIBRARY, Program, build, compile, inputs, sources_under};
use anyhow::Result;
use oldiron_cc::{
    Input,
    p32w::{P32wToolchain, System},
};
use oldiron_p32w_tools::{Format, archive};

/// As an executable, which has symbols, and its data on a page apart from the text.
pub fn kernel() -> Result<Vec<u8>> {
    let mut tools = P32wToolchain::new(System::Kernel);
    tools.linker.format = Format::Aout;
    let mut sources = sources_under("kernel")?;
    sources.sort_by_key(|source| !source.ends_with("entry.s"));
    let objects = compile(&tools, &sources)?;
    Ok(tools.link_objects(&inputs(&objects))?.bytes)
}

pub fn commands(commands: &[Command]) -> Result<Vec<Program>> {
    let mut tools = P32wToolchain::new(System::Unix);
    let preprocessor = &mut tools.compiler.preprocessor;
    preprocessor.include_directories.insert(0, LIBRARY.into());
    let library = archive(&inputs(&compile(&tools, &sources_under(LIBRARY)?)?))?;
    build(&tools, commands, |objects| {
        let mut all = inputs(objects);
        all.push(Input {
            name: "lib.a",
            bytes: &library,
        });
        Ok(tools.link_objects(&all)?.bytes)
    })
}
