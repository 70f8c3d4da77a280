//! Makes a scene from the command line, and gives it other packs or another backdrop.

use std::path::Path;

use anyhow::Result;
use glam::Vec3;
use mizzle::Engine;

use super::{Drawing, Scene, Sky, Tuning};
use crate::args::{SceneArgs, StageChoice, Switch, Viewpoint};
use crate::camera::Camera;
use crate::packs::{Folder, Folders, is_zip, script_name};
use crate::stage::Stage;
use crate::wrong_call;

/// From a one-shot to its target, in metres.
const AIM: Vec3 = Vec3::new(6.0, 0.0, 0.0);
/// Metres from a level's own camera to the point that it orbits, which is abreast of the figure if it can be.
const NEAREST_FOCUS: f32 = 5.0;

impl Scene {
    pub fn open(mut folders: Folders, what: &str, args: &SceneArgs, usual_stage: StageChoice) -> Result<Scene> {
        let name = bring_in(what, &mut folders)?;
        let mut engine = folders.engine()?;
        let subject = find_subject(name, &mut engine, &folders)?;
        let limits_flashes = args.flash_limit == Switch::On;
        engine.set_flash_limit(limits_flashes);

        let mut stage = Stage::new(args, usual_stage, &mut engine)?;
        let origin = take_place(args.origin, &mut stage, &mut engine)?;
        let camera = aim_camera(usual_camera(args.view, origin, &stage, &engine), args)?;
        // A dump is of the subject alone, unless more is asked for.
        let has_sky = stage.is_solid() && usual_stage == StageChoice::Meadow && !stage.is_transparent();
        let wants_atmosphere = args.atmosphere.map_or(has_sky, |switch| switch == Switch::On);
        let sky = Sky::new(args, usual_stage == StageChoice::None, wants_atmosphere);
        engine.set_seed(args.seed);
        sky.check(&mut engine).map_err(wrong_call)?;
        let mut scene = Scene {
            sky,
            environment: None,
            engine,
            folders,
            stage,
            camera,
            tuning: Tuning::new(args),
            drawing: Drawing {
                evaluator: args.evaluator,
                blending: args.blending,
                overdraw: false,
                bloom: args.bloom == Some(Switch::On),
            },
            subject,
            origin,
            aim: args.target.map_or(AIM, |target| target - origin),
            motion: args.motion,
            size: args.size(),
            scale_factor: 1.0,
            began: 0.0,
            extras: Vec::new(),
            wants_atmosphere,
            atmosphere: None,
            limits_flashes,
            failed: false,
        };
        scene.restart();
        scene.tuning.apply(&mut scene.engine).map_err(wrong_call)?;
        Ok(scene)
    }

    /// Starts again with a new engine, which watches these folders.
    pub fn set_folders(&mut self, folders: Folders) -> Result<()> {
        let mut engine = folders.engine()?;
        engine.watch()?;
        engine.set_flash_limit(self.limits_flashes);
        self.stage.lay(self.origin, &mut engine)?;
        self.extras.clear();
        self.atmosphere = None;
        self.sky.forget_engine();
        self.engine = engine;
        self.folders = folders;
        self.restart();
        Ok(())
    }

    /// The figure and the camera move into it, and the effects play on.
    pub fn set_backdrop(&mut self, path: &Path) -> Result<()> {
        let was_solid = self.stage.is_solid();
        self.stage.set_backdrop(path)?;
        self.stage.reveal();
        self.origin = take_place(None, &mut self.stage, &mut self.engine)?;
        self.camera = usual_camera(self.camera.viewpoint, self.origin, &self.stage, &self.engine);
        if was_solid != self.stage.is_solid() {
            self.wants_atmosphere = !was_solid;
        }
        self.restart();
        Ok(())
    }

    /// Takes a new version of the backdrop. The figure and the camera stay where they are above its ground.
    pub fn renew_backdrop(&mut self, path: &Path) -> Result<()> {
        let old_height = self.engine.ground_at(self.origin)[1];
        self.stage.set_backdrop(path)?;
        self.stage.lay(self.origin, &mut self.engine)?;
        let rise = Vec3::Y * (self.engine.ground_at(self.origin)[1] - old_height);
        self.camera.translate(rise);
        self.place(self.origin + rise, self.origin + rise + self.aim);
        Ok(())
    }
}

/// Adds the pack that a script's or a zip's path brings, and returns the name that `what` stands for.
fn bring_in(what: &str, folders: &mut Folders) -> Result<String> {
    let path = Path::new(what);
    if script_name(what).is_some() {
        return folders.add_script(path);
    }
    if is_zip(path) {
        return folders
            .add_pack(Folder::around(path)?)?
            .ok_or_else(|| wrong_call(format!("{what} has no effect or weather")));
    }
    Ok(what.into())
}

/// `name` may be an id.
fn find_subject(name: String, engine: &mut Engine, folders: &Folders) -> Result<String> {
    let id = name.parse().ok().filter(|_| engine.weather_info(&name).is_err());
    let subject = id.and_then(|id| engine.name_of(id)).map_or(name, String::from);
    match engine.weather_info(&subject) {
        // A broken pack.toml may be why the name is missing, and then the call is not at fault.
        Err(error) if !subject.is_empty() => Err(if folders.report(engine) { error.into() } else { wrong_call(error) }),
        _ => Ok(subject),
    }
}

/// Lays the stage about the origin, and returns that.
fn take_place(given: Option<Vec3>, stage: &mut Stage, engine: &mut Engine) -> Result<Vec3> {
    let start = stage.start();
    stage.lay(given.or(start).unwrap_or_default(), engine)?;
    Ok(given.or(start.map(|start| engine.ground_at(start).into())).unwrap_or_default())
}

fn usual_camera(viewpoint: Viewpoint, origin: Vec3, stage: &Stage, engine: &Engine) -> Camera {
    if let (Viewpoint::Eye, Some(own)) = (viewpoint, stage.own_camera()) {
        let distance = (origin - own.eye).dot(own.forward).max(NEAREST_FOCUS);
        return Camera { viewpoint, eye: own.eye, focus: own.eye + own.forward * distance, fov: own.fov };
    }
    let floor = if stage.is_solid() { engine.ground_at(origin)[1] } else { origin.y };
    Camera::new(viewpoint, origin.with_y(origin.y.max(floor)))
}

fn aim_camera(mut camera: Camera, args: &SceneArgs) -> Result<Camera> {
    if let Some(focus) = args.look_at {
        camera.translate(focus - camera.focus);
        camera.focus = focus;
    }
    camera.eye = args.camera.unwrap_or(camera.eye);
    camera.fov = args.fov.map_or(camera.fov, |degrees| degrees as f32);
    if camera.eye == camera.focus {
        return Err(wrong_call("the camera cannot be at the point that it looks at"));
    }
    Ok(camera)
}
