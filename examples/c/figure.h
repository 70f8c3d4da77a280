/* The pixel art of the figure that walks in both examples. */

#pragma once

#include <SDL.h>
#include <math.h>

enum { FIGURE_WIDTH = 12, BODY_HEIGHT = 14, LEG_HEIGHT = 4, FIGURE_HEIGHT = BODY_HEIGHT + LEG_HEIGHT };

typedef enum { FACING_SOUTH, FACING_NORTH, FACING_EAST, FACING_WEST } Facing;

/* From the front, the back and the side. */
static const char *const BODIES[BODY_HEIGHT][3] = {
    {"...######...", "...######...", "...######..."},
    {"..#hhhhhh#..", "..#hhhhhh#..", "..#hhhhhh#.."},
    {".#hhHHhhhh#.", ".#hhHHHhhh#.", ".#hhhHHHhh#."},
    {".#hHhhhhhh#.", ".#hHhhhhhh#.", ".#hhHhhhhhh#"},
    {".#hhshhshh#.", ".#hhhhhhhh#.", ".#hhhhshsh#."},
    {".#hs#ss#sh#.", ".#hhhhhhhh#.", ".#hhhsss#s#."},
    {".#hs#ss#sh#.", ".#hhhhhhhh#.", ".#hhhsss#s#."},
    {"..#ssssss#..", "..#hhhhhh#..", "..#hhssss#.."},
    {"...#wwww#...", "...#wwww#...", "...#wwww#..."},
    {"..#ttwwtt#..", "..#tttttt#..", "..#ttttw#..."},
    {".#tttttttt#.", ".#tttttttt#.", "..#tttttt#.."},
    {"#s#tttttt#s#", "#s#tttttt#s#", "..#ttsstt#.."},
    {"#s#bbHHbb#s#", "#s#bbbbbb#s#", "..#bbssbH#.."},
    {".##tttttt##.", ".##tttttt##.", "..#tttttt#.."},
};

/* Standing, and on each foot. */
static const char *const LEGS[LEG_HEIGHT][3] = {
    {"..#ll##ll#..", "..#ll##ll#..", "..#ll##ll#.."},
    {"..#ll##ll#..", "..#ll##bb#..", "..#bb##ll#.."},
    {"..#bb##bb#..", "..#bb####...", "...####bb#.."},
    {"...##..##...", "...##.......", ".......##..."},
};

static const SDL_Color FIGURE_COLORS[128] = {
    ['#'] = {40, 26, 36, 255},   ['h'] = {214, 150, 60, 255},  ['H'] = {255, 214, 110, 255},
    ['s'] = {255, 208, 166, 255}, ['w'] = {240, 236, 224, 255}, ['t'] = {214, 40, 48, 255},
    ['b'] = {104, 70, 44, 255},  ['l'] = {70, 76, 112, 255},
};

static Facing facing_towards(float east, float south) {
  if (fabsf(east) > fabsf(south)) return east > 0 ? FACING_EAST : FACING_WEST;
  return south > 0 ? FACING_SOUTH : FACING_NORTH;
}

/* Its alpha is 0 outside the figure. */
static SDL_Color figure_texel(Facing facing, float seconds_walked, int x, int y) {
  static const int STRIDE[] = {0, 1, 0, 2};
  int pose = STRIDE[(int)ceilf(seconds_walked * 8) % 4];
  if (facing == FACING_WEST) {
    facing = FACING_EAST;
    x = FIGURE_WIDTH - 1 - x;
  }
  const char *row = y < BODY_HEIGHT ? BODIES[y][facing] : LEGS[y - BODY_HEIGHT][pose];
  return FIGURE_COLORS[(int)row[x]];
}
