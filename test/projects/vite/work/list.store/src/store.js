import fs from "node:fs";

export const items = () => (fs.existsSync("db.json") ? JSON.parse(fs.readFileSync("db.json", "utf8")) : []);

export const add = (item) => fs.writeFileSync("db.json", JSON.stringify([...items(), item]));
