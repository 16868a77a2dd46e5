// Finding text in the page, across the elements that formatting splits it into.

export const literal = (text) => text.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&");

// A function from a span of `element.textContent` to a Range. Ask for spans in order.
export function rangeMaker(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let node = walker.nextNode();
  let passed = 0;
  const point = (offset, isStart) => {
    while (offset + isStart > passed + node.length) {
      passed += node.length;
      node = walker.nextNode();
    }
    return [node, offset - passed];
  };
  return (start, end) => {
    const range = new Range();
    range.setStart(...point(start, true));
    range.setEnd(...point(end, false));
    return range;
  };
}

export function highlight(name, ranges) {
  if (CSS.highlights) CSS.highlights.set(name, new Highlight(...ranges));
}
