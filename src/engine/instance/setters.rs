//! The calls with which the host steers an instance.

use glam::{DVec3, Mat4};

use super::Instance;
use super::MAX_SKIP;
use crate::diagnostic::{suggest, with_hint};
use crate::engine::controls::{Controls, Handle};
use crate::engine::{Engine, share};
use crate::error::{Error, ErrorKind};
use crate::model::surface::{Surface, Surfaces};
use crate::param;
use crate::scenery::Triangles;
use crate::value::Value;
use glam::DMat4;
use std::sync::Arc;

const MAX_INTENSITY: f64 = 1e6;
const MAX_SPEED: f64 = 16.0;

/// Steers one instance, or the weather. From [`Engine::instance`].
///
/// Positions and directions are in the host's [`Space`](crate::Space). A number that is not finite
/// is ignored, and [`Engine::take_refusal`] says so.
#[derive(Debug)]
pub struct InstanceMut<'a> {
    engine: &'a mut Engine,
    handle: Handle,
}

impl Engine {
    /// Steers the instance that `handle` names, if it is still playing.
    ///
    /// ```
    /// # use mizzle::{Engine, Handle, Limits, Pack};
    /// # let mut engine = Engine::new(Pack::builtin(), Limits::default());
    /// let heal = engine.play("heal")?;
    /// engine.instance(heal).set_origin([4.0, 0.0, 2.0]).set_scale(1.5);
    /// engine.instance(Handle::WEATHER).set_origin([4.0, 0.0, 2.0]);
    /// # Ok::<(), mizzle::Error>(())
    /// ```
    pub fn instance(&mut self, handle: Handle) -> InstanceMut<'_> {
        if handle.0 == 0 {
            self.refusal = Some("the handle is stale: it is 0, as from a play that failed");
        } else if handle != Handle::WEATHER && !self.is_playing(handle) {
            self.refusal = Some("the handle is stale: it names nothing that is playing");
        }
        InstanceMut { engine: self, handle }
    }

    /// Whether the instance has yet to end. For [`Handle::WEATHER`], whether any layer has.
    pub fn is_playing(&self, handle: Handle) -> bool {
        self.named_by(handle).any(|handle| self.peek(handle).is_some())
    }

    /// `None` if it has ended or is asleep.
    pub(crate) fn place_of(&self, handle: Handle) -> Option<usize> {
        self.effects.get(handle.effect())?.place_of(handle)
    }

    pub(crate) fn peek(&self, handle: Handle) -> Option<&Instance> {
        self.effects.get(handle.effect())?.peek(handle)
    }

    pub(crate) fn find(&mut self, handle: Handle) -> Option<&mut Instance> {
        self.effects.get_mut(handle.effect())?.find(handle, &mut self.services)
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        let children = self.effects.get_mut(handle.effect()).map(|effect| effect.kill(handle));
        children.into_iter().flatten().for_each(|(_, child)| self.remove(child));
    }
}

