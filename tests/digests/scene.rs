//! Small random scenes, drawn in whole numbers so that every machine gets the same ones.
//!
//! A change here changes digests that a release has fixed. Add a new kind of scene instead.

use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_tests::drawing::Drawing;

pub(crate) const SIDE: i32 = 96;

pub(crate) struct Lots {
    pub(crate) random: Random,
    /// Whether most bodies rotate.
    pub(crate) rotation: bool,
}

pub(crate) fn at(x: i32, y: i32) -> Vec2 {
    Vec2::from_int(x, y)
}

pub(crate) fn hundredths(count: i32) -> Scalar {
    Scalar::from_ratio(count, 100)
}

impl Lots {
    pub(crate) fn one_in(&mut self, odds: u32) -> bool {
        self.random.below(odds) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.random.below(all.len() as u32) as usize]
    }

    pub(crate) fn whole(&mut self, low: i32, high: i32) -> i32 {
        low + self.random.below((high - low + 1) as u32) as i32
    }

    /// Between two counts of hundredths.
    pub(crate) fn between(&mut self, low: i32, high: i32) -> Scalar {
        hundredths(low) + hundredths(high - low) * self.random.share()
    }

    /// Of up to so many hundredths on each axis.
    pub(crate) fn vector(&mut self, most: i32) -> Vec2 {
        Vec2::new(self.between(-most, most), self.between(-most, most))
    }

    pub(crate) fn point(&mut self) -> Vec2 {
        at(SIDE / 2, SIDE / 2) + self.vector(44 * SIDE)
    }

    pub(crate) fn spin(&mut self, most: i32) -> Angle {
        Angle::from_turns(self.between(-most, most))
    }

    pub(crate) fn gravity(&mut self) -> Gravity {
        let (tilted, any) =
            (Vec2::new(self.between(-15, 15), self.between(5, 35)), self.vector(30));
        let down = Gravity::DEFAULT.acceleration();
        Gravity::new(self.pick(&[down, down, down, tilted, tilted, any]), MAX_SPEED)
    }

    fn material(&mut self) -> Material {
        let [bounce, friction, rolling] = [(); 3].map(|()| self.random.share());
        let (low, grip) = (bounce * Share::HALF, self.between(10, 120));
        Material::new()
            .with_bounce(self.pick(&[Share::ZERO, low, low, bounce, Share::ONE]))
            .with_friction(self.pick(&[Share::ZERO, friction, friction, friction, Share::ONE]))
            .with_grip(self.pick(&[Scalar::ZERO, grip, grip, grip]))
            .with_rolling(self.pick(&[Share::ZERO, rolling * rolling * rolling]))
            .with_density(self.between(20, 200))
    }

    /// Hills, stairs, pegs, a thin diamond or slots.
    fn terrain(&mut self) -> Drawing {
        let (form, pitch, shift) = (self.whole(0, 4), self.whole(9, 30), self.whole(0, 40));
        Drawing::new(SIDE as u16, SIDE as u16, |x, y| match form {
            0 => y > 74 + ((x + shift) % (2 * pitch) - pitch).pow(2) * 16 / pitch.pow(2),
            1 => y > 90 - (x + shift) / pitch % 4 * 3,
            2 => y > 50 && (x + shift + y / 12 * 7) % pitch < 1 + shift % 3 && y % 12 < 2,
            3 => (x - 48).abs() + (y - 40).abs() == 50,
            _ => y > 70 && (x + shift) % pitch > 4 + (SIDE - y) / 5,
        })
    }

    /// A vee, a bowl with a peg, or ledges that are one-way.
    fn segments(&mut self) -> Vec<Segment> {
        let notch = at(self.whole(20, 70), self.whole(80, 94));
        match self.whole(0, 2) {
            0 => Segment::polyline(&[at(0, 50), notch, at(SIDE, 66)]).collect(),
            1 => [46, 5].map(|it| Segment::circle(at(48, 48), Scalar::from_int(it))).into(),
            _ => (0..4)
                .map(|nth| {
                    let (from, way) =
                        (at(8 + 20 * nth, 56 + 9 * nth), at(18, self.whole(-1, 1) * 5));
                    Segment::new(from, from + way).with_one_way(self.one_in(2))
                })
                .collect(),
        }
    }

    /// A world with three materials, any level, and usually gravity.
    pub(crate) fn level(&mut self, has_kinds: bool) -> HeapStorage {
        let limits = Limits::new().with_bodies(40).with_sprite_bytes(400).with_segments(4);
        let limits = limits.with_events(600).with_walkers(4).with_overlaps(40);
        let spare = if self.rotation { 40 } else { 0 };
        let wrapping = Edges::new(Edge::Wrap, Edge::Wrap, Edge::Free, Edge::Wall);
        let edges = self.pick(&[Edges::Wall, Edges::Wall, Edges::Wall, Edges::Open, wrapping]);
        let (terrain, form) = (self.terrain(), self.whole(0, 5));
        let mask = if form < 3 { terrain.mask() } else { Mask::EMPTY };
        let terrain = match form {
            _ if has_kinds => Terrain::Kinds(mask),
            0..3 => Terrain::Writable(mask),
            _ => Terrain::None,
        };
        let setup =
            Setup::new(SIDE as u16, SIDE as u16, limits.with_joints(spare).with_polygons(spare));
        let mut storage = HeapStorage::new(&setup.with_terrain(terrain).with_edges(edges)).unwrap();
        let mut world = storage.world();
        for _ in 0..3 {
            world.add_material(self.material()).unwrap();
        }
        if !self.one_in(8) {
            world.add_force(self.gravity()).unwrap();
        }
        if self.one_in(6) {
            world.add_force(Wind::new(self.vector(300), Share::from_ratio(1, 16))).unwrap();
        }
        for segment in self.segments().into_iter().filter(|_| (2..5).contains(&form)) {
            world.add_segment(segment).unwrap();
        }
        storage
    }

    fn polygon(&mut self, world: &mut World<'_>) -> Option<Shape> {
        let (count, size) = (self.whole(3, 8), [self.between(300, 600), self.between(150, 500)]);
        let corner = |nth: i32| {
            let angle = Angle::from_raw(((nth * 65_536 + self.whole(0, 25_000)) / count) as u16);
            Vec2::new(angle.cos() * size[0], angle.sin() * size[1])
        };
        world.add_polygon(Polygon::new(&(0..count).map(corner).collect::<Vec<_>>()).ok()?).ok()
    }

    /// Of any shape, up to 12 px across.
    pub(crate) fn body(&mut self, world: &mut World<'_>, position: Vec2) -> Body {
        let size = Vec2::new(self.between(300, 900), self.between(200, 800));
        let rotates = self.rotation && !self.one_in(5);
        let shape = match self.whole(0, 7) {
            0..3 => Shape::Disc(size.x * Share::HALF),
            3 => Shape::Box(Vec2::new(hundredths(1100), self.between(40, 200))),
            4 | 5 if rotates => self.polygon(world).unwrap_or(Shape::Box(size)),
            4 => Shape::Sprite { width: 6, height: 4 },
            _ => Shape::Box(size),
        };
        let heavy = self.pick(&[None, None, None, Some(3), Some(20), Some(100)]);
        Body::new(shape, position, MaterialId(self.whole(0, 2) as u8))
            .with_rotates(rotates)
            .with_angle(self.spin(50))
            .with_mass(heavy.map(Scalar::from_int))
    }

    /// `None` if there is no room.
    pub(crate) fn spawn(&mut self, world: &mut World<'_>, body: Body) -> Option<BodyId> {
        let (id, pixels) = (world.spawn_body(body).ok()?, self.random.next_u32() | 0x3030_3030);
        if matches!(body.shape, Shape::Sprite { .. }) {
            world.set_sprite(id, Mask::new(6, 4, &pixels.to_le_bytes()).unwrap()).unwrap();
        }
        Some(id)
    }

    /// So many bodies on a loose grid.
    pub(crate) fn scatter(&mut self, world: &mut World<'_>, columns: i32, count: i32) {
        for nth in 0..count {
            let place = at(54 - 6 * columns + nth % columns * 12, 14 + nth / columns * 11);
            let body = self.body(world, place).with_velocity(self.vector(100));
            self.spawn(world, body);
        }
    }

    pub(crate) fn any_body(&mut self, world: &World<'_>) -> Option<(BodyId, Body)> {
        world.bodies().nth(self.random.below(world.bodies().count().max(1) as u32) as usize)
    }
}
