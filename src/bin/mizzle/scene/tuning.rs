//! What the command line and the viewer's controls have set. It outlasts a restart.

use std::collections::BTreeMap;

use glam::Vec3;
use mizzle::{Engine, Handle, InstanceMut, Value};

use crate::args::{SceneArgs, numbers};

pub struct Tuning {
    pub seed: u64,
    pub intensity: f32,
    pub wind: Option<Vec3>,
    quality: f32,
    duration: Option<f64>,
    /// From `--set`, for every layer that has such a param.
    typed: Vec<(String, String)>,
    /// From the controls, by effect and then by param.
    pub params: BTreeMap<String, BTreeMap<String, Value>>,
}

impl Tuning {
    pub fn new(args: &SceneArgs) -> Tuning {
        Tuning {
            seed: args.seed,
            intensity: args.intensity.unwrap_or(1.0) as f32,
            wind: args.wind,
            quality: args.quality as f32,
            duration: args.duration,
            typed: args.set.clone(),
            params: BTreeMap::new(),
        }
    }

    pub fn reset(&mut self) {
        (self.intensity, self.wind) = (1.0, None);
        self.forget_params();
    }

    pub fn forget_params(&mut self) {
        self.typed.clear();
        self.params.clear();
    }

    /// What has been set for a param, if anything.
    pub fn value(&self, effect: &str, param: &str) -> Option<Value> {
        let typed = || self.typed.iter().rfind(|(name, _)| name == param).map(|(_, text)| parse(text));
        self.params.get(effect).and_then(|params| params.get(param).cloned()).or_else(typed)
    }

    /// Sets all that it can, and returns the first `--set` that was refused.
    pub fn apply(&self, engine: &mut Engine) -> Result<(), mizzle::Error> {
        engine.set_quality(self.quality);
        match self.wind {
            Some(wind) => engine.set_wind(wind),
            None => engine.reset_wind(),
        }
        let typed = self.apply_to(&mut engine.instance(Handle::WEATHER));
        let layers: Vec<_> =
            engine.weather_layers().filter_map(|(effect, handle)| Some((handle, self.params.get(effect)?))).collect();
        for (handle, params) in layers {
            params.iter().for_each(|(name, value)| _ = engine.instance(handle).set_param(name, value.clone()));
        }
        typed
    }

    /// The command line's part, for one instance.
    pub fn apply_to(&self, instance: &mut InstanceMut) -> Result<(), mizzle::Error> {
        instance.reset_params().set_intensity(self.intensity);
        if let Some(duration) = self.duration {
            instance.set_duration(duration);
        }
        let mut refusal = None;
        for (name, text) in &self.typed {
            let Err(refused) = instance.set_param(name, parse(text)) else { continue };
            // A choice may look like a number, and a shell takes a colour's `#` for a comment.
            if [text.clone(), format!("#{text}")].into_iter().all(|text| instance.set_param(name, text).is_err()) {
                refusal.get_or_insert(refused);
            }
        }
        refusal.map_or(Ok(()), Err)
    }
}

fn parse(text: &str) -> Value {
    match (text.parse::<bool>(), numbers(text).as_deref()) {
        (Ok(on), _) => on.into(),
        (_, Some(&[number])) => number.into(),
        (_, Some(numbers)) => Value::List(numbers.iter().map(|&number| number.into()).collect()),
        (_, None) => text.into(),
    }
}
