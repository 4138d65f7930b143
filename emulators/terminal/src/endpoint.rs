//! The argument of `-2`, `-3` and `-4`.

use std::net::{Ipv4Addr, SocketAddr};
use std::str::FromStr;

use crate::Error;

/// Where an extra terminal is offered, as in `-2 tcp:2323`. Parse it from `tcp:PORT`,
/// `tcp:ADDR:PORT` or `pty`; clap can do so directly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endpoint {
    Tcp(SocketAddr),
    /// Bytes pass as they are, with no TELNET. It has no spelling.
    RawTcp(SocketAddr),
    Pty,
}

impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let tcp = |place: &str| match place
            .strip_prefix("localhost:")
            .unwrap_or(place)
            .parse::<u16>()
        {
            Ok(port) => Some(Self::Tcp((Ipv4Addr::LOCALHOST, port).into())),
            Err(_) => place.parse().ok().map(Self::Tcp),
        };
        match text {
            "pty" => Ok(Self::Pty),
            _ => text
                .strip_prefix("tcp:")
                .and_then(tcp)
                .ok_or_else(|| Error::Endpoint(text.into())),
        }
    }
}
