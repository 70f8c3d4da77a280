//! `--sheet`: frames side by side in one image.

use anyhow::{Context, Result};
use glam::Vec3;
use image::{GenericImage, RgbaImage};

use crate::args::{LARGEST_SIDE, SceneArgs};
use crate::messages::say;
use crate::scene::{Playback, Scene};
use crate::wrong_call;

pub const USUAL_CELL: [u32; 2] = [256, 256];
/// For an endless effect, when nothing else sets the pace.
const USUAL_FPS: f64 = 30.0;
const MAX_CELLS: u32 = 16_384;

pub struct Sheet {
    columns: u32,
    rows: u32,
    cell: [u32; 2],
}

impl Sheet {
    pub fn new([columns, rows]: [u32; 2], cell: [u32; 2]) -> Result<Sheet> {
        let (width, height) = (columns * cell[0], rows * cell[1]);
        if width.max(height) > LARGEST_SIDE {
            return Err(wrong_call(format!(
                "the sheet would be {width}x{height}, and the limit is {LARGEST_SIDE} a side: give a cell a smaller --size"
            )));
        }
        if columns * rows > MAX_CELLS {
            return Err(wrong_call(format!("a sheet has at most {MAX_CELLS} cells")));
        }
        Ok(Sheet { columns, rows, cell })
    }

    /// Fills every cell, unless both `--fps` and `--until` say otherwise.
    pub fn playback(&self, scene: &mut Scene, args: &SceneArgs) -> Result<Playback> {
        let cells = u64::from(self.columns * self.rows);
        let mut args = args.clone();
        if args.until.is_none()
            && let Some(end) = scene.dry_run_to_end()
        {
            let start = *args.time.get_or_insert(0.0);
            if start >= end {
                return Err(wrong_call(format!("{} is over after {end} s, before --time", scene.subject)));
            }
            args.until = args.fps.is_none().then_some(end);
        }
        let span = args.until.map(|until| until - args.time.unwrap_or(0.0)).filter(|span| *span > 0.0);
        let mut playback = Playback::new(scene, &args, span.map_or(USUAL_FPS, |span| cells as f64 / span))?;
        if args.until.is_none() || args.fps.is_none() {
            playback.frames = cells;
        }
        if playback.frames > cells {
            let frames = playback.frames;
            return Err(wrong_call(format!(
                "{frames} frames do not fit in {cells} cells: leave out --fps to spread them"
            )));
        }
        Ok(playback)
    }

    /// In reading order.
    pub fn lay_out(&self, pictures: impl Iterator<Item = Result<RgbaImage>>) -> Result<RgbaImage> {
        let [width, height] = self.cell;
        let mut sheet = crate::images::blank_texture(self.columns * width, self.rows * height)?;
        for (number, picture) in (0..).zip(pictures) {
            let (column, row) = (number % self.columns, number / self.columns);
            sheet.copy_from(&picture?, column * width, row * height).context("a frame does not fit its cell")?;
        }
        Ok(sheet)
    }
}

/// Fills the cells with the effect, unless the camera has been chosen.
pub fn aim_camera(scene: &mut Scene, args: &SceneArgs) {
    let is_chosen = args.camera.is_some() || args.look_at.is_some() || args.backdrop.is_some();
    if !is_chosen && scene.fit_camera(args.fov) {
        let typed = |point: Vec3| format!("{},{},{}", point.x, point.y, point.z);
        let camera = scene.camera;
        say(format_args!(
            "framed by --camera {} --look-at {} --fov {}",
            typed(camera.eye),
            typed(camera.focus),
            camera.fov
        ));
    }
}
