//! Whatever a script does, the host and the other effects go on, and the author is told once.

use std::time::Duration;

use mizzle::{Engine, Limits, Severity};

use crate::support::clock::TestClock;
use crate::support::folder::Folder;
use crate::support::*;

const WITNESS: &str =
    "function e.update(fx) fx.state.n = fx.ticks end function e.draw(fx) quad { pos = vec2(fx.state.n, 0) } end";

/// Plays `source` beside a well-behaved effect, under the default limits. Returns the errors and warnings.
/// The clock stands still, so nothing is stopped by the deadline.
fn survive(source: &str) -> Vec<String> {
    survive_with(source, Duration::ZERO)
}

fn survive_with(source: &str, each_reading: Duration) -> Vec<String> {
    let held = allocations::held();
    let pack = pack(&[("test", source), ("witness", &effect("", WITNESS))]);
    let mut engine = Engine::new(pack, Limits::default()).with_clock(TestClock::new(each_reading).reader());
    engine.play("test").and(engine.play("witness")).unwrap();
    let mut told = Vec::new();
    for _ in 0..6 {
        engine.update(1.0 / 60.0);
        engine.frame(&looking_at(glam::Vec3::ZERO));
        assert!(engine.events().len() <= 1024 && allocations::held() - held < 160 << 20, "{source}");
        told.extend(
            engine.take_diagnostics().iter().filter(|told| told.severity != Severity::Print).map(ToString::to_string),
        );
    }
    let mut frame = engine.frame(&looking_at(glam::Vec3::ZERO));
    frame.retain(|effect, _| effect == "witness");
    let witness = frame.evaluate(&mut Default::default()).map(|drawn| drawn.shape).next();
    assert!(matches!(witness, Some(mizzle::Shape::Quad { pos: [6.0, ..], .. })), "{source}");
    told
}

#[track_caller]
fn assert_names(told: &[String], body: &str, cause: &str) {
    let is_named = told.len() == 1 && told[0].starts_with("effects/test.lua") && told[0].contains(cause);
    assert!(is_named, "{body}\n{told:#?}");
}

#[track_caller]
fn assert_stopped(body: &str, cause: &str) {
    assert_names(&survive(&effect("", body)), body, cause);
}

fn in_update(code: &str) -> String {
    format!("e:emitter('dots', {{}}, function(p) quad {{ pos = p.origin }} end) function e.update(fx) {code} end")
}

fn in_particle(code: &str) -> String {
    format!("e:emitter('dots', {{ burst = 1 }}, function(p, fx) {code} end)")
}

#[test]
fn an_endless_loop_is_stopped_wherever_it_is() {
    let places =
        ["#", "function e.init() # end", "function e.update() # end", "function e.draw() # end"].map(String::from);
    for place in places
        .into_iter()
        .chain([in_particle("#"), "e:emitter('a', { rate = function() # end }, function() end)".into()])
    {
        assert_stopped(&place.replace('#', "\n\nwhile true do end\n"), ":4: the script ran too long");
    }
}

#[test]
fn a_loop_of_many_lines_in_many_instances_is_told_once_at_a_line_of_it() {
    let body = "function e.update(fx)\n for _ = 1, math.random(99) do end while true do\n pcall(type, 1)\n pcall(type, 2)\n end end";
    let mut limits = Limits::default();
    limits.steps = 10_000;
    let mut engine = Engine::new(pack(&[("test", &effect("", body))]), limits);
    (0..9).for_each(|_| _ = engine.play("test").unwrap());
    engine.update(0);
    let mut told = engine.take_diagnostics();
    told.retain(|told| told.message.contains("ran too long"));
    assert!(told.len() == 1 && matches!(told[0].line, Some(3..=6)), "{told:#?}");
}

#[test]
fn an_endless_loop_cannot_hide() {
    for code in [
        "while true do pcall(function() while true do end end) end",
        "pcall(function() while true do end end)",
        "xpcall(error, function() while true do end end)",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "print(setmetatable({}, { __tostring = function() while true do end end }))",
        "error(setmetatable({}, { __tostring = function() while true do end end }))",
        "table.sort({ 3, 2, 1 }, function() while true do end end)",
        "string.find(string.rep('a', 40), string.rep('a*', 40) .. 'b')",
    ] {
        assert_stopped(&in_update(code), "ran too long");
    }
}

