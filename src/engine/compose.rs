//! Gathers what is playing into a [`Frame`].

use std::ops::Range;
use std::sync::Arc;

use super::Engine;
use super::controls::Handle;
use super::effect::{Effect, note_signals, oldest_age};
use super::flash::Fill;
use super::instance::Instance;
use super::loaded::Variant;
use super::rota::Usage;
use super::turn::Turn;
use crate::formula::exact::Scope;
use crate::formula::inputs::World;
use crate::frame::{Content, Draw, Frame, Group, Source, Span};
use crate::primitive::{Kind, Primitive};
use crate::script::with_stack;
use crate::view::{View, Viewpoint};

/// Each covers the whole view.
const MOST_FILLS: usize = 64;
/// The most numbers in a frame's rows and attrs: what a 2048² RGBA texture holds, less the wind.
const MOST_DATA: usize = 4 * 2048 * 2000;

/// One effect's part of a frame.
#[derive(Default)]
struct Part {
    world: Vec<Content>,
    screen: Vec<Content>,
    /// Each fill's instance and place in [`Frame::direct`].
    fills: Vec<(Handle, usize)>,
}

impl Part {
    fn add(&mut self, screen: bool, content: Content) {
        if screen { &mut self.screen } else { &mut self.world }.push(content);
    }
}

impl Engine {
    /// What `view` shows now. It runs the scripts' `draw`, and may be called for any number of
    /// views between updates.
    pub fn frame(&mut self, view: &View) -> Frame {
        with_stack(|| self.compose(view))
    }

    fn compose(&mut self, view: &View) -> Frame {
        let Some(mut viewpoint) = Viewpoint::new(view, self.space) else {
            // A window that is minimised is no mistake.
            if !view.size.contains(&0) {
                self.warn_host("a view's matrices are singular or not finite, so it shows nothing");
            }
            return Frame { view: Viewpoint { id: view.id, ..Viewpoint::default() }, ..Frame::default() };
        };
        viewpoint.velocity = self.cameras.follow(view.id, viewpoint.eye.as_dvec3() - self.services.shift, self.time);
        note_signals(&self.effects, &mut self.services.signals);
        let drift = self.wind_history.drift(self.time, oldest_age(&self.effects));
        let mut frame = Frame {
            view: viewpoint,
            world: World { terrain: self.services.terrain.clone(), drift },
            ..Frame::default()
        };

        let mut order: Vec<_> = self.effects.iter_mut().filter(|effect| effect.is_playing()).collect();
        let layer =
            |effect: &Effect| effect.loaded.as_ref().map_or(0.0, |loaded| loaded.script.declaration.layer + 0.0);
        order.sort_by(|a, b| layer(a).total_cmp(&layer(b)).then_with(|| a.name.cmp(&b.name)));

        let (mut on_screen, mut fills) = (Vec::new(), Vec::new());
        let rota = &mut self.frame_rota;
        rota.begin_round(self.services.limits.deadline);
        for effect in order {
            let (first_direct, mut part) = (frame.direct.len(), Part::default());
            effect.frames.usage = Usage::default();
            let usage = effect.take_turn(rota.allowance(&effect.frames), &mut self.services, |instances, turn| {
                viewpoint.share(&mut turn.shared);
                instances
                    .iter_mut()
                    .filter(|instance| instance.has_started())
                    .for_each(|instance| instance.refresh_params(turn));
                add_emitters(instances, turn, &mut frame, &mut part);
                add_direct(instances, turn, &mut frame, &mut part);
            });
            rota.charge(&mut effect.frames, usage);
            let is_to_blame = rota.close(&mut effect.frames);
            effect.note_overload(1, is_to_blame, &mut self.services);
            // Only now does the source hold the textures that `draw` has just named.
            let Some(source) = effect.loaded.as_ref().map(|loaded| &loaded.source) else { continue };
            let draw = |content| Draw { source: source.clone(), content };
            effect.output.draw_calls =
                part.world.iter().chain(&part.screen).map(|content| count_batches(content, &frame)).sum();
            frame.draws.extend(part.world.into_iter().map(draw));
            on_screen.extend(part.screen.into_iter().map(draw));
            fills.extend(part.fills.iter().map(|&(owner, at)| fill(owner, at, source, &frame)));
            effect.output.direct = frame.direct.len() - first_direct;
        }
        frame.draws.append(&mut on_screen);
        self.flashes.tame(&mut frame, fills, self.time);
        frame
    }
}

fn fill(owner: Handle, at: usize, source: &Arc<Source>, frame: &Frame) -> Fill {
    Fill { owner, at: Some(at), source: source.clone(), primitive: frame.direct[at] }
}

fn count_batches(content: &Content, frame: &Frame) -> usize {
    let Content::Direct(range) = content else { return 1 };
    let look = |primitive: &Primitive| (primitive.style.texture, primitive.style.blend, primitive.style.depth_test);
    frame.direct[range.clone()].chunk_by(|a, b| look(a) == look(b)).count()
}

