// Streamlit opens a link in text in a new window, and so does Plotly. Ours stay in this session.
window.goodspendLinks?.abort();
window.goodspendLinks = new AbortController();
// A pointer on an axis's name can be given to the chart instead, so such links are found by their place.
window.goodspendLinkAt = (event) => {
  const chart = event.target.closest?.("[data-testid=stPlotlyChart]");
  const link = [...(chart?.querySelectorAll("svg a") ?? [])].find((one) => {
    const box = one.getBoundingClientRect();
    return box.left <= event.x && event.x <= box.right && box.top <= event.y && event.y <= box.bottom;
  });
  if (chart) chart.style.cursor = link ? "pointer" : "";
  return link;
};
document.addEventListener("mousemove", window.goodspendLinkAt, { signal: window.goodspendLinks.signal });
document.addEventListener("click", (event) => {
  const link = event.target.closest?.("a") ?? window.goodspendLinkAt(event);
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
