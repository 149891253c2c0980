//! Where a vehicle is reached.

use std::fmt;
use std::str::FromStr;

/// `tcp:HOST:PORT`, which is connected to, or `udp:HOST:PORT`, which is listened at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub is_tcp: bool,
    /// `HOST:PORT`.
    pub place: String,
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let wrong = "give tcp:HOST:PORT or udp:HOST:PORT, such as tcp:127.0.0.1:5760";
        let (scheme, place) = text.split_once(':').ok_or(wrong)?;
        let (host, port) = place.rsplit_once(':').ok_or(wrong)?;
        let is_tcp = scheme.eq_ignore_ascii_case("tcp");
        let is_whole = (is_tcp || scheme.eq_ignore_ascii_case("udp"))
            && !host.is_empty()
            && host.chars().all(|it| it.is_ascii_graphic() && it != '/')
            && port.parse::<u16>().is_ok_and(|port| port > 0);
        is_whole.then(|| Self { is_tcp, place: place.into() }).ok_or(wrong)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", if self.is_tcp { "tcp" } else { "udp" }, self.place)
    }
}
