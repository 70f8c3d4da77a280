//! What every command shares: an engine playing one thing on a stage, seen by a camera.

mod dry_run;
mod framing;
mod motion;
mod opening;
mod playback;
mod sky;
mod tuning;

use std::process::ExitCode;

use glam::{DVec3, Mat4, UVec2, Vec2, Vec3};
use mizzle::{Engine, Environment, Handle, Param, Value, View};

use crate::args::{Blending, EvaluatorChoice, Motion};
use crate::camera::Camera;
use crate::packs::Folders;
use crate::stage::{Light, Shot, Stage};
pub use playback::Playback;
use sky::Sky;
pub use tuning::Tuning;

/// The effect that `--atmosphere` plays.
const ATMOSPHERE: &str = "atmosphere";
/// Seconds: as far as `fx.past` looks back.
const TRAIL: f64 = 2.0;

/// How a frame becomes an image.
#[derive(Clone, Copy, PartialEq)]
pub struct Drawing {
    pub evaluator: EvaluatorChoice,
    pub blending: Blending,
    /// Shows how many primitives cover each pixel, in their place.
    pub overdraw: bool,
    pub bloom: bool,
}

pub struct Scene {
    pub engine: Engine,
    pub folders: Folders,
    pub stage: Stage,
    pub sky: Sky,
    /// As of the last frame.
    pub environment: Option<Environment>,
    pub camera: Camera,
    pub tuning: Tuning,
    pub drawing: Drawing,
    /// The effect or weather that is playing; empty for none.
    pub subject: String,
    pub origin: Vec3,
    /// From the origin to the target.
    pub aim: Vec3,
    pub motion: Motion,
    pub size: [u32; 2],
    pub scale_factor: f32,
    /// The engine's time when the subject began.
    began: f64,
    /// Instances beside the subject.
    extras: Vec<Handle>,
    pub wants_atmosphere: bool,
    atmosphere: Option<Handle>,
    limits_flashes: bool,
    failed: bool,
}

impl Scene {
    /// Seconds since the subject began.
    pub fn time(&self) -> f64 {
        self.engine.time() - self.began
    }

    pub fn is_climate(&self) -> bool {
        self.engine.forecast(&self.subject, 0, 0.0).is_ok()
    }

    /// The subject's own duration, if it is an effect that has one.
    pub fn one_shot_duration(&mut self) -> Option<f64> {
        self.engine.effect_info(&self.subject).ok()?.duration
    }

    /// Starts again, as if nothing had played before.
    pub fn restart(&mut self) {
        self.extras.drain(..).chain(self.atmosphere.take()).for_each(|handle| self.engine.instance(handle).kill());
        self.engine.instance(Handle::WEATHER).kill();
        self.end_sky();
        // From a whole second, gusts fall on the wind's grid as they did the last time.
        self.engine.skip(self.engine.time().ceil() - self.engine.time());
        self.engine.set_seed(self.tuning.seed);
        self.began = self.engine.time();
        self.set_clock();
        self.lay_zones();
        self.change_to(&self.subject.clone(), 0.0);
    }

    /// Starts the subject again, and leaves the other instances playing.
    pub fn replay_subject(&mut self) {
        self.engine.instance(Handle::WEATHER).kill();
        self.change_to(&self.subject.clone(), 0.0);
    }

    pub fn change_to(&mut self, name: &str, fade: f64) {
        (self.subject, self.began) = (name.into(), self.engine.time());
        if self.engine.set_weather(name, fade).is_err() {
            self.engine.clear_weather(fade);
        }
        // A value that an edit has made invalid is simply dropped.
        let _ = self.tuning.apply(&mut self.engine);
        // Weather happens where the player looks.
        self.engine.instance(Handle::WEATHER).teleport(self.origin).set_forward(self.camera.heading()).set_up(Vec3::Y);
        self.place(self.origin, self.origin + self.aim);
        self.strike_pose(0.0);
    }

    /// Moves the subject, and the figure with it. A one-shot turns to its target.
    pub fn place(&mut self, origin: Vec3, target: Vec3) {
        self.origin = origin;
        self.aim = target - origin;
        self.engine.instance(Handle::WEATHER).set_origin(origin).set_target(target);
        let feet = Mat4::from_translation(self.floor_at(origin));
        let pose = feet * Mat4::from_rotation_y(self.stage.heading.x.atan2(self.stage.heading.z));
        self.engine.instance(Handle::WEATHER).set_shape(&self.stage.figure, pose.to_cols_array_2d());
        if self.one_shot_duration().is_some() {
            self.engine.instance(Handle::WEATHER).set_forward(self.aim.with_y(0.0));
        }
        self.tend_atmosphere();
        self.tend_sky();
    }

    /// Turns sound on, as the camera hears it.
    pub fn listen(&mut self) {
        self.engine.set_sound(true);
        self.engine.set_listener(self.camera.eye, self.camera.heading().cross(Vec3::Y));
    }

    /// Moves time on, and the subject with it.
    pub fn update(&mut self, dt: f64) {
        self.strike_pose(self.time() + dt);
        self.engine.update(dt);
    }

    /// Jumps ahead. A subject that moves goes through the last of the way, so that it has its trail.
    pub fn skip(&mut self, seconds: f64) {
        const STEP: f64 = 1.0 / 60.0;
        let steps = if self.motion == Motion::Still { 0.0 } else { (seconds.min(TRAIL) / STEP).floor() };
        self.strike_pose(self.time() + seconds - steps * STEP);
        self.engine.skip(seconds - steps * STEP);
        (0..steps as u32).for_each(|_| self.update(STEP));
    }

