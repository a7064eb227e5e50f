//! The top level of a scene.

use bitfall::{Command, Limits};

use super::bodies::Cast;
use super::error::{Fault, Result, excerpt};
use super::file::{MAX_BYTES, TOO_LONG};
use super::joints::Rigging;
use super::level::Sources;
use super::materials::Materials;
use super::places::Places;
use super::things::Things;
use super::tree::{Refusal, Tree};
use super::value::Table;
use super::{
    Origin, Scene, SceneError, bodies, edges, effects, events, forces, limits, look, shapes,
    terrain,
};
use crate::memory;

const KEYS: &[&str] = &[
    "size", "edges", "rate", "ticks", "seed", "terrain", "limits", "picture", "force", "material",
    "particle", "cloud", "emitter", "body", "joint", "chain", "shape", "event",
];

/// The long lists that have a limit. A file is not read on past it.
const LISTS: &[(&str, usize)] = &[
    ("body", Limits::MAX.bodies as usize),
    ("emitter", Limits::MAX.emitters as usize),
    ("joint", Limits::MAX.joints as usize),
];

pub(super) fn scene(text: &str, origin: Origin<'_>) -> std::result::Result<Scene, SceneError> {
    if text.len() as u64 > MAX_BYTES {
        return Err(SceneError::new(origin.name(), TOO_LONG));
    }
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.trim().is_empty() {
        return Err(SceneError::new(origin.name(), "it is empty"));
    }
    let read = |tree: Tree<'_>| {
        // For the small allocations of the readers. Those that grow with a list can fail.
        memory::probe(2 * text.len() + 48 * tree.len())?;
        document(Table::root(&tree), origin)
    };
    Tree::parse(text, LISTS)
        .map_err(|refusal| match refusal {
            Refusal::Syntax(cause, offset) => syntax(&cause, offset, text),
            Refusal::TooMany(key, most, offset) => Fault {
                offset: Some(offset),
                key: format!("{key}[{most}]"),
                cause: format!("is past the limit of {most}"),
            },
            Refusal::Memory(shortage) => shortage.into(),
        })
        .and_then(read)
        .map_err(|fault| fault.in_file(&origin.name(), text.as_bytes()))
}

/// Text that is not TOML has no keys, so the message quotes the line.
fn syntax(cause: &str, offset: Option<usize>, text: &str) -> Fault {
    let offset = offset.map(|offset| text.floor_char_boundary(offset));
    let whole = offset.and_then(|offset| {
        let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        text[start..].lines().next()
    });
    let line = whole.map(str::trim).filter(|line| !line.is_empty());
    let quote = line.map(|line| format!(", in `{}`", excerpt(line))).unwrap_or_default();
    let space = whole.and_then(|line| line.chars().find_map(odd_space)).unwrap_or_default();
    let cause = format!("not valid TOML: {cause}{quote}{space}");
    Fault { offset, key: String::new(), cause }
}

/// Advice on a character that looks like a space, as text from a web page has them.
fn odd_space(character: char) -> Option<String> {
    let name = match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
        '\u{200b}' | '\u{2060}' | '\u{feff}' => "a space of no width",
        _ if character.is_whitespace() && !character.is_ascii() => "a typographic space",
        _ => return None,
    };
    let code = u32::from(character);
    Some(format!(
        "; the line has {name} (U+{code:04X}), where TOML takes only a plain one or a tab"
    ))
}

fn document(root: Table<'_>, origin: Origin<'_>) -> Result<Scene> {
    let root = root.only(KEYS)?;
    let edges = root.read("edges", edges::read)?.unwrap_or_default();
    let rate_hz = root.whole_or("rate", 1..=u16::MAX, 60)?;
    let ticks = root.whole_or("ticks", 0..=u32::MAX, 600)?;
    let seed = root.whole_or("seed", 0..=u64::MAX, 1)?;
    let forces = forces::list(&root)?;
    let mut style = look::style(&root)?;
    let materials = Materials::read(&root, &mut style)?;
    let mut sources = Sources::default();
    if let Origin::File(path) = origin {
        sources.files.push(path.into());
    }
    let terrain::Ground { size, mask, planes, shapes, markers, default_layers } =
        terrain::read(&root, origin, &mut sources)?;
    let segments = shapes::read(&root, shapes)?;

    let mut things = Things { size, materials, places: Places::new(markers) };
    let particles = opening_particles(&root, &mut things)?;
    let emitters = events::Emitters::read(&root, &mut things)?;
    let mut cast = Cast::read(&root, &mut things, origin, &mut sources)?;
    let opening_actors = cast.actors.len();
    let of_emitters = events::Emitters::effects(&root, &cast)?;
    let scopes = (root.list("force", usize::MAX)?.into_iter().zip(0..))
        .map(|(entry, index)| effects::of_force(entry, index, &mut things))
        .collect::<Result<Vec<_>>>()?;
    let effects = [scopes.concat(), std::mem::take(&mut things.materials.effects)].concat();
    let mut rigging = Rigging::read(&root, &mut things, &cast)?;
    let cues = events::cues(&root, &mut things, &mut cast, &mut rigging, &emitters, scopes)?;
    let (materials, actors, polygons) = (things.materials.into_list(), cast.actors, cast.polygons);
    let limits = limits::Chosen::read(&root, materials.len(), emitters.len(), polygons.len())?;
    let rules = (forces.into_iter().map(Command::AddForce))
        .chain(materials.into_iter().map(Command::AddMaterial))
        .chain(effects.into_iter().map(Command::AddEffect))
        .chain(polygons.into_iter().map(Command::AddPolygon))
        .collect();
    let mut opening = particles;
    memory::reserve(&mut opening, of_emitters.len() + emitters.len())?;
    opening.extend(of_emitters.into_iter().map(Command::AddEffect));
    opening.extend(emitters.running());
    sources.warnings.extend(bodies::oversized(&actors, (size, edges), &origin.name()));
    let name = origin.name();
    Ok(Scene {
        name,
        sources,
        markers: things.places.into_markers(),
        default_layers,
        size,
        edges,
        rate_hz,
        ticks,
        seed,
        mask,
        planes,
        segments,
        actors,
        opening_actors,
        rigging,
        limits,
        rules,
        opening,
        cues,
        style,
    })
}

/// `[[particle]]` and `[[cloud]]`, in the order in which they stand in the file.
fn opening_particles(root: &Table<'_>, things: &mut Things) -> Result<Vec<Command>> {
    let most = Limits::MAX.particles;
    let lists = [root.list("particle", usize::MAX)?, root.list("cloud", usize::MAX)?];
    let [mut particles, mut clouds] = lists.map(|list| list.into_iter().peekable());
    let (mut total, mut commands) = (0, Vec::new());
    while let Some(entry) = particles
        .next_if(|particle| clouds.peek().is_none_or(|cloud| particle.offset() < cloud.offset()))
        .or_else(|| clouds.next())
    {
        let command =
            if entry.key == "cloud" { things.cloud(entry)? } else { things.particle(entry)? };
        total += limits::particles_of(&command).map_or(0, |(count, _)| count);
        if total > most {
            let cause = format!("brings the count of particles to {total}; the limit is {most}");
            return Err(entry.fault(cause));
        }
        memory::push(&mut commands, command).map_err(|it| entry.fault(it))?;
    }
    Ok(commands)
}
