//! Engines, cameras and frame data for the tests.

pub mod allocations;
pub mod clock;
pub mod folder;
#[cfg(target_os = "linux")]
pub mod gl;
pub mod gltf;
pub mod level;
pub mod pictures;
pub mod programs;
pub mod screen;
#[cfg(target_os = "linux")]
pub mod viewer;
pub mod wcag;

use std::collections::BTreeSet;
use std::time::Duration;

use glam::Vec3;
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use mizzle::{Diagnostic, Engine, Handle, Limits, Pack, Primitives, Shape, View};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The bundled effects that happen at a place, as against weather.
pub const SPELLS: [&str; 13] = [
    "heal",
    "missile",
    "slash",
    "fireball",
    "explosion",
    "shield",
    "portal",
    "campfire",
    "tornado",
    "ice_spikes",
    "meteor",
    "burn_away",
    "damage_number",
];
pub const SIZE: [u32; 2] = [256, 144];

/// The default limits, with a deadline that a busy test machine cannot miss, and room to heap particles on one spot.
pub fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.deadline = Duration::from_secs(60);
    limits.overdraw = u32::MAX;
    limits
}

/// A script in which the effect is `e`. The body starts on line 2.
pub fn effect(options: &str, body: &str) -> String {
    format!("local e = effect {{ {options} }}\n{body}\nreturn e\n")
}

/// A bare name is an effect's; anything else is a path in the pack.
pub fn path_of(name: &str) -> String {
    if name.contains('.') { name.into() } else { format!("effects/{name}.lua") }
}

pub fn pack(files: &[(&str, &str)]) -> Pack {
    Pack::builtin().overlay_memory(files.iter().map(|&(name, text)| (path_of(name), text)))
}

pub fn engine(files: &[(&str, &str)]) -> Engine {
    Engine::new(pack(files), limits())
}

/// Plays `effect(options, body)` as `test`, not yet started.
pub fn play(options: &str, body: &str) -> (Engine, Handle) {
    let mut engine = engine(&[("test", &effect(options, body))]);
    let handle = engine.play("test").unwrap();
    (engine, handle)
}

/// An effect with this body, just started and with nothing to report.
pub fn started(body: &str) -> Engine {
    let (mut engine, _) = play("", body);
    engine.update(0);
    assert_quiet(&engine);
    engine
}

/// Swaps in a new `test` script, as a save would.
pub fn rewritten(first: &str) -> (Engine, Handle, impl Fn(&mut Engine, &str) + use<>) {
    let folder = folder::Folder::new(&[("test", first)]);
    let mut engine = folder.engine();
    let handle = engine.play("test").unwrap();
    (engine, handle, move |engine: &mut Engine, source: &str| {
        folder.write("test", source);
        engine.reload();
    })
}

pub fn weather(name: &str) -> Engine {
    let mut engine = engine(&[]);
    engine.set_weather(name, 0).unwrap();
    engine
}

/// Returns the names of the events on the way.
pub fn run(engine: &mut Engine, seconds: f64, fps: f64) -> Vec<String> {
    let steps = (seconds * fps).round().max(1.0);
    let step = |_| {
        engine.update(seconds / steps);
        engine.events().iter().map(|event| event.name.to_string()).collect::<Vec<_>>()
    };
    (0..steps as u32).flat_map(step).collect()
}

/// Plays on to a moment at which a fair amount is drawn, such as a strike of lightning.
pub fn run_until_busy(engine: &mut Engine) {
    run_until_busy_at(engine, Vec3::ZERO);
}

pub fn run_until_busy_at(engine: &mut Engine, spot: Vec3) {
    let info = engine.weather().map(String::from).and_then(|name| engine.effect_info(&name).ok());
    let is_brief = info.and_then(|info| info.duration).is_some_and(|duration| duration < 1.0);
    run(engine, if is_brief { 0.2 } else { 0.8 }, 10.0);
    let is_busy = |engine: &mut Engine| {
        let drawn = seen_in(engine, &looking_at(spot));
        drawn.iter().map(|seen| seen.points.len().max(1)).sum::<usize>() >= 90
            || drawn.iter().any(|seen| matches!(seen.shape, Shape::Fill { .. }) && seen.texture.is_some())
    };
    while !is_busy(engine) {
        assert!(engine.time() < 30.0, "nothing much is ever drawn");
        engine.update(0.1);
    }
}

