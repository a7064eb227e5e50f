//! A simulated, seeded link, on which to try a networked game with no socket.
//!
//! ```
//! use bitfall_std::link::{Conditions, Link};
//!
//! let mut link = Link::new(Conditions::CLEAN.with_latency(80, 0), 1);
//! link.send("hello", 1000);
//! assert_eq!(link.receive(1079), None);
//! assert_eq!(link.receive(1080), Some("hello"));
//! ```

use std::collections::BTreeMap;

use bitfall::{Random, Share};

/// How a link treats each message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// The chance that it is lost.
    pub loss: Share,
    /// How long it takes, on average.
    pub latency_ms: u16,
    /// It takes up to this much more or less, evenly spread, but never less than no time. Messages
    /// that are sent closer together than twice this can overtake each other.
    pub jitter_ms: u16,
}

impl Conditions {
    /// Everything arrives at once.
    pub const CLEAN: Self = Self { loss: Share::ZERO, latency_ms: 0, jitter_ms: 0 };

    /// With [`loss`](Self::loss) set.
    #[must_use]
    pub const fn with_loss(self, loss: Share) -> Self {
        Self { loss, ..self }
    }

    /// With [`latency_ms`](Self::latency_ms) and [`jitter_ms`](Self::jitter_ms) set.
    #[must_use]
    pub const fn with_latency(self, latency_ms: u16, jitter_ms: u16) -> Self {
        Self { latency_ms, jitter_ms, ..self }
    }
}

/// One direction of a link that carries messages of type `M`. A seed gives the same fates to the
/// same messages on every machine.
#[derive(Clone, Debug)]
pub struct Link<M> {
    /// What befalls messages from now on.
    pub conditions: Conditions,
    random: Random,
    /// By time of arrival, then by order of sending.
    under_way: BTreeMap<(u64, u64), M>,
    sent: u64,
}

impl<M> Link<M> {
    /// A link with nothing under way.
    pub const fn new(conditions: Conditions, seed: u64) -> Self {
        Self { conditions, random: Random::new(seed), under_way: BTreeMap::new(), sent: 0 }
    }

    /// Sends a message at `now_ms`, and returns whether it will arrive.
    pub fn send(&mut self, message: M, now_ms: u64) -> bool {
        let Conditions { loss, latency_ms, jitter_ms } = self.conditions;
        let arrives = self.random.share() >= loss;
        let most_ms = u32::from(latency_ms) + self.random.below(2 * u32::from(jitter_ms) + 1);
        let due_ms = now_ms.saturating_add(most_ms.saturating_sub(jitter_ms.into()).into());
        self.sent += 1;
        if arrives {
            self.under_way.insert((due_ms, self.sent), message);
        }
        arrives
    }

    /// The next message that has arrived by `now_ms`.
    pub fn receive(&mut self, now_ms: u64) -> Option<M> {
        Some(self.under_way.first_entry().filter(|first| first.key().0 <= now_ms)?.remove())
    }
}
