//! The real viewer, under Xvfb.

#![cfg(target_os = "linux")]

use glam::{IVec2, ivec2};

use crate::support::folder::{Folder, plain_png, wait_until};
use crate::support::viewer::*;
use crate::support::*;

const ERROR_INK: [u8; 3] = [0xff, 0x7a, 0x70];
const ORIGIN_RING: [u8; 3] = [0x60, 0xf0, 0xd0];
const TARGET_RING: [u8; 3] = [0xff, 0xa8, 0x40];
/// A point of the scene, and the ends of the timeline's slider.
const MIDDLE: IVec2 = ivec2(394, 224);
const SLIDER: [IVec2; 2] = [ivec2(160, 488), ivec2(470, 488)];

impl Viewer {
    #[track_caller]
    fn wait_for_motion(&self, color: [u8; 3]) {
        let before = self.pixels(color);
        wait_until("it moves", || self.pixels(color) != before);
    }

    #[track_caller]
    fn wait_for_color_at(&self, at: IVec2, is_right: impl Fn([u8; 3]) -> bool) {
        wait_until("the colour is right", || is_right(self.display.picture().get_pixel(at.x as u32, at.y as u32).0));
    }
}

/// One particle, spawned at the start, that swings about.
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

    viewer.xdotool("key h");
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
    viewer.wait_for_log("no errors are left");
}

#[test]
fn the_console_follows_its_last_line() {
    let viewer = Viewer::open(&[("test", &swinging("'#ff0000'"))]);
    viewer.wait_for(RED, true);
    viewer.folder.write("test", "for line = 1, 9 do print(line) end ".to_owned() + &swinging("'#00ff00'"));
    viewer.wait_for(GREEN, true);
    viewer.folder.write("test", swinging("}"));
    wait_until("the error is in the console", || viewer.pixels(ERROR_INK).iter().any(|pixel| pixel.y > SLIDER[0].y));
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
        let before = viewer.pixels(RED);
        viewer.xdotool(gesture);
        wait_until(gesture, || viewer.pixels(RED) != before);
    }
    viewer.xdotool("mousemove 400 420 sleep 0.3 click 1");
    viewer.wait_for_log("fired");

    viewer.xdotool("key p");
    viewer.wait_for_log("saved test-1.png");
    assert_eq!(image::image_dimensions(viewer.folder.path("test-1.png")).unwrap(), WINDOW.into());

    // A paused viewer still hears of a new file, which the search then finds.
    viewer.xdotool("key space");
    viewer.folder.write("zephyr", "print('listed') ".to_owned() + &swinging("'#00ff00'"));
    viewer.wait_for_log("listed");
    viewer.xdotool("mousemove 60 16 sleep 0.3 click 1 sleep 1 type zeph\r");
    viewer.wait_for_title("zephyr");
    viewer.wait_for(GREEN, true);
    viewer.xdotool("key space");
    viewer.wait_for_motion(GREEN);
}

#[test]
fn the_usual_target_is_in_sight_beside_the_script() {
    let mark = "function e.draw(fx) quad { pos = fx.target + vec3(0, 1, 0), size = 0.5, color = vec3(0, 1, 0) } end";
    let viewer = Viewer::open(&[("test", &effect("", mark))]);
    viewer.act("key e");
    let (mark, ring) = (viewer.patches(GREEN, 1)[0], viewer.patches(TARGET_RING, 1)[0]);
    assert!((mark.x - ring.x).abs() < 10, "the mark is at {mark}, and the ring at {ring}");
}

