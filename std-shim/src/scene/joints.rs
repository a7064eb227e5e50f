//! `[[joint]]` and `[[chain]]`, and the actions of events that concern them.

use std::collections::BTreeMap;

use bitfall::memory::Access;
use bitfall::{
    Anchor, BodyId, Chain, Joint, JointError, JointKind, Limits, Motor, Scalar, Spring, Vec2, World,
};

use super::bodies::{Cast, SIDE};
use super::error::{Result, excerpt, hint};
use super::things::Things;
use super::value::{Bounds, COORDINATE, LENGTH, Table, Value};
use super::{Action, materials};
use crate::memory;

const SHARED: [&str; 6] = ["type", "a", "b", "break_at", "collides", "name"];
const CHAIN_KEYS: &[&str] = &[
    "from",
    "to",
    "links",
    "start",
    "end",
    "thickness",
    "sag",
    "material",
    "mass",
    "break_at",
    "layers",
    "mask",
];
const SPIN: Bounds = -0.5..=0.5;

/// A joint as a scene describes it, with its bodies by number.
#[derive(Clone, Debug)]
pub(super) struct Link {
    kind: JointKind,
    bodies: (usize, Option<usize>),
    /// `None` for the centre of the body.
    points: [Option<Vec2>; 2],
    break_at: Option<Scalar>,
    collides: bool,
    pub(super) name: Option<Box<str>>,
}

/// A chain, and the numbers of the bodies that hold its ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rope {
    pub(super) chain: Chain,
    holders: [Option<usize>; 2],
}

/// What an event does to a joint.
#[derive(Clone, Copy, Debug)]
pub(super) enum JointOrder {
    Add,
    Remove,
    SetMotor(Option<Motor>),
    SetTarget(Vec2),
}

/// All of a scene's joints and chains, by number: those that it starts with, then those of events.
#[derive(Clone, Debug, Default)]
pub(super) struct Rigging {
    pub(super) links: Vec<Link>,
    pub(super) ropes: Vec<Rope>,
    /// How many of each it starts with.
    pub(super) opening: (usize, usize),
    numbers: BTreeMap<Box<str>, usize>,
}

impl Rigging {
    pub(super) fn read(root: &Table<'_>, things: &mut Things, cast: &Cast<'_>) -> Result<Self> {
        let mut all = Self::default();
        for entry in root.list("joint", Limits::MAX.joints as usize)? {
            all.add_link(entry, things, cast)?;
        }
        for entry in root.list("chain", Limits::MAX.joints as usize)? {
            all.add_rope(entry, things, cast)?;
        }
        all.opening = (all.links.len(), all.ropes.len());
        Ok(all)
    }

    /// `None` if the action is not about a joint or a chain.
    pub(super) fn action(
        &mut self,
        action: Value<'_>,
        things: &mut Things,
        cast: &Cast<'_>,
    ) -> Result<Option<Action>> {
        Ok(Some(match action.key {
            "add_joint" => Action::Joint(self.add_link(action, things, cast)?, JointOrder::Add),
            "add_chain" => Action::Chain(self.add_rope(action, things, cast)?),
            "remove_joint" => Action::Joint(self.number(action)?, JointOrder::Remove),
            "set_motor" => {
                let table = action.table(&["joint", "spin", "torque"])?;
                let number =
                    self.of_kind(&table, |link| matches!(link.kind, JointKind::Hinge { .. }))?;
                let is_off = table.get("spin").is_none() && table.get("torque").is_none();
                Action::Joint(
                    number,
                    JointOrder::SetMotor((!is_off).then(|| motor(&table)).transpose()?),
                )
            }
            "set_target" => {
                let table = action.table(&["joint", "position"])?;
                let number = self.of_kind(&table, |link| link.bodies.1.is_none())?;
                Action::Joint(
                    number,
                    JointOrder::SetTarget(things.places.point(table.need("position")?)?),
                )
            }
            _ => return Ok(None),
        }))
    }

