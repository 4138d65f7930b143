//! Traffic to the P32W's device registers, while time passes and the serial lines change.

use crate::{choices::Choices, seeds::*};
use oldiron_p32w::{Config, Control, Cpu, Tier, status};
use oldiron_p32w_board::{Disk, Machine, Socket};
use std::{sync::LazyLock, time::Duration};

const IO: u32 = 0xFFFF_FF00;
const DISK: u32 = 0xFFFF_EF00;
const DISK_BYTES: u64 = 8 * 512 + 100;
const SOCKETS: [(usize, bool); 3] = [(0, false), (2, false), (2, true)];
const EDGES: [u32; 6] = [0, 1 << 20, 2 << 20, 16 << 20, 1 << 31, DISK];
const COMMANDS: [u32; 8] = [0x20, 0x30, 0xEC, 0xEF, 0xE0, 0xF0, 0x80, 0x0F];

/// Each accesses the address in r1, with the value in r2.
const ACCESSES: [&str; 6] = ["sb", "lbu", "sw", "lw", "sh", "lhu"];
const STUB_BYTES: u32 = 8;
const WAIT: u32 = ACCESSES.len() as u32 * STUB_BYTES;
const SPIN: u32 = WAIT + 4;

/// The stubs, each of which then spins. The handlers of all exceptions spin too.
static ROM: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let stubs = ACCESSES.map(|name| format!("{name} r2, 0(r1)\njmp spin\n"));
    let source = stubs.concat() + "wait\nspin: " + &"jmp spin\n".repeat(1024);
    oldiron_p32w_tools::assemble_flat("t.s", source.as_bytes()).unwrap()
});

fn access(machine: &mut Machine, kind: u8, [offset, manner]: [u8; 2], raw: u32) {
    let stub = u32::from(kind) % ACCESSES.len() as u32;
    let card = if manner & 1 == 0 { IO } else { DISK };
    let offset = if offset < 0xF0 { offset % 0x50 } else { offset };
    let alignment = [1, 4, 2][stub as usize / 2];
    let value = match manner >> 1 & 3 {
        0 => raw % 16,
        1 => COMMANDS[raw as usize % COMMANDS.len()],
        2 => EDGES[(raw >> 8) as usize % EDGES.len()].wrapping_add(raw as i8 as u32),
        _ => raw,
    };
    for _ in 0..if manner >= 0xF0 { 260 } else { 1 } {
        machine
            .cpu
            .set_register(1, card + u32::from(offset) / alignment * alignment);
        machine.cpu.set_register(2, value);
        machine.cpu.set_pc(stub * STUB_BYTES);
        machine.run(2);
    }
}

fn step(machine: &mut Machine, choices: &mut Choices) {
    let (kind, [first, second]) = (choices.byte(), choices.bytes());
    let raw = u32::from_le_bytes(choices.bytes());
    let uart = &mut machine.uarts()[usize::from(first % 4)];
    match kind {
        ..200 => access(machine, kind, [first, second], raw),
        200..210 => uart.receive(&raw.to_le_bytes()),
        210..214 => uart.set_carrier(second & 1 != 0),
        214..216 => uart.ring(),
        216..220 => uart.take_output(uart.output().len().min(second.into())),
        220..230 => _ = machine.run(u64::from(raw % 2000)),
        230..238 => machine.skip(u64::from(raw) >> (second % 32)),
        238..242 => machine.limit_time(machine.time() + (u64::from(raw) >> (second % 32))),
        242..250 => {
            let enabled = status::INTERRUPTS_ENABLED * u32::from(second & 1);
            machine.cpu.set_control(Control::Mask, first.into());
            machine
                .cpu
                .set_control(Control::Vbr, SPIN.next_multiple_of(1024));
            machine
                .cpu
                .set_control(Control::Status, status::SUPERVISOR | enabled);
        }
        250.. => {
            machine.cpu.set_pc(WAIT);
            machine.run(2);
        }
    }
    machine.time_to_timer();
}

fn machine() -> Machine {
    let config = Config {
        tier: Tier::Interp,
        rom: &ROM,
        ..Config::default()
    };
    Machine::new(Cpu::new(config), Duration::from_secs(1 << 30), 0)
}

pub fn seeds() -> Seeds {
    let mut machine = machine();
    access(&mut machine, 0, [0x21, 0], 7);
    assert_eq!(machine.output_port(), 7, "the stubs reach no device");
    noise(100, 700)
}

pub fn run(input: &[u8]) {
    let mut machine = machine();
    let images = SOCKETS.map(|(port, is_slave)| {
        let image = tempfile::NamedTempFile::new().unwrap();
        image.as_file().set_len(DISK_BYTES).unwrap();
        machine.attach(Socket { port, is_slave }, Disk::open(image.path()).unwrap());
        image
    });
    let mut choices = Choices(input);
    while choices.are_left() {
        step(&mut machine, &mut choices);
    }
    assert!(machine.take_disk_fault().is_none());
    for image in images {
        assert_eq!(image.as_file().metadata().unwrap().len(), DISK_BYTES);
    }
}
