//! Builds the [`Frame`] for one view.
//!
//! Each effect fills a [`draw_list`] for the instances that are [`shown`], from its [`emitters`] and from its `draw`
//! callback ([`immediate`]). The lists are merged in drawing order. Then come the player's [`flash_scale`], the shared
//! [`limits`] and the [`flash_limit`](super::flash_limit). Last, the draws are cut into [`slices`] by depth.

pub(super) mod cached;
pub(super) mod camera_motion;
mod draw_list;
mod emitters;
mod flash_scale;
pub(super) mod gather;
mod immediate;
mod limits;
mod shown;
pub(super) mod slices;
pub(super) mod view_history;

use std::sync::Arc;

use super::Engine;
use super::budget::time::Usage;
use super::context::is_crowd;
use super::effect::{Effect, oldest_age};
use super::frame::draw_list::DrawList;
use super::frame::emitters::add_emitters;
use super::frame::flash_scale::Fill;
use super::frame::gather::MIN_BATCH;
use super::frame::immediate::add_direct;
use super::instance::culling::Culler;
use super::instance::{Instance, prefetch_next};
use super::signals::note_signals;
use crate::diagnostic::Diagnostic;
use crate::formula::inputs::World;
use crate::frame::{Content, Draw, Frame, SortKey};
use crate::primitive::{Primitive, SURROUNDING};
use crate::script::with_stack;
use crate::view::{Frustum, Selection, View, Viewpoint};

impl Engine {
    /// What `view` shows now. It runs the scripts' `draw`, and may be called for any number of
    /// views between updates.
    pub fn frame(&mut self, view: &View) -> Frame {
        let lit = view.follows_environment.then(|| self.environment()).flatten().map(|light| light.light(view));
        with_stack(|| self.build_frame(lit.as_ref().unwrap_or(view)))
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
        let terrain = self.terrain_for(&viewpoint, view.focus.is_some() || view.map.is_some());
        self.note_listener(&viewpoint, view.focus.is_some());
        self.begin_call();
        self.sync_all_children();
        note_signals(&self.effects, &mut self.services);
        let drift = self.wind_history.drift(self.wind_time(), oldest_age(&self.effects));
        let mut frame = Frame {
            view: viewpoint,
            world: World {
                terrain,
                drift,
                surfaces: self.services.surfaces.clone(),
                zones: self.services.zones.clone(),
            },
            preload_list: self.preloaded.preload_list.clone(),
            ..self.views.entry(view.id).or_default().memory.empty_frame()
        };

        let shows = |effect: &Effect| effect.is_playing() && effect.draws_in(&view.layers);
        let mut order: Vec<_> = self.effects.iter_mut().filter(|effect| shows(effect)).collect();
        let layer =
            |effect: &Effect| effect.compiled.as_ref().map_or(0.0, |compiled| compiled.script.declaration.layer);
        order.sort_by(|a, b| layer(a).total_cmp(&layer(b)).then_with(|| a.name.cmp(&b.name)));

        let (mut fills, mut counts, mut counted) = (Vec::new(), Vec::new(), 0);
        let mut haze = None;
        let limit = self.services.limits.direct_primitives as usize;
        let share = limit / order.iter().filter(|effect| effect.has_draw()).count().max(1);
        let culler = Culler::new(Frustum::of(&viewpoint), view.groups, self.services.wind);
        let (budget, gatherer) = (&mut self.frame_budget, &mut self.gatherer);
        budget.begin_round(self.services.limits.deadline);
        for effect in order {
            let mut list = DrawList { layer: layer(effect), ..DrawList::default() };
            effect.frames.usage = Usage::default();
            let mut culler =
                if is_crowd(effect.instance_count()) { culler.downwind(&frame.world.drift) } else { culler };
            if effect.uses().ignores_fog {
                culler.frustum.fog_end = f64::INFINITY;
            }
            effect.wake(|dormant, now| dormant.wake_seen(&culler, now), &mut self.services);
            let mut depth = None;
            let usage = effect.with_context(budget.allowance(&effect.frames), &mut self.services, |instances, cx| {
                viewpoint.share(&mut cx.shared);
                let shown = shown::choose(instances, cx, &culler, &viewpoint);
                depth = shown.iter().rev().map(|own| own.member.depth).find(|depth| *depth != SURROUNDING);
                gatherer.has_rows = shown.len() >= MIN_BATCH;
                cx.scratch.resuming.begin_frame();
                for (number, own) in shown.iter().enumerate() {
                    prefetch_next(instances, |ahead| Some(shown.get(number + ahead)?.place));
                    instances[own.place].show(&own.sighting, cx);
                    gatherer.add(&instances[own.place], own, cx, &frame);
                }
                add_emitters((instances, gatherer), cx, &mut frame, &mut list);
                gatherer.end();
                if view.layers.contains(&list.layer) || cx.uses.layers_fills {
                    add_direct(
                        (instances, &shown),
                        cx,
                        &mut frame,
                        &mut list,
                        limit.saturating_sub(counted).max(share),
                    );
                }
            });
            budget.charge(&mut effect.frames, usage);
            let is_to_blame = budget.close(&mut effect.frames);
            effect.note_overload(1, is_to_blame, &mut self.services);
            // Only now does the source hold the textures that `draw` has just named.
            let Some(source) = effect.compiled.as_ref().map(|compiled| &compiled.source) else { continue };
            effect.output.draw_calls = list.contents.iter().map(|(_, content)| count_batches(content, &frame)).sum();
            let placed = |key: SortKey| SortKey { depth: depth.filter(|_| !key.screen), ..key };
            let contents = list.contents.into_iter().map(|(key, content)| (placed(key), content));
            frame.draws.extend(contents.map(|(key, content)| Draw { source: source.clone(), content, key }));
            for fill in &mut list.fills {
                (fill.draw.source, fill.draw.key) = (source.clone(), placed(fill.draw.key));
            }
            fills.append(&mut list.fills);
            haze = list.haze.map(|haze| (haze, list.layer)).or(haze);
            effect.output.direct = list.direct;
            counts.extend((list.counted > 0).then(|| (effect.name.clone(), list.counted)));
            counted += list.counted;
        }
        frame.sort_draws();
        self.refresh_cached(&viewpoint, &frame.world);
        frame.take_cached(&self.cached_images.images);
        (frame.view.haze, frame.view.haze_layer) =
            self.views.entry(view.id).or_default().haze(haze, frame.view.selection, self.services.time);
        for (effect, allowed) in limits::limit_direct(&mut frame, &counts, limit as u32) {
            let message = format!(
                "all effects together are over the `direct_primitives` limit of {limit}, so some of this one's are left out"
            );
            let effect = self.warn_effect(&effect, &message, "an emitter draws many things far more cheaply");
            effect.into_iter().for_each(|effect| effect.output.direct = effect.output.direct.min(allowed));
        }
        if view.is_flat() && self.hides_a_world_effect(&culler) {
            self.warn_host("an effect draws in the world, outside a view that has no camera: give the view a map");
        }
        let limit = self.services.limits.mesh_triangles;
        for effect in limits::limit_triangles(&mut frame, limit) {
            let message =
                format!("all effects together are over the `mesh_triangles` limit of {limit}, so this one is thinned");
            self.warn_effect(&effect, &message, "draw fewer meshes, or simpler models");
        }
        self.make_safe(&mut frame, fills);
        self.light_finder.find(&mut frame, self.space);
        self.slice(&mut frame);
        self.views.entry(view.id).or_default().memory.note(&frame);
        frame
    }

