//! All the CPU time that a game spends on a frame, beside LÖVE's, with drivers that draw nothing.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use mizzle::{Renderer, RendererOptions, View};

use crate::{ROOT, ROUNDS, STEP, engine, median, medians, output};

/// `scripts/bench` leaves the C host here, and each library in a folder beside it.
fn built(name: &str) -> PathBuf {
    [ROOT, "target/bench", name].iter().collect()
}

fn three_numbers(command: &mut Command) -> Result<[f64; 3]> {
    // Mesa's own thread would take some of the work out of the figure, and its idle driver leaks far more with it.
    let text = output(command.env("GALLIUM_NOOP", "1").env("GALLIUM_THREAD", "0"))?;
    let numbers: Vec<f64> = text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    numbers.try_into().ok().with_context(|| format!("{command:?} printed {text:?}"))
}

/// Microseconds of the update and of the update and draw, and the particles alive.
pub fn love(systems: u32, particles: u32, frames: u32) -> Result<[f64; 3]> {
    let mut command = Command::new("love");
    command.args([format!("{ROOT}/benches/love"), format!("{ROOT}/assets/dot.png")]);
    three_numbers(command.args([systems, particles, frames].map(|number| number.to_string())))
}

/// Microseconds, particles and triangles. `library` is `today` or `release`.
pub fn c_host(library: &str, args: &str) -> Result<[f64; 3]> {
    c_host_with(library, [ROOT, "benches"].iter().collect(), args)
}

fn c_host_with(library: &str, pack: PathBuf, args: &str) -> Result<[f64; 3]> {
    let mut command = Command::new(built("host"));
    three_numbers(command.env("LD_LIBRARY_PATH", built(library)).arg(pack).args(args.split(' ')))
}

/// Microseconds from the update to the end of the submit.
fn wgpu_host(intensity: u32) -> Result<f64> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.backend_options.noop.enable = true;
    let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut options = RendererOptions::new(wgpu::TextureFormat::Rgba8Unorm);
    options.wait_for_shaders = true;
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 1280, height: 720, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: options.color_format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let (mut renderer, mut engine) = (Renderer::new(&device, options), engine()?);
    let sparks = engine.play("sparks")?;
    engine.instance(sparks).set_intensity(intensity as f32);
    let view = &target.create_view(&Default::default());
    let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    })];
    let frame = |_| {
        let start = Instant::now();
        engine.update(STEP);
        renderer.prepare(&device, &queue, &engine.frame(&View::flat([1280, 720])));
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.render(
            &mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() }),
        );
        queue.submit([encoder.finish()]);
        start.elapsed().as_secs_f64() * 1e6
    };
    let time = median((0..200).map(frame).collect());
    ensure!(renderer.stats().draw_calls == 1);
    Ok(time)
}

pub fn beside(ours: f64, theirs: f64) -> String {
    let (ratio, word) = if ours < theirs { (theirs / ours, "less") } else { (ours / theirs, "more") };
    format!("{ours:.0} ({ratio:.2}× {word})")
}

/// Taking turns spreads a shared machine's slow spells over both sides.
pub fn in_rounds<const N: usize>(round: impl Fn() -> Result<[f64; N]>) -> Result<[f64; N]> {
    Ok(medians(&(0..ROUNDS).map(|_| round()).collect::<Result<Vec<_>>>()?))
}

pub fn sparks() -> Result<()> {
    println!("| Particles | LÖVE | OpenGL | wgpu | Triangles |");
    for (particles, frames) in [(10_000, 100), (100_000, 40), (1_000_000, 9)] {
        let intensity = particles / 10_000;
        let [theirs, gl, wgpu, triangles] = in_rounds(|| {
            let [_, theirs, alive] = love(1, particles, frames)?;
            let [gl, ours, _] = c_host("today", &format!("gl 100 sparks {intensity}"))?;
            ensure!((alive / ours - 1.0).abs() < 0.02, "the scenes differ: LÖVE has {alive} particles");
            Ok([
                theirs,
                gl,
                wgpu_host(intensity)?,
                c_host("today", &format!("triangles {frames} sparks {intensity}"))?[0],
            ])
        })?;
        let [gl, wgpu, triangles] = [gl, wgpu, triangles].map(|ours| beside(ours, theirs));
        println!("| {particles} | {theirs:.0} | {gl} | {wgpu} | {triangles} |");
    }
    Ok(())
}

