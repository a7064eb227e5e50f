//! A second reader of frames, written from `docs/formats.md` a bit at a time. The real one must
//! take and refuse the same bytes, and read the same values.

use std::collections::BTreeMap;

use bitfall::frame::{
    Encoder, Exact, Frame, FrameBody, FrameEvent, FrameParticle, Header, Name, Omitted, Packet,
    Precision, Tile,
};
use bitfall::{Angle, Random, Share, Vec2};

use crate::samples::{churn, decode, encode, nth, wild_point};

#[derive(Debug, Default, PartialEq)]
struct Contents {
    header: Header,
    exact: Vec<Exact>,
    events: Vec<FrameEvent>,
    tiles: Vec<Tile>,
    particles: Vec<FrameParticle>,
    bodies: Vec<FrameBody>,
}

fn require(rule: bool) -> Option<()> {
    rule.then_some(())
}

/// Bytes, and how many of their bits were read.
struct Bits<'a>(&'a [u8], usize);

impl Bits<'_> {
    fn take(&mut self, width: u32) -> Option<u32> {
        (0..width).try_fold(0, |value, place| {
            let bit = self.0.get(self.1 / 8)? >> (self.1 % 8) & 1;
            self.1 += 1;
            Some(value | u32::from(bit) << place)
        })
    }

    fn pad(&mut self) -> Option<()> {
        require(self.take((self.1.next_multiple_of(8) - self.1) as u32)? == 0)
    }

    fn varint(&mut self) -> Option<u32> {
        let mut value = 0;
        for index in 0..5 {
            value |= u64::from(self.take(7)?) << (7 * index);
            if self.take(1)? == 0 {
                require(index == 0 || value >> (7 * index) != 0)?;
                return value.try_into().ok();
            }
        }
        None
    }

    fn count(&mut self) -> Option<u32> {
        self.varint().filter(|count| (1..=65_536).contains(count))
    }

    fn widths<const N: usize>(&mut self, mut widths: [u32; N]) -> Option<[u32; N]> {
        for most in &mut widths {
            *most = self.take(6).filter(|width| width <= most)?;
        }
        Some(widths)
    }

    fn row<const N: usize>(&mut self, mut fields: [u32; N]) -> Option<[u32; N]> {
        for width in &mut fields {
            *width = self.take(*width)?;
        }
        Some(fields)
    }

    fn table<const N: usize>(&mut self, present: bool, most: [u32; N]) -> Option<Vec<[u32; N]>> {
        if !present {
            return Some(Vec::new());
        }
        let (count, widths) = (self.count()?, self.widths(most)?);
        self.pad()?;
        let rows = (0..count).map(|_| self.row(widths)).collect();
        self.pad().and(rows)
    }

    fn tile(&mut self) -> Option<Tile> {
        let (x, y) = (self.varint()?.try_into().ok()?, self.varint()?.try_into().ok()?);
        let (changes, mut rows) = (self.row([1; 16])?, [0; 16]);
        for index in (0..16).filter(|&index| changes[index] == 1) {
            rows[index..].fill(self.take(16)? as u16);
        }
        Some(Tile { x, y, rows })
    }
}

fn signed(zigzag: u32) -> i32 {
    if zigzag.is_multiple_of(2) { (zigzag / 2) as i32 } else { -1 - (zigzag / 2) as i32 }
}

/// `from`, changed by zigzag steps.
fn stepped(from: Vec2, by: [u32; 2], precision: u8) -> Vec2 {
    let step = 1 << (16 - precision);
    let part = |from: i32, by| {
        (from / step).wrapping_add(signed(by)).clamp(-i32::MAX / step, i32::MAX / step) * step
    };
    Vec2::from_raw(part(from.x.raw(), by[0]), part(from.y.raw(), by[1]))
}

fn turned(from: Angle, steps: i32, precision: u8) -> Angle {
    from + Angle::from_raw((steps << (16 - precision)) as u16)
}

