/** Outlines on a 24-unit grid. */
const paths = {
  home: "M4 10.5 12 4l8 6.5V19a1 1 0 0 1-1 1h-4v-4a3 3 0 0 0-6 0v4H5a1 1 0 0 1-1-1z",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16.2 16.2 20.5 20.5",
  bell: "M6 10a6 6 0 0 1 12 0v3.5l1.75 3.5H4.25L6 13.5zM10 20.25h4",
  outbox: "M4 14v4a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-4h-4.5l-1 2.5h-5l-1-2.5zM12 12V4M8.75 7 12 3.75 15.25 7",
  person: "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4.75 20.25a7.5 6.5 0 0 1 14.5 0",
  follow: "M6 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M3 20.25a7.2 6.5 0 0 1 14 0M19.5 8v6M16.5 11h6",
  heart: "M12 20C6.5 16.3 3.5 13.2 3.5 9.4A4.6 4.6 0 0 1 12 7a4.6 4.6 0 0 1 8.5 2.4c0 3.8-3 6.9-8.5 10.6z",
  quill: "M20 4C11 4 7 9 7 17c6 0 9-2 10-6h-3c4-1 5.5-3.5 6-7zM4 20l8-8",
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 13h9.4l.8-13M10.25 11v5M13.75 11v5",
  link: "M10.5 7.5l2-2a4.24 4.24 0 0 1 6 6l-2 2M13.5 16.5l-2 2a4.24 4.24 0 0 1-6-6l2-2M9.5 14.5l5-5",
  back: "M19 12H5M11 6l-6 6 6 6",
  up: "M12 19V5M6 11l6-6 6 6",
  close: "M6 6l12 12M18 6 6 18",
  leave: "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h10M16 8l4 4-4 4",
  clock: "M3.5 12a8.5 8.5 0 1 0 17 0 8.5 8.5 0 1 0-17 0M12 7.5V12l3 2",
  alert: "M3.5 12a8.5 8.5 0 1 0 17 0 8.5 8.5 0 1 0-17 0M12 7.5V13M12 16.25v.1",
  cloud: "M7 18.5a4.25 4.25 0 0 1-.5-8.47 5.75 5.75 0 0 1 11.2 1A3.75 3.75 0 0 1 17.5 18.5zM4 4l16 17",
  at: "M8.5 12a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M15.5 8.5V13a2.5 2.5 0 0 0 5 0v-1a8.5 8.5 0 1 0-4 7.2",
  tag: "M10 4 8 20M16 4l-2 16M5 9h15M4 15h15",
  check: "M5 12.5l4.5 4.5L19 7.5",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

/** Drawn in place, as an image would have to be fetched from a gateway that may be down. */
export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 32 32" width="32" height="32" aria-hidden="true">
      <path fill="#f2a33c" d="m25 8.5 6.5 3-6.5 3z" />
      <path fill="#12917f" d="M1.5 12H13a7 7 0 0 1 14 0v3A12.75 12.75 0 0 1 1.5 15z" />
      <path fill="#fff" opacity=".35" d="M7 16h12a6 6 0 0 1-12 0z" />
      <circle fill="#fff" cx="21.5" cy="11" r="1.6" />
    </svg>
  );
}
