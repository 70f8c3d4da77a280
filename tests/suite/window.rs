//! The real viewer, under Xvfb.

#![cfg(target_os = "linux")]

use std::fs::{self, File};

use crate::support::folder::{Folder, wait_until};
use crate::support::programs::{Display, Running, mizzle_command};
use crate::support::*;

const WINDOW: [u32; 2] = [900, 560];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const ERROR_INK: [u8; 3] = [0xff, 0x7a, 0x70];

struct Viewer {
    _program: Running,
    display: Display,
    folder: Folder,
}

impl Viewer {
    fn open(files: &[(&str, &str)]) -> Viewer {
        let (display, folder) = (Display::start(WINDOW), Folder::new(files));
        let mut command = mizzle_command(folder.root(), "test --stage none --size 900x560 --fps 15");
        let log = File::create(folder.path("log.txt")).unwrap();
        let viewer =
            Viewer { _program: Running(display.show(&mut command).stderr(log).spawn().unwrap()), display, folder };
        viewer.wait_for_title("test");
        // With no window manager, nothing else gives it the keyboard.
        viewer.display.xdotool("search --name mizzle windowfocus --sync").succeeds();
        viewer
    }

    fn wait_for_title(&self, subject: &str) {
        wait_until(&format!("it shows {subject}"), || {
            self.display.xdotool(&format!("search --name mizzle:.{subject}$")).status == Some(0)
        });
    }

    /// The columns of the pixels that have this colour.
    fn columns(&self, color: [u8; 3]) -> Vec<u32> {
        self.display.picture().enumerate_pixels().filter(|(.., pixel)| pixel.0 == color).map(|(x, ..)| x).collect()
    }

    #[track_caller]
    fn wait_for(&self, color: [u8; 3], shown: bool) {
        wait_until(&format!("{color:?} is shown: {shown}"), || (self.columns(color).len() > 200) == shown);
    }

    #[track_caller]
    fn wait_for_motion(&self, color: [u8; 3]) {
        let before = self.columns(color);
        wait_until("it moves", || self.columns(color) != before);
    }

    fn wait_for_log(&self, text: &str) {
        wait_until(text, || fs::read_to_string(self.folder.path("log.txt")).unwrap().contains(text));
    }
}

/// One particle, born at the start, that swings about.
fn swinging(color: &str) -> String {
    let quad =
        format!("quad {{ space = 'screen', pos = vec2(400 + 80 * math.sin(p.age), 300), size = 40, color = {color} }}");
    effect("", &format!("e:emitter('one', {{ burst = 1, life = 9999 }}, function(p) {quad} end)"))
}

#[test]
fn a_save_changes_the_pixels_and_a_broken_one_plays_on_under_its_error() {
    let viewer = Viewer::open(&[("test", &swinging("'#ff0000'"))]);
    viewer.wait_for(RED, true);
    viewer.folder.write("test", swinging("'#00ff00'"));
    viewer.wait_for(GREEN, true);
    viewer.wait_for(RED, false);

    viewer.display.xdotool("key h").succeeds();
    for (broken, message) in
        [(swinging("}"), "test.lua:2: Expected"), ("while true do end".into(), "test.lua:1: the script ran too long")]
    {
        viewer.folder.write("test", broken);
        viewer.wait_for_log(message);
        viewer.wait_for(ERROR_INK, true);
        viewer.wait_for_motion(GREEN);
    }
    viewer.folder.write("test", swinging("'#0000ff'"));
    viewer.wait_for(BLUE, true);
    viewer.wait_for(ERROR_INK, false);
}

#[test]
fn the_keys_and_the_mouse_work_it() {
    let marker = "function e.draw(fx) quad { pos = fx.origin + vec3(1, 1, 0), color = '#ff0000' } end";
    let shot = effect("duration = 1", "function e.init() print('fired') end function e.draw() end");
    let viewer = Viewer::open(&[("test", &effect("", marker)), ("a_shot", &shot)]);
    viewer.wait_for(RED, true);

    for gesture in [
        "mousemove 400 200 mousedown 1 sleep 0.3 mousemove 430 200 sleep 0.3 mousemove 470 200 sleep 0.3 mouseup 1",
        "click 4",
    ] {
        let before = viewer.columns(RED);
        viewer.display.xdotool(gesture).succeeds();
        wait_until(gesture, || viewer.columns(RED) != before);
    }
    viewer.display.xdotool("mousemove 400 420 sleep 0.3 click 1").succeeds();
    viewer.wait_for_log("fired");

    viewer.display.xdotool("key p").succeeds();
    viewer.wait_for_log("saved test-1.png");
    assert_eq!(image::image_dimensions(viewer.folder.path("test-1.png")).unwrap(), WINDOW.into());

    // A paused viewer still hears of a new file, which the search then finds.
    viewer.display.xdotool("key space").succeeds();
    viewer.folder.write("zephyr", "print('listed') ".to_owned() + &swinging("'#00ff00'"));
    viewer.wait_for_log("listed");
    viewer.display.xdotool("mousemove 60 16 sleep 0.3 click 1 sleep 1 type zeph\r").succeeds();
    viewer.wait_for_title("zephyr");
    viewer.wait_for(GREEN, true);
    viewer.display.xdotool("key space").succeeds();
    viewer.wait_for_motion(GREEN);
}