    /// At least as many joints as the scene ever has at once.
    pub(super) fn joints(&self) -> u64 {
        self.links.len() as u64
            + self.ropes.iter().map(|rope| u64::from(rope.chain.links) + 1).sum::<u64>()
    }

    fn add_link(
        &mut self,
        value: Value<'_>,
        things: &mut Things,
        cast: &Cast<'_>,
    ) -> Result<usize> {
        let kinds: [(&str, &[&str]); 3] = [
            ("hinge", &["at", "limits", "motor"]),
            ("distance", &["from", "to", "length", "spring"]),
            ("weld", &["at"]),
        ];
        let table = value.any_table()?;
        let (word, own) = table.need("type")?.choice(&kinds.map(|kind| (kind.0, kind)))?;
        let table = table.only(&[&SHARED, own].concat())?;
        let bodies = (cast.number(table.need("a")?)?, table.read("b", |value| cast.number(value))?);
        if bodies.1 == Some(bodies.0) {
            return Err(table.need("b")?.fault(JointError::SameBody));
        }
        for value in ["motor", "limits"].into_iter().filter_map(|key| table.get(key)) {
            cast.need_rotation(value, [Some(bodies.0), bodies.1])?;
        }
        let mut point = |key| table.read(key, |value| things.places.point(value));
        let points =
            if word == "distance" { [point("from")?, point("to")?] } else { [point("at")?; 2] };
        if points[1].is_none() && word != "distance" {
            return Err(table.missing("at", "give the point at which it holds, as [x, y]"));
        }
        if points[1].is_none() && bodies.1.is_none() {
            return Err(table.missing(
                "to",
                "give the point in the world that it holds on to, or a body as `b`",
            ));
        }
        let kind = match word {
            "hinge" => JointKind::hinge(
                table.read("limits", |value| range(value, COORDINATE, JointError::LimitOrder))?,
                table.read("motor", |value| motor(&value.table(&["spin", "torque"])?))?,
            ),
            "distance" => JointKind::distance(
                table.read("length", |value| match value.is_list() {
                    true => range(value, LENGTH, JointError::LengthOrder),
                    false => value.scalar(LENGTH).map(|length| [length; 2]),
                })?,
                table.read("spring", spring)?,
            ),
            _ => JointKind::Weld,
        };
        let number = self.links.len();
        let name = table.read("name", |value| {
            let name: Box<str> = value.text()?.into();
            match self.numbers.insert(name.clone(), number) {
                Some(_) => Err(value.fault("an earlier joint has this name")),
                None => Ok(name),
            }
        })?;
        let break_at = table.read("break_at", |value| value.scalar(LENGTH))?;
        let collides = table.read("collides", Value::flag)?.unwrap_or(false);
        memory::push(&mut self.links, Link { kind, bodies, points, break_at, collides, name })
            .map_err(|it| value.fault(it))?;
        Ok(number)
    }

    fn add_rope(
        &mut self,
        value: Value<'_>,
        things: &mut Things,
        cast: &Cast<'_>,
    ) -> Result<usize> {
        let table = value.table(CHAIN_KEYS)?;
        let (from, to) =
            (things.places.point(table.need("from")?)?, things.places.point(table.need("to")?)?);
        let links = table.need("links")?.whole(1..=u16::MAX)?;
        let (mut chain, mut holders) =
            (Chain::new(from, to, links, things.materials.of(&table)?), [None; 2]);
        for ((key, anchor), holder) in
            [("start", &mut chain.start), ("end", &mut chain.end)].into_iter().zip(&mut holders)
        {
            match table.get(key).map(|value| (value, value.flag())) {
                Some((_, Ok(is_held))) => {
                    *anchor = if is_held { Anchor::World } else { Anchor::Free }
                }
                Some((body, Err(_))) => *holder = Some(cast.number(body)?),
                None => {}
            }
        }
        chain.thickness = table.scalar_or("thickness", SIDE, chain.thickness)?;
        chain.sag = table.scalar_or("sag", COORDINATE, chain.sag)?;
        chain.mass = table.read("mass", materials::mass)?;
        chain.break_at = table.read("break_at", |value| value.scalar(LENGTH))?;
        chain.layers = table.whole_or("layers", 0..=u16::MAX, chain.layers)?;
        chain.mask = table.whole_or("mask", 0..=u16::MAX, chain.mask)?;
        if !SIDE.contains(&((to - from).length().to_f64() / f64::from(links))) {
            return Err(value.fault(JointError::Links));
        }
        memory::push(&mut self.ropes, Rope { chain, holders }).map_err(|it| value.fault(it))?;
        Ok(self.ropes.len() - 1)
    }

