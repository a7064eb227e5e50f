//! `[limits]`, and how many particles a scene needs.

use std::collections::BTreeMap;

use bitfall::time::Retime;
use bitfall::{Command, Emitter, Limits, MaterialId};

use super::error::Result;
use super::value::Table;
use super::{Scene, SceneError};

/// The limits that do not depend on how a scene is run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chosen {
    /// `None` leaves it to the scene's need.
    particles: Option<u32>,
    others: Limits,
}

impl Chosen {
    pub(super) fn read(root: &Table<'_>, materials: usize, emitters: usize) -> Result<Self> {
        let mut others =
            Limits::NONE.with_materials(materials as u32).with_emitters(emitters as u32);
        let keys = ["particles", "materials", "emitters", "events"];
        let Some(table) = root.read("limits", |value| value.table(&keys))? else {
            return Ok(Self { particles: None, others });
        };
        for (key, limit, most) in [
            ("materials", &mut others.materials, Limits::MAX.materials),
            ("emitters", &mut others.emitters, Limits::MAX.emitters),
            ("events", &mut others.events, Limits::MAX.events),
        ] {
            *limit = table.whole_or(key, *limit..=most, *limit)?;
        }
        let particles = table.read("particles", |value| value.whole(0..=Limits::MAX.particles))?;
        Ok(Self { particles, others })
    }
}

/// How many particles a command adds at once, and of what.
pub(super) fn particles_of(command: &Command) -> Option<(u32, MaterialId)> {
    match *command {
        Command::Spawn(particle) => Some((1, particle.material)),
        Command::Spray(spray, count) => Some((count, spray.material)),
        Command::Burst(burst) if burst.count > 0 => Some((burst.count, burst.material)),
        _ => None,
    }
}

/// The limits for a run of `ticks` at the rate that `retime` leads to.
pub(super) fn of_run(
    scene: &Scene,
    retime: Retime,
    ticks: u32,
) -> std::result::Result<Limits, SceneError> {
    let mut limits = scene.limits.others;
    if let Some(particles) = scene.limits.particles {
        limits.particles = particles;
        return Ok(limits);
    }
    let mut census = Census { retime, ticks, spans: Vec::new(), changes: BTreeMap::new() };
    let (mut running, mut runs) = (BTreeMap::new(), Vec::new());
    let opening = scene.opening.iter().map(|command| (0, command));
    let cues = scene.cues.iter().map(|cue| (u64::from(retime.ticks(cue.tick)), &cue.command));
    for (tick, command) in opening.chain(cues) {
        let mut ended = None;
        match *command {
            Command::AddMaterial(material) => {
                let material = retime.material(material);
                census.spans.push(material.life().map(|life| u64::from(life + material.fade())));
            }
            Command::SetEmitter(slot, emitter) => ended = running.insert(slot, (tick, emitter)),
            Command::StopEmitter(slot) => ended = running.remove(&slot),
            _ => {}
        }
        runs.extend(ended.map(|run| (run, Some(tick))));
        if let Some((count, material)) = particles_of(command) {
            census.add(count.into(), material, tick, tick);
        }
    }
    let (most, sure) = (Limits::MAX.particles, census.peak());
    if sure > i64::from(most) {
        let cause = format!(
            "event: up to {sure} particles are alive at once; the limit is {most}. \
             Lower a count, or set limits.particles to drop the rest"
        );
        return Err(SceneError::new(&scene.name, cause));
    }
    // What emitters make may well leave the world in time, so their need is capped, not refused.
    runs.extend(running.into_values().map(|run| (run, None)));
    runs.iter().for_each(|((start, emitter), stop)| census.add_emitter(emitter, *start, *stop));
    limits.particles = census.peak().min(most.into()) as u32;
    Ok(limits)
}

/// An upper bound on the live particles at each tick. Only the end of life counts as a death.
struct Census {
    retime: Retime,
    /// The length of the run.
    ticks: u32,
    /// By material: the ticks from a particle's birth to its death.
    spans: Vec<Option<u64>>,
    /// By tick: how much the bound rises or falls.
    changes: BTreeMap<u64, i64>,
}

impl Census {
    /// Up to `count` at once, of particles born from tick `first` to `last`.
    fn add(&mut self, count: u64, material: MaterialId, first: u64, last: u64) {
        let count = count.min(u32::MAX.into()) as i64;
        *self.changes.entry(first).or_default() += count;
        if let Some(span) = self.spans[usize::from(material.0)] {
            *self.changes.entry(last + span).or_default() -= count;
        }
    }

    fn add_emitter(&mut self, emitter: &Emitter, start: u64, stop: Option<u64>) {
        const NEVER: u64 = 1 << 32;
        let material = emitter.spray.material;
        let own = emitter.ticks.map(|ticks| u64::from(self.retime.ticks(ticks).max(ticks.min(1))));
        let duration = own.into_iter().chain(stop.map(|stop| stop - start)).min();
        // The length of the run counts only where nothing else sets a bound.
        let window = (duration.into_iter().chain(self.spans[usize::from(material.0)]).min())
            .unwrap_or(u64::from(self.ticks).saturating_sub(start));
        let count = (self.retime.speed(emitter.rate).raw() as u64 * window).div_ceil(1 << 16);
        self.add(count, material, start, start + duration.unwrap_or(NEVER));
    }

    fn peak(&self) -> i64 {
        let alive = self.changes.values().scan(0, |alive, change| {
            *alive += change;
            Some(*alive)
        });
        alive.max().unwrap_or(0)
    }
}
