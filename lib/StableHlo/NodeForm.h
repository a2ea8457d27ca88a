//===- NodeForm.h - The node that stands for an op ------------------------===//

#ifndef XLAC_LIB_STABLEHLO_NODEFORM_H
#define XLAC_LIB_STABLEHLO_NODEFORM_H

#include "Program.h"

namespace xlac::hlo {

/// What an op becomes, apart from its values and regions.
struct NodeForm {
  static NodeForm of(const Op &op, Program &program,
                     const ConversionOptions &options);

  /// "stablehlo.add", "func.call", "chlo.erf" or "custom_call@Sharding".
  std::string op;
  mlir::NamedAttrList attributes = {};
  /// The function that the op calls, if any, and the attribute for it.
  StringRef callee = {}, calleeAttribute = {};
  /// The first operands, which the node takes. The others only state shapes.
  size_t operandCount = 0;
  bool hasEffect = false;
};

} // namespace xlac::hlo

#endif // XLAC_LIB_STABLEHLO_NODEFORM_H
