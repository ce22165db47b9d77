// Code generated from ../constants.go by scripts/bundle. DO NOT EDIT.

export const FRAME_MARKER = "\u0000";
export const LINE_BLOCKED = 4;
export const LINE_FIELD = 2;
export const LINE_FRAME = 8;
export const LINE_HOVERED = 256;
export const LINE_LIVE = 16;
export const LINE_MODAL = 32;
export const LINE_ON_WHITE = 64;
export const LINE_PARTIAL = 128;
export const LINE_SURROUND = 1;
export const LISTENS_ALL = 15;
export const LISTENS_CLICK = 1;
export const LISTENS_DROP = 4;
export const LISTENS_HOVER = 2;
export const LISTENS_WHEEL = 8;
export const TERMINAL_EVENT = "screenrequest";
