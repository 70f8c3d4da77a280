//! Lists a frame's lights, and picks those that light its particles and meshes.

use glam::Vec3;

use super::blocks::Blocks;
use super::thinning::thin;
use crate::frame::{Frame, Light, Span};
use crate::primitive::field::{COLOR, LIGHT_POS};
use crate::primitive::light;
use crate::space::Space;
use crate::srgb::to_linear;
use crate::view::lamps::{Lamp, MAX_LAMPS};

/// So many of an emitter's lights are looked at: for the lamps alone, and for a host that takes the list.
const MOST_FOR_LAMPS: usize = 32;
const MOST_FOR_HOST: usize = 4096;

#[derive(Default)]
pub(crate) struct LightFinder {
    blocks: Blocks,
    thinned: Vec<Span>,
}

impl LightFinder {
    /// If the host takes the lights, it also leaves them out of the draws.
    pub(crate) fn find(&mut self, frame: &mut Frame, space: Space) {
        let (view, mut found) = (frame.view, Vec::new());
        for draw in frame.draws.iter().filter(|draw| frame.is_light(draw)) {
            let Some(group) = draw.content.group() else { continue };
            let is_sampled = view.draws_lights && frame.groups[group].emitter.is_some();
            let (most, count) =
                (if is_sampled { MOST_FOR_LAMPS } else { MOST_FOR_HOST }, frame.groups[group].particles);
            // In halvings, so that the same ones are kept while the count wavers.
            let share = (count.div_ceil(most).next_power_of_two() as f32).recip();
            let spans = thin(frame.spans_of(group), share, 1, &mut self.thinned);
            self.blocks.visit_spans(frame, std::slice::from_ref(draw), spans, &mut |call, block| {
                for (lane, spawn) in block.each_living() {
                    let own = block.columns.primitive(lane);
                    let Some(lamp) = light::lamp(&own, &view) else { continue };
                    let far =
                        lamp.pos.distance(if view.rays.is_parallel() { view.focus - view.eye } else { Vec3::ZERO });
                    let importance = lamp.color.max_element() / (1.0 + (far / lamp.radius).powi(2));
                    let id = (u64::from(spawn.seed) << 32 | u64::from(spawn.index)) ^ (call as u64) << 26;
                    let (pos, color) =
                        (own.vec3(LIGHT_POS).into(), own.vec3(COLOR).clamp(Vec3::ZERO, Vec3::ONE).into());
                    let light = Light { id, pos, color, strength: light::strength(&own), radius: lamp.radius };
                    found.extend(view.outline(lamp.pos, lamp.radius).map(|_| (importance, light)));
                }
            });
        }
        found.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.id.cmp(&b.1.id)));
        frame.lights = found;

        let mut lamps = [Lamp::default(); MAX_LAMPS];
        for (lamp, light) in lamps.iter_mut().zip(frame.lights(MAX_LAMPS)) {
            let color = Vec3::from(light.color).map(to_linear) * light.strength;
            *lamp = Lamp { pos: Vec3::from(light.pos) - view.eye, radius: light.radius, color, unused: 0.0 };
        }
        frame.view.lamps = lamps;
        for (_, light) in &mut frame.lights {
            (light.pos, light.radius) = (space.to_host(light.pos), light.radius * space.units_per_metre() as f32);
        }
        if !view.draws_lights {
            let mut draws = std::mem::take(&mut frame.draws);
            draws.retain(|draw| !frame.is_light(draw));
            frame.draws = draws;
        }
    }
}