#[test]
fn the_handles_move_the_origin_and_the_target() {
    let marks = "function e.draw(fx)
        quad { pos = fx.origin, size = 1, color = '#ff0000' }
        quad { pos = fx.target, size = 1, color = '#0000ff' }
      end";
    let folder = Folder::new(&[("test", &effect("", marks))]);
    let viewer = Viewer::open_in(folder, "test", "--target 2,0,0 --camera 0,5,7 --look-at 0,0,0");
    // The ring cuts the middle out of its mark.
    let middle_of = |color| {
        let pixels = viewer.pixels(color);
        let ends = [IVec2::min, IVec2::max].map(|end| pixels.iter().copied().reduce(end).unwrap());
        (ends[0] + ends[1]) / 2
    };
    let assert_at = |color, wanted: IVec2| assert!((middle_of(color) - wanted).abs().max_element() <= 4, "{wanted}");
    let (origin, target) = (viewer.patches(ORIGIN_RING, 1)[0], viewer.patches(TARGET_RING, 1)[0]);

    viewer.drag(target, [30, -80]);
    assert_at(BLUE, target + ivec2(30, -80));
    assert_at(RED, origin);
    viewer.drag(origin, [-90, 60]);
    assert_at(RED, origin + ivec2(-90, 60));
    assert_at(BLUE, target + ivec2(30, -80));

    // Lifted, it stays that high as it is dragged about.
    viewer.act("keydown shift");
    viewer.drag(origin + ivec2(-90, 60), [0, -30]);
    viewer.act("keyup shift");
    viewer.drag(viewer.patches(ORIGIN_RING, 1)[0], [-60, 0]);
    let stem = viewer.pixels(ORIGIN_RING).last().unwrap().y - middle_of(RED).y;
    assert!((24..36).contains(&stem), "{stem}");

    viewer.act("key m");
    viewer.wait_for_motion(RED);
}

#[test]
fn a_one_shot_loops() {
    let flash =
        "function e.draw(fx) quad { pos = vec3(0, 2, 0), color = fx.time < 0.5 and '#ff0000' or '#0000ff' } end";
    let viewer = Viewer::open(&[("test", &effect("duration = 1", flash))]);
    for color in [BLUE, RED, BLUE, RED] {
        viewer.wait_for(color, true);
    }
}

#[test]
fn a_click_plays_the_one_shot_that_it_opened_on() {
    let shot = "function e.init(fx) print(length(fx.origin) > 0 and 'clicked' or 'opened') end function e.draw() end";
    let viewer = Viewer::open(&[("test", &effect("duration = 99", shot))]);
    viewer.click(ivec2(300, 400));
    viewer.wait_for_log("clicked");
}

#[test]
fn a_save_shows_in_what_a_paused_one_shot_has_already_emitted() {
    let emitting = |count: u32| {
        let body = format!(
            "function e.init(fx) fx:emit('a', {{ count = {count} }}) end
             e:emitter('a', {{ life = 99 }}, function(p)
               quad {{ space = 'screen', pos = vec2(50 + 60 * p.index, 50), size = 30, color = '#ff0000' }}
             end)"
        );
        effect("duration = 99", &body)
    };
    let viewer = Viewer::open(&[("test", &emitting(1))]);
    viewer.patches(RED, 1);
    viewer.xdotool("key space key p");
    viewer.wait_for_log("saved test-1.png");
    viewer.folder.write("test", emitting(3));
    assert_eq!(viewer.patches(RED, 3).len(), 3);
}

#[test]
fn scrubbing_keeps_what_was_played_by_clicking() {
    let shot = "e:emitter('a', { burst = 1, life = 999 }, function(p)
        quad { pos = p.origin + vec3(random(), 1, 0), color = when(below(p.age, 60), '#ff0000', '#0000ff') }
      end)";
    let folder = Folder::new(&[("test", &effect("", "")), ("a_shot", &effect("duration = 1", shot))]);
    let viewer = Viewer::open_in(folder, "test", "--time 100 --until 400");
    let scrub = |seconds: i32| {
        let at = SLIDER[0] + (SLIDER[1] - SLIDER[0]) * seconds / 400;
        viewer.xdotool(&format!("mousemove {} {} mousedown 1", at.x, at.y));
    };
    viewer.click(ivec2(300, 400));
    viewer.wait_for(RED, true);
    let first = viewer.patches(RED, 1);

    scrub(300);
    viewer.wait_for(BLUE, true);
    scrub(50);
    viewer.wait_for(BLUE, false);
    assert_eq!(viewer.pixels(RED), []);
    scrub(350);
    assert_eq!(viewer.patches(BLUE, 1), first);
    scrub(145);
    assert_eq!(viewer.patches(RED, 1), first);
}

