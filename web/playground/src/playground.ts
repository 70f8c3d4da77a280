import type { Diagnostic } from "mizzle";
import { Desk } from "./desk.js";
import { byId, onPress, prose } from "./dom.js";
import type { Names } from "./editor/candidates.js";
import type { Assets } from "./files/assets.js";
import { BUNDLED_SOUNDS, BUNDLED_TEXTURES } from "./files/bundled.js";
import { namesOf, packOf } from "./files/catalog.js";
import type { History } from "./files/history.js";
import {
  effectAt,
  isAssetPath,
  isSettingsPath,
  kindOf,
  PACK_FILE,
  scriptOf,
  settingsPathOf,
  shortPath,
} from "./files/paths.js";
import { readPack } from "./files/weathers.js";
import type { Workspace } from "./files/workspace.js";
import { warn } from "./notices.js";
import { AssetsPanel } from "./panels/assets.js";
import { Changes } from "./panels/changes.js";
import { download } from "./panels/download.js";
import { showForecast } from "./panels/forecast.js";
import { showGallery } from "./panels/gallery.js";
import { wireHistory } from "./panels/history.js";
import { askForNewEffect } from "./panels/new-effect.js";
import { Prints } from "./panels/output.js";
import { paramsPanel } from "./panels/params.js";
import { redraw } from "./panels/redraw.js";
import { addGraphicsSwitches, settingsPanel } from "./panels/settings.js";
import { share } from "./panels/share.js";
import { reveal } from "./panels/switcher.js";
import { showFigures, showTrouble, wireTransport } from "./panels/transport.js";
import { showVisit, wireVisit } from "./panels/visit.js";
import { ZonesPanel } from "./panels/zones.js";
import { Feed } from "./player/feed.js";
import { Player, type Report } from "./player/player.js";
import { isError } from "./player/trial.js";
import type { Control } from "./player/tuning.js";
import { ATMOSPHERE, FIRST_EFFECT, type Scene, SKY, writeScene } from "./scene.js";
import { viewpointOf } from "./stage/orbit.js";
import type { Stage } from "./stage/stage.js";

/** Joins the files, the player and the panels. A control writes to the workspace, and the rest follows from there. */
export class Playground {
  readonly #workspace: Workspace;
  readonly #assets: Assets;
  readonly #stage: Stage | undefined;
  readonly #changes: Changes;
  readonly #player: Player;
  readonly #feed: Feed;
  readonly #desk: Desk;
  readonly #zones: ZonesPanel;
  readonly #prints = new Prints();
  readonly #showSettings = settingsPanel((part) => this.#change(part));
  readonly #showParams = paramsPanel((key, value) => this.#change({ params: { ...this.#scene.params, [key]: value } }));

