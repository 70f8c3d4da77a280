/* The map of tiles.c, and its art. Nothing here knows of mizzle. */

#pragma once

#include <SDL.h>
#include <stdbool.h>

enum { TILE = 32, COLUMNS = 30, ROWS = 22, TEXELS = 16 /* to a side of a tile */ };

/* T tree, * flowers, : path, ~ water, # wall, _ floor, = rug, B bed, o barrel */
static const char MAP[ROWS][COLUMNS + 1] = {
    "TTTTTTTTTTTTTT::TTTTTTTTTTTTTT",
    "TT..T....T....::....T...T...TT",
    "T.....*.......::..*........T.T",
    "T..T.......T..::......T......T",
    "T......*......::.T.......*...T",
    "T.T...#######.::...*.......T.T",
    "T.....#B___o#.::..######.....T",
    "T..*..#_===_#.::..#o__B#..T..T",
    "T.....#_===_#.::*.#_==_#.....T",
    "TT....#_____#.::..#____#...*.T",
    "T.....###_###.::..##_###.....T",
    "T..T...*.:.*..::....:..*...T.T",
    "::::::::::::::::::::::::::::::",
    "T.....T.......::.............T",
    "T.*......*....::..~~~~..T....T",
    "T......T....*.::.~~~~~~....T.T",
    "T..T..........::.~~~~~~.*....T",
    "T.........T...::..~~~~.......T",
    "T....*........::.......T..*..T",
    "T.T.....T...*.::..*..........T",
    "TT....T.......::....T....T..TT",
    "TTTTTTTTTTTTTT::TTTTTTTTTTTTTT",
};

static char tile_at(float x, float y) {
  if (x < 0 || y < 0 || x >= COLUMNS * TILE || y >= ROWS * TILE) return 'T';
  return MAP[(int)y / TILE][(int)x / TILE];
}

static bool is_indoors(char tile) { return SDL_strchr("#_=Bo", tile); }

static bool is_solid(char tile) { return SDL_strchr("T~#Bo", tile); }

/* Looks random, yet is the same on every run. */
static unsigned speckle(unsigned x, unsigned y) {
  unsigned mixed = x * 374761393u + y * 668265263u;
  return (mixed ^ mixed >> 13) * 1274126177u >> 16;
}

/* 0xRRGGBB. `x` and `y` count texels from the map's corner. */
static Uint32 map_texel(int x, int y) {
  int column = x / TEXELS, row = y / TEXELS;
  int u = x % TEXELS, v = y % TEXELS;
  Uint32 grass = speckle(x, y / 2) % 14 == 0 ? 0x5c9c48 : 0x4a8a40;
  Uint32 planks = y % 4 == 3 || (x + y / 4 * 7) % 20 == 0 ? 0x7c5434 : 0x9c6c40;
  float from_middle = SDL_sqrtf((u - 7.5f) * (u - 7.5f) + (v - 6.5f) * (v - 6.5f));

  switch (MAP[row][column]) {
  case 'T':
    if (from_middle < 6) return u + v + speckle(x, y) % 6 < 15 ? 0x3c8440 : 0x246034;
    if (from_middle < 7) return 0x183c28;
    if (v > 12 && u > 5 && u < 10) return 0x5c3c24;
    return v > 12 && u > 2 && u < 14 ? 0x386c38 : grass;
  case '*':
    if (speckle(x / 2, y / 2) % 13 != 0) return grass;
    return column % 2 ? 0xf4d858 : 0xf0a8c8;
  case ':':
    return speckle(x / 2, y) % 11 == 0 ? 0x947c54 : 0xac9464;
  case '~':
    if (MAP[row - 1][column] != '~' && v < 3) return 0x5c4c38;
    return speckle(x / 4, y) % 15 == 0 ? 0x70a8d8 : 0x3870b0;
  case '#':
    if (MAP[row + 1][column] == '#' || v < 5) return speckle(x / 2, y / 2) % 7 == 0 ? 0x8c8c94 : 0x9c9ca0;
    return y % 4 == 1 || (x + y / 4 * 4) % 8 == 0 ? 0x444450 : 0x686874;
  case '_':
    return planks;
  case '=':
    return SDL_abs(u - 8) + SDL_abs(v - 8) == 5 ? 0xc8a050 : 0x583868;
  case 'B':
    if (u < 2 || u > 13) return planks;
    if (v < 1 || v > 14) return 0x4c3020;
    return v < 6 ? 0xe8e0d0 : 0x4060a0;
  case 'o':
    if (from_middle < 5) return u % 3 == 0 ? 0x845428 : 0xb88448;
    return from_middle < 6.5f ? 0x3c3430 : planks;
  default:
    return grass;
  }
}

static SDL_Texture *paint_map(SDL_Renderer *renderer) {
  static Uint32 texels[ROWS * TEXELS][COLUMNS * TEXELS];
  for (int y = 0; y < ROWS * TEXELS; y++)
    for (int x = 0; x < COLUMNS * TEXELS; x++) texels[y][x] = map_texel(x, y);
  SDL_Texture *texture =
      SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STATIC, COLUMNS * TEXELS, ROWS * TEXELS);
  SDL_UpdateTexture(texture, NULL, texels, sizeof texels[0]);
  return texture;
}
