//! A client that has joined sends anything at all. One server outlives the runs, as a real one outlives its guests.
#![no_main]

use std::{cell::RefCell, time::Duration};

use bicho::{
    game::Match,
    net::{
        Identity, Link, MAX_DATAGRAM, Time,
        handshake::{Connector, ConnectorEvent},
        message::{ClientMessage, Profile},
    },
    server::{Config, Server, StartOptions},
};
use bicho_fuzz::{Deed, PEER, STOCK};

const TICK: Duration = Duration::from_millis(17);

thread_local! {
    static HOST: RefCell<(Server, Time)> = {
        let game = Match::new(STOCK.clone(), 1).unwrap();
        let config = Config { rotation: vec!["ffa_2".into()], ..Config::default() };
        RefCell::new((Server::new(game, config, Identity([1; 32]), StartOptions::default()).unwrap(), Time::ZERO))
    };
}

fn join(server: &mut Server, now: Time) -> Link {
    let mut connector = Connector::new(vec![PEER], &Identity([2; 32]));
    loop {
        for datagram in connector.poll_transmit(now) {
            server.handle_datagram(PEER, &datagram.bytes, now);
        }
        let event = server
            .take_datagrams()
            .iter()
            .find_map(|reply| connector.handle_datagram(PEER, &reply.bytes, now));
        if let Some(ConnectorEvent::Connected {
            established,
            finish,
        }) = event
        {
            let mut link = established.link;
            server.handle_datagram(PEER, &finish, now);
            link.send(&ClientMessage::Hello {
                password: String::new(),
                token: None,
                players: vec![Profile::default(); 2],
            });
            link.send(&ClientMessage::Ready(STOCK.offer.unwrap().hash));
            return link;
        }
    }
}

libfuzzer_sys::fuzz_target!(|deeds: Vec<Deed>| {
    HOST.with_borrow_mut(|(server, now)| {
        // The seats of earlier runs have been given up by now.
        *now += Duration::from_secs(100);
        server.handle_timeouts(*now);
        let mut link = join(server, *now);
        for deed in [Deed::Wait(2)].iter().chain(&deeds).take(40) {
            deed.datagrams::<ClientMessage>(&mut link, *now)
                .iter()
                .for_each(|sent| server.handle_datagram(PEER, sent, *now));
            for _ in 0..deed.ticks() {
                *now += TICK;
                server.tick(*now);
                for datagram in server.take_datagrams() {
                    assert!(datagram.bytes.len() <= MAX_DATAGRAM);
                    link.receive(&datagram.bytes, *now);
                }
            }
        }
        assert_eq!(server.game.take_errors(), []);
    });
});
