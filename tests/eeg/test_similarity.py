import numpy as np
import pytest
from nightrounds.udfs.eeg.similarity import nearest, standardised

CORPUS = np.array([[1, 1000, 7], [3, 3000, 7], [1, 3000, 7], [3, 1000, 7]])


def test_every_value_that_varies_weighs_the_same():
    assert standardised(CORPUS)[2] == pytest.approx([-(0.5**0.5), 0.5**0.5, 0])


def test_a_new_fingerprint_is_standardised_by_the_corpus():
    assert standardised(np.array([9, 2000, 99]), CORPUS) == pytest.approx([1, 0, 0])


@pytest.mark.parametrize("rows", [0, 1])
def test_a_corpus_too_small_to_vary_gives_zeros(rows):
    assert np.array_equal(standardised(CORPUS[:rows]), np.zeros((rows, 3)))


@pytest.mark.parametrize(("k", "rows"), [(0, []), (2, [0, 2]), (9, [0, 2, 3, 1])])
def test_the_nearest_come_first_and_equals_keep_their_order(k, rows):
    unit = np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1]])
    found, cosines = nearest(unit, unit[0], k)
    assert (found.tolist(), cosines.tolist()) == (rows, [1, 0, 0, -1][:k])
