//! `[[event]]`, and the `[[emitter]]`s that events start and stop.

use std::collections::BTreeMap;

use bitfall::{BodyId, Command, Effect, Emitter, Limits, StampPatch};

use super::bodies::Cast;
use super::error::{Result, excerpt, hint};
use super::joints::Rigging;
use super::things::{Things, region};
use super::value::{COORDINATE, Table, Value};
use super::{Action, Cue, effects, forces, kinds, shapes};
use crate::memory;

const KEYS: &[&str] = &[
    "tick",
    "spawn",
    "cloud",
    "burst",
    "carve",
    "fill",
    "stamp",
    "clear_particles",
    "start_emitter",
    "stop_emitter",
    "set_force",
    "explode",
    "spawn_body",
    "despawn_body",
    "steer",
    "set_velocity",
    "impulse",
    "teleport",
    "shatter",
    "jump",
    "cut_jump",
    "drop",
    "set_spin",
    "set_torque",
    "add_joint",
    "remove_joint",
    "set_motor",
    "set_target",
    "add_chain",
    "add_shape",
    "clear_shapes",
    "report_contacts",
];

/// All events' actions, by tick and then in the order of the file. `scopes` are the effects that each
/// force starts with.
pub(super) fn cues(
    root: &Table<'_>,
    things: &mut Things,
    cast: &mut Cast<'_>,
    rigging: &mut Rigging,
    emitters: &Emitters,
    mut scopes: Vec<Vec<Effect>>,
) -> Result<Vec<Cue>> {
    let mut events = Vec::new();
    let entries = root.list("event", usize::MAX)?;
    for (place, entry) in entries.iter().enumerate() {
        let tick = entry.table(KEYS)?.need("tick")?.whole(0..=u32::MAX)?;
        memory::push(&mut events, (tick, place)).map_err(|it| entry.fault(it))?;
    }
    events.sort_unstable();
    let mut cues = Vec::new();
    for (tick, place) in events {
        let event = entries[place].any_table()?;
        let (before, cue) = (cues.len(), |command| Cue { tick, action: Action::World(command) });
        for action in event.in_order() {
            memory::grow(&mut cues, 1).map_err(|it| action.fault(it))?;
            let command = match action.key {
                "spawn" => things.particle(action)?,
                "cloud" => things.cloud(action)?,
                "burst" | "set_force" => {
                    let commands = match action.key {
                        "burst" => things.burst(action)?,
                        _ => set_force(action, &mut scopes, things)?,
                    };
                    memory::grow(&mut cues, commands.len()).map_err(|it| action.fault(it))?;
                    cues.extend(commands.into_iter().map(cue));
                    continue;
                }
                "carve" => Command::Carve(region(action)?),
                "fill" => kinds::fill(action)?,
                "clear_particles" => Command::ClearParticles(region(action)?),
                "start_emitter" => emitters.start(emitters.slot(action)?),
                "stop_emitter" => Command::StopEmitter(emitters.slot(action)?),
                "explode" => things.explosion(action)?,
                "report_contacts" => Command::ReportContacts(action.flag()?),
                "stamp" => {
                    let patches = stamp(action, cast)?;
                    memory::grow(&mut cues, patches.len()).map_err(|it| action.fault(it))?;
                    cues.extend(patches.into_iter().map(Command::Stamp).map(cue));
                    continue;
                }
                "clear_shapes" if action.flag()? => Command::ClearSegments,
                "add_shape" => {
                    let segments = shapes::shape(action)?;
                    memory::grow(&mut cues, segments.len()).map_err(|it| action.fault(it))?;
                    cues.extend(segments.into_iter().map(Command::AddSegment).map(cue));
                    continue;
                }
                _ => {
                    if let Some((number, order)) = cast.order(action, things)? {
                        cues.push(Cue { tick, action: Action::Body(number, order) });
                    }
                    cues.extend(
                        rigging.action(action, things, cast)?.map(|action| Cue { tick, action }),
                    );
                    continue;
                }
            };
            cues.push(cue(command));
        }
        if cues.len() == before {
            return Err(event.fault(format!("does nothing; give one of {}", KEYS[1..].join(", "))));
        }
    }
    Ok(cues)
}

