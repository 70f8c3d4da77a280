//! What a newcomer gets wrong, and what `mizzle check` says of it.

use crate::support::folder::Folder;
use crate::support::programs::mizzle;
use crate::support::*;

const PARTICLE: &str = "e:emitter('dots', { rate = 9, life = 1 }, function(p, fx)\n#\nend)";
const UPDATE: &str =
    "e:emitter('dots', { rate = 9 }, function(p) quad { pos = p.origin } end) function e.update(fx)\n#\nend";
const DRAW: &str = "function e.draw(fx) fill {}\n#\nend";
const TEXTURE: &str = "local T = texture(function(px, fx)\n#\nend) function e.draw() fill { texture = T } end";
const TOP: &str = "function e.draw() fill {} end\n#";

/// Where the line goes, the line, and what the message or its hint must say.
#[rustfmt::skip]
const ERRORS: [(&str, &str, &str); 56] = [
    (PARTICLE, "quad { pos = p.origin, colour = '#ffffff' }", "did you mean `color`?"),
    (PARTICLE, "quad { pos = p.origin, size = fx.params.sise }", "did you mean `size`?"),
    (PARTICLE, "quad { pos = p.origin, size = fx.size }", "write `fx.params.size`"),
    (PARTICLE, "quad { pos = p.origin, texture = texture 'dott.png' }", "did you mean `dot.png`?"),
    (PARTICLE, "quad { pos = p.origin, texture = 'dot.png' }", "write `texture = texture"),
    (PARTICLE, "quad { pos = p.origin, blend = 'additive' }", "did you mean `add`?"),
    (PARTICLE, "quad { pos = { 1, 2, 3 } }", "write `vec3(x, y, z)`"),
    (PARTICLE, "quad { pos = p.origin, color = 'red' }", "#rrggbb"),
    (PARTICLE, "quad { size = 1 }", "needs `pos`"),
    (PARTICLE, "quad { pos = p.pos }", "start from `p.origin`"),
    (PARTICLE, "quad { pos = p.origin, size = sin(p.age) }", "did you mean `math.sin`?"),
    (PARTICLE, "quad { pos = p.origin, size = smoothstp(0, 1, p.t) }", "did you mean `smoothstep`?"),
    (PARTICLE, "if p.t < 0.5 then quad { pos = p.origin } end", "when(below(a, b), x, y)"),
    (PARTICLE, "for i = 1, p.index do quad { pos = p.origin } end", "formula"),
    (PARTICLE, "quad { pos = fx.state.pos }", "write `effect { state = { pos = 0 } }`"),
    (PARTICLE, "p.speed = 3", "a particle stores nothing"),
    (PARTICLE, "fill { alpha = p.t }", "call it in the effect's `draw`"),
    (UPDATE, "fx.emit('dots')", "with a colon"),
    (UPDATE, "fx:emit('dost')", "did you mean `dots`?"),
    (UPDATE, "fx:emit('dots', { cuont = 3 })", "did you mean `count`?"),
    (UPDATE, "fx.count = 1", "inside `fx.state`"),
    (UPDATE, "quad { pos = fx.origin }", "draw in the effect's `draw`"),
    (UPDATE, "local at = fx.camera.pos", "`fx.origin` is where the effect is"),
    (UPDATE, "local now = os.time()", "the time is `fx.time`"),
    (UPDATE, "fx:emit('dots', { count = -1 })", "must be at least 0, not -1"),
    (UPDATE, "fx:signal('x')", "must be a number, not nil"),
    (UPDATE, "local text = string.rep('x', 1e9)", "`script_memory` limit"),
    (UPDATE, "local chain while true do chain = { chain } end", "`script_memory` limit"),
    (UPDATE, "error({})", "table"),
    (TOP, "local text = string.rep('x', 1e9)", "`script_memory` limit"),
    (DRAW, "fill { color = 0xff8000 }", "\"#ff8000\", in quotes"),
    (DRAW, "fx:emit('dots')", "call it in `init` or `update`"),
    (DRAW, "local v = vec3(1, 2, 3) v.x = 4", "make a new one"),
    (TOP, "local SPEED <const> = 3", "leave out `<const>`"),
    (TOP, "local odd = 5 & 1", "bit32"),
    (TOP, "if 1 != 2 then end", "`~=`"),
    (TOP, "local fall = require 'lib/fal'", "did you mean `lib/fall`?"),
    (TOP, "function e:update(fx) end", "with a dot"),
    (TEXTURE, "return px.vu", "did you mean `uv`?"),
    (TEXTURE, "return '#ffffff', px.sky", "that is `px.scene.sky`"),
    (TEXTURE, "return '#ffffff', px.age", "make the texture inside the particle function"),
    (TEXTURE, "return px.scene:color()", "with a dot"),
    (TEXTURE, "if px.uv.x < 0.5 then return '#ffffff' end", "when(below(a, b), x, y)"),
    (TEXTURE, "return sample('dot.png', px.uv)", "write `sample(texture"),
    (TEXTURE, "quad { pos = px.pos }", "return a colour and an alpha"),
    (TEXTURE, "fx.state.depth = 1", "set it in `init` or `update`"),
    (TEXTURE, "return texture(function() end)", "cannot make another"),
    (TOP, "texture(function(px) return px.uv.x end)", "end it with `return color, alpha`"),
    (TOP, "texture(function(px) local v = px.pos for i = 1, 300 do v += noise(v) end return v end)", "the limit is 20000"),
    (TOP, "texture(function(px) local v = 0 for i = 0, 4 do v += sample(texture('dot.png', { rows = 2 ^ i }), px.uv) end return v end)", "5 textures"),
    (DRAW, "fill { texture = texture(function() return '#ffffff' end) }", "make it at the top level"),
    (DRAW, "fill { texture = function() end }", "write `texture = texture(function"),
    (PARTICLE, "quad { pos = p.origin, color = sample(texture 'dot.png', p.origin) }", "only inside a `texture(function"),
    (PARTICLE, "local u texture(function(px) u = px.uv return u end) quad { pos = u }", "a pixel's value"),
    (PARTICLE, "quad { pos = p.origin, texture = texture(function(px) local v = px.uv for i = 1, 25 do v *= random() end return v end) }", "the limit is 24"),
    (PARTICLE, "quad { pos = p.origin, texture = texture(function(px) while true do end end) }", "steps"),
];

