//! A client that has joined sends anything at all. One server outlives the runs, as a real one outlives its guests.
#![no_main]

use std::cell::RefCell;

use bicho::{
    game::Match,
    net::{
        Identity, Link, MOST_DATAGRAM, Time,
        handshake::{Knock, Welcome},
        message::{Profile, Up},
    },
    server::{Config, Server},
};
use bicho_fuzz::{Deed, PEER, STOCK};

const TICK: Time = Time::from_millis(17);

thread_local! {
    static HOST: RefCell<(Server, Time)> = {
        let game = Match::new(STOCK.clone(), 1, Default::default()).unwrap();
        let config = Config { rotation: vec!["ffa_2".into()], ..Config::default() };
        RefCell::new((Server::new(game, config, Identity([1; 32]), false).unwrap(), Time::ZERO))
    };
}

fn join(server: &mut Server, now: Time) -> Box<Link> {
    let mut knock = Knock::new(vec![PEER], &Identity([2; 32]));
    loop {
        knock.poll(now).iter().for_each(|(_, datagram)| server.handle_datagram(PEER, datagram, now));
        let welcome = server.take_datagrams().iter().find_map(|(_, reply)| knock.handle(PEER, reply, now));
        if let Some(Welcome::Opened(mut link, _, finish)) = welcome {
            server.handle_datagram(PEER, &finish, now);
            link.send(&Up::Hello { password: String::new(), token: None, players: vec![Profile::default(); 2] });
            link.send(&Up::Ready(STOCK.offer.unwrap().hash));
            return link;
        }
    }
}

libfuzzer_sys::fuzz_target!(|deeds: Vec<Deed>| {
    HOST.with_borrow_mut(|(server, now)| {
        // The seats of earlier runs have been given up by now.
        *now += Time::from_secs(100);
        let mut link = join(server, *now);
        for deed in [Deed::Wait(2)].iter().chain(&deeds).take(40) {
            deed.datagrams::<Up>(&mut link, *now).iter().for_each(|sent| server.handle_datagram(PEER, sent, *now));
            for _ in 0..deed.ticks() {
                *now += TICK;
                server.tick(*now);
                for (_, datagram) in server.take_datagrams() {
                    assert!(datagram.len() <= MOST_DATAGRAM);
                    link.receive(&datagram, *now);
                }
            }
        }
        assert_eq!(server.game.take_errors(), []);
    });
});
