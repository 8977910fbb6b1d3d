from fractions import Fraction as F

import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from derive.errors import InputError
from generator.families.trees import (
    grow_tree,
    impurity,
    information_gain,
    prune_tree,
    regression_split,
    threshold_split,
)

from .common import TENNIS, keys, large


def test_tennis():
    found = keys(information_gain, TENNIS)
    assert [float(found[f"gain-{j}"]) for j in "1234"] == pytest.approx([0.24675, 0.02922, 0.15184, 0.04813], abs=1e-5)
    assert float(keys(information_gain, TENNIS, where="Outlook:Sunny")["gain-2"]) == pytest.approx(0.9709505945)
    found = keys(grow_tree, TENNIS, query="Sunny,Cool,High,Strong")
    assert found == {"root": "Outlook", "leaves": 5, "errors": 0, "prediction": "No"}


def test_gain_from_counts():  # DTU 02450, spring 2019, question 8
    found = keys(information_gain, children="143,137,54;120,222,304", criterion="misclassification")
    assert (found["parent"], found["gain-1"]) == (F(621, 980), F(22, 245))


def test_awkward_numbers():
    xor = "a,b,y 0,0,N 0,1,Y 1,0,Y 1,1,N"
    assert keys(grow_tree, xor)["leaves"] == 4
    assert keys(information_gain, xor)["best"] == keys(threshold_split, xor)["feature"] == "a"
    assert keys(threshold_split, "x,y 1,A 2,A 3,A")["gain"] == keys(impurity, counts="4,0")["entropy"] == 0
    assert "no-split" in keys(regression_split, "x,y 1,2 1,3")
    with pytest.raises(InputError, match="write tree like"):
        keys(prune_tree, tree="((1:2,3:4)")


def test_large_table_agrees_with_scikit_learn():
    X, y, text = large(200)
    stumps = DecisionTreeClassifier(criterion="entropy", max_depth=1), DecisionTreeRegressor(max_depth=1)
    for module, stump in zip((threshold_split, regression_split), stumps, strict=True):
        assert keys(module, text)["threshold"] == stump.fit(X, y).tree_.threshold[0]


@pytest.mark.parametrize("values", [4, 40])
def test_large_table_of_categories(values):
    text = large(values)[2]
    assert keys(grow_tree, text)["root"] == keys(information_gain, text)["best"] == "b"


def test_numeric_feature_is_split_twice():
    text = "x,y 1,A 2,A 3,B 4,B 5,B 6,A"
    assert keys(grow_tree, text, query="2.6") == {"root": "x", "leaves": 3, "errors": 0, "prediction": "B"}
    assert keys(grow_tree, text, numbers="categories")["leaves"] == 6
