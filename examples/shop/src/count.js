exports.count = (cart) => cart.reduce((sum, line) => sum + line.quantity, 0);
