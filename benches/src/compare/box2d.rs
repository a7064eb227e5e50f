//! A world's copy in Box2D, on one thread, with AVX2 and no sleep.

#![allow(unsafe_code, reason = "Box2D is a C library")]

use std::f32::consts::TAU;

use bitfall::{Angle, Body, BodyId, JointKind, Material, MaterialId, Shape, Vec2, World, draw};
use bitfall_benches::worlds::GRAVITY_OF_HEAPS;
use boxdd_sys::ffi::*;

use crate::side::{Side, Thing};

/// Box2D counts in seconds and metres, and is tuned for things of about a metre.
const RATE: f32 = 60.0;
const PIXELS_A_METRE: f32 = 8.0;

/// A fall of 0.25 px a tick each tick is 11 g at that scale. To bear it, Box2D gets twice its
/// default substeps and contact stiffness.
const SUBSTEPS: i32 = 8;
const CONTACT_HERTZ: f32 = 60.0;

/// Its joints get the most that it allows, a quarter of the rate of its substeps.
const JOINT_HERTZ: f32 = f32::MAX;

const UNTURNED: b2Rot = b2Rot { c: 1.0, s: 0.0 };

pub(crate) struct Box2d {
    world: b2WorldId,
    ground: b2BodyId,
    bodies: Vec<(BodyId, b2BodyId)>,
    joints: Vec<b2JointId>,
    /// How many steps it takes for a tick, and how many substeps in each.
    pub(crate) steps: u8,
    pub(crate) substeps: i32,
}

fn metres(vector: Vec2) -> b2Vec2 {
    b2Vec2 { x: vector.x.to_f32() / PIXELS_A_METRE, y: vector.y.to_f32() / PIXELS_A_METRE }
}

/// A velocity, or with `power` 2 an acceleration.
fn timed(vector: Vec2, power: i32) -> b2Vec2 {
    let b2Vec2 { x, y } = metres(vector);
    b2Vec2 { x: x * RATE.powi(power), y: y * RATE.powi(power) }
}

fn surface(material: &Material) -> b2ShapeDef {
    // SAFETY: it only returns a value.
    let mut shape = unsafe { b2DefaultShapeDef() };
    shape.material.friction = material.grip().to_f32();
    shape.material.restitution = material.bounce().to_f64() as f32;
    shape.material.rollingResistance = material.rolling().to_f64() as f32;
    shape
}

impl Box2d {
    /// Copies the walls, segments, bodies and plain hinges of a world with one material and
    /// [`GRAVITY_OF_HEAPS`]. Each body starts unturned, with its shape turned.
    pub(crate) fn of(ours: &World<'_>) -> Self {
        let material = ours.material(MaterialId(0)).expect("a material");
        let (size, surface) = (ours.size(), surface(&material));
        let half = metres(Vec2::from_int(i32::from(size.0) / 2, i32::from(size.1) / 2));
        // SAFETY: each definition starts from Box2D's default, and each id is one that it just gave.
        let mut copy = unsafe {
            let world = b2CreateWorld(&b2WorldDef {
                gravity: timed(GRAVITY_OF_HEAPS, 2),
                contactHertz: CONTACT_HERTZ,
                enableSleep: false,
                ..b2DefaultWorldDef()
            });
            let ground = b2CreateBody(world, &b2DefaultBodyDef());
            for (across, down) in [(-1.0, 1.0), (3.0, 1.0), (1.0, -1.0), (1.0, 3.0)] {
                let center = b2Vec2 { x: across * half.x, y: down * half.y };
                let wall = b2MakeOffsetBox(half.x, half.y, center, UNTURNED);
                b2CreatePolygonShape(ground, &surface, &wall);
            }
            for segment in ours.segments() {
                let line = b2Segment { point1: metres(segment.from), point2: metres(segment.to) };
                b2CreateSegmentShape(ground, &surface, &line);
            }
            Self {
                world,
                ground,
                bodies: Vec::new(),
                joints: Vec::new(),
                steps: 1,
                substeps: SUBSTEPS,
            }
        };
        for ((id, body), figure) in ours.bodies().zip(draw::bodies(ours)) {
            let mass = body.mass.unwrap_or(material.mass()).to_f32();
            let made = copy.add_body(&body, figure.corners(), &surface, mass);
            copy.bodies.push((id, made));
        }
        for (_, state) in ours.joints() {
            assert_eq!(state.joint.kind, JointKind::hinge(None, None));
            copy.add_hinge([Some(state.joint.a), state.joint.b], state.joint.from);
        }
        copy
    }

