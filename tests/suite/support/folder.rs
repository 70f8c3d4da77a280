//! A pack on disk.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use image::{DynamicImage, ImageFormat};
use mizzle::{Engine, Pack};

use super::{limits, path_of};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(path_of(name))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn engine(&self) -> Engine {
        Engine::new(Pack::builtin().overlay_dir(self.root()).unwrap(), limits())
    }

    /// Having played `test` for one frame.
    pub fn played(&self) -> Engine {
        let mut engine = self.engine();
        engine.play("test").unwrap();
        engine.update(0);
        super::seen(&mut engine);
        engine
    }

    pub fn watching(&self) -> Engine {
        let mut engine = self.engine();
        engine.watch().unwrap();
        engine
    }

    /// Writes a file, and waits for the watcher to bring it in. No time passes in the engine.
    #[track_caller]
    pub fn save(&self, engine: &mut Engine, name: &str, bytes: impl AsRef<[u8]>) {
        self.write(name, bytes);
        let reloads = engine.reloads();
        wait_until("the watcher sees a save", || {
            engine.update(0);
            engine.reloads() > reloads
        });
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn plain_png(color: [u8; 4]) -> Vec<u8> {
    encode(image::RgbaImage::from_pixel(4, 4, color.into()), ImageFormat::Png)
}
