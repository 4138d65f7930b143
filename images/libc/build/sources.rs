//! The library's text, and its compilation for any target.
use crate::{Files, split::split};
use anyhow::{Context, Result, ensure};
use oldiron_c_front::{Dialect, translate};
use oldiron_c_ir::Target;
use oldiron_cpp::{Style, preprocess};
use oldiron_toolkit::Input;
use std::{fs, path::Path};

/// The files of some of the directories beside `Cargo.toml`.
#[derive(Default)]
pub struct Sources {
    /// Those under an `include`, named from there.
    pub headers: Files,
    pub others: Files,
}

/// The assembly language of one object.
pub struct Piece {
    /// Its first external symbol.
    pub name: String,
    pub text: String,
}

impl Sources {
    pub fn read(layers: &[&str]) -> Result<Self> {
        let mut sources = Self::default();
        for layer in layers {
            println!("cargo::rerun-if-changed={layer}");
            sources.add(layer)?;
        }
        Ok(sources)
    }

    fn add(&mut self, path: &str) -> Result<()> {
        if Path::new(path).is_dir() {
            for entry in fs::read_dir(path)? {
                self.add(&format!("{path}/{}", entry?.file_name().display()))?;
            }
        } else if let Some((_, name)) = path.split_once("/include/") {
            self.headers.insert(name.into(), fs::read(path)?);
        } else {
            self.others.insert(path.into(), fs::read(path)?);
        }
        Ok(())
    }

    pub fn text(&self, path: &str) -> Result<&str> {
        let bytes = self.others.get(path);
        Ok(str::from_utf8(
            bytes.with_context(|| format!("no {path}"))?,
        )?)
    }

    /// `libc.a`, an empty `libm.a`, and the objects of the assembly files that stay `apart` from them.
    pub fn library(
        &self,
        target: &dyn Target,
        apart: &[&str],
        assemble: impl Fn(&str, &str) -> Result<Vec<u8>>,
        archive: impl Fn(&[Input]) -> Result<Vec<u8>>,
    ) -> Result<Files> {
        let mut pieces = self.compile(target)?;
        for path in self.others.keys() {
            if let Some((_, file)) = path.rsplit_once('/')
                && let Some(name) = file.strip_suffix(".s")
            {
                let (name, text) = (name.into(), self.text(path)?.into());
                pieces.push(Piece { name, text });
            }
        }
        let (mut files, mut members) = (Files::new(), Files::new());
        for Piece { name, text } in pieces {
            let object = assemble(&format!("{name}.s"), &text)?;
            let is_apart = apart.contains(&name.as_str());
            let place = if is_apart { &mut files } else { &mut members };
            let earlier = place.insert(format!("{name}.o"), object);
            ensure!(earlier.is_none(), "two objects are named {name}.o");
        }
        let members = members.iter().map(|(name, bytes)| Input { name, bytes });
        files.insert("libc.a".into(), archive(&members.collect::<Vec<_>>())?);
        files.insert("libm.a".into(), archive(&[])?);
        Ok(files)
    }

    /// Compiles every C file. A warning is an error.
    pub fn compile(&self, target: &dyn Target) -> Result<Vec<Piece>> {
        let (style, include) = (Style::Standard, Path::new("<include>"));
        let mut options = oldiron_cpp::Options {
            style,
            include_directories: vec![include.into()],
            ..Default::default()
        };
        for (name, text) in &self.headers {
            options
                .files
                .memory
                .insert(include.join(name), text.clone().into());
        }
        let dialect = Dialect {
            style,
            ..Dialect::default()
        };
        let code = oldiron_c_ir::Options {
            optimise: true,
            profile: false,
        };
        let mut pieces = Vec::new();
        for (path, text) in self.others.iter().filter(|(path, _)| path.ends_with(".c")) {
            let mut unit = preprocess(path.as_ref(), text, &options);
            let module = translate(&mut unit, target.layout(), dialect);
            let messages = unit.messages(true);
            ensure!(messages.is_empty(), "{messages}");
            for (name, part) in split(module.context(path.clone())?) {
                let text = target.compile(part, &code)?;
                pieces.push(Piece { name, text });
            }
        }
        Ok(pieces)
    }
}
