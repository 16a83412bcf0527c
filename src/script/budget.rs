//! Limits how long scripts run: each handler, and all of a mod's handlers in one tick.
//!
//! Work is counted in steps, which fails a script at the same point on every machine. A step is a call, a turn of a
//! loop, or a like amount of work in Rust. Behind the steps is a clock, for built-ins that are slow and take few. It
//! reads the thread's own processor time, so that a busy machine or a stopped process is not taken for a slow script.
//!
//! The running handler's budget is thread-local, because Luau's interrupt has no other quick way to reach it.

use std::{
    cell::{Cell, RefCell},
    ffi::CStr,
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;

use crate::content::ModIndex;

/// For one handler, with all that it sets off.
pub(super) const PER_HANDLER: Work = Work {
    steps: 8_000_000,
    time: Duration::from_millis(700),
};
/// For one mod in one tick. It leaves the mod's other handlers room to run after one has used up its own.
const PER_TICK: Work = Work {
    steps: 24_000_000,
    time: Duration::from_millis(800),
};
/// Each call adds this many steps to its mod's tick, so that a crowd is not held to the budget of a few.
pub(super) const STEPS_PER_CALL: i64 = 200;

const STEPS_BETWEEN_CHECKS: i64 = 16;
/// Processor time takes a system call to read, so it is read at most this often.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(2);

/// An amount of work, allowed or done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Work {
    pub steps: i64,
    pub time: Duration,
}

impl Work {
    fn minus(self, other: Self) -> Self {
        Self {
            steps: self.steps - other.steps,
            time: self.time.saturating_sub(other.time),
        }
    }

    fn is_used_up(self) -> bool {
        self.steps < 0 || self.time.is_zero()
    }
}

/// Why a script was stopped.
#[derive(Clone, Copy, Debug)]
pub(super) enum Overrun {
    Handler,
    Tick,
    Depth,
    Entities,
}

impl Overrun {
    pub fn message(self) -> &'static CStr {
        match self {
            Self::Handler => c"this script ran for too long: is there an endless loop?",
            Self::Tick => c"this mod's handlers together ran for too long in one tick: spread the work over several",
            Self::Depth => c"handlers set each other off without end: does a bicho spawn itself?",
            Self::Entities => c"there are too many bichos: the limit is 131,072",
        }
    }

    pub fn error(self) -> mlua::Error {
        mlua::Error::runtime(self.message().to_string_lossy())
    }
}

/// The budget of the handler that is running.
#[derive(Clone, Copy)]
pub(super) struct BudgetMeter {
    left: Work,
    /// What to blame when the steps, or the time, run out.
    steps_limit: Overrun,
    time_limit: Overrun,
    overrun: Option<Overrun>,
}

impl BudgetMeter {
    const fn of(allowed: Work) -> Self {
        Self {
            left: allowed,
            steps_limit: Overrun::Handler,
            time_limit: Overrun::Handler,
            overrun: None,
        }
    }
}

thread_local! {
    /// Steps until the meter is next brought up to date.
    static CREDIT: Cell<i64> = const { Cell::new(0) };
    static METER: Cell<BudgetMeter> = const { Cell::new(BudgetMeter::of(PER_HANDLER)) };
    static LAST_SAMPLE: Cell<Option<(Instant, ThreadTime)>> = const { Cell::new(None) };
}

/// The processor time since the last sample, or zero if that was only a moment ago. As in a sampling profiler, it all
/// goes to whoever is running now.
fn sample_clock() -> Duration {
    let now = Instant::now();
    let last = LAST_SAMPLE.get();
    if last.is_some_and(|(at, _)| now.duration_since(at) < SAMPLE_INTERVAL) {
        return Duration::ZERO;
    }
    let used = ThreadTime::now();
    LAST_SAMPLE.set(Some((now, used)));
    last.map_or(Duration::ZERO, |(_, before)| {
        used.as_duration().saturating_sub(before.as_duration())
    })
}

/// Gives what runs next a budget of its own. Returns the one that it interrupts, for [`resume`].
pub(super) fn begin(allowed: Work) -> BudgetMeter {
    sample_clock();
    CREDIT.set(STEPS_BETWEEN_CHECKS);
    METER.replace(BudgetMeter::of(allowed))
}

pub(super) fn resume(interrupted: BudgetMeter) {
    sample_clock();
    CREDIT.set(STEPS_BETWEEN_CHECKS);
    METER.set(interrupted);
}

/// Fails the running script, and keeps failing it until the next [`begin`].
pub(super) fn exhaust(why: Overrun) {
    let meter = METER.get();
    METER.set(BudgetMeter {
        overrun: meter.overrun.or(Some(why)),
        ..meter
    });
    check_soon();
}

/// Has the next step read the clock, after something that may have been slow.
pub(super) fn check_soon() {
    let mut meter = METER.get();
    // The credit that is withdrawn was never used, so the count of steps stays the same.
    meter.left.steps += CREDIT.get().max(0);
    METER.set(meter);
    CREDIT.set(CREDIT.get().min(0));
}

