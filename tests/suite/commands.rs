//! The `mizzle` program, without its window.

use std::fs;

use image::AnimationDecoder;
use serde_json::json;

use crate::support::folder::Folder;
use crate::support::programs::{Ran, mizzle, mizzle_command};
use crate::support::*;

const SMALL: &str = "--size 64x36 --stage none";

fn anywhere(args: &str) -> Ran {
    mizzle(Folder::new(&[]).root(), args)
}

#[test]
fn dump_prints_one_object_for_each_frame() {
    let script = effect(
        "params = { lift = 0 }",
        "function e.init(fx) fx:event('hello \"you\"', { n = 1 }, 1.2) fx:signal('heat', fx.intensity) end
         function e.draw(fx) quad { pos = fx.origin + fx.wind + vec3(0, fx.params.lift + ground(fx.origin), 0) } end",
    );
    let args =
        "dump test --time 1 --until 2 --fps 4 --set lift=2 --intensity 3 --origin -1,0,0 --wind 0,0,-4 --ground -5";
    let frames = mizzle(Folder::new(&[("test", &script)]).root(), args).succeeds().json();
    assert_eq!(frames.iter().map(|frame| frame["time"].clone()).collect::<Vec<_>>(), [1.0, 1.25, 1.5, 1.75]);
    assert_eq!(frames[0]["primitives"][0]["pos"], json!([-1.0, -3.0, -4.0]));
    assert_eq!(frames[1]["events"], json!([{ "name": "hello \"you\"", "data": { "n": 1.0 } }]));
    assert_eq!((&frames[2]["events"], &frames[2]["signals"]), (&json!([]), &json!({ "heat": 3.0 })));
}

#[test]
fn a_name_an_id_and_a_path_all_play_and_the_seed_decides_the_frame() {
    let by_name = anywhere("dump ef_rain --time 2").succeeds().out;
    assert_eq!(by_name, anywhere("dump 161 --time 2").out);
    assert_ne!(by_name, anywhere("dump ef_rain --time 2 --seed 1").out);

    let folder =
        Folder::new(&[("loose/mine.lua", &effect("", "function e.draw() fill { texture = texture 'own.png' } end"))]);
    folder.write("loose/own.png", folder::plain_png([255; 4]));
    assert_eq!(mizzle(folder.root(), "dump loose/mine.lua").succeeds().json()[0]["primitives"][0]["effect"], "mine");
}

