//! A server sends a damaged catalog and snapshot, then anything at all, to a client that is playing.
#![no_main]

use std::{sync::LazyLock, time::Duration};

use bicho::{
    client::{Client, Options},
    content::{Asset, Hash},
    game::{Match, Plan},
    net::{
        Identity, Link, Time, Writer,
        handshake::{Acceptor, AcceptorEvent},
        message::{Compressed, Profile, ServerMessage, Snapshot},
        ops::{self, MotionState, Op},
        update::{Chunk, Update},
    },
    world::{Input, Seat, Slot, units::PX},
};
use bicho_fuzz::{Damage, Deed, EmptyServer, PEER, STOCK};

static SNAPSHOT: LazyLock<Snapshot> = LazyLock::new(|| {
    let mut game = Match::new(STOCK.clone(), 1).unwrap();
    game.add_bot();
    game.start(Plan::repeating("ffa_2")).unwrap();
    let world = game.world();
    Snapshot::of(world, &[Seat(0)], 0, Hash::default(), false)
});

fn connect(catalog: &[u8]) -> (Client, Link) {
    let mut store = STOCK.blobs.clone();
    let mut acceptor = Acceptor::new(Identity([1; 32]));
    store.insert(Hash::of(catalog), catalog.into());
    let identity = Identity([2; 32]);
    let players = vec![Profile::default()];
    let options = Options {
        routes: vec![PEER],
        identity,
        trusted: None,
        password: String::new(),
        players,
    };
    let mut client = Client::new(options, Box::new(store), Time::ZERO);
    loop {
        for datagram in client.poll(Time::ZERO) {
            match acceptor.handle_datagram(PEER, &datagram.bytes, Time::ZERO, &EmptyServer) {
                Some(AcceptorEvent::Reply(reply)) => {
                    client.handle_datagram(PEER, &reply, Time::ZERO)
                }
                Some(AcceptorEvent::Connected(established)) => return (client, established.link),
                None => {}
            }
        }
    }
}

fn encode(ops: impl IntoIterator<Item = Op>) -> Vec<u8> {
    let mut writer = Writer::default();
    for op in ops {
        writer.op(&op);
    }
    writer.finish()
}

/// Two avatars and two bichos.
fn opening() -> Vec<u8> {
    let pos = glam::IVec2::splat(300 * PX);
    let motion = MotionState {
        pos,
        vel: pos / 200,
        pilot: Default::default(),
    };
    encode([0, 1, 256, 257].map(|slot| Op::Put {
        slot: Slot(slot),
        shown: 0,
        motion,
    }))
}

/// What the server does, the ops that it sends, and the player's stick.
type Round<'a> = (Deed<'a>, &'a [u8], [i8; 2]);

libfuzzer_sys::fuzz_target!(|input: (Damage, Damage, Vec<Round>)| {
    let (catalog, (mut now, mut numbers)) = (
        input.0.to(&STOCK.blobs[&STOCK.offer.unwrap().hash]),
        (Time::ZERO, 0..),
    );
    let ((mut client, mut link), hash) = (connect(&catalog), Hash::of(&catalog));
    link.send(&ServerMessage::Offer(Asset {
        hash,
        len: catalog.len() as u32,
    }));
    let snapshot = postcard::to_stdvec(&Snapshot {
        catalog: hash,
        ..SNAPSHOT.clone()
    })
    .unwrap();
    link.send(&ServerMessage::Begin(Compressed::new(
        &input.1.to(&snapshot),
    )));
    let opening = opening();
    for (deed, ops, stick) in [(Deed::Wait(0), &opening[..], [0; 2])]
        .iter()
        .chain(&input.2)
        .take(30)
    {
        // Ops that do not decode would only end the session.
        let chunks = [ops.to_vec(), encode(vec![Op::Tick; 3])]
            .into_iter()
            .filter(|ops| ops::decode(ops).is_some());
        let chunks = chunks
            .zip(&mut numbers)
            .map(|(bytes, number)| {
                (
                    number,
                    Chunk {
                        ends_tick: true,
                        bytes,
                    },
                )
            })
            .collect();
        let update = Update {
            tick: (now.since_start().as_millis() / 17) as u16,
            chunks,
            ..Update::default()
        };
        for datagram in link
            .flush(now, vec![update.encode()])
            .into_iter()
            .chain(deed.datagrams::<ServerMessage>(&mut link, now))
        {
            client.handle_datagram(PEER, &datagram, now);
        }
        now += Duration::from_millis(17) * (3 + u32::from(deed.ticks()));
        client
            .poll(now)
            .iter()
            .for_each(|datagram| _ = link.receive(&datagram.bytes, now));
        if let Some(predictor) = client.predictor_mut() {
            predictor.set_input(
                0,
                Input {
                    pressed: Input::FIRE,
                    stick: *stick,
                    ..Input::default()
                },
                now,
            );
            predictor.frame();
            predictor.with_predicted_world(|_| ());
        }
    }
});
