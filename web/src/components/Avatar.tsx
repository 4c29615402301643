// Whoever has no picture is a bird. The id alone decides its colours and markings, so it is the same on every device.

import { useEffect } from "preact/hooks";
import { wantAvatar } from "../state/avatars.ts";
import { avatarOf, expiryOf } from "../store/people.ts";
import { Photo } from "./Photo.tsx";

const crests = [
  "",
  "M17 13 12.5 5.5 22 11z",
  "M18 12.5c-3-2-3.5-4.5-2.5-7 2 1 3.5 2.5 4 4.5.5-2 1.5-3 3-3.5.5 2 0 4-1 6z",
];

/** Hues, less the yellows, which turn muddy when this dark. */
const plumages = [0, 30, 55, 150, 190, 240, 275, 315];

const markings = [
  "M31 25c-8-1-13 4-13 15h11c2-4 2.5-10 2-15z",
  "M31 23.5c-4 3-10 3.5-14 0-1 7 1 12 4 16.5h8c2-4 2.5-10 2-16.5z",
];

/** FNV-1a with a last shuffle, so that ids which differ in one letter look nothing alike. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (const letter of text) value = Math.imul(value ^ letter.charCodeAt(0), 0x01000193);
  return Math.imul(value ^ (value >>> 15), 0x2c1b3c6d) >>> 0;
}

export function hueOf(userId: string): number {
  return hash(userId) % 360;
}

interface AvatarProps {
  userId: string;
  size?: "small" | "medium" | "large";
}

export function Avatar({ userId, size }: AvatarProps) {
  useEffect(() => wantAvatar(userId), [userId, expiryOf(userId)]);
  return <Likeness userId={userId} size={size} url={avatarOf(userId)} />;
}

/** The picture at `url`, or the bird while there is none to be had. */
export function Likeness({ userId, size = "medium", url }: AvatarProps & { url?: string }) {
  const bird = <Bird userId={userId} />;
  return (
    <span class={`avatar ${size}`}>
      {url ? (
        <Photo key={url} src={url} alt="">
          {bird}
        </Photo>
      ) : (
        bird
      )}
    </span>
  );
}

function Bird({ userId }: { userId: string }) {
  const traits = hash(userId) >>> 12;
  const sky = hueOf(userId);
  const plumage = plumages[(traits >>> 10) % plumages.length] ?? 0;
  const body = `oklch(58% 0.14 ${plumage})`;
  return (
    <svg viewBox="0 0 40 40" aria-hidden="true">
      <rect width="40" height="40" fill={`oklch(90% 0.06 ${sky})`} />
      <g transform={traits & 64 ? "matrix(-1 0 0 1 40 0)" : undefined}>
        <path d="M29 17l7.5 3.5L29 24z" fill="#f0a030" />
        <path d={crests[(traits >>> 2) % crests.length]} fill={body} />
        <path d="M3 40c4-6 6-11 6-18a11 11 0 0 1 22 0c.5 7 0 13-2 18z" fill={body} />
        <path d={markings[(traits >>> 5) % markings.length]} fill={`oklch(97% 0.035 ${plumage + 60})`} />
        <path d="M3 40c2.5-4 4-8 5.5-11 5 .5 7 5 5.5 11z" fill={`oklch(44% 0.11 ${plumage})`} />
        <circle cx="23.5" cy="18.5" r="2.8" fill="#fff" />
        <circle cx="24" cy="18.5" r="1.6" fill="#1c2426" />
      </g>
    </svg>
  );
}
