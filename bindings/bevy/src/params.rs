//! The values that a game gives to scripts' params.

use std::collections::BTreeMap;

use bevy::prelude::*;
use mizzle::{InstanceMut, Value};

use crate::engine::report_for;

pub(crate) type Params = BTreeMap<String, Value>;

/// What a param can be set to: a number, a `bool`, a choice by its name, a `Vec3` or a `Color`.
pub trait IntoParam {
    /// As a script sees it.
    fn into_param(self) -> Value;
}

macro_rules! as_it_is {
    ($($plain:ty),*) => {$(
        impl IntoParam for $plain {
            fn into_param(self) -> Value {
                self.into()
            }
        }
    )*};
}

as_it_is!(bool, f32, f64, i32, &str, String, Value);

impl IntoParam for Vec3 {
    fn into_param(self) -> Value {
        self.to_array().into()
    }
}

impl IntoParam for Color {
    fn into_param(self) -> Value {
        self.to_srgba().to_f32_array_no_alpha().into()
    }
}

/// Sets only those that have changed, so that a wrong one is reported once.
pub(crate) fn apply(wanted: &Params, applied: &mut Params, instance: &mut InstanceMut, entity: Entity) {
    if applied.keys().any(|name| !wanted.contains_key(name)) {
        instance.reset_params();
        applied.clear();
    }
    for (name, value) in wanted {
        if !is_same(&applied.get(name), &Some(value)) {
            applied.insert(name.clone(), value.clone());
            if let Err(error) = instance.set_param(name, value.clone()) {
                report_for(entity, error);
            }
        }
    }
}

/// Unlike `==`, it holds for a NaN, which would otherwise be reported in every frame.
pub(crate) fn is_same<T: PartialEq + std::fmt::Debug>(a: &T, b: &T) -> bool {
    a == b || format!("{a:?}") == format!("{b:?}")
}
