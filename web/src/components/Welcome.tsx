import type { ComponentChildren } from "preact";
import { Avatar } from "./Avatar.tsx";
import { Logo } from "./Icon.tsx";
import { useTitle } from "./PageHeader.tsx";

const flock = ["lark", "heron", "swift", "plover", "jay"];

/** The frame around signing in and signing up. */
export function Welcome({ title, children }: { title: string; children: ComponentChildren }) {
  useTitle(title);
  return (
    <div class="welcome">
      <header class="pitch">
        <p class="brand">
          <Logo />
          Chirper
        </p>
        <div class="pitch-text">
          <div class="flock">
            {flock.map((bird) => (
              <Avatar key={bird} userId={bird} size="large" />
            ))}
          </div>
          <p class="slogan">Keeps singing when things fall over.</p>
          <p>A small social network made of separate services. Stop any one of them and the rest carry on.</p>
        </div>
      </header>
      <main>
        <h1>{title}</h1>
        {children}
      </main>
    </div>
  );
}
