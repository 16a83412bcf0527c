//! Speaks to a server with no `Client` in between, to say what no client would or to see all that is sent.

use std::fmt::Write;

use bicho::net::{
    Identity, Link, Route,
    handshake::{Connector, ConnectorEvent},
    message::{ClientMessage, ServerMessage, Snapshot},
    ops,
    stream::Receiver,
    update::{Chunk, InputPacket, Update},
};

use super::net::{Net, SERVER};

/// Finishes a handshake with a server.
pub fn connect_from(route: Route, net: &mut Net) -> Link {
    let mut connector = Connector::new(vec![SERVER], &Identity::generate());
    loop {
        for datagram in connector.poll_transmit(net.now) {
            net.server.handle_datagram(route, &datagram.bytes, net.now);
        }
        for reply in net.server.take_datagrams() {
            if let Some(ConnectorEvent::Connected {
                established,
                finish,
            }) = connector.handle_datagram(SERVER, &reply.bytes, net.now)
            {
                net.server.handle_datagram(route, &finish, net.now);
                return established.link;
            }
        }
    }
}

pub fn flush_from(route: Route, link: &mut Link, net: &mut Net) {
    for datagram in link.flush(net.now, Vec::new()) {
        net.server.handle_datagram(route, &datagram, net.now);
    }
}

/// A player who writes down all that the server sends, decrypted and decoded.
pub struct Eavesdropper {
    link: Link,
    stream: Receiver<Chunk>,
    snapshot_number: u8,
    /// Every message, op and sample, as `Debug` shows it, one to a line.
    pub transcript: String,
}

impl Eavesdropper {
    const ROUTE: Route = Route::udp(std::net::SocketAddr::new(
        std::net::IpAddr::V4(std::net::Ipv4Addr::new(198, 51, 100, 7)),
        7,
    ));

    pub fn join(net: &mut Net, name: &str) -> Self {
        let mut link = connect_from(Self::ROUTE, net);
        link.send(&ClientMessage::Hello {
            password: String::new(),
            token: None,
            players: net.options(name).players,
        });
        link.send(&ClientMessage::Ready(
            net.server.game.content().offer.unwrap().hash,
        ));
        let mut eavesdropper = Self {
            link,
            stream: Receiver::new(2048),
            snapshot_number: 0,
            transcript: String::new(),
        };
        eavesdropper.listen(net, 0.5);
        eavesdropper
    }

    pub fn listen(&mut self, net: &mut Net, seconds: f64) {
        for _ in 0..(seconds * 60.0) as u32 {
            let packet = InputPacket {
                snapshot_number: self.snapshot_number,
                ack: self.stream.ack(),
                tick: net.server.game.world().tick,
                ..InputPacket::default()
            };
            for datagram in self
                .link
                .flush(net.now, vec![postcard::to_stdvec(&packet).unwrap()])
            {
                net.server.handle_datagram(Self::ROUTE, &datagram, net.now);
            }
            net.run(1.0 / 59.0);
            for datagram in net.unclaimed.drain(..) {
                let updates = self.link.receive(&datagram, net.now).unwrap().unreliable;
                while let Some(message) = self.link.poll_message(usize::MAX) {
                    self.note_message(message.unwrap());
                }
                for update in updates {
                    self.note_update(Update::decode(&update).unwrap());
                }
            }
        }
    }

    fn note_message(&mut self, message: ServerMessage) {
        let ServerMessage::Begin(snapshot) = message else {
            return writeln!(self.transcript, "{message:?}").unwrap();
        };
        let snapshot: Snapshot = postcard::from_bytes(&snapshot.unpack(1 << 24).unwrap()).unwrap();
        writeln!(self.transcript, "{snapshot:?}").unwrap();
        self.snapshot_number = snapshot.snapshot_number;
        self.stream = Receiver::new(2048);
    }

    fn note_update(&mut self, update: Update) {
        for sample in update.samples {
            writeln!(self.transcript, "{sample:?}").unwrap();
        }
        for (number, chunk) in update.chunks {
            for op in ops::decode(&chunk.bytes).unwrap() {
                writeln!(self.transcript, "{op:?}").unwrap();
            }
            if update.snapshot_number == self.snapshot_number {
                self.stream.receive(number, chunk);
            }
        }
        while self.stream.take().is_some() {}
    }
}