pub fn particles(engine: &Engine) -> u64 {
    engine.stats().map(|stats| stats.particles).sum()
}

pub fn camera(eye: Vec3, focus: Vec3) -> View {
    let lens = perspective(1.0, SIZE[0] as f32 / SIZE[1] as f32, 0.1, 2000.0);
    let mut view = View::new(look_at_mat4(eye, focus, Vec3::Y).to_cols_array_2d(), lens.to_cols_array_2d(), SIZE);
    view.focus = Some(focus.into());
    view
}

/// From 8 m south of `spot`, at the height of a face.
pub fn looking_at(spot: Vec3) -> View {
    camera(spot + Vec3::new(0.0, 1.7, 8.0), spot + Vec3::Y * 1.7)
}

/// A primitive that outlives its frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    pub effect: String,
    /// Empty if it was drawn directly.
    pub emitter: String,
    pub index: u32,
    pub is_on_screen: bool,
    /// A quad's `pos`, or a line's `from`.
    pub pos: Vec3,
    /// A quad's `size`, or a line's `to - from`.
    pub extent: Vec3,
    pub color: Vec3,
    pub alpha: f32,
    pub texture: Option<String>,
    pub frame: u32,
    pub shape: Shape,
    /// If it has segments.
    pub points: Vec<Vec3>,
}

impl Seen {
    /// Whether triangles show it more coarsely than the GPU does.
    pub fn is_per_pixel(&self) -> bool {
        self.is_painted() || matches!(self.shape, Shape::Light { .. })
    }

    pub fn is_painted(&self) -> bool {
        self.texture.as_deref() == Some("<function>")
    }

    pub fn shift(&mut self, by: Vec3) {
        if self.is_on_screen || matches!(self.shape, Shape::Fill { .. }) {
            return;
        }
        self.pos += by;
        self.points.iter_mut().for_each(|point| *point += by);
        let points = match &mut self.shape {
            Shape::Line { from, to, before, after, .. } => vec![Some(from), Some(to), before.as_mut(), after.as_mut()],
            Shape::Quad { pos, .. } | Shape::Mesh { pos, .. } | Shape::Light { pos, .. } => vec![Some(pos)],
            _ => Vec::new(),
        };
        points.into_iter().flatten().for_each(|point| *point = (Vec3::from(*point) + by).into());
    }
}

pub fn seen_in(engine: &mut Engine, view: &View) -> Vec<Seen> {
    let own = |drawn: mizzle::Drawn| {
        let (pos, extent) = match drawn.shape {
            Shape::Line { from, to, .. } => (from.into(), Vec3::from(to) - Vec3::from(from)),
            Shape::Quad { pos, size, .. } => (pos.into(), Vec3::new(size[0], size[1], 0.0)),
            Shape::Mesh { pos, size, .. } => (pos.into(), size.into()),
            Shape::Light { pos, .. } => (pos.into(), Vec3::ZERO),
            _ => (Vec3::ZERO, Vec3::ZERO),
        };
        Seen {
            effect: drawn.effect.into(),
            emitter: drawn.emitter.unwrap_or_default().into(),
            index: drawn.index.unwrap_or(0),
            is_on_screen: drawn.space == "screen",
            pos,
            extent,
            color: drawn.color.into(),
            alpha: drawn.alpha,
            texture: drawn.texture.map(Into::into),
            frame: drawn.frame,
            shape: drawn.shape,
            points: drawn.points.into_iter().map(Vec3::from).collect(),
        }
    };
    engine.frame(view).evaluate(&mut Primitives::default()).map(own).collect()
}

