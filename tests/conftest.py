"""Hypothesis profiles. The long one: pytest --hypothesis-profile long --hypothesis-seed N"""

import os

from hypothesis import HealthCheck, settings

# The matrices are tiny, and BLAS threads only fight with the other test workers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "quick", max_examples=20, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=100, derandomize=False)
settings.load_profile("quick")