/// Each would take minutes to reach the limit of steps.
#[test]
fn a_loop_of_slow_steps_is_stopped_by_the_deadline() {
    for code in [
        "local t = {} while true do table.insert(t, 1, 0) end",
        "local s = '' while true do s = s .. 'x' end",
        "local t = table.create(1e5, 1) while true do table.find(t, 2) end",
        "local s = string.rep('x', 1e6) while true do string.upper(s) end",
    ] {
        assert_names(&survive_with(&effect("", &in_update(code)), Duration::from_millis(1)), code, "ran too long");
    }
}

#[test]
fn calls_that_no_interrupt_reaches_are_capped() {
    for (code, cause) in [
        ("table.move({}, 1, 2 ^ 31 - 2, 2)", "table.move is limited"),
        ("string.find(string.rep('a', 1e6), string.rep('a', 5e5) .. 'b', 1, true)", "string.find is limited"),
        ("local s = string.rep('a', 1e6); s:split(string.rep('a', 5e5) .. 'b')", "string.split is limited"),
        ("local t = table.create(2e6, 0) for i = 1, #t do t[i] = i * 7919 % 10007 end table.sort(t)", "ran too long"),
    ] {
        assert_stopped(&in_update(code), cause);
    }
}

#[test]
fn deep_recursion_and_deep_nesting_are_errors_on_any_ordinary_thread() {
    for kibibytes in [128, 512, 900, 2048] {
        std::thread::Builder::new().stack_size(kibibytes << 10).spawn(go_deep).unwrap().join().unwrap();
    }
}

fn go_deep() {
    assert_eq!(survive(&effect("", &format!("local x = {}1{}", "(".repeat(990), ")".repeat(990)))), [""; 0]);
    assert_stopped(&in_update("local function f() string.gsub('a', 'a', f) end f()"), "stack overflow");
    assert_stopped(&in_update("local function f() table.sort({ 1, 2 }, f) end f()"), "stack overflow");
    assert_stopped(&in_update("local function f() return 1 + f() end f()"), "stack overflow");
    assert_stopped(&in_update("local function f() coroutine.wrap(f)() end f()"), "stack overflow");
    assert_stopped(&in_update("local t = setmetatable({}, { __tostring = print }) print(t)"), "stack overflow");
    assert_stopped(&format!("local x = {}1{}", "(".repeat(50_000), ")".repeat(50_000)), "recursion");
    assert_stopped(&format!("local x = {}{}", "{".repeat(50_000), "}".repeat(50_000)), "recursion");
    assert_stopped(&format!("local x = e{}", ".x".repeat(100_000)), "recursion");
}

#[test]
fn memory_hogs_meet_the_cap() {
    for code in [
        "string.rep('x', 1e9)",
        "local s = 'x' while true do s = s .. s end",
        "table.create(6e7, 0)",
        "for i = 1, 20 do fx.state[#fx.state + 1] = string.rep('x', 1e6) .. fx.ticks .. i end",
    ] {
        assert_stopped(&in_update(code), "script_memory");
    }
}

#[test]
fn floods_name_their_limits() {
    for (body, cause) in [
        (
            "function e.draw(fx) local q = { pos = fx.origin } for _ = 1, 1e6 do quad(q) end end".into(),
            "direct_primitives",
        ),
        ("function e.draw() for _ = 1, 999 do fill { alpha = 0.001 } end end".into(), "fills"),
        (in_update("fx:emit('dots', { count = 1e12 })"), "`particles` limit"),
        (in_update("for _ = 1, 1e6 do fx:emit('dots') end"), "at most 100000 times"),
        (in_update("for _ = 1, 9000 do fx:emit('dots', { delay = 99 }) end"), "8192 delayed"),
        (
            "e:emitter('a', { rate = 1e17, prewarm = true }, function(p) quad { pos = p.origin, size = 1e-3 } end)"
                .into(),
            "`particles` limit",
        ),
        (in_update("for _ = 1, 5000 do fx:event('spam', nil, 99) end"), "`events` limit"),
        (in_update("for i = 1, 999 do fx:signal('s' .. i, 1) end"), "signals"),
        (in_update("fx.state.self = fx.state fx:event('loop', fx.state)"), "contain itself"),
        (in_update("for i = 1, 999 do print(i) end"), "`print` is limited"),
        (
            in_update("for i = 0, 999 do texture('dot.png', { key = rgb(i % 256, i // 256, 0) }) end"),
            "`textures` limit",
        ),
        (in_update("error(string.rep('x', 1e7))"), "…"),
        (in_particle("local x = p.age for _ = 1, 1e6 do x = math.sin(x) end"), "`formula_nodes` limit"),
        (in_particle("for _ = 1, 99 do quad { pos = p.origin } end"), "`primitive_calls` limit"),
        ("e:emitter('a', { attrs = { a=1, b=1, c=1, d=1, f=1, g=1, h=1, i=1, j=1 } }, print)".into(), "limit of 8"),
        ("-".repeat(300_000), "`source_bytes` limit"),
    ] {
        assert_stopped(&body, cause);
    }
    assert!(survive(&effect("tick = 1e-9", ""))[0].contains("`tick` must be from 0.001"));
}

