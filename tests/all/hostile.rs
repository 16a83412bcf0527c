//! Junk, replays, impossible inputs and nonsense, on the virtual link.

use std::{collections::BTreeMap, net::SocketAddr, time::Duration};

#[cfg(feature = "window")]
use bicho::view::draw::{Canvas, MatchRenderer, Viewer};
use bicho::{
    client::Client,
    content::picture,
    net::{
        ConnectionId, Identity, Link, Route, Time, Writer,
        handshake::{self, Acceptor, AcceptorEvent, Connector, Occupancy},
        message::{ClientMessage, Compressed, ServerMessage, Snapshot},
        ops::{self, MotionState, Op},
        update::{Chunk, InputChange, InputPacket, InputTiming, Update},
    },
    world::{Input, Pilot, Seat, Slot, Tick, units},
};

use crate::support::{
    Place, has,
    net::{CLEAN, Net, SERVER, identity, on},
    noise,
    raw_client::{connect_from, flush_from},
};

const STRANGER: Route = stranger(9);

const fn stranger(port: u16) -> Route {
    Route::udp(SocketAddr::new(
        std::net::IpAddr::V4(std::net::Ipv4Addr::new(198, 51, 100, 1)),
        port,
    ))
}

#[test]
fn junk_replays_and_forged_handshakes_change_nothing_and_hold_no_memory() {
    let mut net = Net::new(&Place::new(&[]).content(), on("lobby"), CLEAN);
    net.connect(net.options("Me"), BTreeMap::new());
    net.peers[0].tap = Some(Vec::new());
    net.run(2.0);
    net.say(0, "only once");
    let real = net.peers[0].tap.take().unwrap();
    let own = Route::udp(net.peers[0].address);
    net.server.take_datagrams();
    let junk = (0..1400)
        .step_by(7)
        .map(noise)
        .chain([handshake::query(), noise(60_000)]);
    let cut = real.iter().flat_map(|datagram| {
        [
            datagram.clone(),
            datagram[..datagram.len() / 2].to_vec(),
            [datagram, &[0][..]].concat(),
        ]
    });
    for (port, datagram) in (1..).zip(junk.chain(cut)) {
        net.server
            .handle_datagram(stranger(port), &datagram, net.now);
        assert!(
            net.server
                .take_datagrams()
                .iter()
                .all(|reply| reply.bytes.len() <= datagram.len())
        );
        assert_eq!(net.server.peers(), 1);
    }
    for datagram in &real {
        net.server.handle_datagram(own, datagram, net.now);
    }
    net.run(7.0);
    net.assert_healthy();
    assert_eq!(
        (
            net.peers[0].chat().matches("only once").count(),
            net.server.peers()
        ),
        (1, 1)
    );
}

/// Joins as a player from the address `STRANGER`.
fn intrude(net: &mut Net) -> Link {
    let mut link = connect_from(STRANGER, net);
    link.send(&ClientMessage::Hello {
        password: String::new(),
        token: None,
        players: net.options("Cheat").players,
    });
    link.send(&ClientMessage::Ready(
        net.server.game.content().offer.unwrap().hash,
    ));
    link
}

