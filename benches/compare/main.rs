//! Measures mizzle beside LÖVE and other yardsticks, and prints ratios. `scripts/bench` runs it.
//! An argument picks the sections whose names contain it.

mod crowds;
mod hosts;
mod reloading;

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use mizzle::{Engine, Handle, Limits, Pack, Primitives, View};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const STEP: f64 = 1.0 / 60.0;
const ROUNDS: usize = 3;

type Section = fn() -> Result<()>;

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let sections: [(&str, Section); 20] = [
        ("host: sparks", hosts::sparks),
        ("host: scenes", hosts::scenes),
        ("host: spells", hosts::spells),
        ("host: release", hosts::release),
        ("host: scenery", hosts::scenery),
        ("host: primitives", hosts::primitives),
        ("host: sky", hosts::sky),
        ("crowds: square", crowds::square),
        ("crowds: savings", crowds::savings),
        ("crowds: first plays", crowds::first_plays),
        ("an hour of the square", crowds::hour),
        ("whole frames", whole_frames),
        ("branches", branches),
        ("host: chores", hosts::chores),
        ("host: atmosphere", hosts::atmosphere),
        ("direct drawing", direct),
        ("save to picture", reloading::measure),
        ("growth", growth),
        ("growth of calls", growth_of_calls),
        ("bundled weathers", hosts::bundled),
    ];
    for (name, section) in sections.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        println!("\n## {name}");
        section()?;
    }
    Ok(())
}

/// The median of `runs` calls, in microseconds.
fn median_us(runs: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e6
    };
    median((0..runs).map(time).collect())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn medians<const N: usize>(rounds: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| median(rounds.iter().map(|round| round[column]).collect()))
}

