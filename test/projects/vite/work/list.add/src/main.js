import { summary } from "./summary.js";

async function show(request) {
  const items = await (await fetch("/items", request)).json();
  const rows = items.map((item) => Object.assign(document.createElement("li"), { textContent: item }));
  document.querySelector("ul").replaceChildren(...rows);
  document.querySelector("p").textContent = summary(items);
}

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  show({ method: "POST", body: new FormData(event.target).get("item") });
});
show();
