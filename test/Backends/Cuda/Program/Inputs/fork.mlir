// Two products that need only the inputs, and one of their results.
!t = tensor<8x8xf32>
func.func @main(%x: !t, %y: !t) -> !t {
  %0 = core.dot %x, %x : !t, !t -> !t
  %1 = core.dot %y, %y : !t, !t -> !t
  %2 = core.dot %0, %1 : !t, !t -> !t
  return %2 : !t
}
