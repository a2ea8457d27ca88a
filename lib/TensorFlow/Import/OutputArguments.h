//===- OutputArguments.h - Names of the outputs of ops --------------------===//

#ifndef XLAC_LIB_TENSORFLOW_IMPORT_OUTPUTARGUMENTS_H
#define XLAC_LIB_TENSORFLOW_IMPORT_OUTPUTARGUMENTS_H

#include "TensorFlow.pb.h"
#include "xlac/Support/LLVM.h"

#include "llvm/ADT/DenseMap.h"

namespace xlac {

/// An input of a function's node that is no control edge: `a` or `a:0` for the
/// function's argument `a`, `node:output:1` for one tensor of a node's output
/// argument, and `node:output` for all of them.
struct FunctionInput {
  static FunctionInput parse(StringRef text);

  /// `output` is empty for an argument of the function.
  StringRef source, output;
  std::optional<unsigned> index;
};

/// Some of the outputs of a node, by number.
struct OutputRange {
  unsigned first = 0, count = 1;
};

/// Functions refer to outputs by the names of their op's output arguments, and
/// a graph by number. A GraphDef does not carry those names.
class OutputArguments {
public:
  /// Takes what `ops` and the functions of `graph` declare.
  OutputArguments(const proto::GraphDef &graph, const proto::OpList &ops);

  /// Whether the names are known. If not, `op` is taken to have one argument.
  bool knows(StringRef op) const;

  /// The outputs of `node` that `input` stands for; nothing if it has none
  /// such.
  std::optional<OutputRange> find(const proto::NodeDef &node,
                                  const FunctionInput &input) const;

private:
  DenseMap<StringRef, const proto::OpDef *> definitions;
};

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_IMPORT_OUTPUTARGUMENTS_H
