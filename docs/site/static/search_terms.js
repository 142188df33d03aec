// Search reads a leading dash as "without this word", and matches a name only from its start.
// So what it reads from the box is adapted, while the box shows what was typed.
const literalDash = String.raw`\\\-`; // escaped twice, because the query is parsed twice
const requiredOption = (option) => `+${option.replaceAll("-", literalDash)}*`;
const typed = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
Object.defineProperty(document.forms.search.query, "value", {
  set: typed.set,
  get() {
    return typed.get
      .call(this)
      .replace(/\b-\b/g, " ")
      .replace(/(?<=^|\s)-+\w+/g, requiredOption)
      .replace(/(^|\s)([A-Z][a-z]+[A-Z])/g, "$1*$2"); // WaitEvent finds cudaStreamWaitEvent
  },
});
