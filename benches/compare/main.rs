//! Measures mizzle beside LÖVE and other yardsticks, and prints ratios. `scripts/bench` runs it.
//! An argument picks the sections whose names contain it.

mod by_hand;
mod reloading;

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use mizzle::{Engine, Handle, Limits, Pack, Primitives, View};
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const STEP: f64 = 1.0 / 60.0;

type Section = fn() -> Result<()>;

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let sections: [(&str, Section); 7] = [
        ("against LÖVE", against_love),
        ("instances", instances),
        ("against a hand-written loop", by_hand::compare),
        ("direct drawing", direct),
        ("save to picture", reloading::measure),
        ("growth", growth),
        ("bundled effects", bundled),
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

fn engine() -> Result<Engine> {
    Ok(Engine::new(Pack::builtin().overlay_dir(format!("{ROOT}/benches"))?, Limits::default()))
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Returns a way to read the report's numbers.
fn bench(args: &str) -> Result<impl Fn(&str) -> f64 + use<>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mizzle"));
    command.args(["bench", "--json", "--pack", &format!("{ROOT}/benches")]).args(args.split(' '));
    let report: Value = serde_json::from_str(&output(&mut command)?)?;
    Ok(move |key: &str| report[key].as_f64().unwrap_or(f64::NAN))
}

/// The update and the whole frame in microseconds, and the particles alive.
fn love(systems: u32, particles: u32, frames: u32) -> Result<[f64; 3]> {
    let mut command = Command::new("xvfb-run");
    command.args(["-a", "love", &format!("{ROOT}/benches/love"), &format!("{ROOT}/assets/dot.png")]);
    let text = output(command.args([systems, particles, frames].map(|number| number.to_string())))?;
    let numbers: Vec<f64> = text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    numbers.try_into().ok().with_context(|| format!("LÖVE printed {text:?}"))
}

fn against_love() -> Result<()> {
    println!(
        "| Particles | LÖVE's update | `cpu_us` | Ratio | `evaluate_us` | Ratio | LÖVE's frame | `frame_us` | Ratio |"
    );
    for (particles, frames) in [(10_000, 120), (100_000, 40), (1_000_000, 9)] {
        let [update, frame, alive] = love(1, particles, frames)?;
        let scene = format!("sparks --stage none --intensity {} --frames {frames}", particles / 10_000);
        let (gpu, cpu) = (bench(&scene)?, bench(&format!("{scene} --evaluator cpu"))?);
        ensure!((alive / gpu("particles") - 1.0).abs() < 0.02, "the scenes differ: {alive} and {}", gpu("particles"));
        let beside = |theirs: f64, ours: f64| format!("{ours:.0} | {:.2}×", theirs / ours);
        let (cpu_us, evaluate_us) = (beside(update, gpu("cpu_us")), beside(update, cpu("evaluate_us")));
        println!(
            "| {particles} | {update:.0} | {cpu_us} | {evaluate_us} | {frame:.0} | {} |",
            beside(frame, gpu("frame_us"))
        );
    }
    Ok(())
}

fn instances() -> Result<()> {
    let [update, ..] = love(1000, 16, 40)?;
    let ours = bench("torch --stage none --instances 1000 --frames 60")?;
    println!("1,000 instances, {} particles, {} draw calls", ours("particles"), ours("draw_calls"));
    println!("cpu_us {:.0}, LÖVE's update {update:.0}: {:.2}×", ours("cpu_us"), update / ours("cpu_us"));
    Ok(())
}

fn direct() -> Result<()> {
    const CALLS: f64 = 10_000.0;
    let lua = mlua::Lua::new();
    let bare = lua.create_function(|_, args: (f64, f64, f64)| Ok(_ = black_box(args)));
    let bare = bare.and_then(|bare| {
        lua.load("local f = ... return function() for i = 1, 10000 do f(i, 1, 0) end end").call::<mlua::Function>(bare)
    });
    let bare = bare.map_err(|error| anyhow::anyhow!("{error}"))?;

    let (mut engine, view) = (engine()?, View::flat([1280, 720]));
    engine.play("direct")?;
    engine.update(0);
    ensure!(engine.frame(&view).evaluate(&mut Primitives::default()).count() == CALLS as usize);
    let rounds =
        (0..20).map(|_| (median_us(5, || drop(engine.frame(&view))), median_us(5, || drop(bare.call::<()>(())))));
    let (ours, bare): (Vec<f64>, Vec<f64>) = rounds.unzip();
    let (ours, bare) = (median(ours) * 1000.0 / CALLS, median(bare) * 1000.0 / CALLS);
    println!("quad with four fields {ours:.0} ns, bare callback {bare:.0} ns: {:.1}×", ours / bare);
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

fn bundled() -> Result<()> {
    println!("| Effect | Particles | Draw calls | `cpu_us` | `evaluate_us` |");
    for effect in Engine::new(Pack::builtin(), Limits::default()).effects() {
        let scene = format!("{effect} --stage none --size 320x180 --frames 30");
        let (gpu, cpu) = (bench(&scene)?, bench(&format!("{scene} --evaluator cpu"))?);
        println!(
            "| `{effect}` | {} | {} | {:.0} | {:.0} |",
            gpu("particles"),
            gpu("draw_calls"),
            gpu("cpu_us"),
            cpu("evaluate_us")
        );
    }
    Ok(())
}
