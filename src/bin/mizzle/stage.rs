//! A small world for weather to fall on. The sky's script lights it, and it knows nothing of the weather.

mod ground;
mod level;
mod light;
mod meadow;
mod model;
mod renderer;
mod scenery;

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use glam::{Mat4, Vec3};
use mizzle::{Engine, HeightField, SceneryId, SceneryKind, Triangles};

use crate::args::{Background, SceneArgs, StageChoice};
pub use level::LevelCamera;
pub use light::Light;
use meadow::Meadow;
use model::Model;
pub use renderer::{Shot, StageRenderer};
use scenery::Scenery;
pub use scenery::is_backdrop;

pub struct Stage {
    pub background: Option<Background>,
    /// The way that the figure faces.
    pub heading: Vec3,
    /// Its triangles, for `fx.shape`.
    pub figure: Triangles,
    scenery: Rc<Scenery>,
    /// With `--stage none` a backdrop still gives its ground and cover.
    is_hidden: bool,
    /// From `--ground`, which replaces the scenery's.
    given_ground: Option<HeightField>,
    /// From `--water`.
    flood: Option<Model>,
    /// What the engine has been given.
    laid: Vec<SceneryId>,
}

impl Stage {
    pub fn new(args: &SceneArgs, usual: StageChoice, engine: &mut Engine) -> Result<Stage> {
        // An image for another tool is of the effect alone.
        let is_alone = args.background == Some(Background::Transparent) && args.backdrop.is_none();
        let is_hidden = args.stage.unwrap_or(if is_alone { StageChoice::None } else { usual }) == StageChoice::None;
        let given_ground = args.ground.as_deref().map(ground::read_ground).transpose()?;
        let scenery = match &args.backdrop {
            Some(path) => Scenery::open(path)?,
            None if is_hidden => Scenery::None,
            None => Scenery::Meadow(Meadow::new(given_ground.clone(), engine)?),
        };
        let mut figure = Model::default();
        meadow::figure(&mut figure);
        Ok(Stage {
            figure: figure.triangles(0..figure.indices.len() as u32)?,
            background: args.background,
            heading: Vec3::new(0.8, 0.0, 0.6),
            scenery: Rc::new(scenery),
            is_hidden,
            given_ground,
            flood: args.water.map(Model::sea),
            laid: Vec::new(),
        })
    }

    /// It must then be [laid](Stage::lay) again.
    pub fn set_backdrop(&mut self, path: &Path) -> Result<()> {
        self.scenery = Rc::new(Scenery::open(path)?);
        Ok(())
    }

    /// Takes back `--stage none`.
    pub fn reveal(&mut self) {
        self.is_hidden = false;
    }

    /// Gives the engine the scenery, ready to be seen near `about`.
    pub fn lay(&mut self, about: Vec3, engine: &mut Engine) -> Result<(), mizzle::Error> {
        self.laid.drain(..).for_each(|id| _ = engine.remove_scenery(id));
        let (ground, mut parts): (_, Vec<(Triangles, SceneryKind)>) = match &*self.scenery {
            Scenery::Meadow(meadow) => (Some(meadow.ground.clone()), meadow.solids()?),
            Scenery::Level(level) => (None, level.triangles()?),
            Scenery::None | Scenery::Picture(_) => (None, Vec::new()),
        };
        if let Some(flood) = &self.flood {
            parts.push((flood.triangles(0..flood.indices.len() as u32)?, SceneryKind::Water));
        }
        engine.set_ground(self.given_ground.clone().or(ground))?;
        for (triangles, kind) in parts {
            self.laid.push(engine.add_scenery(triangles, Mat4::IDENTITY.to_cols_array_2d(), kind)?);
        }
        engine.prepare_scenery(about);
        Ok(())
    }

    fn level(&self) -> Option<&level::Level> {
        if let Scenery::Level(level) = &*self.scenery { Some(level) } else { None }
    }

    /// Where a level has the figure begin, but for its height.
    pub fn start(&self) -> Option<Vec3> {
        self.level().map(level::Level::start)
    }

    pub fn own_camera(&self) -> Option<LevelCamera> {
        self.level()?.camera
    }

    /// Whether it shows a world, with depth, light and fog.
    pub fn is_solid(&self) -> bool {
        !self.is_hidden && matches!(*self.scenery, Scenery::Meadow(_) | Scenery::Level(_))
    }

    pub fn is_transparent(&self) -> bool {
        self.background == Some(Background::Transparent)
    }
}
