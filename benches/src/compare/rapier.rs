//! The same work in rapier, at its fastest settings: one solver pass, and no rotation.

use std::hint::black_box;

use bitfall::Mask;
use bitfall_benches::worlds::{GRAVITY, RADIUS};
use rapier2d::prelude::*;

use crate::side::{Side, Thing};

/// Rapier counts in seconds.
const RATE: f32 = 60.0;

/// The forms in which rapier can take a level of pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// A collider for each rectangle of pixels.
    Boxes,
    /// Those rectangles in one collider.
    Compound,
    Voxels,
    /// The outline of the pixels, in straight stretches.
    Polyline,
}

pub(crate) struct Rapier(PhysicsWorld);

fn elastic(collider: ColliderBuilder) -> ColliderBuilder {
    collider.restitution(1.0).friction(0.0)
}

/// The centre and half size of each of a few rectangles that cover the mask.
fn rectangles(mask: Mask<'_>) -> Vec<(Vector, Vector)> {
    let (mut found, mut taken) = (Vec::new(), std::collections::HashSet::new());
    for (x, y) in solid_pixels(mask) {
        let open = |x, y| mask.is_solid(x, y) && !taken.contains(&(x, y));
        let width = (x..).take_while(|&x| open(x, y)).count() as i32;
        if width > 0 {
            let height = (y..).take_while(|&y| (x..x + width).all(|x| open(x, y))).count() as i32;
            taken.extend((x..x + width).flat_map(|x| (y..y + height).map(move |y| (x, y))));
            let half = Vector::new(width as f32, height as f32) / 2.0;
            found.push((Vector::new(x as f32, y as f32) + half, half));
        }
    }
    found
}

fn outline(mask: Mask<'_>) -> ColliderBuilder {
    let mut ends = Vec::new();
    for (out_x, out_y) in [(0, -1), (1, 0), (0, 1), (-1, 0)] {
        let (along_x, along_y) = (-out_y, out_x);
        let exposed = |x, y| mask.is_solid(x, y) && !mask.is_solid(x + out_x, y + out_y);
        for (x, y) in
            solid_pixels(mask).filter(|&(x, y)| exposed(x, y) && !exposed(x - along_x, y - along_y))
        {
            let length =
                (0..).take_while(|step| exposed(x + step * along_x, y + step * along_y)).count();
            let (out, along) = (
                Vector::new(out_x as f32, out_y as f32),
                Vector::new(along_x as f32, along_y as f32),
            );
            let start = Vector::new(x as f32, y as f32) + (Vector::ONE + out - along) / 2.0;
            ends.extend([start, start + along * length as f32]);
        }
    }
    let pairs = (0..ends.len() as u32).step_by(2).map(|first| [first, first + 1]).collect();
    ColliderBuilder::polyline(ends, Some(pairs))
}

fn solid_pixels(mask: Mask<'_>) -> impl Iterator<Item = (i32, i32)> {
    let all =
        (0..mask.height().into()).flat_map(move |y| (0..mask.width().into()).map(move |x| (x, y)));
    all.filter(move |&(x, y)| mask.is_solid(x, y))
}

impl Rapier {
    fn walled((width, height): (u16, u16), gravity: f32) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, gravity * RATE * RATE);
        // A larger length unit makes contacts ahead of time, which is slower and adds bounces.
        world.integration_parameters.normalized_max_linear_velocity = 256.0 * RATE;
        world.integration_parameters.num_solver_iterations = 1;
        let half = Vector::new(width.into(), height.into()) / 2.0;
        for side in [Vector::X, -Vector::X, Vector::Y, -Vector::Y] {
            let size = half * side.perp().abs() + Vector::splat(20.0);
            let wall =
                ColliderBuilder::cuboid(size.x, size.y).translation(half + (half + size) * side);
            world.colliders.insert(elastic(wall));
        }
        Self(world)
    }

    fn add(&mut self, things: &[Thing], ball: ColliderBuilder) {
        for &[x, y, vx, vy] in things {
            let body = RigidBodyBuilder::dynamic()
                .translation(Vector::new(x, y))
                .linvel(Vector::new(vx, vy) * RATE);
            self.0.insert(body.lock_rotations().can_sleep(false), elastic(ball.clone()));
        }
    }

    /// Small balls that pass through each other. Rapier sweeps any fast body against fixed ones.
    pub(crate) fn debris(mask: Mask<'_>, form: Form, things: &[Thing]) -> Self {
        let mut rapier = Self::walled((mask.width(), mask.height()), GRAVITY);
        let boxes = rectangles(mask).into_iter().map(|(center, half)| {
            (Pose::from_translation(center), SharedShape::cuboid(half.x, half.y))
        });
        let level = match form {
            Form::Boxes => {
                boxes.map(|(pose, shape)| ColliderBuilder::new(shape).position(pose)).collect()
            }
            Form::Compound => vec![ColliderBuilder::compound(boxes.collect())],
            Form::Polyline => vec![outline(mask)],
            Form::Voxels => {
                let pixels: Vec<_> = solid_pixels(mask).map(|(x, y)| IVector::new(x, y)).collect();
                vec![ColliderBuilder::voxels(Vector::ONE, &pixels)]
            }
        };
        for collider in level {
            rapier.0.colliders.insert(elastic(collider));
        }
        let groups =
            InteractionGroups::new(Group::GROUP_2, Group::GROUP_1, InteractionTestMode::And);
        rapier.add(things, ColliderBuilder::ball(0.25).collision_groups(groups));
        rapier
    }

    /// With no continuous collision, which such slow discs do not need.
    pub(crate) fn discs(size: (u16, u16), things: &[Thing]) -> Self {
        let mut rapier = Self::walled(size, 0.0);
        rapier.0.integration_parameters.max_ccd_substeps = 0;
        rapier.add(things, ColliderBuilder::ball(RADIUS as f32));
        rapier
    }

    /// A snapshot and a restore, by cloning the parts that hold state.
    pub(crate) fn roll_back_by_clone(&mut self) {
        let PhysicsWorld { islands, broad_phase, narrow_phase, bodies, colliders, .. } =
            &mut self.0;
        let snapshot = black_box((
            islands.clone(),
            broad_phase.clone(),
            narrow_phase.clone(),
            bodies.clone(),
            colliders.clone(),
        ));
        (*islands, *broad_phase, *narrow_phase, *bodies, *colliders) = snapshot.clone();
    }

    /// A snapshot and a restore, through bytes.
    pub(crate) fn roll_back_by_bytes(&mut self) {
        let snapshot = postcard::to_allocvec(&self.0).expect("rapier's state has a size");
        self.0 = postcard::from_bytes(black_box(&snapshot)).expect("rapier reads its own state");
    }
}

impl Side for Rapier {
    fn step(&mut self) {
        self.0.step();
    }

    fn things(&mut self) -> Vec<Thing> {
        let thing = |body: &RigidBody| {
            [
                body.translation().x,
                body.translation().y,
                body.linvel().x / RATE,
                body.linvel().y / RATE,
            ]
        };
        self.0.bodies.iter().map(|(_, body)| thing(body)).collect()
    }
}
