//! A traced function gives what the same text gives in ordinary Lua, or fails to load with the line and a fix.

mod programs;

use glam::Vec3;
use mizzle::{Fog, Shape};

use crate::conformance;
use crate::support::screen::Screen;
use crate::support::*;

const VALUES: [f32; 5] = [-2.0, -1.0, 0.0, 1.0, 2.0];

fn cases() -> Vec<[f32; 3]> {
    VALUES.iter().flat_map(|&a| VALUES.iter().flat_map(move |&b| VALUES.map(|c| [a, b, c]))).collect()
}

/// `body` is that of a function of `a`, `b` and `c`, which returns a number.
#[track_caller]
fn assert_as_in_lua(body: &str) {
    let function = format!("function(a, b, c)\n{body}\nend");
    let stock = mlua::Lua::new();
    let plain: mlua::Function = stock.load(format!("return {function}")).eval().unwrap();
    let (mut engine, _) = play(
        "",
        &format!(
            "local f = {function}
             e:emitter('cases', {{ burst = 125 }}, function(p)
               quad {{ pos = vec3(f(p.index // 25 - 2, p.index // 5 % 5 - 2, p.index % 5 - 2), 0, 0) }}
             end)"
        ),
    );
    engine.update(0);
    let problems: Vec<_> = engine.problems().map(ToString::to_string).collect();
    assert!(problems.is_empty(), "{function}\n{}", problems.join("\n"));
    let found = positions(&mut engine);
    assert_eq!(found.len(), 125, "{function}");
    for (case, found) in cases().into_iter().zip(found) {
        let wanted: f32 = plain.call((case[0], case[1], case[2])).unwrap();
        assert!((found.x - wanted).abs() < 1e-4, "{function}\ngives {} for {case:?}, and Lua {wanted}", found.x);
    }
}

#[test]
fn branches_and_logic_are_as_in_lua() {
    for body in [
        "if a < b then return 1 elseif a <= b then return 2 elseif a > c then return 3 end return 4",
        "return (a >= b and 1 or 0) + (a == c and 2 or 0) + (b ~= c and 4 or 0)",
        "return if not (a < 0 or b < 0) and c ~= 0 then 1 elseif a == 2 then b else c",
        "local x if a > 0 then x = 1 else x = b end return x * 2",
        "local x = a > 0 and b or nil return (x or 7) + (x == nil and 10 or 0)",
        "return (a or 5) + (nil or b) + ((a < b) == (b < c) and 1 or 0)",
        "local x, y = a, b if x > y then x, y = y, x end return x * 10 + y",
        "local x = 1 if a > 0 then x += b x *= c x //= 2 x %= 3 x ^= 2 end return x",
        "local word = a > 0 and 'hot' or 'cold' word ..= '!' return #word + (word == 'hot!' and 10 or 0)",
        "local word = a > 0 and 'ab' or 'c' return string.byte(word) + #`{1}x`",
        "if a > 0 then do return 1 end end; (function() end)() return 2",
        "local function pair(x) if x > 0 then return 1, 2 end return 3 end local p, q = pair(a) return p + (q or 10)",
        "local function count(...) return a > 0 and select('#', ...) or select(2, ...) end return count(b, c, 1)",
        "local n = 0 local function bump() n += 1 return b > 0 end if a > 0 and bump() or bump() then n += 10 end return n",
        "local f = a > 0 and math.abs or function(x) return x * 3 end return f(b)",
        "local f = function() return 1 end if a > 0 then function f() return 2 end end return f()",
        "return (type(a) == 'number' and 1 or 0) + (typeof(a < b) == 'boolean' and 2 or 0) + tonumber(c)",
        "local x: number = (a :: number) type T = { n: number } if (x :: any) > 0 then local y: T x = 5 end return x",
        "local ok, x = pcall(function() if a > 0 then return 1 end return 2 end) return ok and x",
    ] {
        assert_as_in_lua(body);
    }
}

#[test]
fn loops_are_as_in_lua() {
    for body in [
        "local n = 0 for i = 1, 4 do if i > a + 2 then break end n += i end return n",
        "local n = 0 for i = -2, 2 do if i == a then continue end if i == b then return n end n += i * i end return -n",
        "local n = 0 if a > 0 then local i = 0 while i < 3 do i += 1 n += b end end return n",
        "local i = 0 while i < 5 do i += 1 if i > a then break end end return i",
        "local i, n = 0, 0 repeat i += 1 local last = i >= 4 if i == a then continue end n += i until last return n",
        "local i = 0 repeat i += 1 if i == b then break end local last = i >= 3 until last return i",
        "local n = 0 for i = 1, 3 do for j = 1, 3 do if j > a then break end if i == b then continue end n += i end end return n",
        "for i, v in ipairs { a, b, c } do if v > 0 then return i end end return 0",
        "local n = 0 for _, v in (a > 0 and { 1, 2 } or { 4, 8, 16 }) do n += v end return n",
        "local n, i = 0, 0 for v in function() i += 1 if i <= a and i < 4 then return i end end do n += v end return n",
    ] {
        assert_as_in_lua(body);
    }
}

#[test]
fn tables_are_as_in_lua() {
    for body in [
        "return ({ 10, 20, 30, 40, 50 })[a + 3] + ({ [-2] = 1, [-1] = 2, [0] = 3, 4, 5 })[b]",
        "local kinds = { { size = 1 }, { size = 2 }, { size = c } } return kinds[a % 3 + 1].size",
        "local t = { x = 1 } if a > 0 then t.x, t.y = b, c end return t.x + (t.y or 9)",
        "local s, t = { n = 0 }, { n = 0 } local u = a > 0 and s or t u.n += 5 return s.n - t.n",
        "local t = { hot = 1, cold = 2 } t[a > 0 and 'hot' or 'cold'] = b return t.hot * 10 + t.cold",
        "local t, n = { x = 1 }, 0 if a > 0 then t.y = 2 end if b > 0 then t.x = nil end for _, v in pairs(t) do n += v end return n",
        "local t, n = { 1 }, 0 if a > 0 then table.insert(t, 2) end for _, v in ipairs(t) do n += v end return n",
        "local t = {} if a < 0 then return 0 end for i = 1, 3 do t[#t + 1] = b * i end return #t + table.remove(t, 1) + t[2]",
        "local t = { 3, 1, 2 } if a > 0 then table.sort(t) end return t[1] * 100 + t[2] * 10 + t[3]",
        "return table.find({ a, b, c }, 1) or 0",
        "local C = { k = 2 } C.__index = C function C:twice() return self.v * self.k end
         local o = setmetatable({ v = a }, C) if b > 0 then o.k = 3 end return o:twice()",
        "local M = { __lt = function(x, y) return x.v < y.v end, __mul = function(x, y) return x * y.v end }
         local x, y = setmetatable({ v = a }, M), setmetatable({ v = b }, M) return x <= y and c * x or 9",
    ] {
        assert_as_in_lua(body);
    }
}

#[test]
fn seeded_random_functions_are_as_in_lua() {
    for seed in 0..200 {
        assert_as_in_lua(&programs::random_body(&mut Dice::new(seed)));
    }
}

#[test]
fn seeded_random_functions_are_as_in_lua_on_the_gpu() {
    for seed in 200..216 {
        let call = format!("(function(a, b, c)\n{}\nend)(a, b, c)", programs::random_body(&mut Dice::new(seed)));
        let [columns, wgsl] = conformance::misses(&call, &call, &cases(), 1e-4);
        assert!(columns.is_empty() && wgsl.is_empty(), "{call}: columns miss {columns:?}, and WGSL {wgsl:?}");
    }
}

/// What four particles draw.
fn four(body: &str) -> Vec<Seen> {
    seen(&mut started(&format!("e:emitter('a', {{ burst = 4 }}, function(p, fx) {body} end)")))
}

fn sizes(size: &str) -> Vec<f32> {
    four(&format!("quad {{ pos = p.origin, size = {size} }}")).iter().map(|seen| seen.extent.x).collect()
}

#[test]
fn the_zero_of_above_and_below_is_false() {
    assert_eq!(sizes("1 + (below(p.index, 1) or above(p.index, 2))"), [2.0, 1.0, 1.0, 2.0]);
    assert_eq!(sizes("(function(hot) return hot and 5 or 6 end)(above(p.index, 1))"), [6.0, 6.0, 5.0, 5.0]);
    assert_eq!(sizes("not above(1, 2) and when(p.index < 2, 3, 4)"), [3.0, 3.0, 4.0, 4.0]);
    assert_eq!(sizes("(above(p.index, 1) * 1 or 9) + 1"), [1.0, 1.0, 2.0, 2.0]);
    let mut engine = started(
        "function e.draw() local hot = above(1, 2) quad { pos = vec3(hot and 1 or 2, below(2, 1) or 3, hot) } end",
    );
    assert_eq!(positions(&mut engine), [Vec3::new(2.0, 3.0, 0.0)]);
}

#[test]
fn a_palette_is_indexed_by_a_formula_and_a_missing_index_takes_the_nearest() {
    let colors = |index: &str| -> Vec<Vec3> {
        let body = format!("quad {{ pos = p.origin, color = ({{ '#f00', rgb(0, 255, 0), '#0000ff' }})[{index}] }}");
        four(&body).iter().map(|seen| seen.color).collect()
    };
    assert_eq!(colors("p.index % 3 + 1"), [Vec3::X, Vec3::Y, Vec3::Z, Vec3::X]);
    assert_eq!(colors("p.index * 1.8"), [Vec3::X, Vec3::Y, Vec3::Z, Vec3::Z]);
    assert!(colors("math.random(1, 3)").iter().all(|color| Vec3::AXES.contains(color)));
}

#[test]
fn a_branch_draws_for_its_own_particles_with_its_own_texture_and_blend() {
    let drawn = four(
        "if p.index == 0 then return end
         quad { pos = p.origin, texture = texture(p.index < 2 and 'dot.png' or 'ring.png'), blend = p.index == 3 and 'add' or nil }
         if p.index == 2 then line { from = p.origin, to = vec3(1, 0, 0), alpha_to = 1 } end",
    );
    let mut found: Vec<_> = drawn.iter().map(|seen| (seen.index, seen.texture.as_deref())).collect();
    found.sort();
    assert_eq!(found, [(1, Some("dot.png")), (2, None), (2, Some("ring.png")), (3, Some("ring.png"))]);
}

#[test]
fn a_ribbons_function_and_a_texture_function_branch_on_every_renderer() {
    let mut engine = started(
        "local halves = texture(function(px)
           if px.uv.x < 0.5 then return '#ff0000' elseif px.uv.y < 0.5 then return '#00ff00', 0 end
           return '#0000ff'
         end)
         e:emitter('a', { burst = 2 }, function(p)
           if p.index == 1 then
             quad { space = 'screen', segments = 2, texture = halves, pos = function(uv) return uv * (uv.x > 2 and 1 or 64) end }
           end
         end)",
    );
    for picture in Screen::new().shoot_each(&mut engine, &mizzle::View::flat([64, 64])) {
        let colors = [(8, 8), (56, 8), (56, 56)].map(|(x, y)| picture.get_pixel(x, y).0);
        assert_eq!(colors, [[255, 0, 0], [0; 3], [0, 0, 255]]);
    }
}

#[test]
fn state_and_actions_follow_their_branches() {
    let mut engine = started(
        "e:emitter('marks', { life = 9, attrs = { big = false } }, function(p) quad { pos = p.origin, size = p.big and 2 or 1 } end)
         e:emitter('a', {
           burst = 3, life = 9,
           init = function(p) p.state.done = false if p.index == 0 then p.state.n = 10 else p.state.n = 0 end end,
           update = function(p)
             if p.state.done then return end
             p.state.n += 1
             if p.index == 2 then p:kill() return end
             if p.state.n >= 12 then
               p.state.done = true
               p:event(p.index == 0 and 'first' or 'second')
               p:emit('marks', { pos = vec3(p.index, 0, 0), big = p.index > 0 })
             end
           end,
         }, function(p) quad { pos = vec3(p.state.n, p.state.done and 1 or 0, 0) } end)",
    );
    assert_eq!(run(&mut engine, 1.0, 60.0), ["first", "second"]);
    assert_eq!(
        seen_of(&mut engine, "a").iter().map(|seen| seen.pos).collect::<Vec<_>>(),
        [Vec3::new(12.0, 1.0, 0.0); 2]
    );
    let marks = seen_of(&mut engine, "marks");
    assert_eq!(marks.iter().map(|seen| (seen.pos.x, seen.extent.x)).collect::<Vec<_>>(), [(0.0, 1.0), (1.0, 2.0)]);
}

#[test]
fn params_and_state_are_tested_as_they_change() {
    let (mut engine, handle) = play(
        "params = { k = 1 }, state = { on = false }",
        "function e.update(fx) fx.state.on = fx.time > 0.5 end
         e:emitter('a', { burst = 1, life = 9 }, function(p, fx)
           quad { pos = vec3(fx.params.k == 1 and 1 or 2, fx.state.on and 1 or 0, 0) }
         end)",
    );
    engine.update(0);
    assert_eq!(positions(&mut engine), [Vec3::X]);
    engine.instance(handle).set_param("k", 3).unwrap();
    run(&mut engine, 1.0, 10.0);
    assert_eq!(positions(&mut engine), [Vec3::new(2.0, 1.0, 0.0)]);
}

#[test]
fn a_vec2_stays_two_dimensional() {
    let options = "params = { v = vec2(2, 2.5) }, state = { v = vec2(2, 2.5) }";
    let mut values =
        vec!["vec2(2, 2.5)", "fx.params.v", "fx.state.v", "mix(vec2(2, 2.5), 9, 0)", "fx.screen * 0 + vec2(2, 2.5)"];
    for frame in [
        "function e.draw(fx) # end",
        "e:emitter('a', { burst = 1, attrs = { v = vec2(2, 2.5) }, init = function(p) p.state.v = p.v end }, function(p, fx) # end)",
    ] {
        for value in &values {
            let call = format!(
                "local v = {value} quad {{ pos = v * 2 - 1 + vec3(0, 0, 7), size = length(v * 2 - 1), alpha = type(v) == 'vector' and 1 }}"
            );
            let (mut engine, _) = play(options, &frame.replace('#', &call));
            engine.update(0);
            assert_quiet(&engine);
            let drawn = seen(&mut engine).remove(0);
            assert_eq!((drawn.pos, drawn.extent.x), (Vec3::new(3.0, 4.0, 7.0), 5.0), "{value}");
        }
        values.extend(["p.v", "p.state.v"]);
    }
}

#[test]
fn a_vec2_of_state_takes_the_z_that_update_gives_it() {
    let mut engine = started(
        "e:emitter('a', { burst = 1, life = 9, init = function(p) p.state.v = vec2(1, 1) end,
           update = function(p, fx, dt) p.state.v += vec3(0, 0, dt) end }, function(p) quad { pos = p.state.v } end)",
    );
    run(&mut engine, 2.0, 10.0);
    assert_at(positions(&mut engine)[0], [1.0, 1.0, 2.0]);
}

#[test]
fn a_helper_serves_callbacks_and_traces_from_a_module_and_prints_once() {
    let module = "local calls = {} print('loaded') return function(x) if x > 1 then return 5 end return x end";
    let body = "local limit = require 'lib/limit'
                function e.draw() quad { pos = vec3(require('lib/limit')(3), 0, 0) } end
                e:emitter('a', { burst = 3 }, function(p) quad { pos = vec3(limit(p.index), 0, 0) } end)";
    let mut engine = engine(&[("test", &effect("", body)), ("lib/limit", module)]);
    engine.play("test").unwrap();
    engine.update(0);
    assert_eq!(positions(&mut engine).iter().map(|pos| pos.x).collect::<Vec<_>>(), [0.0, 1.0, 5.0, 5.0]);
    assert_told(&mut engine, "loaded");
}

#[test]
fn a_scratch_variable_and_a_cache_of_the_top_level_are_allowed() {
    let mut engine = started(
        "local size, squares = nil, {}
         local function square(n) squares[n] = squares[n] or n * n return squares[n] end
         function e.update() square(3) end
         e:emitter('a', { burst = 2 }, function(p)
           if p.index == 0 then size = 1 else size = 6 end
           quad { pos = p.origin, size = size + square(2) - 1 }
         end)",
    );
    assert_eq!(seen(&mut engine).iter().map(|seen| seen.extent.x).collect::<Vec<_>>(), [4.0, 9.0]);
}

#[test]
fn a_global_of_one_file_hides_a_built_in_in_the_others() {
    let body = "require 'lib/own' function e.draw() quad { pos = curl(1) } end
                e:emitter('a', { burst = 1 }, function(p) quad { pos = curl(2) } end)";
    let mut engine = engine(&[("test", &effect("", body)), ("lib/own", "function curl(x) return vec3(x, 0, 0) end")]);
    engine.play("test").unwrap();
    engine.update(0);
    assert_eq!(positions(&mut engine), [Vec3::X * 2.0, Vec3::X]);
}

#[test]
fn editing_a_number_or_a_colour_in_a_branch_compiles_no_shader() {
    let source = |[limit, low, high]: [f32; 3], color: &str| {
        let body = format!(
            "e:emitter('a', {{ burst = 4, life = 9 }}, function(p)
               local size, color = {low}, '#ffffff'
               if p.index < {limit} then size, color = {high}, '{color}' elseif p.index < 2 then return end
               quad {{ pos = p.origin, size = size, color = color }}
             end)"
        );
        effect("", &body)
    };
    let (mut engine, _, save) = rewritten(&source([2.0, 1.0, 1.0], "#ffffff"));
    let (mut screen, view) = (Screen::new(), looking_at(Vec3::ZERO));
    engine.update(0);
    let (before, shaders) = (screen.shoot(&mut engine, &view), screen.renderer.stats().shaders_compiled);
    save(&mut engine, &source([3.0, 0.5, 2.0], "#ff0000"));
    assert!(screen.shoot(&mut engine, &view) != before);
    assert_eq!(screen.renderer.stats().shaders_compiled, shaders);
}

