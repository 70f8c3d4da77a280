//! One view, drawn in parts.

use std::ops::Range;

use glam::Vec3;
use mizzle::{Engine, View};

use crate::support::pictures::{assert_color, centre};
use crate::support::screen::Screen;
use crate::support::*;

fn part(layers: Range<f64>, groups: u32) -> View {
    let mut view = looking_at(Vec3::ZERO);
    (view.layers, view.groups) = (layers, groups);
    view
}

fn emitters(engine: &mut Engine, view: &View) -> Vec<String> {
    seen_in(engine, view).into_iter().map(|seen| seen.emitter).collect()
}

const LAYERED: &str = "e:emitter('under', { burst = 1, layer = -1 }, function(p) quad { pos = p.origin, size = 99, color = '#ff0000' } end)
    e:emitter('over', { burst = 1, layer = 1 }, function(p) quad { pos = p.origin, size = 99, color = '#0000ff' } end)
    function e.draw(fx) fx.state.draws = (fx.state.draws or 0) + 1 quad { pos = vec3(fx.state.draws, -50, 0) } end";

#[test]
fn ranges_of_layers_share_out_the_whole_and_draw_runs_in_its_own_alone() {
    let mut engine = started(LAYERED);
    let parts = [f64::NEG_INFINITY..0.0, 0.0..1.0, 1.0..f64::INFINITY].map(|layers| part(layers, !0));
    assert_eq!(parts.map(|view| emitters(&mut engine, &view)), [["under"], [""], ["over"]]);
    assert_eq!(seen_of(&mut engine, "")[0].pos.x, 2.0);
}

#[test]
fn groups_and_hiding_reach_children_and_stop_no_signal() {
    let child =
        effect("", "function e.update(fx) fx:signal('s', 1) end function e.draw(fx) quad { pos = fx.origin } end");
    let mut engine = engine(&[("child", &child), ("parent", &effect("", "function e.init(fx) fx:play('child') end"))]);
    let [first, second] = [(); 2].map(|()| engine.play("parent").unwrap());
    engine.instance(second).set_group(3).set_origin(Vec3::X);
    engine.update(0.1);
    let mut shown =
        |groups| seen_in(&mut engine, &part(0.0..1.0, groups)).iter().map(|seen| seen.pos.x).collect::<Vec<_>>();
    assert_eq!([shown(1), shown(8), shown(9), shown(6)], [&[0.0][..], &[1.0], &[0.0, 1.0], &[]]);
    engine.instance(first).set_visible(false);
    assert_eq!(positions(&mut engine), [Vec3::X]);
    run(&mut engine, 2.0, 10.0);
    assert_eq!(engine.signal_of(first, "s"), 1.0);
    engine.instance(first).set_visible(true);
    assert_eq!(seen(&mut engine).len(), 2);
}

#[test]
fn wgpu_keeps_the_parts_of_one_view_apart_in_one_submit() {
    let pictures = Screen::new().shoot_all(&mut started(LAYERED), &[part(-1.0..0.0, 1), part(1.0..2.0, 1)]);
    assert_color(centre(&pictures[0]), [255, 0, 0]);
    assert_color(centre(&pictures[1]), [0, 0, 255]);
}

#[test]
fn the_parts_of_a_view_share_one_flash_limit() {
    let strobe = |layer| {
        let body = format!("function e.draw(fx) if fx.ticks % 24 == {layer} * 8 then fill {{}} end end");
        effect(&format!("layer = {layer}"), &body)
    };
    let mut engine = engine(&[("a", &strobe(0)), ("b", &strobe(1)), ("c", &strobe(2))]);
    ["a", "b", "c"].iter().for_each(|name| _ = engine.play(name).unwrap());
    let is_lit = |_| {
        engine.update(1.0 / 60.0);
        [0.0, 1.0, 2.0].map(|layer| seen_in(&mut engine, &part(layer..layer + 1.0, !0)).len()) != [0; 3]
    };
    let frames: Vec<bool> = (0..240).map(is_lit).collect();
    let flashes = |second: &[bool]| second.windows(2).filter(|pair| !pair[0] && pair[1]).count();
    assert_eq!(frames.windows(60).map(flashes).max(), Some(3));
}

#[test]
fn a_split_makes_a_step_of_the_layers_on_each_side() {
    let view = part(f64::NEG_INFINITY..f64::INFINITY, u32::MAX);
    for (split, steps) in [(None, (1, 1)), (Some(-50.0), (0, 1)), (Some(0.0), (1, 2))] {
        let mut screen = Screen::with(|options| options.split_layer = split);
        let picture = screen.shoot(&mut started(LAYERED), &view);
        assert_eq!((screen.renderer.steps_before_split(&view), screen.renderer.step_count(&view)), steps);
        assert!(!screen.renderer.has_solids(&view));
        assert_eq!(picture, Screen::new().shoot(&mut started(LAYERED), &view));
    }
}
