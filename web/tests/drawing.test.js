import assert from "node:assert/strict";
import { pageTests } from "./support/harness.js";

const test = pageTests();

/** Green where the scenery is within 20 m, mixed with the scenery's own red. */
const READS_THE_SCENE = `local e = effect {}
  local paint = texture(function(px)
    return vec3(px.scene.color(vec2(0, 0)).x, below(length(px.scene.pos), 20), 0), 1
  end)
  function e.draw() fill { texture = paint } end
  return e`;

test("every bundled effect and weather draws, with no shader refused", async (inPage) => {
  const { blank, told } = await inPage(async () => {
    const engine = await engineWith();
    const gl = context({ antialias: false }, 96, 54);
    const blank = [];
    for (const name of [...engine.effects(), ...engine.weathers()]) {
      engine.setWeather(null);
      engine.update(0);
      engine.preload(name);
      engine.setWeather(name);
      engine.weather.setTarget([3, 1, 0]);
      let hasDrawn = false;
      for (let frame = 0; frame < 60 && !hasDrawn; frame++) {
        engine.update(0.2);
        clear(gl);
        engine.draw(gl, viewOf());
        hasDrawn = engine.stats().some(({ drawCalls }) => drawCalls > 0);
      }
      if (!hasDrawn) blank.push(name);
      engine.unload(name);
    }
    return { blank, told: engine.told };
  });
  assert.deepEqual(told, []);
  assert.deepEqual(blank, ["clear"]);
});

test("it reads the depth and the picture of any canvas", async (inPage) => {
  const seen = await inPage(async (script) => {
    const engine = await engineWith({ own: script });
    engine.play("own");
    engine.update(0);
    const kinds = [{}, { antialias: false }, { stencil: true }, { alpha: false }, { alpha: false, antialias: false }];
    return kinds.map((attributes) => {
      const gl = context(attributes);
      gl.clearColor(1, 0, 1, 1);
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(0, 0, 80, 90);
      gl.clearDepth(0.98);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      engine.draw(gl, viewOf());
      return `${pixel(gl, 0.25)} ${pixel(gl, 0.75)}`;
    });
  }, READS_THE_SCENE);
  assert.deepEqual(seen, Array(5).fill("255,255,0 255,0,0"));
});

test("it takes the game's own depth and picture, and can draw upside down", async (inPage) => {
  const seen = await inPage(async (script) => {
    const engine = await engineWith({ own: script, high: square('color = "#0000ff"', "vec3(0, 4.5, 0)") });
    const gl = context({ antialias: false });
    const textureOf = (internal, layout, kind, texels) => {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, internal, 160, 90, 0, layout, kind, texels);
      return texture;
    };
    const depth = textureOf(gl.R32F, gl.RED, gl.FLOAT, new Float32Array(160 * 90).fill(0.98));
    const picture = textureOf(gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(160 * 90 * 4).fill(255));
    const reader = engine.play("own");
    engine.update(0);
    clear(gl);
    engine.draw(gl, viewOf(), { depth, picture });
    const seen = [pixel(gl).join()];
    reader.kill();
    engine.play("high");
    engine.update(0);
    for (const flipped of [false, true]) {
      clear(gl);
      engine.draw(gl, viewOf(), { flipped });
      seen.push(`${pixel(gl, 0.5, 0.8)[2]} ${pixel(gl, 0.5, 0.2)[2]}`);
    }
    return seen;
  }, READS_THE_SCENE);
  assert.deepEqual(seen, ["255,255,0", "255 0", "0 255"]);
});