impl InstanceMut<'_> {
    /// Moves it. Particles spawned during the next update are spread along the way.
    pub fn set_origin(&mut self, origin: impl Into<[f32; 3]>) -> &mut Self {
        self.set("the origin is not finite", self.engine.space.to_script(origin), |controls, origin| {
            controls.origin = origin
        })
    }

    /// Moves it with no particles spawned along the way.
    pub fn teleport(&mut self, origin: impl Into<[f32; 3]>) -> &mut Self {
        self.set_origin(origin).change(|controls| controls.teleported = true)
    }

    /// Turns it. At first it faces the scripts' −Z.
    pub fn set_forward(&mut self, forward: impl Into<[f32; 3]>) -> &mut Self {
        let forward = self.engine.space.to_script(forward).and_then(DVec3::try_normalize);
        self.set("the forward is zero or not finite", forward, |controls, forward| controls.forward = forward)
    }

    /// Rolls it about its forward. At first its up is the scripts' +Y.
    pub fn set_up(&mut self, up: impl Into<[f32; 3]>) -> &mut Self {
        self.set(
            "the up is zero or not finite",
            self.engine.space.to_script(up).and_then(DVec3::try_normalize),
            |controls, up| controls.up = up,
        )
    }

    /// Hangs it on a bone: sets its origin, forward, up and scale from four columns in the host's space. The identity
    /// leaves it as it is at first. An uneven scale counts as its mean, and a mirror turns `fx.right` round.
    pub fn set_transform(&mut self, matrix: impl Into<[[f32; 4]; 4]>) -> &mut Self {
        let (matrix, space) = (Mat4::from_cols_array_2d(&matrix.into()), self.engine.space);
        let scale = matrix.as_dmat4().determinant().abs().cbrt();
        let Some(scale) = self.engine.usable("the transform is not finite", scale.is_finite().then_some(scale)) else {
            return self;
        };
        self.set_origin(matrix.w_axis.truncate()).set_scale(scale as f32);
        self.change_pose(|controls| controls.is_mirrored = matrix.determinant() < 0.0);
        // A bone that has shrunk to nothing points nowhere.
        if scale > 0.0 {
            let turned = |direction: [f32; 3]| matrix.transform_vector3(space.to_host(direction).into());
            self.set_forward(turned([0.0, 0.0, -1.0])).set_up(turned([0.0, 1.0, 0.0]));
        }
        self
    }

    /// Aims it. At first the target is its origin.
    pub fn set_target(&mut self, target: impl Into<[f32; 3]>) -> &mut Self {
        self.set("the target is not finite", self.engine.space.to_script(target), |controls, target| {
            controls.target = Some(target)
        })
    }

    /// Sets `fx.shape`, on which its particles can start: a posed character, say. `transform` places the triangles in the
    /// world, as four columns. Given as many triangles again, each particle stays on its own, so they follow the pose.
    pub fn set_shape(&mut self, triangles: &Triangles, transform: impl Into<[[f32; 4]; 4]>) -> &mut Self {
        let (engine, key) = (&mut *self.engine, Surfaces::key(self.handle.0 ^ self.handle.0 >> 24, false));
        if triangles.count() == 0 {
            return self.change(|controls| controls.shape = None);
        }
        let to_script = DMat4::from_translation(-engine.services.shift)
            * DMat4::from_mat3(engine.space.axes().inverse())
            * glam::Mat4::from_cols_array_2d(&transform.into()).as_dmat4();
        let order = if to_script.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let corners = |triangle: usize| {
            let corners = triangles.corners(triangle as u32);
            order.map(|corner| to_script.transform_point3(corners[corner].as_dvec3()).as_vec3())
        };
        let earlier = engine.services.surfaces.all().iter().find(|known| known.0 == key);
        let surface = Arc::new(Surface::new(triangles.count(), corners, earlier.map(|known| &*known.1)));
        if !engine.services.surfaces.insert(key, &surface) {
            engine.warn_host("too many instances have shapes at once, so the newest have none");
        }
        self.change(|controls| controls.shape = Some((key, surface.clone())))
    }

    /// Sets `fx.scale`, which is 1 at first.
    pub fn set_scale(&mut self, scale: f32) -> &mut Self {
        self.set("the scale is not finite", finite(scale), |controls, scale| controls.scale = scale)
    }

    /// Sets `fx.intensity`, which multiplies rates and is 1 at first. For the weather it multiplies
    /// each layer's own.
    pub fn set_intensity(&mut self, intensity: f32) -> &mut Self {
        self.set("the intensity is not finite", finite(intensity), |controls, intensity| {
            controls.intensity = intensity.clamp(0.0, MAX_INTENSITY)
        })
    }

    /// Multiplies all its alphas and signals, from 0 to 1.
    pub fn set_opacity(&mut self, opacity: f32) -> &mut Self {
        self.set("the opacity is NaN", share(opacity), |controls, opacity| controls.opacity = opacity)
    }

    /// Hides it, with its children, or shows it again. It plays on, and its signals and events still come.
    pub fn set_visible(&mut self, is_visible: bool) -> &mut Self {
        self.change_pose(|controls| controls.is_hidden = !is_visible)
    }

    /// Puts it and its children in a group from 0 to 31, for [`View::groups`](crate::View::groups). It is in 0 at first.
    pub fn set_group(&mut self, group: u32) -> &mut Self {
        self.set("the group is over 31", 1_u32.checked_shl(group), |controls, bit| controls.group = bit)
    }

    /// Sets how fast its time runs, and its children's: from 0, which pauses it, to 16. It is 1 at first.
    pub fn set_speed(&mut self, speed: f32) -> &mut Self {
        self.set("the speed is not finite", finite(speed), |controls, speed| {
            controls.speed = speed.clamp(0.0, MAX_SPEED)
        })
    }

    /// Has it alone jump ahead in the next update, by its own seconds, as [`Engine::skip`] has all.
    pub fn skip(&mut self, seconds: impl Into<f64>) -> &mut Self {
        let seconds = self.engine.seconds("the skip is NaN", seconds.into(), MAX_SKIP);
        self.each(|instance| instance.owed_skip = (instance.owed_skip + seconds).min(MAX_SKIP))
    }

    /// Replaces the effect's own duration, in seconds from its start. Infinity makes it endless. The weather's
    /// lasts until the weather is changed.
    pub fn set_duration(&mut self, seconds: impl Into<f64>) -> &mut Self {
        self.engine.weather_state.note_cut(self.handle);
        self.set(
            "the duration is negative or NaN",
            Some(seconds.into()).filter(|seconds| *seconds >= 0.0),
            |controls, seconds| controls.duration = Some(seconds),
        )
    }

    /// Replaces the seed that it got from the engine's. It has no effect once it has started.
    pub fn set_seed(&mut self, seed: u64) -> &mut Self {
        if self.handle == Handle::WEATHER {
            self.engine.reseed_weather(seed);
            return self;
        }
        self.each(|instance| instance.seed = if instance.has_started() { instance.seed } else { seed })
    }

    /// Sets a param, in the script's own units. For the weather, it overrides `pack.toml` in every
    /// layer that has such a param.
    ///
    /// # Errors
    /// If the effect has no such param, or does not allow the value.
    pub fn set_param(&mut self, name: &str, value: impl Into<Value>) -> Result<&mut Self, Error> {
        let (value, engine) = (value.into(), &*self.engine);
        let playing = engine.named_by(self.handle).filter(|&handle| engine.peek(handle).is_some());
        let effects: Vec<_> = playing.map(|handle| &engine.effects[handle.effect()]).collect();
        // A script that does not load cannot say yet; the value is checked when it does.
        let declared: Option<Vec<_>> =
            effects.iter().map(|effect| Some(&effect.compiled.as_ref()?.script.declaration.params)).collect();
        if let Some((declared, first)) = declared.zip(effects.first()) {
            let owner = engine.weather().filter(|_| self.handle == Handle::WEATHER).unwrap_or(&first.name);
            let params = declared.iter().copied().flatten();
            let found = param::find(params.clone(), owner, name).map_err(|why| Error::new(ErrorKind::NotFound, why))?;
            if !params.filter(|param| param.name == name).any(|param| param.encode(&value).is_ok()) {
                found.encode(&value).map_err(Error::invalid)?;
            }
        }
        self.change(|controls| _ = controls.params.insert(name.into(), value.clone()));
        Ok(self.each(|instance| instance.params_stale = true))
    }

    /// Sets a number that the effect declares in `state`, such as the `snow` that `atmosphere` has laid. The script goes on
    /// from there. For the weather, it sets it in every layer that declares it.
    ///
    /// # Errors
    /// If no such number is declared, or the value is not finite.
    pub fn set_state(&mut self, name: &str, value: impl Into<f64>) -> Result<&mut Self, Error> {
        let (value, engine) = (value.into(), &*self.engine);
        if !value.is_finite() {
            return Err(Error::invalid(format!("the value for `{name}` is not finite")));
        }
        let playing = engine.named_by(self.handle).filter(|&handle| engine.peek(handle).is_some());
        let scripts: Vec<_> =
            playing.filter_map(|handle| Some(&engine.effects[handle.effect()].compiled.as_ref()?.script)).collect();
        if !scripts.is_empty() && !scripts.iter().any(|script| script.declares_number(name)) {
            let names = scripts.iter().flat_map(|script| &script.declaration.state).map(|entry| &entry.name);
            let message = with_hint(format!("the effect's `state` has no number `{name}`"), suggest(name, names));
            return Err(Error::new(ErrorKind::NotFound, message));
        }
        Ok(self.each(|instance| _ = instance.states_to_set.insert(name.into(), value)))
    }

    /// Forgets every param that the host has set.
    pub fn reset_params(&mut self) -> &mut Self {
        self.change(|controls| controls.params.clear()).each(|instance| instance.params_stale = true)
    }

    /// Ends it gently: spawns go on for the effect's `linger`, and living particles finish. So it is with the
    /// effects that its script has played.
    pub fn stop(&mut self) {
        self.each(Instance::stop);
        self.engine.note_ended(self.handle);
    }

    /// Ends it at once, with its particles, its waiting events and the effects that its script has played.
    pub fn kill(&mut self) {
        for handle in self.engine.named_by(self.handle).collect::<Vec<_>>() {
            self.engine.remove(handle);
        }
        self.engine.note_ended(self.handle);
    }

    /// `value` is `None` if the host's was of no use.
    fn set<T: Copy>(&mut self, why: &'static str, value: Option<T>, apply: impl Fn(&mut Controls, T)) -> &mut Self {
        match self.engine.usable(why, value) {
            Some(value) => self.change_pose(|controls| apply(controls, value)),
            None => self,
        }
    }

    /// For a change to neither its params nor its shape. If all is so already, it sleeps on.
    fn change_pose(&mut self, apply: impl Fn(&mut Controls)) -> &mut Self {
        match self.engine.peek(self.handle) {
            Some(instance) if instance.controls.stay_under(&apply) => self,
            _ => self.change(apply),
        }
    }

    fn change(&mut self, apply: impl Fn(&mut Controls)) -> &mut Self {
        if let Some(group) = self.engine.control_groups.get_mut(&self.handle) {
            apply(&mut group.controls);
        }
        self.each(|instance| apply(&mut instance.controls))
    }

    fn each(&mut self, apply: impl Fn(&mut Instance)) -> &mut Self {
        for place in 0.. {
            let Some(handle) = self.engine.named_by(self.handle).nth(place) else { break };
            if let Some(instance) = self.engine.find(handle) {
                (instance.unseen, instance.late_ticks.is_steered) = (0.0, true);
                apply(instance);
            }
        }
        self
    }
}

fn finite(value: f32) -> Option<f64> {
    value.is_finite().then(|| value.into())
}
