const ring = 'M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0';

/** Strokes on a grid of 24. */
export const icons = {
  alert: 'M12 3.5 2.5 20h19zM12 10v4.5M12 17.2v.1',
  back: 'M19 12H5M11 6l-6 6 6 6',
  chat: 'M4 5h16v11H10l-4.5 4v-4H4z',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  clock: ring + 'M12 7v5l3 2',
  close: 'M6 6l12 12M18 6 6 18',
  code: 'M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  download: 'M12 4v11M7 10.5l5 5 5-5M5 20h14',
  edit: 'M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5',
  flow: 'M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4',
  forward: 'M5 12h14M13 6l6 6-6 6',
  live: 'M3 5h18v12H3zM8 21h8M12 17v4',
  marker: 'M12 21s-7-6.2-7-11a7 7 0 0 1 14 0c0 4.8-7 11-7 11zM10 10a2 2 0 1 0 4 0 2 2 0 1 0-4 0',
  minus: 'M5 12h14',
  fit: 'M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5',
  pause: 'M8 5v14M16 5v14',
  play: 'M7 4.5v15l12-7.5z',
  plus: 'M12 5v14M5 12h14',
  pointer: 'M5 4l14 6.5-6 2.5-2.5 6zM13 13l6 6',
  record: ring + 'M9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0M11 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0',
  redo: 'M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3',
  refresh: 'M20 4v5h-5M19.5 9A8 8 0 1 0 20 13',
  search: 'M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5 21 21',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 1 0-4 0',
  shield: 'M12 3l8 3v6c0 4.5-3.5 7.8-8 9-4.5-1.2-8-4.5-8-9V6zM9 12l2 2 4-4',
  stop: 'M6 6h12v12H6z',
  target: 'M5 12a7 7 0 1 0 14 0 7 7 0 1 0-14 0M12 2v6M12 16v6M2 12h6M16 12h6',
  toolbox: 'M3 8h18v12H3zM9 8V5h6v3M3 13h18M12 12v3',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5',
  undo: 'M9 5l-5 5 5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3',
  upload: 'M12 16V5M7 9.5l5-5 5 5M5 20h14',
} as const;

export type Icon = keyof typeof icons;
