// Spreads the light that is brighter than white over its surroundings, as the desktop program does.

import {
  AdditiveBlending,
  type Camera,
  HalfFloatType,
  type Scene,
  ShaderMaterial,
  type Texture,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { FullScreenQuad } from "three/addons/postprocessing/Pass.js";

/** Each is half the size of the last. */
const LEVELS = 5;

const vertexShader = `
  varying vec2 at;
  void main() {
    at = uv;
    gl_Position = vec4(position.xy, 0.0, 1.0);
  }`;

const BLUR = `
  uniform sampler2D source, whole;
  varying vec2 at;

  // How much of each level is added to the next larger one.
  const float SPREAD = 0.55;
  // One pixel may not light the whole view.
  const float BRIGHTEST = 8.0;

  // Of the light above \`least\`.
  vec3 blurred(float least) {
    vec2 texel = 0.9 / vec2(textureSize(source, 0));
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
      vec2 aside = vec2((tap & 1) * 2 - 1, (tap & 2) - 1);
      sum += clamp(texture2D(source, at + aside * texel).rgb - least, 0.0, BRIGHTEST);
    }
    return sum / 4.0;
  }`;

export function canBloom(gl: WebGL2RenderingContext): boolean {
  return ["EXT_color_buffer_float", "EXT_color_buffer_half_float"].some((name) => gl.getExtension(name));
}

export class Bloom {
  readonly #whole = new WebGLRenderTarget(1, 1, { type: HalfFloatType, samples: 4, resolveDepthBuffer: false });
  readonly #levels = Array.from(
    { length: LEVELS },
    () => new WebGLRenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false }),
  );
  readonly #uniforms = { source: { value: this.#whole.texture }, whole: { value: this.#whole.texture } };
  readonly #brights = this.#materialOf("blurred(1.0)");
  readonly #shrink = this.#materialOf("blurred(0.0)");
  readonly #spread = Object.assign(this.#materialOf("blurred(0.0) * SPREAD"), { blending: AdditiveBlending });
  readonly #show = this.#materialOf("saturate(texture2D(whole, at).rgb + blurred(0.0) * SPREAD)");
  readonly #quad = new FullScreenQuad();

  /** In place of `renderer.render`. */
  render(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    const { x, y } = renderer.getDrawingBufferSize(new Vector2());
    for (const [level, target] of [this.#whole, ...this.#levels].entries()) {
      target.setSize(Math.max(x >> level, 1), Math.max(y >> level, 1));
    }
    renderer.setRenderTarget(this.#whole);
    renderer.render(scene, camera);

    let source: Texture = this.#whole.texture;
    const pass = (material: ShaderMaterial, target: WebGLRenderTarget | null): void => {
      this.#uniforms.source.value = source;
      this.#quad.material = material;
      renderer.setRenderTarget(target);
      this.#quad.render(renderer);
      source = target?.texture ?? source;
    };
    renderer.autoClear = false;
    for (const [index, level] of this.#levels.entries()) pass(index === 0 ? this.#brights : this.#shrink, level);
    for (const level of this.#levels.toReversed().slice(1)) pass(this.#spread, level);
    pass(this.#show, null);
    renderer.autoClear = true;
  }

  dispose(): void {
    for (const part of [this.#whole, ...this.#levels, this.#brights, this.#shrink, this.#spread, this.#show])
      part.dispose();
  }

  #materialOf(color: string): ShaderMaterial {
    const fragmentShader = `#include <common>
      ${BLUR}
      void main() {
        gl_FragColor = vec4(${color}, 1.0);
        #include <colorspace_fragment>
      }`;
    return new ShaderMaterial({ uniforms: this.#uniforms, vertexShader, fragmentShader, depthTest: false });
  }
}
