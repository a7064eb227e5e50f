//! The events of a scene, as commands for a running world.

use bitfall::memory::Access;
use bitfall::time::Retime;
use bitfall::{BodyId, Command, SpritePatch, World};

use super::bodies::{Actor, Order};
use super::error::excerpt;
use super::{Action, Cue, Scene, SceneError};

/// The events of a scene that are still to come.
#[derive(Clone, Debug)]
pub struct Script<'a> {
    scene: &'a Scene,
    cues: &'a [Cue],
    retime: Retime,
    /// By number: each body that has been spawned.
    ids: Vec<Option<BodyId>>,
    /// What the newest body still lacks, such as its sprite, last first.
    patches: Vec<Command>,
    skipped: Vec<SceneError>,
}

impl<'a> Script<'a> {
    pub(super) fn new(scene: &'a Scene, retime: Retime, ids: Vec<Option<BodyId>>) -> Self {
        Self { scene, cues: &scene.cues, retime, ids, patches: Vec::new(), skipped: Vec::new() }
    }

    /// Whether no events are left.
    pub fn is_empty(&self) -> bool {
        self.cues.is_empty() && self.patches.is_empty()
    }

    /// The next command that is due before `world` steps, at the rate of the run. Apply it before
    /// asking for another: a command depends on the forces and the bodies of the moment.
    pub fn next_due(&mut self, world: &World<'_, impl Access>) -> Option<Command> {
        let mut command = self.patches.pop();
        while command.is_none() {
            let (cue, later) = self.cues.split_first()?;
            if self.retime.ticks(cue.tick) > world.tick() {
                break;
            }
            self.cues = later;
            command = match cue.action {
                Action::World(command) => Some(command),
                Action::Body(number, order) => self.give(cue.tick, number, order, world),
            };
        }
        command.map(|command| self.retime.command(command, world))
    }

    /// The id of the body of this [number](Scene::body_number), once it has been spawned.
    pub fn body(&self, number: usize) -> Option<BodyId> {
        *self.ids.get(number)?
    }

    /// The tick before whose step the next event is due.
    pub fn next_tick(&self) -> Option<u32> {
        self.cues.first().map(|cue| self.retime.ticks(cue.tick))
    }

    /// A warning for each action so far that was skipped, because its body had gone.
    pub fn skipped(&self) -> &[SceneError] {
        &self.skipped
    }

    fn give(
        &mut self,
        tick: u32,
        number: usize,
        order: Order,
        world: &World<'_, impl Access>,
    ) -> Option<Command> {
        let Actor { body, sprite, name, walk } = &self.scene.actors[number];
        let id = match order {
            Order::Spawn => {
                self.ids.push(world.next_body_id());
                self.ids[number]
            }
            _ => self.ids[number].filter(|&id| world.body(id).is_ok()),
        };
        let Some(id) = id else {
            let name = name.as_deref().map_or(number.to_string(), |n| format!("`{}`", excerpt(n)));
            let cause =
                format!("an event of tick {tick} is skipped: body {name} is not in the world");
            self.skipped.push(SceneError::new(&self.scene.name, cause));
            return None;
        };
        Some(match order {
            Order::Spawn => {
                let patches = sprite.iter().flat_map(|sprite| SpritePatch::split(sprite.mask()));
                self.patches.extend(patches.map(|patch| Command::PatchSprite(id, patch)));
                self.patches.extend(walk.map(|walk| Command::SetWalk(id, Some(walk))));
                self.patches.reverse();
                Command::SpawnBody(*body)
            }
            Order::Despawn => Command::DespawnBody(id),
            Order::Steer(direction) => Command::Steer(id, direction),
            Order::SetVelocity(velocity) => Command::SetVelocity(id, velocity),
            Order::Impulse(amount) => Command::Impulse(id, amount),
            Order::Teleport(position) => Command::Teleport(id, position),
            Order::Shatter(debris) => Command::Shatter(id, debris),
            Order::Jump(speed) => Command::Jump(id, speed),
            Order::CutJump => Command::CutJump(id),
            Order::Drop => Command::DropThrough(id),
        })
    }
}
