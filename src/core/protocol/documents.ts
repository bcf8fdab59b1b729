const PROSE = /\.(md|markdown|mdx|rst|adoc|asciidoc|org|pod|txt|[1-8])$/i;
const WELL_KNOWN = /(^|\/)(readme|changelog|changes|news|history|usage)$/i;
const BUILD_INPUT = /(^|\/)(cmakelists|[\w.-]*(requirements|constraints)[\w.-]*)\.txt$/i;
const PICTURE_IN_DOCS = /(^|\/)docs?\/.*\.(png|jpe?g|gif|svg|webp|pdf|html)$/i;

/** Whether a file is there for people to read, going by its name. */
export const isDocument = (path: string): boolean =>
  (PROSE.test(path) && !BUILD_INPUT.test(path)) || WELL_KNOWN.test(path) || PICTURE_IN_DOCS.test(path);
