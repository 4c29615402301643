import assert from "node:assert/strict";
import { test } from "node:test";
import { deviceName } from "../src/text/device.ts";

test("a session is named after its browser and its system", () => {
  const webKit = "AppleWebKit/537.36 (KHTML, like Gecko)";
  const cases = {
    "Edge on Windows": `Mozilla/5.0 (Windows NT 10.0) ${webKit} Chrome/130.0 Safari/537.36 Edg/130.0`,
    "Chrome on Android": `Mozilla/5.0 (Linux; Android 10; K) ${webKit} Chrome/130.0 Mobile Safari/537.36`,
    "Safari on iPhone": `Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) ${webKit} Safari/604.1`,
    "Firefox on macOS": "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:130.0) Firefox/130.0",
    "curl/8.5.0": "curl/8.5.0",
    "Unknown device": "",
  };
  for (const [name, userAgent] of Object.entries(cases)) assert.equal(deviceName(userAgent), name);
});
