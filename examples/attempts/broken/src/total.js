exports.total = (cart) => cart.reduce((sum, line) => sum + line.cents, 0);
