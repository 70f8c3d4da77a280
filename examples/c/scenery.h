/* The camera and a clearing at dusk, in Ragnarok Online's axes: X east, Y down, Z north, five units to the metre. */

#pragma once

#include <SDL_opengl.h>
#include <math.h>

#include "mizzle.h"

enum { WIDTH = 640, HEIGHT = 480, PLATEAU = 30 /* units up */, CLEARING_RADIUS = 34 };

static const float PI = 3.14159265f;
static const float CAMERA_PITCH = 45, CAMERA_DISTANCE = 240, FIELD_OF_VIEW = 15;
static const MizzleVec3 CLEARING = {500, -PLATEAU, 208}, CAMPFIRE = {486, -PLATEAU, 212};
static const MizzleVec3 DUSK = {0.56f, 0.62f, 0.8f}, FIRELIGHT = {1.3f, 0.5f, 0};

static float distance_on_ground(MizzleVec3 a, MizzleVec3 b) { return hypotf(a.x - b.x, a.z - b.z); }

/* `bearing` is in radians, clockwise from north. */
static MizzleVec3 away_from(MizzleVec3 from, float bearing, float out, float up) {
  return (MizzleVec3){from.x + sinf(bearing) * out, from.y - up, from.z + cosf(bearing) * out};
}

/* From 0 to 1. It looks random, yet is the same on every run. */
static float speckle(unsigned x, unsigned y) {
  unsigned mixed = x * 374761393u + y * 668265263u;
  return ((mixed ^ mixed >> 13) * 1274126177u >> 16) / 65535.0f;
}

static MizzleView aim_camera(MizzleVec3 player) {
  const double nearest = 10, furthest = 1500;
  const double top = nearest * tan(FIELD_OF_VIEW / 2 * PI / 180), right = top * WIDTH / HEIGHT;
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glFrustum(-right, right, -top, top, nearest, furthest);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  glTranslatef(0, -8, -CAMERA_DISTANCE); /* leaves room over the player's head */
  glRotatef(CAMERA_PITCH, 1, 0, 0);
  glScalef(1, -1, -1);
  glTranslatef(-player.x, -player.y, -player.z);

  MizzleView view = {.width = WIDTH, .height = HEIGHT, .focus = player, .has_focus = true};
  glGetFloatv(GL_MODELVIEW_MATRIX, view.view);
  glGetFloatv(GL_PROJECTION_MATRIX, view.projection);
  return view;
}

/* `firelight` is the campfire's "light" signal, from 0 to 1. */
static void lit_vertex(MizzleVec3 at, MizzleVec3 color, float firelight) {
  float reaches = distance_on_ground(at, CAMPFIRE) / 17;
  float glow = firelight * expf(-reaches * reaches);
  glColor3f(color.x * (DUSK.x + FIRELIGHT.x * glow), color.y * (DUSK.y + FIRELIGHT.y * glow),
            color.z * (DUSK.z + FIRELIGHT.z * glow));
  glVertex3f(at.x, at.y, at.z);
}

static MizzleVec3 shaded(MizzleVec3 color, float shade) {
  return (MizzleVec3){color.x * shade, color.y * shade, color.z * shade};
}

static void draw_ground(MizzleVec3 player, float firelight) {
  const MizzleVec3 grass = {0.24f, 0.42f, 0.2f}, soil = {0.42f, 0.35f, 0.26f};
  const int cell = 2, cells_in_view = 38;
  const int middle_column = player.x / cell, middle_row = player.z / cell;
  glBegin(GL_QUADS);
  for (int column = middle_column - cells_in_view; column < middle_column + cells_in_view; column++) {
    for (int row = middle_row - cells_in_view; row < middle_row + cells_in_view; row++) {
      MizzleVec3 at = {column * cell, -PLATEAU, row * cell};
      float from_path = fabsf(at.x - CLEARING.x - 12 - 6 * sinf(at.z / 14));
      bool is_bare = fminf(from_path + 4, distance_on_ground(at, CAMPFIRE)) < 7 + 2.5f * speckle(row, column);
      MizzleVec3 color = shaded(is_bare ? soil : grass, 0.94f + 0.12f * speckle(column, row));
      lit_vertex(at, color, firelight);
      lit_vertex((MizzleVec3){at.x + cell, at.y, at.z}, color, firelight);
      lit_vertex((MizzleVec3){at.x + cell, at.y, at.z + cell}, color, firelight);
      lit_vertex((MizzleVec3){at.x, at.y, at.z + cell}, color, firelight);
    }
  }
  glEnd();
}

static void draw_cone(MizzleVec3 foot, float radius, float height, MizzleVec3 color, float firelight) {
  const int sides = 7;
  const float turn = 2 * PI / sides;
  glBegin(GL_TRIANGLES);
  for (int side = 0; side < sides; side++) {
    float bearing = side * turn + foot.x;
    MizzleVec3 face = shaded(color, 0.85f - 0.3f * sinf(bearing + turn / 2));
    lit_vertex(away_from(foot, bearing, radius, 0), face, firelight);
    lit_vertex(away_from(foot, bearing + turn, radius, 0), face, firelight);
    lit_vertex(away_from(foot, 0, 0, height), shaded(face, 1.3f), firelight);
  }
  glEnd();
}

static void draw_pine(MizzleVec3 foot, float size, float firelight) {
  const MizzleVec3 bark = {0.4f, 0.26f, 0.16f}, needles = {0.14f, 0.38f, 0.25f};
  draw_cone(foot, 0.25f * size, 3 * size, bark, firelight);
  for (int tier = 0; tier < 3; tier++) {
    MizzleVec3 hem = away_from(foot, 0, 0, (1.1f + 0.8f * tier) * size);
    draw_cone(hem, (1.1f - 0.25f * tier) * size, 1.6f * size, needles, firelight);
  }
}

static void draw_scenery(MizzleVec3 player, float firelight) {
  const MizzleVec3 stone = {0.5f, 0.5f, 0.5f}, tuft = {0.3f, 0.52f, 0.22f};
  const float golden_angle = 2.4f; /* spreads things evenly */
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  draw_ground(player, firelight);
  for (int i = 0; i < 90; i++) {
    float bearing = i * golden_angle;
    draw_pine(away_from(CLEARING, bearing, CLEARING_RADIUS + 4 + i * 0.45f, 0), 3.6f + 1.6f * speckle(i, 0), firelight);
    MizzleVec3 spot = away_from(CAMPFIRE, bearing, 10 + 45 * speckle(i, 1), 0);
    if (i % 6 == 0) draw_cone(spot, 1 + speckle(i, 2), 1.1f, stone, firelight);
    else draw_cone(spot, 0.5f, 1.5f, tuft, firelight);
  }
}
