//! Takes the context over from the host, whatever state it is in, and hands it back.

use glow::HasContext;

use super::context::Capabilities;

/// Of the fixed-function pipeline, for which glow has no names.
const ALPHA_TEST: u32 = 0x0BC0;
const POLYGON_STIPPLE: u32 = 0x0B42;
/// WebGL's own.
const UNPACK_FLIP_Y: u32 = 0x9240;
const UNPACK_PREMULTIPLY_ALPHA: u32 = 0x9241;

/// Each switch that affects drawing, and how the renderer wants it.
fn switches(capabilities: &Capabilities) -> impl Iterator<Item = (u32, bool)> {
    let everywhere = [
        glow::CULL_FACE,
        glow::POLYGON_OFFSET_FILL,
        glow::RASTERIZER_DISCARD,
        glow::SAMPLE_ALPHA_TO_COVERAGE,
        glow::SAMPLE_COVERAGE,
        glow::SCISSOR_TEST,
        glow::STENCIL_TEST,
    ];
    let desktop = [
        glow::COLOR_LOGIC_OP,
        glow::POLYGON_SMOOTH,
        glow::PRIMITIVE_RESTART,
        glow::SAMPLE_ALPHA_TO_ONE,
        glow::SAMPLE_MASK,
    ];
    let desktop = desktop.into_iter().chain(glow::CLIP_DISTANCE0..=glow::CLIP_DISTANCE7);
    let old = [ALPHA_TEST, POLYGON_STIPPLE].into_iter().filter(|_| capabilities.is_compatibility);
    let off = everywhere.into_iter().chain(desktop.filter(|_| !capabilities.is_es)).chain(old);
    off.map(|switch| (switch, false)).chain([(glow::BLEND, true), (glow::DEPTH_TEST, true)])
}

/// The same for how pixels are read from memory.
fn unpacking(capabilities: &Capabilities) -> impl Iterator<Item = (u32, i32)> {
    let own: &[u32] = match capabilities.is_es {
        false => &[glow::UNPACK_SWAP_BYTES],
        true if cfg!(target_family = "wasm") => &[UNPACK_FLIP_Y, UNPACK_PREMULTIPLY_ALPHA],
        true => &[],
    };
    let zero = [glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::UNPACK_SKIP_PIXELS].iter().chain(own);
    zero.map(|&setting| (setting, 0)).chain([(glow::UNPACK_ALIGNMENT, 4)])
}

unsafe fn set_switch(gl: &glow::Context, switch: u32, on: bool) {
    if on { gl.enable(switch) } else { gl.disable(switch) }
}

struct UniformSlot {
    buffer: Option<glow::Buffer>,
    start: i32,
    /// 0 if the whole buffer is bound.
    size: i32,
}

pub(super) struct Saved {
    /// Those that the renderer changed, as they were.
    switches: Vec<(u32, bool)>,
    unpacking: Vec<(u32, i32)>,
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    buffers: [(u32, Option<glow::Buffer>); 3],
    uniform_slots: [UniformSlot; 2],
    active_texture: u32,
    units: Vec<(Option<glow::Texture>, Option<glow::Sampler>)>,
    blend_factors: [u32; 4],
    blend_equations: [u32; 2],
    color_mask: [bool; 4],
    depth_mask: bool,
    depth_function: u32,
    polygon_modes: [i32; 2],
    viewport: [i32; 4],
}

impl Saved {
    /// `units` is how many texture units will be used.
    pub(super) unsafe fn take_over(
        gl: &glow::Context,
        capabilities: &Capabilities,
        units: u32,
        keeps_scissor: bool,
    ) -> Saved {
        let mut saved = Saved::read(gl, units);
        let taken = switches(capabilities).filter(|&(switch, _)| !keeps_scissor || switch != glow::SCISSOR_TEST);
        for (switch, wanted) in taken.filter(|&(switch, wanted)| gl.is_enabled(switch) != wanted) {
            saved.switches.push((switch, !wanted));
            set_switch(gl, switch, wanted);
        }
        for (setting, wanted) in unpacking(capabilities) {
            let found = gl.get_parameter_i32(setting);
            if found != wanted {
                saved.unpacking.push((setting, found));
                gl.pixel_store_i32(setting, wanted);
            }
        }
        if !capabilities.is_es {
            gl.get_parameter_i32_slice(glow::POLYGON_MODE, &mut saved.polygon_modes);
            gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
        }
        gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
        gl.blend_equation_separate(glow::FUNC_ADD, glow::FUNC_ADD);
        gl.color_mask(true, true, true, true);
        gl.depth_mask(false);
        saved
    }

