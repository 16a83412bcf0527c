//! What goes on the wire comes back as it was, and no bytes make a decoder panic.

use std::time::Duration;

use bicho::{
    content::{Catalog, picture},
    net::{
        LinkConditions, SimulatedLink, Time, Writer,
        crowd::{Correction, Corrections},
        handshake::{self},
        message::{ClientMessage, Compressed, ServerMessage, Snapshot},
        ops::{self, MotionState, Op},
        stream::{Receiver, ResendPolicy, Sender},
        update::{Chunk, InputPacket, InputTiming, Sample, Update},
    },
    world::{
        Angle, Cell, Cue, MoveKeys, Muzzle, Outcome, Pilot, Property, Seat, Slot, Stat, Steering,
        Text, Tick, TileRun, Winner, units,
    },
};
use proptest::{collection::vec, prelude::*};

use crate::support::{Place, net::BAD, property};

#[test]
fn no_decoder_panics_on_any_bytes() {
    let catalog = postcard::to_stdvec(&*Place::new(&[]).content().catalog).unwrap();
    property(
        3000,
        (
            vec(prop_oneof![any::<u8>(), 0..8_u8], 0..200),
            any::<prop::sample::Index>(),
        ),
        |(bytes, at)| {
            _ = (
                ops::decode(&bytes),
                Update::decode(&bytes),
                Compressed(bytes.clone()).unpack(1000),
                picture::decode(&bytes),
            );
            _ = handshake::read_info(&[b"BICHO\x03\0\x08", &bytes[..]].concat());
            _ = (
                postcard::from_bytes::<ClientMessage>(&bytes),
                postcard::from_bytes::<ServerMessage>(&bytes),
                postcard::from_bytes::<InputPacket>(&bytes),
                postcard::from_bytes::<Snapshot>(&bytes),
            );
            let mut damaged = catalog.clone();
            let at = at.index(catalog.len());
            damaged.splice(at..(at + 2).min(catalog.len()), bytes.into_iter().take(2));
            _ = postcard::from_bytes::<Catalog>(&damaged).map(|catalog| catalog.is_within_limits());
        },
    );
}

/// Positions or velocities, half of them whole numbers of px, which are written more briefly.
fn any_vector(limit: i32) -> impl Strategy<Value = glam::IVec2> {
    (-limit..limit, -limit..limit, any::<bool>()).prop_map(|(x, y, is_whole)| {
        let unit = if is_whole { units::PX } else { 1 };
        glam::ivec2(x, y) / unit * unit
    })
}

prop_compose! {
    /// At least one op for each tag of the encoding.
    fn one_of_each_op()(
        slot in (256..Slot::COUNT as u32).prop_map(Slot),
        seat in any::<u8>().prop_map(Seat),
        stick in prop_oneof![any::<[i8; 2]>(), Just([-127, 0])],
        pos in any_vector(units::FARTHEST),
        vel in any_vector(units::FASTEST),
        number in any::<u16>(),
        flag in any::<bool>(),
    ) -> Vec<Op> {
        let aim = Angle(number);
        let pilot = Pilot { stick, aim, drift: vel, ..Pilot::default() };
        let attractor = (slot, Tick(number.into()), pos, vel, 100_i32, 5.0_f32);
        let attractor = postcard::from_bytes(&postcard::to_stdvec(&attractor).unwrap()).unwrap();
        let correction = Correction { slot, place: pos / units::PX, velocity: vel / units::PX, curves: flag };
        vec![
            Op::Tick,
            Op::Steer(Steering { seat, stick, aim: None, keys: None }),
            Op::Steer(Steering { seat, stick, aim: Some(aim), keys: None }),
            Op::Steer(Steering { seat, stick, aim: flag.then_some(aim), keys: Some(MoveKeys { held: seat.0 % 16, pressed: seat.0 / 16 }) }),
            Op::Moves { seat, started: seat.0 % 16, hook: flag.then_some((pos, seat.0 % 4)) },
            Op::Pause(flag),
            Op::Correct(Corrections { coarseness: seat.0 % 8, view_error: number, list: vec![correction] }),
            Op::Fire { seat, muzzle: None },
            Op::Fire { seat, muzzle: Some(Muzzle { pos, aim }) },
            Op::Remove { slot, died: flag },
            Op::Put { slot, shown: number, motion: MotionState { pos, vel, pilot: Pilot::default() } },
            Op::Set { slot, property: Property::Health(number.into()) },
            Op::Move { slot: seat.slot(), motion: MotionState { pos, vel, pilot } },
            Op::Drive(slot),
            Op::Stat { seat, stat: Stat::Score(-i32::from(number)) },
            Op::Tiles(TileRun { first: slot.0, len: u32::from(number) + 1, cell: Cell::default() }),
            Op::Cue(Cue::Popup { text: Text::new("+{1}", &["5"]), pos: glam::I16Vec2::splat(number as i16), color: Default::default() }),
            Op::Attractor { index: seat.0, attractor: flag.then_some(attractor) },
            Op::Outcome(Outcome::Won(Winner::Player(seat))),
            Op::Check(number),
        ]
    }
}