    fn strike_pose(&mut self, time: f64) {
        let Some(pose) = self.motion.pose(time) else { return };
        // A runner keeps to the ground, and a sword to the height of the one who holds it.
        let rise = |at: Vec3| self.floor_at(at).y - self.floor_at(self.origin).y;
        let origin = self.origin
            + pose.origin
            + Vec3::Y * if pose.target.is_none() { rise(self.origin + pose.origin) } else { 0.0 };
        let target = self.origin + pose.target.unwrap_or(self.aim);
        self.engine
            .instance(Handle::WEATHER)
            .set_origin(origin)
            .set_forward(pose.forward)
            .set_up(pose.up)
            .set_target(target);
    }

    /// Starts or ends it as it is wanted, unless the subject plays it.
    pub fn tend_atmosphere(&mut self) {
        let is_wanted = self.wants_atmosphere && self.engine.weather_layers().all(|(effect, _)| effect != ATMOSPHERE);
        if let Some(handle) = self.atmosphere.take_if(|_| !is_wanted) {
            self.engine.instance(handle).kill();
        }
        if is_wanted && self.atmosphere.is_none() {
            self.atmosphere = self.engine.play(ATMOSPHERE).ok();
        }
    }

    /// Lets the subject leave its mark on the world for a while, and then starts it again.
    pub fn weather_the_world(&mut self, seconds: f64) {
        if self.atmosphere.is_some() {
            self.engine.skip(seconds);
            self.replay_subject();
            if self.sky.day_length.is_some() || self.is_climate() {
                self.set_clock();
            }
        }
    }

    /// Plays one more instance of an effect beside the subject.
    pub fn fire(&mut self, effect: &str, origin: Vec3, target: Vec3) -> Result<Handle, mizzle::Error> {
        let handle = self.engine.play(effect)?;
        self.engine.instance(handle).set_origin(origin).set_target(target).set_forward((target - origin).with_y(0.0));
        self.extras.push(handle);
        if self.extras.len().is_power_of_two() {
            self.extras.retain(|&extra| self.engine.is_playing(extra));
        }
        Ok(handle)
    }

    pub fn walk(&mut self, by: Vec3) {
        let to = self.floor_at(self.origin + by);
        self.camera.translate(to - self.floor_at(self.origin));
        self.place(to, to + self.aim);
    }

    /// Where a figure at `point` stands. It can climb a step.
    pub fn floor_at(&self, point: Vec3) -> Vec3 {
        const STEP: f32 = 0.5;
        self.engine.surface_below(point + Vec3::Y * STEP).into()
    }

    /// Without its gusts.
    pub fn mean_wind(&self) -> Vec3 {
        let own = || Some(DVec3::from(self.engine.weather_info(&self.subject).ok()?.wind).as_vec3());
        self.tuning.wind.or_else(own).unwrap_or_default()
    }

    /// Each layer's effect, and its params with their present values.
    pub fn params(&mut self) -> Vec<(String, Vec<(Param, Value)>)> {
        let mut layers = self.engine.weather_info(&self.subject).map(|info| info.layers).unwrap_or_default();
        // A climate's weathers are tuned one by one.
        layers.retain(|_| !self.is_climate());
        let describe = |layer: mizzle::LayerInfo| {
            let params = self.engine.effect_info(&layer.effect).map(|info| info.params).unwrap_or_default();
            let with_value = |param: Param| {
                let mut given = self
                    .tuning
                    .value(&layer.effect, &param.name)
                    .into_iter()
                    .chain(layer.params.get(&param.name).cloned());
                let value = given.find_map(|value| param.accept(&value).ok()).unwrap_or(param.default.clone());
                (param, value)
            };
            (layer.effect.clone(), params.into_iter().map(with_value).collect())
        };
        layers.into_iter().map(describe).collect()
    }

    pub fn logical_size(&self) -> Vec2 {
        UVec2::from(self.size).as_vec2() / self.scale_factor
    }

    pub fn light(&self) -> Light {
        Light::new(self.environment, self.camera.eye.distance(self.camera.focus))
    }

    pub fn shot(&self) -> Shot<'_> {
        Shot {
            stage: &self.stage,
            camera: &self.camera,
            light: self.light(),
            size: self.logical_size(),
            scale_factor: self.scale_factor,
            feet: self.floor_at(self.origin),
            time: self.time(),
        }
    }

    pub fn view(&self) -> View {
        let (logical, light) = (self.logical_size(), self.light());
        let mut view = View::new(
            self.camera.view().to_cols_array_2d(),
            self.camera.projection(logical).to_cols_array_2d(),
            self.size,
        );
        view.scale_factor = self.scale_factor;
        view.focus = Some(self.camera.focus.into());
        view.scroll = self.camera.scroll(logical).into();
        view.follows_environment = self.stage.is_solid();
        if self.stage.is_solid() {
            view.fog = Some(mizzle::Fog::exponential(light.horizon.into(), light.fog_density));
        }
        view
    }

    pub fn frame(&mut self) -> mizzle::Frame {
        self.environment = self.engine.environment();
        let view = self.view();
        self.engine.prepare_scenery(self.camera.focus);
        self.engine.frame(&view)
    }

    /// Prints the new diagnostics, and returns the exit status that all of them so far call for.
    pub fn report(&mut self) -> ExitCode {
        self.failed |= self.folders.report(&mut self.engine);
        if self.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }

    /// Whether every effect of the subject has a version that loaded.
    pub fn has_loaded(&mut self) -> bool {
        let effects: Vec<String> = self.engine.weather_layers().map(|(effect, _)| effect.into()).collect();
        effects.iter().all(|effect| self.engine.effect_info(effect).is_ok())
    }
}
