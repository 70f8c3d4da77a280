use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::Vec3;
use mizzle::{Handle, Primitives};
use serde::Serialize;

use crate::args::{BenchArgs, EvaluatorChoice, StageChoice};
use crate::packs::Folders;
use crate::renderer::SceneRenderer;
use crate::scene::{Playback, Scene};
use crate::wrong_call;

/// Frames before the measured ones, in which shaders compile and buffers grow.
const WARM_UP: u32 = 3;
/// Metres between the instances of a crowd.
const SPACING: f32 = 0.3;

#[derive(Serialize)]
struct Report {
    particles: u64,
    draw_calls: usize,
    cpu_us: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluate_us: Option<f64>,
    frame_us: f64,
    adapter: String,
}

pub fn run(packs: &[PathBuf], args: &BenchArgs) -> Result<ExitCode> {
    let mut scene = Scene::open(Folders::new(packs)?, &args.what, &args.scene, StageChoice::Meadow)?;
    if !scene.has_loaded() {
        return Ok(scene.report());
    }
    let mut playback = Playback::new(&mut scene, &args.scene, 60.0)?;
    add_crowd(&mut scene, args.instances)?;
    playback.next(&mut scene);
    let start = scene.time();

    let mut painter = SceneRenderer::offscreen(&scene)?;
    let mut room = Primitives::default();
    let (mut cpu, mut evaluate, mut whole, mut particles, mut draw_calls) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for number in 0..WARM_UP + args.frames {
        if !scene.engine.is_playing(Handle::WEATHER) && scene.one_shot_duration().is_some() {
            scene.restart();
            add_crowd(&mut scene, args.instances)?;
            scene.engine.skip(start);
        }
        let clock = Instant::now();
        scene.update(1.0 / playback.fps);
        let frame = scene.frame();
        let mut encoder = painter.gpu.encoder();
        painter.paint(&scene, &frame, &mut encoder);
        let commands = encoder.finish();
        let recorded = clock.elapsed();
        painter.gpu.queue.submit([commands]);
        painter.gpu.wait()?;
        if number >= WARM_UP {
            whole.push(clock.elapsed());
            cpu.push(recorded);
            particles.push(scene.engine.stats().map(|stats| stats.particles).sum::<u64>());
            draw_calls.push(painter.renderer.stats().draw_calls);
        }
        if args.scene.evaluator == EvaluatorChoice::Cpu {
            let clock = Instant::now();
            drop(std::hint::black_box(frame.evaluate(&mut room)));
            evaluate.extend((number >= WARM_UP).then(|| clock.elapsed()));
        }
    }

    let micros = |times| median(times).map(|time: Duration| (time.as_secs_f64() * 1e7).round() / 10.0);
    let report = Report {
        particles: median(particles).unwrap_or(0),
        draw_calls: median(draw_calls).unwrap_or(0),
        cpu_us: micros(cpu).unwrap_or(0.0),
        evaluate_us: micros(evaluate),
        frame_us: micros(whole).unwrap_or(0.0),
        adapter: painter.gpu.adapter.get_info().name,
    };
    let mut out = io::stdout().lock();
    if args.json { writeln!(out, "{}", serde_json::to_string(&report)?) } else { report.write(&mut out) }?;
    Ok(scene.report())
}

/// Plays the subject's effects `instances - 1` more times, in a spiral about the origin.
fn add_crowd(scene: &mut Scene, instances: u32) -> Result<()> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let layers = scene.engine.weather_info(&scene.subject).map(|info| info.layers).unwrap_or_default();
    for (number, layer) in (1..instances).flat_map(|number| layers.iter().map(move |layer| (number as f32, layer))) {
        let (sin, cos) = (number * GOLDEN_ANGLE).sin_cos();
        let origin = scene.origin + Vec3::new(sin, 0.0, cos) * SPACING * number.sqrt();
        let handle = scene.fire(&layer.effect, origin, origin + scene.aim).map_err(wrong_call)?;
        let mut instance = scene.engine.instance(handle);
        layer.params.iter().for_each(|(name, value)| _ = instance.set_param(name, value.clone()));
        // A `--set` may be meant for another layer.
        let _ = scene.tuning.apply_to(&mut instance);
        instance.set_intensity(scene.tuning.intensity * layer.intensity as f32);
    }
    Ok(())
}

fn median<T: Ord + Copy>(mut values: Vec<T>) -> Option<T> {
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}

impl Report {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{} particles in {} draw calls, on {}", self.particles, self.draw_calls, self.adapter)?;
        writeln!(out, "cpu      {:>10.1} µs   from the update to the end of recording", self.cpu_us)?;
        if let Some(evaluate) = self.evaluate_us {
            writeln!(out, "evaluate {evaluate:>10.1} µs   from spawns to primitives")?;
        }
        writeln!(out, "frame    {:>10.1} µs   until the image is finished", self.frame_us)
    }
}
