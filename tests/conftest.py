"""Makes `harness` importable from every test, with pytest's detailed assertions."""
import pytest

pytest.register_assert_rewrite("harness")
