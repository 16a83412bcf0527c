//! The log, which goes to standard error.
//!
//! Where a match is running, it is written by a thread of its own, so a reader that stops reading holds up nothing.

use std::{
    io::{self, IsTerminal, Write},
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

use tracing_subscriber::{
    filter::{LevelFilter, Targets},
    fmt::{self, writer::BoxMakeWriter},
    prelude::*,
};

use super::lock;

/// Past this many unwritten bytes, lines are counted and dropped.
const MAX_QUEUED: usize = 4 << 20;
/// How long an ending program waits for its log's reader.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default)]
pub struct LogOptions {
    /// One JSON object a line.
    pub json: bool,
    /// Nothing waits for the log to be written. Call [`flush`] before exiting.
    pub in_background: bool,
}

struct Queue {
    bytes: Vec<u8>,
    dropped_lines: usize,
    is_writing: bool,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    bytes: Vec::new(),
    dropped_lines: 0,
    is_writing: false,
});
static CHANGED: Condvar = Condvar::new();

pub fn start(options: LogOptions) {
    let is_queued = options.in_background
        && std::thread::Builder::new()
            .name("log".into())
            .spawn(write_queued_lines)
            .is_ok();
    let writer = if is_queued {
        BoxMakeWriter::new(|| QueueWriter)
    } else {
        BoxMakeWriter::new(io::stderr)
    };
    let layer = fmt::layer()
        .with_writer(writer)
        .with_target(false)
        .with_ansi(!options.json && io::stderr().is_terminal())
        // Its own errors would go to standard error too, with a panic if that is closed.
        .log_internal_errors(false);
    let layer = if options.json {
        layer.json().flatten_event(true).boxed()
    } else {
        layer.boxed()
    };
    tracing_subscriber::registry()
        .with(layer)
        .with(Targets::new().with_target("bicho", LevelFilter::INFO))
        .init();
}

/// Waits a while for the log to be written. Returns whether it was, which it is not if its reader has stopped.
pub fn flush() -> bool {
    let is_busy = |queue: &mut Queue| queue.is_writing || !queue.bytes.is_empty();
    let waited = CHANGED.wait_timeout_while(lock(&QUEUE), FLUSH_TIMEOUT, is_busy);
    !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
}

/// Is given one whole line at a time.
struct QueueWriter;

impl Write for QueueWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut queue = lock(&QUEUE);
        if queue.bytes.len() < MAX_QUEUED {
            queue.bytes.extend(line);
        } else {
            queue.dropped_lines += 1;
        }
        CHANGED.notify_all();
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_queued_lines() {
    keep_running_in_background();
    loop {
        let waited = CHANGED.wait_while(lock(&QUEUE), |queue| queue.bytes.is_empty());
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        let bytes = std::mem::take(&mut queue.bytes);
        let dropped_lines = std::mem::take(&mut queue.dropped_lines);
        queue.is_writing = true;
        drop(queue);

        // If standard error is closed, there is nowhere to say so.
        _ = io::stderr().write_all(&bytes);
        if dropped_lines > 0 {
            tracing::warn!(
                "{dropped_lines} lines of the log were dropped, because its reader fell behind"
            );
        }
        lock(&QUEUE).is_writing = false;
        CHANGED.notify_all();
    }
}

/// A shell's background job is suspended when it uses its terminal. After this, the calling thread's writes go through,
/// and its reads fail until the job is in the foreground.
pub fn keep_running_in_background() {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        _ = SigSet::from_iter([Signal::SIGTTIN, Signal::SIGTTOU]).thread_block();
    }
}
