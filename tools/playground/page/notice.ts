// The one place where the page reports progress, warnings and refusals.

import { element, messageOf } from "./dom";

const notice = element("notice", HTMLElement);
notice.addEventListener("click", () => announce(""));

/** Shows a message, or hides the last one if it is empty. */
export function announce(message: string): void {
  notice.textContent = message;
  notice.hidden = message === "";
  notice.classList.remove("refused");
}

/** Shows what went wrong. */
export function complain(error: unknown): void {
  announce(messageOf(error));
  notice.classList.add("refused");
}
