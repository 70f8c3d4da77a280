use bevy::prelude::*;
use bevy_mizzle::mizzle::Pack;
use bevy_mizzle::prelude::*;

use crate::game::*;

fn saying(number: u32) -> String {
    format!("local own = effect {{}}\nfunction own.update(fx)\n  fx:signal('said', {number})\nend\nreturn own")
}

#[test]
fn a_save_reloads_and_a_mistake_is_logged_with_its_file_and_line() {
    let mut game = Game::blind(&[("own", &saying(1))]);
    game.spawn(MizzleEffect::new("own"));
    game.run(2);
    assert_eq!(game.signal("said"), 1.0);
    game.save("own", &saying(2));
    game.run_until(|game| game.signal("said") == 2.0);

    game.save("own", &saying(3).replace("3)", "3))"));
    game.run_until(|game| game.mizzle().problems().count() > 0);
    game.run(2);
    let log = game.take_log();
    assert!(log.contains("ERROR mizzle: effects/own.lua:3"), "{log}");
    assert_eq!(game.signal("said"), 2.0);

    // Many editors write another file, and rename it.
    let folder = game.assets.path().join("mizzle/effects");
    std::fs::write(folder.join("own.lua.tmp"), saying(4)).unwrap();
    std::fs::rename(folder.join("own.lua.tmp"), folder.join("own.lua")).unwrap();
    game.run_until(|game| game.signal("said") == 4.0);
}

#[test]
fn an_effect_that_was_missing_plays_once_its_file_is_there() {
    let mut game = Game::blind(&[]);
    game.spawn(MizzleEffect::new("own"));
    game.run(2);
    assert!(game.take_log().contains("own"));
    game.save("own", &saying(1));
    game.run_until(|game| game.signal("said") == 1.0);

    std::fs::remove_file(game.assets.path().join("mizzle/effects/own.lua")).unwrap();
    game.run_until(|game| game.mizzle().effects().all(|name| name != "own"));
    game.take_log();
}

#[test]
fn a_zone_whose_weather_was_missing_plays_once_its_file_is_there() {
    let mut game = Game::blind(&[]);
    game.camera();
    game.spawn(MizzleWeather::new("clear"));
    game.spawn(MizzleZone::circle("own", 50.0));
    game.run(2);
    assert!(game.take_log().contains("own"));
    game.save("own", &saying(1));
    game.run_until(|game| game.signal("said") == 1.0);
    game.take_log();
}

#[test]
fn a_zip_lies_over_a_folder_and_a_damaged_one_is_left_out() {
    let mut game = Game::with(&[("own", &saying(1)), ("square", SQUARE)], false, |game| {
        let zip = Pack::empty().overlay_memory([("effects/own.lua", saying(2))]).to_zip().unwrap();
        std::fs::write(game.assets.path().join("mod.zip"), &zip).unwrap();
        std::fs::write(game.assets.path().join("cut.zip"), &zip[..20]).unwrap();
        let packs = ["mizzle", "mod.zip", "cut.zip", "missing.zip"].map(Into::into).into();
        game.insert_resource(MizzleSettings { packs, ..default() });
    });
    let log = game.take_log();
    assert!(log.contains("cut.zip") && log.contains("missing.zip"), "{log}");
    game.spawn(MizzleEffect::new("own"));
    game.spawn(MizzleEffect::new("square"));
    game.run(2);
    assert_eq!((game.signal("said"), game.instances("square")), (2.0, 1));
}