#[rustfmt::skip]
const WARNINGS: [(&str, &str, &str); 9] = [
    (PARTICLE, "quad { pos = p.origin, size = p.index % 2 == 0 and 1 or 2 }", "when("),
    (PARTICLE, "if below(p.t, 0.5) then quad { pos = p.origin } end", "when("),
    (PARTICLE, "quad { pos = p.origin, color = vec3(255, 128, 0) }", "write `rgb(r, g, b)`"),
    (PARTICLE, "quad { pos = p.origin, alpha = 200 }", "divide by 255"),
    (PARTICLE, "quad { pos = p.origin * math.huge * 0 } quad { pos = p.origin }", "NaN"),
    (TEXTURE, "if px.scene.sky then return '#ffffff' end return px.uv", "when("),
    (DRAW, "quad { pos = vec3(0 / 0, 0, 0) }", "NaN"),
    (TOP, "function e.udpate(fx) end", "did you mean `update`?"),
    ("\n#", "e:emitter('dots', {}, function(p) quad { pos = p.origin } end)", "an emitter needs a `rate`"),
];

fn check(source: &str) -> programs::Ran {
    mizzle(Folder::new(&[("test", source)]).root(), "check")
}

#[test]
fn each_mistake_gets_its_file_line_excerpt_and_fix() {
    let cases = ERRORS.map(|case| (case, 1)).into_iter().chain(WARNINGS.map(|case| (case, 0)));
    let unhelpful = cases.filter_map(|((frame, line, fix), status)| {
        let ran = check(&effect("params = { size = 1 }", &frame.replace('#', line)));
        let helps = ["effects/test.lua:3: ", &format!("    | {line}\n"), fix].iter().all(|part| ran.err.contains(part));
        (!helps || ran.status != Some(status)).then(|| format!("{line}\n{}", ran.err))
    });
    let unhelpful: Vec<String> = unhelpful.collect();
    assert!(unhelpful.is_empty(), "{}", unhelpful.join("\n"));
}

#[test]
fn a_forgotten_return_and_an_empty_file_are_errors() {
    check("local e = effect {}\nfunction e.draw() fill {} end\n")
        .exits(1, "test.lua:2: the file does not return an effect");
    check("").exits(1, "end with `return my_effect`");
}

#[test]
fn a_field_is_found_in_a_call_that_spans_lines() {
    check(&effect("", &PARTICLE.replace('#', "quad {\npos = p.origin,\nsise = 1,\n}"))).exits(1, "test.lua:5: ");
}

#[test]
fn check_tries_every_boolean_and_choice() {
    let params = "params = { wet = false, kind = { choices = { 'a', 'b', 'c' } } }";
    let body =
        PARTICLE.replace('#', "quad { pos = p.origin } if fx.params.wet and fx.params.kind == 'c' then qaud {} end");
    check(&effect(params, &body)).exits(1, "did you mean `quad`?");
}

#[test]
fn two_lines_that_fail_with_the_same_words_are_both_told() {
    let (mut engine, _) =
        play("", "function e.update(fx) if fx.scale == 1 then error('no', 0) end\nerror('no', 0) end");
    let second = engine.play("test").unwrap();
    engine.instance(second).set_scale(2.0);
    engine.update(0);
    assert_eq!(engine.problems().map(|told| told.line).collect::<Vec<_>>(), [Some(2), Some(3)]);
}

#[test]
fn a_short_colour_is_a_colour_and_a_broken_one_gets_no_hint_about_choices() {
    let (mut engine, _) = play("params = { tint = '#F80' }", "");
    assert_eq!(engine.effect_info("test").unwrap().params[0].default, [1.0, 136.0 / 255.0, 0.0].into());
    assert_eq!(assert_told(&mut play("params = { tint = '#ff800' }", "").0, "#rrggbb").hint, None);
}

#[test]
fn rounding_at_a_great_age_is_not_taken_for_a_branch() {
    for wobble in ["noise(vec3(p.age, 1, 2))", "noise(p.origin + p.age * 3)", "math.sin((p.origin + p.age).x)"] {
        let body =
            format!("e:emitter('a', {{ rate = 1, life = 1e6 }}, function(p) quad {{ pos = vec2({wobble}, 0) }} end)");
        check(&effect("", &body)).exits(0, "all is well");
    }
}
