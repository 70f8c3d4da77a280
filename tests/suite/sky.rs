//! The world's clock, the sky, and the light that it hands to the host.

use glam::Vec3;
use mizzle::{Engine, Environment, Space, Value};

use crate::support::folder::Folder;
use crate::support::programs::mizzle;
use crate::support::screen::Screen;
use crate::support::*;

const RED_SKY: &str = "function e.environment(fx)
  return { sun = vec3(fx.hour - 12, 2, 0), sunlight = '#800000', clear_sunlight = '#ff0000', ambient = '#202020', fog_density = 0.5 }
end
function e.draw(fx) quad { pos = fx.sun, color = fx.sunlight, alpha = fx.ambient.y, lit = false, fog = false } end";

fn light_at(hour: f64, name: &str) -> Environment {
    let mut engine = weather(name);
    engine.play("sky").unwrap();
    engine.hold_hour(Some(hour));
    run(&mut engine, 0.2, 10.0);
    assert_quiet(&engine);
    engine.environment().unwrap()
}

fn brightness(color: [f32; 3]) -> f32 {
    Vec3::from(color).element_sum() / 3.0
}

#[test]
fn each_tick_has_the_hour_of_its_own_moment() {
    let (mut engine, _) = play("tick = 0.1", "function e.update(fx) fx:event('at', fx.day * 24 + fx.hour) end");
    assert_eq!((engine.hour(), engine.day()), (10.0, 0));
    engine.set_day_length(24);
    engine.set_world_time(47.9);
    engine.update(0.25);
    let hours: Vec<_> = engine.events().iter().filter_map(|event| Value::as_number(&event.data)).collect();
    assert_eq!(hours.len(), 3);
    hours.iter().zip([47.9, 48.0, 48.1]).for_each(|(found, wanted)| assert_near(*found, wanted, 1e-9));

    engine.hold_hour(Some(30.0));
    engine.skip(5);
    assert_eq!((engine.hour(), engine.day()), (6.0, 2));
    engine.hold_hour(None);
    assert_near(engine.hour(), 5.15, 1e-9);
}

#[test]
fn a_time_of_no_use_is_ignored() {
    let calls: [fn(&mut Engine); 5] = [
        |engine| engine.set_world_time(f64::NAN),
        |engine| engine.set_world_time(-1),
        |engine| engine.synchronize(1, f64::INFINITY, None),
        |engine| engine.set_day_length(0),
        |engine| engine.hold_hour(Some(f64::NAN)),
    ];
    for call in calls {
        let mut engine = engine(&[]);
        call(&mut engine);
        assert!(engine.take_refusal().is_some() && engine.hour() == 10.0 && engine.world_time() == 0.0);
    }
}

#[test]
fn the_environment_is_in_the_hosts_space_and_follows_the_clock_at_once() {
    let mut engine = engine(&[("test", &effect("tick = 9", RED_SKY))]).with_space(Space::RAGNAROK);
    let sky = engine.play("test").unwrap();
    assert_eq!(engine.environment(), None);
    engine.update(0.1);
    engine.environment();
    engine.hold_hour(Some(12.0));
    let light = engine.environment().unwrap();
    assert_at(light.sun.into(), Vec3::NEG_Y);
    assert_near(light.fog_density, 0.1, 1e-6);
    engine.instance(sky).kill();
    assert_eq!(engine.environment(), None);
}

#[test]
fn a_view_takes_the_skys_light_except_where_it_has_its_own() {
    let (mut engine, mut view) = (started(RED_SKY), looking_at(Vec3::ZERO));
    engine.hold_hour(Some(12.0));
    let taken = seen_in(&mut engine, &view).remove(0);
    assert!(taken.pos == Vec3::Y && taken.color == Vec3::X && taken.alpha < 0.3, "{taken:?}");
    (view.sun, view.sunlight, view.ambient) = (Some([1.0, 0.0, 0.0]), [0.0, 0.0, 1.0], [0.5; 3]);
    let own = seen_in(&mut engine, &view).remove(0);
    assert!(own.pos == Vec3::X && own.color == Vec3::Z && own.alpha == 0.5, "{own:?}");
}

#[test]
fn a_mistake_in_the_environment_names_its_line() {
    for (returned, message) in
        [("", "end it with"), ("{ sun = 1 }", "must be a vector"), ("{ ambeint = '#fff' }", "`ambient`")]
    {
        let mut engine = started(&format!("function e.environment() return {returned} end"));
        assert_eq!(engine.environment(), None);
        assert_eq!(assert_told(&mut engine, message).line, Some(2));
    }
}

#[test]
fn the_bundled_sun_rises_in_the_east_reddens_at_dusk_and_is_dimmed_by_a_storm() {
    let [morning, noon, evening, midnight] = [7.0, 12.0, 17.5, 0.0].map(|hour| light_at(hour, "clear"));
    assert!(morning.sun[0] > 0.8 && noon.sun[1] > 0.7 && evening.sun[0] < -0.8);
    assert!(evening.sunlight[2] / evening.sunlight[0] < 0.7 * noon.sunlight[2] / noon.sunlight[0]);
    assert!(brightness(midnight.ambient) < brightness(noon.ambient) / 2.0 && midnight.sun[1] > 0.0);
    let storm = light_at(12.0, "storm");
    assert!(brightness(storm.sunlight) < brightness(noon.sunlight) / 2.0 && storm.fog_density > noon.fog_density);
}

#[test]
fn the_program_runs_the_clock_and_dumps_the_environment() {
    let clock = effect("", "function e.update(fx) fx:signal('hour', fx.hour) end");
    let folder = Folder::new(&[("test", &clock), ("red", &effect("", RED_SKY))]);
    let dump = |options: &str| mizzle(folder.root(), &format!("dump test {options}")).succeeds().json().remove(0);
    let line = dump("--hour 6 --day-length 48 --time 12 --sky red");
    assert_near(line["signals"]["hour"].as_f64().unwrap(), 12.0, 1e-6);
    assert_near(line["environment"]["sun"][1].as_f64().unwrap(), 1.0, 1e-4);
    assert!(line["environment"]["fog"]["density"] == 0.5 && line["primitives"] == serde_json::json!([]));
    assert_eq!(dump("--hour 21.5 --time 3")["signals"]["hour"], 21.5);
    mizzle(folder.root(), "dump test --hour 25").exits(2, "day, dusk or night");
    mizzle(folder.root(), "dump test --sky skye").exits(2, "did you mean `sky`?");
}

#[test]
fn a_shimmer_does_not_erase_a_sky_that_the_scene_colour_lacks() {
    for (name, emitter) in [("explosion", "shock"), ("heat_haze", "")] {
        let mut screen = Screen::with(|options| options.depth_format = Some(wgpu::TextureFormat::Depth32Float));
        (screen.soft, screen.is_marked, screen.only) = (true, true, Some(emitter.into()));
        let mut engine = Engine::new(mizzle::Pack::builtin(), mizzle::Limits::default());
        engine.play(name).unwrap();
        engine.update(0.2);
        // Only the copy of the scene is this red.
        let mut shows_copy = |engine: &mut Engine| {
            let picture = screen.shoot(engine, &looking_at(Vec3::ZERO));
            picture.pixels().filter(|pixel| pixel[0].saturating_sub(pixel[1]) > 100).count() > 100
        };
        assert!(shows_copy(&mut engine), "{name}");
        engine.play("sky").unwrap();
        engine.update(0.05);
        assert!(!shows_copy(&mut engine), "{name}");
    }
}