pub fn seen(engine: &mut Engine) -> Vec<Seen> {
    seen_in(engine, &looking_at(Vec3::ZERO))
}

pub fn seen_of(engine: &mut Engine, emitter: &str) -> Vec<Seen> {
    seen(engine).into_iter().filter(|seen| seen.emitter == emitter).collect()
}

pub fn positions(engine: &mut Engine) -> Vec<Vec3> {
    seen(engine).iter().map(|seen| seen.pos).collect()
}

/// The particles that both frames show. Where one draws several primitives, they pair up in order.
pub fn paired<'a>(before: &'a [Seen], after: &'a [Seen]) -> Vec<(&'a Seen, &'a Seen)> {
    let key = |seen: &'a Seen| (&seen.effect, &seen.emitter, seen.index, &seen.texture);
    let mut later = std::collections::HashMap::<_, Vec<_>>::new();
    after.iter().rev().for_each(|seen| later.entry(key(seen)).or_default().push(seen));
    before.iter().filter_map(|seen| Some((seen, later.get_mut(&key(seen))?.pop()?))).collect()
}

/// Whether two primitives agree in every field: numbers to within `tolerance`, and the rest exactly.
fn is_like(a: &serde_json::Value, b: &serde_json::Value, tolerance: f64) -> bool {
    use serde_json::Value::{Array, Number, Object};
    match (a, b) {
        (Number(a), Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= tolerance,
        (Array(a), Array(b)) => a.iter().zip(b).all(|(a, b)| is_like(a, b, tolerance)),
        (Object(a), Object(b)) => a.len() == b.len() && a.iter().all(|(key, a)| is_like(a, &b[key], tolerance)),
        _ => a == b,
    }
}

/// Every field must agree. In each emitter, one primitive and a thousandth of the rest may not, since a particle
/// may sit just on the edge of a `wrap` or at the end of its life.
#[track_caller]
pub fn assert_same_frame(a: &[Seen], b: &[Seen], tolerance: f32) {
    let points = |seen: &Seen| seen.points.iter().map(Vec3::to_array).collect::<Vec<_>>();
    let fields =
        |seen: &Seen| serde_json::json!([seen.shape, seen.color.to_array(), seen.alpha, seen.frame, points(seen)]);
    let emitters: BTreeSet<_> = a.iter().chain(b).map(|seen| (&seen.effect, &seen.emitter)).collect();
    assert!(!emitters.is_empty(), "nothing is drawn");
    for emitter in emitters {
        let own = |frame: &[Seen]| -> Vec<Seen> {
            frame.iter().filter(|seen| (&seen.effect, &seen.emitter) == emitter).cloned().collect()
        };
        let (a, b) = (own(a), own(b));
        let (same, other): (Vec<_>, Vec<_>) =
            paired(&a, &b).into_iter().partition(|(a, b)| a == b || is_like(&fields(a), &fields(b), tolerance.into()));
        let (same, most) = (same.len(), a.len().max(b.len()));
        let unlike = other.first();
        assert!(same > 0 && most - same <= 1 + most / 1000, "{emitter:?}: {same} of {most} are alike; {unlike:?}");
    }
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, wanted: impl Into<f64>, tolerance: f64) {
    let (found, wanted) = (found.into(), wanted.into());
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

#[track_caller]
pub fn assert_at(found: Vec3, wanted: impl Into<Vec3>) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) < 2e-3, "{found} is not {wanted}");
}

#[track_caller]
pub fn assert_quiet(engine: &Engine) {
    let problems: Vec<String> = engine.problems().map(Diagnostic::to_string).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// Takes the diagnostics, of which there must be one, saying `text`.
#[track_caller]
pub fn assert_told(engine: &mut Engine, text: &str) -> Diagnostic {
    let mut told = engine.take_diagnostics();
    assert!(told.len() == 1 && told[0].to_string().contains(text), "wanted {text:?} once, and got {told:#?}");
    told.remove(0)
}

/// Seeded chance, for property tests.
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Pcg32::new(seed, 0))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 16) as f32 / 65_536.0
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}
