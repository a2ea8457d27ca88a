"""Makes GraphDefs without TensorFlow. graph.py holds a graph in memory, and writer.py serializes it."""
