//! Commands that show and change the chosen process.

use super::{Outcome, Refusal, count};
use crate::expression::{Scope, Value};
use crate::{Debugger, Space};

const MOST_ITEMS: u64 = 65536;
const BYTES_PER_LINE: usize = 16;
const LONGEST_STRING: usize = 256;
const DEFAULT_FRAMES: u64 = 50;
const DEFAULT_INSTRUCTIONS: u64 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Words,
    Bytes,
    Decimal,
    String,
}

pub const FORMATS: [(&str, Format); 4] = [
    ("words", Format::Words),
    ("bytes", Format::Bytes),
    ("decimal", Format::Decimal),
    ("string", Format::String),
];

pub fn backtrace(debugger: &mut Debugger, arguments: &[&str]) -> Outcome {
    let most = count(arguments.first(), DEFAULT_FRAMES, MOST_ITEMS)? as usize;
    debugger.in_scope(|scope, monitor, output| {
        let calls = &monitor.chosen()?.calls;
        let mut pc = calls.pc;
        let frames = calls.frames.iter().rev().map(Some).chain([None]);
        for (index, frame) in frames.enumerate().take(most) {
            let mut line = format!("#{index:<2} {}", scope.describe(Space::Code, pc));
            if let Some(frame) = frame {
                let machine = scope.machine;
                let name = scope.program.spell(machine, Space::Code, frame.entry);
                let name = name.unwrap_or_else(|| machine.word(frame.entry));
                let values = scope.process.arguments(frame).into_iter();
                let values: Vec<_> = values.map(|value| machine.digits(value, 0)).collect();
                line += &format!(" in {name}({})", values.join(", "));
                if frame.is_handler {
                    line += ", a handler";
                }
                pc = frame.called_from;
            }
            output.push(line);
        }
        if calls.frames.len() >= most {
            output.push(format!("... and {} more", calls.frames.len() + 1 - most));
        }
        Ok(())
    })
}

pub fn registers(debugger: &mut Debugger, _: &[&str]) -> Outcome {
    debugger.in_scope(|scope, _, output| {
        let registers = scope.process.registers();
        let width = (registers.iter()).fold(4, |width, register| register.name.len().max(width));
        for register in registers {
            let value = scope
                .machine
                .digits(register.value, scope.machine.word_bytes);
            output.push(format!(
                "{:<width$} {value}  {}",
                register.name, register.note
            ));
        }
        Ok(())
    })
}

pub fn print(debugger: &mut Debugger, arguments: &[&str]) -> Outcome {
    debugger.in_scope(|scope, _, output| {
        let (machine, value) = (scope.machine, scope.evaluate(arguments[0])?);
        output.push(match value.space {
            Some(space) => scope.describe(space, value.number),
            None if value.number > machine.mask() => machine.digits(value.number, 0),
            None => format!(
                "{}  {}.",
                machine.word(value.number),
                machine.signed(value.number)
            ),
        });
        Ok(())
    })
}

pub fn examine(debugger: &mut Debugger, arguments: &[&str]) -> Outcome {
    let is_count = |text: &&&str| text.starts_with(|c: char| c.is_ascii_digit());
    let items = count(arguments[1..].iter().find(is_count), 1, MOST_ITEMS)? as usize;
    let wanted = arguments[1..]
        .iter()
        .find(|text| !is_count(text))
        .unwrap_or(&"words");
    let format = FORMATS
        .into_iter()
        .find(|(name, _)| name.starts_with(wanted));
    let (_, format) = format.ok_or_else(|| Refusal::Unknown("format", wanted.to_string()))?;
    debugger.in_scope(|scope, _, output| {
        let mut at = scope.evaluate(arguments[0])?;
        let mut on_line = BYTES_PER_LINE;
        for _ in 0..items {
            let (text, length) = item(scope, at, format)?;
            match output.last_mut() {
                Some(line) if on_line < BYTES_PER_LINE && format != Format::String => {
                    *line += &format!(" {text}");
                }
                _ => {
                    output.push(format!(
                        "{}:  {text}",
                        scope.describe(at.space(), at.number)
                    ));
                    on_line = 0;
                }
            }
            on_line += length;
            at = at.plus(length);
        }
        Ok(())
    })
}

