import { BackSide, Color, Mesh, ShaderMaterial, SphereGeometry, Vector3 } from "three";
import type { Light } from "./hours.js";

const vertexShader = `
  varying vec3 direction;
  void main() {
    direction = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
  }`;

const fragmentShader = `
  uniform vec3 zenith, horizon, sun, toSun;
  uniform float stars;
  varying vec3 direction;

  float starlight(vec3 ray) {
    vec3 cell = floor(ray * 130.0);
    float chance = fract(sin(dot(cell, vec3(12.99, 78.23, 37.72))) * 43758.55);
    return smoothstep(0.975, 1.0, chance) * (1.0 - smoothstep(0.0, 0.32, length(ray * 130.0 - cell - 0.5)));
  }

  void main() {
    vec3 ray = normalize(direction);
    float height = max(ray.y, 0.0);
    float nearness = max(dot(ray, toSun), 0.0);
    vec3 color = mix(zenith, horizon, pow(1.0 - height, 6.0));
    color += sun * pow(nearness, 48.0) * 0.45 * min(height * 8.0, 1.0);
    color += (sun + 0.6) * smoothstep(0.99962, 0.99972, nearness);
    if (stars > 0.0) color += stars * starlight(ray) * min(height * 5.0, 1.0);
    gl_FragColor = vec4(color, 1.0);
    #include <colorspace_fragment>
  }`;

/** It writes no depth, which is how effects tell the sky from the scenery. */
export class Sky {
  readonly #uniforms = {
    zenith: { value: new Color() },
    horizon: { value: new Color() },
    sun: { value: new Color() },
    toSun: { value: new Vector3() },
    stars: { value: 0 },
  };
  readonly mesh = new Mesh(
    new SphereGeometry(1, 16, 8),
    new ShaderMaterial({ uniforms: this.#uniforms, vertexShader, fragmentShader, side: BackSide, depthWrite: false }),
  );

  constructor() {
    this.mesh.frustumCulled = false;
    // After the scenery, so that only what shows of it is painted.
    this.mesh.renderOrder = 1;
  }

  setLight(light: Light): void {
    this.#uniforms.zenith.value.set(light.zenith);
    this.#uniforms.horizon.value.set(light.horizon);
    this.#uniforms.sun.value.set(light.sun);
    this.#uniforms.toSun.value.fromArray(light.toSun).normalize();
    this.#uniforms.stars.value = light.stars;
  }
}
