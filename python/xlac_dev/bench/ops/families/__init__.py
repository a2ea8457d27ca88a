"""Each module has `cases(s)`, which gives its cases with `s` times the work of the base size."""

FAMILIES = (
    *("elementwise", "reductions", "products", "windows", "linear_algebra", "fourier", "layout", "indexing"),
    *("sparse", "variables", "control", "sampling", "images", "quantized", "text", "xla"),
)