/// One item of memory as text, and its length.
fn item(scope: &Scope, at: Value, format: Format) -> Result<(String, usize), Refusal> {
    let machine = scope.machine;
    let length = match format {
        Format::String => return string(scope, at),
        Format::Bytes => 1,
        Format::Words | Format::Decimal => machine.word_bytes,
    };
    let value = machine.decode(&scope.read(at, length)?);
    match format {
        Format::Decimal => Ok((format!("{}.", machine.signed(value)), length)),
        _ => Ok((machine.digits(value, length), length)),
    }
}

fn string(scope: &Scope, at: Value) -> Result<(String, usize), Refusal> {
    scope.read(at, 1)?;
    let bytes = (0..LONGEST_STRING).map_while(|index| scope.read(at.plus(index), 1).ok());
    let bytes: Vec<u8> = bytes.flatten().collect();
    Ok(match bytes.iter().position(|&byte| byte == 0) {
        Some(end) => (format!("\"{}\"", bytes[..end].escape_ascii()), end + 1),
        None => (format!("\"{}\"...", bytes.escape_ascii()), bytes.len()),
    })
}

pub fn disassemble(debugger: &mut Debugger, arguments: &[&str]) -> Outcome {
    let instructions = count(arguments.get(1), DEFAULT_INSTRUCTIONS, MOST_ITEMS)?;
    debugger.in_scope(|scope, monitor, output| {
        let pc = monitor.chosen()?.calls.pc;
        let mut address = arguments
            .first()
            .map_or(Ok(pc), |text| scope.code_address(text))?;
        for _ in 0..instructions {
            let (line, length) = scope.instruction(address)?;
            output.push(format!(
                "{} {line}",
                if address == pc { "=>" } else { "  " }
            ));
            address = address.wrapping_add(length);
        }
        Ok(())
    })
}

/// A value to put in the machine, which a code address is only without its overlay.
fn operand(scope: &Scope, text: &str) -> Result<u64, Refusal> {
    let value = scope.evaluate(text)?;
    Ok(match value.space {
        Some(Space::Code) => value.number & scope.machine.mask(),
        _ => value.number,
    })
}

pub fn set(debugger: &mut Debugger, arguments: &[&str]) -> Outcome {
    debugger.in_scope(|scope, monitor, _| {
        let (name, value) = (arguments[0], operand(scope, arguments[1])?);
        scope
            .register(name)
            .ok_or_else(|| Refusal::Unknown("register", name.into()))?;
        let pc = scope.process.pc();
        if !scope.process.set_register(name, value) {
            return Err(match value > scope.machine.mask() {
                true => Refusal::TooWide(arguments[1].into()),
                false => Refusal::Unchangeable(name.into()),
            });
        }
        monitor.edited(scope.process, scope.process.pc() != pc);
        Ok(())
    })
}

pub fn store(debugger: &mut Debugger, arguments: &[&str]) -> Outcome {
    debugger.in_scope(|scope, monitor, _| {
        let at = scope.evaluate(arguments[0])?;
        let mut bytes = Vec::new();
        for text in &arguments[1..] {
            let word = Some(operand(scope, text)?).filter(|&word| word <= scope.machine.mask());
            bytes.extend(
                scope
                    .machine
                    .encode(word.ok_or_else(|| Refusal::TooWide(text.to_string()))?),
            );
        }
        scope.read(at, bytes.len())?;
        if !scope.process.write(at.space(), at.number, &bytes) {
            return Err(Refusal::Unchangeable(scope.describe(at.space(), at.number)));
        }
        monitor.edited(scope.process, false);
        Ok(())
    })
}
