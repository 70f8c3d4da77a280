/* Draws mizzle's effects with SDL's own renderer, which needs no shaders. It takes SDL 2.0.18 or later. */

#pragma once

#include <SDL.h>

#include "mizzle.h"

/* Start with a null list. */
typedef struct Texture {
  uint64_t id;
  SDL_Texture *sdl;
  struct Texture *next;
} Texture;

static void add_texture(Texture **textures, SDL_Renderer *renderer, const MizzleTexture *source) {
  const MizzleLevel *largest = &source->levels[0];
  SDL_Texture *sdl =
      SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, largest->width, largest->height);
  SDL_UpdateTexture(sdl, NULL, largest->pixels, largest->width * 4);
  SDL_SetTextureScaleMode(sdl, source->nearest ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);

  Texture *added = SDL_malloc(sizeof *added);
  *added = (Texture){source->id, sdl, *textures};
  *textures = added;
}

static SDL_Texture *find_texture(const Texture *textures, uint64_t id) {
  while (textures && textures->id != id) textures = textures->next;
  return textures ? textures->sdl : NULL;
}

static void remove_texture(Texture **textures, uint64_t id) {
  while (*textures && (*textures)->id != id) textures = &(*textures)->next;
  Texture *removed = *textures;
  if (!removed) return;
  *textures = removed->next;
  SDL_DestroyTexture(removed->sdl);
  SDL_free(removed);
}

static void draw_effects(SDL_Renderer *renderer, Texture **textures, const MizzlePixelList *list) {
  static const SDL_BlendMode BLENDS[] = {
      [MIZZLE_BLEND_ALPHA] = SDL_BLENDMODE_BLEND,
      [MIZZLE_BLEND_ADD] = SDL_BLENDMODE_ADD,
      [MIZZLE_BLEND_MULTIPLY] = SDL_BLENDMODE_MUL,
  };
  if (!list) return;
  for (size_t i = 0; i < list->new_texture_count; i++) add_texture(textures, renderer, &list->new_textures[i]);

  for (size_t i = 0; i < list->batch_count; i++) {
    const MizzlePixelBatch *batch = &list->batches[i];
    SDL_Texture *texture = find_texture(*textures, batch->texture);
    if (texture) SDL_SetTextureBlendMode(texture, BLENDS[batch->blend]);
    else SDL_SetRenderDrawBlendMode(renderer, BLENDS[batch->blend]);

    /* SDL_RenderGeometry would need the 16-bit indices widened. */
    const SDL_Vertex *first = (const SDL_Vertex *)&list->vertices[batch->first_vertex];
    const int stride = sizeof *first;
    SDL_RenderGeometryRaw(renderer, texture, &first->position.x, stride, &first->color, stride, &first->tex_coord.x,
                          stride, batch->vertex_count, &list->indices[batch->first_index], batch->index_count,
                          sizeof *list->indices);
  }

  for (size_t i = 0; i < list->freed_texture_count; i++) remove_texture(textures, list->freed_textures[i]);
}
