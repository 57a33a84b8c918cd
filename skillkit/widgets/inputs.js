// The browser's half of inputs.py. Every message carries what the panel's fields hold right now.

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const stateOf = (input) => (input.type === "checkbox" ? "checked" : "value");

function send(model, el, event) {
  const fields = [...(el.closest(".skillkit-panel") ?? el).querySelectorAll("[data-field]")];
  const states = fields.map((field) => [field.dataset.field, field[stateOf(field)]]);
  model.send({ event, states: Object.fromEntries(states) });
  // Cleared here and not by the kernel, or the next letters would join the old text.
  const sent = event !== "edit" && fields.find((f) => f.dataset.field === model.get("clears"));
  if (sent) sent.value = "";
}

function follow(model, name, show) {
  model.on(`change:${name}`, () => show(model.get(name)));
  show(model.get(name));
}

function button(model, el) {
  const button = make("button", { type: "button" });
  follow(model, "description", (text) => (button.textContent = text));
  follow(model, "disabled", (disabled) => (button.disabled = disabled));
  follow(model, "button_style", (style) => {
    button.className = `jupyter-widgets jupyter-button widget-button mod-${style || "plain"}`;
  });
  // One press is one decision: not so the second click of a double click, nor a key held down.
  button.onclick = (event) => (event.detail < 2 || model.get("repeats")) && send(model, el, "go");
  button.onkeydown = (event) => {
    if (event.key === "Enter" && event.repeat && !model.get("repeats")) event.preventDefault();
  };
  el.append(button);
}

function field(model, el, kind) {
  const input = make({ area: "textarea", choice: "select" }[kind] ?? "input", {
    id: `skillkit-${Math.random()}`,
    spellcheck: false,
    autocomplete: "off",
  });
  const label = make("label", { htmlFor: input.id });
  input.dataset.field = model.get("key");
  if (kind === "tick") input.type = "checkbox";
  if (kind === "area") input.rows = model.get("rows");
  if (kind === "choice") {
    const option = (text) => new Option(text, text);
    follow(model, "labels", (labels) => input.replaceChildren(...labels.map(option)));
  }
  follow(model, "description", (text) => (label.textContent = text));
  follow(model, "placeholder", (text) => (input.placeholder = text));
  follow(model, "writes", () => (input[stateOf(input)] = model.get("state")));
  model.on("msg:custom", ({ put_back }) => (input.value = put_back + input.value));

  // While an input method composes a word, its letters and its Enter are not meant for us.
  const edited = (event) => event.isComposing || send(model, el, "edit");
  const typed = kind === "line" || kind === "area";
  const live = (event) => model.get("live") && edited(event);
  input.addEventListener("change", (event) => (typed && model.get("live")) || edited(event));
  if (typed) for (const name of ["input", "compositionend"]) input.addEventListener(name, live);
  input.onkeydown = (event) => {
    const composing = event.isComposing || event.keyCode === 229; // Safari sets only the code
    if (kind === "line" && event.key === "Enter" && !composing && !event.repeat) {
      event.preventDefault();
      send(model, el, "go");
    }
  };
  el.append(...(kind === "tick" ? [input, label] : [label, input]));
}

export default {
  render({ model, el }) {
    const kind = model.get("kind");
    el.classList.add("skillkit-input", `skillkit-${kind}`);
    (kind === "button" ? button : field)(model, el, kind);
  },
};