    fn add_body(&self, body: &Body, corners: &[Vec2], surface: &b2ShapeDef, mass: f32) -> b2BodyId {
        let corners: Vec<_> = corners.iter().map(|&it| metres(it - body.position)).collect();
        // SAFETY: as in `of`. The hull is given as many points as there are.
        unsafe {
            let mut definition = b2DefaultBodyDef();
            definition.type_ = b2BodyType_b2_dynamicBody;
            definition.motionLocks.angularZ = !body.rotates;
            definition.position = metres(body.position);
            definition.linearVelocity = timed(body.velocity, 1);
            definition.angularVelocity = Angle::ZERO.turns_to(body.spin).to_f32() * TAU * RATE;
            let id = b2CreateBody(self.world, &definition);
            if let Shape::Disc(radius) = body.shape {
                let radius = radius.to_f32() / PIXELS_A_METRE;
                b2CreateCircleShape(id, surface, &b2Circle { center: metres(Vec2::ZERO), radius });
            } else {
                assert!(body.rotates, "an upright box has no corners to copy");
                let hull = b2ComputeHull(corners.as_ptr(), corners.len() as i32);
                b2CreatePolygonShape(id, surface, &b2MakePolygon(&hull, 0.0));
            }
            let mut data = b2Body_GetMassData(id);
            (data.rotationalInertia, data.mass) = (data.rotationalInertia * mass / data.mass, mass);
            b2Body_SetMassData(id, data);
            id
        }
    }

    fn add_hinge(&mut self, ends: [Option<BodyId>; 2], at: Vec2) {
        let copy_of = |id| self.bodies.iter().find(|it| Some(it.0) == id).map(|it| it.1);
        let [a, b] = ends.map(|id| copy_of(id).unwrap_or(self.ground));
        // SAFETY: as in `of`.
        unsafe {
            let mut hinge = b2DefaultRevoluteJointDef();
            hinge.base.constraintHertz = JOINT_HERTZ;
            (hinge.base.bodyIdA, hinge.base.bodyIdB) = (a, b);
            hinge.base.localFrameA.p = b2Body_GetLocalPoint(a, metres(at));
            hinge.base.localFrameB.p = b2Body_GetLocalPoint(b, metres(at));
            self.joints.push(b2CreateRevoluteJoint(self.world, &hinge));
        }
    }

    pub(crate) fn awake(&self) -> usize {
        // SAFETY: the world lives until `drop`.
        unsafe { b2World_GetAwakeBodyCount(self.world) as usize }
    }

    /// How far each joint has come apart, in pixels.
    pub(crate) fn separations(&self) -> impl Iterator<Item = f32> {
        // SAFETY: no joint is destroyed before its world.
        self.joints.iter().map(|&id| unsafe { b2Joint_GetLinearSeparation(id) } * PIXELS_A_METRE)
    }
}

impl Side for Box2d {
    fn step(&mut self) {
        for _ in 0..self.steps {
            // SAFETY: the world lives until `drop`.
            unsafe { b2World_Step(self.world, 1.0 / (RATE * f32::from(self.steps)), self.substeps) }
        }
    }

    fn things(&mut self) -> Vec<Thing> {
        let thing = |&(_, id): &(BodyId, b2BodyId)| {
            // SAFETY: no body is destroyed before its world.
            let (at, speed) = unsafe { (b2Body_GetPosition(id), b2Body_GetLinearVelocity(id)) };
            [at.x, at.y, speed.x / RATE, speed.y / RATE].map(|part| part * PIXELS_A_METRE)
        };
        self.bodies.iter().map(thing).collect()
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing uses the world or its bodies after this.
        unsafe { b2DestroyWorld(self.world) }
    }
}
