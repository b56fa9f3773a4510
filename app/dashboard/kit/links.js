// Streamlit opens a link in text in a new window, and Plotly reloads the page. Ours stay in this session.
window.goodspendLinks?.abort();
window.goodspendLinks = new AbortController();
document.addEventListener("click", (event) => {
  const link = event.target.closest?.("a");
  const address = link?.getAttribute("href") ?? link?.getAttribute("xlink:href");
  if (!address?.startsWith("./") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
}, { capture: true, signal: window.goodspendLinks.signal });
