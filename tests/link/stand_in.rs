//! A [`Plane`] on loopback, behind a link that may drop, delay, fall silent or hang up.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use mavlink::dialects::ardupilotmega::MavMessage;
use mavlink::{MavlinkReader, MavlinkVersion};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::plane::Plane;
use crate::wire::{self, VEHICLE};

#[derive(Default)]
pub struct World {
    pub plane: Plane,
    /// The share of messages that is lost, each way.
    pub loss: f64,
    /// How many ticks late its messages are.
    pub delay: u32,
    pub is_mute: bool,
    /// Set to close the connection once.
    pub hangs_up: bool,
    /// Whether a ground station's heartbeats, as system 255, are passed on.
    pub has_rival: bool,
    /// The wall-clock milliseconds in a tick, if more than 20, which is ten times real time.
    pub tick_ms: u64,
}

pub struct StandIn {
    pub address: String,
    world: Arc<Mutex<World>>,
}

enum Socket {
    Tcp(TcpListener, Option<TcpStream>),
    Udp(UdpSocket),
}

impl StandIn {
    pub fn tcp(edit: impl FnOnce(&mut World)) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self::serve(
            format!("tcp:{}", listener.local_addr().unwrap()),
            Socket::Tcp(listener, None),
            edit,
        )
    }

    /// It sends to a port that was free a moment ago.
    pub fn udp(edit: impl FnOnce(&mut World)) -> Self {
        let [socket, free] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
        socket.connect(free.local_addr().unwrap()).unwrap();
        socket.set_nonblocking(true).unwrap();
        Self::serve(format!("udp:{}", free.local_addr().unwrap()), Socket::Udp(socket), edit)
    }

    fn serve(address: String, socket: Socket, edit: impl FnOnce(&mut World)) -> Self {
        let mut world = World::default();
        edit(&mut world);
        let world = Arc::new(Mutex::new(world));
        let own = Arc::downgrade(&world);
        thread::spawn(move || {
            let mut link = Link::new(socket);
            while let Some(world) = own.upgrade() {
                link.serve(&mut world.lock().unwrap());
                thread::sleep(Duration::from_millis(3));
            }
        });
        Self { address, world }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }
}

struct Link {
    socket: Socket,
    reader: MavlinkReader<VecDeque<u8>>,
    /// Frames, each with the tick at which it goes.
    waiting: VecDeque<(u32, Vec<u8>)>,
    chance: ChaCha8Rng,
    ticked: Instant,
    has_heard: bool,
}

impl Link {
    fn new(socket: Socket) -> Self {
        let (reader, chance) = (MavlinkReader::new(VecDeque::new()), ChaCha8Rng::seed_from_u64(1));
        Self {
            socket,
            reader,
            waiting: VecDeque::new(),
            chance,
            ticked: Instant::now(),
            has_heard: false,
        }
    }

    fn serve(&mut self, world: &mut World) {
        let (bytes, mut sent) =
            (self.socket.receive(std::mem::take(&mut world.hangs_up)), Vec::new());
        self.has_heard |= !bytes.is_empty();
        self.reader.get_mut().extend(bytes);
        while let Ok((header, message)) = self.reader.read_any_message::<MavMessage>() {
            if !self.chance.random_bool(world.loss) {
                sent.extend(world.plane.answer(header.system_id, message));
            }
        }
        // While it is steered its clock waits a little for each course, so a busy machine only slows it.
        let is_steered = world.plane.held.is_some() && !world.is_mute && world.loss == 0.0;
        let least_ms = world.tick_ms.max(if is_steered && !self.has_heard { 120 } else { 20 });
        let mut frames = Vec::new();
        if self.ticked.elapsed() >= Duration::from_millis(least_ms) {
            (self.ticked, self.has_heard) = (Instant::now(), false);
            sent.extend(world.plane.tick());
            frames.extend(
                world
                    .has_rival
                    .then(|| wire::frame(MavlinkVersion::V2, (255, 190), &wire::station_beat())),
            );
        }
        frames.extend(sent.iter().map(|it| wire::frame(MavlinkVersion::V2, VEHICLE, it)));
        frames.retain(|_| !world.is_mute && !self.chance.random_bool(world.loss));
        self.waiting.extend(frames.into_iter().map(|it| (world.plane.ticks + world.delay, it)));
        while let Some((_, frame)) = self.waiting.pop_front_if(|it| it.0 <= world.plane.ticks) {
            self.socket.send(&frame);
        }
    }
}

impl Socket {
    fn receive(&mut self, hangs_up: bool) -> Vec<u8> {
        let (mut all, mut bytes) = (Vec::new(), [0; 4096]);
        match self {
            Self::Tcp(listener, open) => {
                if let Ok((stream, _)) = listener.accept() {
                    stream.set_nonblocking(true).and_then(|()| stream.set_nodelay(true)).unwrap();
                    *open = Some(stream);
                }
                let ended = open.as_mut().map(|stream| stream.read_to_end(&mut all));
                if hangs_up || !matches!(ended, Some(Err(it)) if it.kind() == ErrorKind::WouldBlock)
                {
                    *open = None;
                }
            }
            Self::Udp(socket) => {
                while let Ok(length) = socket.recv(&mut bytes) {
                    all.extend(&bytes[..length]);
                }
            }
        }
        all
    }

    fn send(&mut self, frame: &[u8]) {
        match self {
            Self::Tcp(_, open) => drop(open.as_mut().map(|stream| stream.write_all(frame))),
            Self::Udp(socket) => drop(socket.send(frame)),
        }
    }
}
