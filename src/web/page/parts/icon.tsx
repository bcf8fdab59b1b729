const PATHS = {
  overview: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  board: "M4 4h4v16H4zM10 4h4v10h-4zM16 4h4v13h-4z",
  graph: "M3 9.5h5v5H3zM16 4h5v5h-5zM16 15h5v5h-5zM8 12h4M16 6.5h-4v11h4",
  timeline: "M4 6h8M9 12h11M6 18h8",
  rooms: "M4 5h16v11h-9l-4 4v-4H4z",
  spend: "M5 20v-7M12 20V4M19 20V9",
  add: "M12 5v14M5 12h14",
  start: "M7 5l12 7-12 7z",
  stop: "M7 7h10v10H7z",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4.5 4.5L19 7",
  theme: "M12 4a8 8 0 100 16 8 8 0 000-16zM12 4v16M12 9l6-2M12 14l7.5-2.5M12 18.5l7-2.5",
  keys: "M3 7h18v11H3zM7 11h.01M12 11h.01M17 11h.01M8 14.5h8",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  bell: "M5 17l1.5-2.5V10a5.5 5.5 0 0111 0v4.5L19 17zM10 20h4",
  back: "M14 6l-6 6 6 6",
  on: "M10 6l6 6-6 6",
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