#[test]
fn every_op_comes_back_as_it_was_written() {
    property(500, one_of_each_op().prop_shuffle(), |ops| {
        let mut writer = Writer::default();
        for op in &ops {
            writer.op(op);
        }
        assert_eq!(ops::decode(&writer.finish()), Some(ops));
    });
}

#[test]
fn an_update_comes_back_with_its_chunks_whole_and_its_samples_within_their_grain() {
    let sample = (
        prop_oneof![0..256_u32, 0..Slot::COUNT as u32],
        0..16_384 * units::PX,
        0..16_384 * units::PX,
        any::<u16>(),
    )
        .prop_map(|(slot, x, y, aim)| Sample {
            slot: Slot(slot),
            pos: glam::ivec2(x, y),
            aim: Angle(aim),
        });
    let chunk = (any::<bool>(), vec(any::<u8>(), 1..200))
        .prop_map(|(ends_tick, bytes)| Chunk { ends_tick, bytes });
    property(
        500,
        (vec(sample, 0..40), vec(chunk, 0..4), any::<u16>()),
        |(samples, chunks, first)| {
            let numbers = (0..).map(|index| first.wrapping_add(3 * index));
            let sent = Update {
                snapshot_number: 3,
                tick: first,
                input_timing: Some(InputTiming {
                    newest: -4,
                    arrival: 70,
                }),
                chunks: numbers.zip(chunks).collect(),
                samples,
            };
            let received = Update::decode(&sent.encode()).unwrap();
            assert_eq!(received.samples.len(), sent.samples.len());
            for (received, sent) in received.samples.iter().zip(&sent.samples) {
                assert_eq!(received.slot, sent.slot);
                assert!((received.pos - sent.pos).abs().max_element() <= units::PX / 8);
                let turn = received.aim.0.wrapping_sub(sent.aim.0) as i16;
                assert!(sent.slot.seat().is_none() || turn.abs() <= 64);
            }
            assert_eq!(
                Update {
                    samples: sent.samples.clone(),
                    ..received
                },
                sent
            );
        },
    );
}

#[test]
fn a_stream_gives_each_chunk_once_and_in_order_over_any_link_and_past_the_last_number() {
    property(4, (0.0..0.4, any::<u64>()), |(loss, seed)| {
        let conditions = LinkConditions { loss, ..BAD };
        let mut there = SimulatedLink::new(conditions, seed);
        let mut back = SimulatedLink::new(conditions, !seed);
        let mut sender = Sender::default();
        let mut receiver = Receiver::new(64);
        let mut pushed = 0_u32;
        let mut taken = 0_u32;
        let mut now = Time::ZERO;
        while taken < 70_000 {
            now += Duration::from_millis(33);
            while sender.lead() < 64 {
                sender.push(pushed.to_le_bytes());
                pushed += 1;
            }
            let pace = ResendPolicy {
                now,
                round_trip: conditions.round_trip,
                redundant_bytes: 5,
            };
            for (number, chunk) in sender.due(pace) {
                there.send((number, *chunk), now);
            }
            for (number, chunk) in std::iter::from_fn(|| there.receive(now)) {
                receiver.receive(number, chunk);
            }
            while let Some(chunk) = receiver.take() {
                assert_eq!(u32::from_le_bytes(chunk), taken);
                taken += 1;
            }
            back.send(receiver.ack(), now);
            for receipt in std::iter::from_fn(|| back.receive(now)) {
                sender.acknowledge(receipt);
            }
        }
    });
}
