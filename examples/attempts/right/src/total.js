exports.total = (cart) => cart.reduce((sum, line) => sum + line.cents * line.quantity, 0);
