export const MAX_MESSAGE_BYTES = 1024 * 1024;
export const MAX_BATCH_TASKS = 1000;
/** Levels of lists and maps in one value. */
export const MAX_NESTING = 64;
export const MAX_ALIASES = 1000;
export const MAX_NAME_LENGTH = 40;
