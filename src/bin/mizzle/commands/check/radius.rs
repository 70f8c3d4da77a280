//! Tests an effect's promise to draw within its `radius`.

use anyhow::Result;
use glam::{Vec2, Vec3};
use mizzle::{Drawn, EffectInfo, Engine, ParamKind, Primitives, Shape, View};

use super::{FPS, PLAYED, TARGET};

/// The most metres from the way between its origin and its target at which it draws, with its number params as they
/// are at first, at their least and at their most. The engine allows for the wind, so there is none.
pub fn furthest(engine: &mut Engine, effect: &str, info: &EffectInfo, view: &View) -> Result<f32> {
    let (mut furthest, mut room) = (0.0, Primitives::default());
    engine.set_wind(Vec3::ZERO);
    for extreme in [None, Some(0), Some(1)] {
        let handle = engine.play(effect)?;
        engine.instance(handle).set_target(TARGET).set_forward(Vec3::X);
        for param in &info.params {
            if let (ParamKind::Number { min, max }, Some(end)) = (&param.kind, extreme)
                && [min, max][end].is_finite()
            {
                engine.instance(handle).set_param(&param.name, *[min, max][end])?;
            }
        }
        for _ in 0..(PLAYED * FPS / 2.0) as u32 {
            engine.update(2.0 / FPS);
            let frame = engine.frame(view);
            let own = frame.evaluate(&mut room).filter(|drawn| drawn.effect == effect && drawn.space == "world");
            furthest = own.map(|drawn| reach(&drawn)).fold(furthest, f32::max);
        }
        engine.instance(handle).kill();
    }
    Ok(furthest)
}

fn reach(drawn: &Drawn) -> f32 {
    /// Beyond this share of its radius, a light is too faint to be missed.
    const LIT_SHARE: f32 = 0.7;
    let distance = |point: &[f32; 3]| Vec3::from(*point).distance(Vec3::from(*point).clamp(Vec3::ZERO, TARGET));
    match drawn.shape {
        _ if !drawn.points.is_empty() => drawn.points.iter().map(distance).fold(0.0, f32::max),
        Shape::Line { from, to, width, .. } => distance(&from).max(distance(&to)) + width.unwrap_or(0.0) / 2.0,
        Shape::Quad { pos, size, pivot, .. } => {
            distance(&pos) + (Vec2::from(size) * ((Vec2::from(pivot) - 0.5).abs() + 0.5)).length()
        }
        Shape::Mesh { pos, .. } => distance(&pos) + drawn.reach,
        Shape::Light { pos, radius, .. } => distance(&pos) + radius * LIT_SHARE,
        _ => 0.0,
    }
}
