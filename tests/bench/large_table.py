"""Searches under a time budget: four public tables beside LightGBM, then a million rows."""

import tempfile

from common import Table, chosen, cimbal, dataset, generated, peer, setting, thirds

PUBLIC = "mammography", "HTRU_2", "adult", "bank-full"
GENERATED = {"100000x30": 100_000, "1000000x30": 1_000_000}
COLUMNS, SHARE = 30, 0.005


def public_tables(names: list[str]) -> None:
    budget = setting("TIME", 10)
    table = Table(
        f"first third, {budget} s", "ROC AUC", "LightGBM", "estimate", "trials", "seconds"
    )
    for name in names:
        options = f"metric=roc_auc, time={budget}"
        ours = thirds(dataset(name), "--first", "--options", options, reuse=False)
        (theirs,) = peer("lightgbm", dataset(name))
        figures = ours["roc_auc"], theirs["score"], ours["estimate"]
        table.row(name, *figures, int(ours["trials"]), f"{ours['seconds']:.2f}")


def generated_tables(names: list[str]) -> None:
    budget = setting("TIME", 60)
    test = generated(200_000, COLUMNS, SHARE, seed=2)
    table = Table(f"generated, {budget} s", "ROC AUC", "estimate", "trials", "seconds", "peak MB")
    for name in names:
        train = generated(GENERATED[name], COLUMNS, SHARE)
        with tempfile.NamedTemporaryFile() as model:
            run = cimbal("search", train, "--json", metric="roc_auc", time=budget, model=model.name)
            (scores,) = cimbal("score", model.name, test, "--json").records()
        (search,) = run.records()
        figures = float(scores["roc_auc"]), search["estimate"], search["trials"]
        table.row(name, *figures, f"{run.seconds:.2f}", round(run.megabytes))


def main() -> None:
    names = chosen([*PUBLIC, *GENERATED])
    for group, print_table in (PUBLIC, public_tables), (GENERATED, generated_tables):
        if members := [name for name in names if name in group]:
            print_table(members)


if __name__ == "__main__":
    main()
