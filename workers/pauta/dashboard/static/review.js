// Two conveniences. The page works without them.

// Selecting words in the text fills in the field that masks them.
document.addEventListener("selectionchange", () => {
  const selection = document.getSelection();
  const cell = (node) => (node instanceof Element ? node : node?.parentElement)?.closest(".decision td");
  if (!selection.isCollapsed && cell(selection.anchorNode) && cell(selection.anchorNode) === cell(selection.focusNode)) {
    document.getElementById("value").value = selection.toString().replace(/\s+/g, " ").trim();
  }
});

// After a correction, the reviewer goes on reading from the same place.
const place = `place ${location.pathname}`;
document.querySelector("aside").addEventListener("submit", () => sessionStorage.setItem(place, scrollY));
if (sessionStorage.getItem(place) && !document.querySelector("[role=alert]")) {
  scrollTo(0, Number(sessionStorage.getItem(place)));
}
sessionStorage.removeItem(place);
