//! A script's params, as properties under `params/`.

use std::collections::BTreeMap;

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mizzle::{Engine, Handle, Param};

use crate::{log, pack, values};

const PREFIX: &str = "params/";

#[derive(Default)]
pub struct Params {
    /// Those that the game has set.
    values: BTreeMap<String, Variant>,
    /// Those that the inspector last listed.
    listed: Vec<Param>,
}

pub fn name_in(property: &StringName) -> Option<String> {
    property.to_string().strip_prefix(PREFIX).map(String::from)
}

/// Of an effect, or of all the layers of a weather, with the weather's own values as their defaults.
pub fn declared_by(name: &GString, is_weather: bool) -> Vec<Param> {
    pack::with_catalogue(|engine| {
        let name = name.to_string();
        if !is_weather {
            return engine.effect_info(&name).map(|info| info.params).unwrap_or_default();
        }
        let mut all: Vec<Param> = Vec::new();
        for layer in engine.weather_info(&name).map(|info| info.layers).unwrap_or_default() {
            for mut param in engine.effect_info(&layer.effect).map(|info| info.params).unwrap_or_default() {
                param.default =
                    layer.params.get(&param.name).and_then(|own| param.accept(own).ok()).unwrap_or(param.default);
                all.extend(all.iter().all(|known| known.name != param.name).then_some(param));
            }
        }
        all
    })
}

impl Params {
    pub fn list(&mut self, declared: Vec<Param>) -> Vec<PropertyInfo> {
        self.listed = declared;
        let property = |own: &Param| {
            values::property_of(&format!("{PREFIX}{}", own.name), own, self.values.contains_key(&own.name))
        };
        let mut properties: Vec<_> = self.listed.iter().map(property).collect();
        // A script that does not load must not lose them from the scene.
        let unlisted = self.values.iter().filter(|(name, _)| self.listed.iter().all(|own| own.name != **name));
        properties.extend(unlisted.map(|(name, value)| values::stored_property(&format!("{PREFIX}{name}"), value)));
        properties
    }

    pub fn differ_from(&self, declared: &[Param]) -> bool {
        self.listed != declared
    }

    pub fn get(&self, name: &str) -> Option<Variant> {
        self.values.get(name).cloned()
    }

    pub fn set(&mut self, name: String, value: Variant) {
        self.values.insert(name, value);
    }

    /// For a change to another effect, which may not have them or may mean something else by them.
    pub fn clear(&mut self) {
        self.values.clear();
    }

    /// All of them, or `only` one.
    pub fn apply(&self, only: Option<&str>, engine: &mut Engine, handle: Handle, node: &Node) {
        for (name, value) in self.values.iter().filter(|(name, _)| only.is_none_or(|only| only == *name)) {
            if let Err(error) = engine.instance(handle).set_param(name, values::from_variant(value)) {
                log::node_error(node, error);
            }
        }
    }
}

pub fn default_of(name: &str, declared: &[Param]) -> Option<Variant> {
    declared.iter().find(|param| param.name == name).map(values::default_of)
}
