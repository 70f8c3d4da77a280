//! The render passes, and where they go among Bevy's.

use std::ops::Range;

use bevy::camera::{MainPassResolutionOverride, Viewport};
use bevy::core_pipeline::core_2d::main_transparent_pass_2d;
use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::ecs::system::SystemParam;
use bevy::pbr::main_transmissive_pass_3d;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::{RenderPassDescriptor, StoreOp};
use bevy::render::renderer::{CurrentView, RenderContext};
use bevy::render::view::{ViewDepthTexture, ViewTarget};
use mizzle::wgpu_29::Renderer;

use super::{Prepared, Renderers};

pub(super) fn add(render_app: &mut SubApp) {
    let before =
        draw_below_split.after(main_opaque_pass_3d).before(main_transmissive_pass_3d).before(main_transparent_pass_3d);
    let after = draw_above_split.after(main_transparent_pass_3d);
    render_app
        .add_systems(Core3d, (before, after).in_set(Core3dSystems::MainPass))
        .add_systems(Core2d, draw_below_split.after(main_transparent_pass_2d).in_set(Core2dSystems::MainPass));
}

#[derive(SystemParam)]
struct Canvas<'w, 's> {
    renderers: Res<'w, Renderers>,
    current: Res<'w, CurrentView>,
    views: Query<
        'w,
        's,
        (
            &'static ExtractedCamera,
            &'static ViewTarget,
            &'static ViewDepthTexture,
            Option<&'static MainPassResolutionOverride>,
        ),
    >,
}

/// In 2D there is no split, so that is everything.
fn draw_below_split(canvas: Canvas, mut context: RenderContext) {
    let Some((renderer, prepared)) = canvas.prepared() else { return };
    if renderer.has_solids(&prepared.view) {
        canvas.pass(&mut context, None);
    }
    canvas.draw_steps(0..renderer.steps_before_split(&prepared.view), &mut context);
}

fn draw_above_split(canvas: Canvas, mut context: RenderContext) {
    let Some((renderer, Prepared { view, .. })) = canvas.prepared() else { return };
    canvas.draw_steps(renderer.steps_before_split(view)..renderer.step_count(view), &mut context);
}

impl Canvas<'_, '_> {
    fn prepared(&self) -> Option<(&Renderer, &Prepared)> {
        let prepared = self.renderers.prepared.get(&self.current.0)?;
        Some((self.renderers.by_kind.get(&prepared.kind)?, prepared))
    }

    fn draw_steps(&self, steps: Range<usize>, context: &mut RenderContext) {
        steps.for_each(|step| self.pass(context, Some(step)));
    }

    /// With no step, it draws the solids.
    fn pass(&self, context: &mut RenderContext, step: Option<usize>) {
        let Some((renderer, Prepared { kind, view, picture })) = self.prepared() else { return };
        let Ok((camera, target, depth, resolution)) = self.views.get(self.current.0) else { return };
        let encoder = context.command_encoder();
        if let Some(picture) = picture.as_ref().filter(|_| step.is_some()) {
            let scene = target.main_texture();
            encoder.copy_texture_to_texture(scene.as_image_copy(), picture.texture.as_image_copy(), scene.size());
        }
        let mut depth = kind.is_3d.then(|| depth.get_attachment(StoreOp::Store));
        if let Some(depth) = depth.as_mut().filter(|_| step.is_some()) {
            // Effects sample the depth, so it must be read-only.
            depth.depth_ops = None;
        }
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("mizzle"),
            color_attachments: &[Some(target.get_color_attachment())],
            depth_stencil_attachment: depth,
            ..default()
        });
        if let Some(viewport) = Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution) {
            let (corner, size) = (viewport.physical_position.as_vec2(), viewport.physical_size.as_vec2());
            pass.set_viewport(corner.x, corner.y, size.x, size.y, viewport.depth.start, viewport.depth.end);
        }
        match step {
            Some(step) => renderer.render_step(view, step, &mut pass),
            None => renderer.render_solids(view, &mut pass),
        }
    }
}
