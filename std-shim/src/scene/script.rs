//! The events of a scene, as commands for a running world.

use bitfall::memory::Access;
use bitfall::time::Retime;
use bitfall::{BodyId, Command, JointId, Shape, SpritePatch, World};

use super::bodies::{Actor, Order};
use super::error::excerpt;
use super::joints::JointOrder;
use super::{Action, Cue, Scene, SceneError};

/// By number: what the world calls each body and joint that has been added, and each polygon.
#[derive(Clone, Debug)]
pub(super) struct Ids {
    pub(super) bodies: Vec<Option<BodyId>>,
    pub(super) joints: Vec<Option<JointId>>,
    pub(super) shapes: Vec<Shape>,
}

/// The events of a scene that are still to come.
#[derive(Clone, Debug)]
pub struct Script<'a> {
    scene: &'a Scene,
    cues: &'a [Cue],
    retime: Retime,
    ids: Ids,
    /// What the newest body still lacks, such as its sprite, last first.
    patches: Vec<Command>,
    skipped: Vec<SceneError>,
}

impl<'a> Script<'a> {
    pub(super) fn new(scene: &'a Scene, retime: Retime, ids: Ids) -> Self {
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
                Action::Joint(number, order) => self.give_joint(cue.tick, number, order, world),
                Action::Chain(number) => {
                    let chain = self.scene.rigging.ropes[number].chain(&self.ids.bodies, world);
                    chain
                        .map(Command::AddChain)
                        .or_else(|| self.skip(cue.tick, "a body of chain", None, number))
                }
            };
        }
        command.map(|command| self.retime.command(command, world))
    }

    /// The id of the body of this [number](Scene::body_number), once it has been spawned.
    pub fn body(&self, number: usize) -> Option<BodyId> {
        *self.ids.bodies.get(number)?
    }

    /// The tick before whose step the next event is due.
    pub fn next_tick(&self) -> Option<u32> {
        self.cues.first().map(|cue| self.retime.ticks(cue.tick))
    }

    /// A warning for each action so far that was skipped, because its body or joint had gone.
    pub fn skipped(&self) -> &[SceneError] {
        &self.skipped
    }

    fn skip(
        &mut self,
        tick: u32,
        thing: &str,
        name: Option<&str>,
        number: usize,
    ) -> Option<Command> {
        let name = name.map_or(number.to_string(), |name| format!("`{}`", excerpt(name)));
        let cause =
            format!("an event of tick {tick} is skipped: {thing} {name} is not in the world");
        self.skipped.push(SceneError::new(&self.scene.name, cause));
        None
    }

    fn give_joint(
        &mut self,
        tick: u32,
        number: usize,
        order: JointOrder,
        world: &World<'_, impl Access>,
    ) -> Option<Command> {
        let link = &self.scene.rigging.links[number];
        let id =
            self.ids.joints.get(number).copied().flatten().filter(|&id| world.joint(id).is_ok());
        let (command, lacking) = match order {
            JointOrder::Add => {
                let joint = link.joint(&self.ids.bodies, world);
                self.ids.joints.push(joint.and(world.next_joint_id()));
                (joint.map(Command::AddJoint), "a body of joint")
            }
            JointOrder::Remove => (id.map(Command::RemoveJoint), "joint"),
            JointOrder::SetMotor(motor) => (id.map(|id| Command::SetMotor(id, motor)), "joint"),
            JointOrder::SetTarget(target) => (id.map(|id| Command::SetTarget(id, target)), "joint"),
        };
        command.or_else(|| self.skip(tick, lacking, link.name.as_deref(), number))
    }

    fn give(
        &mut self,
        tick: u32,
        number: usize,
        order: Order,
        world: &World<'_, impl Access>,
    ) -> Option<Command> {
        let actor @ Actor { sprite, name, walk, .. } = &self.scene.actors[number];
        let id = match order {
            Order::Spawn => {
                self.ids.bodies.push(world.next_body_id());
                self.ids.bodies[number]
            }
            _ => self.ids.bodies[number].filter(|&id| world.body(id).is_ok()),
        };
        let Some(id) = id else { return self.skip(tick, "body", name.as_deref(), number) };
        Some(match order {
            Order::Spawn => {
                let patches = sprite.iter().flat_map(|sprite| SpritePatch::split(sprite.mask()));
                self.patches.extend(patches.map(|patch| Command::PatchSprite(id, patch)));
                self.patches.extend(walk.map(|walk| Command::SetWalk(id, Some(walk))));
                self.patches.reverse();
                Command::SpawnBody(actor.body_with(&self.ids.shapes))
            }
            Order::Despawn => Command::DespawnBody(id),
            Order::Steer(direction) => Command::Steer(id, direction),
            Order::SetVelocity(velocity) => Command::SetVelocity(id, velocity),
            Order::Impulse(amount) => Command::Impulse(id, amount),
            Order::Teleport(position) => Command::Teleport(id, position),
            Order::Shatter(debris) => Command::Shatter(id, debris),
            Order::Jump(speed) => Command::Jump(id, speed),
            Order::CutJump => Command::CutJump(id),
            Order::SetSpin(spin) => Command::SetSpin(id, spin),
            Order::SetTorque(torque) => Command::SetTorque(id, torque),
            Order::ImpulseAt(amount, at) => Command::ImpulseAt(id, amount, at),
            Order::Drop => Command::DropThrough(id),
        })
    }
}
