//===- Artifact.h - StableHLO programs as functions of a graph ------------===//
//
// A portable artifact is the stable, binary form of a StableHLO program. JAX
// puts one in each XlaCallModule node, and in each file that it exports.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_STABLEHLO_ARTIFACT_H
#define XLAC_STABLEHLO_ARTIFACT_H

#include "xlac/Support/Shape.h"

#include "mlir/IR/SymbolTable.h"

namespace xlac::hlo {

/// What a program states of a tensor.
struct TensorSpec {
  /// A `!graph.opaque` if the core dialect lacks it.
  mlir::Type element;
  /// -1 is a size that comes at run time.
  std::optional<Shape> shape = std::nullopt;
  /// A token only orders effects, so an empty tensor stands for it.
  bool isToken = false;
};

/// An argument or a result of a program.
struct Port {
  /// As Python reaches it, with dots for subscripts: `batch.image`, `result.0`.
  std::string name;
  TensorSpec tensor;
};

struct Interface {
  /// Without tokens, and without the index of the platform.
  std::vector<Port> arguments, results;
  /// Whether the program's first argument is that index.
  bool takesPlatform = false;
};

/// Whether `content` is MLIR bytecode, as an artifact is.
bool isArtifact(StringRef content);

/// An error's message starts with the artifact and its version as its subject.
Expected<Interface> readInterface(StringRef artifact,
                                  mlir::MLIRContext *context);

struct ConversionOptions {
  /// The names of the new functions start with this.
  StringRef prefix;
  /// For a program that has several platforms: the one to keep.
  std::optional<int64_t> platform = std::nullopt;
  /// The name of the platform that is kept, unless it is the CPU.
  StringRef otherPlatform = {};
  bool checksShapes = true;
  /// Whether a composite such as `chlo.erf` is better left as one node.
  function_ref<bool(StringRef)> isKnownOp;
};

/// Adds a `graph.func` to `library` for each function and region that the
/// program runs, with a node for each op. Gives the function that has the
/// program's Interface. On an error nothing is added.
Expected<mlir::FlatSymbolRefAttr>
convertArtifact(StringRef artifact, const ConversionOptions &options,
                mlir::SymbolTable &library);

} // namespace xlac::hlo

#endif // XLAC_STABLEHLO_ARTIFACT_H
