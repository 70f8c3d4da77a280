//! The real viewer, under Xvfb.

use std::fs::{self, File};
use std::path::Path;

use glam::IVec2;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, ClientMessageEvent, ConnectionExt, EventMask, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::folder::{Folder, wait_until};
use super::programs::{Display, Running, mizzle_command};

pub const WINDOW: [u32; 2] = [900, 560];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
/// The rows of the window in which the clock runs.
const TIMELINE: std::ops::Range<u32> = 450..500;

pub struct Viewer {
    _program: Running,
    pub display: Display,
    pub folder: Folder,
}

impl Viewer {
    /// On the effect `test`.
    pub fn open(files: &[(&str, &str)]) -> Viewer {
        Viewer::open_in(Folder::new(files), "test", "")
    }

    pub fn open_in(folder: Folder, subject: &str, options: &str) -> Viewer {
        let display = Display::start(WINDOW);
        let mut command =
            mizzle_command(folder.root(), &format!("{subject} --stage none --size 900x560 --fps 15 {options}"));
        let log = File::create(folder.path("log.txt")).unwrap();
        let viewer =
            Viewer { _program: Running(display.show(&mut command).stderr(log).spawn().unwrap()), display, folder };
        viewer.wait_for_title(subject);
        // With no window manager, nothing else gives it the keyboard.
        viewer.xdotool("search --name mizzle windowfocus --sync");
        viewer
    }

    pub fn xdotool(&self, args: &str) {
        self.display.xdotool(args).succeeds();
    }

    /// Returns once the window has drawn what came of it. Its clock must be running, and in sight.
    pub fn act(&self, args: &str) {
        self.xdotool(args);
        let timeline = || {
            let picture = self.display.picture();
            image::imageops::crop_imm(&picture, 0, TIMELINE.start, WINDOW[0], TIMELINE.len() as u32).to_image()
        };
        for _ in 0..4 {
            let before = timeline();
            wait_until("the clock runs", || timeline() != before);
        }
    }

    pub fn point_at(&self, at: IVec2) {
        self.act(&format!("mousemove {} {}", at.x, at.y));
    }

    pub fn click(&self, at: IVec2) {
        self.point_at(at);
        self.act("click 1");
    }

    /// Leaves the button down.
    pub fn pull(&self, from: IVec2, by: [i32; 2]) {
        self.point_at(from);
        self.act("mousedown 1");
        self.point_at(from + IVec2::from(by));
    }

    pub fn drag(&self, from: IVec2, by: [i32; 2]) {
        self.pull(from, by);
        self.act("mouseup 1");
    }

    /// Those of this colour, in reading order.
    pub fn pixels(&self, color: [u8; 3]) -> Vec<IVec2> {
        let picture = self.display.picture();
        let found = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == color);
        found.map(|(x, y, _)| IVec2::new(x as i32, y as i32)).collect()
    }

    /// The middle of each patch of this colour, in reading order. It waits until there are `count`.
    #[track_caller]
    pub fn patches(&self, color: [u8; 3], count: usize) -> Vec<IVec2> {
        let mut patches: Vec<[IVec2; 2]> = Vec::new();
        wait_until(&format!("{color:?} is in {count} places"), || {
            patches.clear();
            for pixel in self.pixels(color) {
                let (mut low, mut high) = (pixel, pixel);
                let is_near = |[low, high]: &mut [IVec2; 2]| pixel.clamp(*low - 2, *high + 2) == pixel;
                for [other_low, other_high] in patches.extract_if(.., is_near) {
                    (low, high) = (low.min(other_low), high.max(other_high));
                }
                patches.push([low, high]);
            }
            // Smaller ones are chance, in the smoothed edge of a letter.
            patches.retain(|[low, high]| (*high - *low).min_element() >= 5);
            patches.len() == count
        });
        patches.sort_by_key(|[low, _]| (low.y, low.x));
        patches.iter().map(|[low, high]| (*low + *high) / 2).collect()
    }

    pub fn wait_for_title(&self, subject: &str) {
        wait_until(&format!("it shows {subject}"), || {
            self.display.xdotool(&format!("search --name mizzle:.{subject}$")).status == Some(0)
        });
    }

    #[track_caller]
    pub fn wait_for(&self, color: [u8; 3], shown: bool) {
        wait_until(&format!("{color:?} is shown: {shown}"), || (self.pixels(color).len() > 200) == shown);
    }

    #[track_caller]
    pub fn wait_for_log(&self, text: &str) {
        wait_until(text, || fs::read_to_string(self.folder.path("log.txt")).unwrap().contains(text));
    }

    /// As a file manager does, by the XDND protocol.
    pub fn drop_file(&self, path: &Path) {
        const VERSION: u32 = 5;
        let viewer: u32 = self.display.xdotool("search --name mizzle:").out.trim().parse().unwrap();
        let (x, screen) = x11rb::connect(Some(&self.display.name)).unwrap();
        let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let (source, root) = (x.generate_id().unwrap(), x.setup().roots[screen].root);
        x.create_window(0, source, root, 0, 0, 1, 1, 0, xproto::WindowClass::INPUT_ONLY, 0, &Default::default())
            .unwrap();
        x.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
        let send = |name: &str, data: [u32; 5]| {
            let message = ClientMessageEvent::new(32, viewer, atom(name), data);
            x.send_event(false, viewer, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        };
        send("XdndEnter", [source, VERSION << 24, atom("text/uri-list"), 0, 0]);
        send("XdndPosition", [source, 0, 400 << 16 | 200, x11rb::CURRENT_TIME, atom("XdndActionCopy")]);
        wait_until("the viewer asks what is dropped", || {
            let Some(Event::SelectionRequest(asked)) = x.poll_for_event().unwrap() else { return false };
            let xproto::SelectionRequestEvent { time, requestor, selection, target, property, .. } = asked;
            let uri = format!("file://{}\r\n", path.display());
            x.change_property8(PropMode::REPLACE, requestor, property, target, uri.as_bytes()).unwrap();
            let response_type = xproto::SELECTION_NOTIFY_EVENT;
            let answer = xproto::SelectionNotifyEvent {
                response_type,
                sequence: 0,
                time,
                requestor,
                selection,
                target,
                property,
            };
            x.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
            true
        });
        send("XdndDrop", [source, 0, x11rb::CURRENT_TIME, 0, 0]);
        let finished = atom("XdndFinished");
        wait_until(
            "the viewer takes it",
            || matches!(x.poll_for_event().unwrap(), Some(Event::ClientMessage(message)) if message.type_ == finished),
        );
    }
}
