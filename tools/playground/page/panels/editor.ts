// Editing a rule or a material as TOML, while the world runs.

import type { Rules } from "../../pkg/emberfield";
import { element, messageOf, setChoices } from "../dom";
import type { Session } from "../session";

export class Editor {
  private readonly menu = element("definition", HTMLSelectElement);
  private readonly text = element("document", HTMLTextAreaElement);
  private readonly verdict = element("verdict", HTMLElement);
  /** The TOML of every definition, by its value in the menu. */
  private documents = new Map<string, string>();

  constructor(private readonly session: () => Session) {
    this.menu.addEventListener("change", () => this.open());
    element("define", HTMLElement).addEventListener("click", () => this.apply());
    this.text.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.apply();
    });
  }

  /** Lists the definitions. What is being typed stays, unless its definition has changed under it. */
  show(rules: Rules): void {
    const sections = { rule: rules.rules, material: rules.materials.filter((material) => material !== null) };
    const [before, documents] = [this.documents, new Map<string, string>()];
    const groups = Object.entries(sections).map(([section, definitions]) => {
      const group = Object.assign(document.createElement("optgroup"), { label: `${section}s` });
      for (const definition of definitions) {
        documents.set(`${section} ${definition.id}`, `[[${section}]]\n${pairs(definition).join("\n")}\n`);
        group.append(new Option(definition.id, `${section} ${definition.id}`));
      }
      return group;
    });
    const shown = before.get(this.menu.value);
    this.documents = documents;
    setChoices(this.menu, groups, "");
    if (documents.get(this.menu.value) !== shown) this.open();
  }

  private open(): void {
    this.text.value = this.documents.get(this.menu.value) ?? "";
    this.verdict.textContent = "";
  }

  private apply(): void {
    try {
      this.session().define(this.text.value);
      Object.assign(this.verdict, { textContent: "Applied.", className: "" });
    } catch (error) {
      Object.assign(this.verdict, { textContent: messageOf(error), className: "refused" });
    }
    this.verdict.scrollIntoView({ block: "nearest" });
  }
}

/** The keys of a table that hold anything, as TOML. */
function pairs(table: object): string[] {
  const isEmpty = (value: unknown): boolean => typeof value === "object" && Object.keys(value ?? {}).length === 0;
  return Object.entries(table)
    .filter(([, value]) => !isEmpty(value))
    .map(([key, value]) => `${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)} = ${inline(value)}`);
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  return typeof value === "object" && value ? `{ ${pairs(value).join(", ")} }` : JSON.stringify(value);
}
