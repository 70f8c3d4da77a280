//! What the host can read of one instance.

use super::Instance;
use crate::engine::Engine;
use crate::engine::controls::Handle;
use crate::param::Param;
use crate::value::Value;

impl Engine {
    /// Its own seconds since it started, with any skip that it has been told to make. For [`Handle::WEATHER`], those of
    /// the oldest layer. `None` once it has ended.
    ///
    /// To carry an effect into another engine, play it there with this age and its [`seed_of`](Engine::seed_of):
    ///
    /// ```
    /// # use mizzle::{Engine, Limits, Pack};
    /// # let [mut old, mut new] = [(); 2].map(|()| Engine::new(Pack::builtin(), Limits::default()));
    /// # let shield = old.play("shield")?;
    /// if let (Some(age), Some(seed)) = (old.age_of(shield), old.seed_of(shield)) {
    ///     let copy = new.play("shield")?;
    ///     new.instance(copy).set_seed(seed).skip(age);
    /// }
    /// # Ok::<(), mizzle::Error>(())
    /// ```
    pub fn age_of(&self, handle: Handle) -> Option<f64> {
        let slept = |handle: Handle| self.effects[handle.effect()].dormant.slept(handle, self.services.time);
        self.peek_all(handle)
            .map(|instance| instance.time + instance.owed_skip + slept(instance.handle))
            .reduce(f64::max)
    }

    /// Its seed. For [`Handle::WEATHER`], the one from which its layers' seeds follow. `None` once it has ended.
    pub fn seed_of(&self, handle: Handle) -> Option<u64> {
        match handle {
            Handle::WEATHER => self.is_playing(handle).then_some(self.weather_state.seed),
            _ => self.peek(handle).map(|instance| instance.seed),
        }
    }

    /// The value that one of its params has now. For [`Handle::WEATHER`], that of the first layer with such a param.
    pub fn param_of(&self, handle: Handle, name: &str) -> Option<Value> {
        self.declared_param(handle, name).map(|(_, value)| value)
    }

    pub(crate) fn declared_param(&self, handle: Handle, name: &str) -> Option<(&Param, Value)> {
        self.peek_all(handle).find_map(|instance| {
            let declaration = &self.effects[instance.handle.effect()].compiled.as_ref()?.script.declaration;
            let place = declaration.params.iter().position(|param| param.name == name)?;
            let (param, mut values) = (&declaration.params[place], Vec::new());
            instance.resolve_params(declaration, &mut values);
            Some((param, param.decode(values[place])))
        })
    }

    pub(in crate::engine) fn peek_all(&self, handle: Handle) -> impl Iterator<Item = &Instance> {
        self.named_by(handle).filter_map(|handle| self.peek(handle))
    }
}