  /** There is no stage without WebGL2. */
  constructor(history: History, stage: Stage | undefined) {
    const { workspace, assets } = history;
    this.#workspace = workspace;
    this.#assets = assets;
    this.#stage = stage;
    this.#changes = new Changes(history, (path) => this.#reveal(path));
    this.#desk = new Desk(this.#changes, this.#names());
    const onPrint = (print: Diagnostic): void => this.#prints.add(print);
    this.#player = new Player(stage, workspace.scene(this.#firstName()), {
      onReport: (report) => this.#followReport(report),
      onRetyped: (control) => this.#forget(control),
      onPrint,
      onTrouble: showTrouble,
    });
    if (stage) addGraphicsSwitches(stage, this.#player);
    this.#zones = new ZonesPanel(stage, (zones) => this.#change({ zones }));
    this.#feed = new Feed(workspace, assets, this.#player, onPrint);

    const assetsPanel = new AssetsPanel(this.#changes, this.#desk.editor);
    assets.onChange = (name) => {
      assetsPanel.show();
      this.#feed.sendAsset(name);
    };
    workspace.onChange = (path) => {
      showVisit(workspace);
      if (!isSettingsPath(path)) this.#followEdit(path);
      else if (path === settingsPathOf(this.#scene.name)) this.#followSettings();
    };
    if (stage) stage.orbit.onMove = (view) => this.#change({ view });
    wireTransport(this.#player);
    wireHistory(this.#changes);
    wireVisit(this.#changes, () => this.#sceneWithView());
    this.#wireButtons();
  }

  get #scene(): Scene {
    return this.#player.scene;
  }

  async start(): Promise<void> {
    this.#showScene();
    this.#feed.sendLastGood();
    await this.#player.start();
    await this.#feed.sendLatest();
  }

  #firstName(): string {
    const workspace = this.#workspace;
    const name = workspace.firstName ?? FIRST_EFFECT;
    // It may be a weather, in a pack.toml that has yet to be fixed.
    if (namesOf(workspace).includes(name) || !readPack(workspace.read(PACK_FILE))) return name;
    warn(`There is no effect or weather called \`${name}\`, so \`${FIRST_EFFECT}\` is open instead.`);
    workspace.saveOpenName(FIRST_EFFECT);
    return FIRST_EFFECT;
  }

  #wireButtons(): void {
    const workspace = this.#workspace;
    byId("open-gallery").onclick = () => {
      this.#player.isCovered = true;
      showGallery(this.#scene.name, workspace, (name) => this.#open(name));
    };
    byId("gallery").addEventListener("close", () => {
      this.#player.isCovered = byId<HTMLDialogElement>("gallery").open;
    });
    const create = (name: string, script: string): void => {
      workspace.write(scriptOf(name), script);
      this.#open(name);
    };
    byId("new").onclick = () => askForNewEffect(() => namesOf(workspace), create);
    onPress(byId("share"), () => void this.#share());
    onPress(byId("download"), () => void this.#download());
    for (const part of ["scene", "params"] as const) {
      onPress(byId(`reset-${part}`), () => {
        const { name } = this.#scene;
        const change = new Map([[settingsPathOf(name), writeScene(this.#afterReset(part))]]);
        void this.#changes.make(`Reset the ${part} of \`${name}\``, change);
      });
    }
  }

  #names(): Names {
    return {
      assets: (kind) =>
        [...new Set([...this.#assets.all.keys(), ...BUNDLED_TEXTURES, ...BUNDLED_SOUNDS])].filter(
          (name) => kindOf(name) === kind,
        ),
      modules: () => this.#workspace.paths().flatMap((path) => /^effects\/(lib\/.*)\.lua$/.exec(path)?.[1] ?? []),
      params: () =>
        this.#player.controls
          .filter(({ layer }) => layer === "" || scriptOf(layer) === this.#desk.editor.path)
          .map(({ param: { name, kind, about } }) => ({ name, type: kind, about })),
    };
  }

  async #standingError(): Promise<Diagnostic | undefined> {
    if (this.#feed.isBehind) await this.#feed.sendLatest();
    const isSent = ({ file }: Diagnostic): boolean => file !== PACK_FILE || this.#desk.travelling.includes(file);
    return this.#feed.problems().filter(isSent).find(isError);
  }

  async #share(): Promise<void> {
    const workspace = this.#workspace;
    const error = await this.#standingError();
    const paths = this.#desk.travelling.filter((path) => path !== PACK_FILE || workspace.differsFromBundled(path));
    share({ scene: this.#scene, files: workspace.textsOf(paths) }, [...this.#assets.all.keys()], error);
  }

  async #download(): Promise<void> {
    const error = await this.#standingError();
    const parcel = {
      scene: this.#sceneWithView(),
      paths: this.#desk.travelling,
      controls: this.#player.controls,
      error,
    };
    download(parcel, this.#workspace, this.#assets);
  }

  /** For use under another name, or in another program, where the camera's presets differ. */
  #sceneWithView(): Scene {
    return { ...this.#scene, view: viewpointOf(this.#scene) };
  }

  #afterReset(part: "scene" | "params"): Scene {
    const original = this.#workspace.originalScene(this.#scene.name);
    return part === "scene" ? { ...original, params: this.#scene.params } : { ...this.#scene, params: original.params };
  }

  #open(name: string): void {
    this.#workspace.saveOpenName(name);
    this.#prints.clear();
    this.#feed.sendLastGood();
    this.#player.open(this.#workspace.scene(name));
    this.#showScene();
    void this.#feed.sendLatest();
  }

  #reveal(path: string): void {
    const name = isSettingsPath(path) ? shortPath(path) : effectAt(path);
    const isElsewhere = name !== undefined && name !== this.#scene.name && !this.#desk.travelling.includes(path);
    if (isElsewhere && namesOf(this.#workspace).includes(name)) this.#open(name);
    if (isAssetPath(path)) reveal("assets");
    else if (!isSettingsPath(path) && this.#workspace.read(path) !== undefined) this.#desk.openFile(path);
  }

  #showScene(): void {
    const { name, zones } = this.#scene;
    document.title = `${name} · mizzle playground`;
    byId("name").textContent = name;
    byId("main").ariaBusy = "true";
    this.#desk.open(name);
    this.#showControls();
    this.#zones.stopMoving();
    this.#stage?.setZones(zones);
    this.#stage?.orbit.place(viewpointOf(this.#scene));
  }

  #showControls(): void {
    const scene = this.#scene;
    const forecast = this.#player.forecast();
    const ownWind = packOf(this.#workspace).weathers.get(forecast[0]?.weather ?? scene.name)?.wind;
    this.#showSettings(scene, ownWind ?? [0, 0, 0], this.#player.hour);
    this.#zones.show(
      scene.zones,
      namesOf(this.#workspace)
        .filter((name) => name !== SKY && name !== ATMOSPHERE)
        .sort(),
    );
    showForecast(forecast, (period) => this.#player.goTo(period));
    this.#showParams(this.#player.controls);
    for (const part of ["scene", "params"] as const) {
      byId<HTMLButtonElement>(`reset-${part}`).disabled = writeScene(this.#afterReset(part)) === writeScene(scene);
    }
  }

  #change(part: Partial<Scene>): void {
    this.#workspace.saveScene({ ...this.#scene, ...part });
  }

  #forget({ key, param }: Control): void {
    const kept = Object.entries(this.#scene.params).filter(([name]) => name !== key && name !== param.name);
    this.#change({ params: Object.fromEntries(kept) });
  }

  #followSettings(): void {
    const before = this.#scene;
    const scene = this.#workspace.scene(before.name);
    this.#player.setScene(scene);
    if (JSON.stringify(scene.zones) !== JSON.stringify(before.zones)) {
      this.#stage?.setZones(scene.zones);
      // A zone may bring in files that have had no trial.
      this.#feed.sendSoon();
    }
    this.#stage?.orbit.place(viewpointOf(scene));
    if (JSON.stringify(scene.params) !== JSON.stringify(before.params)) this.#feed.paramsChanged();
    this.#showControls();
  }

  #followEdit(path: string): void {
    const { name } = this.#scene;
    this.#feed.sendSoon();
    this.#stage?.pacing.giveWayToTyping();
    const isDeleted = this.#workspace.read(path) === undefined;
    if (isDeleted && path === scriptOf(name)) this.#open(FIRST_EFFECT);
    else if (isDeleted && path === this.#desk.editor.path) this.#desk.open(name);
    this.#desk.editor.followWorkspace();
    this.#desk.showFiles();
  }

  #followReport(report: Report): void {
    const feed = this.#feed;
    const about = packOf(this.#workspace).climates.get(this.#scene.name)?.about ?? report.info?.about ?? "";
    redraw(byId("about"), about, () => prose(about));
    byId("about").title = byId("about").textContent ?? "";
    showFigures(report);
    this.#showControls();
    const otherwise = report.info ? "It plays as far as it can." : "It will play once this is fixed.";
    this.#desk.showProblems(
      feed.problems(),
      feed.playsLastGood ? "The last good version plays on." : otherwise,
      feed.isBehind,
    );
    this.#prints.show();
    byId("main").ariaBusy = String(feed.isOpening);
  }
}
