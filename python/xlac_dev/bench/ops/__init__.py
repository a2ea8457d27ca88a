"""Times every op beside TensorFlow, at two sizes. Only sweep.py and report.py can be imported without TensorFlow."""

# The multiples of the work at which each case is timed.
SCALES = (1, 10)