#[test]
fn it_shows_what_each_kind_of_game_gets() {
    let veil = "function e.draw() quad { space = 'screen', pos = vec2(244, 224), size = 60, alpha = 0.5 } end";
    let viewer = Viewer::open(&[("test", &effect("", veil))]);
    viewer.wait_for_color_at(MIDDLE, |[grey, ..]| grey.abs_diff(188) <= 1);
    viewer.xdotool("key b");
    viewer.wait_for_color_at(MIDDLE, |[grey, ..]| grey.abs_diff(128) <= 1);

    // Triangles never have the scenery's picture, so they leave this out.
    let lens = "local lens = texture(function(px) return px.scene.color(vec2(0, 0)) + '#00ff00' end)
                function e.draw() quad { pos = vec3(0, 2, 0), size = 2, texture = lens } end";
    viewer.folder.write("test", effect("", lens));
    viewer.wait_for(GREEN, true);
    viewer.xdotool("key v");
    viewer.wait_for(GREEN, false);

    viewer.xdotool("key o");
    for (layers, heat) in [(1, [0x24, 0x40, 0xb0]), (4, [0x38, 0xc0, 0x50]), (32, [0xe0, 0x28, 0x28])] {
        viewer.folder.write(
            "test",
            effect("", &veil.replace("quad", &format!("for _ = 1, {layers} do quad")).replace('}', "} end")),
        );
        viewer.wait_for_color_at(MIDDLE, |color| color == heat);
    }
}

#[test]
fn a_dropped_file_is_a_backdrop_or_a_script_or_is_told_why_not() {
    let viewer = Viewer::open(&[(
        "test",
        &effect("", "function e.init(fx) print('stands at ' .. math.round(fx.origin.y)) end"),
    )]);
    let (document, bytes) = gltf::level();
    let level = gltf::glb(&document, &bytes);
    let drop = |name: &str, bytes: &[u8]| {
        viewer.folder.write(name, bytes);
        viewer.drop_file(&viewer.folder.path(name));
    };
    drop("level.glb", &level);
    viewer.wait_for_color_at(ivec2(200, 430), |[r, g, b]| g > 200 && r.max(b) < 40);
    viewer.wait_for_log("stands at 2");
    drop("torn.glb", &level[..100]);
    viewer.wait_for_log("torn.glb as a backdrop: it is cut short");
    drop("sky.png", &plain_png([0, 0, 255, 255]));
    viewer.wait_for(BLUE, true);
    drop("loose/other.lua", swinging("'#ff0000'").as_bytes());
    viewer.wait_for_title("other");
    viewer.wait_for(RED, true);
    viewer.wait_for(BLUE, true);
}

#[test]
fn a_backdrop_follows_its_file_even_while_paused_and_outlives_a_bad_export() {
    let (mut document, bytes) = gltf::level();
    let folder =
        Folder::new(&[("test", &effect("", "function e.init(fx) print('at ' .. math.round(fx.origin.y)) end"))]);
    folder.write("level.glb", gltf::glb(&document, &bytes));
    let viewer = Viewer::open_in(folder, "test", "");
    viewer.drop_file(&viewer.folder.path("level.glb"));
    let lawn = ivec2(200, 430);
    viewer.wait_for_color_at(lawn, |[r, g, b]| g > 200 && r.max(b) < 40);
    viewer.xdotool("key space");

    document["nodes"][0]["translation"][1] = 9.into();
    document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0, 0, 1, 1].into();
    let raised = gltf::glb(&document, &bytes);
    viewer.folder.write("level.glb", &raised[..100]);
    viewer.wait_for_log("level.glb as a backdrop: it is cut short");
    viewer.wait_for_color_at(lawn, |[r, g, b]| g > 200 && r.max(b) < 40);
    viewer.folder.write("level.glb", &raised);
    viewer.wait_for_color_at(lawn, |[r, g, b]| b > 200 && r.max(g) < 40);
    viewer.xdotool("key r");
    viewer.wait_for_log("at 9");
}

#[test]
fn a_transparent_background_shows_as_a_chequer_and_is_saved_as_alpha() {
    let viewer = Viewer::open_in(Folder::new(&[("test", &swinging("'#ff0000'"))]), "test", "--background transparent");
    viewer.wait_for([51; 3], true);
    viewer.xdotool("key p");
    viewer.wait_for_log("saved test-1.png");
    let picture = image::open(viewer.folder.path("test-1.png")).unwrap().into_rgba8();
    assert_eq!(picture.get_pixel(0, 0)[3], 0);
    assert!(picture.pixels().any(|pixel| pixel.0 == [255, 0, 0, 255]));
}