pub fn scenes() -> Result<()> {
    println!("| Scene | Particles | LÖVE | OpenGL | Triangles |");
    for scene in ["weather storm", "weather blizzard", "siege 300"] {
        let [particles, theirs, gl, triangles] = in_rounds(|| {
            let [triangles, particles, _] = c_host("today", &format!("triangles 40 {scene}"))?;
            let gl = c_host("today", &format!("gl 40 {scene}"))?[0];
            Ok([particles, love(1, particles as u32, 40)?[1], gl, triangles])
        })?;
        let (gl, triangles) = (beside(gl, theirs), beside(triangles, theirs));
        println!("| {scene} | {particles} | {theirs:.0} | {gl} | {triangles} |");
    }
    let [one, hundred] = [c_host("today", "triangles 100 torches 1")?, c_host("today", "triangles 100 torches 100")?];
    println!(
        "one torch: {:.0} µs, {} triangles; with 99 more behind the camera: {:.0} µs, {}",
        one[0], one[2], hundred[0], hundred[2]
    );
    let [theirs, ours] = in_rounds(|| Ok([love(1000, 16, 40)?[1], c_host("today", "gl 100 torches 1000")?[0]]))?;
    println!("1,000 torches: LÖVE {theirs:.0}, OpenGL {}", beside(ours, theirs));
    Ok(())
}

pub fn spells() -> Result<()> {
    let [theirs, gl, triangles] = in_rounds(|| {
        let [gl, triangles] = ["gl", "triangles"].map(|way| c_host("today", &format!("{way} 60 falling 10")));
        Ok([love(1, 100_000, 60)?[0], gl?[0], triangles?[0]])
    })?;
    let (gl, triangles) = (beside(gl, theirs), beside(triangles, theirs));
    println!("100,000 sparks with state: LÖVE's update alone {theirs:.0}, OpenGL {gl}, triangles {triangles}");
    let time = |way| anyhow::Ok(c_host("today", &format!("{way} 60 strike 1"))?[0]);
    let [gl, triangles] = in_rounds(|| Ok([time("gl")?, time("triangles")?]))?;
    println!("`thunder` in a strike: OpenGL {gl:.0}, triangles {triangles:.0}");
    Ok(())
}

/// The same host and the same scripts, on both libraries.
pub fn release() -> Result<()> {
    println!("| Scene | The release, OpenGL | Today | The release, triangles | Today |");
    let own = ["sparks 10", "falling 10", "torches 1000", "direct 1"]
        .map(|scene| (scene, [ROOT, "benches"].iter().collect()));
    let bundled = ["weather storm", "world storm", "siege 300", "strike 1"].map(|scene| (scene, built("release")));
    for (scene, pack) in own.into_iter().chain(bundled) {
        let time = |library, way| anyhow::Ok(c_host_with(library, pack.clone(), &format!("{way} 60 {scene}"))?[0]);
        let [old_gl, gl, old_triangles, triangles] = in_rounds(|| {
            Ok([
                time("release", "gl")?,
                time("today", "gl")?,
                time("release", "triangles")?,
                time("today", "triangles")?,
            ])
        })?;
        let (gl, triangles) = (beside(gl, old_gl), beside(triangles, old_triangles));
        println!("| {scene} | {old_gl:.0} | {gl} | {old_triangles:.0} | {triangles} |");
    }
    Ok(())
}

/// A storm and the atmosphere on OpenGL.
pub fn scenery() -> Result<()> {
    let [released, field, standing, running, worst, adding, worst_taking, frames] = in_rounds(|| {
        let mean = |library, scene| c_host(library, &format!("gl 1000 {scene}"));
        let ([running, worst, _], [adding, worst_taking, frames]) =
            (mean("today", "run 10")?, mean("today", "intake 0")?);
        let [released, field, standing] =
            [mean("release", "stand 0")?, mean("today", "stand 0")?, mean("today", "run 0")?];
        Ok([released[0], field[0], standing[0], running, worst, adding, worst_taking, frames])
    })?;
    println!("standing on a height field: the release {released:.0}, today {}", beside(field, released));
    println!("standing on a million triangles: {}", beside(standing, released));
    println!("running through them at 10 m/s: {}, and {worst:.0} at worst", beside(running, released));
    println!("taking them in: {adding:.0} to copy them, and then {frames} frames of {worst_taking:.0} at worst");
    Ok(())
}

