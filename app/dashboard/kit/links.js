// Streamlit opens a link in text in a new window, and so does Plotly. Ours stay in this session.
window.goodspendLinks?.abort();
window.goodspendLinks = new AbortController();
document.addEventListener("click", (event) => {
  const link = event.target.closest?.("a");
  let address = link?.getAttribute("href") ?? link?.getAttribute("xlink:href");
  if (!address?.startsWith("./")) return;
  // Plotly encodes these marks a second time.
  if (link instanceof SVGElement) address = address.replace(/%25(2[346BCF]|3[ABDF]|40)/g, "%$1");
  event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.shiftKey) return void window.open(address);
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
}, { capture: true, signal: window.goodspendLinks.signal });
