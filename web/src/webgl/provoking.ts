// Metal and Direct3D take a flat varying from a triangle's first vertex. WebGL takes it from the last, which browsers
// emulate slowly there. mizzle's are the same at every vertex, so it draws with the first.

import { PROVOKING_VERTEX, type Questions } from "./mirror.js";

const FIRST_VERTEX_CONVENTION = 0x8e4d;

export interface ProvokingVertex {
  provokingVertexWEBGL(convention: number): void;
}

/** A browser offers the extension only where it saves time. */
export function withFirstVertex<Result>(
  extension: ProvokingVertex | null,
  questions: Questions,
  draw: () => Result,
): Result {
  const games: number = extension && questions.getParameter(PROVOKING_VERTEX);
  if (!extension || games === FIRST_VERTEX_CONVENTION) return draw();
  extension.provokingVertexWEBGL(FIRST_VERTEX_CONVENTION);
  try {
    return draw();
  } finally {
    extension.provokingVertexWEBGL(games);
  }
}