fn engine() -> Result<Engine> {
    Ok(Engine::new(Pack::builtin().overlay_dir(format!("{ROOT}/benches"))?, Limits::default()))
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// A loop that makes `call` 10,000 times, to one of two callbacks: `numbers` and `nothing`.
fn lua_loop(call: &str, limited: bool) -> mlua::Result<impl Fn() + use<>> {
    let lua = mlua::Lua::new();
    lua.set_compiler(mlua::chunk::Compiler::new().set_vector_ctor("vec3"));
    lua.globals().set("vec3", lua.load("vector.create").eval::<mlua::Function>()?)?;
    lua.sandbox(true)?;
    if limited {
        lua.set_interrupt(|_| Ok(mlua::VmState::Continue));
    }
    let numbers = lua.create_function(|_, args: (f64, f64, f64)| Ok(_ = black_box(args)))?;
    let nothing = lua.create_function(|_, ()| Ok(()))?;
    let source = format!("local numbers, nothing = ... return function() for i = 1, 10000 do {call} end end");
    let run: mlua::Function = lua.load(source).call((numbers, nothing))?;
    run.call::<()>(())?;
    Ok(move || _ = (run.call::<()>(()), &lua))
}

fn direct() -> Result<()> {
    const CALLS: f64 = 10_000.0;
    let yardstick = |call, limited| lua_loop(call, limited).map_err(|error| anyhow::anyhow!("{error}"));
    let (bare, limited) = (yardstick("numbers(i, 1, 0)", false)?, yardstick("numbers(i, 1, 0)", true)?);
    let table = yardstick("nothing { pos = vec3(i, 1, 0), size = 0.1, alpha = 0.5, texture = numbers }", true)?;

    let (mut engine, view) = (engine()?, View::flat([1280, 720]));
    engine.play("direct")?;
    engine.update(0);
    ensure!(engine.frame(&view).evaluate(&mut Primitives::default()).count() == CALLS as usize);
    let round = |_| {
        let quad = median_us(5, || drop(engine.frame(&view)));
        [quad, median_us(5, &bare), median_us(5, &limited), median_us(5, &table)].map(|us| us * 1000.0 / CALLS)
    };
    let [quad, bare, limited, table] = medians(&(0..40).map(round).collect::<Vec<_>>());
    println!("a quad with four fields: {quad:.0} ns");
    println!("a bare callback: {bare:.0} ns, {:.1}×", quad / bare);
    println!("the same with the interrupt that limits need: {limited:.0} ns, {:.1}×", quad / limited);
    println!(
        "the quad's table, passed to a callback that ignores it: {table:.0} ns, {:.1}× the bare one",
        table / bare
    );
    Ok(())
}

/// Until the adapter has finished.
fn whole_frames() -> Result<()> {
    for options in ["--sky off", "--sky sky", "--quality 0.25"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mizzle"));
        command.args("bench storm --time 3 --frames 30 --size 640x360 --day-length 1440 --hour 10 --json".split(' '));
        let report: serde_json::Value = serde_json::from_str(&output(command.args(options.split(' ')))?)?;
        println!("a storm with {options}: {} µs on {}", report["frame_us"], report["adapter"]);
    }
    Ok(())
}

fn branches() -> Result<()> {
    let tests: String = (1..=20).map(|number| format!("if random() < 0.5 then size = size + {number} end\n")).collect();
    let script = format!(
        "local e = effect {{}}
         e:emitter('a', {{ rate = 9 }}, function(p) local size = 1 {tests} quad {{ pos = p.origin, size = size }} end)
         return e"
    );
    let pack = || Pack::empty().overlay_memory([("effects/branches.lua", &*script)]);
    let time = median_us(9, || {
        let mut engine = Engine::new(pack(), Limits::default());
        assert!(engine.play("branches").is_ok());
        engine.update(STEP);
        assert!(engine.problems().next().is_none());
    });
    println!("loading and tracing twenty independent `if`s: {:.1} ms", time / 1000.0);
    Ok(())
}

/// The engine alone: an update and a frame.
fn growth() -> Result<()> {
    let view = View::flat([1280, 720]);
    let cost = |engine: &mut Engine| {
        median_us(600, || {
            engine.update(STEP);
            black_box(engine.frame(&view));
        })
    };
    let crowd = |effect: &str, instances: u32, intensity: f32| {
        let mut engine = engine()?;
        for _ in 0..instances {
            let handle = engine.play(effect)?;
            engine.instance(handle).set_intensity(intensity);
        }
        anyhow::Ok(cost(&mut engine))
    };
    let storm = |seconds: f64| {
        let mut engine = engine()?;
        engine.set_weather("storm", 0)?;
        for step in 0..(seconds / STEP) as u32 {
            engine.instance(Handle::WEATHER).set_origin([(step as f32 / 300.0).sin() * 20.0, 0.0, 0.0]);
            engine.update(STEP);
        }
        anyhow::Ok(cost(&mut engine))
    };
    for (name, small, large) in [
        ("100,000 to 1,000,000 particles", crowd("sparks", 1, 10.0)?, crowd("sparks", 1, 100.0)?),
        ("100 to 1,000 instances", crowd("torch", 100, 1.0)?, crowd("torch", 1000, 1.0)?),
        ("6 to 60 minutes of storm", storm(360.0)?, storm(3600.0)?),
    ] {
        println!("{name}: {small:.1} to {large:.1} µs, {:.1}×", large / small);
    }
    Ok(())
}

/// Each call at its usual size, and at ten times that.
fn growth_of_calls() -> Result<()> {
    let kill_each = |count: usize| {
        let mut engine = engine()?;
        let handles = (0..count).map(|_| engine.play("torch")).collect::<Result<Vec<_>, _>>()?;
        engine.update(STEP);
        anyhow::Ok(median_us(1, || handles.iter().for_each(|&handle| engine.instance(handle).kill())))
    };
    let kill_parent = |count: usize| {
        let parent =
            format!("local e = effect {{}} function e.init(fx) for _ = 1, {count} do fx:play('idle') end end return e");
        let files = [("effects/parent.lua", &*parent), ("effects/idle.lua", "return effect {}")];
        let mut engine = Engine::new(Pack::empty().overlay_memory(files), Limits::default());
        let handle = engine.play("parent")?;
        engine.update(STEP);
        anyhow::Ok(median_us(1, || engine.instance(handle).kill()))
    };
    let many_effects = |count: usize, call: fn(&mut Engine)| {
        let script =
            |number| format!("local e = effect {{}} function e.update(fx) fx:signal('s{number}', 1) end return e");
        let files = (0..count).map(|number| (format!("effects/e{number}.lua"), script(number)));
        let mut engine = Engine::new(Pack::empty().overlay_memory(files), Limits::default());
        (0..count).try_for_each(|number| engine.play(&format!("e{number}")).map(drop))?;
        engine.update(STEP);
        anyhow::Ok(median_us(31, || call(&mut engine)))
    };
    type Timer<'a> = &'a dyn Fn(usize) -> Result<f64>;
    let calls: [(&str, usize, Timer); 5] = [
        ("`kill` on each instance", 1000, &kill_each),
        ("`kill` on a parent", 400, &kill_parent),
        ("`update` of different effects", 100, &|count| many_effects(count, |engine| engine.update(STEP))),
        ("`stats`", 100, &|count| many_effects(count, |engine| _ = black_box(engine.stats().collect::<Vec<_>>()))),
        ("`signals`", 100, &|count| many_effects(count, |engine| _ = black_box(engine.signals()))),
    ];
    for (name, count, time) in calls {
        let (small, large) = (time(count)?, time(count * 10)?);
        println!("{name}, {count} to {}: {small:.0} to {large:.0} µs, {:.1}×", count * 10, large / small);
    }
    Ok(())
}
