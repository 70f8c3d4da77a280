import assert from "node:assert/strict";
import { pageTests } from "./support/harness.js";

const test = pageTests();

/** Defines `stage` in the page: a renderer, a scene with the effects in it, and a way to draw a frame. */
function defineStage() {
  window.stage = async (scripts, rendererOptions = {}) => {
    const engine = await engineWith(scripts);
    const renderer = new THREE.WebGLRenderer({ antialias: true, ...rendererOptions });
    renderer.setSize(160, 90);
    const [scene, camera, effects, gl] = [new THREE.Scene(), cameraOf(), new Effects(engine), renderer.getContext()];
    scene.add(effects);
    for (const name of Object.keys(scripts)) engine.play(name);
    engine.update(0);
    const wall = (x, z, material = new THREE.MeshBasicMaterial({ color: "#0000ff" })) => {
      const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 9), material);
      mesh.position.set(x, 2, z);
      scene.add(mesh);
      return mesh;
    };
    const render = () => renderer.render(scene, camera);
    return { engine, renderer, scene, camera, effects, gl, wall, render };
  };
}

test("effects hide behind the scenery and stand before it, with either direction of depth", async (inPage) => {
  await inPage(defineStage);
  const seen = await inPage(async () => {
    const seen = [];
    for (const reversedDepthBuffer of [false, true]) {
      const { gl, wall, render } = await stage({ own: square('color = "#ff0000"') }, { reversedDepthBuffer });
      wall(-1, 1);
      wall(1, -1);
      render();
      render();
      seen.push(`${pixel(gl, 0.44)} ${pixel(gl, 0.56)}`);
    }
    return seen;
  });
  assert.deepEqual(seen, Array(2).fill("0,0,255 255,0,0"));
});

test("a lit effect takes the scene's light and fog as a mesh does, and the sun is the scene's", async (inPage) => {
  await inPage(defineStage);
  const { lit, fogged, sun } = await inPage(async () => {
    const { scene, gl, wall, render } = await stage({ own: square("lit = true, fog = true") });
    wall(4, 0, new THREE.MeshLambertMaterial());
    const both = () => {
      render();
      return [pixel(gl), pixel(gl, 0.77)];
    };
    scene.add(new THREE.AmbientLight("#ff8040", 1.5));
    const lit = both();
    scene.fog = new THREE.Fog("#00ff00", 4, 12);
    const fogged = both();

    const sunny = await stage({ own: square("color = fx.sun, lit = false").replace("function(p)", "function(p, fx)") });
    const light = new THREE.DirectionalLight();
    light.position.set(0, 30, 40);
    sunny.scene.add(light);
    sunny.render();
    return { lit, fogged, sun: [pixel(sunny.gl), [0, 153, 204]] };
  });
  for (const [ours, theirs] of [lit, fogged, sun]) {
    assert.ok(theirs[1] > 50 && ours.every((value, at) => Math.abs(value - theirs[at]) <= 3), `${ours}; ${theirs}`);
  }
});

test("three.js draws the same picture after a storm has drawn in the middle of its frame", async (inPage) => {
  await inPage(defineStage);
  const { changedByStorm, changedAfter } = await inPage(async () => {
    const { engine, scene, effects, gl, wall, render } = await stage({});
    const map = new THREE.DataTexture(new Uint8Array([255, 0, 0, 255, 0, 255, 0, 128]), 2, 1);
    map.needsUpdate = true;
    scene.background = new THREE.Color("#203040");
    wall(-3, 0, new THREE.MeshBasicMaterial({ map }));
    wall(3, 0, new THREE.MeshBasicMaterial({ map, transparent: true })).renderOrder = effects.renderOrder + 1;
    const picture = () => {
      render();
      return pixels(gl);
    };
    const before = picture();
    const changed = () => picture().filter((byte, at) => byte !== before[at]).length;
    engine.play("atmosphere");
    engine.setWeather("storm");
    engine.update(0);
    engine.skip(20);
    const changedByStorm = changed();
    effects.visible = false;
    return { changedByStorm, changedAfter: changed() };
  });
  assert.ok(changedByStorm > 10_000);
  assert.equal(changedAfter, 0);
});

test("a colour is the same through a half-float or an sRGB target, and a pass that overrides has none", async (inPage) => {
  await inPage(defineStage);
  const seen = await inPage(async () => {
    const { renderer, scene, camera, gl, render } = await stage({ own: square('color = "#804020", soft = 0.1') });
    const through = (options) => {
      const target = new THREE.WebGLRenderTarget(160, 90, options);
      renderer.setRenderTarget(target);
      render();
      renderer.setRenderTarget(null);
      const screen = new THREE.Scene();
      screen.background = target.texture;
      renderer.render(screen, camera);
      return pixel(gl);
    };
    const seen = [through({ type: THREE.HalfFloatType, samples: 4 }), through({ colorSpace: THREE.SRGBColorSpace })];
    scene.overrideMaterial = new THREE.MeshNormalMaterial();
    render();
    return [...seen, pixel(gl)].map((color) => color.map((value) => Math.round(value / 8) * 8).join());
  });
  assert.deepEqual(seen, ["128,64,32", "128,64,32", "0,0,0"]);
});
