// The counter starts at 2. Each run fills in its step and its test.
// DEFINE: %{step} = 1
// DEFINE: %{test} = lt
// DEFINE: %{limit} = 12
// DEFINE: %{also} = true
// DEFINE: %{cost} = sed -e 's/STEP/%{step}/; s/TEST/%{test}/; s/LIMIT/%{limit}/; s/ALSO/%{also}/' %s > %t.mlir \
// DEFINE:   && xlac cost %t.mlir --device zen3 | FileCheck %s

// RUN: %{cost} --check-prefix=EXACT -DCALLS=10
// REDEFINE: %{test} = le
// RUN: %{cost} --check-prefix=EXACT -DCALLS=11
// REDEFINE: %{step} = 4
// RUN: %{cost} --check-prefix=EXACT -DCALLS=3
// REDEFINE: %{test} = ne
// REDEFINE: %{limit} = 22
// RUN: %{cost} --check-prefix=EXACT -DCALLS=5
// REDEFINE: %{test} = gt
// RUN: %{cost} --check-prefix=EXACT -DCALLS=1
// REDEFINE: %{step} = -3
// REDEFINE: %{limit} = -20
// RUN: %{cost} --check-prefix=EXACT -DCALLS=8
// EXACT:     {{^[* ] .*}}% [[CALLS]] {{.*}} contraction f32[4,4] product
// EXACT-NOT: inaccurate

// REDEFINE: %{also} = flag
// RUN: %{cost} --check-prefix=BOUND
// BOUND: {{^.}}?{{.*}}% 8 {{.*}} product
// BOUND: inaccurate (?) node 'loop': data may end the loop early; its limit of 8 rounds is counted

// The counter steps over its limit.
// REDEFINE: %{also} = true
// REDEFINE: %{test} = ne
// RUN: %{cost} --check-prefix=UNKNOWN
// UNKNOWN: {{^.}}?{{.*}}% 1 {{.*}} product
// UNKNOWN: inaccurate (?) node 'loop': the rounds of the loop are not known; one is counted

!t = tensor<4x4xf32>
func.func @main(%x: !t, %flag: tensor<i1>) -> !t {
  %true = core.constant dense<true> : tensor<i1>
  %start = core.constant dense<2> : tensor<i32>
  %step = core.constant dense<STEP> : tensor<i32>
  %limit = core.constant dense<LIMIT> : tensor<i32>
  %r:3 = core.while(%true, %start, %x) : (tensor<i1>, tensor<i32>, !t) -> (tensor<i1>, tensor<i32>, !t) {
  ^bb0(%go: tensor<i1>, %i: tensor<i32>, %y: !t):
    %z = core.dot %y, %x : !t, !t -> !t loc("product")
    %next = core.binary add %i, %step : tensor<i32> -> tensor<i32>
    %inside = core.compare TEST %next, %limit : tensor<i32> -> tensor<i1>
    %again = core.binary and %inside, %ALSO : tensor<i1> -> tensor<i1>
    core.yield %again, %next, %z : tensor<i1>, tensor<i32>, !t
  } loc("loop")
  return %r#2 : !t
}
