// Finding the page's elements and writing into them. Everything is written as text: names come from users' files.

/** The element with this id, which must be of this class. */
export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} called ${id}`);
  return found;
}

/** Sets an element's text unless it has that already, so that a selection in it survives. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Fills a description list with names and values. */
export function setPairs(list: HTMLDListElement, pairs: [string, string][]): void {
  const texts = pairs.flat();
  while (list.children.length > texts.length) list.lastElementChild?.remove();
  texts.forEach((text, index) => {
    setText(list.children[index] ?? list.appendChild(document.createElement(index % 2 ? "dd" : "dt")), text);
  });
}

/** Replaces a menu's entries, and keeps its choice if that is still there. */
export function setChoices(menu: HTMLSelectElement, entries: HTMLElement[], otherwise: string): void {
  const chosen = menu.value;
  menu.replaceChildren(...entries);
  menu.value = [chosen, otherwise].find((value) => [...menu.options].some((option) => option.value === value)) ?? "";
  menu.selectedIndex = Math.max(menu.selectedIndex, 0);
}

/** Whether a key press belongs to the control that has the focus, or to the browser. */
export function isTaken(event: KeyboardEvent): boolean {
  return event.target instanceof HTMLTextAreaElement || event.ctrlKey || event.metaKey || event.altKey;
}

/** What an error says. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
