//! What the viewer is showing, and what can be done to it.

mod backdrop;
mod capture;
mod cues;
mod dropping;
mod history;
mod library;
mod saving;
pub mod script;
mod weather;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use glam::Vec3;
use mizzle::{Frame, Handle, Severity};

use super::console::Console;
use super::monitor::Monitor;
use crate::args::{Motion, SceneArgs, StageChoice};
use crate::images::NO_CLEAR_GIF;
use crate::packs::{Drafts, Folders};
use crate::renderer::SceneRenderer;
use crate::scene::{Playback, Scene};
use backdrop::BackdropFile;
use capture::Capture;
use cues::Cues;
use history::History;
pub use library::Kind;
use library::Library;
use script::Script;

/// Seconds between the end of a one-shot and its next start.
const LOOP_REST: f64 = 0.4;
/// From the figure to the target, in metres. The other commands' would lie behind a panel.
const AIM_IN_SIGHT: Vec3 = Vec3::new(3.0, 0.0, -2.5);

/// An effect's name, and an emitter's or `None` for its `draw`.
pub type Part = (String, Option<String>);

pub struct Studio {
    pub scene: Scene,
    pub args: SceneArgs,
    pub paused: bool,
    pub speed: f64,
    pub is_muted: bool,
    /// `None` without a sound device.
    audio: Option<mizzle::Audio>,
    pub looping: bool,
    /// Seconds that a change of weather takes.
    pub fade: f64,
    pub panels_shown: bool,
    pub search: String,
    pub library: Library,
    /// What a click on the ground plays.
    pub click_effect: Option<String>,
    /// A weather and a radius, which the next click on the ground makes a zone of.
    pub zone_to_place: Option<(String, f32)>,
    pub cues: Cues,
    pub hidden: BTreeSet<Part>,
    pub solo: Option<Part>,
    /// When the subject was seen to end.
    pub ended: Option<f64>,
    pub console: Console,
    pub monitor: Monitor,
    pub capture: Capture,
    /// What the tuned weather will be saved as.
    pub weather_name: String,
    /// What was playing before each save of a weather.
    saved_from: Vec<String>,
    pub script: Script,
    pub history: History,
    drafts: Drafts,
    backdrop: Option<BackdropFile>,
    reloads: u64,
}

impl Studio {
    pub fn open(packs: &[PathBuf], what: &str, args: SceneArgs) -> Result<Studio> {
        let drafts = Drafts::default();
        let folders = Folders { drafts: Some(drafts.clone()), ..Folders::new(packs)? };
        let backdrop = args.backdrop.as_deref().map(BackdropFile::new);
        let mut scene = Scene::open(folders, what, &args, StageChoice::Meadow)?;
        scene.engine.watch()?;
        scene.drawing.bloom = args.bloom != Some(crate::args::Switch::Off);
        if args.target.is_none() {
            let ground_at = |place| scene.floor_at(place);
            scene.aim = ground_at(scene.origin + AIM_IN_SIGHT) - ground_at(scene.origin);
            scene.restart();
        }
        // A one-shot is watched from its start.
        if args.time.is_some() || scene.one_shot_duration().is_none() {
            Playback::new(&mut scene, &args, 60.0)?.next(&mut scene);
        }
        let click_effect = scene.one_shot_duration().map(|_| scene.subject.clone());
        let mut studio = Studio {
            scene,
            args,
            paused: false,
            is_muted: false,
            audio: mizzle::Audio::new().ok(),
            speed: 1.0,
            looping: true,
            fade: 1.5,
            panels_shown: true,
            search: String::new(),
            library: Library::default(),
            click_effect,
            zone_to_place: None,
            cues: Cues::default(),
            hidden: BTreeSet::new(),
            solo: None,
            ended: None,
            console: Console::default(),
            monitor: Monitor::default(),
            capture: Capture::default(),
            weather_name: String::new(),
            saved_from: Vec::new(),
            script: Script::default(),
            history: History::default(),
            drafts,
            backdrop,
            reloads: 0,
        };
        studio.note_reload();
        Ok(studio)
    }

    fn note_reload(&mut self) {
        self.library.list(&self.scene.engine);
        self.script.doubt();
        self.reloads = self.scene.engine.reloads();
    }

    /// Whether a paused viewer has something new to show.
    pub fn has_news(&mut self) -> bool {
        self.scene.engine.update(0);
        let has_reloaded = self.follow_backdrop() || self.scene.engine.reloads() != self.reloads;
        has_reloaded || self.capture.has_news() || !self.library.is_described()
    }

    pub fn choose(&mut self, name: &str) {
        self.scene.tuning.forget_params();
        self.weather_name.clear();
        self.ended = None;
        self.solo = None;
        let is_one_shot = self.library.is(name, Kind::OneShot);
        if is_one_shot {
            self.click_effect = Some(name.into());
        }
        if is_one_shot || self.paused || name == self.scene.subject {
            self.scene.subject = name.into();
            self.restart();
        } else {
            self.cues.carry_over(&self.scene);
            self.scene.change_to(name, self.fade);
        }
    }

    pub fn choose_neighbour(&mut self, step: isize) {
        if let Some(name) = self.library.neighbour(&self.scene.subject, step).map(String::from) {
            self.choose(&name);
        }
    }

