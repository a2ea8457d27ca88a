"""Writes the models of models/ to test/EndToEnd/Cases/jax, with the outputs that JAX computes on the CPU.

    python3 -m xlac_dev.environments build/jax jax
    build/jax/bin/python -m xlac_dev.end_to_end.from_jax [NAME...]

Both need PYTHONPATH=python. A NAME is a case or a file of models/; the default is all that the installed JAX records.
A case named after a version of JAX is recorded by the same command, in an environment with only these packages:

    jax==VERSION jaxlib==VERSION numpy==1.26.4 scipy==1.11.4 ml_dtypes==0.4.1 absl-py flatbuffers

From JAX 0.6 on, leave out the versions of numpy, scipy and ml_dtypes.
"""
