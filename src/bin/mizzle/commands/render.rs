mod sheet;
mod sound;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use indicatif::ProgressBar;

use crate::args::{RenderArgs, StageChoice};
use crate::images::{NO_CLEAR_GIF, write_gif, write_png};
use crate::messages::say;
use crate::packs::Folders;
use crate::renderer::SceneRenderer;
use crate::scene::{Playback, Scene};
use crate::wrong_call;
use sheet::{Sheet, USUAL_CELL};

#[derive(PartialEq)]
enum Format {
    Png,
    Gif,
    Folder,
    Wav,
}

pub fn run(packs: &[PathBuf], args: &RenderArgs) -> Result<ExitCode> {
    let (out, format) = (&args.output, format_of(&args.output)?);
    let mut scene_args = args.scene.clone();
    let sheet = args.sheet.map(|cells| Sheet::new(cells, *scene_args.size.get_or_insert(USUAL_CELL))).transpose()?;
    if sheet.is_some() && format != Format::Png {
        return Err(wrong_call("a sheet is one image: give -o a .png"));
    }
    let mut scene = Scene::open(Folders::new(packs)?, &args.what, &scene_args, StageChoice::Meadow)?;
    if !scene.has_loaded() {
        return Ok(scene.report());
    }
    if format == Format::Wav {
        return sound::write(out, scene, &scene_args);
    }
    if sheet.is_some() {
        sheet::aim_camera(&mut scene, &scene_args);
    }
    let mut playback = match &sheet {
        Some(sheet) => sheet.playback(&mut scene, &scene_args)?,
        None => Playback::new(&mut scene, &scene_args, if format == Format::Gif { 25.0 } else { 60.0 })?,
    };
    let (frames, fps) = (playback.frames, playback.fps);
    if format == Format::Png && frames > 1 && sheet.is_none() {
        return Err(wrong_call(format!(
            "a PNG holds one frame, not {frames}: give -o a .gif or a folder, or use --sheet"
        )));
    }
    let has_alpha = scene.stage.is_transparent();
    if format == Format::Gif && has_alpha {
        return Err(wrong_call(NO_CLEAR_GIF));
    }
    if format == Format::Gif && fps > 100.0 {
        return Err(wrong_call("a GIF can show at most 100 frames a second"));
    }

    let mut painter = SceneRenderer::offscreen(&scene)?;
    let progress = if frames > 1 { ProgressBar::new(frames) } else { ProgressBar::hidden() };
    let mut pictures = progress.wrap_iter(std::iter::from_fn(|| {
        playback.next(&mut scene)?;
        let frame = scene.frame();
        progress.suspend(|| scene.report());
        Some(painter.picture(&scene, &frame))
    }));
    let digits = (frames - 1).to_string().len().max(4);
    match format {
        Format::Png if let Some(sheet) = &sheet => write_png(out, sheet.lay_out(pictures)?, has_alpha)?,
        Format::Png => pictures.try_for_each(|picture| write_png(out, picture?, has_alpha))?,
        Format::Gif => write_gif(out, fps, pictures)?,
        Format::Folder | Format::Wav => pictures.enumerate().try_for_each(|(number, picture)| {
            write_png(&out.join(format!("{number:0digits$}.png")), picture?, has_alpha)
        })?,
    }
    progress.finish_and_clear();
    if sheet.is_some() {
        say(format_args!("{frames} frames, to be played at {} a second", (fps * 1000.0).round() / 1000.0));
    }
    Ok(scene.report())
}

fn format_of(out: &Path) -> Result<Format> {
    let is_folder = out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator);
    match out.extension().filter(|_| !is_folder).map(|extension| extension.to_string_lossy().to_lowercase()).as_deref()
    {
        Some("png") => Ok(Format::Png),
        Some("gif") => Ok(Format::Gif),
        Some("wav") => Ok(Format::Wav),
        Some(other) if other.starts_with(|c: char| c.is_ascii_alphabetic()) => Err(wrong_call(format!(
            "cannot write .{other} files: give -o a .png, a .gif, a .wav, or a folder that ends in /"
        ))),
        _ => Ok(Format::Folder),
    }
}
