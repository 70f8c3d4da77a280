//! A game that gives mizzle nothing but its level's triangles. It walks a route, casts a fireball at each stop, and saves
//! the frames.
//!
//!     cargo run --example walk -- LEVEL.glb WEATHER FOLDER FRAMES_A_SECOND X,Z X,Z ...
//!
//! A stop that ends in `!` is where it casts.

mod graphics;
mod level;

use anyhow::{Context, Result, bail};
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Mat4, Vec3};
use mizzle::{Engine, Handle, Limits, Pack, SceneryKind, Triangles, View};

use graphics::{Graphics, SIZE};

/// Metres a second, and metres.
const SPEED: f32 = 4.5;
const EYE: Vec3 = Vec3::new(0.0, 1.7, 0.0);
const STEP_UP: Vec3 = Vec3::new(0.0, 1.3, 0.0);
const THROW: f32 = 9.0;
/// Seconds.
const PAUSE: f32 = 1.8;

struct Stop {
    place: Vec3,
    casts: bool,
}

fn read_stop(text: &str) -> Option<Stop> {
    let (x, z) = text.trim_end_matches('!').split_once(',')?;
    Some(Stop { place: Vec3::new(x.parse().ok()?, 0.0, z.parse().ok()?), casts: text.ends_with('!') })
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [path, weather, folder, fps, route @ ..] = &args[..] else { bail!("see the top of main.rs for the arguments") };
    let route: Vec<Stop> = route.iter().map(|text| read_stop(text)).collect::<Option<_>>().context("a stop is X,Z")?;
    let [first, second, ..] = &route[..] else { bail!("a route has at least two stops") };
    let (level, dt) = (level::read(path)?, 1.0 / fps.parse::<f32>()?);

    let mut engine = Engine::new(Pack::builtin(), Limits::default());
    for (vertices, kind) in [(&level.solid, SceneryKind::Solid), (&level.water, SceneryKind::Water)] {
        let triangles = Triangles::new(vertices.iter().map(|vertex| vertex.position).collect(), Vec::new())?;
        engine.add_scenery(triangles, Mat4::IDENTITY.to_cols_array_2d(), kind)?;
    }
    engine.prepare_scenery(first.place);
    engine.play("atmosphere")?;
    engine.set_weather(weather, 0)?;
    engine.skip(50);

    let mut graphics = Graphics::new(&level)?;
    let (mut feet, mut heading) = (Vec3::from(engine.ground_at(first.place)), (second.place - first.place).normalize());
    let (mut eye, mut stops, mut pause) = (feet + EYE, &route[1..], 0.0);
    std::fs::create_dir_all(folder)?;
    for frame in 0.. {
        if pause > 0.0 {
            pause -= dt;
        } else if let [stop, rest @ ..] = stops {
            let way = (stop.place - feet).with_y(0.0);
            heading = heading.rotate_towards(way.normalize_or(heading), 2.5 * dt);
            feet = engine.surface_below(feet + way.clamp_length_max(SPEED * dt) + STEP_UP).into();
            if way.length() <= SPEED * dt {
                (stops, pause) = (rest, if stop.casts { PAUSE } else { 0.0 });
            }
            if pause > 0.0 {
                let fireball = engine.play("fireball")?;
                let target = engine.surface_below(feet + heading * THROW + STEP_UP);
                engine.instance(fireball).set_origin(feet + heading).set_forward(heading).set_target(target);
            }
        } else {
            break;
        }
        eye = (feet + EYE).with_y(eye.y + (feet.y + EYE.y - eye.y) * (8.0 * dt).min(1.0));
        engine.instance(Handle::WEATHER).set_origin(feet).set_forward(heading);
        // One update may not be longer than a quarter of a second.
        (0..4).for_each(|_| engine.update(dt / 4.0));
        engine.take_diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic}"));

        let camera = look_at_mat4(eye, eye + heading - Vec3::Y * 0.1, Vec3::Y);
        let lens = perspective(1.0, SIZE[0] as f32 / SIZE[1] as f32, 0.1, 1000.0);
        let view = View::new(camera.to_cols_array_2d(), lens.to_cols_array_2d(), SIZE);
        graphics.draw(&view, &engine.frame(&view))?.save(format!("{folder}/{frame:04}.png"))?;
    }
    Ok(())
}
