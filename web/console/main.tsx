import { render } from "preact";
import { App } from "./App.tsx";
import { startPolling } from "./live.ts";
import { startRouter } from "./route.ts";

startRouter();
startPolling();

render(<App />, document.getElementById("app") as HTMLElement);
