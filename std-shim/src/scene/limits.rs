//! `[limits]`, and how much room a scene needs.

use std::collections::BTreeMap;

use bitfall::time::Retime;
use bitfall::{Command, Emitter, Force, Limits, MaterialId};

use super::bodies::Order;
use super::error::Result;
use super::family::Family;
use super::value::{Table, Value};
use super::{Action, Cue, Scene, SceneError, debris, family};
use crate::memory;

/// The limits that do not depend on how a scene is run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chosen {
    /// `None` leaves it to the scene's need.
    particles: Option<u32>,
    others: Limits,
}

impl Chosen {
    pub(super) fn read(
        root: &Table<'_>,
        materials: usize,
        emitters: usize,
        polygons: usize,
    ) -> Result<Self> {
        let mut others = Limits::NONE
            .with_materials(materials as u32)
            .with_emitters(emitters as u32)
            .with_polygons(polygons as u32);
        let keys = [
            "particles",
            "materials",
            "emitters",
            "events",
            "bodies",
            "sprite_bytes",
            "segments",
            "walkers",
            "overlaps",
            "effects",
            "joints",
            "polygons",
            "rotation",
        ];
        let Some(table) = root.read("limits", |value| value.table(&keys))? else {
            return Ok(Self { particles: None, others });
        };
        for (key, limit, most) in [
            ("materials", &mut others.materials, Limits::MAX.materials),
            ("emitters", &mut others.emitters, Limits::MAX.emitters),
            ("events", &mut others.events, Limits::MAX.events),
            ("bodies", &mut others.bodies, Limits::MAX.bodies),
            ("sprite_bytes", &mut others.sprite_bytes, Limits::MAX.sprite_bytes),
            ("segments", &mut others.segments, Limits::MAX.segments),
            ("walkers", &mut others.walkers, Limits::MAX.walkers),
            ("overlaps", &mut others.overlaps, Limits::MAX.overlaps),
            ("effects", &mut others.effects, Limits::MAX.effects),
            ("joints", &mut others.joints, Limits::MAX.joints),
            ("polygons", &mut others.polygons, Limits::MAX.polygons),
        ] {
            *limit = table.whole_or(key, *limit..=most, *limit)?;
        }
        others.rotation = table.read("rotation", Value::flag)?.unwrap_or(false);
        let particles = table.read("particles", |value| value.whole(0..=Limits::MAX.particles))?;
        Ok(Self { particles, others })
    }
}