#[test]
fn nan_and_infinity_in_any_field_draw_nothing() {
    let quad = [
        "pos = V",
        "size = N",
        "rotation = N",
        "facing = V",
        "up = V",
        "pivot = V",
        "color = V",
        "alpha = N",
        "frame = N",
        "soft = N",
        "uv = { V, V }",
    ];
    let line = [
        "from = V",
        "to = V",
        "width = N",
        "pixels = N",
        "width_to = N",
        "color_to = V",
        "alpha_to = N",
        "before = V",
        "after = V",
    ];
    let calls = quad.map(|field| format!("quad {{ pos = vec2(0, 1), {field} }} ")).concat()
        + &line.map(|field| format!("line {{ from = vec2(0, 0), to = vec2(1, 1), {field} }} ")).concat();
    let mut screen = screen::Screen::new();
    for number in ["0 / 0", "math.huge", "-math.huge", "1e300"] {
        let (mut engine, _) = play(
            "",
            &format!(
                "local function all(N) local V = vec3(N, N, N) {calls} end
                 function e.draw() local N = {number} all(N) fill {{ tile = N }} fill {{ offset = vec2(N, N) }} end
                 e:emitter('dots', {{ burst = 3 }}, function(p) all((p.age + 1) * ({number})) end)"
            ),
        );
        engine.update(0);
        assert_eq!(seen(&mut engine), []);
        assert_eq!(pictures::lit_pixels(&screen.shoot(&mut engine, &looking_at(glam::Vec3::ZERO))), 0, "{number}");
    }
    for field in ["count", "life", "delay"] {
        assert_stopped(&in_update(&format!("fx:emit('dots', {{ {field} = 0 / 0 }})")), field);
    }
    assert_stopped(&in_update("fx:signal('a', 1 / 0)"), "finite");
    assert_stopped("e:emitter('a', { rate = function() return 0 / 0 end }, function() end)", "finite");
}

#[test]
fn a_require_cycle_is_named() {
    let mut engine = engine(&[("test", "require 'lib/a'"), ("lib/a", "require 'lib/b'"), ("lib/b", "require 'lib/a'")]);
    engine.play("test").unwrap();
    assert_told(&mut engine, "effects/lib/a.lua → effects/lib/b.lua → effects/lib/a.lua");
}

#[test]
fn a_script_reaches_no_machine_and_no_other_effect() {
    started(
        "for _, name in { 'os', 'io', 'debug', 'buffer', 'load', 'loadstring', 'dofile', 'getfenv', 'setfenv', 'package', 'gcinfo' } do
           assert(_G[name] == nil, name)
         end
         assert(not pcall(function() math.sin = nil end) and not pcall(require, 'rain') and not pcall(require, 'lib/../rain'))",
    );
    let mut engine = engine(&[
        ("a", &effect("", "secret = 1")),
        ("b", &effect("", "assert(secret == nil) function never() secret = 2 end")),
    ]);
    engine.play("a").and(engine.play("b")).unwrap();
    assert_quiet(&engine);
    assert!(survive("\u{6}\u{3}\u{1}bytecode")[0].starts_with("effects/test.lua"));
}

