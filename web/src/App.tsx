import { useLayoutEffect, useRef } from "preact/hooks";
import { ComposeDialog } from "./components/ComposeDialog.tsx";
import { Nav } from "./components/Nav.tsx";
import { Notices } from "./components/Notices.tsx";
import { ScheduleDialog } from "./components/ScheduleDialog.tsx";
import { Sidebar } from "./components/Sidebar.tsx";
import { ChirpPage } from "./pages/chirp/ChirpPage.tsx";
import { EditProfile } from "./pages/EditProfile.tsx";
import { Home } from "./pages/Home.tsx";
import { Missing } from "./pages/Missing.tsx";
import { Notifications } from "./pages/Notifications.tsx";
import { OutboxPage } from "./pages/OutboxPage.tsx";
import { Profile } from "./pages/Profile.tsx";
import { Reset } from "./pages/Reset.tsx";
import { Scheduled } from "./pages/Scheduled.tsx";
import { Search } from "./pages/Search.tsx";
import { SignIn } from "./pages/SignIn.tsx";
import { SignUp } from "./pages/SignUp.tsx";
import { Settings } from "./pages/settings/Settings.tsx";
import { Tag } from "./pages/Tag.tsx";
import { returnTo } from "./place.ts";
import { navigate, visit } from "./router.ts";
import { type Route, to } from "./routes.ts";
import { me } from "./state/session.ts";

const publicPages: Route["page"][] = ["profile", "chirp", "search", "people", "tag", "missing"];

export function App() {
  const current = visit.value;
  const { route } = current;

  useLayoutEffect(() => returnTo(current), [current]);

  if (route.page === "reset") return <Reset />;
  if (!me && route.page === "signUp") return <SignUp next={route.next} />;
  if (!me && route.page === "signIn") return <SignIn next={route.next} />;
  if (!me && !publicPages.includes(route.page)) return <SignIn next={location.pathname} />;
  return <Shell route={route} />;
}

function Shell({ route }: { route: Route }) {
  const main = useRef<HTMLElement>(null);
  const firstRoute = useRef(route);

  // Moving the focus is what tells a screen reader that a link has led to another page.
  useLayoutEffect(() => {
    if (route === firstRoute.current || main.current?.contains(document.activeElement)) return;
    main.current?.querySelector("h1")?.focus({ preventScroll: true });
  }, [route]);

  return (
    <div class="shell">
      <button
        type="button"
        class="button primary skip"
        onClick={() => main.current?.querySelector("h1")?.focus()}
      >
        Skip to content
      </button>
      <Nav route={route} />
      <main ref={main}>
        <Page route={route} />
        <Notices />
      </main>
      <Sidebar route={route} />
      {me && <ComposeDialog />}
      {me && <ScheduleDialog />}
    </div>
  );
}

function Page({ route }: { route: Route }) {
  switch (route.page) {
    case "home":
      return <Home />;
    case "notifications":
      return <Notifications />;
    case "outbox":
      return <OutboxPage />;
    case "scheduled":
      return <Scheduled />;
    case "settings":
      return <Settings tab={route.tab} />;
    case "editProfile":
      return <EditProfile />;
    case "search":
    case "people":
      return <Search page={route.page} query={route.query} />;
    case "tag":
      return <Tag key={route.tag} tag={route.tag} />;
    case "profile":
      return <Profile key={route.userId} userId={route.userId} tab={route.tab} />;
    case "chirp":
      return <ChirpPage key={to.chirp(route.chirp)} id={route.chirp} tab={route.tab} />;
    case "signIn":
    case "signUp":
      return <Redirect path={route.next} />;
    default:
      return <Missing />;
  }
}

function Redirect({ path }: { path: string }) {
  useLayoutEffect(() => navigate(path, { replace: true }), [path]);
  return null;
}