#[test]
fn a_hundred_independent_ifs_fit_a_shader() {
    let ifs: String =
        (0..100).map(|bit| format!("if hash(p.index + {bit}) > 0.5 then n += 1 color = '#{bit:06}' end\n")).collect();
    let drawn = four(&format!("local n, color = 0, '#fff' {ifs} quad {{ pos = vec3(n, 0, 0), color = color }}"));
    assert!(drawn.len() == 4 && drawn.iter().all(|seen| (30.0..70.0).contains(&seen.pos.x)));
}

#[test]
fn what_a_callback_reads_is_ready_however_it_is_spelt() {
    for spelling in ["fx.#", "fx[ \"#\" ]", "fx. #", "fx[('X#'):sub(2)]"] {
        let [past, signals] = ["past", "signals"].map(|name| spelling.replace('#', name));
        let reader = format!(
            "function e.update(fx) if fx.time > 0.99 then fx.state.at = vec3({past}(0.5).origin.x, {signals}.heat, 0) end end
             function e.draw(fx) quad {{ pos = fx.state.at }} end"
        );
        let writer = effect("", "function e.update(fx) fx:signal('heat', 3) end");
        let mut engine = engine(&[("reader", &effect("", &reader)), ("writer", &writer)]);
        let handle = engine.play("reader").unwrap();
        engine.play("writer").unwrap();
        for frame in 0..=60 {
            engine.instance(handle).set_origin([frame as f32, 0.0, 0.0]);
            engine.update(if frame == 0 { 0.0 } else { 1.0 / 60.0 });
        }
        assert_at(positions(&mut engine)[0], [30.0, 3.0, 0.0]);
    }
}

