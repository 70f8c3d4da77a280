//! Between Godot's values and mizzle's.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use mizzle::{Param, ParamKind, Value};

pub fn columns(transform: Transform3D) -> [[f32; 4]; 4] {
    Projection::from(transform).cols.map(|column| column.to_array())
}

pub fn color([red, green, blue]: [f32; 3]) -> Color {
    Color::from_rgb(red, green, blue)
}

/// A 2D game's third axis is the height, which goes up the screen.
pub fn on_canvas([x, y, height]: [f32; 3]) -> Vector2 {
    Vector2::new(x, y - height)
}

pub fn from_variant(value: &Variant) -> Value {
    match value.get_type() {
        VariantType::BOOL => Value::Bool(value.to()),
        VariantType::INT | VariantType::FLOAT => Value::Number(value.try_to_relaxed().unwrap_or(f64::NAN)),
        VariantType::VECTOR2 => Value::Vector([value.to::<Vector2>().x, value.to::<Vector2>().y, 0.0]),
        VariantType::VECTOR3 => Value::Vector(value.to::<Vector3>().to_array()),
        VariantType::COLOR => {
            let Color { r, g, b, .. } = value.to();
            Value::Vector([r, g, b].map(|channel| channel.clamp(0.0, 1.0)))
        }
        VariantType::NIL => Value::Nil,
        _ => Value::Text(value.stringify().to_string()),
    }
}

/// `position` converts what is under the key `pos`.
pub fn to_variant(value: &Value, position: &impl Fn([f32; 3]) -> Variant) -> Variant {
    match value {
        Value::Bool(truth) => truth.to_variant(),
        Value::Number(number) => number.to_variant(),
        Value::Vector(vector) => Vector3::from_array(*vector).to_variant(),
        Value::Text(text) => text.to_variant(),
        Value::List(items) => items.iter().map(|item| to_variant(item, position)).collect::<VarArray>().to_variant(),
        Value::Table(entries) => {
            let mut table = VarDictionary::new();
            for (key, value) in entries {
                match value {
                    Value::Vector(pos) if key == "pos" => table.set(key.as_str(), &position(*pos)),
                    other => table.set(key.as_str(), &to_variant(other, position)),
                }
            }
            table.to_variant()
        }
        _ => Variant::nil(),
    }
}

pub fn default_of(param: &Param) -> Variant {
    match (&param.kind, &param.default) {
        (ParamKind::Color, Value::Vector(rgb)) => color(*rgb).to_variant(),
        (_, default) => to_variant(default, &|_| Variant::nil()),
    }
}

/// It is saved with the scene only if it `is_set`, so that the others follow the script's defaults.
pub fn property_of(name: &str, param: &Param, is_set: bool) -> PropertyInfo {
    let (hint, text) = match &param.kind {
        &ParamKind::Number { min, max } if min.is_finite() && max.is_finite() => {
            (PropertyHint::RANGE, format!("{min},{max},0.001"))
        }
        ParamKind::Number { min, .. } if min.is_finite() => {
            (PropertyHint::RANGE, format!("{min},{},0.001,or_greater", min + 100.0))
        }
        ParamKind::Color => (PropertyHint::COLOR_NO_ALPHA, String::new()),
        ParamKind::Choice(choices) => (PropertyHint::ENUM, choices.join(",")),
        _ => (PropertyHint::NONE, String::new()),
    };
    PropertyInfo {
        variant_type: default_of(param).get_type(),
        class_name: StringName::default(),
        property_name: name.into(),
        hint_info: PropertyHintInfo { hint, hint_string: text.as_str().into() },
        usage: if is_set { PropertyUsageFlags::DEFAULT } else { PropertyUsageFlags::EDITOR },
    }
}

/// Has the inspector offer these names. Another can still be typed.
pub fn offer<'a>(property: &mut PropertyInfo, names: impl Iterator<Item = &'a str>) {
    let names = names.collect::<Vec<_>>().join(",");
    property.hint_info = PropertyHintInfo { hint: PropertyHint::ENUM_SUGGESTION, hint_string: names.as_str().into() };
}

/// One that is saved, and not shown.
pub fn stored_property(name: &str, value: &Variant) -> PropertyInfo {
    PropertyInfo {
        variant_type: value.get_type(),
        class_name: StringName::default(),
        property_name: name.into(),
        hint_info: PropertyHintInfo::none(),
        usage: PropertyUsageFlags::STORAGE,
    }
}