for (const trackState of [true, false]) {
  test(`it assumes no state and restores the game's, ${trackState ? "tracked" : "asked for"}`, async (inPage) => {
    const rounds = await inPage(
      async ([script, trackState]) => {
        const scripts = { own: script, dot: square('texture = texture "dot.png", color = "#0000ff", blend = "add"') };
        const engine = await engineWith(scripts, { webgl: { waitForShaders: true, trackState } });
        const gl = context();
        const numbered = new Map();
        const show = (value) => {
          if (value === null || typeof value !== "object" || value.length) return String(value);
          if (!numbered.has(value)) numbered.set(value, numbered.size);
          return `object ${numbered.get(value)}`;
        };
        const names = `ARRAY_BUFFER_BINDING BLEND BLEND_DST_ALPHA BLEND_DST_RGB BLEND_EQUATION_ALPHA BLEND_EQUATION_RGB
          BLEND_SRC_ALPHA BLEND_SRC_RGB COLOR_WRITEMASK CULL_FACE CURRENT_PROGRAM DEPTH_FUNC DEPTH_TEST DEPTH_WRITEMASK
          DRAW_FRAMEBUFFER_BINDING ELEMENT_ARRAY_BUFFER_BINDING PIXEL_UNPACK_BUFFER_BINDING RASTERIZER_DISCARD
          READ_FRAMEBUFFER_BINDING RENDERBUFFER_BINDING SCISSOR_TEST STENCIL_TEST UNIFORM_BUFFER_BINDING VIEWPORT
          UNPACK_ALIGNMENT UNPACK_FLIP_Y_WEBGL UNPACK_PREMULTIPLY_ALPHA_WEBGL UNPACK_ROW_LENGTH VERTEX_ARRAY_BINDING
          ACTIVE_TEXTURE SAMPLER_BINDING TEXTURE_BINDING_2D`.split(/\s+/);
        const indexed = ["UNIFORM_BUFFER_BINDING", "UNIFORM_BUFFER_START", "UNIFORM_BUFFER_SIZE"];
        const state = () => [
          ...names.map((name) => `${name} ${show(gl.getParameter(gl[name]))}`),
          ...[0, 1].flatMap((slot) => indexed.map((name) => `${name} ${show(gl.getIndexedParameter(gl[name], slot))}`)),
        ];
        const program = () => {
          const made = gl.createProgram();
          for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
            const shader = gl.createShader(stage);
            gl.shaderSource(shader, "void main() {}");
            gl.compileShader(shader);
            gl.attachShader(made, shader);
          }
          gl.linkProgram(made);
          return made;
        };
        const upset = (round) => {
          for (const name of ["CULL_FACE", "SCISSOR_TEST", "STENCIL_TEST", "RASTERIZER_DISCARD"]) gl.enable(gl[name]);
          gl.scissor(0, 0, 1, 1);
          gl.blendFunc(gl.ZERO, [gl.SRC_COLOR, gl.DST_ALPHA][round]);
          gl.blendEquation([gl.MIN, gl.FUNC_SUBTRACT][round]);
          gl.colorMask(false, round, false, true);
          gl.depthMask(round);
          gl.depthFunc([gl.NEVER, gl.EQUAL][round]);
          gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 7 + round);
          gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
          gl.useProgram(program());
          gl.bindVertexArray(gl.createVertexArray());
          for (const name of ["ARRAY", "ELEMENT_ARRAY", "PIXEL_UNPACK"]) {
            gl.bindBuffer(gl[`${name}_BUFFER`], gl.createBuffer());
          }
          gl.bindBufferBase(gl.UNIFORM_BUFFER, round, gl.createBuffer());
          gl.bindBufferRange(gl.UNIFORM_BUFFER, 1 - round, gl.createBuffer(), 256, 16 << round);
          gl.activeTexture(gl.TEXTURE4);
          gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
          gl.bindSampler(4, gl.createSampler());
        };
        engine.play("dot");
        engine.play("own").setOpacity(0.01);
        engine.update(0);
        return [0, 1].map((round) => {
          upset(round);
          const before = state();
          engine.draw(gl, viewOf());
          return { before, after: state(), blue: pixel(gl)[2], error: gl.getError() };
        });
      },
      [READS_THE_SCENE, trackState],
    );
    for (const { before, after, blue, error } of rounds) {
      assert.deepEqual(after, before);
      assert.ok(blue > 200 && error === 0, `${blue}, ${error}`);
    }
  });
}

test("after the first draw, it asks nothing that waits for the GPU's process", async (inPage) => {
  const asked = await inPage(async () => {
    const engine = await engineWith();
    const gl = context();
    engine.play("atmosphere");
    engine.setWeather("storm");
    engine.update(0.1);
    engine.draw(gl, viewOf());
    const slow = /^(BLEND_|DEPTH_(FUNC|RANGE|WRITEMASK)|COLOR_WRITEMASK|UNPACK_ROW_LENGTH|UNIFORM_BUFFER_S)/;
    const names = new Map(Object.entries(WebGL2RenderingContext).map(([name, value]) => [value, name]));
    const asked = [];
    for (const method of ["getParameter", "getIndexedParameter", "isProgram", "getError"]) {
      const original = gl[method];
      gl[method] = (...values) => {
        asked.push(method.endsWith("Parameter") ? names.get(values[0]) : method);
        return original.apply(gl, values);
      };
    }
    engine.draw(gl, viewOf());
    return { count: asked.length, slow: asked.filter((name) => slow.test(name) || /^(is|get)/.test(name)) };
  });
  assert.ok(asked.count > 0);
  assert.deepEqual(asked.slow, []);
});

