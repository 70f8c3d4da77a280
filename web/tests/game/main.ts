import pack from "virtual:mizzle-pack";
import { Mizzle } from "mizzle";
import { Effects } from "mizzle/three";
import * as THREE from "three";

const engine = await Mizzle.create({ pack });
engine.play("own");
engine.addEventListener("event", (event) => console.log(event.name, event.instance.age));

const renderer = new THREE.WebGLRenderer();
renderer.setSize(200, 100);
document.body.append(renderer.domElement);
const scene = new THREE.Scene().add(new Effects(engine));
const camera = new THREE.PerspectiveCamera();
renderer.setAnimationLoop(() => {
  engine.update(1 / 60);
  renderer.render(scene, camera);
});
