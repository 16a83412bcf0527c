//! Damaged and made-up datagrams in both directions of a handshake. No reply may be larger than its request.
#![no_main]

use bicho::net::{
    Identity, Time,
    handshake::{self, Door, Knock, Visit},
};
use bicho_fuzz::{Damage, PEER};

libfuzzer_sys::fuzz_target!(|rounds: Vec<(Damage, Damage, &[u8])>| {
    let (mut door, mut knock) = (Door::new(Identity([1; 32])), Knock::new(vec![PEER], &Identity([2; 32])));
    let mut last = None;
    for (round, (up, down, junk)) in (0..8).zip(rounds) {
        let now = Time::from_secs(round);
        let genuine = last.take().into_iter().chain(knock.poll(now).into_iter().map(|(_, datagram)| datagram));
        for request in genuine.map(|datagram| up.to(&datagram)).chain([junk.to_vec(), up.to(&handshake::query())]) {
            let Some(Visit::Reply(reply)) = door.handle(PEER, &request, now, Default::default) else { continue };
            assert!(reply.len() <= request.len());
            for reply in [down.to(&reply), junk.to_vec()] {
                handshake::read_info(&reply);
                if let Some(handshake::Welcome::Opened(_, _, finish)) = knock.handle(PEER, &reply, now) {
                    last = Some(finish);
                }
            }
        }
    }
});