#[test]
fn only_code_keeps_an_instance_from_being_culled_in_fog() {
    let mut view = looking_at(Vec3::Z * 90.0);
    view.fog = Some(Fog::linear([1.0; 3], 0.0, 9.0));
    for (extra, is_drawn) in
        [("--[[ fog = false, fx.past, curl = 1 ]]", false), ("fog = false", true), ("['f' .. 'og'] = false", true)]
    {
        let body = format!("e:emitter('a', {{ burst = 1 }}, function(p) quad {{ pos = p.origin, {extra} }} end)");
        let (mut engine, _) = play("radius = 1", &body);
        engine.update(0);
        assert_eq!(seen_in(&mut engine, &view).iter().any(|seen| matches!(seen.shape, Shape::Quad { .. })), is_drawn);
    }
}

#[test]
fn comments_spacing_and_encodings_change_nothing() {
    let words = "local pick = function ( x ) if x < 1 then return 'é' elseif x == 1 then return [[b]] end return 'c' end \
                 e : emitter ( 'a' , { burst = 3 } , function ( p ) local t = { } t [ pick ( p . index ) ] = 1 \
                 quad { pos = vec3 ( t . b or 0 , # pick ( p . index ) , 0 ) } end )";
    for gap in [" ", "\t", " --[==[ if ]] é\n end ]==] ", " -- return \r\n", "\x0c", " -- a\r "] {
        let body = words.replace(' ', gap).replace(&format!("{gap}("), "(");
        assert_eq!(positions(&mut started(&body)), [Vec3::Y * 2.0, Vec3::new(1.0, 1.0, 0.0), Vec3::Y], "{gap:?}");
    }
}

#[test]
fn nesting_has_a_limit_that_a_small_stack_can_meet() {
    let forms = [
        ("(", "p.t", ")"),
        ("{", "p.t", "}"),
        ("p.t > 1 and (", "p.t", ")"),
        ("", "p.t", " + 1"),
        ("", "p.t", " or 1"),
        ("not ", "p.t", ""),
        ("if p.t > 1 then 1 else ", "p.t", ""),
        ("(function() if p.t then return ", "p.t", " end end)()"),
    ];
    let check = move || {
        for (depth, (open, middle, close)) in
            [20, 45, 190, 490, 990, 5000].into_iter().flat_map(|depth| forms.map(|form| (depth, form)))
        {
            let nested = format!("{}{middle}{}", open.repeat(depth), close.repeat(depth));
            let (engine, _) = play("", &format!("e:emitter('a', {{}}, function(p)\nlocal x = {nested} end)"));
            let told: Vec<_> = engine.problems().map(|told| (told.line, told.to_string().contains("limit"))).collect();
            let is_refused = told == [(Some(3), true)];
            assert!(
                if told.is_empty() { depth < 1000 } else { is_refused && depth > 20 },
                "{open}{close} × {depth}: {told:?}"
            );
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(check).unwrap().join().unwrap();
}
