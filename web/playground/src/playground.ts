import type { Folder } from "mizzle";
import { Desk } from "./desk.js";
import { byId, prose } from "./dom.js";
import type { Names } from "./editor/candidates.js";
import { BUNDLED_TEXTURES } from "./files/bundled.js";
import { Feed } from "./files/feed.js";
import { PACK_FILE, scriptOf } from "./files/paths.js";
import type { Pictures } from "./files/pictures.js";
import type { Workspace } from "./files/workspace.js";
import { warn } from "./notices.js";
import { download } from "./panels/download.js";
import { showGallery } from "./panels/gallery.js";
import { askForNewEffect } from "./panels/new-effect.js";
import { Prints } from "./panels/output.js";
import { paramsPanel } from "./panels/params.js";
import { PicturesPanel } from "./panels/pictures.js";
import { redraw } from "./panels/redraw.js";
import { settingsPanel } from "./panels/settings.js";
import { share } from "./panels/share.js";
import { showFigures, showTrouble, wireTransport } from "./panels/transport.js";
import { wireVisit } from "./panels/visit.js";
import { Player, type Report } from "./player/player.js";
import { FIRST_EFFECT, type Scene } from "./scene.js";
import { openingScene, shotOf } from "./shots.js";
import type { Stage } from "./stage/stage.js";

export interface Parts {
  workspace: Workspace;
  pictures: Pictures;
  /** What the engine reads, over the bundled pack. */
  folder: Folder;
  /** There is none without WebGL2. */
  stage: Stage | undefined;
}

/** Joins the files, the player and the panels. */
export class Playground {
  readonly #parts: Parts;
  readonly #player: Player;
  readonly #desk: Desk;
  readonly #prints = new Prints();
  readonly #showSettings = settingsPanel((part) => this.#change(part));
  readonly #showParams = paramsPanel((name, value) =>
    this.#change({ params: { ...this.#scene.params, [name]: value } }),
  );
  readonly #feed: Feed;
  #scene: Scene;
  #report: Report | undefined;

  constructor(parts: Parts) {
    const { workspace, pictures, folder, stage } = parts;
    this.#parts = parts;
    this.#scene = workspace.firstScene ?? openingScene(FIRST_EFFECT);
    this.#feed = new Feed(workspace, folder, () => this.#player.filesChanged());
    this.#desk = new Desk(workspace, this.#names());
    this.#player = new Player(folder, stage, this.#scene, {
      onReport: (report) => this.#followReport(report),
      onRetyped: (param) => this.#forget(param),
      onPrint: (print) => this.#prints.add(print),
      onTrouble: showTrouble,
    });

    const picturesPanel = new PicturesPanel(pictures, this.#desk.editor);
    pictures.onChange = () => {
      picturesPanel.show();
      this.#player.filesChanged();
    };
    workspace.onChange = (path) => this.#followEdit(path);
    wireTransport(this.#player);
    wireVisit(workspace, () => this.#scene);
    this.#wireButtons();
  }

  async start(): Promise<void> {
    this.#showScene();
    this.#feed.sendLastGood();
    await this.#player.start();
    const { name } = this.#scene;
    const names = this.#player.names();
    this.#feed.sendLatest();
    if (names.length === 0 || [...names, ...this.#player.names()].includes(name)) return;
    warn(`There is no effect or weather called \`${name}\`, so \`${FIRST_EFFECT}\` is open instead.`);
    this.#open(FIRST_EFFECT);
  }

  #wireButtons(): void {
    const { workspace, pictures } = this.#parts;
    byId("open-gallery").onclick = () => {
      this.#player.isCovered = true;
      this.#feed.sendLatest();
      showGallery(this.#player, this.#scene.name, workspace, (name) => this.#open(name));
    };
    byId("gallery").addEventListener("close", () => {
      this.#player.isCovered = byId<HTMLDialogElement>("gallery").open;
    });
    byId("new").onclick = () => {
      askForNewEffect(this.#player.names(), (name, script) => {
        workspace.write(scriptOf(name), script);
        this.#open(name);
      });
    };
    byId("share").onclick = () => {
      const paths = this.#desk.travelling.filter((path) => path !== PACK_FILE || workspace.differsFromBundled(path));
      share({ scene: this.#scene, files: workspace.textsOf(paths) }, [...pictures.all.keys()]);
    };
    byId("download").onclick = () => download(this.#scene.name, this.#desk.travelling, workspace, pictures);
    byId("reset-params").onclick = () => this.#change({ params: {} });
  }

  #names(): Names {
    const { workspace, pictures } = this.#parts;
    return {
      textures: () => [...new Set([...pictures.all.keys(), ...BUNDLED_TEXTURES])],
      modules: () => workspace.paths().flatMap((path) => /^effects\/(lib\/.*)\.lua$/.exec(path)?.[1] ?? []),
      params: () => this.#report?.params.map(({ name, kind, about }) => ({ name, type: kind, about })) ?? [],
    };
  }

  #open(name: string): void {
    this.#scene = openingScene(name);
    this.#parts.workspace.saveScene(this.#scene);
    this.#showScene();
    this.#feed.sendLastGood();
    this.#player.open(this.#scene);
    this.#feed.sendLatest();
  }

  #showScene(): void {
    const { name, hour, camera } = this.#scene;
    document.title = `${name} · mizzle playground`;
    byId("name").textContent = name;
    byId("main").ariaBusy = "true";
    this.#prints.clear();
    this.#desk.open(name);
    this.#showSettings(this.#scene, 0);
    this.#parts.stage?.setHour(hour);
    this.#parts.stage?.orbit.place(camera, shotOf(name));
  }

  #change(part: Partial<Scene>): void {
    const { workspace, stage } = this.#parts;
    Object.assign(this.#scene, part);
    if (part.hour) stage?.setHour(part.hour);
    if (part.camera) stage?.orbit.place(part.camera, shotOf(this.#scene.name));
    workspace.saveScene(this.#scene);
    this.#showSettings(this.#scene, this.#report?.windSpeed ?? 0);
    this.#player.settingsChanged();
  }

  #forget(param: string): void {
    const kept = Object.entries(this.#scene.params).filter(([name]) => name !== param);
    this.#change({ params: Object.fromEntries(kept) });
  }

  #followEdit(path: string): void {
    this.#feed.sendSoon(path);
    this.#parts.stage?.pacing.giveWayToTyping();
    const isDeleted = this.#parts.workspace.read(path) === undefined;
    if (isDeleted && path === scriptOf(this.#scene.name)) this.#open(FIRST_EFFECT);
    else if (isDeleted && path === this.#desk.editor.path) this.#desk.open(this.#scene.name);
    this.#desk.editor.followWorkspace();
    this.#desk.showFiles();
  }

  #followReport(report: Report): void {
    this.#report = report;
    const about = report.info?.about ?? "";
    redraw(byId("about"), about, () => prose(about));
    showFigures(report);
    this.#showSettings(this.#scene, report.windSpeed);
    this.#showParams(report.params);
    byId<HTMLButtonElement>("reset-params").disabled = Object.keys(this.#scene.params).length === 0;
    this.#desk.followReport(report, this.#feed.isBehind);
    this.#prints.show();
    byId("main").ariaBusy = "false";
  }
}
