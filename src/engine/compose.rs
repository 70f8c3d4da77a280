//! Gathers what is playing into a [`Frame`].

use std::cmp::Ordering;
use std::sync::Arc;

use super::Engine;
use super::direct::add_direct;
use super::effect::{Effect, note_signals, oldest_age};
use super::instance::Instance;
use super::loaded::Variant;
use super::part::{MOST_DATA, Part, Rank};
use super::rota::Usage;
use super::turn::Turn;
use crate::formula::inputs::World;
use crate::frame::{Content, Draw, Frame, Group, Span};
use crate::primitive::Primitive;
use crate::script::{Sort, with_stack};
use crate::view::{View, Viewpoint};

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
        let layer = |effect: &Effect| effect.loaded.as_ref().map_or(0.0, |loaded| loaded.script.declaration.layer);
        order.sort_by(|a, b| layer(a).total_cmp(&layer(b)).then_with(|| a.name.cmp(&b.name)));

        let (mut draws, mut fills, mut direct) = (Vec::new(), Vec::new(), 0);
        self.surveyor.begin_frame();
        let rota = &mut self.frame_rota;
        rota.begin_round(self.services.limits.deadline);
        for effect in order {
            let mut part = Part { layer: layer(effect), ..Part::default() };
            effect.frames.usage = Usage::default();
            let usage = effect.take_turn(rota.allowance(&effect.frames), &mut self.services, |instances, turn| {
                viewpoint.share(&mut turn.shared);
                instances
                    .iter_mut()
                    .filter(|instance| instance.has_started())
                    .for_each(|instance| instance.refresh_params(turn));
                add_emitters(instances, turn, &mut frame, &mut part);
                add_direct(instances, turn, &mut frame, &mut part, direct, &mut self.surveyor);
            });
            rota.charge(&mut effect.frames, usage);
            let is_to_blame = rota.close(&mut effect.frames);
            effect.note_overload(1, is_to_blame, &mut self.services);
            // Only now does the source hold the textures that `draw` has just named.
            let Some(source) = effect.loaded.as_ref().map(|loaded| &loaded.source) else { continue };
            effect.output.draw_calls = part.contents.iter().map(|(_, content)| count_batches(content, &frame)).sum();
            let contents = part.contents.into_iter();
            draws.extend(contents.map(|(rank, content)| (rank, Draw { source: source.clone(), content })));
            fills.extend(part.fills.into_iter().map(|fill| fill.with_source(source)));
            effect.output.direct = part.direct;
            direct += part.direct;
        }
        draws.sort_by(drawing_order);
        frame.draws.extend(draws.into_iter().map(|(_, draw)| draw));
        self.flashes.tame(&mut frame, fills, self.time);
        frame
    }
}

fn drawing_order((a_rank, a): &(Rank, Draw), (b_rank, b): &(Rank, Draw)) -> Ordering {
    let is_unpooled = |draw: &Draw| draw.content.pool().is_none();
    (a_rank.screen.cmp(&b_rank.screen))
        .then(a_rank.layer.total_cmp(&b_rank.layer))
        .then(is_unpooled(a).cmp(&is_unpooled(b)))
        .then_with(|| a.source.effect.cmp(&b.source.effect))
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
    let mut members = Vec::with_capacity(instances.len());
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
            let row_len = trace.row.len();
            let attrs: usize = members.iter().map(|instance| instance.births[index].attr_count()).sum();
            if frame.data.len() + row_len * members.len() + attrs > MOST_DATA {
                turn.warn(&format!("the instances of `{}` hold too much data to be drawn", emitter.name));
                continue;
            }

            let rows = frame.data.len();
            frame.data.resize(rows + row_len * members.len(), 0.0);
            let (first_span, mut particles) = (frame.spans.len(), 0);
            for (slot, instance) in members.iter().enumerate() {
                if !turn.has_time_for(trace.row.cost()) {
                    break;
                }
                instance.write_row(&trace.row, &frame.world, turn, &mut frame.data[rows + slot * row_len..]);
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
                emitter: Some(emitter.name.clone()),
                trace: trace.clone(),
                spans,
                rows,
                particles,
                essential: emitter.essential,
                segments: None,
            });
            for (call, screen) in trace.calls.iter().map(|call| call.style.screen).enumerate() {
                let rank = Rank { screen, layer: emitter.layer };
                if emitter.sort == Sort::Never {
                    part.contents.push((rank, Content::Call { group, call }));
                } else if trace.calls[..call].iter().all(|earlier| earlier.style.screen != screen) {
                    let pool = (emitter.sort == Sort::Scene).then_some(emitter.layer.to_bits());
                    part.contents.push((rank, Content::Sorted { group, screen, pool }));
                }
            }
        }
    }
}
