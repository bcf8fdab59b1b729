export const MAX_MESSAGE_BYTES = 1024 * 1024;
export const TOO_LARGE = "it is larger than 1 MiB. Put the long part in an attachment.";
export const MAX_FIELDS = 200;
export const MAX_BATCH_TASKS = 1000;
/** Levels of lists and maps in one value. */
export const MAX_NESTING = 64;
/** Characters in one value of data that is YAML and not JSON, which takes far longer to read. */
export const MAX_YAML_DATA = 64 * 1024;
export const MAX_ALIASES = 1000;
/** Characters in a name, an id, a key or a gate. A refusal repeats these. */
export const MAX_WORD_LENGTH = 200;
/** The total characters that a batch's tasks may inherit from its header. */
export const MAX_INHERITED = 4 * MAX_MESSAGE_BYTES;
export const MAX_NAME_LENGTH = 40;
