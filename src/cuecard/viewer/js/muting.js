// The button that stops something being given in this project, or lets it be given again.
import { button } from "./dom.js";
import { change } from "./server.js";

export function muteButton({ id, is_muted: isMuted }, label = "Not useful here") {
  const mute = { id };
  const unmute = { id, off: "1" };
  const stop = () => change("mute", mute, "It will not be given in this project.", { opposite: ["mute", unmute] });
  const allow = () => change("mute", unmute, "It can be given again.", { opposite: ["mute", mute] });
  return isMuted ? button("Give it again", allow) : button(label, stop);
}
