//! What a newcomer gets wrong, and what `mizzle check` says of it.

use crate::support::folder::Folder;
use crate::support::programs::mizzle;
use crate::support::*;

const PARTICLE: &str = "e:emitter('dots', { rate = 9, life = 1 }, function(p, fx)\n#\nend)";
const UPDATE: &str =
    "e:emitter('dots', { rate = 9 }, function(p) quad { pos = p.origin } end) function e.update(fx)\n#\nend";
const DRAW: &str = "function e.draw(fx) fill {}\n#\nend";
const TEXTURE: &str = "local T = texture(function(px, fx)\n#\nend) function e.draw() fill { texture = T } end";
const STEP: &str =
    "e:emitter('dots', { rate = 9, init = function(p) p.state.pos = p.origin end, update = function(p, fx, dt)
#
end }, function(p) quad { pos = p.state.pos } end)";
const TOP: &str = "function e.draw() fill {} end\n#";

/// Where the line goes, the line, and what the message or its hint must say.
#[rustfmt::skip]
const ERRORS: &[(&str, &str, &str)] = &[
    (PARTICLE, "line { from = p.origin, to = p.origin, width = function(s) return s end }", "add `segments = 16`"),
    (PARTICLE, "line { segments = 8, from = p.origin, to = p.origin }", "write `pos = function(s)"),
    (PARTICLE, "line { segments = 8, pos = p.origin }", "`pos = function(s) … end`"),
    (PARTICLE, "line { segments = p.index, pos = function() end }", "must be a plain number"),
    (PARTICLE, "line { segments = 8, pos = function(s) local at = p.origin * s end }", "end the function with `return`"),
    (PARTICLE, "line { segments = 8, pos = function(s) return s end }", "what `pos` returns must be a vector"),
    (PARTICLE, "line { segments = 8, pos = function() quad { pos = p.origin } end }", "only returns the field's value"),
    (PARTICLE, "quad { segments = 8, size = 2, pos = function(uv) return uv end }", "`pos` places every corner"),
    (PARTICLE, "quad { segments = 99, pos = function(uv) return uv end }", "over the limit of 4096"),
    (PARTICLE, "local at quad { segments = 2, pos = function(uv) at = uv return uv end } quad { pos = at }", "a corner's value"),
    (PARTICLE, "quad { pos = p.state.pos }", "give the emitter `init = function(p, fx) p.state.pos"),
    (PARTICLE, "quad { pos = p.state_at(0).pos }", "add `history = 0.5`"),
    (PARTICLE, "p.state.pos = p.origin", "only reads `p.state`"),
    (PARTICLE, "p:kill(1)", "only in an emitter's `update`"),
    (PARTICLE, "quad { pos = fx:past(1).origin }", "with a dot"),
    (STEP, "p.state.poss = p.origin", "did you mean `pos`?"),
    (STEP, "p.state.pos = 1", "must be a vector, as `init` made it"),
    (STEP, "p.state.pos = p.pos", "that is `p.state.pos`"),
    (STEP, "p.state = { pos = p.origin }", "set the entries one by one"),
    (STEP, "p.state.pos = p.drift", "`fx.wind * dt`"),
    (STEP, "p.state.pos = fx.camera.pos", "one state serves every view"),
    (STEP, "quad { pos = p.state.pos }", "draw in the particle function"),
    (STEP, "fx:emit('dots')", "has `p:emit`"),
    (STEP, "p.kill(above(p.age, 1))", "with a colon"),
    (STEP, "p:emit('dots', { cuont = 3 })", "did you mean `count`?"),
    (UPDATE, "fx:play('heal', { folow = true })", "did you mean `follow`?"),
    (UPDATE, "fx:set(nil, { scale = 2 })", "what `fx:play` returned"),
    (TOP, "e:emitter('a', { life = math.huge, prewarm = true }, print)", "use a `burst`"),
    (TOP, "e:emitter('a', { sort = 'world' }, print)", "true, false or \"scene\""),
    (TEXTURE, "return fx.past(px.uv.x).origin", "cannot depend on `px`"),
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
    (PARTICLE, "for i = 1, p.index do quad { pos = p.origin } end", "if i > count then break"),
    (PARTICLE, "local n = 0 while n < p.index do n += 1 end", "loop a fixed number of times"),
    (PARTICLE, "pcall(function() repeat until p.t > 0.5 end)", "loop a fixed number of times"),
    (PARTICLE, "local n = 0 while true do n += 1 if n > p.index then break end end", "only a formula would end"),
    (PARTICLE, "local function f(n) if n < 1 then return 0 end return f(n - 1) end f(p.age)", "only a formula would end"),
    (PARTICLE, "local t = {} t[p.index] = 1", "loop over the keys"),
    (PARTICLE, "local t = { [p.index] = 1 }", "loop over the keys"),
    (PARTICLE, "local x = ({ a = 1 })[p.index]", "only an array"),
    (PARTICLE, "texture('spark' .. p.index .. '.png')", "whole strings"),
    (PARTICLE, "local name = `spark{p.index}`", "whole strings"),
    (PARTICLE, "local name = tostring(p.t > 0.5) .. tostring(p.t)", "whole strings"),
    (PARTICLE, "local name = string.format('%d', p.index)", "a formula has no value yet"),
    (PARTICLE, "local t = {} if p.t > 0.5 then t[1] = 1 end local n = #t", "the same entries in every branch"),
    (PARTICLE, "table.sort { p.t, 0.5 }", "`math.min`"),
    (PARTICLE, "assert(p.t < 1)", "`clamp`"),
    (PARTICLE, "if p.t > 0.5 then error('late') end", "late"),
    (PARTICLE, "pcall(function() if p.t > 0.5 then error('late') end end)", "test for it first"),
    (PARTICLE, "if p.origin < 1 then return end", "compare its `length`"),
    (PARTICLE, "local size if p.t > 0.5 then size = 2 end quad { pos = p.origin, size = size * 2 }", "an `if` with no `else`"),
    (PARTICLE, "COUNT = (COUNT or 0) + 1 quad { pos = p.origin, size = COUNT }", "the next particle would see"),
    (PARTICLE, "local size = 2 quad { pos = p.origin, size = sizee }", "did you mean `size`?"),
    (PARTICLE, "quad { pos = p.origin, rotation = math.PI }", "did you mean `math.pi`?"),
    (PARTICLE, "if p.t > 0.5 then local size = 2 end quad { pos = p.origin, size = size }", "only in its own block"),
    (TOP, "local function first() return second() end local function second() end", "declared further down"),
    (TOP, "local speed = 2 local twice = sped * 2", "did you mean `speed`?"),
    (TOP, "local heat = 0 function e.update() heat += 1 end texture(function() return '#fff', heat end)", "cannot read `heat`"),
    (TOP, "local S = {} function e.init() S.heat = 1 end texture(function() return '#fff', S.heat end)", "cannot read `S.heat`"),
    (TOP, "e:emitter('a', { init = function(p) if p.index > 0 then p.state.n = 1 end end }, print)", "add an `else`"),
    (TOP, "texture(function(px) if px.uv.x < 0.5 then return '#ffffff' end end)", "in every branch"),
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
    (UPDATE, "local chain while true do chain = table.create(600, chain or 0) end", "`script_memory` limit"),
    (UPDATE, "error({})", "table"),
    (TOP, "local text = string.rep('x', 1e9)", "`script_memory` limit"),
    (DRAW, "fill { color = 0xff8000 }", "\"#ff8000\", in quotes"),
    (DRAW, "fx:emit('dots')", "call it in `init` or `update`"),
    (DRAW, "local v = vec3(1, 2, 3) v.x = 4", "make a new one"),
    (TOP, "local SPEED <const> = 3", "leave out `<const>`"),
    (TOP, "local odd = 5 & 1", "bit32"),
    (TOP, "if 1 != 2 then end", "`~=`"),
    (TOP, "local fire = require 'lib/fier'", "did you mean `lib/fire`?"),
    (TOP, "function e:update(fx) end", "with a dot"),
    (TEXTURE, "return px.vu", "did you mean `uv`?"),
    (TEXTURE, "return '#ffffff', px.sky", "that is `px.scene.sky`"),
    (TEXTURE, "return '#ffffff', px.age", "make the texture inside the particle function"),
    (TEXTURE, "return px.scene:color()", "with a dot"),
    (TEXTURE, "return sample('dot.png', px.uv)", "write `sample(texture"),
    (TEXTURE, "quad { pos = px.pos }", "return a colour and an alpha"),
    (TEXTURE, "fx.state.depth = 1", "set it in `init` or `update`"),
    (TEXTURE, "return texture(function() end)", "cannot make another"),
    (TOP, "texture(function(px) return px.uv.x end)", "end it with `return color, alpha`"),
    (TOP, "texture(function(px) local v = px.pos for i = 1, 300 do v += noise(v) end return v end)", "the limit is 20000"),
    (TOP, "texture(function(px) local v = 0 for i = 0, 4 do v += sample(texture('dot.png', { rows = 2 ^ i }), px.uv) end return v end)", "5 textures"),
    (DRAW, "fill { texture = texture(function() return '#ffffff' end) }", "make it at the top level"),
    (DRAW, "fill { texture = function() end }", "write `texture = texture(function"),
    (PARTICLE, "quad { pos = p.origin, color = sample(texture 'dot.png', p.origin) }", "only inside a texture function"),
    (PARTICLE, "local u texture(function(px) u = px.uv return u end) quad { pos = u }", "a pixel's value"),
    (PARTICLE, "quad { pos = p.origin, texture = texture(function(px) local v = px.uv for i = 1, 25 do v *= random() end return v end) }", "the limit is 24"),
    (PARTICLE, "quad { pos = p.origin, texture = texture(function(px) while true do end end) }", "steps"),
];

