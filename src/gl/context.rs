//! What a context can do, and whether that is enough.

use glow::HasContext;

use crate::error::Error;

pub(super) struct Capabilities {
    pub is_es: bool,
    /// Whether the fixed-function tests still exist.
    pub is_compatibility: bool,
    pub has_clip_control: bool,
    pub has_implicit_resolve: bool,
    pub compiles_in_parallel: bool,
    pub uniform_alignment: usize,
    pub largest_texture: u32,
}

impl Capabilities {
    pub(super) unsafe fn of(gl: &glow::Context) -> Result<Capabilities, Error> {
        check_version(gl)?;
        let (version, is_es) = (gl.version(), gl.version().is_embedded);
        let has = |names: [&str; 2]| names.iter().any(|name| gl.supported_extensions().contains(*name));
        let profile = if is_es { 0 } else { gl.get_parameter_i32(glow::CONTEXT_PROFILE_MASK) as u32 };
        Ok(Capabilities {
            is_es,
            is_compatibility: profile & glow::CONTEXT_COMPATIBILITY_PROFILE_BIT != 0,
            has_clip_control: (version.major, version.minor) >= (4, 5)
                || has(["GL_ARB_clip_control", "GL_EXT_clip_control"]),
            has_implicit_resolve: has([
                "GL_EXT_multisampled_render_to_texture",
                "GL_EXT_multisampled_render_to_texture2",
            ]),
            compiles_in_parallel: has(["GL_KHR_parallel_shader_compile", "GL_ARB_parallel_shader_compile"]),
            uniform_alignment: gl.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT).max(16) as usize,
            largest_texture: gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32,
        })
    }
}

fn check_version(gl: &glow::Context) -> Result<(), Error> {
    let glow::Version { major, minor, is_embedded, .. } = *gl.version();
    if (major, minor) >= if is_embedded { (3, 0) } else { (3, 3) } {
        return Ok(());
    }
    let name = if is_embedded { "OpenGL ES" } else { "OpenGL" };
    Err(Error::invalid(format!(
        "the context is {name} {major}.{minor}, and the renderer needs OpenGL 3.3 or OpenGL ES 3.0; triangles need neither"
    )))
}

pub(super) fn refusal(why: String) -> Error {
    Error::invalid(format!("OpenGL refused to make an object: {why}"))
}

/// All that the renderer calls. glow would panic at one that is missing.
#[cfg(feature = "capi")]
const FUNCTIONS: &str = "ActiveTexture AttachShader BindBuffer BindBufferBase BindBufferRange BindFramebuffer \
    BindSampler BindTexture BindVertexArray BlendEquationSeparate BlendFuncSeparate BlitFramebuffer BufferData \
    BufferSubData ColorMask CompileShader CreateProgram CreateShader DeleteBuffers DeleteFramebuffers DeleteProgram \
    DeleteSamplers DeleteShader DeleteTextures DeleteVertexArrays DepthFunc DepthMask Disable DrawBuffers \
    DrawElements DrawElementsInstanced Enable EnableVertexAttribArray FramebufferTexture2D GenBuffers GenFramebuffers \
    GenSamplers GenTextures GenVertexArrays GetBooleanv GetError GetFloatv GetFramebufferAttachmentParameteriv \
    GetIntegeri_v GetIntegerv GetProgramInfoLog GetProgramiv GetShaderInfoLog GetShaderiv GetString GetStringi \
    GetUniformBlockIndex GetUniformLocation IsEnabled IsProgram LinkProgram PixelStorei ReadBuffer \
    SamplerParameteri ShaderSource TexImage2D TexParameteri TexSubImage2D Uniform1f Uniform1i UniformBlockBinding \
    UseProgram VertexAttribDivisor VertexAttribIPointer VertexAttribPointer Viewport";

/// Loads those functions and no others, so that the tests prove the list whole.
#[cfg(feature = "capi")]
pub(crate) unsafe fn load(find: impl Fn(&std::ffi::CStr) -> *const std::ffi::c_void) -> Result<glow::Context, Error> {
    use std::ffi::{CString, c_char, c_void};

    let missing = |name: &str| Error::invalid(format!("the loader has no `gl{name}`, which the renderer needs"));
    let has = |name: &str| CString::new(format!("gl{name}")).is_ok_and(|name| !find(&name).is_null());
    if let Some(name) = ["GetString", "GetIntegerv"].into_iter().find(|name| !has(name)) {
        return Err(missing(name));
    }
    let get_string: unsafe extern "system" fn(u32) -> *const c_char =
        std::mem::transmute::<*const c_void, _>(find(c"glGetString"));
    let version = get_string(glow::VERSION);
    if version.is_null() {
        return Err(Error::invalid("no OpenGL context is current on this thread"));
    }
    // glow lists the extensions with this from version 3 on.
    let major = std::ffi::CStr::from_ptr(version).to_bytes().iter().find(|byte| byte.is_ascii_digit());
    if major >= Some(&b'3') && !has("GetStringi") {
        return Err(missing("GetStringi"));
    }
    let gl = glow::Context::from_loader_function_cstr(|name| {
        let short = name.to_str().unwrap_or_default().trim_start_matches("gl");
        let is_used = short == "PolygonMode" || FUNCTIONS.split(' ').any(|used| used == short);
        if is_used { find(name) } else { std::ptr::null() }
    });
    check_version(&gl)?;
    let on_desktop = (!gl.version().is_embedded).then_some("PolygonMode");
    FUNCTIONS.split(' ').chain(on_desktop).find(|name| !has(name)).map_or(Ok(gl), |name| Err(missing(name)))
}
