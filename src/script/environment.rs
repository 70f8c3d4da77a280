//! The callback `environment`, by which a sky tells the host its light.

use mlua::Value;

use super::api_error::ApiError;
use super::convert::{bounded, table};
use super::plain::shaped;
use super::site::Site;
use super::state::{Mode, State};
use super::{Context, Outcome, Script};
use crate::view::Environment;

const FIELDS: [&str; 7] = ["sun", "sunlight", "ambient", "fog_color", "fog_density", "clear_sunlight", "clear_ambient"];

impl Script {
    pub(crate) fn has_environment(&self) -> bool {
        self.functions.environment.is_some()
    }

    /// In the scripts' space.
    pub(crate) fn environment(&self, context: &Context) -> Outcome<Environment> {
        let function = self.functions.environment.as_ref();
        let returned = self.callback(function, Mode::Update, context, b"environment", None)?;
        let read = read(&mut self.state.lock(), &returned, function.map(Site::of).unwrap_or_default());
        read.map_err(|error| self.explain(&error))
    }
}

fn read(state: &mut State, returned: &Value, site: Site) -> mlua::Result<Environment> {
    let fields = table(returned, "what `environment` returns")
        .map_err(|error| error.hint("end it with `return { sun = …, sunlight = …, ambient = … }`").at(site.clone()))?;
    let (mut found, mut clear) = (Environment::default(), [None; 2]);
    state.fields(fields, "the environment", FIELDS, |state, name, value| {
        let mut read = || {
            let mut vector = || shaped(state, value, &format!("`{name}`"), true).map(|vector| vector.as_vec3());
            let color = |vector: glam::Vec3| vector.max(glam::Vec3::ZERO).to_array();
            match name {
                "sun" => {
                    found.sun = vector()?.try_normalize().ok_or_else(|| ApiError::new("`sun` must not be zero"))?.into()
                }
                "sunlight" => found.sunlight = color(vector()?),
                "ambient" => found.ambient = color(vector()?),
                "fog_color" => found.fog_color = color(vector()?),
                "fog_density" => found.fog_density = bounded(value, "`fog_density`", 0.0, 1e3)? as f32,
                "clear_sunlight" => clear[0] = Some(color(vector()?)),
                "clear_ambient" => clear[1] = Some(color(vector()?)),
                _ => {
                    let error = ApiError::new(format!("the environment has no field `{name}`"));
                    return Err(error.maybe(crate::diagnostic::suggest(name, FIELDS)));
                }
            }
            Ok(true)
        };
        read().map_err(|error: ApiError| error.at(site.clone()))
    })?;
    found.clear_sunlight = clear[0].unwrap_or(found.sunlight);
    found.clear_ambient = clear[1].unwrap_or(found.ambient);
    Ok(found)
}
