//! A small world for weather to fall on. It knows the hour, and nothing of the weather.

mod light;
mod meadow;
mod model;
mod painter;

use std::path::Path;

use anyhow::{Context, Result};
use glam::Vec3;
use mizzle::{Engine, HeightField, Limits};

use crate::args::{Background, Hour, SceneArgs, StageChoice, numbers};
use crate::camera::Camera;
use crate::wrong_call;
pub use light::Light;
use model::Model;
pub use painter::{Shot, StagePainter};

/// The height of white in a greyscale height map, in metres.
const WHITE_HEIGHT: f32 = 10.0;
/// A file longer than this is no height field within the limits.
const LONGEST_GROUND: u64 = 128 << 20;

pub struct Stage {
    pub hour: Hour,
    pub background: Option<Background>,
    /// `None` for `--stage none`.
    scenery: Option<Model>,
    /// Whether the pavilion and the tree are there.
    furnished: bool,
    /// The way that the figure faces.
    pub heading: Vec3,
}

impl Stage {
    /// Also gives the engine the ground and the roofs.
    pub fn new(args: &SceneArgs, usual: StageChoice, engine: &mut Engine) -> Result<Stage> {
        // A picture for another tool is of the effect alone.
        let usual = if args.background == Some(Background::Transparent) { StageChoice::None } else { usual };
        let shown = args.stage.unwrap_or(usual) == StageChoice::Meadow;
        let furnished = shown && args.ground.is_none();
        let ground =
            args.ground.as_deref().map(read_ground).or(furnished.then(|| Ok(meadow::ground()?))).transpose()?;
        let cells = ground.as_ref().map_or([0; 2], HeightField::cells);
        engine.set_ground(ground)?;

        let mut scenery = shown.then(Model::default);
        if let Some(scenery) = &mut scenery {
            let height = |x: f32, z: f32| engine.ground_at([x, 0.0, z])[1];
            scenery.terrain(if furnished { meadow::DETAILED } else { cells }, height);
            if furnished {
                let cover = meadow::furnish(scenery, height)?;
                engine.set_cover(Some(cover))?;
            }
        }
        Ok(Stage {
            hour: args.hour,
            background: args.background,
            scenery,
            furnished,
            heading: Vec3::new(0.8, 0.0, 0.6),
        })
    }

    pub fn is_shown(&self) -> bool {
        self.scenery.is_some()
    }

    pub fn is_transparent(&self) -> bool {
        self.background == Some(Background::Transparent)
    }

    pub fn light(&self, camera: &Camera) -> Light {
        Light::new(self.hour, camera.eye.distance(camera.focus))
    }
}

fn read_ground(given: &str) -> Result<HeightField> {
    if let Some(&[height]) = numbers(given).as_deref() {
        return Ok(HeightField::new([1, 1], vec![height as f32], Vec3::ZERO, Vec3::X, Vec3::Z)?);
    }
    let (path, mut bytes) = (Path::new(given), Vec::new());
    let read = std::fs::File::open(path)
        .and_then(|file| std::io::Read::read_to_end(&mut std::io::Read::take(file, LONGEST_GROUND), &mut bytes));
    read.map_err(|error| {
        wrong_call(format!("--ground takes a height or a file, and {given} cannot be read: {error}"))
    })?;
    let field = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gat")) {
        HeightField::from_gat(&bytes, &Limits::default())
    } else {
        HeightField::from_image(&bytes, WHITE_HEIGHT, &Limits::default())
    };
    field.context(given.to_owned())
}
