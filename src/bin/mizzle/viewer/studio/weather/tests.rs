use mizzle::{Engine, Limits, Pack, Value};

use super::{Layer, MANIFEST, Weather};

/// Rain with these params changed, and fog as it is.
fn tuned(intensity: f32, changed: &[(&str, Value)]) -> Weather {
    let mut engine = Engine::new(Pack::builtin(), Limits::default());
    let mut layer = |effect: &str, intensity, changed: &[(&str, Value)]| {
        let params = engine.effect_info(effect).unwrap().params.into_iter().map(|param| {
            let new =
                changed.iter().find(|(name, _)| *name == param.name).map(|(_, value)| param.accept(value).unwrap());
            (param.clone(), new.unwrap_or(param.default))
        });
        Layer { effect: effect.into(), intensity, params: params.collect() }
    };
    let layers = vec![layer("rain", intensity, changed), layer("fog", 1.0, &[])];
    Weather { about: "Wet".into(), wind: [1.5, 0.0, -2.0], gust: 0.0, layers }
}

fn usual() -> Weather {
    tuned(0.7 * 3.0, &[("speed", 20.0.into()), ("tint", "#ff8800".into())])
}

#[track_caller]
fn assert_loads(manifest: &str, name: &str) {
    let mut engine = Engine::new(Pack::builtin().overlay_memory([(MANIFEST, manifest)]), Limits::default());
    engine.set_weather(name, 0.0).unwrap();
    assert_eq!(engine.problems().count(), 0, "{manifest}");
    let weather = engine.weather_info(name).unwrap();
    assert_eq!((weather.wind, weather.layers.len(), weather.layers[0].intensity), ([1.5, 0.0, -2.0], 2, 2.1));
    assert_eq!(weather.layers[0].params["speed"], 20.0.into());
}

#[test]
fn a_new_weather_goes_below_what_is_there() {
    let added = "
[weather.mine]
about = \"Wet\"
wind = [1.5, 0, -2]
layers = [
  { effect = \"rain\", intensity = 2.1, params = { speed = 20, tint = \"#ff8800\" } },
  { effect = \"fog\" },
]
";
    for before in ["format = 1\n", "format = 1\n\n# Notes.\n", "[weather.z] # last\n\n[weather.a]\n# Calm.\ngust = 0\n"]
    {
        assert_eq!(usual().written_into(before, "mine").unwrap(), format!("{before}{added}"));
    }
}

#[test]
fn an_old_weather_changes_only_where_it_differs() {
    let before = "\u{FEFF}# Ours.
[weather.mine]   # the best
layers = [
  # Water first.
  {params = {tint='#f80', speed=5.00}, effect='rain'},  # heavy
  { effect = 'fog', intensity = 1.0 },
]
wind = [ 1.50, 0, -2 ] # west

[ids]
7 = 'mine'
";
    let after = before.replace("5.00", "20").replace("'rain'}", "'rain', intensity = 2.1 }");
    for ending in ["\n", "\r\n"] {
        assert_eq!(usual().written_into(&before.replace('\n', ending), "mine").unwrap(), after.replace('\n', ending));
    }
}

#[test]
fn every_way_to_spell_a_weather_can_be_saved_over() {
    for before in [
        "",
        "[ids]\n7 = 'rain'",
        "weather = { other = {} }",
        "weather = { mine = { layers = [] } }",
        "weather.mine.gust = 0.5",
        "weather.other.gust = 0.5",
        "[weather]\nmine = { wind = [9, 9, 9] }",
        "[[weather.mine.layers]]\neffect = 'snow'",
        "[[weather.mine.layers]]\neffect = 'rain'\nparams.speed = 5\n[[weather.mine.layers]]\neffect = 'fog'",
        "[[weather.mine.layers]]\neffect = 'rain'\n[weather.mine.layers.params]\n[[weather.mine.layers]]\neffect = 'fog'",
    ] {
        let after = usual().written_into(before, "mine").unwrap();
        assert_loads(&after, "mine");
        assert_eq!(usual().written_into(&after, "mine").unwrap(), after);
    }
}

#[test]
fn a_name_stays_text() {
    let name = "a.b \"c\"]\n[ids] # é";
    assert_loads(&usual().written_into("", name).unwrap(), name);
}

#[test]
fn a_file_that_is_not_understood_is_refused() {
    for (before, cause) in [("format = 2", "format 1"), ("[weather", "line 1"), ("weather = 3", "not a table")] {
        let error = usual().written_into(before, "mine").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
