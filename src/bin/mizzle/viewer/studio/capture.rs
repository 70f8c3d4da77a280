//! Screenshots and GIFs of the scene, saved in the current folder.

use std::path::PathBuf;
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use image::{RgbaImage, imageops};

use crate::images::{write_gif, write_png};

const GIF_FPS: f64 = 25.0;
const GIF_FRAMES: usize = 75;
const GIF_WIDTH: u32 = 640;

#[derive(Default)]
pub struct Capture {
    /// How many images the file under way needs, or 0.
    wanted: usize,
    pictures: Vec<Result<RgbaImage>>,
    writers: Vec<(PathBuf, JoinHandle<Result<()>>)>,
}

impl Capture {
    pub fn screenshot(&mut self) {
        self.wanted = self.wanted.max(1);
    }

    pub fn record(&mut self) {
        self.wanted = GIF_FRAMES;
    }

    pub fn is_recording(&self) -> bool {
        self.wanted > 1
    }

    pub fn wants_picture(&self) -> bool {
        self.wanted > 0
    }

    /// The seconds that each frame must advance by, while a GIF is being taken.
    pub fn step(&self) -> Option<f64> {
        self.is_recording().then_some(GIF_FPS.recip())
    }

    pub fn add(&mut self, picture: Result<RgbaImage>, subject: &str, has_alpha: bool) {
        let is_gif = self.is_recording();
        self.pictures.push(picture.map(|picture| match picture.dimensions() {
            (width, height) if is_gif && width > GIF_WIDTH => {
                imageops::thumbnail(&picture, GIF_WIDTH, (height * GIF_WIDTH / width).max(1))
            }
            _ => picture,
        }));
        if self.pictures.len() < self.wanted {
            return;
        }
        self.wanted = 0;
        let (stem, extension) = (subject.replace('/', "-"), if is_gif { "gif" } else { "png" });
        let is_free = |path: &PathBuf| !path.exists() && self.writers.iter().all(|(taken, _)| taken != path);
        let path =
            (1..).map(|number| PathBuf::from(format!("{stem}-{number}.{extension}"))).find(is_free).unwrap_or_default();
        let (mut pictures, target) = (std::mem::take(&mut self.pictures).into_iter(), path.clone());
        let write = move || {
            if is_gif {
                write_gif(&target, GIF_FPS, pictures)
            } else {
                pictures.try_for_each(|picture| write_png(&target, picture?, has_alpha))
            }
        };
        self.writers.push((path, std::thread::spawn(write)));
    }

    pub fn has_news(&self) -> bool {
        self.writers.first().is_some_and(|(_, writer)| writer.is_finished())
    }

    /// The next file that has been written, or why it was not.
    pub fn take_news(&mut self) -> Option<Result<PathBuf>> {
        let (path, writer) = self.has_news().then(|| self.writers.remove(0))?;
        Some(writer.join().unwrap_or_else(|_| Err(anyhow!("cannot write {}", path.display()))).map(|()| path))
    }

    /// Waits for the files that are being written.
    pub fn finish(&mut self) {
        self.writers.drain(..).for_each(|(_, writer)| _ = writer.join());
    }
}
