// A long transform of a length that comes at run time widens half a vector of complex numbers.
// LLVM cannot select that for this CPU if their parts are joined by shifts.
// RUN: xlac %s --cpu znver4 --triple x86_64-linux-gnu -o %t.o
// RUN: xlac verify %s --at n=1999

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<4x2048xcomplex<f32>>], fetches = ["out"],
    core.sizes = [#core.size<"n" 2 to 2048>], core.feed_axes = [array<i64: -1, 0>]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "FFT"(%x) {} -> 1
  graph.return(%out#0)
}