fn stamp(value: Value<'_>, cast: &mut Cast<'_>) -> Result<Vec<StampPatch>> {
    let table = value.table(&["mask", "at", "kind"])?;
    let (sprite, corner) = (cast.sprites.read(table.need("mask")?)?, table.need("at")?);
    let at = corner.vector(COORDINATE)?;
    let kind = kinds::of(&table)?;
    let mut patches = Vec::new();
    for patch in StampPatch::split(sprite.mask(), (at.x.floor(), at.y.floor()), kind) {
        memory::push(&mut patches, patch).map_err(|it| value.fault(it))?;
    }
    if patches.is_empty() {
        Err(corner.fault("puts all of the mask outside the world"))
    } else {
        Ok(patches)
    }
}

fn set_force(
    value: Value<'_>,
    scopes: &mut [Vec<Effect>],
    things: &mut Things,
) -> Result<Vec<Command>> {
    let force = forces::force(value, &["index"])?;
    let Some(last) = scopes.len().checked_sub(1) else {
        return Err(value.fault("the scene has no [[force]] to replace"));
    };
    let index = value.any_table()?.need("index")?.whole(0..=last as u8)?;
    let (old, new) = (&mut scopes[usize::from(index)], effects::of_force(value, index, things)?);
    let mut commands = vec![Command::SetForce(index, force)];
    if *old != new {
        commands.extend(old.iter().copied().map(Command::RemoveEffect));
        commands.extend(new.iter().copied().map(Command::AddEffect));
        *old = new;
    }
    Ok(commands)
}

/// A scene's emitters. Each has the slot of its place in the file.
pub(super) struct Emitters {
    /// With whether each runs from the start.
    list: Vec<(Emitter, bool)>,
    slots: BTreeMap<String, u16>,
}

impl Emitters {
    pub(super) fn read(root: &Table<'_>, things: &mut Things) -> Result<Self> {
        let (mut list, mut slots) = (Vec::new(), BTreeMap::new());
        for entry in root.list("emitter", Limits::MAX.emitters as usize)? {
            let (emitter, table) =
                (things.emitter(entry, &["name", "running", "follow"])?, entry.any_table()?);
            if let Some(name) = table.get("name")
                && slots.insert(name.text()?.into(), list.len() as u16).is_some()
            {
                return Err(name.fault("an earlier emitter has this name"));
            }
            memory::grow(&mut list, 1).map_err(|it| entry.fault(it))?;
            list.push((emitter, table.read("running", Value::flag)?.unwrap_or(true)));
        }
        Ok(Self { list, slots })
    }

    /// Their effects, once the bodies of tick 0 are known.
    pub(super) fn effects(root: &Table<'_>, cast: &Cast<'_>) -> Result<Vec<Effect>> {
        let mut list = Vec::new();
        for (entry, emitter) in root.list("emitter", usize::MAX)?.into_iter().zip(0..=u16::MAX) {
            let table = entry.any_table()?;
            memory::grow(&mut list, 2).map_err(|it| entry.fault(it))?;
            list.extend(
                table.read("cone", effects::cone)?.map(|cone| Effect::Cone { emitter, cone }),
            );
            if let Some(number) = table.read("follow", |value| cast.number(value))? {
                // A new world hands out its slots in order.
                let body = BodyId { index: number as u16, generation: 0 };
                list.push(Effect::Follow { emitter, body });
            }
        }
        Ok(list)
    }

    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    /// Starts those that run from tick 0.
    pub(super) fn running(&self) -> impl Iterator<Item = Command> {
        let running = self.list.iter().enumerate().filter(|(_, (_, running))| *running);
        running.map(|(slot, _)| self.start(slot as u16))
    }

    fn start(&self, slot: u16) -> Command {
        Command::SetEmitter(slot, self.list[usize::from(slot)].0)
    }

    fn slot(&self, value: Value<'_>) -> Result<u16> {
        let name = value.text()?;
        self.slots.get(name).copied().ok_or_else(|| {
            let hint = hint(name, self.slots.keys().map(String::as_str));
            value.fault(format!("no emitter is named `{}`; {hint}", excerpt(name)))
        })
    }
}