/// On OpenGL.
pub fn primitives() -> Result<()> {
    let time = |scene| anyhow::Ok(c_host("today", &format!("gl 300 {scene}"))?[0]);
    let [sparks, meshes, ten, thousand] =
        in_rounds(|| Ok([time("sparks 10")?, time("meshes 10")?, time("lights 1")?, time("lights 100")?]))?;
    println!("100,000 sparks {sparks:.0}, and as many meshes {}", beside(meshes, sparks));
    println!("10 lights {ten:.0}, and 1,000 {}", beside(thousand, ten));
    Ok(())
}

/// On OpenGL.
pub fn sky() -> Result<()> {
    let time = |library, scene| anyhow::Ok(c_host(library, &format!("gl 600 {scene}"))?[0]);
    let [released, sky, zones] =
        in_rounds(|| Ok([time("release", "world storm")?, time("today", "sky storm")?, time("today", "zones 500")?]))?;
    println!("a storm and the atmosphere: the release {released:.0}, and today with the sky {}", beside(sky, released));
    println!("the same with 500 far zones: {}", beside(zones, sky));
    let [usual, worst, _] = in_rounds(|| c_host("today", "triangles 40 years temperate"))?;
    println!("setting the clock a year ahead: {usual:.0}, and {worst:.0} at worst");
    Ok(())
}

pub fn chores() -> Result<()> {
    for way in ["gl", "triangles"] {
        let time = |scene| anyhow::Ok(c_host("today", &format!("{way} 100 {scene}"))?[0]);
        let [ten, thousand, whole, parts] =
            in_rounds(|| Ok([time("bounded 10")?, time("bounded 1000")?, time("parts 1")?, time("parts 3")?]))?;
        println!("{way}: 10 torches {ten:.0}, and with 990 out of view {thousand:.0}: {:.2}×", thousand / ten);
        println!(
            "{way}: a storm and 60 spells a second {whole:.0}, and in three parts {parts:.0}: {:.2}×",
            parts / whole
        );
        for effect in ["heal", "fireball", "explosion", "rain"] {
            let [cold, preloaded, later] = in_rounds(|| {
                let [preloaded, later, _] = c_host("today", &format!("{way} 1 preloaded {effect}"))?;
                Ok([c_host("today", &format!("{way} 1 cold {effect}"))?[0], preloaded, later])
            })?;
            println!(
                "{way}: the first frame of `{effect}` {cold:.0}, preloaded {preloaded:.0}, played again {later:.0}"
            );
        }
    }
    Ok(())
}

pub fn atmosphere() -> Result<()> {
    println!("| Weather | OpenGL | With it | Triangles | With it |");
    for weather in ["clear", "storm", "snow"] {
        let time = |way, scene| anyhow::Ok(c_host("today", &format!("{way} 60 {scene} {weather}"))?[0]);
        let times = in_rounds(|| {
            Ok([
                time("gl", "weather")?,
                time("gl", "world")?,
                time("triangles", "weather")?,
                time("triangles", "world")?,
            ])
        })?;
        println!("| `{weather}` | {} |", times.map(|time| format!("{time:.0}")).join(" | "));
    }
    Ok(())
}

pub fn bundled() -> Result<()> {
    println!("| Weather | Particles | OpenGL | Triangles |");
    for weather in engine()?.weathers() {
        let [gl, particles, _] = c_host("today", &format!("gl 40 weather {weather}"))?;
        let [triangles, ..] = c_host("today", &format!("triangles 40 weather {weather}"))?;
        println!("| `{weather}` | {particles} | {gl:.0} | {triangles:.0} |");
    }
    Ok(())
}