    fn slice(&mut self, frame: &mut Frame) {
        let Some(part) = self.views.get_mut(&frame.view.id).and_then(|history| history.parts.last_mut()) else {
            return;
        };
        for (effect, added) in self.slicer.slice(frame, &mut part.slice_level) {
            self.effects[self.effect_places[&effect]].output.draw_calls += added;
        }
    }

    /// Applies the flash scale, and the limits on overdraw and on flashes.
    fn make_safe(&mut self, frame: &mut Frame, fills: Vec<Fill>) {
        let (time, limit, sampler) = (self.services.time, self.services.limits.overdraw, &mut self.coverage_sampler);
        let history = self.views.entry(frame.view.id).or_default();
        let mut part = history.take_part(frame.view.selection, time);
        let dt = (time - std::mem::replace(&mut part.time, time)) as f32;
        sampler.begin_frame();
        flash_scale::follow(&mut part.tracks, fills, time, dt);
        if self.services.flash_scale < 1.0 {
            flash_scale::dim(frame, &mut part.tracks, self.services.flash_scale, (time, dt), sampler);
        }

        let mut coverage = sampler.measure(frame, &mut part.calls, dt, limit as f32);
        let mut measure = |frame: &Frame| sampler.measure(frame, &mut part.calls.for_trial(), 0.0, limit as f32);
        let greedy = limits::limit_overdraw(frame, &coverage.areas, limit);
        frame.drop_empty_draws();
        if !greedy.is_empty() {
            coverage = measure(frame);
        }
        if self.services.limits_flashes {
            let camera = (frame.view.eye, frame.view.clip);
            let has_moved = std::mem::replace(&mut part.camera, camera) != camera;
            let around = view_history::around(&history.parts, frame.view.selection);
            let measure = has_moved.then_some(|frame: &Frame| measure(frame).layers);
            history.flashes.limit((frame, coverage.layers), (&mut part.shown, &around), time, measure);
        }
        history.parts.push(part);
        for effect in greedy {
            let message = format!(
                "all effects together cover the view more than the `overdraw` limit of {limit} times, so this one is thinned"
            );
            self.warn_effect(&effect, &message, "draw fewer or smaller primitives, or fade out those near the camera");
        }
    }

    fn warn_effect(&mut self, name: &Arc<str>, message: &str, hint: &str) -> Option<&mut Effect> {
        let effect = &mut self.effects[*self.effect_places.get(name)?];
        let warning = Diagnostic::warning(&effect.path, message).hint(hint.to_owned());
        effect.errors.problems.report(warning, &mut self.services.log);
        Some(effect)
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

fn count_batches(content: &Content, frame: &Frame) -> usize {
    let Content::Direct(range) = content else { return 1 };
    let batch_key =
        |primitive: &Primitive| (primitive.style.texture, primitive.style.blend, primitive.style.depth_test);
    frame.direct[range.clone()].chunk_by(|a, b| batch_key(a) == batch_key(b)).count()
}
