//===- CoreBase.td - The core dialect and its enumerations ----------------===//

#ifndef XLAC_DIALECT_CORE_COREBASE_TD
#define XLAC_DIALECT_CORE_COREBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Core_Dialect : Dialect {
  let name = "core";
  let cppNamespace = "::xlac::core";
  let summary = "Primitives on tensors of static shape";
  let description = [{
    TensorFlow's ops legalize into these few, and every back end implements
    them. Nothing broadcasts or converts implicitly. Every op is defined on all
    inputs, so it can be evaluated early or in an unused vector lane; where
    TensorFlow raises an error, a separate `core.check` reports it.

    A model is a `func.func @main` whose arguments and results carry their
    TensorFlow names in a `core.name` attribute. Ports.h says how it takes and
    gives sizes at run time. The dialect verifies every attribute whose name
    starts with `core.`, and rejects unknown ones.
  }];
  let dependentDialects = ["::mlir::func::FuncDialect"];
  let useDefaultAttributePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
  let extraClassDeclaration = [{
    /// The function that a model's callers run.
    static constexpr ::llvm::StringLiteral entryName = "main";
    /// On its arguments and results: the name of the feed or fetch.
    static constexpr ::llvm::StringLiteral nameAttrName = "core.name";
    /// After assign-buffers, on ops with results: a BufferAttr for each.
    static constexpr ::llvm::StringLiteral buffersAttrName = "core.buffers";
    /// After assign-buffers, on the function: the size of the arena.
    static constexpr ::llvm::StringLiteral arenaBytesAttrName =
        "core.arena_bytes";
    /// On a product whose constant operand is not the model's, but a table that
    /// a lowering has made: that no option may round it.
    static constexpr ::llvm::StringLiteral exactAttrName = "core.exact";
    /// On a function whose weights are to be stored as those of another program
    /// in the same object: a dictionary of the layouts chosen so far.
    static constexpr ::llvm::StringLiteral layoutsAttrName = "core.layouts";
  }];
}

def Core_Tensor : Type<CPred<"::xlac::core::isCoreTensor($_self)">,
    "tensor of static shape and a supported element type",
    "::mlir::RankedTensorType">;

// Each case is its name in C++ and its spelling in the IR.
class Core_Enum<string name, string summary, list<list<string>> cases>
    : I32EnumAttr<name, summary, !foreach(i, !range(cases),
          I32EnumAttrCase<cases[i][0], i, cases[i][1]>)> {
  let cppNamespace = "::xlac::core";
}

def Core_UnaryKind : Core_Enum<"UnaryKind", "function of one element", [
  ["Abs", "abs"], ["Neg", "neg"], ["Floor", "floor"], ["Ceil", "ceil"],
  ["RoundEven", "round_even"], ["Sqrt", "sqrt"], ["Rsqrt", "rsqrt"],
  ["Exp", "exp"], ["Expm1", "expm1"], ["Log", "log"], ["Log1p", "log1p"],
  ["Tanh", "tanh"], ["Logistic", "logistic"], ["Erf", "erf"],
  ["Erfc", "erfc"], ["Sin", "sin"], ["Cos", "cos"], ["Not", "not"],
  ["PopCount", "popcount"], ["Real", "real"], ["Imag", "imag"],
  ["Fingerprint", "fingerprint"]]>;

def Core_BinaryKind : Core_Enum<"BinaryKind", "function of two elements", [
  ["Add", "add"], ["Sub", "sub"], ["Mul", "mul"], ["Div", "div"],
  ["Rem", "rem"], ["Pow", "pow"], ["Atan2", "atan2"], ["Min", "min"],
  ["Max", "max"], ["And", "and"], ["Or", "or"], ["Xor", "xor"],
  ["ShiftLeft", "shl"], ["ShiftRight", "shr"], ["Complex", "complex"]]>;

def Core_Predicate : Core_Enum<"Predicate", "comparison", [
  ["Eq", "eq"], ["Ne", "ne"], ["Lt", "lt"], ["Le", "le"], ["Gt", "gt"],
  ["Ge", "ge"]]>;

// `min` and `max` propagate NaN; on bool they are "all" and "any". Of no
// elements they give the type's greatest and least value, infinite for floats.
def Core_Combiner : Core_Enum<"Combiner", "way to combine elements", [
  ["Sum", "sum"], ["Product", "product"], ["Min", "min"], ["Max", "max"],
  ["ArgMin", "argmin"], ["ArgMax", "argmax"], ["LogSumExp", "logsumexp"],
  ["Replace", "replace"]]>;

def Core_FusionKind : Core_Enum<"FusionKind", "loop structure of a kernel", [
  ["Loop", "loop"], ["Concat", "concat"], ["Reduction", "reduction"],
  ["Contraction", "contraction"], ["Winograd", "winograd"],
  ["Attention", "attention"], ["Window", "window"], ["Scan", "scan"],
  ["Scatter", "scatter"], ["Sort", "sort"], ["Multi", "multi"],
  ["Relayout", "relayout"], ["Text", "text"], ["Fourier", "fourier"]]>;

def Core_Space : Core_Enum<"Space", "memory that a buffer is part of", [
  ["Input", "input"], ["Output", "output"], ["Arena", "arena"],
  ["Constants", "constants"], ["State", "state"]]>;

#endif // XLAC_DIALECT_CORE_COREBASE_TD
