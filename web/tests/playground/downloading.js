import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { runDesktop } from "../support/desktop.js";
import { pngOf, withoutWebGl } from "./visitor.js";

/** It draws one quad at the camera, whose fields give away the settings. */
const WITNESS = `local e = effect { params = { size = { default = 1, min = 0, max = 9 }, tint = "#ffffff" } }
  e:emitter("one", { burst = 1, life = math.huge }, function(p, fx)
    quad { pos = fx.camera.pos + fx.wind, size = vec2(fx.params.size, fx.intensity), color = fx.params.tint,
      texture = texture "sea.png" }
  end)
  return e`;

function assertNear(got, wanted) {
  assert.ok(
    got.length === wanted.length && got.every((value, at) => Math.abs(value - wanted[at]) < 0.01),
    `${got} is ${wanted}`,
  );
}

export function downloading(test) {
  const folder = mkdtempSync(join(tmpdir(), "mizzle-playground-"));
  after(() => rmSync(folder, { recursive: true }));

  /** Has the desktop program check the pack, and play it with the command that the page gives. */
  async function downloadAndPlay(visitor) {
    const { name, bytes } = await visitor.download();
    writeFileSync(join(folder, name), bytes);
    const files = unzipSync(bytes);
    const command = await visitor.page.locator(".notice code").textContent();
    assert.ok(strFromU8(files["effects/pack.toml"]).includes(command), "the pack remembers its command");
    const run = (...words) => runDesktop(words, folder);
    run("check", name);
    return {
      paths: Object.keys(files).sort(),
      command,
      packToml: strFromU8(files["effects/pack.toml"]),
      frame: JSON.parse(run("dump", ...command.split(" ").slice(1), "--time", "1")),
      weathers: JSON.parse(run("list", "--pack", name, "--json")).weathers,
    };
  }

  test("a download opens on the desktop with its params and its view", { mine: WITNESS }, async (visitor, page) => {
    const image = { name: "sea.png", mimeType: "image/png", buffer: pngOf([0, 255, 255]) };
    await page.locator("#asset-file").setInputFiles(image);
    await visitor.reads("#asset-list", "sea.png");
    await visitor.slider("size").fill("7");
    await visitor.slider("Intensity").fill("2");
    await visitor.slider("Wind").fill("3");
    await page.getByLabel("tint").fill("#ff0000");
    await visitor.slider("Hour").fill("1");
    await visitor.dragCamera();
    const { eye } = JSON.parse(await page.evaluate(() => localStorage.getItem("mizzle:own:settings/mine"))).view;

    const { paths, command, frame } = await downloadAndPlay(visitor);
    assert.deepEqual(paths, ["assets/sea.png", "effects/mine.lua", "effects/pack.toml"]);
    assert.match(command, /--hour=night/);
    const [quad] = frame.primitives;
    assertNear(quad.pos, [eye[0] + 3, eye[1], eye[2]]);
    assertNear([...quad.size, ...quad.color], [7, 2, 1, 0, 0]);
    assert.match(quad.texture, /sea\.png/);
  });

  test("a weather downloads with each layer's params", { prepare: withoutWebGl }, async (visitor, page) => {
    await visitor.open("summer_night");
    await page.getByRole("group", { name: "fog" }).getByRole("slider", { name: "height" }).fill("11");
    const { paths, frame, weathers } = await downloadAndPlay(visitor);
    assert.deepEqual(paths, ["effects/fireflies.lua", "effects/fog.lua", "effects/pack.toml"]);
    assert.deepEqual([...new Set(frame.primitives.map(({ effect }) => effect))].sort(), ["fireflies", "fog"]);
    const { layers } = weathers.find(({ name }) => name === "summer_night");
    assert.deepEqual(
      layers.map(({ params }) => params),
      [{}, { height: 11 }],
    );

    await visitor.write("local = 1");
    await visitor.press("Share");
    await visitor.reads("#share-warning", "error in fireflies.lua:1");
    await visitor.press("Close");
    await visitor.download();
    await visitor.reads("[role=alert]", "summer_night.zip has the error in fireflies.lua:1");
  });

  const packToml = `format = 1
    [weather."a murk"]
    layers = [{ effect = "fog" }]
    [climate.moods] # Only one.
    weathers = [{ weather = "a murk", lasts = [600, 700] }]`;
  const moody = { saved: { "effects/pack.toml": packToml }, prepare: withoutWebGl };
  test("a climate and a zone download with the weathers that they need", moody, async (visitor, page) => {
    await visitor.open("moods");
    const climate = await downloadAndPlay(visitor);
    assert.deepEqual(climate.frame.weather, { "a murk": 1 });
    assert.ok(climate.packToml.endsWith(packToml));

    await visitor.open("clear");
    await page.getByLabel("The weather of a new zone").selectOption("moods");
    await visitor.press("Add a zone");
    await visitor.slider("Radius").fill("50");
    await visitor.slider("Hour").fill("13.5");
    const { frame, command } = await downloadAndPlay(visitor);
    assert.match(command, /--hour=13.5 --zone=moods@0,-12,50/);
    assert.equal(frame.weather["a murk"], 1);
  });
}
