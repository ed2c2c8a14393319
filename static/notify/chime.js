// Sound and vibration, where this device has asked for them.
import { device } from "../web/storage.js";

let audio;

export const wanted = (signal) => device.get(`notify-${signal}`) === "on";
export const want = (signal, on) => device.set(`notify-${signal}`, on ? "on" : "off");

// A browser lets a page make a sound only once it has been touched.
const touched = () => navigator.userActivation?.hasBeenActive ?? true;

function wake() {
  if (!wanted("sound") || !touched()) return;
  audio ??= new AudioContext();
  audio.resume();
}
for (const name of ["click", "keydown"]) addEventListener(name, wake);

export function sound() {
  wake();
  if (!audio) return;
  for (const [after, frequency] of [[0, 659], [0.16, 988]]) {
    const at = audio.currentTime + after;
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.3, at + 0.01).exponentialRampToValueAtTime(0.001, at + 0.6);
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop(at + 0.6);
  }
}

export const vibrate = () => navigator.vibrate?.([120, 80, 120]);

// Every tab hears the same news. The first that is able to tells of it.
export function chime(news) {
  const signals = { sound: touched() && sound, vibration: touched() && !document.hidden && vibrate };
  for (const [name, give] of Object.entries(signals)) {
    if (!give || !wanted(name)) continue;
    const once = () => {
      if (device.get(`notify-${name}-for`) === news) return;
      device.set(`notify-${name}-for`, news);
      give();
    };
    if (navigator.locks) navigator.locks.request("chime", once);
    else once();
  }
}
