const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** More dots than this on one path in a second would only be a line. */
const mostASecond = 24;
const pixelsASecond = 210;

/** Sends `count` dots along a path, spread over `seconds`. Each removes itself on arrival. */
export function launch(layer: SVGGElement, path: string, look: string, count: number, seconds: number): void {
  if (count < 1 || stillness.matches || document.hidden) return;
  const track = document.createElementNS("http://www.w3.org/2000/svg", "path");
  track.setAttribute("d", path);
  const duration = Math.max(550, (1000 * track.getTotalLength()) / pixelsASecond);
  const spread = Math.min(seconds, 2);
  const dots = Math.min(count, Math.ceil(mostASecond * spread));
  const phase = look === "failed" ? 0.5 : 0; // So that they don't hide the others on the same path.

  for (let i = 0; i < dots; i++) {
    const dot = document.createElementNS("http://www.w3.org/2000/svg", "circle");
    dot.setAttribute("class", `dot ${look}`);
    dot.setAttribute("r", look.startsWith("event") ? "4.5" : "3.25");
    dot.style.offsetPath = `path("${path}")`;
    layer.append(dot);
    const delay = (1000 * spread * (i + phase)) / dots;
    const journey = dot.animate({ offsetDistance: ["0%", "100%"], opacity: [1, 1] }, { duration, delay });
    journey.onfinish = () => dot.remove();
  }
}
