//===- CoreOpClasses.td - Base classes of the core ops --------------------===//
//
// Each class defines the interface methods that are the same for all its ops.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DIALECT_CORE_COREOPCLASSES_TD
#define XLAC_DIALECT_CORE_COREOPCLASSES_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "xlac/Dialect/Core/CoreAttributes.td"
include "xlac/Dialect/Core/CoreInterfaces.td"

// Only effects, control flow and kernels derive from this directly. Passes know
// each of those ops by name.
class Core_Op<string mnemonic, list<Trait> traits = []>
    : Op<Core_Dialect, mnemonic, traits> {
  let hasVerifier = 1;
}

// An op that computes one tensor. `syntax` is what precedes its types. Unless
// it is a hero or a layout, the element emitter computes it in any kernel.
class Core_TensorOp<string mnemonic, string syntax, list<Trait> traits = []>
    : Core_Op<mnemonic,
              [Pure, DeclareOpInterfaceMethods<Core_TensorOpInterface>] #
              traits> {
  let results = (outs Core_Tensor:$result);
  let assemblyFormat =
      syntax # " attr-dict `:` type(operands) `->` type($result)";
}

// Answers that several of the classes below give.
defvar Core_DoesNoArithmetic = [{
  int64_t $cppClass::getFlops() { return 0; }
}];
defvar Core_ReadsOneElementEach = [{
  int64_t $cppClass::getElementsRead(unsigned, int64_t count) { return count; }
}];
defvar Core_ReadsWholeOperands = [{
  int64_t $cppClass::getElementsRead(unsigned operand, int64_t) {
    return getNumElements((*this)->getOperand(operand));
  }
}];
defvar Core_IsEmptyLikeOperands = [{
  Value $cppClass::avoidEmptyOperands(CoreBuilder &) { return nullptr; }
}];
defvar Core_MapsNoDims = [{
  std::optional<DimMap> $cppClass::mapDim(unsigned, int64_t) {
    return std::nullopt;
  }
  Value $cppClass::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>,
                                 UndoTranspose) {
    return nullptr;
  }
}];

// Leaves the methods of SourceOpInterface to the op.
class Core_SourceOp<string mnemonic, list<Trait> traits = []>
    : Core_TensorOp<mnemonic, "",
          [DeclareOpInterfaceMethods<Core_SourceOpInterface>] # traits> {
  let extraClassDefinition = !strconcat(Core_DoesNoArithmetic,
      Core_ReadsOneElementEach, Core_IsEmptyLikeOperands, Core_MapsNoDims, [{
    OperandRole $cppClass::getRole(unsigned) {
      llvm_unreachable("a source has no operands");
    }
    Admits $cppClass::getAdmits(unsigned) {
      llvm_unreachable("a source has no operands");
    }
  }]);
}

// Leaves getRole and getFlops to the op.
class Core_ElementwiseOp<string mnemonic, string syntax,
                         list<Trait> traits = []>
    : Core_TensorOp<mnemonic, syntax,
                    [Core_Elementwise, SameOperandsAndResultShape] # traits> {
  let extraClassDefinition =
      !strconcat(Core_ReadsOneElementEach, Core_IsEmptyLikeOperands, [{
    std::optional<DimMap> $cppClass::mapDim(unsigned, int64_t dim) {
      return DimMap{dim};
    }
    Admits $cppClass::getAdmits(unsigned) { return Admits::Anything; }
    Value $cppClass::sinkTranspose(CoreBuilder &b,
                                   ArrayRef<int64_t> permutation,
                                   UndoTranspose undo) {
      auto operands = llvm::map_to_vector((*this)->getOperands(), undo);
      return b.transpose(recreate(b, *this, operands), permutation);
    }
  }]);
}

// Leaves mapDim, getAdmits and sinkTranspose to the op. The emitter and the
// error bound of a view follow from mapDim and from its reference.
class Core_ViewOp<string mnemonic, string syntax>
    : Core_TensorOp<mnemonic, syntax, [Core_View]> {
  let extraClassDefinition = !strconcat(Core_DoesNoArithmetic,
      Core_ReadsOneElementEach, Core_IsEmptyLikeOperands, [{
    OperandRole $cppClass::getRole(unsigned) { return OperandRole::Copied; }
  }]);
}

// Leaves getRole and getAdmits to the op.
class Core_LayoutOp<string mnemonic, string syntax>
    : Core_TensorOp<mnemonic, syntax, [Core_Layout]> {
  let extraClassDefinition = !strconcat(Core_DoesNoArithmetic,
      Core_ReadsWholeOperands, Core_IsEmptyLikeOperands, Core_MapsNoDims);
}

// Leaves all but getElementsRead to the op, and the methods of HeroOpInterface.
// Each back end has an emitter for its kernel.
class Core_HeroOp<string mnemonic, string syntax>
    : Core_TensorOp<mnemonic, syntax,
                    [DeclareOpInterfaceMethods<Core_HeroOpInterface>]> {
  let extraClassDefinition = Core_ReadsWholeOperands;
}

#endif // XLAC_DIALECT_CORE_COREOPCLASSES_TD
