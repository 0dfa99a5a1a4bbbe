import numpy as np
import pytest
from nightrounds.models.training.intervals import mcnemar
from nightrounds.models.training.learner import UNDECIDED, Prediction
from nightrounds.models.training.performance import Truth, compare, measure
from sklearn.metrics import cohen_kappa_score, roc_auc_score, top_k_accuracy_score


def of_counts(*counts):
    truth, answers = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    return measure("", Truth(truth, ["no", "yes"], len(truth)), [Prediction(answers)]).measures


@pytest.mark.parametrize(
    ("counts", "name", "published"),
    [
        ((26, 4, 7, 34), "sensitivity", (86.7, 69.3, 96.2)),
        ((26, 4, 7, 34), "specificity", (82.9, 67.9, 92.8)),
        ((26, 4, 7, 34), "accuracy", (84.5, 74.0, 92.0)),
        ((26, 4, 10, 31), "sensitivity", (86.7, 69.3, 96.2)),
        ((26, 4, 10, 31), "specificity", (75.6, 59.7, 87.6)),
        ((26, 4, 10, 31), "accuracy", (80.3, 69.1, 88.8)),
        ((22, 8, 18, 23), "sensitivity", (73.3, 54.1, 87.7)),
        ((22, 8, 18, 23), "specificity", (56.1, 39.7, 71.5)),
        ((22, 8, 18, 23), "accuracy", (63.4, 51.1, 74.5)),
        ((24, 6, 6, 35), "specificity", (85.4, 70.8, 94.4)),
    ],
)
def test_the_encephalitis_study(counts, name, published):
    found = of_counts(*counts)[name]
    assert tuple(round(100 * figure, 1) for figure in (found.value, found.low, found.high)) == published


def test_the_haemorrhage_study():
    found = {name: round(estimate.value, 4) for name, estimate in of_counts(26, 2, 5, 27).items()}
    published = {"sensitivity": 0.9286, "specificity": 0.8438, "accuracy": 0.8833, "auroc_hard": 0.8862}
    assert found.items() >= (published | {"ppv": round(26 / 31, 4), "npv": round(27 / 29, 4)}).items()


def test_the_fever_study_baseline():
    labels = np.repeat(range(4), (1202, 839, 180, 78))
    baseline = compare(Truth(labels, list("abcd"), len(labels)), {"Model": [Prediction(labels)]})[-1].measures
    assert [round(baseline[name].value, 4) for name in ("accuracy", "top_2", "auroc")] == [0.5228, 0.8878, 0.5]


@pytest.mark.parametrize(("first", "second", "p"), [(4, 0, 0.125), (0, 0, 1), (3, 3, 1), (1, 9, 22 / 1024)])
def test_mcnemar(first, second, p):
    assert mcnemar(first, second) == pytest.approx(p)


def test_agrees_with_scikit_learn():
    random = np.random.default_rng(1)
    labels = random.integers(4, size=200)
    scores = random.random((200, 4)) + 0.4 * np.eye(4)[labels]
    scores /= scores.sum(axis=1, keepdims=True)
    found = measure("", Truth(labels, list("abcd"), 200), [Prediction.of(scores)] * 3)
    assert found.measures["auroc"].value == pytest.approx(roc_auc_score(labels, scores, multi_class="ovr"))
    assert found.measures["kappa"].value == pytest.approx(cohen_kappa_score(labels, scores.argmax(axis=1)))
    assert found.measures["top_2"].value == pytest.approx(top_k_accuracy_score(labels, scores))
    assert all(each.low < each.value < each.high for each in found.measures.values())
    assert (found.classes[0].roc[0], found.classes[0].roc[-1]) == ((0, 0), (1, 1))
    assert len(found.classes[0].calibration) == 10


def test_a_perfect_score_on_few_cases_stays_uncertain():
    assert all(estimate.low < 0.7 for estimate in of_counts(5, 0, 0, 5).values())


def test_no_answer_is_wrong():
    answers = Prediction(np.array([0, UNDECIDED, 1, UNDECIDED]))
    found = measure("", Truth(np.array([0, 0, 1, 1]), ["no", "yes"], 4), [answers])
    assert (found.confusion, found.undecided) == ([[1, 0, 1], [0, 1, 1]], 2)
    assert {found.measures[name].value for name in ("sensitivity", "specificity", "auroc_hard")} == {0.5}
