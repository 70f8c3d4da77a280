//! The LÖVE binding, run by LÖVE. The checks themselves are in `love/main.lua`.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::path::Path;
use std::process::Command;

use zip::write::SimpleFileOptions;

use crate::embedding::LIBRARY;
use crate::support::folder::Folder;
use crate::support::programs::{Display, Ran};

const BINDING: &str = include_str!("../../bindings/love/mizzle.lua");
const CHECKS: &str = include_str!("love/main.lua");
const OWN_EFFECT: &str = "return effect { about = \"The game's own\" }";

/// LÖVE's error screen would wait for ever.
const EXIT_ON_ERROR: &str = "
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)))
  os.exit(1)
end
";

/// Follows the example's own code.
const PLAY_FOR_A_MOMENT: &str = "
local update, frames = love.update, 0
function love.update()
  frames = frames + 1
  update(0.1)
  love.mousepressed(100, 100)
  love.keypressed(frames < 5 and 'space' or 'escape')
end
";

fn conf(settings: &str) -> String {
    format!("{EXIT_ON_ERROR} function love.conf(t) t.modules.audio = false {settings} end")
}

/// `home` takes the save folder.
fn love(game: &Path, home: &Folder, library_path: &Path) -> Ran {
    let (display, mut command) = (Display::start([800, 600]), Command::new("love"));
    command.arg(game).env("XDG_DATA_HOME", home.root()).env("XDG_RUNTIME_DIR", home.root());
    command.env("ALSOFT_DRIVERS", "null");
    Ran::of(display.show(command.env("LD_LIBRARY_PATH", library_path)))
}

#[test]
fn the_checks_pass_from_a_folder_with_and_without_gamma_correction_and_audio() {
    for settings in ["", "t.gammacorrect = true t.modules.audio = true"] {
        let game = Folder::new(&[("main.lua", CHECKS), ("mizzle.lua", BINDING), ("effects/own.lua", OWN_EFFECT)]);
        game.write("conf.lua", conf(settings));
        let ran = love(game.root(), &Folder::new(&[]), &LIBRARY).succeeds();
        assert!(ran.out.contains("checks passed"), "{}", ran.out);
    }
}

#[test]
fn the_checks_pass_from_an_archive_that_holds_the_library() {
    let (home, conf) = (Folder::new(&[]), conf(""));
    let library = std::fs::read(LIBRARY.join("libmizzle.so")).unwrap();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(home.path("game.love")).unwrap());
    for (name, bytes) in [
        ("main.lua", CHECKS.as_bytes()),
        ("conf.lua", conf.as_bytes()),
        ("mizzle.lua", BINDING.as_bytes()),
        ("effects/own.lua", OWN_EFFECT.as_bytes()),
        ("libmizzle.so", library.as_slice()),
    ] {
        zip.start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
    let ran = love(&home.path("game.love"), &home, home.root()).succeeds();
    assert!(ran.out.contains("checks passed"), "{}", ran.out);
}

#[test]
fn the_example_plays_and_says_where_a_missing_library_belongs() {
    let (game, home) = (Folder::new(&[("mizzle.lua", BINDING)]), Folder::new(&[]));
    game.write("conf.lua", [include_str!("../../examples/love/conf.lua"), EXIT_ON_ERROR].concat());
    game.write("main.lua", [include_str!("../../examples/love/main.lua"), PLAY_FOR_A_MOMENT].concat());
    love(game.root(), &home, home.root()).exits(1, "Put it beside mizzle.lua");
    assert_eq!(love(game.root(), &home, &LIBRARY).succeeds().out, "", "it printed diagnostics");
}

/// Each example gets the names that it assumes, and then a frame.
const RUN_EXAMPLE: &str = "
local function ignore() end
drawCharacters, addPointLight, lightTheMap, shake = ignore, ignore, ignore, ignore
server = { seed = 1, time = 5000 }
local function run(example)
  effects = require('mizzle').new()
  love.update, love.draw = ignore, ignore
  example()
  love.update(0.1)
  love.draw()
  effects:update(0.1)
  effects:draw()
end
love.event.quit()
";

#[test]
fn the_docs_examples_run() {
    let (game, home) =
        (Folder::new(&[("mizzle.lua", BINDING), ("conf.lua", &conf("t.modules.audio = true"))]), Folder::new(&[]));
    let calls: String =
        crate::docs::examples("luajit").iter().map(|code| format!("run(function()\n{code}end)\n")).collect();
    game.write("main.lua", format!("{RUN_EXAMPLE}{calls}print('ran')"));
    assert_eq!(love(game.root(), &home, &LIBRARY).succeeds().out, "ran\n");
}
