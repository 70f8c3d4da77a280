use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use mizzle::{Frame, Primitives, Value};
use serde::{Serialize, Serializer};

use crate::args::{DumpArgs, StageChoice};
use crate::packs::Folders;
use crate::scene::{Playback, Scene};

#[derive(Serialize)]
struct Line<'a> {
    time: f64,
    primitives: Evaluated<'a>,
    events: Vec<Event<'a>>,
    signals: BTreeMap<&'a str, f64>,
    sounds: Vec<Sound<'a>>,
    weather: BTreeMap<&'a str, f64>,
    environment: Environment,
}

#[derive(Serialize)]
struct Environment {
    sun: [f32; 3],
    sunlight: [f32; 3],
    ambient: [f32; 3],
    fog: Fog,
}

#[derive(Serialize)]
struct Fog {
    color: [f32; 3],
    density: f32,
}

impl Environment {
    fn new(
        mizzle::Environment { sun, sunlight, ambient, fog_color, fog_density, .. }: mizzle::Environment,
    ) -> Environment {
        Environment { sun, sunlight, ambient, fog: Fog { color: fog_color, density: fog_density } }
    }
}

#[derive(Serialize)]
struct Sound<'a> {
    path: &'a str,
    pos: Option<[f32; 3]>,
    volume: f32,
    pitch: f32,
    r#loop: bool,
    muffle: f32,
    time: f64,
}

impl<'a> Sound<'a> {
    fn new(sound: &'a mizzle::Sound) -> Sound<'a> {
        let &mizzle::Sound { pos, volume, pitch, muffle, time, .. } = sound;
        Sound { path: sound.clip.path(), pos, volume, pitch, r#loop: sound.is_looping, muffle, time }
    }
}

#[derive(Serialize)]
struct Event<'a> {
    name: &'a str,
    data: &'a Value,
}

struct Evaluated<'a>(&'a Frame, &'a RefCell<Primitives>);

impl Serialize for Evaluated<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.evaluate(&mut self.1.borrow_mut()))
    }
}

pub fn run(packs: &[PathBuf], args: &DumpArgs) -> Result<ExitCode> {
    let mut scene = Scene::open(Folders::new(packs)?, &args.what, &args.scene, StageChoice::None)?;
    if !scene.has_loaded() {
        return Ok(scene.report());
    }
    scene.listen();
    let mut playback = Playback::new(&mut scene, &args.scene, 60.0)?;
    let (mut out, room) = (BufWriter::new(io::stdout().lock()), RefCell::default());
    while let Some(time) = playback.next(&mut scene) {
        let frame = scene.frame();
        scene.report();
        let events = playback.events.iter().map(|event| Event { name: &event.name, data: &event.data }).collect();
        let sounds = scene.engine.sounds().iter().map(Sound::new).collect();
        let line = Line {
            time,
            primitives: Evaluated(&frame, &room),
            events,
            signals: scene.engine.signals(),
            sounds,
            weather: scene.engine.weather_weights(),
            environment: Environment::new(scene.environment.unwrap_or_default()),
        };
        serde_json::to_writer(&mut out, &line).map_err(io::Error::from)?;
        writeln!(out)?;
    }
    out.flush()?;
    Ok(scene.report())
}
