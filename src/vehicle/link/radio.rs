//! The socket, and the thread that keeps a station on it whatever the console is doing.
//!
//! The crate's own connections have no time-outs, and one that has dropped stays so.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::address::Address;
use super::station::{Awaited, Station};
use super::survey::Survey;

/// The longest that the station goes without a look at its timers.
const TICK: Duration = Duration::from_millis(20);
const CONNECTING: Duration = Duration::from_secs(2);
const RECONNECTING: Duration = Duration::from_millis(250);
/// A connection that is silent for this long is made again, and a silent UDP peer may be replaced.
const DEAD: Duration = Duration::from_secs(5);
/// How long a vehicle has to be heard at all, and then to get a fix.
const FIRST_WORD: Duration = Duration::from_secs(15);
const FIRST_FIX: Duration = Duration::from_secs(90);
/// A signal leaves the console three seconds to end in.
const GIVING_BACK: Duration = Duration::from_millis(2500);

/// Why a vehicle could not be reached.
#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error(
        "{0}: cannot open the link: {1}\n  help: check the address; for TCP, start the simulator \
         first, and for UDP, give an address of this machine that it sends to"
    )]
    Socket(Address, io::Error),
    #[error(
        "{0}: no vehicle is heard there\n  help: check the address; a simulator's TCP port takes \
         one station at a time, and 5762 is usually free"
    )]
    Silent(Address),
    #[error("{0}: the vehicle gives no position\n  help: wait for its GPS fix, and try again")]
    NoFix(Address),
}

struct Shared {
    station: Mutex<Station>,
    changed: Condvar,
    opened: Instant,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Station> {
        self.station.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An open link. Dropping it gives any control back, and closes it.
pub struct Radio {
    address: Address,
    shared: Arc<Shared>,
}

impl Radio {
    pub fn open(address: &Address) -> Result<Self, LinkError> {
        let failed = |error| LinkError::Socket(address.clone(), error);
        let socket = Socket::open(address).map_err(failed)?;
        let (station, changed) = Default::default();
        let shared = Arc::new(Shared { station, changed, opened: Instant::now() });
        let own = Arc::downgrade(&shared);
        thread::Builder::new()
            .name("link".into())
            .spawn(move || serve(socket, &own))
            .map_err(failed)?;
        Ok(Self { address: address.clone(), shared })
    }

    /// Waits until the vehicle, its place, its route and its fence are known. `doing` hears of each wait.
    pub fn survey(&self, mut doing: impl FnMut(&str)) -> Result<Survey, LinkError> {
        loop {
            let waited = self.shared.opened.elapsed();
            let surveyed = self.station().survey(&self.address.to_string());
            match surveyed {
                Ok(survey) => return Ok(survey),
                Err(Awaited::Vehicle) if waited > FIRST_WORD => {
                    return Err(LinkError::Silent(self.address.clone()));
                }
                Err(Awaited::Fix) if waited > FIRST_FIX => {
                    return Err(LinkError::NoFix(self.address.clone()));
                }
                Err(awaited) => doing(awaited.into()),
            }
            thread::sleep(TICK);
        }
    }

    pub(super) fn station(&self) -> MutexGuard<'_, Station> {
        self.shared.lock()
    }

    pub(super) fn wait_while(&self, most: Duration, waits: impl FnMut(&mut Station) -> bool) {
        drop(self.shared.changed.wait_timeout_while(self.station(), most, waits));
    }

    pub(super) fn give_back(&self) {
        self.station().give_back();
        self.wait_while(GIVING_BACK, |station| station.is_giving_back());
    }
}

impl Drop for Radio {
    fn drop(&mut self) {
        self.give_back();
    }
}

/// Runs the station until its radio is dropped.
fn serve(mut socket: Socket, shared: &Weak<Shared>) {
    let mut bytes = vec![0; 1 << 16];
    loop {
        let (length, is_new) = socket.receive(&mut bytes);
        let Some(shared) = shared.upgrade() else { return };
        let (mut station, now_s) = (shared.lock(), shared.opened.elapsed().as_secs_f64());
        if is_new {
            station.reconnect();
        }
        let frames = station.exchange(&bytes[..length], now_s);
        drop(station);
        frames.iter().for_each(|frame| socket.send(frame));
        shared.changed.notify_all();
    }
}

/// With when it last heard anything.
enum Socket {
    Tcp(SocketAddr, Option<TcpStream>, Instant),
    /// It answers only the one peer that it listens to.
    Udp(UdpSocket, Option<SocketAddr>, Instant),
}

impl Socket {
    fn open(address: &Address) -> io::Result<Self> {
        if !address.is_tcp {
            let socket = UdpSocket::bind(&address.place)?;
            socket.set_read_timeout(Some(TICK))?;
            return Ok(Self::Udp(socket, None, Instant::now()));
        }
        let mut failure = ErrorKind::AddrNotAvailable.into();
        for place in address.place.to_socket_addrs()? {
            match connect(place) {
                Ok(stream) => return Ok(Self::Tcp(place, Some(stream), Instant::now())),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    /// How many bytes came, and whether what is at the other end may have changed.
    fn receive(&mut self, bytes: &mut [u8]) -> (usize, bool) {
        let is_quiet = |error: &io::Error| {
            use ErrorKind::{Interrupted, TimedOut, WouldBlock};
            matches!(error.kind(), WouldBlock | TimedOut | Interrupted)
        };
        match self {
            Self::Tcp(place, open, heard) => match open.as_mut().map(|stream| stream.read(bytes)) {
                Some(Ok(length @ 1..)) => {
                    *heard = Instant::now();
                    (length, false)
                }
                Some(Err(error)) if is_quiet(&error) && heard.elapsed() < DEAD => (0, false),
                Some(_) => {
                    *open = None;
                    (0, true)
                }
                None => {
                    thread::sleep(RECONNECTING);
                    (*open, *heard) = (connect(*place).ok(), Instant::now());
                    (0, true)
                }
            },
            Self::Udp(socket, peer, heard) => match socket.recv_from(bytes) {
                Ok((length, from))
                    if peer.is_none_or(|it| it == from || heard.elapsed() > DEAD) =>
                {
                    *heard = Instant::now();
                    (length, peer.replace(from).is_some_and(|it| it != from))
                }
                _ => (0, false),
            },
        }
    }

    /// Whatever is lost is sent again for want of its answer.
    fn send(&mut self, frame: &[u8]) {
        match self {
            Self::Tcp(_, Some(stream), _) => drop(stream.write_all(frame)),
            Self::Udp(socket, Some(peer), _) => drop(socket.send_to(frame, *peer)),
            _ => {}
        }
    }
}

fn connect(place: SocketAddr) -> io::Result<TcpStream> {
    let stream = TcpStream::connect_timeout(&place, CONNECTING)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(TICK))?;
    stream.set_write_timeout(Some(TICK))?;
    Ok(stream)
}
