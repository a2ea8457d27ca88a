//===- CoreInterfaces.td - What passes ask of a core op -------------------===//
//
// No method has a default, so an op that lacks an answer does not link. The
// types of the answers are in CoreInterfaces.h.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DIALECT_CORE_COREINTERFACES_TD
#define XLAC_DIALECT_CORE_COREINTERFACES_TD

include "mlir/IR/OpBase.td"

class Core_OpInterface<string name> : OpInterface<name> {
  let cppNamespace = "::xlac::core";
}

def Core_TensorOpInterface : Core_OpInterface<"TensorOpInterface"> {
  let description = [{
    An op that computes one tensor from its operands and has no other effect.
  }];
  let methods = [
    InterfaceMethod<[{
        Which position along `dim` of an operand each element of the result
        reads. Gives nothing unless that follows from the element's position
        along one dimension, and all positions are treated alike.
      }], "std::optional<DimMap>", "mapDim",
      (ins "unsigned":$operand, "int64_t":$dim)>,
    InterfaceMethod<[{
        What the op does with the elements of an operand.
      }], "OperandRole", "getRole", (ins "unsigned":$operand)>,
    InterfaceMethod<[{
        Which producers of an operand may be computed in the op's kernel.
      }], "Admits", "getAdmits", (ins "unsigned":$operand)>,
    InterfaceMethod<[{
        The arithmetic operations for the whole result. A multiply-add counts
        as two.
      }], "int64_t", "getFlops">,
    InterfaceMethod<[{
        An upper bound on how many elements of an operand the op reads when
        only `count` elements of its result are needed.
      }], "int64_t", "getElementsRead",
      (ins "unsigned":$operand, "int64_t":$count)>,
    InterfaceMethod<[{
        Builds the result with the transpose of the operands moved behind the
        op, or builds nothing and gives null. `undo` takes an operand that has
        the rank of the first, and builds the tensor of which that operand is
        the transpose by `permutation`.
      }], "::mlir::Value", "sinkTranspose",
      (ins "CoreBuilder &":$b, "ArrayRef<int64_t>":$permutation,
           "UndoTranspose":$undo)>,
    InterfaceMethod<[{
        Builds the result without the operands that have no elements, which
        emitters do not take. It is asked only if there is such an operand and
        the result has elements; an op for which that cannot be gives null.
      }], "::mlir::Value", "avoidEmptyOperands", (ins "CoreBuilder &":$b)>,
  ];
}

def Core_HeroOpInterface : Core_OpInterface<"HeroOpInterface"> {
  let description = [{
    A tensor op that needs loops of its own, and so decides the structure of its
    kernel. Every other tensor op is computed one element at a time, in any
    kernel.
  }];
  let methods = [
    InterfaceMethod<[{
        The kind of the op's kernel.
      }], "FusionKind", "getFusionKind">,
    InterfaceMethod<[{
        Whether the element-wise ops that follow may join the op's kernel.
      }], "Epilogue", "getEpilogue">,
  ];
}

def Core_SourceOpInterface : Core_OpInterface<"SourceOpInterface"> {
  let description = [{ A tensor op without operands. }];
  let methods = [
    InterfaceMethod<[{
        Whether a kernel can compute the elements without reading memory.
      }], "bool", "isGenerator">,
    InterfaceMethod<[{
        Whether the elements are the same at every position along `dim`.
      }], "bool", "isUniformAlong", (ins "int64_t":$dim)>,
  ];
}

class Core_Trait<string name> : NativeOpTrait<name> {
  let cppNamespace = "::xlac::core";
}

def Core_Elementwise : Core_Trait<"IsElementwise">;
def Core_View : Core_Trait<"IsView">;
def Core_Layout : Core_Trait<"IsLayout">;

#endif // XLAC_DIALECT_CORE_COREINTERFACES_TD