/// How many particles a command adds at once, and of what.
pub(super) fn particles_of(command: &Command) -> Option<(u32, MaterialId)> {
    match *command {
        Command::Spawn(particle) => Some((1, particle.material)),
        Command::Spray(spray, count) | Command::Fan(spray, _, count) => {
            Some((count, spray.material))
        }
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
    let mut limits = with_solids(scene)?;
    limits.effects = limits.effects.max(most_effects(scene)?);
    if let Some(particles) = scene.limits.particles {
        limits.particles = particles;
        return Ok(limits);
    }
    // For the census, which has up to three entries for each action that is not about segments.
    let is_counted = |cue: &&Cue| !matches!(cue.action, Action::World(Command::AddSegment(_)));
    memory::probe(400 * scene.cues.iter().filter(is_counted).count()).map_err(|it| {
        SceneError::new(&scene.name, format!("event: counting its particles {it}"))
    })?;
    let (mut materials, mut effects) = (Vec::new(), Vec::new());
    for command in &scene.rules {
        match *command {
            Command::AddMaterial(material) => materials.push(retime.material(material)),
            Command::AddEffect(effect) => effects.push(retime.effect(effect)),
            _ => {}
        }
    }
    let (families, most_offspring) = family::of_each(&materials, &effects, ticks);
    let mut census = Census { retime, ticks, in_bodies: 0, families, changes: BTreeMap::new() };
    let (mut running, mut runs) = (BTreeMap::new(), Vec::new());
    let opening = scene.rules.iter().chain(&scene.opening).map(|command| (0, command));
    let cues = scene.cues.iter().filter_map(|cue| match &cue.action {
        Action::World(command) => Some((u64::from(retime.ticks(cue.tick)), command)),
        _ => None,
    });
    for (tick, command) in opening.chain(cues) {
        let mut ended = None;
        match *command {
            Command::SetEmitter(slot, emitter) => ended = running.insert(slot, (tick, emitter)),
            Command::StopEmitter(slot) => ended = running.remove(&slot),
            _ => {}
        }
        runs.extend(ended.map(|run| (run, Some(tick))));
        if let Some((count, material)) = particles_of(command) {
            census.add([count.into(), 0], material, tick, tick);
        }
    }
    let most = Limits::MAX.particles;
    // Debris is counted by rehearsal, which is spared if the rest is too much already.
    let mut pieces = Vec::new();
    if census.peak(0) <= i64::from(most) {
        (pieces, census.in_bodies) =
            debris::of(scene).map_err(|it| SceneError::new(&scene.name, it))?;
    }
    for pieces in pieces {
        let tick = retime.ticks(pieces.tick).into();
        census.add([pieces.of_terrain, pieces.of_bodies], pieces.material, tick, tick);
    }
    let sure = census.peak(0);
    if sure > i64::from(most) {
        let cause = format!(
            "event: up to {sure} particles are alive at once; the limit is {most}. \
             Lower a count, or set limits.particles to drop the rest"
        );
        return Err(SceneError::new(&scene.name, cause));
    }
    // What emitters and effects make may well leave the world in time, so their need is capped, not refused.
    runs.extend(running.into_values().map(|run| (run, None)));
    runs.iter().for_each(|((start, emitter), stop)| census.add_emitter(emitter, *start, *stop));
    limits.particles = census.peak(most_offspring).min(most.into()) as u32;
    Ok(limits)
}

/// The most effects at any one time. A scene that needs only their code has room for one, so that a
/// firmware's storage links that.
fn most_effects(scene: &Scene) -> std::result::Result<u32, SceneError> {
    let cues = scene.cues.iter().filter_map(|cue| match &cue.action {
        Action::World(command) => Some(command),
        _ => None,
    });
    let (mut now, mut peak) = (0, 0);
    for command in scene.rules.iter().chain(&scene.opening).chain(cues) {
        match command {
            Command::AddEffect(_) => now += 1,
            Command::RemoveEffect(_) => now -= 1,
            Command::AddForce(Force::Vortex(_) | Force::Turbulence(_))
            | Command::SetForce(_, Force::Vortex(_) | Force::Turbulence(_)) => peak = peak.max(1),
            _ => {}
        }
        peak = peak.max(now);
    }
    let most = Limits::MAX.effects;
    if peak > most {
        let cause = format!("limits.effects: the scene needs {peak}; a world holds {most}");
        return Err(SceneError::new(&scene.name, cause));
    }
    Ok(peak)
}

/// The chosen limits, with room for the most bodies, sprite bytes and segments at any one time.
fn with_solids(scene: &Scene) -> std::result::Result<Limits, SceneError> {
    let bytes = |number: usize| u64::from(scene.actors[number].body.shape.sprite_bytes());
    let opening = 0..scene.opening_actors;
    let links = |number: usize| u64::from(scene.rigging.ropes[number].chain.links);
    let bodies = opening.len() as u64 + (0..scene.rigging.opening.1).map(links).sum::<u64>();
    let mut now = [bodies, opening.map(bytes).sum(), scene.segments.len() as u64];
    let (mut peak, mut gone) = (now, vec![false; scene.actors.len()]);
    for cue in &scene.cues {
        let [bodies, sprite_bytes, segments] = &mut now;
        match cue.action {
            Action::Body(number, Order::Spawn) => {
                (*bodies, *sprite_bytes) = (*bodies + 1, *sprite_bytes + bytes(number));
            }
            Action::Body(number, Order::Despawn | Order::Shatter(_)) if !gone[number] => {
                (*bodies, *sprite_bytes) = (*bodies - 1, *sprite_bytes - bytes(number));
                gone[number] = true;
            }
            Action::Chain(number) => *bodies += links(number),
            Action::World(Command::AddSegment(_)) => *segments += 1,
            Action::World(Command::ClearSegments) => *segments = 0,
            _ => {}
        }
        peak = std::array::from_fn(|kind| peak[kind].max(now[kind]));
    }
    let mut limits = scene.limits.others;
    for (key, limit, need, most) in [
        ("bodies", &mut limits.bodies, peak[0], Limits::MAX.bodies),
        ("sprite_bytes", &mut limits.sprite_bytes, peak[1], Limits::MAX.sprite_bytes),
        ("segments", &mut limits.segments, peak[2], Limits::MAX.segments),
        ("joints", &mut limits.joints, scene.rigging.joints(), Limits::MAX.joints),
    ] {
        if need > u64::from(most) {
            let cause = format!("limits.{key}: the scene needs {need}; a world holds {most}");
            return Err(SceneError::new(&scene.name, cause));
        }
        *limit = (*limit).max(need as u32);
    }
    let spins = |cue: &Cue| {
        matches!(
            cue.action,
            Action::Body(_, Order::SetSpin(_) | Order::SetTorque(_) | Order::ImpulseAt(..))
        )
    };
    limits.rotation |=
        scene.actors.iter().any(|actor| actor.body.rotates) || scene.cues.iter().any(spins);
    let walkers = scene.actors.iter().filter(|actor| actor.walk.is_some()).count() as u32;
    limits.walkers = limits.walkers.max(walkers.min(limits.bodies));
    Ok(limits)
}

/// An upper bound on the live particles at each tick. Only the end of life counts as a death.
struct Census {
    retime: Retime,
    /// The length of the run.
    ticks: u32,
    /// By material.
    families: Vec<Family>,
    /// The most debris that bodies give in all.
    in_bodies: u64,
    /// By tick: how much the bound rises or falls, for other particles, for the debris of bodies and for
    /// offspring.
    changes: BTreeMap<u64, [i64; 3]>,
}

impl Census {
    /// Up to `counts` at once, of particles born from tick `first` to `last`.
    fn add(&mut self, counts: [u64; 2], material: MaterialId, first: u64, last: u64) {
        let family = self.families[usize::from(material.0)];
        let offspring = (counts[0] + counts[1]).saturating_mul(family.offspring);
        for (kind, count) in counts.into_iter().enumerate() {
            self.change(kind, count, first, family.own_span.map(|span| last + span));
        }
        self.change(OFFSPRING, offspring, first, family.span.map(|span| last + span));
    }

    fn change(&mut self, kind: usize, count: u64, from: u64, until: Option<u64>) {
        if let count @ 1.. = count.min(u32::MAX.into()) as i64 {
            self.changes.entry(from).or_default()[kind] += count;
            until.into_iter().for_each(|end| self.changes.entry(end).or_default()[kind] -= count);
        }
    }

    fn add_emitter(&mut self, emitter: &Emitter, start: u64, stop: Option<u64>) {
        const NEVER: u64 = 1 << 32;
        let family = self.families[usize::from(emitter.spray.material.0)];
        let emitter = self.retime.emitter(*emitter);
        let own = emitter.ticks.map(u64::from);
        let duration = own.into_iter().chain(stop.map(|stop| stop - start)).min();
        for (kind, span, each) in
            [(0, family.own_span, 1), (OFFSPRING, family.span, family.offspring)]
        {
            // The length of the run counts only where nothing else sets a bound.
            let window = (duration.into_iter().chain(span).min())
                .unwrap_or(u64::from(self.ticks).saturating_sub(start));
            let count = emitter.most_in(window.try_into().unwrap_or(u32::MAX)).saturating_mul(each);
            self.change(
                kind,
                count,
                start,
                span.map(|span| start + duration.unwrap_or(NEVER) + span),
            );
        }
    }

    /// With no more than so many offspring.
    fn peak(&self, offspring: u64) -> i64 {
        let alive = self.changes.values().scan([0; 3], |alive, change| {
            *alive = std::array::from_fn(|kind| alive[kind] + change[kind]);
            Some(
                alive[0]
                    + alive[1].min(self.in_bodies as i64)
                    + alive[OFFSPRING].min(offspring as i64),
            )
        });
        alive.max().unwrap_or(0)
    }
}

/// Their place in [`Census::changes`].
const OFFSPRING: usize = 2;
