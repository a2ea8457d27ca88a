//===- LowerAs.cpp - One op in terms of another ---------------------------===//

#include "LowerAs.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

FailureOr<Value> legalize::lowerAs(Node &node, StringRef name, Values inputs,
                                   ArrayRef<NamedAttribute> attrs) {
  OpBuilder builder(node.getLoc().getContext());
  OwningOpRef<graph::NodeOp> op = graph::NodeOp::create(
      builder, node.getLoc(), TypeRange(), node.getOp().getControl().getType(),
      node.getOp().getOp(), ValueRange(), ValueRange(),
      builder.getDictionaryAttr(attrs));
  const OpDefinition &definition = *OpRegistry::get().lookup(name);
  Node other(node.getLegalizer(), *op, definition.signature, std::move(inputs));
  XLAC_TRY(other.matchSignature());
  return XLAC_TRY(definition.lower(other)).front();
}
