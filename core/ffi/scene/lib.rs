//! `scene.wasm`: scenes and levels for the JavaScript module, which makes an instance for each.
//!
//! A call reads the byte strings that [`argument`] has made room for since the last one. It returns
//! whether it succeeded, and leaves its result or its error for [`result`]. Worlds cross as saved states.

#![allow(unsafe_code, reason = "the names of exports")]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;

use bitfall::draw::Rgb;
use bitfall::{Limits, Store};
use bitfall_std::scene::{BuiltIn, Options, Scene, Script};
use bitfall_std::{HeapStorage, Ramp};

type Outcome = Result<Vec<u8>, Box<dyn Error>>;

#[derive(Default)]
struct State {
    arguments: Vec<Vec<u8>>,
    result: Vec<u8>,
    run: Option<Run>,
}

struct Run {
    scene: &'static Scene,
    /// A copy of the module's world, which events are worked out on.
    storage: HeapStorage,
    /// The script from each tick on: from 0, and from after each that had events.
    scripts: BTreeMap<u32, Script<'static>>,
    /// The tick that the module's world was last at.
    tick: u32,
    about: String,
}

impl Run {
    /// The world may have gone back, or forth again.
    fn script(&self) -> &Script<'static> {
        self.scripts.range(..=self.tick).next_back().expect("there is one from tick 0").1
    }
}

thread_local!(static STATE: RefCell<State> = RefCell::default());

fn call(work: impl FnOnce(&[Vec<u8>], &mut Option<Run>) -> Outcome) -> bool {
    STATE.with_borrow_mut(|state| {
        let outcome = work(&std::mem::take(&mut state.arguments), &mut state.run);
        let succeeded = outcome.is_ok();
        state.result = outcome.unwrap_or_else(|error| error.to_string().into());
        succeeded
    })
}

fn on_run(work: impl FnOnce(&[Vec<u8>], &mut Run) -> Outcome) -> bool {
    call(|arguments, run| work(arguments, run.as_mut().ok_or("no scene has started")?))
}

/// Adds an argument of this length, and gives where to write it.
#[unsafe(no_mangle)]
pub extern "C" fn argument(length: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| state.arguments.push_mut(vec![0; length]).as_mut_ptr())
}

/// Where the last call's result is.
#[unsafe(no_mangle)]
pub extern "C" fn result() -> *const u8 {
    STATE.with_borrow(|state| state.result.as_ptr())
}

/// How long it is.
#[unsafe(no_mangle)]
pub extern "C" fn result_length() -> usize {
    STATE.with_borrow(|state| state.result.len())
}

/// A line for each built-in scene: its name, a tab, and what it shows.
#[unsafe(no_mangle)]
pub extern "C" fn built_ins() -> bool {
    let lines: Vec<_> =
        BuiltIn::ALL.iter().map(|it| format!("{}\t{}", it.name, it.about)).collect();
    call(|_, _| Ok(lines.join("\n").into()))
}

/// Starts a scene, and gives its saved world. The arguments are the options, a line of a key and a
/// number for each; its name; and unless it is built in, its bytes, then each file's name and bytes.
#[unsafe(no_mangle)]
pub extern "C" fn start() -> bool {
    call(|arguments, run| {
        let [options, name, rest @ ..] = arguments else { return Err("too few arguments".into()) };
        let (options, name) = (read_options(str::from_utf8(options)?)?, str::from_utf8(name)?);
        let scene = match rest.split_first() {
            None => BuiltIn::named(name).ok_or(format!("no scene is named {name:?}"))?.load()?,
            Some((bytes, files)) => {
                let named = files
                    .as_chunks()
                    .0
                    .iter()
                    .map(|[name, bytes]| Ok((str::from_utf8(name)?, &**bytes)));
                Scene::from_bytes(
                    name,
                    bytes,
                    &named.collect::<Result<Vec<_>, std::str::Utf8Error>>()?,
                )?
            }
        };
        let scene = Box::leak(Box::new(scene));
        let start = scene.start(&options)?;
        let mut saved = vec![0; start.storage.world_ref().saved_len()];
        start.storage.world_ref().save(&mut saved)?;
        let (ticks, rate_hz, warnings) = (start.ticks, start.rate_hz, scene.warnings().join("\n"));
        let about = format!(
            "{{\"ticks\":{ticks},\"rateHz\":{rate_hz},\"style\":{}}}\n{warnings}",
            style(scene)
        );
        let scripts = BTreeMap::from([(0, start.script)]);
        *run = Some(Run { scene, storage: start.storage, scripts, tick: 0, about });
        Ok(saved)
    })
}

