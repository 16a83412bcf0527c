//! Damaged and made-up datagrams in both directions of a handshake. No reply may be larger than its request.
#![no_main]

use bicho::net::{
    Identity, Time,
    handshake::{self, Acceptor, AcceptorEvent, Connector},
};
use bicho_fuzz::{Damage, EmptyServer, PEER};

libfuzzer_sys::fuzz_target!(|rounds: Vec<(Damage, Damage, &[u8])>| {
    let (mut acceptor, mut connector) = (
        Acceptor::new(Identity([1; 32])),
        Connector::new(vec![PEER], &Identity([2; 32])),
    );
    let mut last = None;
    for (round, (up, down, junk)) in (0..8).zip(rounds) {
        let now = Time::ZERO + std::time::Duration::from_secs(round);
        let genuine = last.take().into_iter().chain(
            connector
                .poll_transmit(now)
                .into_iter()
                .map(|datagram| datagram.bytes),
        );
        for request in genuine
            .map(|datagram| up.to(&datagram))
            .chain([junk.to_vec(), up.to(&handshake::query())])
        {
            let Some(AcceptorEvent::Reply(reply)) =
                acceptor.handle_datagram(PEER, &request, now, &EmptyServer)
            else {
                continue;
            };
            assert!(reply.len() <= request.len());
            for reply in [down.to(&reply), junk.to_vec()] {
                handshake::read_info(&reply);
                if let Some(handshake::ConnectorEvent::Connected { finish, .. }) =
                    connector.handle_datagram(PEER, &reply, now)
                {
                    last = Some(finish);
                }
            }
        }
    }
});
