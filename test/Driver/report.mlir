// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: xlac %s -o model.o --device zen3 --report compile.html --dot compile.dot
// RUN: xlac cost %s --device zen3 --report cost.html --dot cost.dot | FileCheck %s --check-prefix=TABLE
// RUN: cmp compile.html cost.html && cmp compile.dot cost.dot
// RUN: FileCheck %s --implicit-check-not='<script' --implicit-check-not='http' --implicit-check-not='nan' < cost.html
// RUN: FileCheck %s --check-prefix=DOT < cost.dot

// TABLE: ?{{.*}}% 0.5 {{.*}} taken
// TABLE: inaccurate (?) node 'choice': data decides which branch runs; each is counted half

// CHECK: <h1>report.mlir</h1>
// CHECK: <h2>Roofline</h2>
// CHECK: <h2>Arena over time</h2>
// CHECK: <h2>Graph</h2>
// CHECK: <path class='critical'
// CHECK: id='k0'{{.*}}>&lt;script&gt;&quot;&apos;&amp;\x0a\xff</span>

// DOT: subgraph cluster_0 {
// DOT-SAME: k0 [label="<script>\"'&amp;\\x0a\\xff\ncontraction f32[8,8]\n
// DOT: k0 -> k1;

// The branch that did not run has no measurement.
// RUN: env XDG_CACHE_HOME=%t xlac bench %s --seconds 0 --report bench.html | FileCheck %s --check-prefix=QUIET
// RUN: FileCheck %s --check-prefix=BENCH < bench.html
// QUIET:     median
// QUIET-NOT: kernel
// BENCH:     <th>measured</th>
// BENCH:     <h2>Predicted beside measured</h2>
// BENCH:     id='k0'{{.*}}<i class='measured'
// BENCH:     <span>-</span><span>0</span><span>0.5?</span>

// RUN: not xlac %s --stop-after fuse --report x.html 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: not xlac bench %s --backend interpreter --dot x.dot 2>&1 | FileCheck %s --check-prefix=EARLY
// EARLY: --report and --dot show compiled kernels

// A report that cannot be written leaves no object.
// RUN: not xlac %s -o other.o --report missing/x.html
// RUN: not test -e other.o

!t = tensor<8x8xf32>
func.func @main(%x: !t, %flag: tensor<i1>) -> !t {
  %y = core.dot %x, %x : !t, !t -> !t loc("<script>\22'&\0A\FF")
  %z = core.if %flag : (tensor<i1>) -> !t {
    %a = core.dot %y, %x : !t, !t -> !t loc("taken")
    core.yield %a : !t
  } else {
    %b = core.unary exp %y : !t -> !t loc("other")
    core.yield %b : !t
  } loc("choice")
  return %z : !t
}
