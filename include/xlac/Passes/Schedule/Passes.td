//===- Passes.td - Passes that order kernels and place tensors ------------===//

#ifndef XLAC_PASSES_SCHEDULE_PASSES_TD
#define XLAC_PASSES_SCHEDULE_PASSES_TD

include "mlir/Pass/PassBase.td"

def InsertCopiesPass : Pass<"insert-copies", "::mlir::func::FuncOp"> {
  let summary = "Gives every result a kernel that writes it";
  let description = [{
    Expects constants, reshapes, control flow and kernels. Afterwards each result
    of the function or of a region of a `core.if`, and each input of a loop, is,
    reshapes aside, computed in that block and given only once, so it can be
    written straight to its buffer. Empty tensors need no writing and stay as
    they are.

        return %arg0

    becomes

        %0 = core.fusion loop(%arg0) { ^bb0(%x): core.yield %x }
        return %0

    A splat constant moves into the kernel, which then only fills.
  }];
  let dependentDialects = ["::xlac::core::CoreDialect"];
}

def SchedulePass : Pass<"schedule", "::mlir::func::FuncOp"> {
  let summary = "Orders the kernels so that few temporaries are live at once";
  let description = [{
    Expects constants, reshapes, control flow and kernels. In each block it tries a
    depth-first order, which keeps consumers next to their producers, and a
    greedy one, which always runs the kernel that frees most, and keeps the one
    with the lower peak of live bytes. Kernels with checks keep their order.
    An update of a tensor goes behind the readers of the old value, so that it
    can work in place. Constants come first, and a reshape follows its operand.

    With two large tensors that are each reduced,

        %a = large   %b = large   %x = reduce %a   %y = reduce %b

    becomes

        %a = large   %x = reduce %a   %b = large   %y = reduce %b
  }];
}

def ProtectUpdatesPass : Pass<"protect-updates", "::mlir::func::FuncOp"> {
  let summary = "Lets variables and loops keep each value in one buffer";
  let description = [{
    Expects the output of `insert-copies`, in its final order. Afterwards the
    next value of a variable, or of a value that a loop carries, is written only
    once the old one is dead, or by a kernel that may overwrite it. Where that
    was not so, a copy at the end of the block writes it. Assignments come last.

        %next = add %i, 1   %x = gather %list, %i   core.yield %next

    becomes

        %next = add %i, 1   %x = gather %list, %i   %c = copy %next
        core.yield %c
  }];
  let dependentDialects = ["::xlac::core::CoreDialect"];
}

def AssignBuffersPass : Pass<"assign-buffers", "::mlir::func::FuncOp"> {
  let summary = "Decides where each tensor is stored";
  let description = [{
    Expects the output of `insert-copies` and `protect-updates`. Gives each op
    with results a `core.buffers` attribute, and the function
    `core.arena_bytes`.

    - A result of the function is written to its output, and a result of a
      region to the buffer of the `core.if`. A reshape shares its operand's.
    - Temporaries lie in one arena at multiples of 64 bytes, and overlap only
      if they are never live together.
    - A `loop` fusion with one result overwrites a temporary that it is the last
      to read, if each element of that is read only to compute the same element
      of the result. So does a fusion whose hero allows an epilogue in place.
      A scatter overwrites its input, and is then marked `in_place`.
    - A value that a loop carries keeps one buffer through all iterations, and
      a variable keeps one in the state.
    - Within a loop, or on a variable that is assigned, a scatter or a copy
      shares the buffer of its input unless two of the tensors there would be
      needed at once. Such a copy is removed.
    - Each distinct constant gets one place in the area of constants.

        %0 = core.fusion loop(%arg0) {core.buffers = [#core.buffer<arena 0>]}
        %1 = core.fusion loop(%0) {core.buffers = [#core.buffer<arena 0>]}
        %2 = core.fusion loop(%1) {core.buffers = [#core.buffer<output 0>]}
  }];
  let dependentDialects = ["::xlac::core::CoreDialect"];
}

#endif // XLAC_PASSES_SCHEDULE_PASSES_TD