/// Charges the running script for work that has been done.
#[inline]
pub(super) fn charge(steps: usize) {
    CREDIT.set(CREDIT.get() - steps as i64);
}

/// Charges for one step or more, and says whether the script must stop.
#[inline]
pub(super) fn step(steps: usize) -> Option<Overrun> {
    charge(steps);
    if CREDIT.get() > 0 {
        None
    } else {
        update_meter()
    }
}

/// Charges for work that is about to be done, and refuses if that is too much.
pub(super) fn spend(steps: usize) -> mlua::Result<()> {
    step(steps).map_or(Ok(()), |overrun| Err(overrun.error()))
}

pub(super) fn check() -> mlua::Result<()> {
    METER
        .get()
        .overrun
        .map_or(Ok(()), |overrun| Err(overrun.error()))
}

#[cold]
fn update_meter() -> Option<Overrun> {
    let mut meter = METER.get();
    meter.left = left_now(meter);
    if meter.overrun.is_none() && meter.left.is_used_up() {
        meter.overrun = Some(if meter.left.steps < 0 {
            meter.steps_limit
        } else {
            meter.time_limit
        });
    }
    CREDIT.set(STEPS_BETWEEN_CHECKS);
    METER.set(meter);
    if meter.overrun.is_some() {
        check_soon();
    }
    meter.overrun
}

fn left_now(meter: BudgetMeter) -> Work {
    meter.left.minus(Work {
        steps: STEPS_BETWEEN_CHECKS - CREDIT.get(),
        time: sample_clock(),
    })
}

#[derive(Clone, Copy)]
struct Account {
    left: Work,
    /// Handlers have been skipped in this tick.
    has_skipped: bool,
    /// Over many ticks: see [`TickBudget::take_times`].
    time_used: Duration,
}

/// What each mod may still do in this tick. The rules and the bots' brains share it.
#[derive(Default)]
pub(super) struct TickBudget(RefCell<Vec<Account>>);

impl TickBudget {
    fn with_account<R>(&self, owner: ModIndex, change: impl FnOnce(&mut Account) -> R) -> R {
        let mut accounts = self.0.borrow_mut();
        if accounts.len() <= owner.0 {
            accounts.resize(
                owner.0 + 1,
                Account {
                    left: PER_TICK,
                    has_skipped: false,
                    time_used: Duration::ZERO,
                },
            );
        }
        change(&mut accounts[owner.0])
    }

    pub fn renew(&self) {
        for account in self.0.borrow_mut().iter_mut() {
            account.left = PER_TICK;
            account.has_skipped = false;
        }
    }

    pub fn is_used_up(&self, owner: ModIndex) -> bool {
        self.with_account(owner, |account| account.left.is_used_up())
    }

    /// Notes that a handler was skipped. Returns whether it is the mod's first in this tick.
    pub fn note_skip(&self, owner: ModIndex) -> bool {
        self.with_account(owner, |account| {
            !std::mem::replace(&mut account.has_skipped, true)
        })
    }

    /// Charges a mod for work outside any handler.
    pub fn charge(&self, owner: ModIndex, steps: i64) {
        self.with_account(owner, |account| account.left.steps -= steps);
    }

    /// Runs a batch of `calls` handlers on one handler's budget, or on what their mod has left if that is less.
    pub fn run<R>(&self, owner: ModIndex, calls: usize, work: impl FnOnce() -> R) -> R {
        let bonus = STEPS_PER_CALL * calls as i64;
        let for_mod = self.with_account(owner, |account| {
            account.left.steps += bonus;
            account.left
        });
        let for_handler = Work {
            steps: PER_HANDLER.steps + bonus,
            ..PER_HANDLER
        };
        let allowed = Work {
            steps: for_handler.steps.min(for_mod.steps),
            time: for_handler.time.min(for_mod.time),
        };
        let limit = |is_tick: bool| {
            if is_tick {
                Overrun::Tick
            } else {
                Overrun::Handler
            }
        };
        let interrupted = begin(allowed);
        METER.set(BudgetMeter {
            steps_limit: limit(for_mod.steps < for_handler.steps),
            time_limit: limit(for_mod.time < for_handler.time),
            ..BudgetMeter::of(allowed)
        });

        let result = work();

        let used = allowed.minus(left_now(METER.replace(interrupted)));
        CREDIT.set(STEPS_BETWEEN_CHECKS);
        self.with_account(owner, |account| {
            account.left = account.left.minus(used);
            account.time_used += used.time;
        });
        result
    }

    /// The processor time of each mod's handlers since the last call, to about 2 ms.
    pub fn take_times(&self) -> Vec<Duration> {
        self.0
            .borrow_mut()
            .iter_mut()
            .map(|account| std::mem::take(&mut account.time_used))
            .collect()
    }
}
