//! What a TCP client sends. The keys must not depend on how it is cut into packets.

#[allow(dead_code)]
#[path = "../../../emulators/terminal/src/telnet.rs"]
mod protocol;

use crate::{choices::Choices, seeds::*};
use protocol::Telnet;

pub fn seeds() -> Seeds {
    let mut server = Telnet::new();
    server.encode(b"login: ");
    let window = b"\xff\xfd\x01\xff\xfa\x1f\0\x50\0\x18\xff\xf0root\r\0";
    [&server.wire[..], window, b"ls\n"]
        .map(|bytes| seed(&[2], bytes))
        .into()
}

pub fn run(input: &[u8]) {
    let mut choices = Choices(input);
    let packet = 1 + usize::from(choices.byte() % 32);
    let (mut server, mut typed) = (Telnet::new(), Vec::new());
    for packet in choices.0.chunks(packet) {
        let keys = server.decode(packet);
        for &key in &keys {
            server.encode(&[key, b'\n'][..1 + usize::from(key == b'\r')]);
        }
        typed.extend(keys);
    }
    server.expect_no_echo();
    assert!(server.wire.len() <= 4 * input.len() + 16);
    let mut whole = Telnet::new();
    assert_eq!((whole.decode(choices.0), whole.size), (typed, server.size));
}
