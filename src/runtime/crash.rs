//! Turns a panic on any thread into a crash log, and into an error that can be shown to whoever is playing.

use std::{
    backtrace::Backtrace,
    cell::RefCell,
    fmt,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    time::SystemTime,
};

use super::{Home, save_private};

/// A panic that has been caught.
#[derive(Clone, Debug)]
pub struct Crash {
    pub message: String,
    /// Where its log is, if one could be written.
    pub log: Option<PathBuf>,
}

impl fmt::Display for Crash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "a fault in the game itself: {}", self.message)?;
        match &self.log {
            Some(path) => write!(out, "\nthe crash log is {}", path.display()),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Crash {}

thread_local! {
    /// Left by the hook for [`catch`].
    static LAST_LOG: RefCell<Option<PathBuf>> = const { RefCell::new(None) };
}

/// From now on, each panic is logged, and written with its call stack to `crashes/` in the home.
pub fn keep_logs(home: &Home) {
    let folder = home.data.join("crashes");
    panic::set_hook(Box::new(move |panic| {
        let thread = std::thread::current();
        let summary = format!(
            "the thread '{}' {panic}",
            thread.name().unwrap_or("without a name")
        );
        let report = format!(
            "Bicho Hunt {} on {} {}\n{summary}\n\n{}",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::OS,
            std::env::consts::ARCH,
            Backtrace::force_capture()
        );
        let seconds = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs();
        let path = folder.join(format!("crash-{seconds}-{}.log", std::process::id()));
        // Of two in one second, the first is the cause.
        let is_written = save_private(&path, report.as_bytes()).is_ok() || path.exists();
        tracing::error!("{}", if is_written { &summary } else { &report });
        LAST_LOG.set(is_written.then_some(path));
    }));
}

/// Runs `work`. After a crash, whatever it was changing may be half changed.
pub fn catch<R>(work: impl FnOnce() -> R) -> Result<R, Crash> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let literal = payload.downcast_ref::<&str>().copied();
        let message = literal.or(payload.downcast_ref::<String>().map(String::as_str));
        Crash {
            message: message.unwrap_or("a panic").to_owned(),
            log: LAST_LOG.take(),
        }
    })
}
