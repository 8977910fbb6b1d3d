from fractions import Fraction as F

import pytest
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from derive.errors import InputError
from generator.families.bayes import bayes_posterior, bayes_risk, gaussian_naive_bayes, naive_bayes, naive_bayes_text

from .common import TENNIS, keys, large


def test_posterior_of_three_classes():  # DTU 02450, autumn 2020, question 11
    assert keys(bayes_posterior, priors="0.44,0.36,0.2", likelihoods="0,0.85,0.16")["posteriors"][2] == F(16, 169)


def test_tennis():
    found = keys(naive_bayes, TENNIS, query="Sunny,Cool,High,Strong")
    assert (found["scores"], found["posteriors"][0]) == ([F(18, 875), F(1, 189)], F(486, 611))
    assert keys(naive_bayes, TENNIS)["table-4"][0] == [F(2, 5), F(3, 5)]


def test_word_models_disagree():  # Manning et al., Introduction to Information Retrieval, chapter 13
    documents = "Chinese Beijing Chinese;Chinese Chinese Shanghai;Chinese Macao;Tokyo Japan Chinese"
    found = keys(naive_bayes_text, documents=documents, labels="1,1,1,0", query="Chinese Chinese Chinese Tokyo Japan")
    assert found["multinomial-scores"] == [F(81, 268912), F(8, 59049)]
    assert found["bernoulli-scores"] == [F(81, 15625), F(16, 729)]


def test_given_evidence():  # DTU 02450, autumn 2021, question 15
    settings = {"priors": "2/11", "variances": "400", "query": "32,14", "evidence": "0.00010141"}
    found = keys(gaussian_naive_bayes, "a,b,y 38.0,15.1,Low 26.8,12.8,Low", **settings)
    assert float(found["posteriors"][0]) == pytest.approx(0.71322811103)


def test_awkward_numbers():
    assert "undefined" in keys(naive_bayes, TENNIS, query="Snow,?,High,Weak")
    assert "degenerate" in keys(gaussian_naive_bayes, "x,y 1,A 1,A 2,B 3,B", query="1")
    assert keys(gaussian_naive_bayes, means="0;1", variances="1", query="40")["class"] == "2"
    assert keys(bayes_risk, posteriors="0.1,0.9", losses="0,1;9,0")["action"] == "Action 1"
    with pytest.raises(InputError, match="add up to 1"):
        keys(bayes_posterior, priors="1,1", likelihoods="1,1")


@pytest.mark.parametrize(
    ("module", "other", "settings"),
    [(naive_bayes, CategoricalNB(), {"smoothing": "1"}), (gaussian_naive_bayes, GaussianNB(var_smoothing=0), {})],
)
def test_large_table_agrees_with_scikit_learn(module, other, settings):
    X, y, text = large(4)
    found = keys(module, text, query="1,2,0", **settings)["posteriors"][0]
    assert float(found) == pytest.approx(other.fit(X, y).predict_proba([[1, 2, 0]])[0, y[0]])
