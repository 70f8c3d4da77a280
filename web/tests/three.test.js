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

test("effects hide behind the scenery and stand before it, with any kind of depth", async (inPage) => {
  await inPage(defineStage);
  const seen = await inPage(async () => {
    const seen = [];
    for (const options of [{}, { reversedDepthBuffer: true }, { logarithmicDepthBuffer: true }]) {
      const { gl, wall, render } = await stage({ own: square('color = "#ff0000"') }, options);
      wall(-1, 1);
      wall(1, -1);
      render();
      render();
      seen.push(`${pixel(gl, 0.44)} ${pixel(gl, 0.56)}`);
    }
    return seen;
  });
  assert.deepEqual(seen, Array(3).fill("0,0,255 255,0,0"));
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

test("a colour is the same through any render target, and a pass that overrides has none", async (inPage) => {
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
    const seen = [{}, { type: THREE.HalfFloatType, samples: 4 }, { colorSpace: THREE.SRGBColorSpace }].map(through);
    THREE.ColorManagement.enabled = false;
    renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    seen.push(through({}));
    scene.overrideMaterial = new THREE.MeshNormalMaterial();
    render();
    return [...seen, pixel(gl)].map((color) => color.map((value) => Math.round(value / 8) * 8).join());
  });
  assert.deepEqual(seen, [...Array(4).fill("128,64,32"), "0,0,0"]);
});

test("a soft effect fades into the scenery with any kind of depth, even one that cannot be copied", async (inPage) => {
  await inPage(defineStage);
  const seen = await inPage(async () => {
    const seen = [];
    for (const options of [{}, { reversedDepthBuffer: true }, { logarithmicDepthBuffer: true }]) {
      for (const [isRefused, isParallel] of [
        [false, false],
        [true, false],
        [false, true],
      ]) {
        const own = square('color = "#ff0000", soft = 2');
        const { renderer, scene, camera, gl, wall } = await stage({ own }, options);
        const parallel = new THREE.OrthographicCamera(-7.4, 7.4, 4, -4, 0.1, 500);
        parallel.position.copy(camera.position);
        if (isRefused) refuseDepthCopies(gl);
        wall(-1, 1);
        wall(1, -1);
        renderer.render(scene, isParallel ? parallel : camera);
        seen.push(
          [pixel(gl, 0.44), pixel(gl, 0.56)].map((color) => color.map((value) => Math.round(value / 16))).join(" "),
        );
      }
    }
    return seen;
  });
  assert.deepEqual(seen, Array(9).fill("0,0,16 8,0,8"));
});

test("where the depth cannot be copied, the scene is drawn again only as needed, to the same picture", async (inPage) => {
  await inPage(defineStage);
  const [copied, redrawn] = await inPage(async () => {
    const run = async (isRefused) => {
      const scripts = {
        hard: square('color = "#004000", blend = "add"'),
        soft: square('color = "#ff0000", soft = 2'),
        softer: square('color = "#404040", soft = 4').replace("{}", "{ layer = 5 }"),
      };
      const { engine, renderer, scene, camera, effects, gl, wall } = await stage(scripts, { antialias: false });
      engine.killAll();
      if (isRefused) refuseDepthCopies(gl);
      effects.view.layers = [-Infinity, 1];
      scene.add(new Effects(engine, { layers: [1, Infinity] }));
      const glass = new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.5 });
      wall(-2, 1, glass).renderOrder = effects.renderOrder + 1;
      glass.depthWrite = false;
      const seen = { renders: [], pictures: [] };
      let renders = 0;
      wall(1, -1).onBeforeRender = () => renders++;
      renderer.setViewport(20, 10, 128, 72);
      renderer.setScissor(0, 0, 160, 50);
      renderer.setScissorTest(true);
      const frame = () => {
        renders = 0;
        engine.update(0.1);
        renderer.render(scene, camera);
        seen.renders.push(renders);
        seen.pictures.push(pixels(gl).reduce((sum, byte, at) => (sum + byte * at) % 1e9));
      };
      engine.play("hard");
      frame();
      const soft = [engine.play("soft"), engine.play("softer")];
      frame();
      frame();
      for (const instance of soft) instance.kill();
      frame();
      frame();
      return seen;
    };
    return [await run(false), await run(true)];
  });
  assert.deepEqual(copied.renders, [1, 1, 1, 1, 1]);
  assert.deepEqual(redrawn, { renders: [1, 2, 2, 2, 1], pictures: copied.pictures });
});

test("each camera has its own motion, so still ones are still", async (inPage) => {
  await inPage(defineStage);
  const seen = await inPage(async () => {
    const own = `local e = effect {}
      function e.draw(fx) fill { color = length(fx.camera.velocity) > 0.1 and "#ff0000" or "#00ff00" } end
      return e`;
    const { engine, renderer, scene, camera, gl } = await stage({ own });
    engine.setFlashLimit(false);
    const minimap = cameraOf().translateX(3);
    const frame = () => {
      engine.update(0.1);
      return [camera, minimap].map((each) => {
        renderer.render(scene, each);
        return pixel(gl).join();
      });
    };
    // More cameras come and go than there are ids.
    for (let count = 0; count < 300; count++) {
      renderer.render(scene, cameraOf().translateX(-3));
      if (count % 20 === 0) frame();
    }
    const still = frame();
    minimap.translateX(1);
    return [still, frame()];
  });
  assert.deepEqual(seen, [
    ["0,255,0", "0,255,0"],
    ["0,255,0", "255,0,0"],
  ]);
});