#[test]
fn a_client_that_sends_faster_than_the_tick_moves_and_fires_no_faster() {
    let text = r#"Level(title: "L", mode: "sandbox", size: (16000, 700), script: "l", starts: [(at: (100, 100))])"#;
    let place = Place::with_mod(&[
        ("content/levels/l.ron", text),
        (
            "scripts/l.lua",
            "return { on_shot = function(_, shot) shot.player.score += 1 end }",
        ),
    ]);
    let mut net = Net::new(&place.content(), on("m:l"), CLEAN);
    let mut link = intrude(&mut net);
    for tick in 0..240 {
        for extra in 0..20 {
            let input = Input {
                held: u16::MAX,
                pressed: u16::MAX,
                stick: [127, -128],
                ..Input::default()
            };
            let changes = (0..80)
                .map(|age| InputChange {
                    player: age % 3,
                    age,
                    lag: 255,
                    input,
                })
                .collect();
            let report = postcard::to_stdvec(&InputPacket {
                tick: Tick(if extra == 19 {
                    u32::MAX
                } else {
                    tick * 2 + extra
                }),
                changes,
                ..InputPacket::default()
            })
            .unwrap();
            for datagram in &link.flush(net.now, vec![report]) {
                net.server.handle_datagram(STRANGER, datagram, net.now);
            }
        }
        net.run(1.0 / 59.0);
    }
    let world = net.server.game.world();
    assert!((900.0..=100.0 + 4.0 * 240.0).contains(&units::px(world.bodies[0].pos).x));
    assert!(
        (7..=8).contains(&world.players[0].score),
        "{} shots in 4 s",
        world.players[0].score
    );
}

struct EmptyServer;

impl Occupancy for EmptyServer {
    fn info(&self) -> bicho::net::message::ServerInfo {
        Default::default()
    }

    fn connections(&self) -> impl Iterator<Item = (ConnectionId, Route)> {
        std::iter::empty()
    }

    fn max_connections_per_address(&self) -> usize {
        1
    }
}

/// A client, and a link to it that the test speaks on as its server.
fn posing() -> (Client, Link) {
    let content = Place::new(&[]).content();
    let options = Net::new(&content, on("lobby"), CLEAN).options("Me");
    let mut client = Client::new(options, Box::new(content.blobs.clone()), Time::ZERO);
    let mut acceptor = Acceptor::new(identity(5));
    loop {
        for datagram in client.poll(Time::ZERO) {
            match acceptor.handle_datagram(STRANGER, &datagram.bytes, Time::ZERO, &EmptyServer) {
                Some(AcceptorEvent::Reply(reply)) => {
                    client.handle_datagram(SERVER, &reply, Time::ZERO)
                }
                Some(AcceptorEvent::Connected(established)) => return (client, established.link),
                None => {}
            }
        }
    }
}

#[test]
fn a_client_survives_nonsense_from_a_server_with_a_message() {
    let (mut client, mut link) = posing();
    link.send(&(200_u8, noise(50)));
    for datagram in &link.flush(Time::ZERO, Vec::new()) {
        client.handle_datagram(SERVER, datagram, Time::ZERO);
    }
    has(&format!("{:?}", client.phase()), &["makes no sense"]);
}

/// Draws what a client has, with no window.
#[cfg(feature = "window")]
#[derive(Default)]
struct View {
    egui: egui::Context,
    renderer: MatchRenderer,
    canvas: Canvas,
}

#[cfg(feature = "window")]
impl View {
    fn draw(&mut self, predictor: &mut bicho::client::Predictor) {
        let events = predictor.take_events();
        let frame = predictor.frame();
        for event in &events {
            self.renderer.handle_event(event, &frame);
        }
        self.renderer.advance(&frame, 0.05);
        self.canvas.clear();
        let area = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(800.0, 600.0));
        let viewer = Viewer {
            area,
            seat: Some(Seat(0)),
        };
        _ = self.egui.run_ui(Default::default(), |ui| {
            self.renderer
                .draw(&frame, viewer, &mut self.canvas, ui.painter());
        });
    }
}

