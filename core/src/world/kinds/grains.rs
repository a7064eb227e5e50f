//! Particles among sand and water: settling into pixels, being covered, and being slowed.

use crate::dynamics::event::{Cause, EventQueue};
use crate::dynamics::force::MaterialSlot;
use crate::dynamics::particle::flight::die;
use crate::dynamics::particle::store::{ColumnsMut, Row, Status};
use crate::math::Vec2;
use crate::terrain::ESCAPE_REACH;
use crate::terrain::kinds::tiles::{SHAKEN, Tile};
use crate::terrain::kinds::{Flow, Step};
use crate::terrain::trace::nearest_in_pixel;
use crate::value::kind::Kind;

pub(super) struct Grains<'a> {
    pub(super) flow: Flow<'a>,
    pub(super) materials: &'a [MaterialSlot],
    /// Against gravity, along an axis.
    pub(super) up: Step,
    /// Whether a segment is between two points. It is asked only if the flow has barriers.
    pub(super) separate: &'a dyn Fn(Vec2, Vec2) -> bool,
}

fn cell(row: &Row) -> Step {
    Step { x: row.position.x.floor(), y: row.position.y.floor() }
}

impl Grains<'_> {
    /// Marks those that settle as dead.
    pub(super) fn meet(&mut self, columns: &mut ColumnsMut<'_>, events: &mut EventQueue<'_>) {
        if self.materials.iter().any(|slot| slot.material.settles().is_some()) {
            columns.update(|row| {
                if self.settle(row).is_some() {
                    die(row, Cause::Settled, events);
                }
            });
        }
        columns.update(|row| {
            if row.status != Status::DEAD {
                self.feel(row);
            }
        });
    }

    /// Makes a pixel of a particle that is at rest, or of a drop that has reached water.
    #[inline]
    fn settle(&mut self, row: &Row) -> Option<()> {
        let kind = MaterialSlot::of(self.materials, row.status.material()).material.settles()?;
        let joins = kind == Kind::Water && self.flow.kind(cell(row)) == Kind::Water;
        (row.status.is_resting() || joins).then(|| self.place(row, kind))?
    }

    /// Its own pixel may reach into a body, or have its centre beyond a segment, so it also tries
    /// those above and beside that, and then the top of any sand that it is under.
    #[inline(never)]
    fn place(&mut self, row: &Row, kind: Kind) -> Option<()> {
        let (own, up) = (cell(row), self.up);
        let side = if row.position.x.raw() & 0x8000 == 0 { -up.turned() } else { up.turned() };
        let is_open = |at| matches!(self.flow.kind(at), Kind::Free | Kind::Water);
        let fits = |&at: &Step| {
            let is_clear = self.flow.barriers.is_none_or(|it| {
                !(self.separate)(row.position, at.center())
                    && (kind == Kind::Water || it.covered(at, 1 << 63) == 0)
            });
            self.flow.contains(at) && is_open(at) && is_clear
        };
        is_open(own).then_some(())?;
        let above = || self.flow.beyond(own, up, i32::MAX, |it| it == Kind::Sand).filter(fits);
        let at = [own, own + up, own + side, own + -side].into_iter().find(fits).or_else(above)?;
        if self.flow.kind(at) == Kind::Water {
            let surface =
                self.flow.beyond(at, up, i32::MAX, |it| matches!(it, Kind::Water | Kind::Sand))?;
            self.flow.put(surface, Kind::Water);
        }
        self.flow.put(at, kind);
        Some(())
    }

    #[inline]
    fn feel(&self, row: &mut Row) {
        let at = cell(row);
        if row.status.is_resting() {
            if !self.flow.tiles.has(Tile::of(at.x, at.y), SHAKEN) {
                return;
            }
            row.status.set_resting(false);
        }
        match self.flow.kind(at) {
            Kind::Sand => self.lift(row),
            Kind::Water => {
                let material = MaterialSlot::of(self.materials, row.status.material()).material;
                // Twice what a body loses, since it is all surface.
                let kept = material.water_drag().complement();
                row.velocity = row.velocity * kept * kept;
            }
            _ => {}
        }
    }

    /// Takes one that sand has covered the shortest way out along an axis, and through nothing but
    /// sand. With no such way it waits there.
    #[inline(never)]
    fn lift(&self, row: &mut Row) {
        let (from, up) = (cell(row), self.up);
        let settles = MaterialSlot::of(self.materials, row.status.material()).material.settles();
        let exit = |step: Step| {
            let reach = if step == up && settles.is_some() { i32::MAX } else { ESCAPE_REACH };
            let to = self.flow.beyond(from, step, reach, |kind| kind == Kind::Sand)?;
            let point = nearest_in_pixel(row.position, to.x, to.y);
            let is_clear = self.flow.barriers.is_none_or(|it| {
                !(self.separate)(row.position, point) && it.covered(to, 1 << 63) == 0
            });
            is_clear.then_some(point)
        };
        let exits = [up, up.turned(), -up.turned(), -up].into_iter().filter_map(exit);
        match exits.min_by_key(|point| point.plus(-row.position).max_abs()) {
            Some(point) => row.position = point,
            None => {
                row.velocity = Vec2::ZERO;
                row.status.set_resting(true);
            }
        }
    }
}
