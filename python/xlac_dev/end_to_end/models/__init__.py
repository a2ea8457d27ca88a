"""Each module is a family of cases, and each of its public functions is a case."""
