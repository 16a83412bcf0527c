//! `bicho bots`

use std::{
    fmt,
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::Result;

use super::{BadLink, Setting, complain, say};
use crate::{
    client::{Bot, Client, Ending, Options, Phase, PredictionStats},
    content::{Color, Content, Mode},
    net::{Identity, Time, message::Profile, text::printable},
    runtime::{self, Cache, Clock, Transport, invite::Invite},
    script::{Brains, Skill},
};

/// Joins computer players to a server as real network clients
#[derive(clap::Args)]
pub struct Args {
    /// An address, or an invite
    address: String,
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    count: u16,
    /// How long they stay [default: until Ctrl-C]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    #[arg(long, value_enum, default_value_t = Style::Play)]
    style: Style,
    /// How well they play
    #[arg(long, value_enum, default_value_t)]
    skill: Skill,
    #[arg(long, default_value = "")]
    password: String,
    #[command(flatten)]
    link: BadLink,
    /// Prints the counts as one JSON object
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Style {
    /// With the brain of the server's mode, if that is installed here
    Play,
    /// Turning about twice a second, and firing whenever they can
    Restless,
}

/// Traffic is counted from this long after a bot has joined, to leave out the join itself.
const SETTLING: Duration = Duration::from_secs(3);

/// They arrive one after another, at a pace that a server's limit on handshakes allows.
const ARRIVAL_INTERVAL: Duration = Duration::from_millis(14);
const TURN_INTERVAL: Duration = Duration::from_millis(4);

/// A link's totals at a moment.
#[derive(Clone, Copy)]
struct TrafficSample {
    at: Time,
    bytes_down: u64,
    bytes_up: u64,
}

struct Guest {
    client: Client,
    transport: Transport,
    bot: Bot,
    /// The mode that its brains were looked up for.
    mode: String,
    joined_at: Option<Time>,
    stats: PredictionStats,
    /// When it had settled, and at the latest.
    first_sample: Option<TrafficSample>,
    last_sample: Option<TrafficSample>,
}

/// The installed mods that have a brain for the last mode that was asked for. No code comes from the server.
#[derive(Default)]
struct BrainSource {
    skill: Skill,
    mode: String,
    content: Option<Arc<Content>>,
}

impl BrainSource {
    fn brains_for(&mut self, mode: &str, setting: &Setting) -> Result<Option<Brains>> {
        if self.mode != mode {
            self.mode = mode.to_owned();
            // The name is the server's word, so it must not be taken for a path.
            let content = setting
                .load(Some(&self.mode).filter(|mode| !mode.contains(['/', '\\', '.'])))?
                .content;
            let has_brain = content
                .names
                .exact::<Mode>(mode)
                .is_some_and(|mode| content.catalog.modes[mode].brain.is_some());
            if !has_brain {
                tracing::warn!(
                    "no brain for {} is installed here, so the bots are restless",
                    printable(mode)
                );
            }
            self.content = has_brain.then_some(content);
        }
        let Some(content) = self.content.clone() else {
            return Ok(None);
        };
        let mut brains = Brains::new(content, rand::random())?;
        brains.skills.usual = self.skill;
        Ok(Some(brains))
    }
}

impl Guest {
    fn new(
        index: usize,
        args: &Args,
        addresses: Option<&[SocketAddr]>,
        cache: Cache,
        now: Time,
    ) -> Result<Self> {
        // The first two colours may pick a team.
        let (color, _) = Color::NAMED[2 + index % 6];
        let profile = Profile {
            name: format!("Bot {}", index + 1),
            color: color.into(),
            ..Profile::default()
        };
        let transport = match addresses {
            Some(addresses) => Transport::udp(addresses, args.link.conditions())?,
            None => Transport::reach(&args.address, args.link.conditions())?,
        };
        let options = Options {
            routes: transport.routes(),
            identity: Identity::generate(),
            trusted: None,
            password: args.password.clone(),
            players: vec![profile],
        };
        Ok(Self {
            client: Client::new(options, Box::new(cache), now),
            transport,
            bot: Bot::new(None, rand::random()),
            mode: String::new(),
            joined_at: None,
            stats: PredictionStats::default(),
            first_sample: None,
            last_sample: None,
        })
    }

    fn play(&mut self, now: Time) {
        self.bot.act(&mut self.client, now);
        let Some((predictor, link)) = self.client.predictor().zip(self.client.link()) else {
            return;
        };
        self.stats = predictor.stats;
        if now > *self.joined_at.get_or_insert(now) + SETTLING {
            let sample = TrafficSample {
                at: now,
                bytes_down: link.received.bytes,
                bytes_up: link.sent.bytes,
            };
            self.first_sample.get_or_insert(sample);
            self.last_sample = Some(sample);
        }
    }

    /// Keeps its brains those of the server's mode, and logs their errors.
    fn update_brains(&mut self, source: &mut BrainSource, setting: &Setting) -> Result<()> {
        let Some(predictor) = self.client.predictor() else {
            return Ok(());
        };
        let world = predictor.world();
        let mode = world.catalog.names.name(world.scene.mode);
        if self.mode != mode {
            self.mode = mode.to_owned();
            self.bot.brains = source.brains_for(mode, setting)?;
        }
        for error in self.bot.brains.iter().flat_map(Brains::take_errors) {
            tracing::error!("{error}");
        }
        Ok(())
    }

    fn ending(&self) -> Option<Ending> {
        match self.client.phase() {
            Phase::Ended(ending) => Some(ending),
            _ => None,
        }
    }
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    let clock = Clock::start();
    let mut guests = play_until_done(setting, args, &clock)?;
    let summary = Summary::of(&guests);
    if let Some(ending) = guests.iter().find_map(Guest::ending) {
        complain(format_args!(
            "error: {}",
            printable(&ending.text().render(None))
        ));
    } else if summary.joined == 0 {
        complain(format_args!(
            "error: no bot got into a game at {} in time: check the address and the port",
            args.address
        ));
    }
    for guest in &mut guests {
        guest.transport.close(&mut guest.client, clock.now());
    }
    if args.json {
        say(serde_json::to_value(&summary)?)?;
    } else {
        say(&summary)?;
    }
    Ok(summary.joined == usize::from(args.count) && summary.dropped == 0)
}

/// Until the time is up, the user interrupts, or every bot has been sent away.
fn play_until_done(setting: &Setting, args: &Args, clock: &Clock) -> Result<Vec<Guest>> {
    // A name is looked up once. An invite is dialled for each bot.
    let addresses = match Invite::find(&args.address) {
        Some(_) => None,
        None => Some(runtime::resolve(&args.address)?),
    };
    let installed = Arc::new(Mutex::new(setting.load(None)?.content));
    let interrupted = Arc::<AtomicBool>::default();
    let flag = interrupted.clone();
    ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed))?;

    let began = clock.now();
    let mut guests = Vec::<Guest>::new();
    let mut brain_source = BrainSource {
        skill: args.skill,
        ..BrainSource::default()
    };
    loop {
        let now = clock.now();
        let have_all_come = guests.len() == usize::from(args.count);
        let have_all_gone = have_all_come && guests.iter().all(|guest| guest.ending().is_some());
        let is_time_up = args.seconds.is_some_and(|limit| now - began >= limit);
        if have_all_gone || is_time_up || interrupted.load(Ordering::Relaxed) {
            return Ok(guests);
        }
        if !have_all_come && now - began >= ARRIVAL_INTERVAL * guests.len() as u32 {
            let cache = Cache::new(
                Some(setting.repository.home.cache.clone()),
                installed.clone(),
            );
            guests.push(Guest::new(
                guests.len(),
                args,
                addresses.as_deref(),
                cache,
                now,
            )?);
        }
        for guest in &mut guests {
            let now = clock.now();
            guest.transport.pump(&mut guest.client, now);
            if args.style == Style::Play {
                guest.update_brains(&mut brain_source, setting)?;
            }
            guest.play(now);
        }
        std::thread::sleep(now + TURN_INTERVAL - clock.now());
    }
}

