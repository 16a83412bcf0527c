//! `bicho status`

use anyhow::Result;

use super::say;
use crate::{net::message::ServerInfo, runtime::lan};

/// Asks a server how it is. Exits with 1 if it does not answer
#[derive(clap::Args)]
pub struct Args {
    address: String,
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<bool> {
    let (info, ping) = lan::describe(&args.address)?;
    if args.json {
        let mut object = serde_json::to_value(&info)?;
        object["ping_ms"] = (ping.as_millis() as u64).into();
        return say(object).map(|()| true);
    }
    let ServerInfo {
        name,
        mode,
        level,
        players,
        bots,
        seats,
        uptime,
        load,
        ..
    } = info;
    say(format_args!(
        "{name}: {mode} on {level}\n{players} of {seats} players, {bots} bots; up for {uptime} s; ping {} ms",
        ping.as_millis()
    ))?;
    say(format_args!(
        "{} ticks a second of {} µs, 99th percentile {} µs",
        load.ticks_per_s, load.tick_mean_us, load.tick_p99_us
    ))?;
    say(format_args!(
        "{} B/s in, {} B/s out",
        load.bytes_in_per_s, load.bytes_out_per_s
    ))
    .map(|()| true)
}