#[test]
fn no_stream_of_well_formed_ops_makes_a_client_panic() {
    let content = Place::new(&[]).content();
    let game = crate::support::start(&content, "ffa_2", 1, 1);
    let world = game.world();
    let (mut client, mut link) = posing();
    let offer = content.offer.unwrap();
    let snapshot = Snapshot::of(world, &[Seat(0)], 0, offer.hash, false);
    link.send(&ServerMessage::Offer(offer));
    link.send(&ServerMessage::Begin(Compressed::new(
        &postcard::to_stdvec(&snapshot).unwrap(),
    )));
    #[cfg(feature = "window")]
    let mut view = View::default();
    let mut rng = <rand_pcg::Pcg64Mcg as rand::SeedableRng>::seed_from_u64(1);
    for number in 0..1500_u16 {
        let now = Time::ZERO + Duration::from_millis(u64::from(number) * 3);
        let mut writer = Writer::default();
        let random = std::iter::repeat_with(|| rand::Rng::random::<[u8; 12]>(&mut rng))
            .filter_map(|bytes| (4..12).find_map(|len| ops::decode(&bytes[..len])));
        let wild = MotionState {
            pos: glam::IVec2::splat(i32::from(number) * 80_000),
            vel: glam::IVec2::MAX,
            pilot: Pilot {
                stick: [-128; 2],
                ..Pilot::default()
            },
        };
        for op in random.take(20).flatten().chain([
            Op::Tick,
            Op::Put {
                slot: Slot(u32::from(number % 3) * 128),
                shown: number % 9,
                motion: wild,
            },
        ]) {
            writer.op(&op);
        }
        let update = Update {
            tick: number,
            input_timing: Some(InputTiming {
                newest: i32::MIN,
                arrival: i32::MAX,
            }),
            chunks: vec![(
                number,
                Chunk {
                    ends_tick: true,
                    bytes: writer.finish(),
                },
            )],
            ..Update::default()
        };
        for datagram in &link.flush(now, vec![update.encode()]) {
            client.handle_datagram(SERVER, datagram, now);
        }
        for datagram in client.poll(now) {
            link.receive(&datagram.bytes, now);
        }
        let predictor = client.predictor_mut().unwrap();
        predictor.set_input(
            0,
            Input {
                pressed: 1,
                stick: [127; 2],
                ..Input::default()
            },
            now,
        );
        predictor.frame();
        #[cfg(feature = "window")]
        view.draw(predictor);
    }
    assert!(client.predictor().unwrap().world().tick > Tick(1400));
}

#[test]
fn peers_of_another_protocol_version_are_told_so() {
    let mut net = Net::new(&Place::new(&[]).content(), on("lobby"), CLEAN);
    net.server.handle_datagram(
        STRANGER,
        &[b"BICHO\x09\0".as_slice(), &[0; 200]].concat(),
        net.now,
    );
    assert_eq!(net.server.take_datagrams()[0].bytes, b"BICHO\x03\0\0");
    net.connect(net.options("Me"), BTreeMap::new());
    net.peers[0]
        .client
        .handle_datagram(SERVER, b"BICHO\x09\0\0", net.now);
    has(
        &net.peers[0].ending().unwrap(),
        &["version 9", "version 3", "Update"],
    );
}