#[derive(Default, serde::Serialize)]
struct Summary {
    joined: usize,
    dropped: usize,
    checks: u64,
    desyncs: u64,
    /// For each bot.
    down_bytes_per_s: f64,
    up_bytes_per_s: f64,
    downloaded_bytes: usize,
}

impl Summary {
    fn of(guests: &[Guest]) -> Self {
        let mut summary = Self::default();
        let mut measured = Duration::ZERO;
        let mut bytes_down = 0;
        let mut bytes_up = 0;
        for guest in guests {
            if guest.joined_at.is_some() {
                summary.joined += 1;
                summary.dropped += usize::from(guest.client.drops > 0 || guest.ending().is_some());
            }
            summary.checks += u64::from(guest.stats.checks);
            summary.desyncs += u64::from(guest.stats.desyncs);
            summary.downloaded_bytes += guest.client.fetched;
            if let Some((first, last)) = guest.first_sample.zip(guest.last_sample) {
                measured += last.at - first.at;
                bytes_down += last.bytes_down.saturating_sub(first.bytes_down);
                bytes_up += last.bytes_up.saturating_sub(first.bytes_up);
            }
        }
        let seconds = measured.as_secs_f64().max(0.001);
        summary.down_bytes_per_s = (bytes_down as f64 / seconds).round();
        summary.up_bytes_per_s = (bytes_up as f64 / seconds).round();
        summary
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} joined, {} dropped; ", self.joined, self.dropped)?;
        write!(out, "{} checks, {} desyncs; ", self.checks, self.desyncs)?;
        write!(
            out,
            "each took {} B/s down and {} B/s up",
            self.down_bytes_per_s, self.up_bytes_per_s
        )
    }
}