#[rustfmt::skip]
const WARNINGS: &[(&str, &str, &str)] = &[
    (PARTICLE, "quad { pos = p.origin, size = ({ 1, 2, 3 })[p.index % 3] }", "no entry 0"),
    (PARTICLE, "quad { pos = p.origin, size = ({ 1, 2, 3 })[random(1, 3)] }", "in whole numbers"),
    (PARTICLE, "quad { pos = p.origin, color = vec3(255, 128, 0) }", "write `rgb(r, g, b)`"),
    (PARTICLE, "quad { pos = p.origin, alpha = 200 }", "divide by 255"),
    (PARTICLE, "quad { pos = p.origin * math.huge * 0 } quad { pos = p.origin }", "NaN"),
    (DRAW, "quad { pos = vec3(0 / 0, 0, 0) }", "NaN"),
    (TOP, "function e.udpate(fx) end", "did you mean `update`?"),
    ("\n#", "e:emitter('dots', {}, function(p) quad { pos = p.origin } end)", "an emitter needs a `rate`"),
];

fn check(source: &str) -> programs::Ran {
    mizzle(Folder::new(&[("test", source)]).root(), "check")
}

#[test]
fn each_mistake_gets_its_file_line_excerpt_and_fix() {
    let cases = ERRORS.iter().map(|&case| (case, 1)).chain(WARNINGS.iter().map(|&case| (case, 0)));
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
fn an_index_that_is_always_there_gets_no_warning() {
    let body = "local SIZES = { 1, 2, 3 }
        e:emitter('a', { burst = 3 }, function(p) quad { pos = p.origin, size = SIZES[p.index + 1] } end)
        e:emitter('b', { rate = 9, attrs = { kind = 0 } }, function(p)
          if p.index < 3 then quad { pos = p.origin, size = SIZES[p.index + 1] + SIZES[math.random(3)] + SIZES[p.kind] } end
        end)";
    check(&effect("", body)).exits(0, "all is well");
}

#[test]
fn a_mistake_that_shows_in_a_module_names_the_line_that_called_it() {
    for fault in ["return nil + 1", "quad { widht = 1 }"] {
        let module = format!("return function() {fault} end");
        let script = effect("", "local draw = require 'lib/part'\ne:emitter('a', {}, function()\ndraw() end)");
        let mut engine = engine(&[("test", &script), ("lib/part", &module)]);
        engine.play("test").unwrap();
        assert_eq!(assert_told(&mut engine, "called from effects/test.lua:4").file, "effects/lib/part.lua");
    }
}

#[test]
fn a_standard_module_names_a_wrong_option_on_the_callers_line() {
    for (call, cause) in [
        ("force.bounce(p.state, { restitution = 0.9 })", "has no option `restitution`"),
        ("force.step(p.state, fx, vec3(0, 0, 0))", "`dt`"),
        ("shape.ring { pos = p.origin }", "`radius`"),
    ] {
        let body = format!(
            "local force, shape = require 'lib/std/force', require 'lib/std/shape'
             local function init(p) p.state.pos, p.state.velocity = p.origin, p.origin end
             e:emitter('a', {{ init = init, update = function(p, fx) {call} end }}, function() end)"
        );
        let told = assert_told(&mut play("", &body).0, cause);
        assert_eq!((&*told.file, told.line), ("effects/test.lua", Some(4)));
    }
}
