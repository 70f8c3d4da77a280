//! Decides when each cached texture is drawn again.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::engine::Engine;
use crate::engine::context::EffectContext;
use crate::engine::instance::Instance;
use crate::formula::inputs::World;
use crate::frame::{CachedImage, Content, Draw, DrawnBy, Frame, SortKey};
use crate::primitive::field::{ALPHA, COLOR};
use crate::primitive::{FIELDS, Kind, Primitive, Style};
use crate::script::Caching;
use crate::space::Space;
use crate::unique_id;
use crate::view::{View, Viewpoint};
use crate::zone::OUTSIDE;

/// Of all effects together.
const MAX_PIXELS: u32 = 1 << 23;
/// `quality` makes the wait between two drawings at most so many times as long.
const MAX_SLOWING: f64 = 8.0;

#[derive(Default)]
pub(crate) struct CachedImages {
    /// In the order to draw them.
    pub images: Vec<Arc<CachedImage>>,
    /// For each: the engine's time when it was made, and how often the clock had jumped.
    made: Vec<(f64, u64)>,
    /// Those of the frame before, while they are being replaced.
    last: Vec<(Arc<CachedImage>, (f64, u64))>,
}

impl Engine {
    pub(super) fn refresh_cached(&mut self, view: &Viewpoint, world: &World) {
        let cache = &mut self.cached_images;
        cache.last.extend(cache.images.drain(..).zip(cache.made.drain(..)));
        for effect in self.effects.iter_mut().filter(|effect| effect.is_playing()) {
            if effect.compiled.as_ref().is_none_or(|compiled| compiled.script.declaration.cached.is_empty()) {
                continue;
            }
            effect.with_context(Duration::MAX, &mut self.services, |instances, cx| {
                let is_first = |own: &&mut Instance| own.has_started() && own.placement.zone <= OUTSIDE;
                let Some(instance) = instances.iter_mut().find(is_first) else { return };
                view.share(&mut cx.shared);
                instance.refresh_params(cx);
                for caching in &cx.declaration.clone().cached {
                    cache.refresh(caching, instance, world, cx);
                }
            });
        }
        cache.last.clear();
    }
}

impl CachedImages {
    fn refresh(&mut self, caching: &Caching, instance: &Instance, world: &World, cx: &mut EffectContext) {
        let source = cx.compiled.source.clone();
        let style = Style { kind: Kind::Fill, screen: true, procedural: Some(caching.procedural), ..Style::default() };
        let traced = instance.variant.as_ref().and_then(|own| own.procedurals.get(usize::from(caching.procedural)));
        let texture = source.textures.get(usize::from(caching.texture));
        let Some((texture, trace)) = texture.zip(traced.and_then(|traced| traced.trace_for(style))) else { return };
        if self.images.iter().any(|image| Arc::ptr_eq(&image.texture, texture)) {
            return cx.warn(&format!("another effect already shares a texture as `{}`", texture.path()));
        }
        if self.images.iter().map(|image| image.size()).chain([caching.size]).map(|[x, y]| x * y).sum::<u32>()
            > MAX_PIXELS
        {
            return cx
                .warn(&format!("all cached textures together are over {MAX_PIXELS} pixels, so one is left clear"));
        }

        let services = &*cx.services;
        let now = (services.time, services.calendar.jumps);
        let wait = caching.every / services.particle_budget.quality.max(MAX_SLOWING.recip());
        let last = self.last.iter().find(|(image, _)| {
            let frame = &image.frame;
            Arc::ptr_eq(&image.texture, texture)
                && Arc::ptr_eq(&frame.groups[0].trace, &trace)
                && Arc::ptr_eq(&frame.draws[0].source, &source)
        });
        let mut kept =
            last.filter(|(_, made)| now.0 < made.0 + wait && now.1 == made.1 && !services.is_paused).cloned();
        let mut data = Vec::new();
        if kept.is_none() {
            data.resize(trace.instance_data.len(), 0.0);
            instance.write_instance_data(&trace.instance_data, instance.present(), world, cx, &mut data);
            kept = last.filter(|(image, _)| self.is_current(image, &data)).cloned();
        }
        let (image, made) = kept.unwrap_or_else(|| {
            let view = Viewpoint::new(&View::flat(caching.size), Space::default()).unwrap_or_default();
            // Holding the terrain would have the engine copy it at its next change.
            let world = if trace.reads_world { world.clone() } else { World::default() };
            let mut frame = Frame { view, world, ..Frame::default() };
            let mut fill = Primitive::new(style, [0.0; FIELDS]);
            fill.set(COLOR, &[1.0; 3]);
            fill.set(ALPHA, &[1.0]);
            let group = frame.add_procedural(&trace, &data, [(DrawnBy { slot: 0, seed: 0, index: 0 }, &fill)]);
            let (content, key) = (Content::Call { group, call: 0 }, SortKey::new(true, 0.0));
            frame.draws.push(Draw { source: source.clone(), content, key });
            frame.take_cached(&self.images);
            (
                Arc::new(CachedImage { texture: texture.clone(), version: unique_id(), frame, copy: OnceLock::new() }),
                now,
            )
        });
        self.images.push(image);
        self.made.push(made);
    }

    /// Whether drawing it again, with this instance data, would change nothing.
    fn is_current(&self, image: &CachedImage, data: &[f32]) -> bool {
        let frame = &image.frame;
        let mut sampled = self.images.iter().filter(|earlier| frame.samples(earlier.texture.id()));
        !frame.groups[0].trace.reads_world
            && frame.data.starts_with(data)
            && sampled.all(|earlier| frame.cached.iter().any(|own| own.version == earlier.version))
    }
}