    /// The joint that the key `joint` names, which must be of a kind that `fits` the action.
    fn of_kind(&self, table: &Table<'_>, fits: fn(&Link) -> bool) -> Result<usize> {
        let value = table.need("joint")?;
        Some(self.number(value)?)
            .filter(|&at| fits(&self.links[at]))
            .ok_or_else(|| value.fault(JointError::WrongKind))
    }

    /// The joint that a name or a number stands for, among those read so far.
    fn number(&self, value: Value<'_>) -> Result<usize> {
        let Some(name) = value.as_text() else {
            let last = self.links.len().checked_sub(1);
            let last = last.ok_or_else(|| value.fault("the scene has no joint by this tick"))?;
            let wanted =
                || value.must_be(format!("a joint's name, or its number from 0 to {last}"));
            return value.whole(0..=last).map_err(|_| wanted());
        };
        self.numbers.get(name).copied().ok_or_else(|| {
            let hint = hint(name, self.numbers.keys().map(AsRef::as_ref));
            value.fault(format!("no joint is named `{}` by this tick; {hint}", excerpt(name)))
        })
    }
}

impl Link {
    /// Between the bodies of these `ids`, by number. `None` if either has gone.
    pub(super) fn joint(
        &self,
        ids: &[Option<BodyId>],
        world: &World<'_, impl Access>,
    ) -> Option<Joint> {
        let end =
            |number: usize| ids[number].and_then(|id| Some((id, world.body(id).ok()?.position)));
        let (a, b) = (
            end(self.bodies.0)?,
            self.bodies.1.map_or(Some(None), |number| end(number).map(Some))?,
        );
        let (from, to) = (self.points[0].unwrap_or(a.1), self.points[1].or(b.map(|it| it.1))?);
        let joint = Joint::new(self.kind, a.0, from, b.map(|it| it.0), to);
        Some(joint.with_break_at(self.break_at).with_collides(self.collides))
    }
}

impl Rope {
    /// As [`Link::joint`].
    pub(super) fn chain(
        &self,
        ids: &[Option<BodyId>],
        world: &World<'_, impl Access>,
    ) -> Option<Chain> {
        let mut chain = self.chain;
        for (anchor, holder) in [&mut chain.start, &mut chain.end].into_iter().zip(self.holders) {
            if let Some(number) = holder {
                *anchor = Anchor::Body(ids[number].filter(|&id| world.body(id).is_ok())?);
            }
        }
        Some(chain)
    }
}

fn range(value: Value<'_>, bounds: Bounds, disorder: JointError) -> Result<[Scalar; 2]> {
    let [least, most] = value.tuple("[min, max]")?;
    let range = [least.scalar(bounds.clone())?, most.scalar(bounds)?];
    if range[0] <= range[1] { Ok(range) } else { Err(value.fault(disorder)) }
}

fn motor(table: &Table<'_>) -> Result<Motor> {
    Ok(Motor::new(table.need("spin")?.scalar(SPIN)?, table.need("torque")?.scalar(LENGTH)?))
}

fn spring(value: Value<'_>) -> Result<Spring> {
    let table = value.table(&["period", "damping"])?;
    let period = table.need("period")?.scalar(0.001..=*LENGTH.end())?;
    Ok(Spring::new(period, table.scalar_or("damping", LENGTH, Scalar::ZERO)?))
}
