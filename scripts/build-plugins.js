export async function buildPlugins(_common) {}