test("a lost context comes back, with its textures", async (inPage) => {
  const colors = await inPage(async () => {
    const engine = await engineWith({ own: square('texture = texture "dot.png", color = "#00ff00"') });
    const gl = context();
    const losing = gl.getExtension("WEBGL_lose_context");
    const next = (type) => new Promise((resolve) => gl.canvas.addEventListener(type, () => setTimeout(resolve)));
    const frame = () => {
      engine.update(0.1);
      clear(gl);
      engine.draw(gl, viewOf());
      return `${pixel(gl)} ${pixel(gl, 0.38, 0.28)}`;
    };
    engine.play("own");
    const colors = [frame()];
    for (let round = 0; round < 2; round++) {
      losing.loseContext();
      frame();
      await next("webglcontextlost");
      frame();
      losing.restoreContext();
      await next("webglcontextrestored");
      colors.push(frame());
    }
    return [...colors, engine.told.length];
  });
  assert.deepEqual(colors, [...Array(3).fill("0,255,0 0,0,0"), 0]);
});

test("after a preload, a storm's first frame makes no shader and no picture", async (inPage) => {
  const { warming, playing, lit } = await inPage(async () => {
    const engine = await engineWith({}, { webgl: {} });
    const gl = context();
    let made = 0;
    for (const method of ["createProgram", "createTexture"]) {
      const original = gl[method];
      gl[method] = () => ++made && original.call(gl);
    }
    engine.preload("storm");
    do {
      engine.draw(gl, viewOf());
      await new Promise(requestAnimationFrame);
    } while (engine.shadersPending(gl) > 0);
    const warming = made;
    engine.setWeather("storm");
    engine.update(1 / 60);
    clear(gl);
    engine.draw(gl, viewOf());
    return { warming, playing: made - warming, lit: pixels(gl).filter((byte) => byte > 10 && byte < 255).length };
  });
  assert.ok(warming > 5 && lit > 500, `${warming}, ${lit}`);
  assert.equal(playing, 0);
});

test("a view shows only its groups and layers, and a 2D game sees the world through a map", async (inPage) => {
  const seen = await inPage(async () => {
    const engine = await engineWith({
      red: square('color = "#ff0000", blend = "add"', "vec3(0, 0, 0)"),
      blue: square('color = "#0000ff", blend = "add"', "vec3(0, 0, 0)").replace("{}", "{ layer = 5 }"),
    });
    const gl = context();
    const red = engine.play("red").setGroup(31);
    engine.play("blue");
    engine.update(0);
    const drawn = (view) => {
      clear(gl);
      engine.draw(gl, view);
      return pixel(gl).join();
    };
    engine.setMap({ centre: [50, 0, 0], pixelsPerMetre: 8 });
    const seen = [drawn({})];
    engine.setMap({ centre: [0, 0, 0], pixelsPerMetre: 8, tilt: 0.5 });
    const parts = [{}, { groups: [31] }, { layers: [1, Infinity] }, { groups: [] }, { layers: [0, 0] }];
    seen.push(...parts.map(drawn));
    red.setVisible(false);
    return [...seen, drawn({})];
  });
  assert.deepEqual(seen, ["0,0,0", "255,0,255", "255,0,0", "0,0,255", "0,0,0", "0,0,0", "0,0,255"]);
});

test("disposing deletes every object that it made in the context", async (inPage) => {
  const { most, left } = await inPage(async () => {
    const engine = await engineWith();
    const gl = context();
    const living = new Set();
    for (const kind of "Buffer Framebuffer Program Renderbuffer Sampler Shader Texture VertexArray".split(" ")) {
      const [create, remove] = [gl[`create${kind}`], gl[`delete${kind}`]];
      gl[`create${kind}`] = (stage) => [...living.add(create.call(gl, stage))].at(-1);
      gl[`delete${kind}`] = (object) => living.delete(object) && remove.call(gl, object);
    }
    engine.setWeather("rain");
    engine.update(0.1);
    engine.draw(gl, viewOf());
    const most = living.size;
    engine.dispose();
    return { most, left: living.size };
  });
  assert.ok(most > 10);
  assert.equal(left, 0);
});

