"""Reference values are from OpenDP 0.16 and Google's dp-accounting 0.6, at δ = 1e-6."""

from itertools import count

import numpy as np
import pytest

from privcore.dp import composition
from privcore.dp.theory import (
    Mechanism,
    Noise,
    epsilon_for,
    gaussian_sigma,
    running_average,
    suspicion,
)


@pytest.mark.parametrize(
    ("epsilon", "laplace", "discrete", "belief"),
    [
        (0.1, (10, 29.9573), (9.98335, 30), 0.524979),
        (0.5, (2, 5.99146), (1.91903, 6), 0.622459),
        (1, (1, 2.99573), (0.850918, 3), 0.731059),
        (2, (0.5, 1.49787), (0.275721, 1), 0.880797),
        (10, (0.1, 0.299573), (9.07999e-05, 0), 0.999955),
    ],
)
def test_the_error_table(epsilon, laplace, discrete, belief):
    for mechanism, expected in ((Mechanism.LAPLACE, laplace), (Mechanism.DISCRETE, discrete)):
        noise = Noise.at(mechanism, epsilon)
        assert (noise.mean_error, noise.half_width) == pytest.approx(expected, rel=1e-5)
    assert suspicion(epsilon) == pytest.approx(belief, rel=1e-5)


@pytest.mark.parametrize(
    ("total", "totals", "fitting"),
    [
        (composition.basic, (1, 10, 100), [10, 30, 100]),
        (composition.advanced, (1.767429, 6.308231, 27.13967), [3, 26, 216]),
        (composition.zcdp, (1.471595, 5.221534, 20.55195), [4, 37, 307]),
        (composition.optimal, (0.999371, 4.774568, 19.34467), [10, 46, 346]),
    ],
)
def test_the_composition_table(total, totals, fitting):
    assert [total(0.1, n) for n in (10, 100, 1000)] == pytest.approx(totals, rel=1e-6)
    assert [
        next(n for n in count(1) if total(0.1, n + 1) > cap + 1e-9) for cap in (1, 3, 10)
    ] == fitting


def test_the_analytic_gaussian():
    assert gaussian_sigma(1) == pytest.approx(4.224679, rel=1e-6)


@pytest.mark.parametrize("mechanism", Mechanism)
def test_simulation_density_and_inverse_agree_with_the_formulas(mechanism):
    noise = Noise.at(mechanism, 0.5, sensitivity=3)
    errors = np.abs(noise.simulate(100_000, np.random.default_rng(0)))
    assert errors.mean() == pytest.approx(noise.mean_error, rel=0.02)
    assert (errors <= noise.half_width).mean() == pytest.approx(0.953, abs=0.007)
    assert noise.density(np.arange(-500.0, 501)).sum() == pytest.approx(1, abs=0.01)
    needed = epsilon_for(mechanism, 5)
    assert (
        Noise.at(mechanism, needed).half_width <= 5 < Noise.at(mechanism, needed * 0.999).half_width
    )


def test_the_running_average_closes_in_and_keeps_earlier_answers():
    noise = Noise.at(Mechanism.LAPLACE, 0.1)
    few, _ = running_average(noise, 120, 10, seed=0)
    many, average = running_average(noise, 120, 1000, seed=0)
    assert few.tolist() == many[:10].tolist()
    assert average[-1] == pytest.approx(120, abs=1.5)
