//===- Fingerprint.cpp - Tells which kernels are the same -----------------===//

#include "xlac/Analysis/Fingerprint.h"

#include "xlac/Dialect/Core/CoreOps.h"

using namespace mlir;
using namespace xlac;

namespace {
/// Names, types and attributes are uniqued, so their addresses stand for them.
/// Lists start with their length, so that no two ops give the same bytes.
class Encoder {
public:
  Encoder(Operation *root, bool addsConstants) : addsConstants(addsConstants) {
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      addKind(op);
      add(op->getNumOperands());
      if (op != root)
        for (Value operand : op->getOperands())
          add(numbers.at(operand));
      define(op->getResults());
      for (Region &region : op->getRegions()) {
        for (Block &block : region) {
          define(block.getArguments());
          add(block.getOperations().size());
        }
      }
    });
  }

  std::string take() { return std::move(bytes); }

private:
  template <typename T>
  void add(T value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof(T));
  }

  void addKind(Operation *op) {
    add(op->getName().getAsOpaquePointer());
    if (!isa<core::CheckOp>(op) &&
        (addsConstants || !isa<core::ConstantOp>(op)))
      add(op->getPropertiesAsAttribute().getAsOpaquePointer());
    for (NamedAttribute attribute : op->getDiscardableAttrs()) {
      if (attribute.getName() == core::CoreDialect::buffersAttrName)
        continue;
      add(true);
      add(attribute.getName().getAsOpaquePointer());
      add(attribute.getValue().getAsOpaquePointer());
    }
    add(false);
  }

  void define(ValueRange values) {
    add(static_cast<unsigned>(values.size()));
    for (Value value : values) {
      add(value.getType().getAsOpaquePointer());
      numbers.try_emplace(value, numbers.size());
    }
  }

  bool addsConstants;
  std::string bytes;
  llvm::DenseMap<Value, unsigned> numbers;
};
} // namespace

std::string xlac::getFingerprint(Operation *op) {
  return Encoder(op, /*addsConstants=*/true).take();
}

std::string xlac::getFingerprintOfForm(Operation *op) {
  return Encoder(op, /*addsConstants=*/false).take();
}
