/* The OpenGL renderer through C, in a window, with loaders that let it down. */

#define _GNU_SOURCE
#include <SDL.h>
#include <SDL_opengl.h>
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "mizzle.h"

static const char SCRIPT[] =
    "local e = effect {}\n"
    "e:emitter('a', { burst = 1 }, function(p) quad { pos = p.origin, size = 99, color = '#ff0000', soft = 1 } end)\n"
    "return e";

static const char *hidden;

static void *without_one(const char *name) { return strcmp(name, hidden) ? SDL_GL_GetProcAddress(name) : NULL; }

static void spoil_particles(GLuint shader, GLsizei count, const GLchar *const *text, const GLint *length) {
  const GLchar *nonsense = "nonsense";
  bool spoils = memmem(text[0], length[0], "gl_VertexID", 11);
  ((PFNGLSHADERSOURCEPROC)SDL_GL_GetProcAddress("glShaderSource"))(shader, count, spoils ? &nonsense : text, spoils ? NULL : length);
}

static void *with_a_bad_compiler(const char *name) {
  return strcmp(name, "glShaderSource") ? SDL_GL_GetProcAddress(name) : (void *)spoil_particles;
}

static bool says(const MizzleEngine *engine, const char *words) { return strstr(mizzle_last_error(engine), words); }

static bool draws_red(MizzleGl *gl, MizzleEngine *engine, const MizzleView *view) {
  unsigned char pixel[4];
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  assert(mizzle_gl_draw(gl, engine, view));
  glReadPixels(32, 32, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  return glGetError() == GL_NO_ERROR && pixel[0] == 255 && pixel[1] == 0;
}

int main(void) {
  assert(SDL_Init(SDL_INIT_VIDEO) == 0);
  SDL_Window *window = SDL_CreateWindow("", 0, 0, 64, 64, SDL_WINDOW_OPENGL);
  assert(!mizzle_gl_new(NULL, NULL) && says(NULL, "the loader is null"));
  assert(!mizzle_gl_new(SDL_GL_GetProcAddress, NULL) && says(NULL, "no OpenGL context is current"));
  assert(SDL_GL_CreateContext(window));

  MizzlePack *pack = mizzle_pack_new(false);
  mizzle_pack_add_file(pack, "effects/red.lua", SCRIPT, sizeof SCRIPT - 1);
  MizzleEngine *engine = mizzle_new(pack, NULL);
  mizzle_play(engine, "red");
  mizzle_update(engine, 0);
  MizzleView view = {.width = 64, .height = 64};

  MizzleGlOptions options = {.size = sizeof options, .wait_for_shaders = true};
  MizzleGl *gl = mizzle_gl_new(SDL_GL_GetProcAddress, &options);
  if (!gl) return printf("%s\n%d indices\n", mizzle_last_error(NULL), (int)mizzle_draw(engine, &view)->index_count), 1;
  mizzle_gl_set_depth(gl, 0);
  mizzle_gl_set_picture(gl, 0);
  mizzle_gl_set_flipped(gl, true);
  mizzle_gl_set_depth_copying(gl, true);
  mizzle_gl_set_scissoring(gl, true);
  mizzle_gl_set_encoding(gl, MIZZLE_ENCODING_SRGB);
  mizzle_gl_set_log_depth(gl, 0);
  assert(mizzle_gl_draw_part(gl, engine, &view, &(MizzlePart){sizeof(MizzlePart), .from_layer = 1, .until_layer = 2}));
  assert(mizzle_gl_shaders_pending(gl) == 0 && mizzle_gl_shaders_pending(NULL) == 0 && says(NULL, "the renderer is null"));
  assert(draws_red(gl, engine, &view) && !mizzle_next_diagnostic(engine));
  assert(!mizzle_gl_draw(NULL, engine, &view) && says(engine, "the renderer is null"));
  assert(!mizzle_gl_draw(gl, NULL, &view) && !mizzle_gl_draw(gl, engine, NULL));
  mizzle_gl_free(gl);
  mizzle_gl_free(NULL);
  mizzle_gl_set_depth(NULL, 1);
  mizzle_gl_set_picture(NULL, 1);

  const char *const names[] = {"glGetString", "glGetStringi", "glBlitFramebuffer"};
  for (int i = 0; i < 3; i++) {
    hidden = names[i];
    assert(!mizzle_gl_new(without_one, NULL) && says(NULL, hidden));
  }
  assert(!mizzle_gl_new(SDL_GL_GetProcAddress, &(MizzleGlOptions){0}) && says(NULL, "MizzleGlOptions.size"));

  gl = mizzle_gl_new(with_a_bad_compiler, &options);
  assert(draws_red(gl, engine, &view) && draws_red(gl, engine, &view));
  const MizzleDiagnostic *told = mizzle_next_diagnostic(engine);
  assert(!strcmp(told->file, "effects/red.lua") && strstr(told->message, "refused") && !mizzle_next_diagnostic(engine));
  mizzle_gl_free(gl);
  mizzle_free(engine);
  return glGetError();
}