fn read_options(text: &str) -> Result<Options, Box<dyn Error>> {
    let (mut options, mut spare) = (Options::default(), Limits::NONE);
    for (key, number) in text.lines().filter_map(|line| line.split_once(' ')) {
        let bad = |_| format!("{key} is out of range: {number}");
        let is_its = |store: &&Store| store.key().replace('_', "") == key.to_lowercase();
        match key {
            "seed" => options.seed = Some(number.parse().map_err(bad)?),
            "ticks" => options.ticks = Some(number.parse().map_err(bad)?),
            "rateHz" => options.rate_hz = Some(number.parse().map_err(bad)?),
            "rotation" => spare.rotation = number == "true",
            "paintable" => options.paintable = true,
            _ => {
                let store = Limits::STORES
                    .iter()
                    .find(is_its)
                    .ok_or(format!("spare has no field {key:?}"))?;
                spare = spare.plus(*store, number.parse().map_err(bad)?);
            }
        }
    }
    options.spare = Some(spare);
    Ok(options)
}

fn style(scene: &Scene) -> String {
    let style = scene.style();
    let color = |it: &Rgb| format!("\"#{:02x}{:02x}{:02x}\"", it.red, it.green, it.blue);
    let list = |items: Vec<String>| format!("[{}]", items.join(","));
    let ramp = |ramp: &Ramp| list(ramp.iter().map(color).collect());
    let materials =
        list(style.materials.iter().map(|it| ramp(it.as_ref().unwrap_or(&Ramp::new()))).collect());
    let [background, terrain, rim] = [&style.background, &style.terrain, &style.rim].map(color);
    let [rock, sand, water] = [&style.rock, &style.sand, &style.water].map(color);
    let kinds = format!(r#""terrain":{terrain},"rock":{rock},"sand":{sand},"water":{water}"#);
    let tags = list(style.tags.iter().map(ramp).collect());
    format!(
        r#"{{"background":{background},{kinds},"rim":{rim},"materials":{materials},"tags":{tags}}}"#
    )
}

/// A line of JSON about the run, and a line for each warning.
#[unsafe(no_mangle)]
pub extern "C" fn about() -> bool {
    on_run(|_, run| Ok(run.about.clone().into()))
}

/// The index and the generation of the body of this name or number, or nothing.
#[unsafe(no_mangle)]
pub extern "C" fn body() -> bool {
    on_run(|arguments, run| {
        let name = str::from_utf8(arguments.first().ok_or("too few arguments")?)?;
        let id = run.scene.body_number(name).and_then(|number| run.script().body(number));
        Ok(id.iter().flat_map(|id| [id.index, id.generation]).flat_map(u16::to_le_bytes).collect())
    })
}

/// Whether events are due before the step from `tick`.
#[unsafe(no_mangle)]
pub extern "C" fn is_due(tick: u32) -> bool {
    STATE.with_borrow_mut(|state| {
        state.run.as_mut().is_some_and(|run| {
            run.tick = tick;
            run.script().next_tick().is_some_and(|next| next <= tick)
        })
    })
}

/// The commands that are due in this saved world, each after its length as a u16.
#[unsafe(no_mangle)]
pub extern "C" fn commands() -> bool {
    on_run(|arguments, run| {
        let (mut script, mut world, mut list) =
            (run.script().clone(), run.storage.world(), Vec::new());
        world.restore(arguments.first().ok_or("too few arguments")?)?;
        while let Some(command) = script.next_due(&world) {
            // What is refused, for want of room say, is left out.
            if world.apply(command).is_ok() {
                let mut room = [0; 1024];
                let bytes = command.to_bytes(&mut room).ok_or("a command is too long")?;
                list.extend((bytes.len() as u16).to_le_bytes().iter().chain(bytes));
            }
        }
        run.scripts.insert(run.tick.saturating_add(1), script);
        Ok(list)
    })
}
