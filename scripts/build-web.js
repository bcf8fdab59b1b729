export async function buildWeb(_common) {}