test("effects keep within the renderer's scissor", async (inPage) => {
  await inPage(defineStage);
  const seen = await inPage(async () => {
    const { renderer, gl, render } = await stage({ own: square('color = "#ff0000"') });
    renderer.setScissor(0, 0, 80, 90);
    renderer.setScissorTest(true);
    render();
    return [pixel(gl, 0.44)[0], pixel(gl, 0.56)[0]];
  });
  assert.deepEqual(seen, [255, 0]);
});

test("it draws for both eyes into WebXR's opaque framebuffer, which it copies only without samples", async (inPage) => {
  await inPage(defineStage);
  const seen = await inPage(async () => {
    const seen = [];
    for (const samples of [0, 4]) {
      const own = square('color = "#800000", soft = 2');
      const { engine, renderer, scene, gl, wall } = await stage({ own }, { antialias: false });
      const framebuffer = opaqueFramebuffer(gl, samples);
      // As three.js sets up a session with an `XRWebGLLayer`.
      const target = new THREE.WebGLRenderTarget(160, 90, { colorSpace: THREE.SRGBColorSpace });
      target.isXRRenderTarget = true;
      renderer.setRenderTargetFramebuffer(target, framebuffer);
      renderer.setRenderTarget(target);
      const eyes = [0, 80].map((x) => Object.assign(cameraOf(), { viewport: new THREE.Vector4(x, 0, 80, 90) }));
      wall(-1, 1);
      wall(1, -1, new THREE.MeshBasicMaterial({ color: "#000000" }));
      renderer.render(scene, new THREE.ArrayCamera(eyes));
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
      gl.blitFramebuffer(0, 0, 160, 90, 0, 0, 160, 90, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
      const reds = [0.22, 0.28, 0.72, 0.78].map((x) => Math.round(pixel(gl, x)[0] / 8) * 8);
      seen.push({ reds, error: gl.getError(), told: engine.told });
    }
    return seen;
  });
  assert.deepEqual(seen, [
    { reds: [0, 64, 0, 64], error: 0, told: [] },
    { reds: [0, 128, 0, 128], error: 0, told: [] },
  ]);
});

test("Daylight lights the scene as the environment says, and is not read back", async (inPage) => {
  await inPage(defineStage);
  const { mesh, sunlight, density, direction } = await inPage(async () => {
    const sky = `local e = effect {}
      function e.environment()
        return { sun = vec3(0, 0, 1), sunlight = "#800000", ambient = "#004000", clear_sunlight = "#ff8000",
          fog_color = "#0000ff", fog_density = 0.001 }
      end
      return e`;
    const own = square("color = fx.sunlight, lit = false, fog = false").replace("function(p)", "function(p, fx)");
    const { engine, scene, gl, wall, render } = await stage({ sky, own });
    wall(4, 0, new THREE.MeshLambertMaterial({ fog: false }));
    const daylight = new Daylight(engine);
    scene.add(daylight).fog = daylight.fog;
    daylight.update();
    render();
    const direction = daylight.sun.position.toArray();
    return { mesh: pixel(gl, 0.77), sunlight: pixel(gl), density: scene.fog.density, direction };
  });
  assert.deepEqual([mesh, sunlight, +density.toFixed(6), direction], [[128, 64, 0], [255, 128, 0], 0.001, [0, 0, 100]]);
});

test("a sky is behind a transparent thing that writes no depth", async (inPage) => {
  await inPage(defineStage);
  const colors = await inPage(async () => {
    const sky = `local e = effect { layer = -1000 }
      function e.environment() return {} end
      function e.draw() fill { color = "#0000ff", depth_test = true } end
      return e`;
    const { gl, wall, render } = await stage({ sky });
    render();
    const open = pixel(gl);
    wall(0, 0, new THREE.MeshBasicMaterial({ color: "#ff0000", transparent: true, depthWrite: false }));
    render();
    return [open.join(), pixel(gl).join()];
  });
  assert.deepEqual(colors, ["0,0,255", "255,0,0"]);
});

test("PointLights light a wall about as mizzle would, in its place, and sound is heard at the listener", async (inPage) => {
  await inPage(defineStage);
  const { lit, unlit, pan } = await inPage(async () => {
    const own = `local e = effect {}
      function e.init(fx) fx:sound("hum.ogg", { loop = true, pos = vec3(0, 0, 0) }) end
      function e.draw() light { pos = vec3(0, 2, 2), color = "#ff0000", strength = 2, radius = 8 } end
      return e`;
    const { engine, scene, camera, effects, gl, wall, render } = await stage({ own });
    const mesh = wall(0, 0, new THREE.MeshLambertMaterial());
    const lights = new PointLights(engine, 2);
    effects.listener = new THREE.Object3D().translateX(-6);
    scene.add(lights, effects.listener);
    lights.update(camera);
    render();
    const lit = pixel(gl);
    mesh.material = new THREE.MeshBasicMaterial({ color: "#404040" });
    render();
    const unlit = pixel(gl);
    engine.setSound(true, bundledSounds);
    await engine.preloadSounds(["hum.ogg"]);
    engine.update(0.01);
    return { lit, unlit, pan: engine.sounds()[0].pan };
  });
  // At a quarter of its radius it gives 0.44, which is 177 in sRGB.
  assert.ok(Math.abs(lit[0] - 177) < 20 && lit[1] === 0, `${lit}`);
  assert.deepEqual([unlit, +pan.toFixed(3)], [[64, 64, 64], 0.6]);
});
