import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { backoff } from "../lib/backoff.ts";
import { checkHealth, resumed } from "../state/health.ts";

/** For an outage too short to be noticed. After these, only the end of an outage brings another try. */
const quickTries = 4;

interface PhotoProps {
  src: string;
  /** A larger copy, for a screen with small pixels. */
  sharp?: string;
  alt: string;
  /** What shows while the picture can't be had. */
  children?: ComponentChildren;
}

/** A picture from the media service, which fills the box that it is in. Give it `src` as its key. */
export function Photo({ src, sharp, alt, children }: PhotoProps) {
  const [failures, setFailures] = useState(0);
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    if (failures === 0) return;
    const retry = () => setAttempt((n) => n + 1);
    const timer = failures <= quickTries ? setTimeout(retry, backoff(failures + 1)) : undefined;
    const failedAt = resumed.peek();
    const unsubscribe = resumed.subscribe((now) => now > failedAt && retry());
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [failures]);

  function onError() {
    setFailures(failures + 1);
    if (failures === 0) checkHealth();
  }

  return (
    <>
      {failures > 0 && children}
      <img
        key={attempt}
        class={failures > 0 ? "photo failed" : "photo"}
        srcset={sharp && `${sharp} 2x`}
        src={src}
        alt={alt}
        loading="lazy"
        onLoad={() => setFailures(0)}
        onError={onError}
      />
    </>
  );
}
