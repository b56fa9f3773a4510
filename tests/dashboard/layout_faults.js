// What a reader would see as broken: text outside its card, cut off, or in a column too narrow to read.
() => {
  const main = document.querySelector("[data-testid=stMain]");
  const faults = new Set();
  const sticksOut = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1;

  function checkInside(element, box, text) {
    for (let parent = element; parent !== main.parentElement; parent = parent.parentElement) {
      const style = getComputedStyle(parent), outer = parent.getBoundingClientRect();
      if (outer.width <= 1) return; // for screen readers only
      if (parent !== main && style.overflowX === "auto" && parent.querySelector("table")) {
        box = outer; // a table may scroll inside its card
      } else if (parent.matches("svg") && (box.top < outer.top - 2 || box.bottom > outer.bottom + 2)) {
        faults.add(`cut off: ${text}`);
      } else if (sticksOut(box, outer)) {
        if (style.overflowX !== "visible") faults.add(`cut off: ${text}`);
        else if (parseFloat(style.borderLeftWidth)) faults.add(`outside its card: ${text}`);
      }
    }
  }

  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement, text = walker.currentNode.data.trim();
    // A grid is a canvas that scrolls, and a field shortens its value.
    const isExempt = element.closest("canvas, style, [data-testid=stSelectbox], [data-testid=stMultiSelect]");
    if (!text || isExempt || !element.checkVisibility()) continue;
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const lines = range.getClientRects().length;
    if (lines) checkInside(element, range.getBoundingClientRect(), text);
    if (lines > 3 && text.length / lines < 12) faults.add(`squeezed: ${text}`);
  }

  for (const chart of main.querySelectorAll(".js-plotly-plot")) {
    const plot = chart.querySelector(".nsewdrag").getBoundingClientRect();
    if (plot.width < 100 || plot.height < 40) faults.add(`no room for the chart: ${chart.textContent}`);
    for (const axis of [".xtick text", ".ytick text"]) {
      // A slanted label's box is larger than its text.
      const ticks = [...chart.querySelectorAll(axis)].filter(tick => !/rotate\([1-9]/.test(tick.getAttribute("transform")));
      ticks.slice(1).forEach((tick, index) => {
        const [one, other] = [tick, ticks[index]].map(each => each.getBoundingClientRect());
        const overlap = (from, to) => Math.min(one[to], other[to]) - Math.max(one[from], other[from]) > 2;
        if (overlap("left", "right") && overlap("top", "bottom")) faults.add(`overlapping: ${tick.textContent}`);
      });
    }
  }
  return [...faults];
}
