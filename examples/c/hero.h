/* The player: a sprite that walks and swings a sword. */

#pragma once

#include "figure.h"
#include "scenery.h"

static const float WALK_SPEED = 18; /* units a second */
static const float SWEEP_SECONDS = 0.3f, SWING_SECONDS = 0.6f; /* the sword is held out for the rest of the swing */

typedef struct {
  MizzleVec3 feet;
  float bearing;
  float seconds_walked;
  float swing_left; /* seconds */
} Hero;

typedef struct {
  MizzleVec3 hilt, tip;
} Sword;

static void move_hero(Hero *hero, int east, int north, float dt) {
  hero->swing_left = fmaxf(hero->swing_left - dt, 0);
  if (!east && !north) {
    hero->seconds_walked = 0;
    return;
  }
  hero->seconds_walked += dt;
  hero->bearing = atan2f(east, north);
  MizzleVec3 next = away_from(hero->feet, hero->bearing, WALK_SPEED * dt, 0);
  if (distance_on_ground(next, CLEARING) < CLEARING_RADIUS && distance_on_ground(next, CAMPFIRE) > 4) hero->feet = next;
}

static Sword sword_of(const Hero *hero) {
  if (hero->swing_left == 0) {
    float right_hand = hero->bearing + 1.2f;
    return (Sword){away_from(hero->feet, right_hand, 2.2f, 3), away_from(hero->feet, right_hand, 4.5f, 8.5f)};
  }
  float progress = fminf((SWING_SECONDS - hero->swing_left) / SWEEP_SECONDS, 1);
  float bearing = hero->bearing + 2 * cosf(progress * PI);
  return (Sword){away_from(hero->feet, bearing, 2.2f, 4), away_from(hero->feet, bearing, 9, 5)};
}

/* Hangs an effect on the hero, as it would hang on a bone of a model. */
static void hang_on_hero(MizzleEngine *engine, MizzleHandle effect, const Hero *hero) {
  const float sine = sinf(hero->bearing), cosine = cosf(hero->bearing);
  const float columns[4][4] = {
      {cosine, 0, -sine, 0},
      {0, 1, 0, 0},
      {sine, 0, cosine, 0},
      {hero->feet.x, hero->feet.y, hero->feet.z, 1},
  };
  mizzle_set_transform(engine, effect, &columns[0][0]);
}

static void draw_stroke(MizzleVec3 from, MizzleVec3 to, float pixels, MizzleVec3 color) {
  glLineWidth(pixels);
  glColor3f(color.x, color.y, color.z);
  glBegin(GL_LINES);
  glVertex3f(from.x, from.y, from.z);
  glVertex3f(to.x, to.y, to.z);
  glEnd();
}

static void draw_sword(Sword sword) {
  MizzleVec3 guard = {0.8f * sword.hilt.x + 0.2f * sword.tip.x, 0.8f * sword.hilt.y + 0.2f * sword.tip.y,
                      0.8f * sword.hilt.z + 0.2f * sword.tip.z};
  draw_stroke(sword.hilt, sword.tip, 4, (MizzleVec3){0.78f, 0.82f, 0.88f});
  draw_stroke(sword.hilt, guard, 6, (MizzleVec3){0.75f, 0.55f, 0.2f});
}

static void draw_sprite(const Hero *hero, float firelight) {
  /* It stands upright, and is stretched so that its texels look square from above. */
  const float wide = 0.4f, tall = wide / cosf(CAMERA_PITCH * PI / 180);
  const Facing facing = facing_towards(sinf(hero->bearing), -cosf(hero->bearing));
  glBegin(GL_QUADS);
  for (int y = 0; y < FIGURE_HEIGHT; y++) {
    for (int x = 0; x < FIGURE_WIDTH; x++) {
      SDL_Color texel = figure_texel(facing, hero->seconds_walked, x, y);
      if (texel.a == 0) continue;
      /* Brighter than the scenery, so that the player is easy to find. */
      MizzleVec3 color = shaded((MizzleVec3){texel.r, texel.g, texel.b}, 1.2f / 255);
      float left = hero->feet.x + (x - FIGURE_WIDTH / 2) * wide, top = hero->feet.y - (FIGURE_HEIGHT - y) * tall;
      lit_vertex((MizzleVec3){left, top, hero->feet.z}, color, firelight / 2);
      lit_vertex((MizzleVec3){left + wide, top, hero->feet.z}, color, firelight / 2);
      lit_vertex((MizzleVec3){left + wide, top + tall, hero->feet.z}, color, firelight / 2);
      lit_vertex((MizzleVec3){left, top + tall, hero->feet.z}, color, firelight / 2);
    }
  }
  glEnd();
}

/* A sprite writes no depth, so only the order of drawing puts an effect under it or over it. */
static void draw_hero(const Hero *hero, float firelight) {
  Sword sword = sword_of(hero);
  bool is_sword_behind = sword.tip.z > hero->feet.z;
  glDepthMask(GL_FALSE);
  if (is_sword_behind) draw_sword(sword);
  draw_sprite(hero, firelight);
  if (!is_sword_behind) draw_sword(sword);
  glDepthMask(GL_TRUE);
}
