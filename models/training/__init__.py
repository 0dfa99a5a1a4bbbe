"""Training, measuring and storing a site's own models, whatever the estimator.

A task is a name in `tasks.TRAINED` and two modules.

`models/<task>/train.py` has
- `learner(**options) -> Learner` (see `learner.py`). The framework cleans the labels, splits by patient, calls `fit`
  on the training rows of each fold and once on all rows, measures, and writes the folder and its card. Whatever
  learns from data (vocabulary, filters, grid search, calibration) belongs in `fit`, which never sees a test row.
  It splits further with `Sample.folds`, and keeps only the names that `Sample.shared` gives.
- `label_of(given) -> str | None`: the task's name for a label, or None for one that it cannot use.
- `POSITIVE`: the class that sensitivity is about, or None.
- `answers(decision) -> dict[str, Answer]`: what the model and each rule said in a row of the scores table, the model
  first. `evaluate` measures each. Leave the model out of a row that was scored without one.

`models/<task>/scorer.py` has `load_scorer(model: Path | None, *, synthetic: bool = False, ...) -> Scorer`. It reads
the folder with `store.load_model`, which makes every refusal, and its `drift(rows)` is the `Model`'s.

`learner`, `store` and `drift` import neither scikit-learn nor SciPy when they load, so a scorer starts quickly.
"""
