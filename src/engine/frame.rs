//! Builds the [`Frame`] for one view.
//!
//! Each effect fills a [`draw_list`] from its [`emitters`] and from its `draw` callback ([`immediate`]). The lists are
//! merged in drawing order, and the [`flash_limit`] is applied last.

pub(super) mod camera_motion;
mod draw_list;
mod emitters;
pub(super) mod flash_limit;
mod immediate;

use std::cmp::Ordering;

use super::Engine;
use super::budget::time::Usage;
use super::effect::{Effect, note_signals, oldest_age};
use super::frame::draw_list::{DrawList, SortKey};
use super::frame::emitters::add_emitters;
use super::frame::immediate::add_direct;
use super::instance::Instance;
use super::instance::culling::Culler;
use crate::formula::inputs::World;
use crate::frame::{Content, Draw, Frame};
use crate::primitive::Primitive;
use crate::script::with_stack;
use crate::view::{Frustum, Selection, View, Viewpoint};

impl Engine {
    /// What `view` shows now. It runs the scripts' `draw`, and may be called for any number of
    /// views between updates.
    pub fn frame(&mut self, view: &View) -> Frame {
        with_stack(|| self.build_frame(view))
    }

    fn build_frame(&mut self, view: &View) -> Frame {
        let Some(mut viewpoint) = Viewpoint::new(view, self.space) else {
            // A window that is minimised is no mistake.
            if !view.size.contains(&0) {
                let why = "a view's matrices are singular or not finite, so it shows nothing";
                self.warn_host(why);
                self.refusal = Some(why);
            }
            let blind = Viewpoint { id: view.id, selection: Selection::of(view), ..Viewpoint::default() };
            return Frame { view: blind, ..Frame::default() };
        };
        if view.map.is_some_and(|map| !map.has_usable_tilt()) {
            self.warn_host("a map's `tilt` is in radians, and is kept from 0 to 1.3");
        }
        viewpoint.velocity =
            self.camera_motion.follow(view.id, viewpoint.eye.as_dvec3() - self.services.shift, self.services.time);
        self.sync_all_children();
        note_signals(&self.effects, &mut self.services);
        let drift = self.wind_history.drift(self.services.time, oldest_age(&self.effects));
        let mut frame = Frame {
            view: viewpoint,
            world: World { terrain: self.services.terrain.clone(), drift },
            preload_list: self.preloaded.preload_list.clone(),
            ..Frame::default()
        };

        let shows = |effect: &Effect| effect.is_playing() && effect.draws_in(&view.layers);
        let mut order: Vec<_> = self.effects.iter_mut().filter(|effect| shows(effect)).collect();
        let layer =
            |effect: &Effect| effect.compiled.as_ref().map_or(0.0, |compiled| compiled.script.declaration.layer);
        order.sort_by(|a, b| layer(a).total_cmp(&layer(b)).then_with(|| a.name.cmp(&b.name)));

        let (mut draws, mut fills, mut direct) = (Vec::new(), Vec::new(), 0);
        let culler =
            Culler { frustum: Frustum::of(&viewpoint), groups: view.groups, wind: self.services.wind.length() };
        self.fill_sampler.begin_frame();
        let budget = &mut self.frame_budget;
        budget.begin_round(self.services.limits.deadline);
        for effect in order {
            let mut list = DrawList { layer: layer(effect), ..DrawList::default() };
            effect.frames.usage = Usage::default();
            let mut culler = culler;
            if effect.uses().ignores_fog {
                culler.frustum.fog_end = f64::INFINITY;
            }
            effect.wake(|dormant, now| dormant.wake_seen(&culler, now), &mut self.services);
            let usage = effect.with_context(budget.allowance(&effect.frames), &mut self.services, |instances, cx| {
                viewpoint.share(&mut cx.shared);
                for instance in instances.iter_mut() {
                    instance.is_shown = instance.has_started()
                        && instance.controls.is_chosen_by(culler.groups)
                        && culler.sees(instance.bounding_sphere(&cx.declaration));
                    if instance.is_shown {
                        instance.unseen = 0.0;
                        instance.refresh_params(cx);
                        instance.simulate(None, cx);
                    }
                }
                add_emitters(instances, cx, &mut frame, &mut list);
                if view.layers.contains(&list.layer) {
                    add_direct(instances, cx, &mut frame, &mut list, direct, &mut self.fill_sampler);
                }
            });
            budget.charge(&mut effect.frames, usage);
            let is_to_blame = budget.close(&mut effect.frames);
            effect.note_overload(1, is_to_blame, &mut self.services);
            // Only now does the source hold the textures that `draw` has just named.
            let Some(source) = effect.compiled.as_ref().map(|compiled| &compiled.source) else { continue };
            effect.output.draw_calls = list.contents.iter().map(|(_, content)| count_batches(content, &frame)).sum();
            let contents = list.contents.into_iter();
            draws.extend(contents.map(|(key, content)| (key, Draw { source: source.clone(), content })));
            fills.extend(list.fills.into_iter().map(|fill| fill.with_source(source)));
            effect.output.direct = list.direct;
            direct += list.direct;
        }
        draws.sort_by(drawing_order);
        frame.draws.extend(draws.into_iter().map(|(_, draw)| draw));
        if view.is_flat() && self.hides_a_world_effect(&culler) {
            self.warn_host("an effect draws in the world, outside a view that has no camera: give the view a map");
        }
        self.flash_limit.apply(&mut frame, fills, self.services.time);
        frame
    }

    /// Whether one that the host has placed is out of view, and may draw in the world.
    fn hides_a_world_effect(&self, culler: &Culler) -> bool {
        let is_out_of_view = |instance: &Instance| {
            let traces = instance.variant.iter().flat_map(|variant| &variant.traces);
            let is_in_world = traces.flat_map(|trace| &trace.calls).any(|call| !call.style.screen);
            is_in_world
                && instance.event_handle == instance.handle
                && !culler.frustum.meets(instance.controls.origin, 0.0)
        };
        self.effects.iter().flat_map(|effect| &effect.instances).any(is_out_of_view)
    }
}

fn drawing_order((a_key, a): &(SortKey, Draw), (b_key, b): &(SortKey, Draw)) -> Ordering {
    let is_unpooled = |draw: &Draw| draw.content.pool().is_none();
    (a_key.screen.cmp(&b_key.screen))
        .then(a_key.layer.total_cmp(&b_key.layer))
        .then(is_unpooled(a).cmp(&is_unpooled(b)))
        .then_with(|| a.source.effect.cmp(&b.source.effect))
}

fn count_batches(content: &Content, frame: &Frame) -> usize {
    let Content::Direct(range) = content else { return 1 };
    let batch_key =
        |primitive: &Primitive| (primitive.style.texture, primitive.style.blend, primitive.style.depth_test);
    frame.direct[range.clone()].chunk_by(|a, b| batch_key(a) == batch_key(b)).count()
}