fn read(bytes: &[u8], baseline: &Frame<'_>) -> Option<Contents> {
    let (bits, mut got) = (&mut Bits(bytes, 0), Contents::default());
    let tag = bits.take(8).filter(|tag| [0xb1, 0xb2, 0xb4, 0xb5].contains(tag))?;
    let delta = tag == 0xb2 || tag == 0xb5;
    let header = &mut got.header;
    header.number = bits.varint().filter(|&number| number > 0)?;
    (header.time_ms, header.tick) = (bits.take(32)?, bits.varint()?);
    if delta {
        let back = bits.varint().filter(|&back| back > 0)?;
        require(header.number.checked_sub(back)? == baseline.header.number)?;
        header.precision = baseline.header.precision;
    } else {
        let sizes @ [position, angle, velocity] = bits.row([8; 3])?.map(|size| size as u8);
        require(sizes.iter().all(|&size| size <= 16))?;
        header.precision = Precision::new(position, angle, velocity).unwrap();
    }
    let has = bits.row([1; 8])?.map(|bit| bit == 1);
    header.steer = if has[0] { bits.varint()? } else { 0 };
    header.first_event = if has[7] { bits.varint()? } else { 0 };
    let mut kinds = vec![if tag >= 0xb4 { bits.take(8)? } else { 0 }];
    while kinds.last() != Some(&0) {
        (0..bits.count()?).try_for_each(|_| bits.take(8).map(drop))?;
        kinds.push(bits.take(8)?);
    }
    require(kinds[..kinds.len() - 1].is_sorted_by(|a, b| a < b))?;
    let mut live = 0;
    if has[1] {
        header.omitted = Omitted { first: bits.varint()?.try_into().ok()?, span: bits.count()? };
        live = bits.varint().filter(|&live| live <= 65_536)?;
    }
    let point = |x, y| stepped(Vec2::ZERO, [x, y], header.precision.bits()[0]);
    for [id, generation, x, y, vx, vy] in bits.table(has[2], [16, 16, 32, 32, 32, 32])? {
        let [position, velocity] = [[x, y], [vx, vy]].map(|by| stepped(Vec2::ZERO, by, 16));
        got.exact
            .push(Exact::new(id as u16, position, velocity).with_generation(generation as u16));
    }
    for [age, x, y, kind, low, high] in bits.table(has[3], [32, 32, 32, 8, 32, 32])? {
        let data = [low, high].map(u32::to_le_bytes).concat().try_into().unwrap();
        let tick = header.tick.wrapping_sub(age);
        got.events.push(FrameEvent::new(tick, point(x, y), kind as u8).with_data(data));
    }
    for _ in 0..if has[4] { bits.count()? } else { 0 } {
        got.tiles.push(bits.tile()?);
    }
    for [x, y, brightness, user] in bits.table(has[5], [32, 32, 8, 8])? {
        let brightness =
            Share::from_raw((f64::from(brightness) / 255.0 * 2f64.powi(31) + 0.5) as u32);
        got.particles
            .push(FrameParticle::new(point(x, y)).with_alpha(brightness).with_tag(user as u8));
    }
    let old = delta.then_some(baseline.bodies);
    let mut bodies = records(bits, has[6], header, old.unwrap_or_default())?;
    if let Some(old) = old {
        marks(bits, header, old, live, &mut bodies)?;
    }
    got.bodies = bodies.into_values().collect();
    require(bits.1 == 8 * bytes.len()).and(Some(got))
}

fn is_omitted(header: &Header, id: u16) -> bool {
    let (first, id) = (u32::from(header.omitted.first), u32::from(id));
    [id, id + 65_536].iter().any(|id| (first..first + header.omitted.span).contains(id))
}

type Bodies = BTreeMap<u16, FrameBody>;

fn records(
    bits: &mut Bits<'_>,
    present: bool,
    header: &Header,
    old: &[FrameBody],
) -> Option<Bodies> {
    let (precision, mut bodies) = (header.precision.bits(), Bodies::new());
    for row in bits.table(present, [16, 16, 32, 32, 16, 1, 32, 32, 8, 8, 32, 6])? {
        let [id, generation, x, y, angle, moves, vx, vy, flags, teleports, user, name] = row;
        let id = id as u16;
        require(bodies.keys().all(|&earlier| earlier < id) && !is_omitted(header, id))?;
        let mut body = FrameBody::new(id, stepped(Vec2::ZERO, [x, y], precision[0]));
        body.angle = turned(Angle::ZERO, angle as i32, precision[1]);
        body.velocity = (moves == 1).then(|| stepped(Vec2::ZERO, [vx, vy], precision[2]));
        (body.generation, body.user) = (generation as u16, user.to_le_bytes());
        (body.flags, body.teleports) = (flags as u8, teleports as u8);
        if name > 0 {
            let text: Option<_> = (1..name).map(|_| Some(bits.take(8)? as u8)).collect();
            body.name = Name::new(&String::from_utf8(text?).ok()?).ok()?;
        } else if let Some(old) = old.iter().find(|old| old.id == id) {
            body.name = old.name;
        }
        bodies.insert(id, body);
    }
    Some(bodies)
}

