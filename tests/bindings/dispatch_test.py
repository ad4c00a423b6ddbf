"""SciPy and scikit-learn compute with our arrays, by array API dispatch, and leave them there."""

import os
import unittest
from unittest import mock

os.environ["SCIPY_ARRAY_API"] = "1"

import numpy as np
import omptensor as ot
import on_device
import sklearn
from scipy import integrate, special, stats
from scipy.cluster import vq
from sklearn import decomposition, metrics, preprocessing

sklearn.set_config(array_api_dispatch=True)

CALLS = {
    "softmax": lambda x: special.softmax(x, axis=1),
    "log_softmax": lambda x: special.log_softmax(x, axis=0),
    "logsumexp": lambda x: special.logsumexp(x, axis=1),
    "zscore": lambda x: stats.zscore(x),
    "gmean": lambda x: stats.gmean(abs(x)),
    "skew": lambda x: stats.skew(x),
    "trapezoid": lambda x: integrate.trapezoid(x, dx=0.5),
    "whiten": lambda x: vq.whiten(x),
    "normalize": lambda x: preprocessing.normalize(x),
    "MinMaxScaler": lambda x: preprocessing.MinMaxScaler().fit_transform(x),
    "rbf_kernel": lambda x: metrics.pairwise.rbf_kernel(x, x[:7, :]),
    "squared_error": lambda x: metrics.mean_squared_error(x, x * x, multioutput="raw_values"),
    "PCA": lambda x: decomposition.PCA(2, svd_solver="covariance_eigh").fit_transform(x),
}


class Dispatch(unittest.TestCase):
    def test_results_are_those_with_numpy_and_no_array_goes_to_the_host(self):
        rng = np.random.default_rng(0)
        a = rng.normal(size=(30, 4))
        x = ot.asarray(a)
        refusal = AssertionError("an array went to the host")
        for name, call in CALLS.items():
            with self.subTest(name):
                with (
                    mock.patch.object(ot.Array, "__array__", side_effect=refusal),
                    mock.patch.object(ot.Array, "__dlpack__", side_effect=refusal),
                ):
                    found = call(x)
                self.assertIs(found.device, x.device)
                np.testing.assert_allclose(np.asarray(found), call(a), 1e-9, 1e-12)


if __name__ == "__main__":
    on_device.main()
