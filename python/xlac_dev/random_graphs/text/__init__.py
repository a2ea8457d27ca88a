"""Steps on strings. They are nested in one step of a graph, which takes numbers and gives numbers."""