fn marks(
    bits: &mut Bits<'_>,
    header: &Header,
    old: &[FrameBody],
    live: u32,
    bodies: &mut Bodies,
) -> Option<()> {
    let (m, [position, angle, velocity]) = (bits.take(1)?, bits.widths([32, 16, 32])?);
    let precision = header.precision.bits();
    let (untold, told): (Vec<FrameBody>, _) =
        old.iter().partition(|old| is_omitted(header, old.id));
    for mut body in told {
        if bodies.contains_key(&body.id) {
            continue;
        }
        let first = bits.take(1)?;
        if first == 1 && bits.take(1)? == 1 {
            continue;
        }
        if first != m {
            let [x, y, angle, vx, vy] =
                bits.row([position, position, angle, velocity, velocity])?;
            body.position = stepped(body.position, [x, y], precision[0]);
            body.angle = turned(body.angle, signed(angle), precision[1]);
            body.velocity = body.velocity.map(|old| stepped(old, [vx, vy], precision[2]));
        }
        bodies.insert(body.id, body);
    }
    bodies.extend(untold.into_iter().take(live as usize).map(|body| (body.id, body)));
    bits.pad()
}

fn parse(bytes: &[u8], baseline: &Frame<'_>) -> Option<Contents> {
    let packet = Packet::parse(bytes, Some(baseline)).ok()?;
    let mut room = vec![FrameBody::default(); packet.body_count() + 1];
    assert_eq!(packet.tiles().len(), packet.tiles().count());
    Some(Contents {
        header: packet.header(),
        exact: packet.exact().collect(),
        events: packet.events().collect(),
        tiles: packet.tiles().collect(),
        particles: packet.particles().collect(),
        bodies: packet.bodies(&mut room).unwrap().to_vec(),
    })
}

/// A frame with some of every section, which its budget may cut down.
fn written(random: &mut Random, bodies: &[FrameBody], baseline: &Frame<'_>) -> Vec<u8> {
    let (position, velocity) = (wild_point(random), wild_point(random));
    let (word, data) = (random.next_u32(), random.next_u64().to_le_bytes());
    let (id, generation, count) = (word as u16, (word >> 16) as u16, random.below(3) as usize);
    let particles = [FrameParticle::new(position).with_alpha(random.share()).with_tag(data[0]); 2];
    let exact = [Exact::new(id, position, velocity).with_generation(generation); 2];
    let events = [FrameEvent::new(word, position, data[1]).with_data(data); 2];
    let mut frame = nth(baseline.header.number + 1 + random.below(200), bodies)
        .with_exact(&exact[..count])
        .with_events(&events[..count])
        .with_particles(&particles[..count]);
    frame.header.precision = baseline.header.precision;
    (frame.header.steer, frame.header.first_event) = (word >> random.below(32), random.below(2));
    let rows = [(); 16].map(|()| [0, id][random.below(2) as usize]);
    let tiles = vec![Tile { x: id, y: generation, rows }; count];
    let (mut bytes, delta) = (vec![0; 120 + random.below(300) as usize], random.below(4) > 0);
    let mut encoder = Encoder::new();
    encoder.version = 1 + word % 2;
    let sent = encoder.encode(&frame, delta.then_some(baseline), &tiles, &mut bytes);
    bytes[..sent.unwrap().len].to_vec()
}

#[test]
fn both_readers_agree_on_good_and_damaged_frames() {
    let (random, mut bodies) = (&mut Random::new(1), Vec::new());
    let (mut taken, mut refused) = (0, 0);
    for round in 0..100 {
        bodies.truncate(12);
        let mut baseline = nth(1 + round, &bodies);
        let [position, angle, velocity] = [(); 3].map(|()| random.below(17) as u8);
        baseline.header.precision = Precision::new(position, angle, velocity).unwrap();
        let (header, old) = (baseline.header, decode(&encode(&baseline, None), None));
        let baseline = nth(1, &old).with_header(header);
        churn(&mut bodies, random);
        let good = written(random, &bodies, &baseline);
        assert_eq!(parse(&good, &baseline), Some(read(&good, &baseline).unwrap()), "{good:02x?}");
        for _ in 0..20 {
            let (mut bytes, early) = (good.clone(), random.below(2) == 0);
            let span = if early { bytes.len().min(24) } else { bytes.len() };
            bytes[random.below(span as u32) as usize] ^= 1 << random.below(8);
            let wanted = read(&bytes, &baseline);
            assert_eq!(parse(&bytes, &baseline), wanted, "{bytes:02x?}");
            *if wanted.is_some() { &mut taken } else { &mut refused } += 1;
        }
    }
    assert!(taken > 300 && refused > 300, "{taken} taken, {refused} refused");
}
