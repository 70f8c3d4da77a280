//! The example hosts, built and run as a user would.

#![cfg(target_os = "linux")]

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use glam::{Vec2, vec2};

use crate::bindings::header::Header;
use crate::support::folder::Folder;
use crate::support::programs::{Display, Ran};
use crate::support::*;

/// `cargo test` builds the examples beside the program.
fn example(name: &str) -> Command {
    Command::new(Path::new(env!("CARGO_BIN_EXE_mizzle")).with_file_name("examples").join(name))
}

/// The folder that holds `libmizzle.so`, which `cargo test` builds from `tests/library.rs`.
pub static LIBRARY: LazyLock<PathBuf> =
    LazyLock::new(|| Path::new(env!("CARGO_BIN_EXE_mizzle")).with_file_name("examples"));

/// Compiles a C or C++ program against the shared library.
fn compile(compiler: &str, source: &str, packages: &str, folder: &Folder) -> Command {
    let (program, library) = (folder.path("program.out"), LIBRARY.display());
    let mut command = Command::new(compiler);
    command.current_dir(ROOT).args([source, "-Wall", "-Wextra", "-Werror", "-Iinclude", "-o"]).arg(&program);
    command.args([format!("-L{library}"), format!("-Wl,-rpath,{library}")]).args(["-lmizzle", "-lm"]);
    if !packages.is_empty() {
        let flags = Ran::of(Command::new("pkg-config").args(["--cflags", "--libs"]).args(packages.split(' ')));
        command.args(flags.succeeds().out.split_whitespace());
    }
    Ran::of(&mut command).succeeds();
    Command::new(program)
}

#[test]
fn the_wgpu_game_changes_weather_casts_and_hears_thunder_on_vulkan_and_gl() {
    for backend in ["vulkan", "gl"] {
        let display = Display::start([800, 600]);
        let ran = Ran::of(display.show(&mut example("game")).arg("8").env("WGPU_BACKEND", backend)).succeeds();
        assert!(["thunder, ", "weather: autumn", "hit"].iter().all(|line| ran.out.contains(line)), "{}", ran.out);
    }
}

#[test]
fn the_software_host_draws_a_weather() {
    let folder = Folder::new(&[]);
    Ran::of(example("software").arg("autumn").arg(folder.path("out.png"))).succeeds();
    let picture = image::open(folder.path("out.png")).unwrap().into_rgb8();
    assert!(picture.pixels().filter(|pixel| pixel[0] > 120 && pixel[0] / 2 > pixel[2]).count() > 1000);
}

#[test]
fn the_docs_c_examples_run() {
    let (folder, display) = (Folder::new(&[("mods/effects/own.lua", "return effect {}")]), Display::start([64, 64]));
    let calls: String =
        crate::docs::examples("c").iter().map(|code| format!("begin(); {{\n{code}}} end();\n")).collect();
    folder.write("guides.c", include_str!("guides.c").replace("/* EXAMPLES */", &calls));
    let mut program = compile("cc", folder.path("guides.c").to_str().unwrap(), "sdl2", &folder);
    let said = Ran::of(display.show(program.current_dir(folder.root()))).succeeds().out;
    let expected = ["a light of", "a sound at", "a batch"];
    assert!(expected.iter().all(|start| said.contains(start)), "{said}");
    assert!(said.lines().all(|line| expected.iter().any(|start| line.starts_with(start))), "{said}");
}

/// A picture that a C example saved, given the prefix `shot`.
fn shot(folder: &Folder, name: &str) -> image::RgbImage {
    image::open(folder.path(&format!("shot-{name}.bmp"))).unwrap().into_rgb8()
}

fn spots_where(columns: Range<u32>, rows: Range<u32>, is_wanted: impl Fn(u32, u32) -> bool) -> Vec<Vec2> {
    let all = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
    all.filter(|&(x, y)| is_wanted(x, y)).map(|(x, y)| vec2(x as f32, y as f32)).collect()
}

/// How many pixels have gained blue, which rain, snow and spells add and firelight does not.
fn bluer(after: &image::RgbImage, before: &image::RgbImage, columns: Range<u32>, rows: Range<u32>) -> usize {
    spots_where(columns, rows, |x, y| after[(x, y)][2].saturating_sub(before[(x, y)][2]) > 20).len()
}

fn middle_of(spots: &[Vec2]) -> Vec2 {
    spots.iter().sum::<Vec2>() / spots.len() as f32
}