    pub fn restart(&mut self) {
        self.cues.clear();
        self.scene.restart();
        self.scene.engine.update(0);
        self.hear_events();
    }

    pub fn seek(&mut self, time: f64) {
        if time < self.scene.time() {
            self.rewind();
        }
        self.scene.skip(time - self.scene.time());
    }

    fn rewind(&mut self) {
        self.scene.restart();
        self.cues.rewind();
    }

    /// Plays up to the same moment again, so that a change shows in what was spawned before it.
    pub fn replay(&mut self) {
        let time = self.scene.time();
        self.rewind();
        self.scene.skip(time);
    }

    /// Where time stands still, nothing else would show it.
    pub fn show_change(&mut self) {
        if self.paused {
            self.replay();
        }
    }

    pub fn set_motion(&mut self, motion: Motion) {
        self.scene.motion = motion;
        self.replay();
    }

    pub fn step(&mut self, seconds: f64) {
        self.paused = true;
        if seconds < 0.0 {
            return self.seek((self.scene.time() + seconds).max(0.0));
        }
        self.scene.update(seconds);
        self.hear_events();
    }

    /// Applies what the controls have changed. A paused scene is played again, so that rates and wind show.
    pub fn retune(&mut self, replay: bool) {
        let _ = self.scene.tuning.apply(&mut self.scene.engine);
        if replay {
            self.replay();
        }
    }

    /// Plays the chosen one-shot at `spot`, or from the figure with `spot` as its target.
    pub fn fire_at(&mut self, spot: Vec3, from_figure: bool) {
        let Some(effect) = self.click_effect.clone() else { return };
        let (origin, target) = if from_figure { (self.scene.origin, spot) } else { (spot, spot + self.scene.aim) };
        if let Err(error) = self.cues.add(&mut self.scene, effect, origin, target) {
            self.console.fail(error.to_string());
        }
    }

    pub fn advance(&mut self, elapsed: f64) {
        let dt = self.capture.step().unwrap_or(elapsed) * self.speed;
        self.follow_backdrop();
        self.cues.play_due(&mut self.scene);
        self.scene.listen();
        self.scene.update(if self.paused { 0.0 } else { dt });
        let mut sounds = if self.paused || self.is_muted { Vec::new() } else { self.scene.engine.sounds().to_vec() };
        sounds.iter_mut().for_each(|sound| sound.pitch *= self.speed as f32);
        self.audio.iter_mut().for_each(|audio| audio.play(&sounds));
        self.hear_events();
        if self.scene.engine.reloads() != self.reloads {
            self.note_reload();
            // A weather is left as it is, since playing it again would dry the ground.
            if self.scene.one_shot_duration().is_some() {
                self.show_change();
            }
        }
        self.library.describe_some(&mut self.scene.engine);
        if self.click_effect.is_none() {
            self.click_effect = self.library.one_shots().next().map(String::from);
        }

        let time = self.scene.time();
        if !self.scene.engine.is_playing(Handle::WEATHER) && self.scene.engine.weather_layers().next().is_some() {
            self.ended = Some(self.ended.map_or(time, |ended| ended.min(time)));
        } else if self.ended.is_some_and(|ended| time > ended) {
            self.ended = None;
        }
        let end = self.args.until.or(self.ended.map(|ended| ended + LOOP_REST));
        if self.looping && !self.paused && end.is_some_and(|end| time >= end) {
            self.cues.carry_over(&self.scene);
            self.scene.replay_subject();
            self.seek(self.args.until.and(self.args.time).unwrap_or(0.0));
        }
    }

    fn hear_events(&mut self) {
        self.scene.engine.events().iter().for_each(|event| self.console.event(event, self.scene.time()));
    }

    pub fn frame(&mut self) -> Frame {
        let mut frame = self.scene.frame();
        let is = |part: &Part, effect: &str, emitter: Option<&str>| part.0 == effect && part.1.as_deref() == emitter;
        frame.retain(|effect, emitter| match &self.solo {
            Some(solo) => is(solo, effect, emitter),
            None => !self.hidden.iter().any(|part| is(part, effect, emitter)),
        });
        for diagnostic in self.scene.engine.take_diagnostics() {
            self.console.diagnostic(self.scene.folders.locate(diagnostic));
        }
        self.console.follow_errors(self.scene.engine.problems().any(|problem| problem.severity == Severity::Error));
        frame
    }

    pub fn record(&mut self) {
        if self.scene.stage.is_transparent() {
            return self.console.fail(NO_CLEAR_GIF.into());
        }
        self.capture.record();
    }

    /// They have the whole window's `size`, whatever the panels hide.
    pub fn take_pictures(&mut self, painter: &mut SceneRenderer, size: [u32; 2]) {
        if self.capture.wants_picture() {
            let shown = std::mem::replace(&mut self.scene.size, size);
            let frame = self.frame();
            self.capture.add(
                painter.picture(&self.scene, &frame),
                &self.scene.subject,
                self.scene.stage.is_transparent(),
            );
            self.scene.size = shown;
        }
        match self.capture.take_news() {
            Some(Ok(path)) => self.console.note(format!("saved {}", path.display())),
            Some(Err(error)) => self.console.fail(format!("{error:#}")),
            None => {}
        }
    }
}
