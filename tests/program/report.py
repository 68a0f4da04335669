"""Opens --report in Chromium, and checks its figures against --json and --log: report.py BUILD.

Screenshots are left in BUILD/tests/sandboxes/report. With a second argument, it only saves the top
of the demo's report as that picture.
"""

import json
import os
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

from browser import Page, chromium

COLUMN = "<script>"
LABEL = "<img src=x onerror=alert(1)>&amp;'"
DESKTOP, PHONE = 1200, 360


def same(what: str, shown: object, wanted: object) -> None:
    if shown != wanted:
        sys.exit(f"{what}: the report has {shown!r}, and not {wanted!r}")


def near(what: str, shown: float, wanted: float, slack: float) -> None:
    if not abs(shown - wanted) <= slack:
        same(what, shown, wanted)


def shell(command: str) -> str:
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


def rows(page: Page, card: str) -> list[Any]:
    return page.each(f"#{card} tr", "[...e.cells].map(cell => cell.textContent)")[1:]


def strips(page: Page, card: str) -> list[Any]:
    value = "e.nextElementSibling.nextElementSibling.textContent"
    return page.each(f"#{card} .strips > span", f"[e.textContent, {value}]")


def check_headline(page: Page, result: dict[str, Any]) -> None:
    low, high = result["interval"]
    figures = {"estimate": result["estimate"], "low": low, "high": high}
    figures |= {"cv-score": result["cv_score"], "baseline": result["baseline"]}
    for name, value in figures.items():
        same(name, page.each(f"#{name}"), [f"{value:.3f}"])
    same("model", page.each("#model pre"), [result["pipeline"]])
    same("pipelines", len(page.each("#model li")), result["pipeline"].count(" + ") + 1)
    if len(result["classes"]) == 2:
        same("threshold", page.each("#threshold"), [f"{result['threshold']:.3g}"])
        same("positive class", page.each("#positive"), [LABEL])


def check_tables(page: Page, result: dict[str, Any]) -> None:
    held_out = result["cv_results"]
    same("metrics", len(rows(page, "metrics")), 9)
    for name, shown in rows(page, "metrics"):
        same(name, shown, f"{held_out[name]:.3f}")
    same("classes", [row[0] for row in rows(page, "confusion")], result["classes"])
    for shown_row, counts in zip(rows(page, "confusion"), held_out["confusion"], strict=True):
        for shown, count in zip(shown_row[1:], counts, strict=True):
            near("confusion", float(shown.replace(",", "")), count, 0.051)
    leaders = [
        [str(trial["trial"]), f"{trial['loss']:.3f}", f"{trial['score']:.3f}", trial["pipeline"]]
        for trial in result["leaderboard"]
    ]
    same("leaderboard", rows(page, "leaderboard"), leaders)
    columns = [[entry["column"], f"{entry['importance']:.3f}"] for entry in result["importance"]]
    same("importance", strips(page, "importance"), columns)
    same("the column named <script>", [name for name, _ in columns].count(COLUMN), 1)
    same("notes", len(page.each("#notes li")), 2 + len(result["notes"]))


def check_trials(page: Page, log: list[dict[str, Any]]) -> None:
    for card in ("history", "classifiers", "resamplers"):
        same(f"dots in {card}", len(page.each(f"#{card} circle")), len(log))
    best = f"{max(trial['score'] for trial in log if trial['state'] == 'complete'):.3f}"
    same("best classifier", strips(page, "classifiers")[0][1], best)
    same("best resampler", strips(page, "resamplers")[0][1], best)
    same("best pair", max(cell for row in rows(page, "pairs") for cell in row[1:]), best)


def check_curves(page: Page, result: dict[str, Any]) -> None:
    """Measures the curves as drawn."""
    classes = {entry["class"]: entry for entry in result["cv_results"]["per_class"]}
    names = page.each("#roc .legend span:not(.guide)")
    same("curves", len(names), 1 if len(classes) == 2 else len(classes))
    curves = page.each("#roc polyline", "[...e.points].map(p => [p.x / 100, 1 - p.y / 100])")
    place = (
        "[e.cx.baseVal.valueInSpecifiedUnits / 100, 1 - e.cy.baseVal.valueInSpecifiedUnits / 100]"
    )
    marks = page.each("#precision-recall .mark", place)
    for name, points, (recall, precision) in zip(names, curves, marks, strict=True):
        area = sum((b[0] - a[0]) * (a[1] + b[1]) / 2 for a, b in pairwise(points))
        near(f"area under the ROC curve of {name}", area, classes[name]["roc_auc"], 0.003)
        near(f"recall of {name}", recall, classes[name]["recall"], 0.001)
        near(f"precision of {name}", precision, classes[name]["precision"], 0.001)
    same("calibration curves", len(page.each("#calibration polyline")), len(names))


def check_page(page: Page, report: Path, width: int) -> None:
    page.open(report, width)
    page.screenshot(report.with_name(f"{report.stem}-{width}.png"))
    same("elements from the data", page.each("script, img", "e.outerHTML"), [])
    requests = [event["request"]["url"] for event in page.heard("Network.requestWillBeSent")]
    same("requests", requests, [report.resolve().as_uri()])
    same("errors", page.heard("Log.entryAdded"), [])
    same("page width", page.evaluate("document.documentElement.scrollWidth"), width)


def check_search(page: Page, name: str, target: str) -> None:
    report, log = Path(f"{name}.html"), Path(f"{name}.jsonl")
    printed = shell(
        f'cimbal search "it\'s.csv" --target {target} --trials 60 --json --quiet '
        f"--report {report} --log {log}"
    )
    result = json.loads(printed)
    for width in (PHONE, DESKTOP):
        check_page(page, report, width)
    check_headline(page, result)
    check_tables(page, result)
    check_trials(page, [json.loads(line) for line in log.read_text().splitlines()])
    check_curves(page, result)
    same("result of the repeated command", shell(page.each("#repeat pre")[0]), printed)
    print(f"the {name} report agrees with --json")


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    with chromium() as page:
        if len(sys.argv) > 2:
            page.open(build / "demo/report.html", DESKTOP)
            page.screenshot(Path(sys.argv[2]), down_to="#roc")
            return
        folder = build / "tests/sandboxes/report"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        os.chdir(folder)
        os.environ["PATH"] = f"{build}:{build}/demo:{os.environ['PATH']}"
        table = shell("demo_data 600").replace("amount", COLUMN).replace("yes", LABEL)
        Path("it's.csv").write_text(table)
        check_search(page, "binary", "fraud")
        check_search(page, "multi-class", "channel")


if __name__ == "__main__":
    main()