#[test]
fn a_picture_past_the_limits_is_refused_and_none_reads_a_file() {
    let svg = |size: u32, body: &str| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}">{body}</svg>"#
        )
    };
    assert_eq!(
        picture::decode(svg(4096, "").as_bytes()).unwrap().width(),
        4096
    );
    has(
        &picture::decode(svg(4097, "").as_bytes()).unwrap_err(),
        &["4,096"],
    );
    has(
        &picture::decode(
            svg(4096, &r#"<rect width="4096" height="4096"/>"#.repeat(500)).as_bytes(),
        )
        .unwrap_err(),
        &["too long"],
    );
    for greedy in [
        r#"<filter id="f" width="128" height="128"><feFlood/></filter><rect width="100" height="100" filter="url(#f)"/>"#,
        r#"<filter id="f"><feTurbulence numOctaves="9999999"/></filter><rect width="100" height="100" filter="url(#f)"/>"#,
        r#"<filter id="f"><feMorphology radius="9999"/></filter><rect width="100" height="100" filter="url(#f)"/>"#,
        r#"<pattern id="p" width="300" height="300"><rect width="1" height="1"/></pattern><rect width="100" height="100" fill="url(#p)"/>"#,
        r#"<path d="M0 0L100 100" stroke="red" stroke-dasharray="0.00001"/>"#,
    ] {
        has(
            &picture::decode(svg(128, greedy).as_bytes()).unwrap_err(),
            &["too long"],
        );
    }
    let place = Place::new(&[("private.svg", &svg(8, r#"<rect width="8" height="8"/>"#))]);
    let thief = svg(
        8,
        &format!(
            r#"<image href="{}" width="8" height="8"/>"#,
            place.path.join("private.svg").display()
        ),
    );
    assert!(
        picture::decode(thief.as_bytes())
            .unwrap()
            .iter()
            .all(|byte| *byte == 0)
    );
}

#[test]
fn a_client_cannot_send_on_the_channel_of_downloads() {
    let mut net = Net::new(&Place::new(&[]).content(), on("lobby"), CLEAN);
    let mut link = intrude(&mut net);
    flush_from(STRANGER, &mut link, &mut net);
    link.queue_download(&ClientMessage::Bye);
    link.send_download_packet(net.now);
    flush_from(STRANGER, &mut link, &mut net);
    assert_eq!(net.server.guests(), 1);
    link.send(&ClientMessage::Bye);
    flush_from(STRANGER, &mut link, &mut net);
    assert_eq!(net.server.guests(), 0);
}

#[test]
fn a_join_and_a_query_succeed_while_one_address_floods_both() {
    let mut net = Net::new(&Place::new(&[]).content(), on("lobby"), CLEAN);
    let mut flooders: Vec<Connector> = (0..200)
        .map(|_| Connector::new(vec![SERVER], &Identity::generate()))
        .collect();
    let guest = net.connect(net.options("Me"), net.server.game.content().blobs.clone());
    for _ in 0..480 {
        for (port, flooder) in (1..).zip(&mut flooders) {
            net.server
                .handle_datagram(stranger(port), &handshake::query(), net.now);
            for datagram in flooder.poll_transmit(net.now) {
                net.server
                    .handle_datagram(stranger(port), &datagram.bytes, net.now);
            }
            for reply in net.server.take_datagrams() {
                flooder.handle_datagram(SERVER, &reply.bytes, net.now);
            }
        }
        net.step();
    }
    assert_eq!(
        net.peers[guest].client.phase(),
        bicho::client::Phase::Playing
    );
    net.server.handle_datagram(
        Route::udp(net.peers[guest].address),
        &handshake::query(),
        net.now,
    );
    assert!(handshake::read_info(&net.server.take_datagrams()[0].bytes).is_some());
}

#[test]
fn an_address_that_never_gets_ready_cannot_reserve_the_seats() {
    let mut net = Net::new(&Place::new(&[]).content(), on("lobby"), CLEAN);
    let players = vec![net.options("Hog").players[0].clone(); 4];
    for port in 1..=16 {
        let mut link = connect_from(stranger(port), &mut net);
        link.send(&ClientMessage::Hello {
            password: String::new(),
            token: None,
            players: players.clone(),
        });
        flush_from(stranger(port), &mut link, &mut net);
        net.run(0.1);
    }
    assert_eq!(net.server.guests(), 64);
    let guest = net.join("Me");
    assert_eq!(
        net.peers[guest].client.phase(),
        bicho::client::Phase::Playing
    );
}

#[test]
fn a_connection_does_not_move_to_an_address_that_cannot_answer() {
    let mut net = Net::new(&Place::new(&[]).content(), on("lobby"), CLEAN);
    let mut link = intrude(&mut net);
    flush_from(STRANGER, &mut link, &mut net);
    let victim = Route::udp("203.0.113.7:53".parse().unwrap());
    flush_from(victim, &mut link, &mut net);
    for _ in 0..30 {
        net.server.tick(net.now);
    }
    let sent = net.server.take_datagrams();
    assert!(
        sent.iter()
            .filter(|datagram| datagram.route == STRANGER)
            .count()
            > 10
    );
    assert!(
        sent.iter()
            .filter(|datagram| datagram.route == victim)
            .map(|datagram| datagram.bytes.len())
            .sum::<usize>()
            < 40
    );
}