#[test]
fn a_texture_cannot_come_from_outside_the_pack() {
    let outside = Folder::new(&[]);
    outside.write("secret.png", folder::plain_png([255; 4]));
    let secret = outside.path("secret.png");
    let climbing = format!("../../{}/secret.png", outside.root().file_name().unwrap().display());
    for path in [&secret.display().to_string(), &climbing, "link.png"] {
        let folder = Folder::new(&[("test", &effect("", &format!("texture [[{path}]]"))), ("assets/.keep", "")]);
        #[cfg(unix)]
        std::os::unix::fs::symlink(&secret, folder.path("assets/link.png")).unwrap();
        let mut engine = folder.engine();
        engine.play("test").unwrap();
        assert_eq!(assert_told(&mut engine, "texture").severity, Severity::Error);
    }
}

#[test]
fn names_stay_text() {
    let name = "*/ } fn main() { \\\" \\27[2J";
    let (mut engine, _) = play(
        &format!("params = {{ [\"{name}\"] = 2 }}"),
        &format!(
            "local name = \"{name}\"
             e:emitter(name, {{ burst = 1, attrs = {{ [name] = 2 }} }}, function(p, fx)
               quad {{ pos = p.origin, size = p[name] + fx.params[name] + random(0, 1, name) }}
             end)
             print(name)"
        ),
    );
    engine.update(0);
    assert!(pictures::lit_pixels(&screen::Screen::new().shoot(&mut engine, &looking_at(glam::Vec3::ZERO))) > 100);
    assert!(!assert_told(&mut engine, "fn main").to_string().contains('\u{1b}'));
}

/// Any function on any arguments, whatever their types.
fn nonsense(dice: &mut Dice, depth: u32) -> String {
    #[rustfmt::skip]
    let leaves = [
        "p.age", "p.origin", "p.drift", "p.t", "p.index", "fx.time", "fx.wind", "fx.camera.pos", "0", "-1", "0.5", "1e38",
        "vec3(1, 2, 3)", "'#ff0000'", "random()", "p.age", "p.origin", "2", "fx.screen",
    ];
    #[rustfmt::skip]
    let forms = [
        "(# + #)", "(# / #)", "(# % #)", "(# ^ #)", "(# // #)", "(#).y", "vec3(#, #, #)", "mix(#, #, #)", "wrap(#, #, #)",
        "when(#, #, #)", "curve(#, { #, # }, { #, # })", "rotate(#, #, #)", "normalize(#)", "length(#)", "cross(#, #)",
        "noise(#)", "hash(#)", "cover(#)", "p.drift_at(#)", "fx.camera.pixel(#)", "random(#, #)", "math.random(#, #)",
        "math.log(#, #)", "math.tan(#)", "math.exp(#)", "smoothstep(#, #, #)", "clamp(#, #, #)", "math.max(#, #)",
    ];
    if dice.below(60) == 0 {
        return dice.pick(&["nil", "{}", "p", "fx", "true", "'x'", "quad", "(0 / 0)", "math.huge"]).into();
    }
    let form = if depth == 0 { dice.pick(&leaves) } else { dice.pick(&forms) };
    form.chars().map(|c| if c == '#' && depth > 0 { nonsense(dice, depth - 1) } else { c.into() }).collect()
}

/// `MIZZLE_FUZZ` sets the count of seeds, for a longer search.
#[test]
fn the_tracer_accepts_or_explains_any_nonsense() {
    let seeds = std::env::var("MIZZLE_FUZZ").map_or(600, |count| count.parse().unwrap());
    let (mut traced, mut mesh, view) = (0, mizzle::Mesh::default(), looking_at(glam::Vec3::ZERO));
    for seed in 0..seeds {
        let formula = nonsense(&mut Dice::new(seed), 1 + seed as u32 % 3);
        let (mut engine, handle) =
            play("", &in_particle(&format!("line {{ from = p.origin, to = p.origin + {formula} }}")));
        engine.update(0.1);
        engine.audit(handle, &view);
        engine.frame(&view).tessellate(&mut mesh);
        assert!(mesh.vertices().iter().all(|vertex| vertex.position.iter().all(|part| part.is_finite())), "{formula}");
        assert!(engine.problems().all(|told| told.line == Some(2)), "{formula}");
        traced += u64::from(engine.problems().all(|told| told.severity != Severity::Error));
    }
    assert!(traced > seeds / 5 && traced < seeds);
}