#[test]
fn render_writes_a_png_a_gif_or_numbered_pngs() {
    let folder = Folder::new(&[]);
    let render = |args: &str| mizzle(folder.root(), &format!("render ef_rain {SMALL} {args}")).succeeds();
    render("-o out/one.png --background #102030");
    let picture = image::open(folder.path("out/one.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (64, 36));
    assert!(
        picture.pixels().any(|pixel| pixel.0 == [0x10, 0x20, 0x30]) && picture.pixels().any(|pixel| pixel[0] > 0x30)
    );

    render("-o moving.gif --time 1 --until 1.2");
    let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(fs::read(folder.path("moving.gif")).unwrap()));
    let frames = gif.unwrap().into_frames().collect_frames().unwrap();
    assert_eq!((frames.len(), frames[0].delay().numer_denom_ms()), (5, (40, 1)));

    render("-o frames --until 0.1 --fps 30 --evaluator cpu");
    assert!(
        fs::read_dir(folder.root().join("frames")).unwrap().count() == 3 && folder.path("frames/0002.png").exists()
    );
}

#[test]
fn the_stage_answers_signals_and_the_hour() {
    let signal = |name: &str| effect("", &format!("function e.init(fx) fx:signal('{name}', 1) end"));
    let folder = Folder::new(&[
        ("calm", &signal("none")),
        ("dark", &signal("gloom")),
        ("lit", &signal("flash")),
        ("wet", &signal("wetness")),
    ]);
    let light = |args: &str| {
        mizzle(folder.root(), &format!("render {args} --time 1 --size 64x36 -o out.png")).succeeds();
        image::open(folder.path("out.png")).unwrap().into_luma8().iter().map(|&level| u32::from(level)).sum::<u32>()
    };
    let (day, night) = (light("calm"), light("calm --hour night"));
    assert!(light("dark") < day && light("wet") != day && night < day / 2 && light("lit --hour night") > night);
}

#[test]
fn list_describes_effects_weathers_and_ids() {
    let listed: serde_json::Value = serde_json::from_str(&anywhere("list --json").succeeds().out).unwrap();
    let rain = listed["effects"].as_array().unwrap().iter().find(|effect| effect["name"] == "ef_rain").unwrap();
    assert_eq!((&rain["params"][0]["name"], &rain["params"][0]["max"]), (&json!("fade_ticks"), &json!(40.0)));
    assert!(listed["weathers"].as_array().unwrap().iter().any(|weather| weather["name"] == "storm"));
    assert_eq!(listed["ids"]["161"], "ef_rain");
    assert!(anywhere("list").out.contains("fade_ticks"));
}

#[test]
fn bench_reports_its_figures() {
    let report = &anywhere(&format!("bench ef_rain --json --frames 3 --instances 2 --evaluator cpu {SMALL}"))
        .succeeds()
        .json()[0];
    assert_eq!(report["particles"], 320);
    assert!(["draw_calls", "cpu_us", "evaluate_us", "frame_us"].iter().all(|key| report[key].as_f64().unwrap() > 0.0));
}

#[test]
fn new_makes_a_pack_that_works_and_never_overwrites() {
    let folder = Folder::new(&[]);
    mizzle(folder.root(), "new ash").succeeds();
    mizzle(folder.root(), "new my_rain --from rain").succeeds();
    mizzle(folder.root(), "check").exits(0, "checked 2 effects: all is well");
    assert_eq!(
        fs::read_to_string(folder.path("types/mizzle.d.lua")).unwrap(),
        include_str!("../../include/mizzle.d.lua")
    );
    assert!(fs::read_to_string(folder.path(".luarc.json")).unwrap().contains("types"));

    folder.write("ash", "mine");
    mizzle(folder.root(), "new ash").exits(2, "already");
    assert_eq!(fs::read_to_string(folder.path("ash")).unwrap(), "mine");
    mizzle(folder.root(), "new ../out").exits(2, "");
}

#[test]
fn a_wrong_call_exits_with_2_and_says_what_would_be_right() {
    for (args, saying) in [
        ("dump rian", "did you mean `rain`?"),
        ("dump rain --set sped=9", "did you mean `speed`?"),
        ("dump rain --set speed=900", "40"),
        ("dump rain --time 2 --until 1", "--until"),
        ("dump rain --fps 0", "--fps"),
        ("dump rain --time nan", "--time"),
        ("dump rain --size 0x0", "--size"),
        ("dump rain --pack nowhere", "nowhere"),
        ("dump nowhere.lua", "nowhere.lua"),
        ("render rain -o rain.jpg", ".png"),
        ("render rain -o rain.png --size 99999x99999", "99999"),
    ] {
        assert_eq!(anywhere(args).exits(2, saying).out, "");
    }
}

#[test]
fn a_broken_script_exits_with_1_and_leaves_a_good_file_alone() {
    let folder = Folder::new(&[("test", "local x ="), ("good.png", "good")]);
    for args in ["dump test", "check", "check effects/test.lua", "render test -o good.png"] {
        mizzle(folder.root(), args).exits(1, "effects/test.lua:1: ");
    }
    assert_eq!(fs::read_to_string(folder.path("good.png")).unwrap(), "good");
}

#[test]
fn a_closed_pipe_is_a_clean_exit() {
    let (folder, (reader, writer)) = (Folder::new(&[]), std::io::pipe().unwrap());
    drop(reader);
    assert_eq!(Ran::of(mizzle_command(folder.root(), "dump rain --until 9").stdout(writer)).succeeds().err, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_leaves_a_good_file_alone() {
    let folder = Folder::new(&[("good.gif", "good")]);
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    Ran::of(mizzle_command(folder.root(), "dump rain").stdout(full)).exits(1, "No space left");

    // A limit on the size of files fails a write halfway, as a full disk does.
    let script =
        "trap '' XFSZ; ulimit -f 2048; exec \"$@\" render storm -o good.gif --until 1 --size 640x360 --stage none";
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", script, "sh"]).args(programs::mizzle_words()).current_dir(folder.root());
    Ran::of(&mut limited).exits(1, "good.gif");
    assert_eq!(
        (fs::read_to_string(folder.path("good.gif")).unwrap(), fs::read_dir(folder.root()).unwrap().count()),
        ("good".into(), 1)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn no_display_or_no_adapter_says_what_to_do() {
    anywhere("view rain").exits(1, "mizzle render");
    let folder = Folder::new(&[]);
    Ran::of(mizzle_command(folder.root(), "render rain -o a.png").env("WGPU_BACKEND", "dx12"))
        .exits(1, "mesa-vulkan-drivers");
}

#[test]
fn a_colour_is_set_with_or_without_its_hash() {
    let body = "function e.draw(fx) fill { color = fx.params.tint } end";
    let folder = Folder::new(&[("test", &effect("params = { tint = '#ffffff' }", body))]);
    for (typed, wanted) in [("#ff0000", [1.0, 0.0, 0.0]), ("00ff00", [0.0, 1.0, 0.0]), ("000000", [0.0; 3])] {
        let frames = mizzle(folder.root(), &format!("dump test --time 0 --set tint={typed}")).succeeds().json();
        assert_eq!(frames[0]["primitives"][0]["color"], serde_json::json!(wanted));
    }
}

#[test]
fn target_aims_the_effect_and_motion_moves_it() {
    let folder = Folder::new(&[(
        "test",
        &effect("", "function e.draw(fx) line { from = fx.origin, to = fx.target, before = fx.past(0.2).target } end"),
    )]);
    let ends = |flags: &str| {
        let dumped = mizzle(folder.root(), &format!("dump test --time 0.4 {flags}")).succeeds().json();
        let line = &dumped[0]["primitives"][0];
        ["from", "to", "before"].map(|end| glam::Vec3::from_array(serde_json::from_value(line[end].clone()).unwrap()))
    };
    assert_at(ends("--origin 1,0,0 --target -3,2,5")[1], [-3.0, 2.0, 5.0]);
    let [runner, aim, _] = ends("--motion circle --target 0,1,0");
    assert!((runner.length() - 2.5).abs() < 1e-3 && runner.x > 1.0 && aim == glam::Vec3::Y);
    let [hilt, point, earlier] = ends("--motion swing");
    assert!((hilt.distance(point) - 1.15).abs() < 1e-3 && point.distance(earlier) > 1.0);
}
