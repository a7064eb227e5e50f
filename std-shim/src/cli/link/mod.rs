//! `bitfall link`.

mod film;
mod session;
mod tally;

use std::path::PathBuf;

use bitfall::frame::{COUNT_MAX, DEFAULT_BUDGET};
use bitfall::{Error, Scalar, Share, Store};
use bitfall_std::link::Conditions;
use bitfall_std::scene::Options;
use lexopt::Parser;

use crate::failure::{Failure, Result};
use crate::progress::Progress;
use crate::run::scene_option;
use crate::trace::Trace;
use crate::{Subcommand, args, destination, print, scenes_help, tell};
use film::Film;
use session::Session;
use tally::Tally;

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "link",
    about: "serve a scene to a client over a simulated link, and measure the view",
    main,
};

const HELP: &str = "\
Runs a server and a client over a simulated link, and measures what the client sees.

Usage: bitfall link SCENE [OPTIONS]

Options:
  --ticks N           run N ticks, in place of the scene's length
  --seed S            seed the scene and the link, in place of the scene's seed
  --rate HZ           run at another tick rate
  --send-every TICKS  the time from one frame to the next (default: 6)
  --loss SHARE        the chance, from 0 to 1, that a message is lost (default: 0)
  --latency MS        how long a message takes, each way (default: 0)
  --jitter MS         it takes up to this much more or less (default: 0)
  --budget BYTES      the most bytes in a frame (default: 1200)
  --particles N       send up to N particles a frame, in place of bursts (default: 0)
  --follow BODY       send only what is near this body: its name or number in the scene
  --view PX           how near; a margin of a quarter is added
  --trace F.csv       write a row for each body in the client's view at each tick
  --gif F             write an animation: the server on the left, the client on the right
  --json              print the result as one JSON object";

const EXAMPLE: &str = "\
Example:
  bitfall link crates --loss 0.1 --latency 80 --jitter 40 --gif link.gif";

const MOST_MS: u16 = 10_000;

/// What the arguments ask for.
struct Plan {
    scene: Options,
    conditions: Conditions,
    send_every: u16,
    budget: usize,
    particles: usize,
    follow: Option<String>,
    view: Option<Scalar>,
    trace: Option<PathBuf>,
    gif: Option<PathBuf>,
    json: bool,
}

impl Plan {
    /// Takes an option, if it is one of [`HELP`].
    fn option(&mut self, name: &str, parser: &mut Parser) -> Result<bool> {
        match name {
            "--ticks" | "--seed" | "--rate" => return scene_option(&mut self.scene, name, parser),
            "--send-every" => self.send_every = args::number(parser, name, 1..=u16::MAX)?,
            "--loss" => {
                self.conditions.loss = Share::from_f64(args::number(parser, name, 0.0..=1.0)?)
            }
            "--latency" => self.conditions.latency_ms = args::number(parser, name, 0..=MOST_MS)?,
            "--jitter" => self.conditions.jitter_ms = args::number(parser, name, 0..=MOST_MS)?,
            "--budget" => self.budget = args::number(parser, name, 128..=1 << 20)?,
            "--particles" => self.particles = args::number(parser, name, 0..=COUNT_MAX)?,
            "--follow" => self.follow = Some(args::path(parser, name)?.to_string_lossy().into()),
            "--view" => {
                self.view = Some(Scalar::from_f64(args::number(parser, name, 1.0..=24_000.0)?))
            }
            "--trace" | "--gif" => {
                let file = if name == "--gif" { &mut self.gif } else { &mut self.trace };
                if file.replace(args::path(parser, name)?).is_some() {
                    return Err(Failure::usage(format!("{name} is given twice")));
                }
            }
            "--json" => self.json = true,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn main(parser: &mut Parser) -> Result<()> {
    let mut plan = Plan {
        scene: Options::default(),
        conditions: Conditions::CLEAN,
        send_every: 6,
        budget: DEFAULT_BUDGET,
        particles: 0,
        follow: None,
        view: None,
        trace: None,
        gif: None,
        json: false,
    };
    let paths = args::read(parser, ["SCENE"], |name, parser| plan.option(name, parser))?;
    let Some([path]) = paths else {
        return print(format!("{HELP}\n\n{}\n{EXAMPLE}", scenes_help()));
    };

    if plan.follow.is_some() != plan.view.is_some() {
        return Err(Failure::usage("--follow BODY and --view PX go together"));
    }
    let scene = args::scene(&path)?;
    let followed = plan.follow.as_deref().map(|name| {
        let cause = || Failure::input(format!("--follow: the scene has no body {name:?}"));
        scene.body_number(name).ok_or_else(cause)
    });
    let followed = followed.transpose()?;
    let paths = plan.trace.iter().chain(&plan.gif).map(PathBuf::as_path);
    let mut files = destination::open(paths, scene.files())?.into_iter();
    let mut start = scene.start(&plan.scene)?;
    let (rate_hz, ticks) = (start.rate_hz, start.ticks);
    let trace = plan.trace.as_ref().and_then(|_| files.next()).map(Trace::new);
    let film = files.next().map(|file| Film::new(file, &start.storage, scene.style(), rate_hz));
    let mut film = film.transpose()?;
    let mut world = start.storage.world();
    let mut session = Session::new(&world, &plan, rate_hz, start.seed)?;
    crate::outputs::check_room(&world, if film.is_some() { Film::PICTURES } else { 0 })?;
    let (mut tally, mut progress) = (Tally::new(rate_hz, trace), Progress::new(ticks));
    for tick in 0..=ticks {
        session.follow(followed.and_then(|number| start.script.body(number)));
        let seen = session.exchange(&world)?;
        tally.add(&world, seen.view.as_ref())?;
        film.iter_mut().try_for_each(|film| film.add(&world, &seen))?;
        if tick == ticks {
            break;
        }
        let refused = |error| Failure::input(format!("at tick {tick}: {error}"));
        while let Some(command) = start.script.next_due(&world) {
            session.announce(&world, &command);
            match world.apply(command) {
                Ok(_) | Err(Error::Full(Store::Particles)) => {}
                Err(error) => return Err(refused(error)),
            }
        }
        world.step().map_err(refused)?;
        progress.show(tick + 1);
    }
    drop(progress);

    let report = tally.report(&session.traffic(&world), plan.json);
    let files = tally.finish(&world).into_iter().chain(film.map(|film| film.finish(&world)));
    destination::commit(files.collect::<Result<_>>()?)?;
    start.script.skipped().iter().for_each(|skipped| tell(format_args!("warning: {skipped}")));
    if world.limits().bodies == 0 && plan.particles == 0 {
        tell("warning: the scene has no bodies; only --particles N sends its particles");
    }
    print(report)
}

/// The time of a tick on both ends' clocks, rounded down.
fn time_ms(tick: u32, rate_hz: u16) -> u64 {
    u64::from(tick) * 1000 / u64::from(rate_hz)
}
