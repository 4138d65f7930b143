//! 2.11BSD's facts about the system. The kernel's own tables are not to be had.
use super::identity::MAX_GROUPS;
use crate::{
    call::{Outcome, fail, require},
    clock::{HERTZ, TICK},
    context::Context,
    errno::Errno,
    file::MAX_OPEN_FILES,
    process::{Process, State},
    process_table::MAX_PROCESSES,
    record::{GuestMemory, Record},
};

const KERN: u16 = 1;
const VM: u16 = 2;
const HW: u16 = 6;
const MACHDEP: u16 = 7;
/// Not 2.11BSD's: a row for each process, for our C library's `pinfo`.
const PROCESSES: u16 = 100;

const SECURITY_LEVEL: [u16; 2] = [KERN, 9];
const HOST_NAME: [u16; 2] = [KERN, 10];
const HOST_ID: [u16; 2] = [KERN, 11];

const MAX_HOST_NAME: u16 = 64;
/// All that an 11/70 can address.
const MEMORY_BYTES: u32 = 3840 * 1024;

/// The start of a `struct pinfo`.
fn describe(context: &Context, process: &Process) -> Record {
    let state = match process.state {
        State::Sleeping => 2,
        State::Runnable if process.pid != context.pid => 3,
        State::Runnable => 4,
        State::Zombie => 5,
        State::Stopped => 6,
    };
    let line = process.own.terminal.map(|id| &context.kernel.lines[id.0]);
    let terminal = line.map_or(u16::MAX, |line| {
        u16::from_be_bytes([line.device.major, line.device.minor])
    });
    let user = process.credentials().user.real;
    let clicks: u32 = process.image.clicks().map(u32::from).iter().sum();
    let ticks = process.usage.time().div_duration_f64(TICK) as u32;
    let name = process.image.name.as_bytes();
    Record::new()
        .words([process.pid.0, process.parent.0, state, user, terminal])
        .longs([clicks * 64, ticks])
        .text(&name[..name.len().min(15)], 16)
}

fn value(context: &Context, name: [u16; 2]) -> Option<Record> {
    let (kernel, record) = (&*context.kernel, Record::new());
    let string = |text: &[u8]| Record::new().text(text, text.len() + 1);
    Some(match name {
        [KERN, 1] => string(b"BSD"),                         // ostype
        [KERN, 2] => string(b"2.11"),                        // osrelease
        [KERN, 3] => record.long(211),                       // osrevision
        [KERN, 4] => string(b"2.11 BSD UNIX (apsim)\n"),     // version
        [KERN, 5 | 7] => record.word(MAX_OPEN_FILES as u16), // maxinodes, maxfiles
        [KERN, 6 | 22] => record.word(MAX_PROCESSES as u16), // maxproc, maxtexts
        [KERN, 8] => record.word(context.era.max_argument_bytes as u16), // argmax
        SECURITY_LEVEL => record.word(kernel.settings.security_level),
        HOST_NAME => string(&kernel.settings.host_name),
        HOST_ID => record.long(kernel.settings.host_id),
        [KERN, 12] => {
            // clockrate: the rate and its tick, then the rates for profiling and statistics.
            let rate = HERTZ as u16;
            record.words([rate, TICK.as_micros() as u16, 0, rate])
        }
        [KERN, 17 | 20] => record.word(0), // posix1version, saved_ids
        [KERN, 18] => record.word(MAX_GROUPS), // ngroups
        [KERN, 19] => record.word(1),      // job_control
        [KERN, 21] => record.timeval(kernel.clock.date().saturating_sub(kernel.clock.now())), // boottime
        [VM, 2] => {
            // loadavg: three averages, for which the present queue stands, and their scale.
            let load = (kernel.runnable.len() as u16).saturating_mul(256);
            record.words([load, load, load, 256])
        }
        [HW, 1] => string(b"pdp11"),              // machine
        [HW, 2] => string(b"70"),                 // model
        [HW, 3] => record.word(1),                // ncpu
        [HW, 4] => record.word(3412),             // byteorder
        [HW, 5 | 6] => record.long(MEMORY_BYTES), // physmem, usermem
        [HW, 7] => record.word(1024),             // pagesize
        [MACHDEP, 1] => record.word(0),           // console_device
        [PROCESSES, row] if usize::from(row) < MAX_PROCESSES => {
            let process = kernel.processes.iter().nth(row.into());
            process.map_or(record.word(0), |process| describe(context, process))
        }
        _ => return None,
    })
}

fn change(context: &mut Context, name: [u16; 2], address: u16, length: u16) -> Outcome {
    context.require_superuser()?;
    let (settings, cpu) = (&mut context.kernel.settings, &*context.cpu);
    match (name, length) {
        (SECURITY_LEVEL, 2) => settings.security_level = cpu.word(address)?,
        (HOST_ID, 4) => settings.host_id = cpu.fields(address).long()?,
        (HOST_NAME, ..MAX_HOST_NAME) => {
            let bytes = cpu.bytes(address, length.into())?.iter().copied();
            settings.host_name = bytes.take_while(|&byte| byte != 0).collect();
        }
        (SECURITY_LEVEL | HOST_ID | HOST_NAME, _) => return fail(Errno::EINVAL),
        _ => return fail(Errno::EPERM),
    }
    Ok(())
}

pub fn sysctl(
    context: &mut Context,
    name: u16,
    name_length: u16,
    old: u16,
    old_length: u16,
    new: u16,
    new_length: u16,
) -> Outcome<u16> {
    require((2..=12).contains(&name_length), Errno::EINVAL)?;
    let mut fields = context.cpu.fields(name);
    let name = [fields.word()?, fields.word()?];
    let value = value(context, name).ok_or(Errno::EOPNOTSUPP)?;
    require(name_length == 2, Errno::ENOTDIR)?;
    let length = value.bytes().len() as u16;
    let room = if old_length == 0 {
        0
    } else {
        context.cpu.word(old_length)?
    };
    require(old == 0 || length <= room, Errno::ENOMEM)?;
    if new != 0 {
        change(context, name, new, new_length)?;
    }
    context.cpu.store_if_wanted(old, value)?;
    context
        .cpu
        .store_if_wanted(old_length, Record::new().word(length))?;
    Ok(length)
}
