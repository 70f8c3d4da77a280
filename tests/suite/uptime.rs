//! Memory and GPU resources stay flat. Costs are counted here; `benches/` times them.

use glam::Vec3;
use mizzle::{Engine, Handle};

use crate::support::folder::{Folder, plain_png};
use crate::support::screen::Screen;
use crate::support::*;

fn walk(engine: &mut Engine, seconds: f64, fps: f64) {
    for _ in 0..(seconds * fps) as u32 {
        let player = Vec3::X * (engine.time() / 9.0).sin() as f32 * 30.0;
        engine.instance(Handle::WEATHER).set_origin(player);
        engine.update(1.0 / fps);
    }
}

#[test]
fn a_steady_update_allocates_nothing_but_its_events() {
    for name in ["rain", "blizzard", "autumn", "ef_rain", "tile_thunder"] {
        let mut engine = weather(name);
        // Its histories must first grow to the longest life, at this frame rate.
        walk(&mut engine, 90.0, 64.0);
        for _ in 0..640 {
            let before = allocations::calls();
            walk(&mut engine, 1.0 / 64.0, 64.0);
            assert!(allocations::calls() == before || !engine.events().is_empty(), "{name} at {}", engine.time());
        }
    }
}

#[test]
fn a_particle_takes_under_64_bytes_and_a_steady_rate_takes_none() {
    let bytes_each = |body: &str| {
        let (mut engine, _) =
            play("", &format!("{body} e:emitter('dots', OPTIONS, function(p) quad {{ pos = p.origin }} end)"));
        engine.update(0);
        let before = allocations::held();
        run(&mut engine, 10.0, 60.0);
        assert!(particles(&engine) >= 100_000);
        (allocations::held() - before) as f64 / particles(&engine) as f64
    };
    assert!(bytes_each("local OPTIONS = { rate = 1e5, life = 5 }") < 0.01);
    let one_by_one = "local OPTIONS, one = { life = 99 }, {}
                      function e.update(fx) for i = 1, 200 do one.pos = vec2(i, 0) fx:emit('dots', one) end end";
    assert!(bytes_each(one_by_one) <= 64.0, "{}", bytes_each(one_by_one));
}

#[test]
fn memory_is_flat_over_an_hour_of_storm() {
    let mut engine = weather("storm");
    let mut peaks = [(); 6].map(|()| {
        let minute = |_| {
            walk(&mut engine, 60.0, 10.0);
            engine.frame(&looking_at(Vec3::ZERO));
            allocations::held()
        };
        (0..10).map(minute).max().unwrap()
    });
    peaks[1..].sort();
    assert!(peaks[5] - peaks[0] < 1 << 20, "{peaks:?}");
}

#[test]
fn a_day_of_changing_weather_and_a_thousand_reloads_leaks_nothing() {
    const WEATHERS: [&str; 5] = ["storm", "clear", "blizzard", "autumn", "summer_night"];
    let script = |save: usize| {
        // Every tenth save makes a formula that has not been seen before.
        let formula: String =
            (0..7).map(|bit| if (save / 10) >> bit & 1 == 0 { " + p.age" } else { " - p.age" }).collect();
        let quad = format!("quad {{ pos = p.origin{formula}, size = {save} / 999, texture = texture 'paint.png' }}");
        effect("", &format!("e:emitter('dots', {{ rate = 9 }}, function(p) {quad} end)"))
    };
    let folder = Folder::new(&[("test", &script(0))]);
    folder.write("assets/paint.png", plain_png([255; 4]));
    let (mut engine, mut screen, mut view) = (folder.engine(), Screen::new(), looking_at(Vec3::ZERO));
    view.size = [16, 9];
    engine.set_quality(0.02);
    engine.play("test").unwrap();

    // For each tenth of the day: the most memory, allocations in a frame, pipelines and textures.
    let mut peaks = [[0; 4]; 10];
    for save in 0..1000 {
        folder.write("test", script(save));
        folder.write("assets/paint.png", plain_png([save as u8, 0, 0, 255]));
        engine.reload();
        engine.set_weather(WEATHERS[save / 4 % WEATHERS.len()], 120).unwrap();
        let heal = engine.play("heal").unwrap();
        engine.skip(85.4);
        walk(&mut engine, 1.0, 4.0);
        screen.shoot(&mut engine, &view);
        assert!(!engine.is_playing(heal));

        let (before, stats) = (allocations::calls(), screen.renderer.stats());
        engine.frame(&view);
        let now = [
            allocations::held(),
            (allocations::calls() - before) as i64,
            stats.pipelines as i64,
            stats.textures as i64,
        ];
        (0..4).for_each(|at| peaks[save / 100][at] = peaks[save / 100][at].max(now[at]));
    }
    assert_near(engine.time(), 86_400, 0.01);
    assert_quiet(&engine);
    println!("{peaks:?}");
    let most = |tenths: &[[i64; 4]], at: usize| tenths.iter().map(|peak| peak[at]).max().unwrap();
    for (at, slack) in [2 << 20, 200, 2, 2].into_iter().enumerate() {
        assert!(most(&peaks[7..], at) <= most(&peaks[..5], at) + slack, "{peaks:?}");
    }
}

#[test]
fn a_wave_of_the_time_with_a_phase_is_smooth_after_a_week() {
    let body = "e:emitter('dots', { rate = 1, life = 3 }, function(p, fx)
                  quad { pos = vec3(math.sin(fx.time + p.origin.y), math.cos(3 * (p.origin.y - fx.time)), 0) } end)";
    let (mut engine, handle) = play("", body);
    engine.instance(handle).set_origin([0.0, 0.5, 0.0]);
    (0..7 * 24).for_each(|_| engine.update(3600));
    for _ in 0..20 {
        engine.update(0.003);
        let time = engine.age_of(handle).unwrap();
        assert_at(positions(&mut engine)[0], [(time + 0.5).sin() as f32, (3.0 * (0.5 - time)).cos() as f32, 0.0]);
    }
}

#[test]
fn a_top_level_variable_outlasts_any_time_unused() {
    let counter =
        effect("duration = 0.1", "local plays = 0 function e.init(fx) plays += 1 fx:signal('plays', plays) end");
    let mut engine = engine(&[("counter", &counter)]);
    for plays in 1..4 {
        engine.play("counter").unwrap();
        engine.update(0);
        assert_eq!(engine.signal("plays"), f64::from(plays));
        run(&mut engine, 1000.0, 1.0);
        engine.preload("counter").unwrap();
        engine.unload("counter");
    }
}
