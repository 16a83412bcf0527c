//! Rate limiting.

use super::Time;

/// How often something is allowed: `burst` times at once, and `per_second` from then on.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub per_second: f64,
    pub burst: f64,
}

/// Counts against a [`Rate`]. It starts full.
#[derive(Clone, Copy, Debug, Default)]
pub struct TokenBucket {
    taken: f64,
    refilled_at: Time,
}

impl TokenBucket {
    /// Takes one token, if there is one.
    pub fn try_take(&mut self, now: Time, rate: Rate) -> bool {
        let refill = (now - self.refilled_at).as_secs_f64() * rate.per_second;
        self.taken = (self.taken - refill).max(0.0);
        self.refilled_at = now;
        let allowed = self.taken + 1.0 <= rate.burst;
        if allowed {
            self.taken += 1.0;
        }
        allowed
    }

    /// Takes tokens that have been spent already, even if that leaves the bucket in debt.
    pub fn take_anyway(&mut self, tokens: f64) {
        self.taken += tokens;
    }
}
