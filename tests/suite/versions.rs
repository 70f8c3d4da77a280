//! Each version of wgpu draws the same storm.

use glam::Vec3;

use crate::support::pictures::assert_alike;
use crate::support::screen::Screen;
use crate::support::*;

/// `$mapped` gets the bytes out of what `get_mapped_range` returns.
macro_rules! draws_the_storm {
    ($test:ident, $wgpu:ident, $module:ident, $mapped:expr $(, $newer_field:ident)?) => {
        #[test]
        fn $test() {
            use mizzle::$module::{Renderer, RendererOptions};
            let backends = $wgpu::Backends::PRIMARY.with_env();
            let descriptor =
                $wgpu::InstanceDescriptor { backends, ..$wgpu::InstanceDescriptor::new_without_display_handle() };
            let adapter = pollster::block_on($wgpu::Instance::new(descriptor).request_adapter(&Default::default()));
            let adapter = adapter.expect("no adapter; try scripts/test");
 let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
            let mut options = RendererOptions::new($wgpu::TextureFormat::Rgba8UnormSrgb);
            options.wait_for_shaders = true;
            let target = device.create_texture(&$wgpu::TextureDescriptor {
                label: None,
                size: $wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: $wgpu::TextureDimension::D2,
                format: options.color_format,
                usage: $wgpu::TextureUsages::RENDER_ATTACHMENT | $wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
                $($newer_field: None,)?
            });

            let (mut engine, view) = (weather("storm"), looking_at(Vec3::ZERO));
            run(&mut engine, 1.0, 10.0);
            let mut renderer = Renderer::new(&device, options);
            renderer.prepare(&device, &queue, &engine.frame(&view));
            assert!(renderer.stats().pipelines > 0 && renderer.take_diagnostics().is_empty());
            let mut encoder = device.create_command_encoder(&Default::default());
            let view_of_target = target.create_view(&Default::default());
            let color = $wgpu::RenderPassColorAttachment {
                view: &view_of_target,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let pass = $wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
            renderer.render(&mut encoder.begin_render_pass(&pass));

            let buffer = device.create_buffer(&$wgpu::BufferDescriptor {
                label: None,
                size: (SIZE[0] * SIZE[1] * 4).into(),
                usage: $wgpu::BufferUsages::COPY_DST | $wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            });
            let layout = $wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE[0] * 4), ..Default::default() };
            let copy = $wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(target.as_image_copy(), copy, target.size());
            queue.submit([encoder.finish()]);
            buffer.map_async($wgpu::MapMode::Read, .., Result::unwrap);
            device.poll($wgpu::PollType::wait_indefinitely()).unwrap();
            let bytes = $mapped(buffer.get_mapped_range(..)).to_vec();
            let picture = image::DynamicImage::from(image::RgbaImage::from_raw(SIZE[0], SIZE[1], bytes).unwrap());
            assert_alike(stringify!($module), &picture.into_rgb8(), &Screen::new().shoot(&mut engine, &view), 0.001);
        }
    };
}

#[cfg(feature = "wgpu-29")]
draws_the_storm!(wgpu_29_draws_the_storm, wgpu_29, wgpu_29, std::convert::identity);
draws_the_storm!(wgpu_30_draws_the_storm, wgpu, wgpu_30, Result::unwrap);
#[cfg(feature = "wgpu-31")]
draws_the_storm!(wgpu_31_draws_the_storm, wgpu_31, wgpu_31, Result::unwrap, texture_binding_view_dimension);
