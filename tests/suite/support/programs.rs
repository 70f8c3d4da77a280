//! Running the `mizzle` program and others, with or without a display.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; try scripts/test"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ran { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Ran {
        self.exits(0, "")
    }

    #[track_caller]
    pub fn exits(self, status: i32, saying: &str) -> Ran {
        assert!(self.status == Some(status) && self.err.contains(saying), "{:?}: {}", self.status, self.err);
        self
    }

    pub fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The program, after the emulator that `MIZZLE_TEST_RUNNER` may name.
pub fn mizzle_words() -> Vec<String> {
    std::env::var("MIZZLE_TEST_RUNNER").into_iter().chain([env!("CARGO_BIN_EXE_mizzle").into()]).collect()
}

/// `args` are separated by spaces.
pub fn mizzle_command(folder: &Path, args: &str) -> Command {
    let words = mizzle_words();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command.current_dir(folder).args(args.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn mizzle(folder: &Path, args: &str) -> Ran {
    Ran::of(&mut mizzle_command(folder, args))
}

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// An X server of the test's own, whose screen is a file.
pub struct Display {
    pub name: String,
    _server: Running,
    folder: tempfile::TempDir,
}

impl Display {
    pub fn start([width, height]: [u32; 2]) -> Display {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        command.arg(format!("{width}x{height}x24")).arg("-fbdir").arg(folder.path());
        let spawned = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let (mut server, mut number) = (Running(spawned.expect("Xvfb is missing; try scripts/test")), String::new());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Display { name: format!(":{}", number.trim()), _server: server, folder }
    }

    pub fn show<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.name).env_remove("WAYLAND_DISPLAY")
    }

    pub fn xdotool(&self, args: &str) -> Ran {
        Ran::of(self.show(&mut Command::new("xdotool")).args(args.split(' ')))
    }

    /// Reads the XWD file: a header of big-endian words, a palette, and rows of BGRX.
    pub fn picture(&self) -> image::RgbImage {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]);
        let (width, height, pixels) = (word(4), word(5), &file[(word(0) + word(19) * 12) as usize..]);
        image::RgbImage::from_fn(width, height, |x, y| {
            let pixel = &pixels[(y * word(12) + x * 4) as usize..];
            [pixel[2], pixel[1], pixel[0]].into()
        })
    }
}
