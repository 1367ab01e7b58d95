"""Helpers for the end-to-end tests and the benchmarks. docs/testing.md shows their use."""
from .boards import ARM_BOARDS, BOARDS, CORTEX_M_BOARDS, FAMILY_BOARDS, Run, build, profile, run
from .footprint import footprint
from .grading import Grade, assert_share, grade, share
from .program import FIRMPROF, PROGRAMS, ROOT, firmprof, info, read_jsonl, record, refusal, samples
from .reference import Truth
from .symbols import Symbols
from .workloads import WORKLOADS, build_workload

__all__ = [
    "ARM_BOARDS", "BOARDS", "CORTEX_M_BOARDS", "FAMILY_BOARDS", "FIRMPROF", "PROGRAMS", "ROOT",
    "WORKLOADS", "Grade", "Run", "Symbols", "Truth", "assert_share", "build", "build_workload",
    "firmprof", "footprint", "grade", "info", "profile", "read_jsonl", "record", "refusal", "run",
    "samples", "share",
]
