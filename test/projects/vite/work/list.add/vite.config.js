import { text } from "node:stream/consumers";
import { add, items } from "./src/store.js";

function serveItems(server) {
  server.middlewares.use("/items", async (request, response) => {
    if (request.method === "POST") add(await text(request));
    response.end(JSON.stringify(items()));
  });
}

export default { plugins: [{ name: "items", configureServer: serveItems }] };
