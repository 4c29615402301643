// The first match counts, since each browser also claims to be those that it descends from.
const browsers = {
  Edge: /Edg\w*\//,
  Opera: /OPR\//,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const systems = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Windows: /Windows/,
  ChromeOS: /CrOS/,
  macOS: /Mac OS/,
  Linux: /Linux/,
};

/** "Firefox on Windows". Anything but a browser goes by what it calls itself. */
export function deviceName(userAgent = ""): string {
  const find = (names: Record<string, RegExp>) =>
    Object.keys(names).find((name) => names[name]?.test(userAgent));
  const [browser, system] = [find(browsers), find(systems)];
  if (!browser) return userAgent || "Unknown device";
  return system ? `${browser} on ${system}` : browser;
}