test("an exception from inside a draw stops that engine, with the cause, and no other", async (inPage) => {
  const seen = await inPage(async () => {
    const scripts = { own: square('color = "#00ff00"') };
    const engines = [await engineWith(scripts), await engineWith(scripts)];
    const [broken, sound] = [context(), context()];
    broken.drawElementsInstanced = () => null.property;
    for (const engine of engines) {
      engine.play("own");
      engine.update(0);
    }
    const messages = [await thrown(() => engines[0].draw(broken, viewOf())), await thrown(() => engines[0].update(0))];
    engines[0].dispose();
    engines[1].draw(sound, viewOf());
    broken.activeTexture(broken.TEXTURE0);
    const left = ["SAMPLER_BINDING", "VERTEX_ARRAY_BINDING"].filter((name) => broken.getParameter(broken[name]));
    return { messages, left, color: pixel(sound) };
  });
  for (const message of seen.messages) assert.match(message, /^MizzleError: the engine has stopped/);
  assert.deepEqual(seen.left, []);
  assert.deepEqual(seen.color, [0, 255, 0]);
});

test("where the canvas's depth cannot be copied, as in Firefox, the ground stands in", async (inPage) => {
  const seen = await inPage(async (script) => {
    const engine = await engineWith({ own: script });
    const gl = context();
    const refusals = refuseDepthCopies(gl);
    engine.play("own");
    engine.update(0);
    clear(gl);
    for (let frame = 0; frame < 3; frame++) engine.draw(gl, viewOf());
    return { refusals: refusals.count, ground: pixel(gl, 0.5, 0.1)[1], sky: pixel(gl, 0.5, 0.9)[1] };
  }, READS_THE_SCENE);
  assert.deepEqual(seen, { refusals: 2, ground: 255, sky: 0 });
});

test("a target whose samples live only on the chip is not copied", async (inPage) => {
  const seen = await inPage(async () => {
    const engine = await engineWith({ own: square('color = "#00ff00", soft = 1') });
    const gl = context({ stencil: true });
    const [getExtension, getParameter] = [gl.getExtension.bind(gl), gl.getParameter.bind(gl)];
    const seen = { copies: 0 };
    gl.getExtension = (name) => (name === "WEBGL_multisampled_render_to_texture" ? {} : getExtension(name));
    gl.getParameter = (name) => (name === gl.SAMPLES ? 4 : getParameter(name));
    gl.blitFramebuffer = () => seen.copies++;
    const renderer = new THREE.WebGLRenderer({ canvas: gl.canvas, context: gl });
    renderer.setRenderTarget(new THREE.WebGLRenderTarget(160, 90));
    renderer.clear();
    engine.play("own");
    engine.update(0);
    engine.draw(gl, viewOf());
    return { ...seen, color: pixel(gl) };
  });
  assert.deepEqual(seen, { copies: 0, color: [0, 255, 0] });
});

for (const trackState of [true, false]) {
  const how = trackState ? "tracked" : "asked for";
  test(`it draws with the first vertex as the provoking one, and restores the game's, ${how}`, async (inPage) => {
    const seen = await inPage(
      async ([script, trackState]) => {
        const engine = await engineWith({ own: script }, { webgl: { waitForShaders: true, trackState } });
        const gl = context();
        const [first, last, question] = [0x8e4d, 0x8e4e, 0x8e4f];
        const [getExtension, getParameter, draw] = [gl.getExtension, gl.getParameter, gl.drawElementsInstanced];
        let convention = last;
        let asked = 0;
        const extension = {
          provokingVertexWEBGL(value) {
            convention = value;
          },
        };
        const seen = [];
        const note = (when) => seen.push(`${when} ${convention === first ? "first" : "last"}`);
        gl.getExtension = (name) => (name === "WEBGL_provoking_vertex" ? extension : getExtension.call(gl, name));
        gl.getParameter = (name) => (name === question ? ++asked && convention : getParameter.call(gl, name));
        gl.drawElementsInstanced = (...values) => note("during") && draw.apply(gl, values);
        engine.play("own");
        engine.update(0);
        for (const games of [last, first, last]) {
          extension.provokingVertexWEBGL(games);
          engine.draw(gl, viewOf());
          note("after");
        }
        return [seen.join(", "), asked];
      },
      [READS_THE_SCENE, trackState],
    );
    const conventions = "during first, after last, during first, after first, during first, after last";
    assert.deepEqual(seen, [conventions, trackState ? 1 : 3]);
  });
}
