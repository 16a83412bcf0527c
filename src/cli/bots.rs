//! `bicho bots`

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::Result;
use serde_json::json;

use super::{BadLink, Setting, complain, say};
use crate::{
    client::{Bot, Client, Health, Options, Phase},
    content::{Color, Mode},
    net::{Identity, Time, message::Profile, text::printable},
    runtime::{self, Cache, Clock, Transport},
    script::Brains,
};

/// Joins computer players to a server as real network clients
#[derive(clap::Args)]
pub struct Args {
    address: String,
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    count: u16,
    /// How long they stay [default: until Ctrl-C]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    #[arg(long, value_enum, default_value_t = Style::Play)]
    style: Style,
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

struct Guest {
    client: Client,
    line: Transport,
    bot: Bot,
    /// The mode that its brains were looked up for.
    mode: String,
    joined: Option<Time>,
    health: Health,
    /// The time and the bytes down and up, when it had settled and at the latest.
    traffic: Option<[(Time, u64, u64); 2]>,
}

impl Guest {
    fn tend(&mut self, now: Time) {
        self.bot.act(&mut self.client, now);
        if let Some((live, link)) = self.client.live().zip(self.client.link()) {
            let sample = (now, link.received.bytes, link.sent.bytes);
            self.health = live.health;
            if now > *self.joined.get_or_insert(now) + SETTLING {
                self.traffic.get_or_insert([sample; 2])[1] = sample;
            }
        }
    }

    /// Finds a brain for the server's mode among the mods that are installed here. No code comes from the server.
    fn find_brains(
        &mut self,
        setting: &Setting,
        known: &mut Option<(String, Option<Arc<crate::content::Content>>)>,
    ) -> Result<()> {
        let Some(world) = self.client.live().map(|live| live.world()) else { return Ok(()) };
        let mode = world.catalog.names.name(world.scene.mode);
        if self.mode != mode {
            self.mode = mode.to_owned();
            if known.as_ref().is_none_or(|(known, _)| known != mode) {
                let content = setting.load(Some(&self.mode).filter(|mode| !mode.contains(['/', '\\', '.'])))?.content;
                let found =
                    content.names.exact::<Mode>(mode).is_some_and(|mode| content.catalog.modes[mode].brain.is_some());
                if !found {
                    tracing::warn!("no brain for {} is installed here, so the bots are restless", printable(mode));
                }
                *known = Some((self.mode.clone(), found.then_some(content)));
            }
            self.bot.brains = known
                .as_ref()
                .and_then(|(_, content)| content.clone())
                .map(|content| Brains::new(content, rand::random()))
                .transpose()?;
        }
        self.bot.brains.iter().flat_map(Brains::take_errors).for_each(|error| tracing::error!("{error}"));
        Ok(())
    }
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    let (addresses, installed) = (runtime::resolve(&args.address)?, Arc::new(Mutex::new(setting.load(None)?.content)));
    let interrupted = Arc::<AtomicBool>::default();
    let flag = interrupted.clone();
    ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed))?;
    let (clock, mut guests, mut known) = (Clock::start(), Vec::<Guest>::new(), None);
    let ended = |guest: &Guest| if let Phase::Ended(ending) = guest.client.phase() { Some(ending) } else { None };
    while args.seconds.is_none_or(|seconds| clock.now().since_start() < seconds) && !interrupted.load(Ordering::Relaxed)
    {
        let (now, number) = (clock.now(), guests.len());
        // They arrive one after another, at a pace that a server's door keeps up with.
        if number < args.count.into() && now.since_start() >= Duration::from_millis(14) * number as u32 {
            let profile = Profile {
                name: format!("Bot {}", number + 1),
                color: Color::NAMED[2 + number % 6].0.into(),
                icon: String::new(),
            };
            let line = Transport::udp(&addresses, args.link.conditions())?;
            let options = Options {
                routes: line.routes(),
                identity: Identity::generate(),
                trusted: None,
                password: args.password.clone(),
                players: vec![profile],
            };
            let client = Client::new(
                options,
                Box::new(Cache::new(Some(setting.shelf.home.cache.clone()), installed.clone())),
                now,
            );
            let bot = Bot::new(None, rand::random());
            guests.push(Guest {
                client,
                line,
                bot,
                mode: String::new(),
                joined: None,
                health: Health::default(),
                traffic: None,
            });
        } else if guests.iter().all(|guest| ended(guest).is_some()) && number == usize::from(args.count) {
            break;
        }
        for guest in &mut guests {
            let now = clock.now();
            guest.line.pump(&mut guest.client, now);
            if args.style == Style::Play {
                guest.find_brains(setting, &mut known)?;
            }
            guest.tend(now);
        }
        std::thread::sleep(now + Duration::from_millis(4) - clock.now());
    }

    let joined = guests.iter().filter(|guest| guest.joined.is_some()).count();
    let dropped = guests
        .iter()
        .filter(|guest| guest.joined.is_some() && (guest.client.drops > 0 || ended(guest).is_some()))
        .count();
    match guests.iter().find_map(ended) {
        Some(ending) => complain(format_args!("error: {}", printable(&ending.text().render(None)))),
        None if joined == 0 => complain(format_args!(
            "error: no bot got into a game at {} in time: check the address and the port",
            args.address
        )),
        None => {}
    }
    let sum = |count: fn(&Guest) -> u64| guests.iter().map(count).sum::<u64>();
    let (checks, desyncs) = (sum(|guest| guest.health.checks.into()), sum(|guest| guest.health.desyncs.into()));
    let spans = || guests.iter().filter_map(|guest| guest.traffic);
    let seconds = spans().map(|[first, last]| (last.0 - first.0).as_secs_f64()).sum::<f64>().max(0.001);
    let down = (spans().map(|[first, last]| last.1.saturating_sub(first.1)).sum::<u64>() as f64 / seconds).round();
    let up = (spans().map(|[first, last]| last.2.saturating_sub(first.2)).sum::<u64>() as f64 / seconds).round();
    let fetched = sum(|guest| guest.client.fetched as u64);
    guests.iter_mut().for_each(|guest| guest.line.close(&mut guest.client, clock.now()));
    if args.json {
        say(
            json!({"joined": joined, "dropped": dropped, "checks": checks, "desyncs": desyncs, "down_bytes_per_s": down, "up_bytes_per_s": up, "downloaded_bytes": fetched}),
        )?;
    } else {
        say(format_args!(
            "{joined} joined, {dropped} dropped; {checks} checks, {desyncs} desyncs; each took {down} B/s down and {up} B/s up"
        ))?;
    }
    Ok(joined == usize::from(args.count) && dropped == 0)
}
