/* Text and panels over the picture, in a font of 3 by 5 dots. */

#pragma once

#include <SDL_opengl.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum { DOT = 2, LETTER_WIDTH = 4 * DOT, LINE_HEIGHT = 8 * DOT }; /* pixels */

/* Each octal digit is a row of three dots, from the top. */
static const unsigned short GLYPHS[256] = {
    ['A'] = 025755, ['B'] = 065656, ['C'] = 034443, ['D'] = 065556, ['E'] = 074647, ['F'] = 074644, ['G'] = 034553,
    ['H'] = 055755, ['I'] = 072227, ['J'] = 011152, ['K'] = 055655, ['L'] = 044447, ['M'] = 057755, ['N'] = 065555,
    ['O'] = 025552, ['P'] = 065644, ['Q'] = 025563, ['R'] = 065655, ['S'] = 034216, ['T'] = 072222, ['U'] = 055557,
    ['V'] = 055552, ['W'] = 055775, ['X'] = 055255, ['Y'] = 055222, ['Z'] = 071247, ['0'] = 075557, ['1'] = 026227,
    ['2'] = 071747, ['3'] = 071317, ['4'] = 055711, ['5'] = 074717, ['6'] = 074757, ['7'] = 071122, ['8'] = 075757,
    ['9'] = 075717, ['.'] = 000002, [','] = 000024, [':'] = 002020, [';'] = 002024, ['-'] = 000700, ['+'] = 002720,
    ['_'] = 000007, ['('] = 012221, [')'] = 042224, ['/'] = 011244, ['#'] = 057575, ['`'] = 042000, ['\''] = 022000,
};

/* Until `end_overlay`, positions are pixels from the top left corner. */
static void begin_overlay(int width, int height) {
  glPushAttrib(GL_ENABLE_BIT | GL_COLOR_BUFFER_BIT);
  glDisable(GL_DEPTH_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glOrtho(0, width, height, 0, -1, 1);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
}

static void end_overlay(void) { glPopAttrib(); }

static void draw_panel(int left, int top, int width, int height) {
  glColor4f(0.03f, 0.04f, 0.09f, 0.85f);
  glRecti(left, top, left + width, top + height);
}

/* As `printf`, in capitals of the colour 0xRRGGBB. */
static void draw_text(int left, int top, unsigned color, const char *format, ...) {
  char text[128];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);

  glColor3ub(color >> 16, color >> 8, color);
  for (const char *letter = text; *letter; letter++, left += LETTER_WIDTH) {
    unsigned glyph = GLYPHS[toupper((unsigned char)*letter)];
    for (int dot = 0; dot < 15; dot++) {
      int x = left + dot % 3 * DOT, y = top + dot / 3 * DOT;
      if (glyph & (040000 >> dot)) glRecti(x, y, x + DOT, y + DOT);
    }
  }
}