    unsafe fn read(gl: &glow::Context, units: u32) -> Saved {
        let word = |name| gl.get_parameter_i32(name) as u32;
        let active_texture = word(glow::ACTIVE_TEXTURE);
        let mut viewport = [0; 4];
        gl.get_parameter_i32_slice(glow::VIEWPORT, &mut viewport);
        let buffers = [
            (glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING),
            (glow::UNIFORM_BUFFER, glow::UNIFORM_BUFFER_BINDING),
            (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING),
        ];
        let uniform_slot = |slot| UniformSlot {
            buffer: std::num::NonZeroU32::new(gl.get_parameter_indexed_i32(glow::UNIFORM_BUFFER_BINDING, slot) as u32)
                .map(glow::NativeBuffer),
            start: gl.get_parameter_indexed_i32(glow::UNIFORM_BUFFER_START, slot),
            size: gl.get_parameter_indexed_i32(glow::UNIFORM_BUFFER_SIZE, slot),
        };
        let unit = |unit: u32| {
            gl.active_texture(glow::TEXTURE0 + unit);
            (gl.get_parameter_texture(glow::TEXTURE_BINDING_2D), gl.get_parameter_sampler(glow::SAMPLER_BINDING))
        };
        Saved {
            switches: Vec::new(),
            unpacking: Vec::new(),
            program: gl.get_parameter_program(glow::CURRENT_PROGRAM),
            vertex_array: gl.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING),
            buffers: buffers.map(|(target, binding)| (target, gl.get_parameter_buffer(binding))),
            uniform_slots: [0, 1].map(uniform_slot),
            active_texture,
            units: (0..units).map(unit).collect(),
            blend_factors: [glow::BLEND_SRC_RGB, glow::BLEND_DST_RGB, glow::BLEND_SRC_ALPHA, glow::BLEND_DST_ALPHA]
                .map(word),
            blend_equations: [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA].map(word),
            color_mask: gl.get_parameter_bool_array(glow::COLOR_WRITEMASK),
            depth_mask: gl.get_parameter_bool(glow::DEPTH_WRITEMASK),
            depth_function: word(glow::DEPTH_FUNC),
            polygon_modes: [0; 2],
            viewport,
        }
    }

    pub(super) unsafe fn restore(self, gl: &glow::Context, capabilities: &Capabilities) {
        self.switches.into_iter().for_each(|(switch, on)| set_switch(gl, switch, on));
        self.unpacking.into_iter().for_each(|(setting, value)| gl.pixel_store_i32(setting, value));
        // One that the host had deleted went when it was unbound.
        gl.use_program(self.program.filter(|&program| gl.is_program(program)));
        gl.bind_vertex_array(self.vertex_array);
        for (slot, UniformSlot { buffer, start, size }) in (0..).zip(self.uniform_slots) {
            if size > 0 {
                gl.bind_buffer_range(glow::UNIFORM_BUFFER, slot, buffer, start, size);
            } else {
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, slot, buffer);
            }
        }
        self.buffers.into_iter().for_each(|(target, buffer)| gl.bind_buffer(target, buffer));
        for (unit, (texture, sampler)) in (0..).zip(self.units) {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, texture);
            gl.bind_sampler(unit, sampler);
        }
        gl.active_texture(self.active_texture);

        let [source, target, source_alpha, target_alpha] = self.blend_factors;
        gl.blend_func_separate(source, target, source_alpha, target_alpha);
        gl.blend_equation_separate(self.blend_equations[0], self.blend_equations[1]);
        let [red, green, blue, alpha] = self.color_mask;
        gl.color_mask(red, green, blue, alpha);
        gl.depth_mask(self.depth_mask);
        gl.depth_func(self.depth_function);
        let [x, y, width, height] = self.viewport;
        gl.viewport(x, y, width, height);
        if !capabilities.is_es {
            gl.polygon_mode(glow::FRONT_AND_BACK, self.polygon_modes[0] as u32);
        }
        if capabilities.is_compatibility {
            gl.polygon_mode(glow::BACK, self.polygon_modes[1] as u32);
        }
    }
}
