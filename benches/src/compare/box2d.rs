//! The same work in Box2D, on one thread, with AVX2, no rotation and no sleep.

#![allow(unsafe_code, reason = "Box2D is a C library")]

use bitfall_benches::worlds::RADIUS;
use boxdd_sys::ffi::*;

use crate::side::{Side, Thing};

/// Box2D counts in seconds and metres, and is tuned for things of about a metre.
const RATE: f32 = 60.0;
const PIXELS_A_METRE: f32 = 8.0;

/// A fall of 0.25 px a tick each tick is 11 g at that scale. To bear it, Box2D gets twice its
/// default substeps and contact stiffness.
const SUBSTEPS: i32 = 8;
const CONTACT_HERTZ: f32 = 60.0;

pub(crate) struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
}

fn metres(x: f32, y: f32) -> b2Vec2 {
    b2Vec2 { x: x / PIXELS_A_METRE, y: y / PIXELS_A_METRE }
}

impl Box2d {
    /// Discs with no bounce or friction, between four walls.
    pub(crate) fn pit((width, height): (u16, u16), gravity: f32, things: &[Thing]) -> Self {
        let (x, y) = (f32::from(width) / 2.0, f32::from(height) / 2.0);
        // SAFETY: each definition starts from Box2D's default, and each id is one that it just gave.
        unsafe {
            let world = b2CreateWorld(&b2WorldDef {
                gravity: metres(0.0, gravity * RATE * RATE),
                contactHertz: CONTACT_HERTZ,
                enableSleep: false,
                ..b2DefaultWorldDef()
            });
            let mut smooth = b2DefaultShapeDef();
            smooth.material.friction = 0.0;
            for (across, down) in [(-1.0, 1.0), (3.0, 1.0), (1.0, -1.0), (1.0, 3.0)] {
                let wall =
                    b2BodyDef { position: metres(across * x, down * y), ..b2DefaultBodyDef() };
                let half = metres(x, y);
                b2CreatePolygonShape(
                    b2CreateBody(world, &wall),
                    &smooth,
                    &b2MakeBox(half.x, half.y),
                );
            }
            let disc =
                b2Circle { center: metres(0.0, 0.0), radius: RADIUS as f32 / PIXELS_A_METRE };
            let add = |&[x, y, vx, vy]: &Thing| {
                let mut body = b2DefaultBodyDef();
                (body.type_, body.motionLocks.angularZ) = (b2BodyType_b2_dynamicBody, true);
                (body.position, body.linearVelocity) = (metres(x, y), metres(vx * RATE, vy * RATE));
                let id = b2CreateBody(world, &body);
                b2CreateCircleShape(id, &smooth, &disc);
                id
            };
            Self { world, bodies: things.iter().map(add).collect() }
        }
    }

    pub(crate) fn awake(&self) -> usize {
        // SAFETY: the world lives until `drop`.
        unsafe { b2World_GetAwakeBodyCount(self.world) as usize }
    }
}

impl Side for Box2d {
    fn step(&mut self) {
        // SAFETY: the world lives until `drop`.
        unsafe { b2World_Step(self.world, 1.0 / RATE, SUBSTEPS) }
    }

    fn things(&mut self) -> Vec<Thing> {
        let thing = |&id: &b2BodyId| {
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
