"""Read lines of a language's name and its benchmark's JSON, and print the best of each."""

import json
import sys

CELLS = 256**3


def main() -> None:
    best: dict[str, dict[str, float]] = {}
    hashes = set()
    for line in sys.stdin:
        language, text = line.split(" ", 1)
        run = json.loads(text)
        hashes.add(run.pop("hash"))
        best[language] = {key: min(run[key], best.get(language, run)[key]) for key in run}
    if len(hashes) != 1:
        sys.exit(f"the languages did not do the same work: their hashes are {sorted(hashes)}")

    print("| from | step, ms | against Rust | write, 10^9 cells/s | read | move 100,000, ms |")
    print("|---|---|---|---|---|---|")
    for language, run in best.items():
        print(
            f"| {language} | {run['step'] * 1e3:.3f} | {run['step'] / best['Rust']['step'] - 1:+.1%}"
            f" | {CELLS / run['write'] / 1e9:.2f} | {CELLS / run['read'] / 1e9:.2f}"
            f" | {run['move'] * 1e3:.2f} |"
        )


if __name__ == "__main__":
    main()
