import assert from "node:assert/strict";
import { bundled, square, withoutWebGl } from "./visitor.js";

/** A square with a callback, whose statement is on line 6. */
function coloured(colour, callback, statement = "") {
  const script = square(`color = "${colour}"`);
  return script.replace("return e", `function e.${callback}(fx)\n  ${statement}\nend\nreturn e`);
}

export function problems(test) {
  const good = { mine: coloured("#00ffff", "update") };
  test("the last good version plays on through a mistake in a callback", good, async (visitor) => {
    const holds = async (callback, statement) => {
      await visitor.write(coloured("#ff00ff", callback, statement));
      await visitor.marks(statement);
      await visitor.reads("#error-flag", "mine.lua:6. The last good version plays on");
      await visitor.sees("cyan");
    };
    await holds("update", "print(fx.intesity * 2)");
    await visitor.press("Pause");
    await holds("draw", "print(fx.tiem * 2)");
    await holds("update", "if fx.time > 2 then error('late') end");
    await visitor.reload();
    await visitor.reads("#error-flag", "The last good version plays on");
    await visitor.sees("cyan");
    await visitor.write(coloured("#ff00ff", "update"));
    await visitor.sees("magenta");
  });

  test(
    "a module's error is listed once, however many effects use it",
    { prepare: withoutWebGl },
    async (visitor, page) => {
      await visitor.open("storm");
      await page.getByLabel("Files", { exact: true }).selectOption("effects/lib/std/weather.lua");
      await visitor.write("local fine = 1\nlocal = 2");
      await visitor.press("rain.lua");
      await page.locator("#error-flag button").click();
      await visitor.marks("local = 2");
      assert.equal(await page.locator("#problems li").count(), 1);
      await visitor.press("Revert");
      await visitor.reads("#problems", "No problems");
      await visitor.press("Undo");
      await visitor.reads("#problems", "lib/std/weather.lua:2");
    },
  );

  test("it says when the open weather has left pack.toml", { prepare: withoutWebGl }, async (visitor, page) => {
    await visitor.open("storm");
    await visitor.press("pack.toml");
    await visitor.write(bundled("pack.toml").replace("weather.storm", "weather.Tempest"));
    await visitor.reads("#problems", /no weather storm in this file, so the bundled one plays.*open Tempest/);
    await visitor.open("Tempest");
    await visitor.reads("#problems", "No problems");
    await visitor.reads("#cost", /^[1-9]/);

    await page.getByRole("button", { name: "pack.toml" }).click();
    await visitor.press("Revert");
    await visitor.reads("#problems", "no weather Tempest");
    await visitor.reads("#error-flag", "Error in pack.toml");
    await visitor.press("Undo");
    await visitor.reads("#problems", "No problems");
  });
}
