//! Numbers written for one tick rate, at another.

use super::{Scalar, Share, Vec2, wide};

/// Rewrites speeds, forces and durations so that a second looks the same at another tick rate.
///
/// What happens per contact (bounce, friction) and your own forces are left as they are. Results
/// past a limit saturate. Between equal rates nothing changes.
///
/// ```
/// use bitfall::time::Retime;
/// use bitfall::Scalar;
///
/// let retime = Retime::new(60, 120).unwrap();
/// assert_eq!(retime.speed(Scalar::from_int(4)), Scalar::from_int(2));
/// assert_eq!(retime.ticks(600), 1200);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Retime {
    pub(crate) from_hz: i64,
    pub(crate) to_hz: i64,
}

impl Retime {
    /// From the rate that numbers were written for to the one they run at. `None` if either is 0.
    pub const fn new(from_hz: u16, to_hz: u16) -> Option<Self> {
        if from_hz == 0 || to_hz == 0 {
            None
        } else {
            Some(Self { from_hz: from_hz as i64, to_hz: to_hz as i64 })
        }
    }

    /// A duration, to the nearest tick.
    pub const fn ticks(&self, ticks: u32) -> u32 {
        let ticks = wide::div_round(ticks as i64 * self.to_hz, self.from_hz);
        if ticks > u32::MAX as i64 { u32::MAX } else { ticks as u32 }
    }

    /// Anything given per tick.
    pub const fn speed(&self, speed: Scalar) -> Scalar {
        Scalar::from_wide(wide::div_round(speed.raw() as i64 * self.from_hz, self.to_hz))
    }

    /// Anything given per tick per tick.
    pub const fn acceleration(&self, acceleration: Scalar) -> Scalar {
        let scaled = acceleration.raw() as i64 * self.from_hz.pow(2);
        Scalar::from_wide(wide::div_round(scaled, self.to_hz.pow(2)))
    }

    pub(crate) fn velocity(&self, velocity: Vec2) -> Vec2 {
        Vec2::new(self.speed(velocity.x), self.speed(velocity.y))
    }

    /// A share that is taken in each tick, to first order.
    pub(crate) fn share(&self, share: Share) -> Share {
        Share::from_wide(wide::div_round(i64::from(share.raw()) * self.from_hz, self.to_hz))
    }
}
