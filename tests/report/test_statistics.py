import numpy as np
import pytest
from scipy import stats

from tangentlab.report.latex import escape
from tangentlab.report.significance import corrected_t_test, sign_flip_test

DIFFERENCES = np.array([1.5, -0.5, 2.0, 0.5, 1.0, 3.0])


@pytest.mark.parametrize("share", [0, 0.25, 7 / 3])
def test_the_corrected_test_is_the_paired_t_test_with_a_wider_variance(share):
    t = stats.ttest_rel(DIFFERENCES, np.zeros(6)).statistic / np.sqrt(1 + 6 * share)
    assert corrected_t_test(DIFFERENCES, share) == pytest.approx(2 * stats.t.sf(t, 5))


def test_a_lead_that_never_varies_is_no_proof():
    assert corrected_t_test(np.array([5.0, 5.0]), 1) is None
    assert corrected_t_test(np.zeros(5), 1) == 1


@pytest.mark.parametrize(("wins", "losses"), [(9, 1), (0, 6), (4, 4), (3, 4), (130, 100)])
def test_leads_of_one_size_get_mcnemars_test(wins, losses):
    leads = np.repeat([0.01, -0.01, 0], [wins, losses, 50])
    assert sign_flip_test(leads) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


def test_many_leads_get_nearly_the_exact_p():
    leads = np.repeat([1.0, -1.0], [230, 190])
    assert sign_flip_test(leads) == pytest.approx(stats.binomtest(230, 420).pvalue, rel=0.01)


def test_leads_of_several_sizes_get_the_permutation_test():
    leads = np.array([6.0, 5, -1, 3, 2, -2, 4, 6, 1])
    expected = stats.permutation_test([leads], np.sum, permutation_type="samples").pvalue
    assert sign_flip_test(leads) == pytest.approx(expected)


def test_names_stay_text_in_latex():
    assert escape("$x_1$ & 5% #") == r"\$x\_1\$ \& 5\% \#"
    assert escape(r"\input{a}") == r"\textbackslash{}input\{a\}"
    assert escape("[a]--<名") == r"{[}a]-{}-\textless{}名"