#[test]
fn the_c_client_draws_spells_weather_and_a_million_particles_in_its_own_space_beside_its_own_lua() {
    let (folder, display) = (Folder::new(&[]), Display::start([640, 480]));
    let mut client = compile("cc", "examples/c/client.c", "sdl2 gl lua5.1", &folder);
    let ran = Ran::of(display.show(&mut client).arg(folder.root().join("shot"))).succeeds();
    for line in [
        "Lua 5.1 chose weather 161",
        "the menu chose tile_rain",
        "lit from beacon at 520 -50 215",
        "ef_rain: 160 particles",
    ] {
        assert!(ran.out.contains(line), "{}{}", ran.out, ran.err);
    }
    let count = ran.out.lines().find_map(|line| line.strip_prefix("beacon: ")?.split(' ').next()?.parse::<f64>().ok());
    assert_near(count.unwrap(), 1e6, 2.0);
    let [calm, heal, sword, menu, rain, beacon] =
        ["calm", "heal", "sword", "menu", "rain", "beacon"].map(|name| shot(&folder, name));

    let (near, far) = (calm[(140, 295)][0], calm[(440, 295)][0]);
    assert!(near.saturating_sub(far) > 20, "the grass has {near} of red by the fire, and {far} away from it");

    let on_figure = |picture: &image::RgbImage| bluer(picture, &calm, 312..328, 250..288);
    assert!(bluer(&heal, &calm, 270..370, 270..340) > 500, "the sigil has not followed the figure");
    assert_eq!(on_figure(&heal), 0, "the sigil is over the figure");
    assert!(on_figure(&rain) > 2, "the rain is under the figure");

    // The sword has swept through the south, and its tip is at (388, 277).
    assert!(bluer(&sword, &calm, 350..400, 285..320) > 150, "no trail follows the sword");
    assert_eq!(bluer(&sword, &calm, 480..640, 0..480), 0);

    let letters = spots_where(8..240, 8..232, |x, y| menu[(x, y)].0 == [0xe8, 0xec, 0xf4]);
    assert!(letters.len() > 1000, "{} pixels of text", letters.len());

    // 8 units east of the figure, 20 up and 15 north, from 240 away at a pitch of 45°.
    let red = spots_where(320..440, 50..170, |x, y| beacon[(x, y)][0] > 200 && beacon[(x, y)][1] < 60);
    assert!(middle_of(&red).distance(vec2(381.0, 109.0)) < 4.0, "{}", middle_of(&red));
    let (motes, drops) = (bluer(&beacon, &calm, 240..640, 0..240), bluer(&beacon, &calm, 0..640, 320..450));
    assert!(motes > 5000 && drops > 20, "{motes} pixels of motes, {drops} of rain");
}

#[test]
fn the_c_tile_game_tiles_its_weather_keeps_rain_outdoors_and_heals_its_figure_without_shaders() {
    let (folder, display) = (Folder::new(&[]), Display::start([640, 480]));
    let mut game = compile("cc", "examples/c/tiles.c", "sdl2", &folder);
    let ran = Ran::of(display.show(&mut game).arg(folder.root().join("shot")).env("SDL_RENDER_DRIVER", "software"))
        .succeeds();
    assert!(ran.out.contains("rain: weather rain_2d") && ran.out.contains("at 372 400"), "{}{}", ran.out, ran.err);
    let [clear, rain, heal] = ["clear", "rain", "heal"].map(|name| shot(&folder, name));

    for name in ["tile_rain", "tile_snow", "tile_thunder"] {
        assert!(ran.out.contains(&format!("{name}: weather {name}")), "{}", ran.out);
        let weather = shot(&folder, name);
        for x in (0..640).step_by(32) {
            for y in (0..480).step_by(32) {
                let count = bluer(&weather, &clear, x..x + 32, y..y + 32);
                assert!(count > 2 && count < 200, "{name} has {count} pixels in the tile at {x}, {y}");
            }
        }
    }

    let indoors = bluer(&rain, &clear, 64..224, 0..160) + bluer(&rain, &clear, 448..576, 64..160);
    let outdoors = bluer(&rain, &clear, 64..224, 288..448);
    assert!(indoors < 10 && outdoors > 100, "{indoors} pixels of rain indoors, {outdoors} outdoors");

    // The figure has walked 108 pixels since it cast the spell.
    let tunic = spots_where(0..640, 0..480, |x, y| heal[(x, y)].0 == [214, 40, 48]);
    let light = spots_where(0..640, 0..480, |x, y| heal[(x, y)][1] > 235);
    assert!(tunic.len() > 40 && light.len() > 400, "{} pixels of tunic, {} of light", tunic.len(), light.len());
    assert!(middle_of(&light).distance(middle_of(&tunic)) < 25.0);
}

#[test]
fn every_c_function_works_from_cpp_and_shrugs_off_null_and_stale_handles() {
    let folder = Folder::new(&[("effects/pack.toml", "[ids]\n9 = 'probe'")]);
    // The program would refuse it, since `probe` comes from another layer.
    folder.write("pack.zip", mizzle::Pack::empty().overlay_dir(folder.root()).unwrap().to_zip().unwrap());
    folder.write("assets/hum.wav", crate::sounds::tone(800));
    Ran::of(compile("c++", "tests/suite/capi.cpp", "", &folder).arg(folder.root())).succeeds();
    let program = concat!(include_str!("capi.cpp"), include_str!("gl.c"));
    let untried: Vec<_> =
        declared_functions().into_iter().filter(|name| !program.contains(&format!("{name}("))).collect();
    assert_eq!(untried, [""; 0]);
}

#[test]
fn the_c_renderer_names_what_a_context_lacks_and_outlives_a_refused_shader() {
    let (folder, display) = (Folder::new(&[]), Display::start([64, 64]));
    let mut program = compile("cc", "tests/suite/gl.c", "sdl2 gl", &folder);
    Ran::of(display.show(&mut program)).succeeds();
    let ran = Ran::of(program.env("MESA_GL_VERSION_OVERRIDE", "2.1"));
    assert!(ran.out.contains("the context is OpenGL 2.1") && ran.out.contains("6 indices"), "{}{}", ran.out, ran.err);
}

fn declared_functions() -> Vec<String> {
    let header = Header::parse(include_str!("../../include/mizzle.h"));
    let mut names: Vec<_> = header.functions.into_iter().map(|function| function.result.name).collect();
    names.sort();
    names
}

#[test]
fn the_library_exports_what_the_header_declares_and_nothing_else() {
    let mut list = Command::new("nm");
    list.args(["--dynamic", "--defined-only", "--just-symbols"]).arg(LIBRARY.join("libmizzle.so")).env("LC_ALL", "C");
    assert_eq!(Ran::of(&mut list).succeeds().out.lines().collect::<Vec<_>>(), declared_functions());
}