fn add_emitters(instances: &[Instance], turn: &mut Turn, frame: &mut Frame, part: &mut Part) {
    let mut variants: Vec<&Arc<Variant>> = Vec::new();
    for variant in instances.iter().filter_map(|instance| instance.variant.as_ref()) {
        if !variants.iter().any(|known| Arc::ptr_eq(known, variant)) {
            variants.push(variant);
        }
    }
    let declaration = turn.declaration.clone();
    let (mut members, mut inputs, mut values) = (Vec::with_capacity(instances.len()), Vec::new(), Vec::new());
    for (index, emitter) in declaration.emitters.iter().enumerate() {
        for variant in &variants {
            let Some(trace) = variant.traces.get(index).filter(|trace| !trace.calls.is_empty()) else { continue };
            members.clear();
            members.extend(instances.iter().filter(|instance| {
                let shares = instance.variant.as_ref().is_some_and(|own| Arc::ptr_eq(own, variant));
                shares && instance.births.get(index).is_some_and(|births| births.alive > 0) && instance.opacity() > 0.0
            }));
            if members.is_empty() {
                continue;
            }
            let row_len = trace.row_len();
            let attrs: usize = members.iter().map(|instance| instance.births[index].attr_count()).sum();
            if frame.data.len() + row_len * members.len() + attrs > MOST_DATA {
                turn.warn(&format!("the instances of `{}` hold too much data to be drawn", emitter.name));
                continue;
            }

            let rows = frame.data.len();
            frame.data.resize(rows + row_len * members.len(), 0.0);
            let (first_span, mut particles) = (frame.spans.len(), 0);
            for (slot, instance) in members.iter().enumerate() {
                if !turn.has_time_for(trace.row_cost()) {
                    break;
                }
                if row_len > 0 {
                    instance.share_with_traces(turn, &mut inputs);
                    let scope = Scope { shared: &turn.shared, params: &inputs, world: &frame.world };
                    trace.write_row(&scope, &mut values, &mut frame.data[rows + slot * row_len..]);
                }
                let seed = instance.seed_of(emitter);
                let template = Span { seed, slot: slot as u32, opacity: instance.opacity() as f32, ..Span::default() };
                instance.births[index].write_spans(instance.time, template, &mut frame.spans, &mut frame.data);
                particles += instance.births[index].alive as usize;
            }

            if particles == 0 {
                continue;
            }
            let group = frame.groups.len();
            let spans = first_span..frame.spans.len();
            frame.groups.push(Group {
                emitter: emitter.name.clone(),
                trace: trace.clone(),
                spans,
                rows,
                particles,
                essential: emitter.essential,
            });
            for (call, screen) in trace.calls.iter().map(|call| call.style.screen).enumerate() {
                if !emitter.sort {
                    part.add(screen, Content::Call { group, call });
                } else if trace.calls[..call].iter().all(|earlier| earlier.style.screen != screen) {
                    part.add(screen, Content::Sorted { group, screen });
                }
            }
        }
    }
}

fn add_direct(instances: &mut [Instance], turn: &mut Turn, frame: &mut Frame, part: &mut Part) {
    if !turn.loaded.script.has_draw() {
        return;
    }
    // Each effect draws into a list of its own, so that only the one at fault is stopped by the limit.
    let (mut drawn, mut owners) = (Vec::new(), Vec::new());
    for instance in instances.iter_mut().filter(|instance| instance.opacity() > 0.0) {
        let first = drawn.len();
        instance.draw(turn, &mut drawn);
        drawn[first..].iter_mut().for_each(|primitive| primitive.fade(instance.opacity() as f32));
        owners.resize(drawn.len(), instance.handle);
    }
    let limit = turn.services.limits.direct_primitives as usize;
    if frame.direct.len() + drawn.len() > limit {
        turn.warn(&format!(
            "all effects together are over the `direct_primitives` limit of {limit}, so some are left out"
        ));
        drawn.truncate(limit.saturating_sub(frame.direct.len()));
    }

    frame.direct.reserve(drawn.len());
    for screen in [false, true] {
        let mut run: Range<usize> = frame.direct.len()..frame.direct.len();
        let close = |run: &mut Range<usize>, part: &mut Part| {
            if run.start < run.end {
                part.add(screen, Content::Direct(std::mem::replace(run, run.end..run.end)));
            }
        };
        let shown = drawn
            .iter()
            .zip(&owners)
            .filter(|(primitive, _)| primitive.style.screen == screen && !primitive.is_transparent());
        for (primitive, &owner) in shown {
            let is_fill = primitive.style.kind == Kind::Fill;
            if is_fill && part.fills.len() >= MOST_FILLS {
                turn.warn(&format!("an effect may draw {MOST_FILLS} fills in a frame, and the rest are left out"));
                continue;
            }
            // A fill is a draw of its own, so that the flash limit can take it out.
            if is_fill {
                close(&mut run, part);
                part.fills.push((owner, frame.direct.len()));
            }
            frame.direct.push(*primitive);
            run.end += 1;
            if is_fill {
                close(&mut run, part);
            }
        }
        close(&mut run, part);
    }
}
