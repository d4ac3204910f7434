export const summary = (items) => (items.length === 0 ? "Nothing to buy" : `${items.length} to buy`);
